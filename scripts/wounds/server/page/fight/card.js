// One character in full, with a body that can be clicked. It is redrawn whenever the campaign changes.

import { dialog } from "../base/dialog.js";
import { h, redraw } from "../base/dom.js";
import { button } from "../base/gestures.js";
import { capital, duration, plain } from "../base/words.js";
import { commandDialog } from "../forms/dialog.js";
import { showAutopsy } from "../records/autopsy.js";
import { showHistory, showMachines } from "../records/history.js";
import { showOutlook } from "../records/outlook.js";
import { link } from "../server/link.js";
import { canAct, canWrite, causeOf, formOf, onChange, table, when } from "../table.js";
import { adviceButtons } from "../writing.js";
import { fullBody, legend } from "./body.js";
import { chanceOf, fate, hurtLocations, isBar, stateOf } from "./facts.js";

export function showCard(name) {
  const content = h("div", { class: "card", tabindex: -1 });
  const draw = () => (table.status.characters[name] ? redraw(content, card(name)) : box.close());
  const box = dialog(name, content, h("div", { class: "answer", role: "status", tabindex: -1 }));
  box.addEventListener("close", onChange(draw));
  draw();
}

function card(name) {
  const character = table.status.characters[name];
  const onPick = canWrite() && character.alive && ((location, at) => actOn(name, location, at));
  const { death } = character;
  return [
    h(
      "div",
      { class: "tags" },
      tags(character).map((tag) => h("span", {}, tag)),
    ),
    death && h("p", { class: "fate", "data-key": "death" }, `† Died at ${when(death.at)}: ${causeOf(death)}`),
    (character.doom || character.risk) && danger(character),
    canWrite() && ownActions(name, character),
    h("div", { class: "card-body", "data-key": "body" }, fullBody(name, onPick), findings(character)),
    h("small", {}, legend(character), onPick && invitation(character)),
    h("div", { class: "card-foot", "data-key": "foot" }, records(name, character), canAct() && more(name, character)),
  ];
}

function invitation({ locations }) {
  return Object.values(locations).some(({ actions }) => actions.length) && " Click a part to act on it.";
}

function tags(character) {
  const { npc, sheet, activity } = character;
  const flags = [npc && "NPC", sheet?.mook && "mook", sheet?.hidden && "hidden from the players"];
  flags.push(sheet?.player && `played by ${sheet.player}`, sheet?.alias && `known as ${sheet.alias}`);
  return [stateOf(character), ...flags, ...character.tags, activity === "resting" && activity].filter(Boolean);
}

function danger({ doom, risk, advice }) {
  const { clock, entry } = table.status;
  const how = doom?.cause === "unknown" ? ": the forecast stops" : ` of ${doom && causeOf(doom)},`;
  const soonest = risk && risk.soonest !== doom?.at && `in ${duration(risk.soonest - clock)} at the soonest`;
  return h(
    "div",
    { class: "doom", "data-key": "doom" },
    doom && h("p", {}, "⚠ ", h("b", {}, fate(doom, doom.at - clock)), `${how} at ${when(doom.at)}`),
    soonest && h("p", {}, "⚠ ", h("b", {}, `${chanceOf(risk)} chance of dying`), `, ${soonest}`),
    canAct() && adviceButtons(advice, entry),
  );
}

// Makes a button for each of the game's own actions that applies now, to the character or to a location.
function ownActions(name, character) {
  // A player is offered all care for a location, so only the hurt ones get buttons.
  const parts = link.player ? hurtLocations(character) : Object.entries(character.locations);
  const offered = [[null, character], ...parts].flatMap(([location, { actions }]) =>
    actions.filter((command) => formOf(command)?.own).map((command) => ({ command, name, location })),
  );
  const each = (values) => {
    const title = capital(plain(values.command)) + (values.location ? `: ${plain(values.location)}` : "");
    return button(`${title}…`, () => commandDialog({ title: `${name}: ${title}`, values }));
  };
  return offered.length > 0 && h("div", { class: "card-foot", "data-key": "own" }, offered.map(each));
}

// Players are told only the names of an NPC's marks.
const signsOf = ({ marks }) => marks.map(({ signs, name }) => signs || name).filter(Boolean);

function findings(character) {
  const { gauges, alive } = character;
  const hurt = hurtLocations(character);
  const signs = alive ? [...gauges.map(({ why }) => why).filter(Boolean), ...signsOf(character)] : [];
  return h(
    "div",
    {},
    numbers(character),
    gauges.filter(isBar).map((gauge) => bar(gauge.name, withLimit(gauge), gauge.share, "severe")),
    hurt.map(([where, at]) => [
      bar(plain(where), `${at.gauge?.reading ?? ""} ${at.state}`, at.gauge?.share, at.shade),
      h("p", { class: "signs" }, signsOf(at).join("; ")),
    ]),
    h(
      "ul",
      { class: "signs" },
      signs.map((sign) => h("li", {}, sign)),
    ),
    !hurt.length && !signs.length && h("p", { class: "faint" }, "No wounds."),
  );
}

const withLimit = ({ reading, max, unit }) => (max == null ? reading : `${reading} (limit ${max}${unit})`);

function numbers(character) {
  const number = (gauge) => {
    const most = gauge.brief.endsWith(`/${gauge.max}`) && `/${gauge.max}`;
    return h("div", {}, h("dt", {}, capital(gauge.name)), h("dd", {}, gauge.value, most, gauge.unit));
  };
  return h("dl", { class: "numbers" }, character.gauges.filter((gauge) => !isBar(gauge)).map(number));
}

function bar(label, reading, share, shade) {
  const progress = share != null && h("progress", { value: share, "aria-label": label });
  return h("div", { class: `gauge ${shade}` }, h("span", {}, label), h("b", {}, reading), progress);
}

function records(name, character) {
  return [
    character.deaths > 0 &&
      button("Autopsy", () => showAutopsy(name, character.deaths), { class: character.death && "primary" }),
    button("History", () => showHistory(name)),
    button("Machines", () => showMachines(name)),
    canAct() && character.alive && button("Outlook", () => showOutlook(name)),
  ];
}

function more(name, { actions }) {
  const values = { name, names: [name], about: name, old: name };
  return button("More…", () => commandDialog({ title: `${name}: more`, tabs: actions, values }));
}

function actOn(name, location, { actions }) {
  commandDialog({ title: `${name}: ${plain(location)}`, tabs: actions, values: { name, location } });
}
