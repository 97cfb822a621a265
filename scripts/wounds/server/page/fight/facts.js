// What a status says of a character, in the few words that a tile or a card has room for.

import { duration, plain } from "../base/words.js";

export const LETHAL_BLOOD_LOSS = 50; // per cent

const GRAVITY = ["healthy", "wounded", "minor", "major", "severe", "critical", "fatal"];

export const shade = (at) => at.shade ?? at.severity;

export const isOpen = (at) => at.bleeding !== "none" && at.tourniquet === "none";

export function marks(at) {
  const bleeding = at.bleeding !== "none" && `${at.bleeding} bleeding`;
  const tourniquet = at.tourniquet !== "none" && `tourniquet ${at.tourniquet}`;
  return [bleeding, tourniquet, ...at.conditions.map(plain)].filter(Boolean);
}

// The worst first.
export function hurtLocations({ locations }) {
  const hurt = Object.entries(locations).filter(([, at]) => at.severity !== "healthy" || marks(at).length);
  const gravity = (at) => GRAVITY.indexOf(at.severity) + (at.peril ?? 0) / 100;
  return hurt.sort(([, a], [, b]) => gravity(b) - gravity(a));
}

// `left` is the doom's distance in seconds. A forecast that reached its bound does not know what comes after.
export const fate = ({ cause }, left, mostUnits) =>
  `${cause === "unknown" ? "Fate unknown after" : "Dies in"} ${duration(left, mostUnits)}`;

export const amount = (at) => [at.damage, at.base_hits].filter((number) => number != null).join("/");

export function stateOf({ alive, conscious, incapacitated }) {
  return alive && (conscious ? incapacitated && "incapacitated" : "unconscious");
}

// What is open or tied, the most urgent first.
export function bloodFacts(character) {
  const all = Object.values(character.locations);
  const facts = {
    "tourniquet overdue": all.some((at) => at.tourniquet === "overdue"),
    "● arterial": all.some((at) => isOpen(at) && at.bleeding === "arterial"),
    "● venous": all.some((at) => isOpen(at) && at.bleeding === "venous"),
    "═ tourniquet": all.some((at) => !["none", "overdue"].includes(at.tourniquet)),
    [`${Math.floor(character.blood_lost)}% lost`]: character.blood_lost >= 1,
  };
  return Object.keys(facts).filter((fact) => facts[fact]);
}

const stopsThem = (condition) => condition === "stunned";

// A tile cuts these short, so what keeps them from acting comes first.
export function hindrances(character) {
  const lowered = ["dx", "ma"].filter((score) => character.sheet && character[score] !== character.sheet[score]);
  const local = Object.values(character.locations).flatMap((at) => at.conditions);
  const conditions = [...new Set([...character.conditions, ...local])].map(plain);
  return [
    stateOf(character),
    ...conditions.filter(stopsThem),
    ...lowered.map((score) => `${score.toUpperCase()} ${character[score]}`),
    character.shock && "shock",
    ...conditions.filter((condition) => !stopsThem(condition)),
    ...Object.entries(character.stages ?? {}).map((stage) => stage.join(" ")),
  ].filter(Boolean);
}
