// Passing time.

import { list } from "./answers/told.js";
import { actions, dialog } from "./base/dialog.js";
import { h } from "./base/dom.js";
import { button } from "./base/gestures.js";
import * as api from "./server/api.js";
import { formOf, refresh, table } from "./table.js";
import { write } from "./writing.js";

const A_MOMENT = 6000;

// Passes time, and resolves to whether it did. It previews the command, and asks the referee if anyone would die. If
// someone else writes meanwhile, it starts again. If `patience` resolves before the preview arrives, it gives up, so
// that time never passes long after the click.
export async function passTime(command, patience = () => api.pause(A_MOMENT), again = false) {
  const ifNewest = table.status.entry;
  let asked = false;
  try {
    const trial = await Promise.race([api.preview(command, ifNewest), patience()]);
    if (!trial?.lines) throw new api.Lost();
    const deaths = trial.lines.filter((line) => line.tone === "death");
    asked = deaths.length > 0 || again;
    const chosen = asked ? await confirmDeaths(command, deaths, again) : command;
    return Boolean(chosen && (await write(chosen, { ifNewest })));
  } catch (error) {
    if (error instanceof api.Lost) throw new Error(`no time has passed: ${error.message}`, { cause: error });
    if (error.status !== 412) throw error;
    await refresh();
    return passTime(command, patience, asked || again);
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
