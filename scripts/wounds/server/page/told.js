// The server's sentences, as lists.

import { h } from "./dom.js";

const MOST_LINES = 14;

export function lines(all, { timed = false, most = MOST_LINES } = {}) {
  const kept = all.filter((line, n) => line.tone === "death" || n < most / 2 || n >= all.length - most / 2);
  return h("ul", { class: "lines" },
    kept.map((line, n) => h("li", { class: line.tone },
      timed && line.at !== kept[n - 1]?.at && h("time", {}, line.time),
      line.tone === "death" && "† ", line.text)),
    kept.length < all.length && h("li", { class: "detail" }, `${all.length - kept.length} more lines are in the medical records.`));
}

export const spansTime = (all) => all.some((line) => line.at !== all.at(-1).at);

// The answer to a write, or to a run of them.
export function told(answer, { inFull = false } = {}) {
  const accounts = answer.entries ?? [answer];
  const changes = accounts.flatMap((each) => each.changes).filter((change) => inFull || !(change.was.length || change.now.length));
  const all = accounts.flatMap((each) => each.lines);
  return [
    lines(all, { timed: spansTime(all), most: inFull ? 30 : 6 }),
    h("ul", { class: "lines" },
      changes.map((change) => h("li", { class: { dies: "death", lives: "care", "set-aside": "harm" }[change.kind] }, change.text,
        change.was.slice(0, 6).map((text) => h("del", {}, `was: ${text}`)),
        change.now.slice(0, 6).map((text) => h("ins", {}, `now: ${text}`)))),
      answer.warnings.map((warning) => h("li", { class: "warning" }, `⚠ ${warning.text}`))),
  ];
}
