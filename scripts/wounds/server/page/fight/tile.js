// One character's tile.

import { h } from "../base/dom.js";
import { button } from "../base/gestures.js";
import { plain } from "../base/words.js";
import { link } from "../server/link.js";
import { canAct, canStrike, drawAll, dying, formOf, hasActor, isOwn, table } from "../table.js";
import { write } from "../writing.js";
import { smallBody } from "./body.js";
import { showCard } from "./card.js";
import { dueForms } from "./due.js";
import { addEffect, chips } from "./effects.js";
import { hurtLocations, isBar, isLowered, mainGauge, stateOf, threat, unique } from "./facts.js";
import { aim, isJustStruck } from "./strike.js";

const LEAST_SHARE = 0.02; // a tile has no room to mention a bar that is emptier than this

export function select(names, chosen) {
  for (const name of names) {
    table.selected[chosen ? "add" : "delete"](name);
    if (!chosen) table.singledOut.forEach((some) => some.delete(name));
  }
  drawAll();
}

export function tile(name) {
  const character = table.status.characters[name];
  const isTheirTurn = table.status.fight?.turn === name;
  const classes = [
    "tile",
    character.side !== "party" && "foe",
    !character.alive && "dead",
    (character.doom || character.risk) && "doomed",
    table.selected.has(name) && "selected",
  ];
  const attributes = { class: classes.filter(Boolean).join(" "), "aria-current": isTheirTurn && "true" };
  const card = { "aria-label": `Card of ${name}`, "data-key": "card", title: "The full card" };
  return h(
    "article",
    { ...attributes, "aria-label": name, "data-key": name },
    h("label", {}, title(name, character), character.alive ? vitals(character) : death(character)),
    character.alive && foot(name, character),
    button(smallBody(name), () => showCard(name), card),
  );
}

function title(name, { initiative, sheet }) {
  return h(
    "span",
    { class: "name" },
    checkbox(name),
    h("span", {}, h("bdi", {}, name), sheet?.hidden && h("small", {}, " hidden")),
    initiative != null && h("i", { title: "Initiative" }, initiative),
  );
}

// A player whose characters cannot act may still record a blow on them.
export const canSelect = (name) => canStrike() && table.status.characters[name].alive && (hasActor() || isOwn(name));

const hasMouse = (event) => event.detail && matchMedia("(pointer: fine)").matches;

function checkbox(name) {
  if (!canSelect(name)) return null;
  const onclick = (event) => {
    select([name], event.target.checked);
    if (event.target.checked && hasMouse(event)) aim();
  };
  const onkeydown = (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    if (isJustStruck(event.target)) return;
    select([name], true);
    aim();
  };
  const checked = table.selected.has(name);
  return h("input", { type: "checkbox", "aria-label": `Select ${name}`, checked, onclick, onkeydown });
}

function foot(name, character) {
  const adding = { class: "add-effect", "aria-label": `Give ${name} an effect`, title: "Give an effect" };
  const corner =
    table.selected.has(name) && canStrike()
      ? h("div", { class: "toggles" }, toggles(name))
      : hasActor() && formOf("effect") && button("", () => addEffect([name]), adding);
  const reveal = () => write({ command: "reveal", name });
  const revealing = canAct() && character.sheet.hidden && button("Reveal", reveal, { "aria-label": `Reveal ${name}` });
  const line = h("div", { class: "chips" }, revealing, chips(name, character), corner);
  return h("div", { class: "foot" }, line, dueForms(name, character));
}

// Makes a toggle for each option of a blow that singles out some of its targets.
function toggles(name) {
  const toggle = ({ key, help }) => {
    const some = table.singledOut.get(key) ?? new Set();
    const flip = (event) => {
      table.singledOut.set(key, some.delete(name) ? some : some.add(name));
      drawAll();
      if (hasMouse(event)) aim();
    };
    const attributes = { "aria-pressed": `${some.has(name)}`, "aria-label": `${name}: ${plain(key)}`, title: help };
    return button(plain(key), flip, attributes);
  };
  return formOf("hit")
    .inputs.filter(({ role }) => role === "targets")
    .map(toggle);
}

const row = (kind, facts) => facts.length > 0 && h("span", { class: kind }, facts.join("\u00a0· "));

const death = (character) => row("fate", [`† Died ${dying(character.death)}`]);

function vitals(character) {
  const coming = threat(character, table.status.clock);
  const main = mainGauge(character);
  const [worst] = hurtLocations(character);
  // Of an NPC whose numbers are secret, it is not known that nothing has been lost.
  const isWhole = character.sheet && !character.gauges.some(isLowered) && !character.marks.length;
  const number = main && h("b", {}, main.brief.split("/")[0], h("small", {}, `/${main.max} `));
  return [
    h("span", {}, number, worst ? inBrief(...worst) : isWhole && "unhurt"),
    main && h("meter", { ...BANDS, value: main.value / (main.max || 1), "aria-hidden": "true" }),
    row("alarm", alarms(character, worst?.[0])),
    row("harm", hindrances(character)),
    coming && row("fate", [`⚠ ${coming}`]),
    !link.player && row("traits", character.traits),
  ];
}

const BANDS = { low: 0.26, high: 0.51, optimum: 1 };

// A number with no maximum stands in for the state, to save room.
function inBrief(location, { state, gravity, gauge }) {
  const showsState = gravity > 0 && (!gauge || gauge.max != null);
  const how = [showsState && plain(state), gauge?.reading].filter(Boolean).join(", ");
  return [location !== "body" && plain(location), how].filter(Boolean).join(showsState ? ": " : " ");
}

// Lists what someone should act on, the most urgent first, and then the gauges that a card draws as bars. An alarm
// names its location, unless that is the `shown` one in the line above.
function alarms({ marks, locations, gauges }, shown) {
  const placed = ([location, part]) =>
    part.marks.map((mark) =>
      mark.alarm && location !== shown ? { ...mark, alarm: `${mark.alarm}, ${plain(location)}` } : mark,
    );
  const all = [...marks.filter(({ effect }) => !effect), ...Object.entries(locations).flatMap(placed)];
  const urgent = all.sort((a, b) => b.urgency - a.urgency).map(({ alarm }) => alarm);
  return unique([...urgent, ...gauges.filter(({ share }) => share >= LEAST_SHARE).map(({ brief }) => brief)]);
}

// Lists the rest, but for effects, which have chips. A game puts its most important mark first.
function hindrances(character) {
  const { gauges, marks, locations } = character;
  const lowered = gauges.filter((gauge) => gauge.brief && !isBar(gauge) && gauge !== mainGauge(character));
  const [first, ...others] = unique(marks.map(({ name, alarm, effect }) => !alarm && !effect && name));
  const local = Object.entries(locations).flatMap(([location, { conditions, marks: own }]) =>
    conditions
      .map(plain)
      .filter((name) => !own.some((mark) => mark.alarm.endsWith(mark.name) && mark.name.startsWith(name)))
      .map((name) => `${plain(location)} ${name}`),
  );
  const counts = lowered.filter(({ harm }) => harm).map(({ brief }) => brief);
  const state = !marks.some(({ effect }) => effect === stateOf(character)) && stateOf(character);
  return unique([...counts, state, first, ...lowered.map(({ brief }) => brief), ...others, ...local]);
}
