// Correcting an entry of the story.

import { h } from "../base/dom.js";
import { button } from "../base/gestures.js";
import * as api from "../server/api.js";
import { formOf, unwrapped, when } from "../table.js";
import { confirmChange } from "../writing.js";
import { commandDialog } from "./dialog.js";

export async function correct(scene) {
  const { entry } = scene;
  const values = { ...(await wholeCommand(scene)), note: scene.note ?? undefined };
  const instead = (label, open) =>
    button(label, () => {
      box.close();
      return open();
    });
  const box = commandDialog({
    title: `Correct entry ${entry}`,
    values,
    movesCare: true,
    correct: (command) => ({ command: "amend", entry, new: command }),
    extra: [
      instead("Retract it…", () => confirmChange(`Retract entry ${entry}`, { command: "retract", entry })),
      instead("Insert…", () => insert(scene, values)),
    ],
  });
}

// Returns the entry's command. If an insertion split a span of time, the whole span is amended, so the durations of its
// parts are joined: the server adds up "1h 30m".
async function wholeCommand(scene) {
  const given = unwrapped(scene.data);
  if (!formOf(given.command)) return {};
  if (!given.duration) return given;
  // A span that stopped at once is stored with no length, which cannot be given as a duration.
  if (given.duration === "0s") return { ...given, duration: undefined, until: "now" };
  const { entries: parts } = await api.read("replay", { entry: scene.entry });
  return { ...parts[0].data, duration: parts.map((part) => part.data.duration).join(" ") };
}

function insert(scene, { name, location }) {
  // For one part of a split span, insert by time. Inserting after the entry would come after its last part.
  const value = scene.cut && when(scene.clock);
  const time = h("input", { id: "insert-time", value, placeholder: when(scene.clock) });
  const where = () => (time.value.trim() ? { time: time.value } : { entry: scene.entry });
  commandDialog({
    title: `Insert after entry ${scene.entry}`,
    values: { name, location },
    correct: (command) => ({ command: "insert", ...where(), new: command }),
    before: h("div", { class: "field" }, h("label", { for: time.id }, "Or at a moment"), time),
  });
}
