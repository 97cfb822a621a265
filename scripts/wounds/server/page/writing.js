// The ways in which the page writes.

import { announce } from "./answers/panel.js";
import { lines, list, previewed, told, warning } from "./answers/told.js";
import { actions, dialog } from "./base/dialog.js";
import { fold, h } from "./base/dom.js";
import { button } from "./base/gestures.js";
import { capital } from "./base/words.js";
import * as api from "./server/api.js";
import { deliver } from "./server/delivery.js";
import { formOf, refresh, table } from "./table.js";

// `ifNewest` is for a click that means "what I am looking at": it must not act on an entry that has come in since.
// A `lead` stands in for the answer's own lines.
export async function write(command, { ifNewest, lead } = {}) {
  try {
    return await showWritten(await deliver("commands", command, api.ifMatch(ifNewest)), lead);
  } catch (error) {
    if (error.status === 412) await caughtUp();
    throw error;
  }
}

export async function showWritten(answer, lead) {
  table.viewing = null;
  await caughtUp();
  const first = answer.entries?.[0]?.entry ?? answer.entry;
  const heading = first === answer.entry ? `entry ${first}` : `entries ${first} to ${answer.entry}`;
  announce(`Recorded as ${heading}`, () => [
    lead && h("p", {}, lead),
    told(lead ? { ...answer, summary: [] } : answer),
    answer.warnings.map((each) => [warning(each), adviceButtons(each.advice, answer.entry)]),
    !lead && fold("In full, with the arithmetic", () => lines(answer.lines, { full: true })),
  ]);
  return answer;
}

// The next click is judged by the view, so that is given a moment. The answer does not wait on a slow one.
export const caughtUp = () => Promise.race([refresh().catch(() => {}), api.pause(1000)]);

export const asOneAction = (commands) => ({ command: "run", commands, as_one: true });

export function adviceButtons(advice, ifNewest) {
  return advice.map(({ text, doom, data }) => {
    const apply = () => write(data.length > 1 ? asOneAction(data) : data[0], { ifNewest });
    return button(capital(text) + (doom ? " (for now)" : ""), apply, { class: "advice" });
  });
}

// For a change of the past that has no form: what it would do is shown first.
export async function confirmChange(title, command) {
  const ifNewest = table.status.entry;
  const outcome = previewed(await api.preview(command, ifNewest));
  const apply = async () => {
    await write(command, { ifNewest });
    box.close();
  };
  const box = dialog(title, outcome, actions(button("Apply", apply, { class: "primary" })));
}

// Time is tried first, and the referee is asked before anyone dies of it. Resolves to whether it passed.
// If the log moves on meanwhile, that answer was to another question, so it is all done again.
export async function passTime(command, again = false) {
  const ifNewest = table.status.entry;
  let asked = false;
  try {
    const trial = await api.preview(command, ifNewest);
    const deaths = trial.lines.filter((line) => line.tone === "death");
    asked = deaths.length > 0 || again;
    const chosen = asked ? await confirmDeaths(command, deaths, again) : command;
    return Boolean(chosen && (await write(chosen, { ifNewest })));
  } catch (error) {
    if (error.status !== 412) throw error;
    await refresh();
    return passTime(command, asked || again);
  }
}

function confirmDeaths(command, deaths, again) {
  const { promise, resolve } = Promise.withResolvers();
  const choice = (label, chosen, attributes) => {
    const choose = () => {
      resolve(chosen);
      box.close();
    };
    return button(label, choose, attributes);
  };
  const stopping = { ...command, stop_before_death: true };
  const box = dialog(
    deaths.length ? "Someone would die" : "Nobody would die now",
    again && h("p", { class: "harm" }, "Someone else has written meanwhile, and no time has been passed from here."),
    list(deaths.map((line) => h("li", { class: "death" }, `† ${line.time}: ${line.text}`))),
    actions(
      choice("Cancel", null, { autofocus: true }),
      canStop(command, deaths) && choice("Stop just before", stopping, { class: "primary" }),
      choice("Let it happen", command, { class: "danger" }),
    ),
  );
  box.addEventListener("close", () => resolve(null));
  return promise;
}

function canStop(command, deaths) {
  const offered = formOf(command.command).inputs.some((input) => input.key === "stop_before_death");
  return offered && !command.stop_before_death && deaths.some((line) => !table.status.characters[line.who]?.npc);
}
