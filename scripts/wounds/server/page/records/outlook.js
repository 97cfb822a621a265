// The outlook: a chart of how long recovery takes under each plan of rest and care.

import { h } from "../base/dom.js";
import { count } from "../base/words.js";
import { field } from "../forms/fields.js";
import * as api from "../server/api.js";
import { recordDialog } from "./record.js";

const MEDIC = { key: "medic", kind: "text", role: "medic", help: "Who attends. The alternatives are shown too." };
const KITS = { none: ", no kit", doctor: ", doctor's kit" };
const KEY = "○ can act, ● is healed. A mark is the median, and its bar holds 8 in 10 of the replays.";

// Without a name, it covers every hurt member of the party.
export function showOutlook(name) {
  const medic = field(MEDIC);
  const load = async () => drawn(await api.study("outlook", { name, medic: medic.read() }));
  recordDialog(name ? `Outlook for ${name}` : "Outlook", load, medic.node);
}

function drawn(outlook) {
  const [plans, names] = [[outlook, ...outlook.alternatives], Object.keys(outlook.characters)];
  if (!names.length) return h("p", {}, "Nobody in the party is hurt or in danger.");
  const days = plans.flatMap((plan) =>
    Object.values(plan.characters).flatMap((each) => Object.values(each.healed_days)),
  );
  const longest = Math.ceil(Math.max(1, ...days) * (days.includes(null) ? 1.25 : 1)); // with room for "never"
  const patient = (name) => [h("h3", {}, name), plans.map((plan) => row(plan, plan.characters[name], longest))];
  return [names.map(patient), h("p", { class: "faint key" }, `From now to ${count(longest, "day")}. ${KEY}`)];
}

function row(plan, { dies, able_days: able, healed_days: healed }, longest) {
  const label = plan.medic ? plan.medic + (KITS[plan.kit] ?? "") : "No medic";
  const risk = h("span", { class: dies > 0 && "warning" }, `dies ${Math.round(dies * 100)}%`);
  const marks = [spread(able, longest, 7, "able"), spread(healed, longest, 19, "healed")];
  const picture = h(
    "svg",
    { height: 26, "aria-hidden": "true" },
    h("rect", { width: "100%", height: 26, rx: 4 }),
    marks,
  );
  const words = h("small", {}, risk, ` · can act: ${inWords(able)} · whole: ${inWords(healed)}`);
  return h("div", { class: "plan" }, h("b", {}, label), picture, words);
}

function spread({ low, median, high }, longest, y, kind) {
  if (low == null) return null;
  const x = (days) => `${2 + 96 * Math.min(1, (days ?? Infinity) / longest)}%`;
  const bar = h("line", { x1: x(low), x2: x(high), y1: y, y2: y });
  return h("g", { class: kind }, bar, median != null && h("circle", { cx: x(median), cy: y, r: 4.5 }));
}

function inWords({ low, median, high }) {
  if (median == null) return low == null ? "never" : "seldom";
  const [unit, inADay] = (high ?? median) < 1 ? ["hour", 24] : ["day", 1];
  const whole = (days) => Math.ceil(Math.max(0, days - 0.005) * inADay); // two decimals must not add an hour
  const usual = median ? count(whole(median), unit) : "now";
  if (high == null) return `${usual}, or never`;
  return whole(low) === whole(high) ? usual : `${usual} (${whole(low)} to ${whole(high)})`;
}
