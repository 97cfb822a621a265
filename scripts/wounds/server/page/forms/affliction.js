// The form that defines an affliction, as a set of house rules.

import { actions, dialog, refusal } from "../base/dialog.js";
import { fill, h } from "../base/dom.js";
import { once, onFailure } from "../base/gestures.js";
import { capital } from "../base/words.js";
import { table } from "../table.js";
import { write } from "../writing.js";
import { field, markFault } from "./fields.js";

const NAME = { key: "name", kind: "text", required: true, help: "Such as venom. Give it to someone with Afflict." };
const LONGEST = { name: 40, value: 500 };
// The server names a field by its whole house rule, as in `afflictions.venom.every`.
const HOUSE_RULE = /afflictions\.[^.:]+(?:\.(\w+))?/g;

export function addAffliction() {
  const [name, ...others] = [NAME, ...table.affliction].map((input) => field(input));
  const [fields, outcome] = [[name, ...others], h("div", { role: "status" })];
  for (const each of fields) each.element.maxLength = each === name ? LONGEST.name : LONGEST.value;
  const send = async () => {
    for (const each of fields) markFault(each, null);
    fill(outcome);
    if (name.read()?.includes(".") ?? true) return markFault(name, "Give a name, with no full stop in it.");
    const given = others.filter(({ read }) => read()).map(({ input, read }) => [`.${input.key}`, read()]);
    const rules = [["", true], ...given].map(([key, value]) => [`afflictions.${name.read()}${key}`, value]);
    await write({ command: "house-rules", changes: Object.fromEntries(rules) });
    box.close();
  };
  const nodes = fields.map(({ node }) => node);
  const buttons = actions(h("button", { class: "primary" }, "Record"));
  const form = h("form", { onsubmit: once(send) }, h("div", { class: "fields" }, nodes), outcome, buttons);
  onFailure(form, (error) => {
    const [found] = error.message.matchAll(HOUSE_RULE);
    if (!found) return fill(outcome, refusal(error));
    const text = error.message
      .slice(error.message.indexOf(": ") + 2)
      .replaceAll(HOUSE_RULE, "$1")
      .replace(/\w+=/, "");
    markFault(others.find(({ input }) => input.key === found[1]) ?? name, capital(text));
  });
  const box = dialog("Add an affliction", form);
  name.element.focus();
}
