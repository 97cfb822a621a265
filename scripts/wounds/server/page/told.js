// The server's sentences, as lists.

import { h } from "./dom.js";

const MOST_LINES = 14;

export function lines(all, { timed = false, most = MOST_LINES } = {}) {
  const kept = [];
  for (const [n, line] of all.entries()) {
    if (line.tone === "death" || n < most / 2 || n >= all.length - most / 2) kept.push(line);
    else if (kept.at(-1).omitted) kept.at(-1).omitted += 1;
    else kept.push({ omitted: 1 });
  }
  return h("ul", { class: "lines" },
    kept.map((line, n) => line.omitted
      ? h("li", { class: "detail" }, `… ${line.omitted} more in the medical records …`)
      : h("li", { class: line.tone, title: line.full !== line.text && line.full }, timed && line.at !== kept[n - 1]?.at && h("time", {}, line.time), line.tone === "death" && "† ", line.text)));
}

export const spansTime = (all) => all.some((line) => line.at !== all.at(-1).at);

// The answer to a write, or to a run of them. A `lead` stands in for its lines.
export function told(answer, { inFull = false, lead = null } = {}) {
  const changes = answer.changes.filter((change) => inFull || !(change.was.length || change.now.length));
  return [
    lead ? h("p", {}, lead) : lines(answer.summary, { timed: spansTime(answer.summary), most: inFull ? 30 : 6 }),
    h("ul", { class: "lines" },
      changes.map((change) => h("li", { class: { dies: "death", lives: "care", "set-aside": "harm" }[change.kind] }, change.text,
        change.was.slice(0, 6).map((text) => h("del", {}, `was: ${text}`)),
        change.now.slice(0, 6).map((text) => h("ins", {}, `now: ${text}`)))),
      answer.warnings.map((warning) => h("li", { class: "warning" }, `⚠ ${warning.text}`))),
  ];
}
