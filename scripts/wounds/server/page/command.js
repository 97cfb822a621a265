// The dialog for any command, built from the server's description of it. It also makes corrections.

import * as api from "./api.js";
import { button, capital, dialog, fill, h } from "./dom.js";
import { field, showSheet } from "./inputs.js";
import { explained, passTime, table, write } from "./shared.js";
import { told } from "./told.js";

const NOTE = { key: "note", help: "Kept with the entry. Players never see it.", kind: "text", choices: [], suggestions: [] };
const PASSES_TIME = ["wait", "rest", "turn"];

// `tabs` are the commands offered at a click. `correct` wraps the command in an amend or an insert.
export function commandDialog({ title, values = {}, tabs = [], correct = null, extra = [] }) {
  let current = values.command ?? tabs[0] ?? "hit";
  let fields = [];
  let previewedAt = null;
  const names = table.forms.map((each) => each.command).sort();
  const picker = h("select", { "aria-label": "Command", onchange: () => switchTo(picker.value) }, names.map((name) => h("option", { value: name }, name)));
  const tabBar = h("div", { class: "tabs" });
  const body = h("div");
  const outcome = h("div", { class: "outcome", role: "status" });
  const submit = h("button", { class: "primary" });
  const form = h("form", { onsubmit: attempt(send), oninput: reset }, tabBar, body, outcome,
    h("div", { class: "actions" }, extra, !correct && button("Preview", attempt(preview)), submit));

  function reset() {
    previewedAt = null;
    submit.textContent = correct ? "Preview" : "Record";
    fill(outcome);
  }

  function draw() {
    const described = table.forms.find((each) => each.command === current);
    const character = values.name ?? table.status.order[0];
    fields = [...described.inputs, NOTE].map((input) => field(input, values[input.key], character));
    if (current === "edit") showSheet(fields, table.status.characters[character]?.sheet);
    fields.find((each) => each.input.key === "name" && each.input.role === "character")?.element.addEventListener("change", changeCharacter);
    picker.value = current;
    fill(tabBar, tabs.map((name) => button(capital(name), () => switchTo(name), { "aria-pressed": String(name === current), "data-key": `tab ${name}` })), picker);
    fill(body, h("p", { class: "faint" }, described.help.replaceAll("`", "")), h("div", { class: "fields" }, fields.map((each) => each.node)));
    reset();
  }

  async function gathered() {
    const read = await Promise.all(fields.map(async (each) => [each.input.key, await each.read()]));
    return Object.fromEntries(read.filter(([, value]) => value !== undefined));
  }

  async function switchTo(name) {
    const onPicker = document.activeElement === picker;
    const now = { ...values, ...(await gathered().catch(() => ({}))) };
    const who = name !== "add" && table.status.characters[now.name] ? now.name : undefined;
    values = { name: who, names: who && [who], old: who, about: who, location: now.location, duration: now.duration };
    current = name;
    draw();
    if (onPicker) picker.focus();
  }

  async function changeCharacter() {
    if (values.name && title.startsWith(values.name)) fill(box.querySelector("h2"), (title = fields[0].element.value));
    values = await gathered();
    values.name = fields[0].element.value;
    const body = table.status.characters[values.name]?.locations ?? {};
    for (const { input } of fields) if (input.role === "location" && !body[values[input.key]] && !input.keywords.includes(values[input.key])) delete values[input.key];
    draw();
    fields[0].element.focus();
  }

  async function built() {
    const { note, ...given } = await gathered();
    const command = typeof given.rows === "string" ? { command: current, csv: given.rows } : { command: current, ...given };
    return { ...(correct ? correct(command) : command), note };
  }

  async function preview() {
    const newest = table.status.entry;
    fill(outcome, h("h3", {}, "If you do this"), told(await api.post(await built(), { dryRun: true }), { inFull: true }));
    previewedAt = newest;
    if (correct) submit.textContent = "Apply";
  }

  async function send() {
    if (correct && !previewedAt) return preview();
    const command = await built();
    const done = PASSES_TIME.includes(command.command) ? await passTime(command) : await write(command, { ifNewest: correct && previewedAt });
    if (done) box.close();
  }

  function attempt(action) {
    return async (event) => {
      event.preventDefault();
      if (form.ariaBusy === "true" || !form.reportValidity()) return;
      form.ariaBusy = "true"; // a double click must not strike twice
      try {
        await action();
      } catch (error) {
        reset();
        fill(outcome, h("p", { class: "refusal" }, explained(error)));
      }
      form.ariaBusy = "false";
      outcome.scrollIntoView({ block: "nearest" });
    };
  }

  draw();
  const box = dialog(title, form);
  (fields.find((each) => each.element.required && !each.element.value) ?? fields[0]).element.focus();
  return box;
}
