// One character in full, with a body that can be clicked. It is redrawn whenever the campaign changes.

import { dialog } from "../base/dialog.js";
import { h, redraw } from "../base/dom.js";
import { button } from "../base/gestures.js";
import { capital, plain } from "../base/words.js";
import { commandDialog } from "../forms/dialog.js";
import { showAutopsy } from "../records/autopsy.js";
import { showHistory, showMachines } from "../records/history.js";
import { showOutlook } from "../records/outlook.js";
import * as api from "../server/api.js";
import { canAct, canWrite, causeOf, dying, onChange, table, when } from "../table.js";
import { adviceButtons } from "../writing.js";
import { fullBody, legend } from "./body.js";
import { chanceOf, fate, hurtLocations, isBar, isLowered, sooner, stateOf } from "./facts.js";
import { cardOffers } from "./offers.js";

export function showCard(name) {
  const content = h("div", { class: "card", tabindex: -1 });
  let [possible, askedAt] = [null, null];
  const ask = async () => {
    const entry = (askedAt = table.status.entry);
    const answer = await api.possible(name).catch(() => null); // the likely actions then stand in
    if (entry !== askedAt) return;
    possible = answer?.get(name);
    if (box.open) draw();
  };
  const draw = () => {
    if (!table.status.characters[name]) return box.close();
    if (canWrite() && askedAt !== table.status.entry) ask();
    return redraw(content, card(name, possible));
  };
  const box = dialog(name, content, h("div", { class: "answer", role: "status", tabindex: -1 }));
  box.addEventListener("close", onChange(draw));
  draw();
}

// Returns the character with only those actions that are `possible`, once the server has said which they are.
function narrowed(character, possible) {
  if (!possible) return character;
  const part = ([location, at]) => [location, { ...at, actions: possible.locations[location] ?? [] }];
  const locations = Object.fromEntries(Object.entries(character.locations).map(part));
  return { ...character, locations, actions: possible.actions };
}

function card(name, possible) {
  const character = narrowed(table.status.characters[name], possible);
  const onPick = canWrite() && character.alive && ((location, at) => actOn(name, location, at));
  const { death } = character;
  return [
    h(
      "div",
      { class: "tags" },
      tags(character).map((tag) => h("span", {}, tag)),
    ),
    death && h("p", { class: "fate", "data-key": "death" }, `† Died ${dying(death)}, at ${when(death.at)}`),
    (character.doom || character.risk) && danger(character),
    canWrite() && possible && cardOffers(name, possible),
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

function danger(character) {
  const { doom, risk, advice } = character;
  const { clock, entry } = table.status;
  const how = doom?.cause === "unknown" ? ": the forecast stops" : ` of ${doom && causeOf(doom)},`;
  const { chance, when: soonest } = sooner(character);
  const isSure = doom && risk?.percent === 100;
  const odds = isSure
    ? [h("b", {}, chance ? `${chance} chance of dying` : "May die"), ` ${soonest}`]
    : risk && [h("b", {}, `${chanceOf(risk)} chance of dying`), `, ${soonest} at the soonest`];
  return h(
    "div",
    { class: "doom", "data-key": "doom" },
    soonest && h("p", {}, "⚠ ", odds),
    doom &&
      h("p", {}, "⚠ ", h("b", {}, fate(character, clock)), soonest && " at the latest,", `${how} at ${when(doom.at)}`),
    canAct() && adviceButtons(advice, entry),
  );
}

// Players are told only the names of an NPC's marks.
const signsOf = ({ marks }) => marks.map(({ signs, name }) => signs || name).filter(Boolean);

function findings(character) {
  const { gauges, alive } = character;
  const hurt = hurtLocations(character);
  const signs = alive ? [...gauges.map(({ why }) => why).filter(Boolean), ...signsOf(character)] : [];
  const isWhole = alive && !hurt.length && !signs.length && !gauges.some(isLowered);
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
    isWhole && h("p", { class: "faint" }, character.sheet ? "No wounds." : "No wounds that can be seen."),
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
