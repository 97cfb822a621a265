// Passing time.

import { list } from "./answers/told.js";
import { actions, dialog } from "./base/dialog.js";
import { h } from "./base/dom.js";
import { button } from "./base/gestures.js";
import * as api from "./server/api.js";
import { inputOf, refresh, table } from "./table.js";
import { write } from "./writing.js";

const A_MOMENT = 6000;
const TYPED = /^(wounds\s+)?(wait|rest|turn)\b/i;
const AS_JSON = /\s(--|[\u2013\u2014])json(\s|$)/; // an option may not be given twice

// Passes time, and resolves to whether it did. It previews the command, and asks the referee if one of the party
// would die. If someone else writes meanwhile, it asks too. If `patience` resolves before the preview arrives, it
// gives up, so that time never passes long after the click.
export async function passTime(command, patience = () => api.pause(A_MOMENT), again = false) {
  const ifNewest = table.status.entry;
  try {
    const trial = await Promise.race([api.preview(command, ifNewest), patience()]);
    if (!trial?.lines) throw new api.Lost();
    const deaths = deathsIn(trial, command.stop_before_death);
    const offered = inputOf(command.command, "stop_before_death");
    const stopping = offered && !command.stop_before_death && { ...command, stop_before_death: true };
    const chosen = deaths.length || again ? await confirmDeaths(deaths, command, stopping, again) : command;
    return Boolean(chosen && (await write(chosen, { ifNewest })));
  } catch (error) {
    if (error instanceof api.Lost) throw new Error(`no time has passed: ${error.message}`, { cause: error });
    if (error.status !== 412) throw error;
    await refresh();
    return passTime(command, patience, true);
  }
}

export const passesTime = (line) => TYPED.test(line) && !line.includes("dry-run");

// Returns the line to send for a typed one that passes time, or null if the referee thinks better of it.
export async function confirmedLine(line) {
  const { rows, refused } = await api.answerTo(`${line} --dry-run${AS_JSON.test(line) ? "" : " --json"}`);
  const stops = line.includes("stop-before-death");
  const deaths = refused ? [] : deathsIn(JSON.parse(rows[0][0].text), stops);
  const stopping = !stops && !/^(wounds\s+)?turn/i.test(line) && `${line} --stop-before-death`;
  return deaths.length ? confirmDeaths(deaths, line, stopping) : line;
}

// A rest until healed stops one turn before a death. That is too late to help, so it counts unless it was asked for.
const deathsIn = ({ lines }, stops) =>
  lines.filter(({ tone, event, who }) =>
    tone === "death" ? table.status.characters[who]?.side === "party" : event === "clock-stopped" && !stops,
  );

// Resolves to `going` or `stopping`, whichever the referee chooses, or to null.
function confirmDeaths(deaths, going, stopping, again) {
  const { promise, resolve } = Promise.withResolvers();
  const choice = (label, chosen, attributes) => {
    const choose = () => {
      resolve(chosen);
      box.close();
    };
    return button(label, choose, attributes);
  };
  const box = dialog(
    deaths.length ? "Someone would die" : "Pass the time all the same?",
    again && h("p", { class: "harm" }, "Someone else has written meanwhile, and no time has been passed from here."),
    list(deaths.map((line) => h("li", { class: "death" }, `† ${line.time}: ${line.text}`))),
    actions(
      choice("Cancel", null, { autofocus: true }),
      stopping && choice("Stop just before", stopping, { class: "primary" }),
      choice(deaths.some(({ tone }) => tone === "death") ? "Let it happen" : "Pass the time", going, {
        class: "danger",
      }),
    ),
  );
  box.addEventListener("close", () => resolve(null));
  return promise;
}
