// The page's copy of the campaign's state, and the functions to call when it changes.

import { moment, plain } from "./base/words.js";
import * as api from "./server/api.js";
import { link } from "./server/link.js";

export const STORY_PAGE = 60;
export const MOST_STEPS = 5000;

export const table = {
  status: null,
  figures: new Map(), // by name
  story: [],
  storyQuery: null, // the query that gave `story`, so that dragging the timeline does not fetch it again
  undoable: null,
  forms: [],
  shortcuts: [], // the commands to offer for the selected characters
  presets: [], // the names of the game's ready sets of house rules
  affliction: [], // the inputs that define one
  rolls_initiative: false,
  possible: new Map(), // on a player's own link, the actions that they may give, by whom they are for
  viewing: null, // a position in the story, or null for the present
  stepsWanted: STORY_PAGE,
  selected: new Set(),
  singledOut: new Map(), // for an option of a blow that names some of its targets, such as half, their names
};

export const canAct = () => !link.player && table.viewing === null;

// Whether anything can be written from here: by the referee, or by a player on their own link.
export const canWrite = () => (!link.player || Boolean(link.own)) && table.viewing === null;

export const when = (at) => moment(at, table.status);

export const causeOf = ({ cause }) => table.status.causes[cause] ?? plain(cause);
export const dying = (death) => `${death.cause === "referee" ? "by" : "of"} ${causeOf(death)}`;

export const formOf = (command) => table.forms.find((form) => form.command === command);

// The log keeps the command of a plug-in, or of a game's file, in a wrapper.
export const unwrapped = (command) => (["plug-in", "act"].includes(command.command) ? command.data : command);

export const inputOf = (command, key) => formOf(command)?.inputs.find((input) => input.key === key);

export const hasCreatures = () => Boolean(inputOf("add", "creature"));

// Whether to show the quick bar, and the checkboxes that select its targets.
export const canStrike = () => canWrite() && Boolean(inputOf("hit", "damage"));

export const isOwn = (name) => Boolean(table.status.own?.includes(name));

// Whether this page has someone who could deal a blow, heal or give an effect. The referee always has.
export const hasActor = () =>
  canWrite() && (!link.own || table.status.own.some((name) => isAble(table.status.characters[name])));

const isAble = ({ alive, incapacitated }) => alive && !incapacitated;

export const selection = () => table.status.joined.filter((name) => table.selected.has(name));

// The part of a query that makes a record end where the timeline stands.
export const asShown = () => ({ position: table.viewing });

const drawers = new Set();

// Calls `draw` after every change. Returns a function that stops this.
export function onChange(draw) {
  drawers.add(draw);
  return () => drawers.delete(draw);
}

export const drawAll = () => drawers.forEach((draw) => draw());

let loading = null;
let wanted = false;
let refreshes = 0;

export function refresh() {
  refreshes += 1;
  return look(table.viewing);
}

// Shows a position in the story, or the present for null. Calls made during a load cause one more load after it.
export function look(position) {
  table.viewing = position;
  wanted = true;
  return (loading ??= loadWhileWanted().finally(() => (loading = null)));
}

async function loadWhileWanted() {
  while (wanted) {
    wanted = false;
    const status = await readStatus();
    const [figures, possible, log] = await Promise.all([readFigures(status), readPossible(), readLog(status)]);
    Object.assign(table, { status, figures, possible, ...log });
    if (table.viewing === null) deselectTheGone();
    drawAll();
  }
}

function deselectTheGone() {
  for (const name of table.selected) if (!table.status.characters[name]?.alive) table.selected.delete(name);
}

async function readStatus() {
  try {
    return await api.read("status", asShown());
  } catch (error) {
    if (error.status !== 404 || table.viewing === null) throw error;
    table.viewing = null; // an undo has taken that step away
    return readStatus();
  }
}

async function readFigures({ characters }) {
  const figures = new Map();
  for (const [name, { locations }] of Object.entries(characters)) {
    figures.set(name, await api.figure(Object.keys(locations)));
  }
  return figures;
}

const readPossible = () => (link.own && table.viewing === null ? api.possible() : new Map());

async function readLog(status) {
  const recent = table.viewing === null || table.viewing > status.steps - table.stepsWanted;
  const until = recent ? status.steps : Math.ceil(table.viewing / 20) * 20;
  const query = [refreshes, until, table.stepsWanted].join();
  if (query === table.storyQuery) return {};
  const forWriters = link.player && !link.own ? [] : [api.read("undoable"), api.read("forms")];
  const [story, undoable, described] = await Promise.all([readStory(until, table.stepsWanted), ...forWriters]);
  return { story, undoable, ...described, storyQuery: query };
}

// Players are not sent secret entries, so a page of the story can be empty. If so, this reads further back.
async function readStory(until, last) {
  const { entries } = await api.read("replay", { until, last });
  return entries.length || until <= last ? entries : readStory(until - last, Math.min(4 * last, MOST_STEPS));
}
