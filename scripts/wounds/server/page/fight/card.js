// One character in full, with a body that can be clicked. It follows the log for as long as it is open.

import { dialog } from "../base/dialog.js";
import { h, redraw } from "../base/dom.js";
import { button } from "../base/gestures.js";
import { plain } from "../base/words.js";
import { commandDialog } from "../forms/dialog.js";
import { showAutopsy } from "../records/autopsy.js";
import { showHistory, showMachines } from "../records/history.js";
import { showOutlook } from "../records/outlook.js";
import { canAct, onChange, table, when } from "../table.js";
import { adviceButtons } from "../writing.js";
import { fullBody } from "./body.js";
import { amount, fate, hurtLocations, LETHAL_BLOOD_LOSS, marks, shade, stateOf } from "./facts.js";

const LEGEND = "On the body: the damage · ● bleeding · ═ tourniquet · ✱ infected.";
const FOR_THE_LIVING = ["treat", "stabilize", "cpr", "activity", "afflict", "cure", "edit", "rename", "retire"];

export function showCard(name) {
  const content = h("div", { class: "card", tabindex: -1 });
  const draw = () => (table.status.characters[name] ? redraw(content, card(name)) : box.close());
  const box = dialog(name, content, h("div", { class: "answer", role: "status", tabindex: -1 }));
  box.addEventListener("close", onChange(draw));
  draw();
}

function card(name) {
  const character = table.status.characters[name];
  const onPick = canAct() && character.alive && ((location, at) => actOn(name, location, at));
  const { death } = character;
  return [
    h(
      "div",
      { class: "tags" },
      tags(character).map((tag) => h("span", {}, tag)),
    ),
    death && h("p", { class: "fate", "data-key": "death" }, `† Died at ${when(death.at)}: ${plain(death.cause)}`),
    character.doom && doom(character),
    h("div", { class: "card-body", "data-key": "body" }, fullBody(name, onPick), findings(character)),
    h("small", {}, LEGEND, onPick && " Click a part to hit or treat it."),
    h("div", { class: "card-foot", "data-key": "foot" }, records(name, character), canAct() && more(name, character)),
  ];
}

function tags(character) {
  const { npc, sheet, medic_skill: skill, activity, shock, stabilized } = character;
  const held = [
    npc && "NPC",
    sheet?.mook && "mook",
    sheet?.hidden && "hidden from the players",
    skill && `medic ${skill}`,
  ];
  return [stateOf(character), ...held, activity === "resting" && activity, shock && stabilized && "stabilised"].filter(
    Boolean,
  );
}

function doom({ doom: { at, cause }, advice }) {
  const { clock, entry } = table.status;
  const how = cause === "unknown" ? ": the forecast stops" : ` of ${plain(cause)},`;
  const text = h("p", {}, "⚠ ", h("b", {}, fate({ cause }, at - clock)), `${how} at ${when(at)}`);
  return h("div", { class: "doom", "data-key": "doom" }, text, canAct() && adviceButtons(advice, entry));
}

function findings(character) {
  const { blood_lost: lost, penalties = [], alive } = character;
  const hurt = hurtLocations(character);
  const signs = alive ? [...penalties, ...(character.signs ?? character.conditions.map(plain))] : [];
  return h(
    "div",
    {},
    numbers(character),
    lost > 0 &&
      gauge("blood lost", `${+lost.toFixed(1)}% of a fatal ${LETHAL_BLOOD_LOSS}%`, lost / LETHAL_BLOOD_LOSS, "severe"),
    hurt.map(([where, at]) => [
      gauge(plain(where), `${amount(at)} ${at.severity}`, at.peril, shade(at)),
      h("p", { class: "signs" }, (at.signs ?? marks(at)).join("; ")),
    ]),
    h(
      "ul",
      { class: "signs" },
      signs.map((sign) => h("li", {}, sign)),
    ),
    !hurt.length && !signs.length && h("p", { class: "faint" }, "No wounds."),
  );
}

function numbers({ st, full_st: full, dx, ma, fatigue, supplies }) {
  const all = { ST: st != null ? `${st}/${full}` : null, DX: dx, MA: ma, Fatigue: fatigue || null, Supplies: supplies };
  const shown = Object.entries(all).filter(([, value]) => value != null);
  return h(
    "dl",
    { class: "numbers" },
    shown.map(([label, value]) => h("div", {}, h("dt", {}, label), h("dd", {}, value))),
  );
}

function gauge(label, reading, share, severity) {
  const bar = share != null && h("progress", { value: share, "aria-label": label });
  return h("div", { class: `gauge ${severity}` }, h("span", {}, label), h("b", {}, reading), bar);
}

function records(name, character) {
  return [
    character.death && table.viewing === null && button("Autopsy", () => showAutopsy(name), { class: "primary" }),
    button("History", () => showHistory(name)),
    button("Machines", () => showMachines(name)),
    canAct() && character.alive && button("Outlook", () => showOutlook(name)),
  ];
}

function more(name, character) {
  const tabs = [
    ...(character.sheet.hidden ? ["reveal"] : []),
    ...(character.alive ? FOR_THE_LIVING : ["miracle", "retire", "note"]),
  ];
  const values = { name, names: [name], about: name, old: name };
  return button("More…", () => commandDialog({ title: `${name}: more`, tabs, values }));
}

// Only a shortcut to the likely commands: whether one is allowed is for the server to say.
function actOn(name, location, at) {
  const forBleeding = at.bleeding === "none" ? [] : ["pressure", "cauterize", "tourniquet apply"];
  const forTourniquet = at.tourniquet === "none" ? [] : ["tourniquet adjust", "tourniquet remove"];
  const tabs = ["hit", "treat", ...forBleeding, ...forTourniquet, "heal", "infect"];
  commandDialog({ title: `${name}: ${plain(location)}`, tabs, values: { name, location } });
}
