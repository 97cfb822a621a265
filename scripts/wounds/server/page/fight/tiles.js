// A tile for each character. Tiles have one size and keep the order of joining, so they never move during a fight.

import { byId, h, redraw } from "../base/dom.js";
import { button } from "../base/gestures.js";
import { capital, plain } from "../base/words.js";
import { commandDialog } from "../forms/dialog.js";
import { canAct, canStrike, causeOf, drawAll, table } from "../table.js";
import { confirmChange } from "../writing.js";
import { smallBody } from "./body.js";
import { showCard } from "./card.js";
import { hurtLocations, isBar, isLowered, mainGauge, stateOf, threat, unique } from "./facts.js";
import { aim, isJustStruck } from "./strike.js";

const LIES_IN_PLACE = 3600; // how long a dead NPC keeps their tile, in game seconds
const TITLES = new Map([
  ["party", "The party"],
  ["npcs", "NPCs"],
]);
const LEAST_SHARE = 0.02; // a tile has no room to mention a bar that is emptier than this

export const addCharacter = () => commandDialog({ title: "Add characters", tabs: ["add", "add roster"] });

export function drawFight() {
  const { joined, characters, clock, own = [] } = table.status;
  const longDead = joined.filter((name) => characters[name].npc && clock - characters[name].death?.at > LIES_IN_PLACE);
  const others = joined.filter((name) => !own.includes(name) && !longDead.includes(name));
  const bySide = [...Map.groupBy(others, (name) => characters[name].side)];
  bySide.sort(([a], [b]) => (b === "party") - (a === "party"));
  const invitation = canAct() && button("Add the first character", addCharacter, { class: "primary" });
  redraw(
    byId("fight"),
    !joined.length && h("div", { class: "empty" }, h("p", {}, "Nobody is in play yet."), invitation),
    side("Yours", own),
    bySide.map(([name, names]) => side(TITLES.get(name) ?? capital(name), names)),
    longDead.length > 0 && fallen(longDead),
  );
}

function side(title, names) {
  if (!names.length) return null;
  const living = names.filter((name) => table.status.characters[name].alive);
  const all = living.every((name) => table.selected.has(name));
  const toggle = button(all ? "Select none" : "Select all", () => select(living, !all), {
    class: "quiet",
    "data-key": "all",
  });
  const head = h(
    "div",
    { class: "side-head" },
    h("h2", { class: "label" }, title),
    canStrike() && living.length > 1 && toggle,
  );
  return h("section", { "aria-label": title, "data-key": title }, head, h("div", { class: "tiles" }, names.map(tile)));
}

function fallen(names) {
  const retire = () => confirmChange("Retire the dead NPCs", { command: "retire", names });
  const each = names.map((name) => button(name, () => showCard(name), { class: "quiet" }));
  return h("p", { class: "fallen" }, "† Dead NPCs ", each, canAct() && button("Retire them…", retire));
}

function select(names, chosen) {
  for (const name of names) table.selected[chosen ? "add" : "delete"](name);
  drawAll();
}

function tile(name) {
  const character = table.status.characters[name];
  const classes = [
    "tile",
    !character.alive && "dead",
    (character.doom || character.risk) && "doomed",
    table.selected.has(name) && "selected",
  ];
  const title = h(
    "span",
    { class: "name" },
    checkbox(name),
    h("bdi", {}, name),
    character.sheet?.hidden && h("small", {}, " hidden"),
  );
  const open = button(smallBody(name), () => showCard(name), {
    "aria-label": `Card of ${name}`,
    "data-key": "card",
    title: "The full card",
  });
  const attributes = { class: classes.filter(Boolean).join(" "), "aria-label": name, "data-key": name };
  return h("article", attributes, h("label", {}, title, character.alive ? vitals(character) : death(character)), open);
}

function checkbox(name) {
  if (!canStrike() || !table.status.characters[name].alive) return null;
  const onclick = (event) => {
    select([name], event.target.checked);
    if (event.target.checked && event.detail && matchMedia("(pointer: fine)").matches) aim();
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

const row = (kind, facts) =>
  facts.length > 0 && h("span", { class: kind, title: facts.join(", ") }, facts.join("\u00a0· "));

const death = (character) => row("fate", [`† ${causeOf(character.death)}`]);

function vitals(character) {
  const coming = threat(character, table.status.clock);
  const main = mainGauge(character);
  const [worst] = hurtLocations(character);
  const summary = worst
    ? inBrief(...worst)
    : character.gauges.some(isLowered) || character.marks.length
      ? ""
      : "unhurt";
  const number = main && h("b", {}, main.brief.split("/")[0], h("small", {}, `/${main.max} `));
  return [
    h("span", { title: summary }, number, summary),
    row("alarm", alarms(character, worst?.[0])),
    row("harm", hindrances(character)),
    coming && row("fate", [`⚠ ${coming}`]),
  ];
}

// A number with no maximum stands in for the state, to save room.
function inBrief(location, { state, gravity, gauge }) {
  const showsState = gravity > 0 && (!gauge || gauge.max != null);
  return [showsState && state, location !== "body" && plain(location), gauge?.reading].filter(Boolean).join(" ");
}

// Lists what someone should act on, the most urgent first, and then the gauges that a card draws as bars. An alarm
// names its location, unless that is the `shown` one in the line above.
function alarms({ marks, locations, gauges }, shown) {
  const placed = ([location, part]) =>
    part.marks.map((mark) =>
      mark.alarm && location !== shown ? { ...mark, alarm: `${mark.alarm}, ${plain(location)}` } : mark,
    );
  const all = [...marks, ...Object.entries(locations).flatMap(placed)];
  const urgent = all.sort((a, b) => b.urgency - a.urgency).map(({ alarm }) => alarm);
  return unique([...urgent, ...gauges.filter(({ share }) => share >= LEAST_SHARE).map(({ brief }) => brief)]);
}

// A tile may cut this list short. A game puts its most important mark first, so that one goes before the numbers.
function hindrances(character) {
  const { gauges, marks, locations } = character;
  const lowered = gauges.filter((gauge) => gauge.brief && !isBar(gauge) && gauge !== mainGauge(character));
  const [first, ...others] = unique(marks.map(({ name, alarm }) => !alarm && name));
  const local = Object.values(locations).flatMap(({ conditions, marks: own }) =>
    conditions
      .map(plain)
      .filter((name) => !own.some((mark) => mark.alarm.endsWith(mark.name) && mark.name.startsWith(name))),
  );
  const counts = lowered.filter(({ harm }) => harm).map(({ brief }) => brief);
  return unique([...counts, stateOf(character), first, ...lowered.map(({ brief }) => brief), ...others, ...local]);
}
