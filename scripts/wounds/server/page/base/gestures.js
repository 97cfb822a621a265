// One gesture acts once.

import { BUSY, h } from "./dom.js";

const DOUBLE_TAP = { milliseconds: 350, pixels: 24 };
let lastClick = null;

// The second half of a double click or tap is dropped, whatever has come to lie under it.
export function dropRepeats() {
  addEventListener("mousedown", (event) => isRepeat(event) && event.preventDefault(), true);
  addEventListener("click", onClick, true);
  addEventListener("keydown", (event) => event.repeat && event.key === "Enter" && swallow(event), true);
}

function onClick(event) {
  // A key makes a click with no place, and a label passes its own click on to its field.
  const passedOn = event.target !== lastClick?.target && event.target === lastClick?.target.closest("label")?.control;
  if (event.detail === 0 || passedOn) return;
  if (isRepeat(event)) swallow(event);
  else lastClick = event.target.closest("button, [role=button], [role=option], label, summary") && event;
}

function isRepeat(event) {
  if (!lastClick) return false;
  const near = Math.hypot(event.clientX - lastClick.clientX, event.clientY - lastClick.clientY) < DOUBLE_TAP.pixels;
  return event.detail > 1 || (near && event.timeStamp - lastClick.timeStamp < DOUBLE_TAP.milliseconds);
}

function swallow(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

// A handler that ignores its element until the last call is answered.
// If that fails, a "failure" event rises from the element to whichever form, dialog or page will show it.
export const once = (action) => async (event) => {
  const element = event.currentTarget;
  event.preventDefault();
  if (element.hasAttribute(BUSY) || element.getAttribute("aria-disabled") === "true") return;
  element.setAttribute(BUSY, "");
  try {
    await action(event);
  } catch (error) {
    const failure = new CustomEvent("failure", { detail: error, bubbles: true });
    (element.isConnected ? element : document).dispatchEvent(failure);
  } finally {
    element.removeAttribute(BUSY);
  }
};

export function onFailure(element, show) {
  element.addEventListener("failure", (event) => {
    event.stopPropagation();
    show(event.detail);
  });
}

export function button(label, action, attributes = {}) {
  return h("button", { type: "button", onclick: once(action), "data-key": label, ...attributes }, label);
}
