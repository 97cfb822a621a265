// Sends commands, and shows their results.

import { headline } from "./answers/headline.js";
import { announce } from "./answers/panel.js";
import { askBeforeDeath, askThrow, askToPassTime } from "./answers/questions.js";
import { lines, previewed, told, warning } from "./answers/told.js";
import { actions, dialog } from "./base/dialog.js";
import { fold, h } from "./base/dom.js";
import { button } from "./base/gestures.js";
import { capital } from "./base/words.js";
import * as api from "./server/api.js";
import { deliver } from "./server/delivery.js";
import { link } from "./server/link.js";
import { refresh, table } from "./table.js";

const OVERTAKEN_OR_ASKED = ["stale", "must-roll", "would-die"];

// Resolves to the result, or to null if the user dismissed a question. A `lead` is shown instead of the result's own
// lines, and the other options are those of `sendAsking`.
export async function write(command, { lead, ...how } = {}) {
  const before = table.status;
  const answer = await sendAsking("commands", command, how);
  return answer && showWritten(answer, { before, lead });
}

// Delivers a write, and again with the answer to each question that it comes back with. The options are those of
// `deliver`. With `passesTime`, being overtaken by another writer is a question too.
export function sendAsking(path, body, { passesTime, ...how }) {
  let thrownFor = null; // the last check that was asked for, and the command as it was before that throw
  const revise = async (error, sent, conditions) => {
    if (OVERTAKEN_OR_ASKED.includes(error.kind)) await caughtUp();
    const asShown = { ...conditions, ifNewest: table.status.entry };
    if (error.kind === "stale" && passesTime)
      return (await askToPassTime()) && [sent, { ...asShown, beforeDeath: "ask" }];
    if (error.kind === "would-die") {
      const beforeDeath = await askBeforeDeath(error);
      return beforeDeath && [sent, { ...asShown, ifNewest: conditions.ifNewest || asShown.ifNewest, beforeDeath }];
    }
    if (error.check) thrownFor = { command: sent, check: error.check };
    else if (!thrownFor || error.field !== "throw") throw error;
    const thrown = await askThrow(thrownFor.check, !error.check && error, passesTime);
    return thrown && [withThrow(thrownFor.command, thrownFor.check.who, thrown), conditions];
  };
  return deliver(path, body, { beforeDeath: link.player ? undefined : "ask", ...how, revise });
}

// Of a run, it is the last command that is given the throw.
function withThrow(command, who, thrown) {
  if (command.commands)
    return { ...command, commands: command.commands.with(-1, withThrow(command.commands.at(-1), who, thrown)) };
  const { true: [earlier] = [], false: others = [] } = Object.groupBy(command.throw ?? [], (pair) =>
    pair.startsWith(`${who}=`),
  );
  return { ...command, throw: [...others, earlier ? `${earlier},${thrown}` : `${who}=${thrown}`] };
}

export async function showWritten(answer, { before, lead } = {}) {
  table.viewing = null;
  await caughtUp();
  const first = answer.entries?.[0]?.entry ?? answer.entry;
  const heading = first === answer.entry ? `entry ${first}` : `entries ${first} to ${answer.entry}`;
  const content = () => [
    headline(before, answer.summary),
    lead && h("p", {}, lead),
    told(lead ? { ...answer, summary: [] } : answer),
    answer.warnings.map((each) => [warning(each), adviceButtons(each.advice, answer.entry)]),
    !lead && fold("In full, with the arithmetic", () => lines(answer.lines, { full: true })),
  ];
  const forAPlayer = answer.command === "next" ? "Your turn is over" : "Recorded";
  announce(link.player ? forAPlayer : `Recorded as ${heading}`, content, answer.entry);
  return answer;
}

// Refreshes the view, so that the next click acts on current data. It waits one second at most.
export const caughtUp = () => Promise.race([refresh().catch(() => {}), api.pause(1000)]);

export const asOneAction = (commands) => ({ command: "run", commands, as_one: true });

export function adviceButtons(advice, ifNewest) {
  return advice.map(({ text, doom, data, rolled }) => {
    const command = data.length > 1 ? asOneAction(data) : data[0];
    // A miracle is the referee's own decision, so it asks first.
    const isMiracle = command.command === "miracle";
    const apply = () => (isMiracle ? confirmChange("Work a miracle", command) : write(command, { ifNewest }));
    return button((rolled ? `Try: ${text}` : capital(text)) + (doom ? " (for now)" : isMiracle ? "…" : ""), apply, {
      class: "advice",
    });
  });
}

// Previews a command that has no form, and asks before applying it.
export async function confirmChange(title, command) {
  const ifNewest = table.status.entry;
  const outcome = previewed(await api.preview(command, ifNewest));
  const apply = async () => {
    await write(command, { ifNewest, beforeDeath: "go" });
    box.close();
  };
  const box = dialog(title, outcome, actions(button("Apply", apply, { class: "primary" })));
}
