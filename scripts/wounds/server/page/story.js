// The story, newest first, and the timeline that replays it.

import { complain } from "./answers/panel.js";
import { abridged, lines } from "./answers/told.js";
import { byId, fold, h, redraw } from "./base/dom.js";
import { button } from "./base/gestures.js";
import { inPageWords } from "./base/words.js";
import { correct } from "./forms/corrections.js";
import { link } from "./server/link.js";
import { look, MOST_STEPS, STORY_PAGE, table, when } from "./table.js";

const timeline = byId("timeline");
let followed = null; // the position that the list was last scrolled to

export function setUpTimeline() {
  timeline.oninput = () => look(timeline.value === timeline.max ? null : Number(timeline.value)).catch(complain);
}

export function drawStory() {
  const { story, viewing, status } = table;
  // Players are not sent secret steps, so the current step is the last one that they have up to this position.
  const current = viewing === null ? null : story.findLast((scene) => scene.position <= viewing);
  const place = current && !link.player ? `after ${nameOf(current)}, ${status.time}` : status.time;
  Object.assign(timeline, { max: status.steps, value: viewing ?? status.steps });
  timeline.setAttribute("aria-valuetext", viewing === null ? "the present" : place);

  const isTold = (scenes) => scenes.some((it) => it.summary.length || it.note || it.set_aside || it === current);
  const actions = Map.groupBy(story, (scene) => (scene.action ? `action ${scene.action}` : scene.position));
  const items = [...actions.values()]
    .filter(isTold)
    .map((scenes) => item(scenes, current))
    .reverse();
  const more = story[0]?.position > 1 && table.stepsWanted < MOST_STEPS;
  redraw(byId("story"), h("ol", {}, items), more && button("Show earlier entries", showEarlier));
  drawBanner(place);
  if (viewing !== followed) scrollToCurrent();
  followed = viewing;
}

function showEarlier() {
  table.stepsWanted = Math.min(MOST_STEPS, 2 * table.stepsWanted + STORY_PAGE);
  return look(table.viewing);
}

function drawBanner(place) {
  const back = async () => {
    await look(null);
    timeline.focus({ preventScroll: true });
  };
  byId("past").hidden = table.viewing === null;
  redraw(byId("past"), h("b", {}, `Looking back: ${place}`), button("Back to the present", back, { class: "primary" }));
}

// Scrolls only the story's own box. `scrollIntoView` would also scroll the page while the timeline is being dragged.
function scrollToCurrent() {
  const current = byId("story").querySelector("[aria-current]");
  byId("side").scrollTop = current ? current.offsetTop - byId("side").clientHeight / 3 : 0;
}

function partOf({ entry, cut }, story) {
  return cut || story.filter((scene) => scene.entry === entry).length > 1;
}

const nameOf = (scene) => `${partOf(scene, table.story) ? "part of " : ""}entry ${scene.entry}`;

function correcting(scene) {
  const attributes = { class: "quiet", "aria-label": `Correct entry ${scene.entry}` };
  return scene.data && scene.entry > 1 && button("Correct…", () => correct(scene), attributes);
}

// `scenes` are the steps of one action, such as a blow on a group.
function item(scenes, current) {
  const [first, last] = [scenes[0], scenes.at(-1)];
  const ahead = table.viewing !== null && first.position > table.viewing;
  const attributes = { class: ahead && "ahead", "aria-current": scenes.includes(current) && "step" };
  const head = [
    // A gap in the numbers would tell players of a secret.
    !link.player && h("b", {}, first.entry === last.entry ? `#${first.entry}` : `#${first.entry} to ${last.entry}`),
    h("time", {}, when(last.clock), first.data?.duration && partOf(first, table.story) && " · a part"),
    first.author && h("span", { class: "author" }, first.author),
    correcting(first),
  ];
  const summary = scenes.flatMap((scene) => scene.summary);
  const setAside = (it) => h("p", { class: "harm" }, `Set aside: ${it.command} (${inPageWords(it.set_aside)})`);
  return h(
    "li",
    { ...attributes, "data-key": `${first.entry} ${first.clock}` },
    h("div", { class: "entry-head" }, head),
    abridged(summary, 8),
    scenes.filter((scene) => scene.set_aside).map(setAside),
    first.note && h("p", { class: "faint" }, `Note: ${first.note}`),
    inFull(scenes, summary),
  );
}

// Folds away each event with its arithmetic, where that is more than the sentences say.
function inFull(scenes, summary) {
  const all = scenes.flatMap((scene) => scene.lines);
  const isTheSame = all.length <= summary.length && all.every((line, n) => line.full === summary[n].text);
  if (isTheSame || summary.every((line) => line.event === "round-began")) return null;
  const part = (scene, n) => [
    n > 0 && scene.data && h("div", { class: "entry-head" }, h("b", {}, `#${scene.entry}`), correcting(scene)),
    lines(scene.lines, { full: true }),
  ];
  // `redraw` leaves an open fold alone. Keying it by its text replaces it when a correction changes the lines.
  return fold("In full", () => scenes.map(part), { class: "in-full", "data-key": all.map((it) => it.full).join() });
}
