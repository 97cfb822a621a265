// Puts the newly dead and dying at the top of a long result, where they are seen without scrolling.

import { h } from "../base/dom.js";
import { isDying, threatInBrief } from "../fight/facts.js";
import { table } from "../table.js";

const SHORT = 160; // characters

// `before` is the status from before the command. Each of the result's `pieces` has a `text`.
export function headline(before, pieces) {
  if (!before || pieces.map((it) => it.text).join("").length <= SHORT) return null;
  const { joined, characters } = table.status;
  const dead = joined.filter((name) => before.characters[name]?.alive && !characters[name].alive);
  const dying = joined.filter((name) => isDying(characters[name]) && !isDying(before.characters[name]));
  const left = (name) => `${name} (${threatInBrief(characters[name], table.status)})`;
  return [
    dead.length > 0 && h("p", { class: "headline" }, `† Dead: ${dead.join(", ")}`),
    dying.length > 0 && h("p", { class: "headline" }, `⚠ Dying: ${dying.map(left).join(", ")}`),
  ];
}
