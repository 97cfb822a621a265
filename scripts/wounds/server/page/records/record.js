// A dialog that shows something read from the log, and reads it again whenever the log changes.

import { dialog, loadInto, refusal } from "../base/dialog.js";
import { fill, h } from "../base/dom.js";
import { onChange, table } from "../table.js";

// `load` is given the dialog, and returns the content. `above` stays as it is, so it can hold the reader's choices.
export function recordDialog(title, load, above = null) {
  const content = h("div", { role: above && "status" });
  const box = dialog(title, above, content);
  let [shown, reads] = [table.status.entry, 0];
  const reload = async () => {
    const read = ++reads;
    const fresh = await load(box).catch(refusal);
    if (read !== reads) return;
    const hadFocus = content.contains(document.activeElement);
    fill(content, fresh);
    if (hadFocus) box.focus({ preventScroll: true });
  };
  const stop = onChange(() => {
    if (shown !== table.status.entry) reload();
    shown = table.status.entry;
  });
  box.addEventListener("close", stop);
  above?.addEventListener("input", reload);
  loadInto(content, () => load(box));
  return box;
}
