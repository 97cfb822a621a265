// The ways in which the page writes.

import { headline } from "./answers/headline.js";
import { announce } from "./answers/panel.js";
import { lines, previewed, told, warning } from "./answers/told.js";
import { actions, dialog } from "./base/dialog.js";
import { fold, h } from "./base/dom.js";
import { button } from "./base/gestures.js";
import { capital } from "./base/words.js";
import * as api from "./server/api.js";
import { deliver } from "./server/delivery.js";
import { refresh, table } from "./table.js";

// `ifNewest` is for a click that means "what I am looking at": it must not act on an entry that has come in since.
// A `lead` stands in for the answer's own lines.
export async function write(command, { ifNewest, lead } = {}) {
  const before = table.status;
  try {
    return await showWritten(await deliver("commands", command, api.ifMatch(ifNewest)), { before, lead });
  } catch (error) {
    if (error.status === 412) await caughtUp();
    throw error;
  }
}

export async function showWritten(answer, { before, lead } = {}) {
  table.viewing = null;
  await caughtUp();
  const first = answer.entries?.[0]?.entry ?? answer.entry;
  const heading = first === answer.entry ? `entry ${first}` : `entries ${first} to ${answer.entry}`;
  announce(`Recorded as ${heading}`, () => [
    headline(before, answer.summary.length),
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
