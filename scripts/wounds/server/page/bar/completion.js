// The list of completions under the command bar. The server supplies them, as it does for a shell.

import { byId, fill, h } from "../base/dom.js";
import * as api from "../server/api.js";

const line = byId("line");
let offered = [];
let chosen = -1;
let asking = null;

export const isOpen = () => offered.length > 0;

// Tab completes the word being typed. If none is begun or chosen, it only opens the list.
export function onTab() {
  if (hasChoice() || /\S$/.test(line.value)) accept();
  else if (!isOpen()) suggest();
}

export function suggest() {
  const typed = line.value;
  close();
  if (!typed.trim()) return;
  const mine = (asking = fetched(typed, () => asking === mine));
}

async function fetched(typed, stillWanted) {
  await api.pause(60);
  if (!stillWanted()) return;
  const lines = await completionsOf(typed);
  if (!stillWanted()) return;
  [offered, asking] = [lines, null];
  draw();
}

async function completionsOf(typed) {
  const answer = await api.read("completions", { line: typed }).catch(() => null);
  return answer?.lines ?? [];
}

export function close() {
  [offered, chosen, asking] = [[], -1, null];
  draw();
}

export function move(step) {
  chosen = (Math.max(chosen, step < 0 ? 0 : -1) + step + offered.length) % offered.length;
  draw();
}

export const hasChoice = () => chosen >= 0;

// Accepts the chosen completion, or else the first. If the list has not arrived yet, this waits for it and keeps
// whatever is typed meanwhile.
export async function accept() {
  if (isOpen()) return take(offered[Math.max(chosen, 0)]);
  const typed = line.value;
  line.value += " ";
  close();
  const [finished] = await completionsOf(typed);
  if (finished && line.value.startsWith(`${typed} `)) take(finished, line.value.slice(typed.length).trimStart());
}

function take(finished, since = "") {
  line.value = `${finished} ${since}`;
  suggest();
}

function draw() {
  const option = (finished, n) => {
    const word = finished.match(/(?:"[^"]*"|\S)+$/)[0];
    const handlers = { onmousedown: (event) => event.preventDefault(), onclick: () => take(finished) };
    return h("li", { id: `completion-${n}`, role: "option", "aria-selected": `${n === chosen}`, ...handlers }, word);
  };
  fill(byId("completions"), offered.map(option)).hidden = !isOpen();
  line.setAttribute("aria-expanded", isOpen());
  line.setAttribute("aria-activedescendant", chosen < 0 ? "" : `completion-${chosen}`);
}
