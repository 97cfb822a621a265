// The line of those who may die, the soonest first. It keeps its height when empty, so that no tile moves.

import { byId, h, redraw } from "../base/dom.js";
import { button } from "../base/gestures.js";
import { duration } from "../base/words.js";
import { link } from "../server/link.js";
import { table } from "../table.js";
import { showCard } from "./card.js";
import { chanceOf, isDying } from "./facts.js";

export function drawDying() {
  const { order, characters, clock } = table.status;
  byId("dying").hidden = link.player;
  const each = (name) => {
    const { doom, risk } = characters[name];
    const isChance = risk && (risk.percent < 100 || (risk.basis && !doom));
    const when = isChance ? chanceOf(risk) : duration((doom?.at ?? risk.soonest) - clock, 1);
    const attributes = { "data-key": name, title: "Show what would help" };
    return button(["⚠ ", h("bdi", {}, name), " ", h("b", {}, when)], () => showCard(name), attributes);
  };
  const dying = order.filter((name) => isDying(characters[name]));
  redraw(byId("dying"), dying.length ? dying.map(each) : h("p", { class: "faint" }, "Nobody is dying."));
}
