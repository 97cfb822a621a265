// Helpers that tiles and cards share, for reading the game's description of a character.

import { duration } from "../base/words.js";

export const unique = (texts) => [...new Set(texts.filter(Boolean))];

// Returns [name, part] for each location that is hurt or has a mark, the worst first.
export function hurtLocations({ locations }) {
  const hurt = Object.entries(locations).filter(([, part]) => part.gravity || part.marks.length);
  const share = (part) => part.gauge?.share ?? 0;
  return hurt.sort(([, a], [, b]) => b.gravity - a.gravity || share(b) - share(a));
}

export const isBar = (gauge) => gauge.share != null;

export const isLowered = (gauge) => !gauge.harm && gauge.max != null && gauge.value !== gauge.max;

// Returns the gauge that is always shown with its maximum, if the character has one.
export const mainGauge = ({ gauges: [first] }) => (first?.brief && first.max != null && !isBar(first) ? first : null);

// `left` is the number of seconds until the death. The cause is "unknown" if the forecast stopped at its limit.
export const fate = ({ cause }, left, mostUnits) =>
  `${cause === "unknown" ? "Fate unknown after" : "Dies in"} ${duration(left, mostUnits)}`;

// Says in a few words what is coming to a character: their doom if it is within the hour, and otherwise their risk.
export function threat({ doom, risk }, clock) {
  if (!risk || (doom && risk.percent === 100)) return doom && fate(doom, doom.at - clock, 2);
  return `${chanceOf(risk)} to die`;
}

const ABOUT = { sampled: "about", "cut-short": "very roughly" };

export function chanceOf({ percent, basis }) {
  if (basis === "unfinished") return percent < 1 ? "an unknown chance" : `at least ${Math.floor(percent)}%`;
  const whole = Math.min(Math.ceil(percent - 0.5), percent < 100 || ABOUT[basis] ? 99 : 100);
  if (ABOUT[basis]) return `${ABOUT[basis]} ${Math.max(1, whole)}%`;
  return percent < 1 ? "<1%" : `${whole}%`;
}

export function stateOf({ alive, conscious, incapacitated }) {
  return alive && (conscious ? incapacitated && "incapacitated" : "unconscious");
}

export const isDying = (character) => character?.risk || (character?.doom && character.doom.cause !== "unknown");
