// Where the last gesture is answered: beside the fight, and in a card that is open over it.

import { refusal } from "../base/dialog.js";
import { byId, fill, h } from "../base/dom.js";
import { button } from "../base/gestures.js";

// `content` is a function, since each place needs elements of its own.
export function announce(heading, content) {
  for (const panel of document.querySelectorAll(".answer")) {
    const hadFocus = panel.contains(document.activeElement);
    const expand = button("Expand", () => panel.classList.toggle("expanded"), { class: "quiet expand" });
    const dismiss = button("✕", () => dismissed(panel), { "aria-label": "Dismiss", class: "quiet" });
    panel.classList.remove("expanded");
    fill(panel, h("div", { class: "answer-head" }, h("b", {}, heading), expand, dismiss), content());
    panel.scrollTop = 0;
    if (hadFocus) panel.focus({ preventScroll: true });
  }
  byId("side").scrollTop = 0;
}

function dismissed(panel) {
  fill(panel);
  byId("fight").focus({ preventScroll: true });
}

export const complain = (error) => announce("", () => refusal(error));
