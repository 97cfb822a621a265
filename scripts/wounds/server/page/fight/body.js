// A body, drawn from the server's shapes.

import { h } from "../base/dom.js";
import { plain } from "../base/words.js";
import { table } from "../table.js";
import { isOpen, marks, shade } from "./facts.js";

const NEXT = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 };

const classes = (at) => `${shade(at)} ${isOpen(at) ? "bleeding" : ""}`;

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

// `onPick` is given the location that is clicked. Without it, none can be.
export function fullBody(name, onPick) {
  return drawing(name, { role: "group", "aria-label": `${name}'s body` }, (shape, at, n) => {
    const state = [at.damage ? `${at.damage} ${at.severity}` : at.severity, ...marks(at)];
    const label = `${name}, ${plain(shape.location)}: ${state.join(", ")}`;
    const use = onPick ? clickable(() => onPick(shape.location, at), n) : { role: "img" };
    const outline = h("path", { d: shape.path, "aria-label": label, ...use }, h("title", {}, label));
    return h("g", { class: classes(at) }, outline, h("g", { "aria-hidden": "true" }, lettering(shape, at)));
  });
}

function lettering({ x, y, labelled, location }, at) {
  const symbols = [
    at.bleeding !== "none" && "●",
    at.tourniquet !== "none" && "═",
    at.conditions.includes("infected") && "✱",
  ];
  return [
    labelled && h("text", { x: 10, y: y + 4, class: "name" }, plain(location).slice(0, 16)),
    h("text", { x, y: y + 2 }, at.damage || (at.severity === "healthy" ? "" : "!")),
    h("text", { x, y: y + 18, class: "marks" }, symbols),
  ];
}

// The body is one stop for Tab, and the arrows move within it.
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
