// The quick hit bar: select tiles, type the damage, and press Enter. It is shown only if the game has `hit`.

import { complain, offerBack, withdrawOffer } from "../answers/panel.js";
import { byId, fill, h, redraw } from "../base/dom.js";
import { button } from "../base/gestures.js";
import { plain } from "../base/words.js";
import { number } from "../forms/controls.js";
import { commandDialog } from "../forms/dialog.js";
import { locationsOf } from "../forms/fields.js";
import { canStrike, drawAll, inputOf, table } from "../table.js";
import { write } from "../writing.js";

const box = (label, attributes) =>
  h("input", { "aria-label": label, placeholder: label, autocomplete: "off", ...attributes });
const targets = h("p", { class: "targets" });
const where = h("select", { "aria-label": "Where" });
const damage = box("Damage", { required: true, enterkeyhint: "go" });
const weapon = box("Weapon", { list: "weapons" });
const by = box("By", { list: "dealers" });
const [weapons, dealers] = ["weapons", "dealers"].map((id) => h("datalist", { id }));
const submit = h("button", { class: "primary" }, "Hit");
const FIELDS = { location: where, damage, weapon, type: weapon, by };
let putBackLast = null; // a function that restores the hit that was last refused

let justStruck = null; // the checkbox that got the focus after the last hit, until a key or a click moves on from it

// A second Enter after a hit lands on the victim's tile, and must not select them again.
export const isJustStruck = (element) => element === justStruck;

export const aim = () => damage.focus({ preventScroll: true });

const chosen = () => table.status.joined.filter((name) => table.selected.has(name));
const types = () => inputOf("hit", "type")?.choices ?? [];

export function setUpStrike() {
  const form = byId("strike");
  fill(form, targets, where, damage, weapon, by, submit, button("Other…", other), weapons, dealers);
  form.onsubmit = (event) => {
    event.preventDefault();
    strike().catch(complain);
  };
  form.oninput = unmark;
  addEventListener("keydown", (event) => event.key !== "Enter" && (justStruck = null), true);
  addEventListener("pointerdown", () => (justStruck = null), true);
  damage.onkeydown = (event) => {
    if (event.key !== "ArrowUp" || !putBackLast) return;
    event.preventDefault();
    putBackLast();
  };
  form.addEventListener("keydown", (event) => event.key === "Escape" && clear());
}

export function drawStrike() {
  const [form, names] = [byId("strike"), chosen()];
  form.hidden = !canStrike();
  if (form.hidden) return;
  const [location, offered] = [inputOf("hit", "location"), locationsOf(names.join(","))];
  where.hidden = !location;
  weapon.hidden = !inputOf("hit", "weapon") && !types().length;
  by.hidden = !inputOf("hit", "by");
  weapon.title = types().length ? `A weapon, or one of ${types().join(", ")}` : "A weapon";
  form.classList.toggle("aimed", names.length > 0);
  fill(targets, names.join(", ") || "Select who is hit").title = names.join(", ");
  const option = (value, text) => h("option", { value, "data-key": value }, text);
  redraw(
    where,
    location?.required ? option("random", "rolled") : option("", "anywhere"),
    offered.map((name) => option(name, plain(name))),
  );
  redraw(
    weapons,
    [...types(), ...(inputOf("hit", "weapon")?.suggestions ?? [])].map((name) => option(name)),
  );
  redraw(
    dealers,
    table.status.joined.map((name) => option(name)),
  );
}

function blow() {
  const means = weapon.value.trim();
  const key = types().includes(means.toLowerCase()) ? "type" : "weapon";
  return {
    name: chosen().join(",") || undefined,
    location: (!where.hidden && where.value) || undefined,
    damage: number(damage.value),
    [key]: (key === "type" ? means.toLowerCase() : means) || undefined,
    by: by.value.trim() || undefined,
  };
}

// Empties the form at once, so that the next hit can be typed while this one is being sent.
async function strike() {
  const [names, command] = [chosen(), { command: "hit", ...blow() }];
  if (!names.length) throw new Error("select who is hit first, by clicking their tile");
  const entered = Object.values(FIELDS).map((field) => [field, field.value]);
  const hadFocus = byId("strike").contains(document.activeElement);
  const text = `${command.damage} to ${names.join(", ")}${where.selectedIndex ? `, ${plain(where.value)}` : ""}`;
  clear();
  if (hadFocus) focusTile(names[0]);
  try {
    await write(command);
    if (hadFocus && document.activeElement === byId("fight")) focusTile(names[0]); // the dead have no checkbox
  } catch (error) {
    const putBack = () => {
      if (putBackLast === putBack) putBackLast = null;
      withdrawOffer(text);
      restore(names, entered, FIELDS[error.field]);
    };
    offerBack(text, (putBackLast = putBack));
    throw Object.assign(error, { lead: `the blow to ${names.join(", ")}: ` });
  }
}

function focusTile(name) {
  const tile = [...byId("fight").querySelectorAll("article")].find((each) => each.dataset.key === name);
  justStruck = tile?.querySelector("input, button");
  justStruck?.focus({ preventScroll: true });
}

function restore(names, entered, atFault) {
  table.selected = new Set(names);
  drawAll();
  unmark();
  for (const [field, value] of entered) field.value = value;
  atFault?.setAttribute("aria-invalid", "true");
  (atFault ?? damage).focus({ preventScroll: true });
  (atFault ?? damage).select?.();
}

function unmark() {
  for (const field of Object.values(FIELDS)) field.removeAttribute("aria-invalid");
}

function other() {
  const values = { ...blow(), names: chosen() };
  commandDialog({ title: chosen().join(", ") || "Any command", tabs: table.shortcuts, values, onDone: clear });
}

function clear() {
  byId("strike").reset();
  unmark();
  table.selected.clear();
  drawAll();
}
