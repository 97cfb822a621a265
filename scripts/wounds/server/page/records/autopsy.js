// How a character died, whether it was bad luck, and what would have saved them.

import { lines, list } from "../answers/told.js";
import { refusal, waiting } from "../base/dialog.js";
import { fill, fold, h } from "../base/dom.js";
import { button } from "../base/gestures.js";
import { capital, inPageWords } from "../base/words.js";
import { number } from "../forms/controls.js";
import { withThrows } from "../forms/rolls.js";
import * as api from "../server/api.js";
import { link } from "../server/link.js";
import { dying, table, when } from "../table.js";
import { asOneAction, write } from "../writing.js";
import { recordDialog } from "./record.js";

export function showAutopsy(name, death) {
  let withOdds = false;
  recordDialog(`Autopsy of ${name}`, async (box, reload) => {
    const ifNewest = table.status.entry;
    const report = await api.about(name, "autopsy", { death });
    const luck = withOdds && (await drawnOdds(name, death).catch(refusal));
    const askOdds = () => {
      withOdds = true;
      return reload();
    };
    const apply = async (chance, throws) => {
      const lead = chance.percent === 100 && chance.text;
      await write(asOneAction(withThrows(chance.data, throws)), { ifNewest, lead });
      box.close();
    };
    return [
      h("p", { class: "summary" }, report.summary),
      report.verdict && chances(report, apply),
      !link.player && odds(luck, askOdds),
      h("h3", {}, "The chain of events"),
      lines(report.outline, { timed: true }),
      fold("In full, with the arithmetic", () => lines(report.chain, { timed: true, full: true })),
      chart(report),
      background(report),
      report.earlier_deaths.map((each, n) => earlier(name, each, n + 1)),
    ];
  });
}

function chances(report, apply) {
  const chance = (each) => {
    const attributes = {
      "aria-label": "The table's throw",
      placeholder: "Throw",
      inputmode: "numeric",
      class: "throw",
    };
    const thrown = each.percent < 100 && each.deadline != null && h("input", attributes);
    const take = ({ currentTarget }) => apply(each, throwsIn(currentTarget.parentElement));
    const taking = button("Apply this chance", take, { class: each.outcome === "survives" && "primary" });
    return h("div", { class: "listed", "data-key": each.text }, h("p", {}, each.text), thrown, taking);
  };
  return [
    h("h3", {}, "Missed chances"),
    report.chances.map(chance),
    h("p", { class: "faint" }, inPageWords(report.verdict)),
  ];
}

const throwsIn = (row) => row.querySelector("input")?.value.split(/[ ,]+/).filter(Boolean).map(number) ?? [];

function earlier(name, death, number) {
  const text = h("p", {}, `Died once before ${dying(death)}, at ${when(death.at)}. A miracle undid it.`);
  return h(
    "div",
    { class: "listed" },
    text,
    button("Its autopsy", () => showAutopsy(name, number)),
  );
}

function background({ authors, rolls, rulings, house_rules: houseRules, interventions }) {
  const byEntry = ({ entry, text }) => `Entry ${entry}. ${text}`;
  const sections = {
    "The dice": rolls.map(byEntry),
    "Rulings and house rules": [
      ...rulings.map(({ rule, text }) => `${rule}: ${inPageWords(text)}`),
      ...houseRules.map(({ key, value }) => `${key} = ${value}`),
    ],
    "Entered by": Object.entries(authors).map(([who, entries]) => `${capital(who)}: #${entries.join(", #")}`),
    "The referee's hand": interventions.map(byEntry),
  };
  const filled = Object.entries(sections).filter(([, texts]) => texts.length);
  return filled.map(([title, texts]) => [h("h3", {}, title), list(texts.map((text) => h("li", {}, text)))]);
}

function odds(luck, ask) {
  const asking = ({ currentTarget }) => {
    fill(currentTarget.nextSibling, waiting());
    return ask();
  };
  const place = h("div", { role: "status", "data-key": "odds" }, luck);
  return [h("h3", {}, "The odds"), button("Was it bad luck?", asking), place];
}

async function drawnOdds(name, death) {
  const report = await api.about(name, "autopsy", { death, odds: true });
  return h("div", { class: "odds" }, hundred(report.odds), h("p", {}, report.luck.text));
}

// Draws a hundred dots, and fills the share of them in which the character dies.
function hundred(share) {
  const deaths = Math.round(share * 100);
  const dot = (_, n) =>
    h("circle", { cx: 5 + (n % 20) * 10, cy: 5 + Math.floor(n / 20) * 10, r: 3.6, class: n < deaths && "dies" });
  const attributes = { viewBox: "0 0 200 50", role: "img", "aria-label": `Dies in ${deaths} of 100` };
  return h("svg", attributes, Array.from({ length: 100 }, dot));
}

function chart({ chart: samples, plots }) {
  if (samples.length < 2 || !plots.length) return null;
  const rows = plots.map((plot) => trace(samples, plot));
  return [h("h3", {}, `The last stretch, from ${when(samples[0].at)}`), h("div", { class: "chart" }, rows)];
}

// Draws one plot. A smooth one has straight lines between its samples, and any other has steps.
function trace(samples, plot) {
  const [start, length] = [samples[0].at, samples.at(-1).at - samples[0].at];
  const values = samples.map((sample) => sample[plot.key] ?? 0).map((it) => (plot.counts_down ? plot.high - it : it));
  const [low, high] = [Math.min(plot.low, ...values), Math.max(plot.high, ...values)];
  const x = (n) => 4 + 292 * (length ? (samples[n].at - start) / length : n / (samples.length - 1));
  const y = (n) => 26 - (22 * (values[n] - low)) / (high - low || 1);
  const corner = (n) => (n && !plot.smooth ? `${x(n)},${y(n - 1)} ` : "");
  const points = values.map((_, n) => `${corner(n)}${x(n)},${y(n)}`).join(" ");
  const [first, last] = [values[0], values.at(-1)].map((value) => Math.round(value) + plot.unit);
  return [
    h("span", {}, capital(plot.label)),
    h("svg", { viewBox: "0 0 300 30", preserveAspectRatio: "none", "aria-hidden": "true" }, h("polyline", { points })),
    h("span", {}, `${first} to ${last}`),
  ];
}
