// The heading, and the buttons that are always there.

import { byId, fill, h, redraw } from "./base/dom.js";
import { button } from "./base/gestures.js";
import { isMyTurn, passTurn } from "./fight/tracker.js";
import { addCharacter, addCreatures } from "./forms/adding.js";
import { commandDialog } from "./forms/dialog.js";
import { showFights } from "./records/fights.js";
import { showEveryone } from "./records/history.js";
import { showOutlook } from "./records/outlook.js";
import { showRules } from "./records/rules.js";
import { showExport, showLinks } from "./records/sharing.js";
import { showStats } from "./records/stats.js";
import { addressOf, link, otherCampaigns } from "./server/link.js";
import { canAct, canWrite, formOf, hasCreatures, table } from "./table.js";
import { confirmChange, write } from "./writing.js";

// A fork has the same name as its original, so the file's name is added to tell them apart.
const titleOf = (name, id) => (name === id ? name : `${name} (${id})`);

// Offers the campaigns that this link opens, and those to which the device keeps another link of the same kind.
export function setUpPicker(campaigns) {
  const served = campaigns.map(({ id, name }) => ({ ...link, campaign: id, name }));
  const all = [...served, ...otherCampaigns()];
  const option = ({ campaign, name = campaign }) =>
    h("option", { value: campaign, selected: campaign === link.campaign }, titleOf(name, campaign));
  const picker = fill(byId("campaigns"), all.map(option));
  picker.hidden = all.length < 2;
  picker.onchange = () => location.assign(addressOf(all[picker.selectedIndex]));
}

export function drawTools() {
  const { campaign, time, session } = table.status;
  const asides = [
    session > 0 && ` · session ${session}`,
    link.player && ` · ${link.own ? `${link.own}'s` : "players'"} view`,
  ].filter(Boolean);
  const title = [
    isMyTurn() && "▶ Your turn",
    titleOf(campaign, link.campaign),
    link.player && "players",
    "Wound Ledger",
  ];
  document.title = title.filter(Boolean).join(" · ");
  redraw(byId("name"), campaign, campaign !== link.campaign && h("small", {}, ` ${link.campaign}`));
  redraw(byId("clock"), h("b", {}, time), asides);
  redraw(byId("menu"), menu());
  redraw(byId("turns"), link.own ? playersTools() : !link.player && turns());
}

const inThePresent = (label, action, attributes) =>
  button(label, action, { "aria-disabled": `${!canAct()}`, ...attributes });

function menu() {
  const forReferee = [
    inThePresent("Add", addCharacter),
    hasCreatures() && inThePresent("Creatures", addCreatures),
    inThePresent("Any command", anyCommand),
    inThePresent("Outlook", () => showOutlook()),
  ];
  return [
    !link.player && forReferee,
    button("Everyone", showEveryone),
    button("Fights", showFights),
    button("Stats", () => showStats()),
    button("Rules", showRules),
    button("Export", () => showExport()),
    (link.token || !link.player) && button("Link", showLinks),
  ];
}

function playersTools() {
  const note = () => commandDialog({ title: "Write a note", values: { command: "note" } });
  return [formOf("note") && button("Note", note, { "aria-disabled": `${!canWrite()}` }), reversal("Undo", "undo")];
}

function turns() {
  const key = table.status.fight && { "aria-keyshortcuts": "n", title: "Or press N" };
  return [
    inThePresent("Next turn", passTurn, { class: "primary", ...key }),
    inThePresent("Pass time", () => commandDialog({ title: "Pass time", tabs: ["wait", "rest", "turn"] })),
    reversal("Undo", "undo"),
    reversal("Redo", "redo"),
  ];
}

function reversal(label, command) {
  const { entry, [command]: reach } = table.undoable;
  const others = reach?.entries > 1 ? ` and ${reach.entries - 1} more` : "";
  const what = reach ? reach.command.slice(0, 200) + others : "nothing";
  const attributes = { class: "reversal", title: `${label}: ${what}`, "data-key": label };
  attributes["aria-disabled"] = `${!reach || !canWrite()}`;
  const content = [label, reach?.entries > 1 && ` ×${reach.entries}`, " ", h("small", {}, what)];
  return button(content, () => write({ command }, { ifNewest: entry, orOwn: true }), attributes);
}

function anyCommand() {
  const undoSession = () => {
    box.close();
    return confirmChange("Undo this session", { command: "undo", last_session: true });
  };
  const extra = button("Undo this session…", undoSession, { class: "quiet" });
  const box = commandDialog({ title: "Any command", tabs: ["session start", "note", "house-rules"], extra });
}
