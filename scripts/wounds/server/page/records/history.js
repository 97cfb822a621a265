// A character's history and state machines, and the list of all characters.

import { lines } from "../answers/told.js";
import { fold, h } from "../base/dom.js";
import { button } from "../base/gestures.js";
import { plain } from "../base/words.js";
import * as api from "../server/api.js";
import { asShown, canAct, table, when } from "../table.js";
import { write } from "../writing.js";
import { showAutopsy } from "./autopsy.js";
import { recordDialog } from "./record.js";

const MOST_LISTED = 100;

export function showHistory(name) {
  recordDialog(`Medical record of ${name}`, async () => {
    const record = await api.about(name, "history", asShown());
    const inFull = fold("In full, with the arithmetic", () => lines(record.lines, { timed: true }));
    return [lines(record.summary, { timed: true }), inFull];
  });
}

export function showMachines(name) {
  recordDialog(`State machines of ${name}`, async () => {
    const { moves } = await api.about(name, "states", asShown());
    const paths = Map.groupBy(moves, (move) => `${plain(move.location ?? "whole body")}: ${move.machine}`);
    return moves.length ? [...paths].map(([title, each]) => [h("h3", {}, title), path(each)]) : "None has moved.";
  });
}

function path(moves) {
  const step = (move) => {
    const cause = h("small", { title: when(move.at) }, `#${move.entry} ${move.rule}`);
    return h("li", {}, cause, h("b", {}, plain(move.to)));
  };
  return h("ol", { class: "path" }, h("li", {}, h("b", {}, plain(moves[0].from))), moves.map(step));
}

export function showEveryone() {
  const search = h("input", { type: "search", "aria-label": "Find a name", placeholder: "Find a name" });
  let read = { entry: null };
  const load = async () => {
    if (read.entry !== table.status.entry)
      read = { entry: table.status.entry, cast: api.study("characters", asShown()) };
    const ordered = (await read.cast).characters.toReversed().sort((a, b) => a.npc - b.npc);
    const found = ordered.filter(({ name }) => bare(name).includes(bare(search.value)));
    const rest = found.length > MOST_LISTED && `And ${found.length - MOST_LISTED} more: type part of a name.`;
    return [found.slice(0, MOST_LISTED).map(member), h("p", { class: "faint" }, found.length ? rest : "Nobody.")];
  };
  recordDialog("Everyone, the retired too", load, search);
}

const bare = (text) => text.normalize("NFKD").replaceAll(/\p{M}/gu, "").toLowerCase().trim();

function member({ name, npc, death, deaths, retired_at: retired }) {
  const facts = [npc && "NPC", death && `died ${when(death.at)}`, retired != null && `retired ${when(retired)}`];
  return h(
    "div",
    { class: "listed", role: "group", "aria-label": name, "data-key": name },
    h("p", {}, h("b", {}, name), " ", h("small", {}, facts.filter(Boolean).join(" · "))),
    retired != null && canAct() && button("Bring back", () => write({ command: "return", name })),
    deaths > 0 && button("Autopsy", () => showAutopsy(name, deaths)),
    button("History", () => showHistory(name)),
    button("Machines", () => showMachines(name)),
  );
}
