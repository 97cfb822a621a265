// The range that a roll's dice allow. Only the rules know it, so the command is previewed with no roll given.

import { fill } from "../base/dom.js";
import * as api from "../server/api.js";

const ROLL_IN = {
  roll: (event) => event.event === "treated" && event.roll,
  save_roll: (event) => event.event === "save-rolled" && event.roll,
  location_roll: (event) => event.location_roll,
};

export const isRoll = (field) => field.input.key in ROLL_IN;

// The hint for each field that is a roll. `wrap` puts the command into the past, where it is a correction.
export async function rollHints(fields, command, wrap) {
  const trial = Object.fromEntries(Object.entries(command).filter(([key]) => !(key in ROLL_IN)));
  if (fields.some(({ input }) => input.key === "damage" && input.required)) trial.damage ??= 0;
  const events = await eventsOf(trial, wrap).catch(() => null);
  return () => {
    for (const { input, hint } of fields.filter(isRoll)) fill(hint, events && described(events, ROLL_IN[input.key]));
  };
}

async function eventsOf(command, wrap) {
  const answer = await api.preview(wrap(command));
  return [...answer.events, ...answer.corrected];
}

function described(events, rollIn) {
  const rolls = events.map(rollIn).filter(Boolean);
  const ranges = new Set(rolls.map(({ low, high }) => `${low} to ${high}`));
  return ranges.size ? `Rolls ${[...ranges].join(", or ")}.` : "No roll is called for.";
}
