// Draws the server's narration as lists.

import { fold, h } from "../base/dom.js";
import { capital, count, inPageWords } from "../base/words.js";

const CHANGE_TONES = {
  dies: "death",
  lives: "care",
  "still-dies": "harm",
  "set-aside": "harm",
  dropped: "harm",
  care: "harm",
  moved: "care",
};

const isUrgent = (line) => line.tone === "death" || line.warning;

export const spansTime = (all) => all.some((line) => line.at !== all.at(-1).at);

export const list = (items) => h("ul", { class: "lines" }, items);

export function lines(all, { timed = spansTime(all), full = false } = {}) {
  return list(
    all.map((line, n) => {
      const time = timed && line.at !== all[n - 1]?.at && h("time", {}, line.time);
      const text = full && line.full ? line.full : line.text;
      const attributes = { class: line.warning ? "warning" : line.tone, title: line.full !== text && line.full };
      return h("li", attributes, time, line.tone === "death" && "† ", text);
    }),
  );
}

// Shows the first, last and urgent lines, with a fold that holds them all.
export function abridged(all, most) {
  const shown = all.filter((line, n) => isUrgent(line) || n < most / 2 || n >= all.length - most / 2);
  // `redraw` leaves an open fold alone. Keying it by its text replaces it when a correction changes the lines.
  const key = all.map((line) => line.text).join();
  const whole = fold(`All ${count(all.length, "line")}`, () => lines(all), { "data-key": key });
  return [lines(shown), shown.length < all.length && whole];
}

// Draws the result of a write. With `inFull`, each entry that a correction changes shows its old and new lines.
export function told(answer, { inFull = false } = {}) {
  const isSummed = (line) => answer.summary.some((it) => it.at === line.at && it.full.includes(line.full));
  const warnings = answer.lines.filter((line) => line.warning && !isSummed(line));
  const { true: revealed = [], false: others = [] } = Object.groupBy(answer.changes, ({ kind }) => kind === "revealed");
  const changes = others.filter((change) => inFull || !(change.was.length || change.now.length));
  return [
    revealed.map(warning),
    list(answer.remarks.map((remark) => h("li", { class: "harm" }, `${capital(inPageWords(remark))}.`))),
    lines([...warnings, ...answer.summary].sort((a, b) => a.at - b.at)),
    list(changes.map(change)),
  ];
}

function change({ kind, text, was, now }) {
  const lost = was.map((line) => h("del", {}, `was: ${line}`));
  const gained = now.map((line) => h("ins", {}, `now: ${line}`));
  const detail = was.length + now.length > 6 ? fold("What differs", () => [lost, gained]) : [lost, gained];
  return h(
    "li",
    { class: CHANGE_TONES[kind] },
    ["set-aside", "skipped"].includes(kind) ? inPageWords(text) : text,
    detail,
  );
}

export const warning = ({ text }) => h("p", { class: "warning" }, `⚠ ${text}`);

export function previewed(answer) {
  return [h("h3", {}, "If you do this"), told(answer, { inFull: true }), answer.warnings.map(warning)];
}
