// The statistics: a few bar charts, the whole table, and the closest calls.

import { list } from "../answers/told.js";
import { fill, fold, h } from "../base/dom.js";
import { labelOf } from "../base/words.js";
import * as api from "../server/api.js";
import { asShown } from "../table.js";
import { partsOfTheStory, queryOfPart } from "./parts.js";
import { recordDialog } from "./record.js";

const CHARTED = ["damage_taken", "damage_dealt", "healing_given", "luck"];
const COUNTS = ["blows_dealt", "damage_dealt", "kills", "blows_taken", "damage_taken", "healing_given", "luck"];
const LUCK = "Luck is how well the dice fell, from 0 to 100. Fair dice tend to 50.";
const MOST_SHOWN = 20;

export function showStats(chosen = "") {
  const part = h("select", { "aria-label": "Session or fight" });
  const load = async () => {
    if (!part.length) fill(part, await partsOfTheStory()).value = chosen;
    return drawn(await api.study("stats", { ...queryOfPart(part.value), ...asShown() }));
  };
  recordDialog("Statistics", load, part);
}

function drawn({ characters, sessions, close_calls: calls }) {
  if (!sessions.length) return h("p", {}, "There is nothing to count yet.");
  const party = characters.filter(({ npc }) => !npc);
  const call = ({ time, text }) => h("li", {}, h("time", {}, time), text);
  return [
    h(
      "div",
      { class: "charts" },
      CHARTED.map((key) => bars(labelOf(key), party, key)),
      sessions.length > 1 && bars("Damage taken, by session", sessions.slice(-MOST_SHOWN), "damage_taken"),
    ),
    h("p", { class: "faint" }, LUCK),
    calls.length > 0 && [h("h3", {}, "Closest calls"), list(calls.slice(0, MOST_SHOWN).map(call))],
    fold("Every count", () => counts(characters.slice(0, party.length + MOST_SHOWN))),
  ];
}

function bars(title, rows, key) {
  if (!rows.some((row) => row[key])) return null;
  const max = key === "luck" ? 100 : Math.max(...rows.map((row) => row[key]));
  const bar = (row) => [
    h("bdi", {}, row.name),
    h("progress", { value: row[key] ?? 0, max, "aria-label": `${title}: ${row.name}` }),
    h("span", {}, shown(row[key])),
  ];
  return h("figure", { class: "bars" }, h("figcaption", {}, title), rows.map(bar));
}

const shown = (number) => number ?? "–";

function counts(rows) {
  const line = (row) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, row.name),
      COUNTS.map((key) => h("td", {}, shown(row[key]))),
    );
  const headings = ["name", ...COUNTS].map((key) => h("th", { scope: "col" }, labelOf(key)));
  return h("table", { class: "counts", tabindex: 0 }, h("tr", {}, headings), rows.map(line));
}
