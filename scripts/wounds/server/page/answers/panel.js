// Where the last gesture is answered: beside the fight, and in a card that is open over it.

import { refusal } from "../base/dialog.js";
import { byId, fill, h, redraw } from "../base/dom.js";
import { button } from "../base/gestures.js";

// What was refused never returns to its field by itself, where it would run into whatever is entered next.
// It is offered here until it is taken or dismissed, since a later answer may come before the refusal has been read.
const refused = new Map(); // the way to put each back, by its text
const offers = h("div", { class: "offers" });

export function offerBack(text, putBack) {
  refused.set(text, putBack);
  drawOffers();
}

export function withdrawOffer(text) {
  refused.delete(text);
  drawOffers();
}

function drawOffers() {
  const offer = ([text, putBack]) => button(`Put back: ${text}`, putBack, { title: text });
  redraw(offers, [...refused].reverse().map(offer));
}

// `content` is a function, since each place needs elements of its own.
export function announce(heading, content) {
  for (const panel of document.querySelectorAll(".answer")) {
    const hadFocus = panel.contains(document.activeElement);
    const expand = button("Expand", () => panel.classList.toggle("expanded"), { class: "quiet expand" });
    const dismiss = button("✕", () => dismissed(panel), { "aria-label": "Dismiss", class: "quiet" });
    panel.classList.remove("expanded");
    const head = h("div", { class: "answer-head" }, h("b", {}, heading), expand, dismiss);
    fill(panel, head, panel === byId("answer") && offers, content());
    panel.scrollTop = 0;
    if (hadFocus) panel.focus({ preventScroll: true });
  }
  byId("side").scrollTop = 0;
}

function dismissed(panel) {
  if (panel.contains(offers)) [...refused.keys()].forEach(withdrawOffer);
  fill(panel);
  byId("fight").focus({ preventScroll: true });
}

export const complain = (error) => announce("", () => refusal(error));
