// A body, drawn from the server's shapes.

import { h } from "../base/dom.js";
import { plain } from "../base/words.js";
import { table } from "../table.js";
import { unique } from "./facts.js";

const NEXT = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 };

const classes = (at) => `${at.shade} ${at.marks.some((mark) => mark.outlined) ? "outlined" : ""}`;

// A location shows its number only once it has been hurt.
const numberOn = ({ gauge }) => (gauge && (gauge.share ?? gauge.value) ? `${gauge.value}` : "");

function drawing(name, attributes, part) {
  const { width, height, shapes } = table.figures.get(name);
  const { locations } = table.status.characters[name];
  const parts = shapes.map((shape, n) => part(shape, locations[shape.location], n));
  return h("svg", { class: "body", viewBox: `0 0 ${width} ${height}`, ...attributes }, parts);
}

export function smallBody(name) {
  const part = (shape, at) => h("g", { class: classes(at) }, h("path", { d: shape.path }));
  return drawing(name, { "aria-hidden": "true" }, part);
}

// `onPick` is called with the location that is clicked. Only a location that has actions can be clicked.
export function fullBody(name, onPick) {
  return drawing(name, { role: "group", "aria-label": `${name}'s body` }, (shape, at, n) => {
    const state = unique([`${numberOn(at)} ${at.state}`.trim(), ...at.marks.map(({ name }) => name)]);
    const label = `${name}, ${plain(shape.location)}: ${state.join(", ")}`;
    const use = onPick && at.actions.length ? clickable(() => onPick(shape.location, at), n) : { role: "img" };
    const outline = h("path", { d: shape.path, "aria-label": label, ...use }, h("title", {}, label));
    return h("g", { class: classes(at) }, outline, h("g", { "aria-hidden": "true" }, lettering(shape, at)));
  });
}

function lettering({ x, y, labelled, location }, at) {
  const symbols = unique(at.marks.map(({ symbol }) => symbol));
  return [
    labelled && h("text", { x: 10, y: y + 4, class: "name" }, plain(location).slice(0, 16)),
    h("text", { x, y: y + 2 }, numberOn(at) || (at.gravity ? "!" : "")),
    h("text", { x, y: y + 18, class: "marks" }, symbols),
  ];
}

// Explains the numbers and the symbols that are on this body now. Returns "" if there are none.
export function legend({ locations }) {
  const parts = Object.values(locations);
  const numbers = unique(parts.map((at) => numberOn(at) && `the ${at.gauge.name}`));
  const drawn = parts.flatMap(({ marks }) => marks.filter(({ symbol }) => symbol));
  const meaning = ([symbol, marks]) => `${symbol} ${unique(marks.map(({ name }) => name)).join(" or ")}`;
  const all = [...numbers, ...[...Map.groupBy(drawn, ({ symbol }) => symbol)].map(meaning)];
  return all.length ? `On the body: ${all.join(" · ")}.` : "";
}

// Tab stops once on the body, and the arrow keys move between its locations.
function clickable(pick, n) {
  const onkeydown = (event) => {
    if (event.key === "Enter" || event.key === " ") pick();
    else if (event.key in NEXT)
      event.currentTarget.ownerSVGElement.querySelectorAll("path")[n + NEXT[event.key]]?.focus();
    else return;
    event.preventDefault();
  };
  return { role: "button", tabindex: n ? -1 : 0, onclick: pick, onkeydown };
}
