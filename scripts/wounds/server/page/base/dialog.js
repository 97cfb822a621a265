// Modal dialogs.

import { byId, fill, h } from "./dom.js";
import { button, onFailure } from "./gestures.js";
import { noticeText } from "./notice.js";
import { explained } from "./words.js";

export const refusal = (error) => h("p", { class: "refusal" }, explained(error));

export const waiting = () => h("p", { class: "faint" }, "Reading the log…");

export const actions = (...buttons) => h("div", { class: "actions" }, buttons);

export function dialog(title, ...children) {
  const close = button("✕", () => box.close(), { "aria-label": "Close", class: "quiet" });
  const notice = h("p", { class: "notice", role: "alert" }, noticeText());
  const failure = h("div", { role: "alert" });
  const head = h("div", { class: "dialog-head" }, h("h2", {}, title), close, notice, failure);
  const box = h("dialog", { "aria-label": title, tabindex: -1 }, head, children);
  onFailure(box, (error) => fill(failure, refusal(error)));
  box.addEventListener("close", () => {
    box.remove();
    // The browser returns the focus to the element that opened the dialog, unless that has been removed.
    const beneath = [...document.querySelectorAll("dialog")].at(-1) ?? byId("fight");
    if (document.activeElement === document.body) beneath.focus({ preventScroll: true });
  });
  document.body.append(box);
  box.showModal();
  return box;
}

// Opens a dialog whose content must be fetched. `load` is given the dialog, and returns the content.
export function readingDialog(title, load) {
  const content = h("div");
  const box = dialog(title, content);
  loadInto(content, () => load(box));
  return box;
}

export async function loadInto(element, load) {
  const meanwhile = waiting();
  fill(element, meanwhile);
  const content = await load().catch(refusal);
  if (meanwhile.isConnected) fill(element, content); // otherwise a later request has replaced it
}
