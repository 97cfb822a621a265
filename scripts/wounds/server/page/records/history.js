// A character's history and state machines, and the list of all characters.

import { lines } from "../answers/told.js";
import { readingDialog } from "../base/dialog.js";
import { fill, h } from "../base/dom.js";
import { button } from "../base/gestures.js";
import { plain } from "../base/words.js";
import * as api from "../server/api.js";
import { when } from "../table.js";
import { showAutopsy } from "./autopsy.js";

const MOST_LISTED = 100;

export function showHistory(name) {
  const load = async () => lines((await api.about(name, "history")).lines, { timed: true });
  readingDialog(`Medical record of ${name}`, load);
}

export function showMachines(name) {
  readingDialog(`State machines of ${name}`, async () => {
    const { moves } = await api.about(name, "states");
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
  readingDialog("Everyone, the retired too", async () => {
    const { characters } = await api.study("characters");
    const ordered = characters.toReversed().sort((a, b) => a.npc - b.npc);
    const listed = h("div");
    const find = (typed) => {
      const found = ordered.filter(({ name }) => bare(name).includes(bare(typed)));
      const rest = found.length > MOST_LISTED && `And ${found.length - MOST_LISTED} more: type part of a name.`;
      fill(
        listed,
        found.slice(0, MOST_LISTED).map(member),
        h("p", { class: "faint" }, found.length ? rest : "Nobody."),
      );
    };
    find("");
    const oninput = ({ target }) => find(target.value);
    return [h("input", { type: "search", "aria-label": "Find a name", placeholder: "Find a name", oninput }), listed];
  });
}

const bare = (text) => text.normalize("NFKD").replaceAll(/\p{M}/gu, "").toLowerCase().trim();

function member({ name, npc, death, retired_at: retired }) {
  const facts = [npc && "NPC", death && `died ${when(death.at)}`, retired != null && `retired ${when(retired)}`];
  return h(
    "div",
    { class: "listed", role: "group", "aria-label": name },
    h("p", {}, h("b", {}, name), " ", h("small", {}, facts.filter(Boolean).join(" · "))),
    death && button("Autopsy", () => showAutopsy(name)),
    button("History", () => showHistory(name)),
    button("Machines", () => showMachines(name)),
  );
}
