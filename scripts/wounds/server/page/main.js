// Start-up, the toolbar, and keeping the page in step with the log.

import * as api from "./api.js";
import { commandDialog } from "./command.js";
import { button, byId, capital, fill, h } from "./dom.js";
import { addCharacter, drawParty } from "./party.js";
import { showAutopsy, showExport, showRules } from "./records.js";
import { drawStory, view } from "./story.js";
import { complain, confirmChange, passTime, table, writeAsSeen } from "./shared.js";

const MOST_STEPS = 5000;
let steps = 100;
let latest = 0;
let storyIsStale = true;

// Refreshes may overlap, and only the newest draws.
async function refresh({ story = true } = {}) {
  const ticket = ++latest;
  storyIsStale ||= story;
  try {
    const scenes = storyIsStale ? (await api.read("replay", { last: steps })).entries : table.story;
    const viewing = scenes.find((scene) => scene.entry === table.viewing?.entry && scene.clock === table.viewing.clock) ?? null;
    const status = await api.read("status", !viewing ? {} : viewing.cut ? { time: viewing.clock } : { at: viewing.entry });
    const paintParty = await drawParty(status);
    if (ticket !== latest) return;
    Object.assign(table, { status, story: scenes, viewing });
    storyIsStale = false;
    document.title = `${status.campaign} · Wound Ledger`;
    fill(byId("name"), status.campaign);
    fill(byId("clock"), h("b", {}, status.time), status.session > 0 && ` · session ${status.session}`, !table.referee && " · players' view");
    byId("earlier").hidden = scenes[0].entry === 1 || steps >= MOST_STEPS;
    paintParty();
    drawStory();
    drawTools();
  } catch (error) {
    if (ticket === latest) complain(error);
  }
}

function drawTools() {
  const tool = (label, action, attributes = {}) => button(label, action, { "data-key": label, ...attributes });
  const writing = (label, action, attributes) => table.referee && tool(label, action, { disabled: Boolean(table.viewing), ...attributes });
  fill(byId("tools"),
    writing("Next turn", () => passTime({ command: "turn" }).catch(complain), { class: "primary" }),
    writing("Pass time", () => commandDialog({ title: "Pass time", tabs: ["wait", "rest", "turn"] })),
    writing("Undo", () => writeAsSeen({ command: "undo" })),
    writing("Redo", () => writeAsSeen({ command: "redo" })),
    writing("Add character", addCharacter),
    writing("Other command", otherCommand),
    tool("Rules", showRules),
    tool("Export", showExport));
}

function otherCommand() {
  const undoSession = () => {
    box.close();
    confirmChange("Undo this session", { command: "undo", last_session: true });
  };
  const box = commandDialog({
    title: "Any command",
    tabs: ["session start", "note", "house-rules"],
    extra: [button("Undo this session…", undoSession, { class: "quiet" })],
  });
}

async function start() {
  const campaigns = await api.campaigns();
  if (!campaigns.length) throw new Error("there is no campaign in this folder: make one with `wounds init`");
  const chosen = campaigns.find((each) => each.id === sessionStorage.getItem("campaign")) ?? campaigns[0];
  const picker = fill(byId("campaigns"), campaigns.map((each) => h("option", { value: each.id, selected: each === chosen }, each.id)));
  picker.hidden = campaigns.length < 2;
  picker.addEventListener("change", () => {
    sessionStorage.setItem("campaign", picker.value);
    location.reload();
  });

  api.choose(chosen.id);
  Object.assign(table, { id: chosen.id, referee: chosen.role === "referee", refresh, showAutopsy });
  table.forms = table.referee ? (await api.read("forms")).forms : [];
  byId("skip").addEventListener("click", () => byId("timeline").focus());
  byId("timeline").addEventListener("input", (event) => view(Number(event.target.value)));
  byId("earlier").addEventListener("click", () => {
    steps = Math.min(MOST_STEPS, steps * 3);
    refresh();
  });
  await refresh();
  api.listen(() => refresh(), (live) => fill(byId("connection"), live ? "" : "Reconnecting…"));
}

start().catch((error) => fill(byId("party"), h("p", { class: "refusal" }, capital(error.message))));
