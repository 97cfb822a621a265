// A blow for whoever is selected, with no dialog: select, type the damage, press Enter.

import { complain, offerBack, withdrawOffer } from "../answers/panel.js";
import { byId, fill, h, redraw } from "../base/dom.js";
import { button } from "../base/gestures.js";
import { plain } from "../base/words.js";
import { number } from "../forms/controls.js";
import { commandDialog } from "../forms/dialog.js";
import { locationsOf } from "../forms/fields.js";
import { canAct, drawAll, formOf, table } from "../table.js";
import { write } from "../writing.js";

const box = (label, attributes) =>
  h("input", { "aria-label": label, placeholder: label, autocomplete: "off", ...attributes });
const targets = h("p", { class: "targets" });
const where = h("select", { "aria-label": "Where" });
const damage = box("Damage", { required: true, enterkeyhint: "go" });
const weapon = box("Weapon", { list: "weapons", title: "A weapon, or cut, jab or club" });
const by = box("By", { list: "dealers" });
const [weapons, dealers] = ["weapons", "dealers"].map((id) => h("datalist", { id }));
const submit = h("button", { class: "primary" }, "Hit");
const FIELDS = { location: where, damage, weapon, type: weapon, by };
let putBackLast = null; // of the newest blow that was refused

export const aim = () => damage.focus({ preventScroll: true });

const chosen = () => table.status.joined.filter((name) => table.selected.has(name));
const inputOf = (key) => formOf("hit").inputs.find((input) => input.key === key);

export function setUpStrike() {
  const form = byId("strike");
  fill(form, targets, where, damage, weapon, by, submit, button("Other…", other), weapons, dealers);
  form.onsubmit = (event) => {
    event.preventDefault();
    strike().catch(complain);
  };
  form.oninput = unmark;
  damage.onkeydown = (event) => {
    if (event.key !== "ArrowUp" || !putBackLast) return;
    event.preventDefault();
    putBackLast();
  };
  form.addEventListener("keydown", (event) => event.key === "Escape" && clear());
}

export function drawStrike() {
  const [form, names] = [byId("strike"), chosen()];
  form.hidden = !canAct();
  if (form.hidden) return;
  form.classList.toggle("aimed", names.length > 0);
  fill(targets, names.join(", ") || "Select who is hit").title = names.join(", ");
  const option = (value, text) => h("option", { value, "data-key": value }, text);
  redraw(
    where,
    option("random", "rolled"),
    locationsOf(names.join(",")).map((name) => option(name, plain(name))),
  );
  redraw(
    weapons,
    [...inputOf("type").choices, ...inputOf("weapon").suggestions].map((name) => option(name)),
  );
  redraw(
    dealers,
    table.status.joined.map((name) => option(name)),
  );
}

function blow() {
  const means = weapon.value.trim();
  const key = inputOf("type").choices.includes(means.toLowerCase()) ? "type" : "weapon";
  return {
    name: chosen().join(",") || undefined,
    location: where.value,
    damage: number(damage.value),
    [key]: (key === "type" ? means.toLowerCase() : means) || undefined,
    by: by.value.trim() || undefined,
  };
}

// The form is emptied at once, so that the next blow can be entered while this one is on its way.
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
  } catch (error) {
    const putBack = () => {
      if (putBackLast === putBack) putBackLast = null;
      withdrawOffer(text);
      restore(names, entered, FIELDS[error.field]);
    };
    offerBack(text, (putBackLast = putBack));
    error.message = `the blow to ${names.join(", ")}: ${error.message}`;
    throw error;
  }
}

function focusTile(name) {
  const tile = [...byId("fight").querySelectorAll("article")].find((each) => each.dataset.key === name);
  tile?.querySelector("input, button").focus({ preventScroll: true });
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
  const tabs = ["hit", "treat", "heal", "afflict", "hazard blast", "hazard burn", "kill", "reveal", "retire"];
  const values = { ...blow(), names: chosen() };
  commandDialog({ title: chosen().join(", ") || "Any command", tabs, values, onDone: clear });
}

function clear() {
  byId("strike").reset();
  unmark();
  table.selected.clear();
  drawAll();
}
