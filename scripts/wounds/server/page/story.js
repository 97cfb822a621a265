// The story, newest first; the timeline that replays it; and the way in to correcting it.

import { commandDialog } from "./command.js";
import { button, byId, fill, h, moment } from "./dom.js";
import { confirmChange, table } from "./shared.js";
import { lines, spansTime } from "./told.js";

const same = (a, b) => Boolean(a && b) && a.entry === b.entry && a.clock === b.clock;

export function drawStory() {
  const { story, viewing } = table;
  const index = viewing ? story.findIndex((scene) => same(scene, viewing)) : story.length - 1;
  const slider = Object.assign(byId("timeline"), { max: story.length - 1, value: index });
  slider.setAttribute("aria-valuetext", viewing ? `entry ${viewing.entry}, ${moment(viewing.clock, table.status.start)}` : "the present");
  fill(byId("story"), story.map((scene, n) => item(scene, n, index)).reverse());
  if (viewing && getComputedStyle(byId("story")).overflowY === "auto") byId("story").querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });

  byId("past").hidden = !viewing;
  fill(byId("past"), viewing && [
    h("div", {}, h("b", {}, `Looking back: after entry ${viewing.entry}, ${moment(viewing.clock, table.status.start)}`), h("p", {}, viewing.lines[0]?.text)),
    button("Back to the present", () => view(story.length - 1), { class: "primary", "data-key": "present" }),
  ]);
}

export function view(index) {
  table.viewing = index < table.story.length - 1 ? table.story[index] : null;
  table.refresh({ story: false });
}

function item(scene, n, index) {
  return h("li", { class: n > index ? "ahead" : "", "aria-current": Boolean(table.viewing) && n === index && "step" },
    h("div", { class: "entry-head" },
      h("b", {}, `#${scene.entry}`), h("time", {}, moment(scene.clock, table.status.start)),
      scene.data && scene.entry > 1 && button("Correct…", () => correct(scene), { class: "quiet", "aria-label": `Correct entry ${scene.entry}`, "data-key": `correct ${scene.entry}` })),
    lines(scene.lines, { timed: spansTime(scene.lines), most: 8 }),
    scene.set_aside && h("p", { class: "harm" }, `Set aside: ${scene.command} (${scene.set_aside})`),
    scene.note && h("p", { class: "faint" }, `Note: ${scene.note}`));
}

function correct(scene) {
  const { entry } = scene;
  const parts = table.story.filter((each) => each.entry === entry);
  // A span that was cut is amended as a whole, and durations written side by side add up.
  const given = scene.data.command === "plug-in" ? scene.data.data : scene.data;
  const values = { ...(table.forms.some((form) => form.command === given.command) && given), ...(parts.length > 1 && { duration: parts.map((each) => each.data.duration).join(" ") }) };
  const instead = (open) => () => {
    box.close();
    open();
  };
  const box = commandDialog({
    title: `Correct entry ${entry}`,
    values,
    correct: (command) => ({ command: "amend", entry, new: command }),
    extra: [button("Retract it…", instead(() => confirmChange(`Retract entry ${entry}`, { command: "retract", entry }))), button("Insert…", instead(() => insert(scene, values)))],
  });
}

function insert(scene, { name, location }) {
  const time = h("input", { id: "insert-time", placeholder: moment(scene.clock, table.status.start) });
  const box = commandDialog({
    title: `Insert after entry ${scene.entry}`,
    values: { name, location },
    correct: (command) => ({ command: "insert", ...(time.value.trim() ? { time: time.value } : { entry: scene.entry }), new: command }),
  });
  box.querySelector("form").prepend(h("div", { class: "field" }, h("label", { for: time.id }, "Or at a moment"), time));
}
