// The command bar. It takes the same commands as the terminal, and shows the same output.

import { headline } from "../answers/headline.js";
import { announce, complain, offerBack, withdrawOffer } from "../answers/panel.js";
import { dialog } from "../base/dialog.js";
import { byId, h } from "../base/dom.js";
import { button, onKey } from "../base/gestures.js";
import * as api from "../server/api.js";
import { link } from "../server/link.js";
import { formOf, table } from "../table.js";
import { caughtUp, sendAsking } from "../writing.js";
import * as completion from "./completion.js";

const MOST_REMEMBERED = 200;
// These commands skip the queue of writes. Any other is queued as a write, which is safe even if it only reads.
const ONLY_READS = /^(status|history|log|replay|states|outlook|autopsy|stats|rules|export|help)\b(?!.*apply)/i;
const REVERSES = /^(wounds\s+)?["']?(undo|redo)\b/i;
const line = byId("line");
let back = 0; // how far into the history
let seen = null; // the newest entry that was on the page when the line was begun

const onlyReads = (typed) => (link.player && !link.own) || ONLY_READS.test(typed);
const newestShown = () => table.undoable?.entry;
const store = () => `lines ${link.campaign} ${link.player}`;
const remembered = () => JSON.parse(sessionStorage.getItem(store())) ?? [];

export function setUpBar() {
  const example = link.player ? "history NAME" : (formOf("hit") ?? formOf("add"))?.example || "status";
  Object.assign(line, { placeholder: `${example}, or help`, onkeydown, onblur: completion.close });
  line.oninput = () => {
    back = 0;
    seen = line.value ? (seen ?? newestShown()) : null;
    completion.suggest();
  };
  byId("bar").onsubmit = (event) => {
    event.preventDefault();
    if (line.value.trim()) send(line.value.trim());
  };
  onKey("/", () => line.focus());
}

// Tab does not leave a bar that has text. The focus would move to Next turn, and each space typed would press it.
function onkeydown(event) {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step) (completion.isOpen() ? completion.move : recall)(step);
  else if (event.key === "Tab" && !event.shiftKey && line.value) completion.onTab();
  else if (event.key === "Enter" && completion.hasChoice()) completion.accept();
  else if (event.key === "Escape") (completion.isOpen() ? completion.close : leave)();
  else return;
  event.preventDefault();
}

const leave = () => byId("fight").focus({ preventScroll: true });

function put(text) {
  [line.value, seen] = [text, text ? newestShown() : null];
  withdrawOffer(text);
  completion.close();
  line.focus();
}

function recall(step) {
  const earlier = remembered();
  if (!back && (step > 0 || !earlier.length)) return;
  back = Math.min(back - step, earlier.length);
  put(back ? earlier.at(-back) : "");
}

// Empties the bar at once, so that the next command can be typed and a second Enter sends nothing.
async function send(typed) {
  const earlier = remembered().filter((each) => each !== typed);
  sessionStorage.setItem(store(), JSON.stringify([...earlier, typed].slice(-MOST_REMEMBERED)));
  const begunAt = seen ?? newestShown();
  [line.value, back, seen] = ["", 0, null];
  withdrawOffer(typed);
  completion.close();
  try {
    const before = table.status;
    const answer = await (onlyReads(typed) ? api.answerTo(typed) : deliverLine(typed, begunAt));
    if (answer) await showAnswer(answer, typed, before);
  } catch (error) {
    offer(typed);
    complain(error);
  }
}

// `undo` and `redo` act on whatever is newest, so they are refused if someone else wrote after the line was begun. A
// player can undo only their own action anyway. Resolves to null if the referee thinks better of a death.
function deliverLine(typed, begunAt) {
  const ifNewest = !link.player && REVERSES.test(typed) && begunAt;
  return sendAsking("chat", { line: typed, player: link.own }, { ifNewest, orOwn: Boolean(ifNewest) });
}

// Offers "Put back" for a failed write. A failed read loses nothing, and the up arrow recalls it.
function offer(typed) {
  if (!onlyReads(typed)) offerBack(typed, () => put(typed));
}

// The output of a read is laid out for a wide screen, so it is shown in a dialog.
export async function showAnswer({ rows, entry, refused }, typed, before) {
  if (entry) {
    table.viewing = null;
    await caughtUp();
  }
  if (refused) offer(typed);
  if (entry) announce("Recorded", () => [headline(before, rows.flat()), printed(rows)], entry);
  else if (refused) announce(`Not done: ${typed}`, () => printed(rows));
  else dialog(typed, printed(rows)).classList.add("wide");
}

function printed(rows) {
  return h(
    "div",
    { class: "printed" },
    rows.map((row) => h("p", {}, row.map(span))),
  );
}

function span({ text, style }) {
  if (style !== "command" || !text.startsWith("wounds ")) return h("span", { class: `styled-${style}` }, text);
  const command = text.slice("wounds ".length);
  const copyToBar = ({ target }) => {
    target.closest("dialog")?.close();
    put(command);
  };
  return button(command, copyToBar, { class: "quiet", title: "Put this in the command bar" });
}
