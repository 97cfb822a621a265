// The characters, in the server's order, each with a body that can be clicked.

import * as api from "./api.js";
import { commandDialog } from "./command.js";
import { button, byId, capital, duration, fill, h, moment, plain } from "./dom.js";
import { showAutopsy, showHistory } from "./records.js";
import { allOrNone, table, writeAsSeen } from "./shared.js";

const canAct = () => table.referee && !table.viewing;
// Without base hits a location is only ever "wounded", so its colour follows how near it is to the worst.
const shade = (at) => (at.severity !== "wounded" || !(at.peril >= 0.4) ? at.severity : at.peril < 0.7 ? "major" : "severe");
const ARROWS = { ArrowDown: "nextElementSibling", ArrowRight: "nextElementSibling", ArrowUp: "previousElementSibling", ArrowLeft: "previousElementSibling" };
const isMarked = (at) => at.severity !== "healthy" || at.conditions.length || at.bleeding !== "none" || at.tourniquet !== "none";

export async function drawParty(status) {
  const figures = [];
  const order = status.order.toSorted((a, b) => status.characters[a].npc - status.characters[b].npc);
  for (const name of order) figures.push(await api.figure(Object.keys(status.characters[name].locations)));
  const empty = h("div", { class: "empty" }, h("p", {}, "Nobody is in play yet."), canAct() && button("Add the first character", addCharacter, { class: "primary" }));
  return () => fill(byId("party"), order.length ? order.map((name, n) => card(name, status, figures[n])) : empty);
}

export const addCharacter = () => commandDialog({ title: "Add a character", tabs: ["add", "add roster"] });

function card(name, status, figure) {
  const character = status.characters[name];
  const hurt = Object.entries(character.locations).filter(([, at]) => isMarked(at));
  const signs = character.alive ? [...(character.penalties ?? []), ...(character.signs ?? character.conditions.map(plain))] : [];
  const key = (what) => ({ "data-key": `${what} ${name}` });
  const tabs = character.alive ? ["treat", "stabilize", "cpr", "activity", "afflict", "cure", "edit", "rename", "retire"] : ["miracle", "retire", "note"];
  if (character.sheet?.hidden) tabs.push("reveal");
  return h("article", { class: `card ${character.alive ? "" : "dead"} ${character.doom ? "doomed" : ""}`, "aria-label": name },
    h("div", { class: "card-head" }, h("h2", {}, h("bdi", {}, name)), tags(character).map((tag) => h("span", { class: "tag" }, tag))),
    character.death && h("p", { class: "fate" }, `† Died at ${moment(character.death.at, status.start)}: ${plain(character.death.cause)}`),
    character.doom && doom(name, character, status),
    h("div", { class: "card-body" },
      body(name, character, figure),
      h("div", { class: "findings" },
        numbers(character),
        character.blood_lost > 0 && gauge("blood lost", `${+character.blood_lost.toFixed(1)}%`, character.blood_lost / 100, "severe"),
        hurt.map(([where, at]) => [
          gauge(plain(where), `${at.damage ?? ""}${at.base_hits ? `/${at.base_hits}` : ""} ${at.severity}`, at.peril, shade(at)),
          h("p", { class: "signs" }, (at.signs ?? marks(at)).join("; ")),
        ]),
        signs.length > 0 && h("ul", { class: "signs" }, signs.map((sign) => h("li", {}, sign))),
        !hurt.length && !signs.length && h("p", { class: "faint" }, "No wounds."))),
    h("div", { class: "card-foot" },
      character.death && !table.viewing && button("Autopsy", () => showAutopsy(name), { class: "primary", ...key("autopsy") }),
      button("History", () => showHistory(name), key("history")),
      canAct() && button("More…", () => commandDialog({ title: name, tabs, values: { name, names: [name], about: name } }), key("more"))));
}

function tags(character) {
  const state = character.alive && (character.conscious ? character.incapacitated && "incapacitated" : "unconscious");
  return [state, character.npc && "NPC", character.medic_skill && `medic ${character.medic_skill}`,
    character.activity === "resting" && "resting", character.shock && character.stabilized && "stabilised"].filter(Boolean);
}

function numbers(character) {
  const shown = [["ST", character.st, character.full_st], ["DX", character.dx], ["MA", character.ma], ["Fatigue", character.fatigue || null], ["Supplies", character.supplies]];
  return h("dl", { class: "numbers" }, shown.filter(([, value]) => value != null).map(([label, value, full]) =>
    h("div", {}, h("dt", {}, label), h("dd", {}, value, full && h("small", {}, `/${full}`)))));
}

function doom(name, character, status) {
  return h("div", { class: "doom" },
    h("p", {}, "⚠ Dies in ", h("b", {}, duration(character.doom.at - status.clock)), h("span", {}, `${plain(character.doom.cause)} · ${moment(character.doom.at, status.start)}`)),
    canAct() && character.advice.map((advice, n) =>
      button(capital(advice.text) + (advice.doom ? " (for now)" : ""), () => writeAsSeen(allOrNone(advice.data)), { "data-key": `advice ${n} ${name}` })));
}

function gauge(label, reading, share, severity) {
  return h("div", { class: `gauge ${severity}` }, h("span", {}, label), h("b", {}, reading),
    share != null && h("progress", { value: share, "aria-hidden": "true" }));
}

function marks(at) {
  return [at.bleeding !== "none" && `${at.bleeding} bleeding`, at.tourniquet !== "none" && `tourniquet ${at.tourniquet}`, ...at.conditions.map(plain)].filter(Boolean);
}

function body(name, character, figure) {
  return h("svg", { class: "body", viewBox: `0 0 ${figure.width} ${figure.height}`, role: "group", "aria-label": `${name}'s body` },
    figure.shapes.map((shape, n) => {
      const at = character.locations[shape.location];
      const label = `${name}, ${plain(shape.location)}: ${[at.severity, ...marks(at)].join(", ")}`;
      const symbols = (at.bleeding !== "none" ? "●" : "") + (at.tourniquet !== "none" ? "═" : "") + (at.conditions.includes("infected") ? "✱" : "");
      const use = canAct() && character.alive ? { ...clickable(name, shape.location, at), tabindex: n ? -1 : 0 } : { role: "img" };
      return h("g", { class: `${shade(at)} ${at.bleeding !== "none" && at.tourniquet === "none" ? "bleeding" : ""}`, "aria-label": label, ...use },
        h("title", {}, label),
        h("path", { d: shape.path }),
        shape.labelled && h("text", { x: 10, y: shape.y + 4, class: "label" }, plain(shape.location).slice(0, 16)),
        h("text", { x: shape.x, y: shape.y + 2 }, at.damage || (at.severity === "healthy" ? "" : "!")),
        h("text", { x: shape.x, y: shape.y + 18, class: "marks" }, symbols));
    }));
}

function clickable(name, location, at) {
  // Only a shortcut to the likely commands: whether one is allowed is for the server to say.
  const tabs = ["hit", "treat", ...(at.bleeding === "none" ? [] : ["pressure", "cauterize", "tourniquet apply"]),
    ...(at.tourniquet === "none" ? [] : ["tourniquet adjust", "tourniquet remove"]), "heal", "infect"];
  const open = () => commandDialog({ title: `${name}: ${plain(location)}`, tabs, values: { name, location } });
  const onkeydown = (event) => {
    if (event.key === "Enter" || event.key === " ") open();
    else if (event.key in ARROWS) event.currentTarget[ARROWS[event.key]]?.focus();
    else return;
    event.preventDefault();
  };
  return { role: "button", "data-key": `at ${location} ${name}`, onclick: open, onkeydown };
}
