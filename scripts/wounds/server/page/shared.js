// What the page knows, and the one way in which it writes.

import * as api from "./api.js";
import { button, byId, capital, dialog, fill, h } from "./dom.js";
import { told } from "./told.js";

export const table = { id: "", referee: false, status: null, story: [], forms: [], viewing: null, refresh: async () => {}, showAutopsy: () => {} };

export function announce(content, kind = "") {
  const box = byId("answer");
  box.className = kind;
  fill(box, h("div", {}, content), button("✕", () => fill(box), { "aria-label": "Dismiss", class: "quiet" }));
}

export const complain = (error) => announce(h("p", {}, explained(error)), "refused");

export const explained = (error) =>
  error.status === 412 ? "Someone else has written meanwhile. Look again, and then repeat it." : capital(error.message);

export async function write(command, { ifNewest, lead } = {}) {
  const answer = await api.post(command, { ifNewest });
  table.viewing = null;
  await table.refresh();
  const dead = new Set(answer.lines.filter((line) => line.tone === "death" && !table.status.characters[line.who]?.npc).map((line) => line.who));
  announce([told(answer, { lead }), [...dead].map((name) => button(`Autopsy of ${name}`, () => table.showAutopsy(name)))]);
  return answer;
}

// For a click that means "what I am looking at": it must not act on an entry that has come in since.
export const writeAsSeen = (command) => write(command, { ifNewest: table.status.entry }).catch(complain);

// For a change of the past that has no form: what it would do is shown first.
export async function confirmChange(title, command) {
  const ifNewest = table.status.entry;
  try {
    const preview = h("div", { class: "outcome" }, h("h3", {}, "If you do this"), told(await api.post(command, { dryRun: true }), { inFull: true }));
    const apply = () => write(command, { ifNewest }).then(() => box.close(), (error) => fill(preview, h("p", { class: "refusal" }, explained(error))));
    const box = dialog(title, preview, h("div", { class: "actions" }, button("Apply", apply, { class: "primary" })));
  } catch (error) {
    complain(error);
  }
}

export const allOrNone = (commands) => (commands.length === 1 ? commands[0] : { command: "run", commands, as_one: true });

// Time is tried first, and the referee is asked before anyone dies of it. Resolves to whether it passed.
export async function passTime(command) {
  const trial = await api.post(command, { dryRun: true });
  const deaths = trial.lines.filter((line) => line.tone === "death");
  const chosen = deaths.length ? await confirmDeaths(command, deaths) : command;
  return Boolean(chosen && (await write(chosen)));
}

function confirmDeaths(command, deaths) {
  return new Promise((resolve) => {
    const choose = (chosen) => () => {
      resolve(chosen);
      box.close();
    };
    const form = table.forms.find((each) => each.command === command.command);
    const canStop = form.inputs.some((input) => input.key === "stop_before_death") && !command.stop_before_death
      && deaths.some((line) => !table.status.characters[line.who]?.npc);
    const box = dialog(
      "Someone would die",
      h("ul", { class: "lines" }, deaths.map((line) => h("li", { class: "death" }, `† ${line.time}: ${line.text}`))),
      h("div", { class: "actions" },
        button("Cancel", choose(null), { autofocus: true }),
        canStop && button("Stop just before", choose({ ...command, stop_before_death: true }), { class: "primary" }),
        button("Let it happen", choose(command), { class: "danger" })),
    );
    box.addEventListener("close", () => resolve(null));
  });
}
