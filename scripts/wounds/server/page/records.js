// The dialogs that only read: a medical record, an autopsy, the rules, and exports.

import * as api from "./api.js";
import { button, dialog, fill, h, moment } from "./dom.js";
import { allOrNone, explained, table, write } from "./shared.js";
import { lines } from "./told.js";

async function reading(title, load) {
  const content = h("div", {}, h("p", { class: "faint" }, "Reading the log…"));
  const box = dialog(title, content);
  const fail = (error) => fill(content, h("p", { class: "refusal" }, explained(error)));
  await load(box, fail).then((children) => fill(content, children), fail);
}

const section = (title, items) => items.length > 0 && [h("h3", {}, title), h("ul", { class: "lines" }, items.map((text) => h("li", {}, text)))];

export const showHistory = (name) =>
  reading(`Medical record of ${name}`, async () => lines((await api.about(name, "history")).lines, { timed: true, most: Infinity }));

export const showAutopsy = (name) =>
  reading(`Autopsy of ${name}`, async (box, fail) => {
    const ifNewest = table.status.entry;
    const report = await api.about(name, "autopsy");
    const apply = (chance) => () => write(allOrNone(chance.data), { ifNewest, lead: chance.text }).then(() => box.close(), fail);
    return [
      h("p", { class: "summary" }, report.summary),
      section("Earlier deaths, undone by miracles", report.earlier_deaths.map((death) => `${moment(death.at, table.status.start)}: ${death.cause}`)),
      h("h3", {}, "The chain of events"),
      lines(report.outline, { timed: true, most: Infinity }),
      chart(report.chart),
      section("The dice", report.rolls.map((roll) => `Entry ${roll.entry}. ${roll.text}`)),
      section("Rulings and house rules", [...report.rulings.map((each) => `${each.rule}: ${each.text}`), ...report.house_rules.map((each) => `${each.key} = ${each.value}`)]),
      section("The referee's hand", report.interventions.map((each) => `Entry ${each.entry}: ${each.text}`)),
      report.verdict && [
        h("h3", {}, "Missed chances"),
        report.chances.map((chance) => h("div", { class: "chance" },
          h("p", {}, chance.text), button("Apply this chance", apply(chance), { class: chance.outcome === "survives" ? "primary" : "" }))),
        h("p", { class: "faint" }, report.verdict),
      ],
    ];
  });

function chart(samples) {
  if (samples.length < 2) return null;
  const [first, last] = [samples[0], samples.at(-1)];
  const x = (sample, n) => 4 + 292 * (last.at > first.at ? (sample.at - first.at) / (last.at - first.at) : n / (samples.length - 1));
  const row = (label, value, floor, unit = "") => {
    const values = samples.map(value);
    const [low, high] = [Math.min(floor, ...values), Math.max(...values)];
    const points = samples.map((sample, n) => `${x(sample, n)},${26 - (22 * (values[n] - low)) / (high - low || 1)}`).join(" ");
    return [h("span", {}, label), h("svg", { viewBox: "0 0 300 30", preserveAspectRatio: "none", "aria-hidden": "true" }, h("polyline", { points })),
      h("span", {}, `${values[0]}${unit} to ${values.at(-1)}${unit}`)];
  };
  return [h("h3", {}, `The last stretch, from ${moment(first.at, table.status.start)}`), h("div", { class: "chart" },
    row("Damage", (each) => each.damage, 0),
    last.st != null && [row("ST", (each) => each.st ?? 0, 0), row("Blood", (each) => Math.round(100 - each.blood_lost), 50, "%")])];
}

export const showRules = () =>
  reading("The rules", async () => (await api.read("rules")).rules.map((rule) =>
    h("details", {}, h("summary", {}, `${rule.id} ${rule.title}`), h("p", {}, rule.text),
      h("table", {}, rule.table.map((row, n) => h("tr", {}, row.map((cell) => h(n ? "td" : "th", {}, cell))))),
      rule.rulings.map((text) => h("p", {}, h("b", {}, "Ruling: "), text)),
      rule.house_rules.map((each) => h("p", {}, h("b", {}, "House rule: "), `${each.key} = ${each.value}`)))));

export function showExport() {
  const formats = [["html", "Web page (html)"], ["md", "Forum post (md)"], ["digest", "Recap for a chat (md)"], ["csv", "Spreadsheet (csv)"], ...(table.referee ? [["jsonl", "The whole log (jsonl)"]] : [])];
  const sessions = Array.from({ length: table.status.session }, (_, n) => [n + 1, `Session ${n + 1}`]);
  const choice = (name, label, options) => h("div", { class: "field" }, h("label", { for: `export-${name}` }, label),
    h("select", { name, id: `export-${name}` }, options.map(([value, text]) => h("option", { value }, text))));
  const outcome = h("div", { role: "status" });
  const onsubmit = async (event) => {
    event.preventDefault();
    const query = Object.fromEntries(new FormData(event.target));
    try {
      const href = URL.createObjectURL(await api.exported(query));
      h("a", { href, download: `${table.id}.${query.format.replace("digest", "md")}` }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
      box.close();
    } catch (error) {
      fill(outcome, h("p", { class: "refusal" }, explained(error)));
    }
  };
  const box = dialog("Export", h("form", { onsubmit },
    h("div", { class: "fields" },
      choice("format", "Format", formats),
      choice("session", "Session", [["", "All"], ...sessions]),
      choice("character", "Character", [["", "Everyone"], ...table.status.order.map((name) => [name, name])]),
      table.referee && choice("for_players", "For", [["", "The referee"], ["true", "The players"]])),
    outcome, h("div", { class: "actions" }, h("button", { class: "primary" }, "Download"))));
}
