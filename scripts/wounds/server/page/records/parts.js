// Choosing a part of the story, a session or a fight, in one list.

import { h } from "../base/dom.js";
import * as api from "../server/api.js";

// Returns the list's options. They are read afresh, since the page itself may be looking back.
export async function partsOfTheStory() {
  const [{ session }, { fights }] = await Promise.all([api.read("status"), api.study("fights")]);
  const sessions = Array.from({ length: session }, (_, n) => h("option", { value: n + 1 }, `Session ${n + 1}`));
  const fought = fights.map(({ number, title, who }) =>
    h("option", { value: `fight ${number}` }, `Fight ${number}: ${(title ?? who).slice(0, 60)}`),
  );
  return [
    h("option", { value: "" }, "The whole campaign"),
    sessions.length > 0 && h("optgroup", { label: "Sessions" }, sessions),
    fought.length > 0 && h("optgroup", { label: "Fights" }, fought),
  ];
}

export const queryOfPart = (value) => (value.startsWith("fight ") ? { fight: value.slice(6) } : { session: value });
