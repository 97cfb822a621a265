// The list of fights, newest first, with the ways to read each one.

import { lines } from "../answers/told.js";
import { actions } from "../base/dialog.js";
import { h } from "../base/dom.js";
import { button } from "../base/gestures.js";
import * as api from "../server/api.js";
import { canAct, MOST_STEPS, when } from "../table.js";
import { confirmChange } from "../writing.js";
import { recordDialog } from "./record.js";
import { showExport } from "./sharing.js";
import { showStats } from "./stats.js";

export function showFights() {
  recordDialog("Fights", async (box) => {
    const { fights } = await api.study("fights");
    if (!fights.length) return h("p", {}, "No fight has been started.");
    const undo = () => {
      box.close();
      return confirmChange("Undo the last fight, and everything since", { command: "undo", last_fight: true });
    };
    const undoing = canAct() && button("Undo this fight…", undo, { class: "quiet" });
    return fights.reverse().map((fight, place) => item(fight, place === 0 && undoing));
  });
}

const nameOf = ({ number, title }) => `Fight ${number}${title ? `: ${title}` : ""}`;

function item(fight, more) {
  const part = `fight ${fight.number}`;
  return h(
    "section",
    { "data-key": part, "aria-label": nameOf(fight) },
    h("h3", {}, nameOf(fight)),
    h("p", { class: "faint" }, fight.session > 0 && `Session ${fight.session} · `, when(fight.clock_from)),
    h("p", {}, fight.who, " ", fight.outcome),
    actions(
      more,
      button("Replay", () => replay(fight)),
      button("Stats", () => showStats(part)),
      button("Export", () => showExport(part)),
    ),
  );
}

function replay(fight) {
  recordDialog(nameOf(fight), async () => {
    const { entries } = await api.study("replay", { fight: fight.number, last: MOST_STEPS });
    return lines(entries.flatMap((entry) => entry.lines));
  });
}
