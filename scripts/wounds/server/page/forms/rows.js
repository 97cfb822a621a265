// The rows of a roster that is being corrected, each with its own flags.

import { h } from "../base/dom.js";
import { labelOf } from "../base/words.js";
import { flagged, FLAGS, hasFlag, reconcile, tick } from "./flags.js";

export function rowsControl(input, rows) {
  const ticks = rows.map((row) => Object.fromEntries(FLAGS.map((flag) => [flag, checkbox(row, flag)])));
  const line = (row, n) =>
    h(
      "tr",
      { oninput: ({ target }) => reconcile(ticks[n], target) },
      h("th", { scope: "row" }, h("bdi", {}, row.name), " ", h("small", {}, numbersOf(row))),
      FLAGS.map((flag) => h("td", {}, ticks[n][flag])),
    );
  const headings = ["name", ...FLAGS].map((key) => h("th", { scope: "col" }, labelOf(key)));
  const element = h("table", { "aria-label": input.label }, h("tr", {}, headings), rows.map(line));
  return { element, ticks, read: () => rows.map((row, n) => flagged(row, ticks[n])) };
}

function checkbox(row, flag) {
  return h("input", { type: "checkbox", "aria-label": `${row.name}: ${labelOf(flag)}`, checked: hasFlag(row, flag) });
}

function numbersOf(row) {
  const given = Object.entries(row).filter(([key]) => !["name", "row", ...FLAGS].includes(key));
  const spelled = (value) => (typeof value === "boolean" ? (value ? "yes" : "no") : value);
  return given.map(([key, value]) => `${labelOf(key)} ${spelled(value)}`).join(", ");
}

// `all` are the checkboxes that apply to every row. Clicking one sets the rows. Each then shows whether all, some or
// none of the rows are ticked.
export function reconcileRows(ticks, all, changed) {
  const clicked = FLAGS.find((flag) => all[flag] === changed);
  if (clicked) for (const boxes of ticks) reconcile(boxes, tick(boxes[clicked], changed.checked));
  for (const flag of FLAGS) {
    const ticked = ticks.filter((boxes) => boxes[flag].checked).length;
    Object.assign(all[flag], { checked: ticked === ticks.length, indeterminate: ticked > 0 && ticked < ticks.length });
  }
}
