// The server's sentences, as lists.

import { fold, h } from "../base/dom.js";
import { capital, count, inPageWords } from "../base/words.js";

const CHANGE_TONES = { dies: "death", lives: "care", "still-dies": "harm", "set-aside": "harm" };

const isOverdue = (line) => line.event === "tourniquet-fell-overdue";
const isUrgent = (line) => line.tone === "death" || isOverdue(line);

export const spansTime = (all) => all.some((line) => line.at !== all.at(-1).at);

export const list = (items) => h("ul", { class: "lines" }, items);

export function lines(all, { timed = spansTime(all), full = false } = {}) {
  return list(
    all.map((line, n) => {
      const time = timed && line.at !== all[n - 1]?.at && h("time", {}, line.time);
      const text = full && line.full ? line.full : line.text;
      const attributes = { class: isOverdue(line) ? "warning" : line.tone, title: line.full !== text && line.full };
      return h("li", attributes, time, line.tone === "death" && "† ", text);
    }),
  );
}

// Both ends and whatever is urgent, with all of it a click away.
export function abridged(all, most) {
  const shown = all.filter((line, n) => isUrgent(line) || n < most / 2 || n >= all.length - most / 2);
  // An open fold is left as it is, so one whose lines a correction has changed must be another.
  const key = all.map((line) => line.text).join();
  const whole = fold(`All ${count(all.length, "line")}`, () => lines(all), { "data-key": key });
  return [lines(shown), shown.length < all.length && whole];
}

// The answer to a write. `inFull`, each entry that a correction changes shows what it lost and gained.
export function told(answer, { inFull = false } = {}) {
  const summed = new Set(answer.summary.map((line) => line.at + line.text));
  const overdue = answer.lines.filter((line) => isOverdue(line) && !summed.has(line.at + line.text));
  const { true: revealed = [], false: others = [] } = Object.groupBy(answer.changes, ({ kind }) => kind === "revealed");
  const changes = others.filter((change) => inFull || !(change.was.length || change.now.length));
  return [
    revealed.map(warning),
    list(answer.remarks.map((remark) => h("li", { class: "harm" }, `${capital(inPageWords(remark))}.`))),
    lines([...overdue, ...answer.summary].sort((a, b) => a.at - b.at)),
    list(changes.map(change)),
  ];
}

function change({ kind, text, was, now }) {
  const lost = was.map((line) => h("del", {}, `was: ${line}`));
  const gained = now.map((line) => h("ins", {}, `now: ${line}`));
  const detail = was.length + now.length > 6 ? fold("What differs", () => [lost, gained]) : [lost, gained];
  return h("li", { class: CHANGE_TONES[kind] }, kind === "set-aside" ? inPageWords(text) : text, detail);
}

export const warning = ({ text }) => h("p", { class: "warning" }, `⚠ ${text}`);

export function previewed(answer) {
  return [h("h3", {}, "If you do this"), told(answer, { inFull: true }), answer.warnings.map(warning)];
}
