// One field of a command, as a control. Each gives its element and a way to read it; undefined means left out.

import { capital, h, plain } from "./dom.js";
import { table } from "./shared.js";

let serial = 0;

function select(options, value, blank) {
  const offered = [...new Set([...options, ...(value == null ? [] : [value])])];
  return h("select", {}, blank != null && h("option", { value: "" }, blank),
    offered.map((option) => h("option", { value: option, selected: option === value }, option)));
}

function offered(input, character) {
  const { characters, order } = table.status;
  if (input.choices.length) return input.choices;
  if (input.role === "medic" || input.key.startsWith("medic") && input.role) return order.filter((name) => characters[name].medic_skill);
  if (input.role === "character") return input.several ? [...order, "party", "npcs"] : order;
  if (input.role !== "location") return null;
  return [...Object.keys((characters[character] ?? characters[order[0]])?.locations ?? {}), ...input.keywords];
}

function control(input, value, character) {
  const options = offered(input, character);
  if (input.kind === "flag") {
    const box = h("input", { type: "checkbox", checked: Boolean(value) });
    return [box, () => box.checked || undefined];
  }
  if (input.kind === "switch") {
    const list = select(["yes", "no"], value == null ? null : value ? "yes" : "no", "unchanged");
    return [list, () => (list.value ? list.value === "yes" : undefined)];
  }
  if (input.kind === "list") {
    const boxes = [...new Set([...options, ...(value ?? [])])].map((name) => h("input", { type: "checkbox", value: name, checked: value?.includes(name) }));
    const group = h("div", { class: "choices", role: "group" }, boxes.map((box) => h("label", {}, box, box.value)));
    return [group, () => boxes.filter((box) => box.checked).map((box) => box.value)];
  }
  if (input.kind === "settings") {
    const area = h("textarea", { rows: 3, placeholder: "natural_healing=2" }, Object.entries(value ?? {}).map((pair) => pair.join("=")).join("\n"));
    const pairs = () => area.value.split("\n").filter((line) => line.trim()).map((line) => line.split(/=(.*)/).map((part) => part.trim()));
    return [area, () => Object.fromEntries(pairs().map(([key, setting]) => [key, setting ?? ""]))];
  }
  if (input.kind === "rows") {
    const picker = h("input", { type: "file", accept: ".csv,.tsv,.txt", required: !value });
    return [picker, async () => (picker.files[0] ? utf8(await picker.files[0].arrayBuffer()) : value)];
  }
  if (options) {
    const helper = input.required && input.role === "character" && input.key !== "name";
    const list = select(options, value ?? (helper ? options.find((name) => name !== character) : null), input.required ? null : "");
    return [list, () => list.value || undefined];
  }
  const box = h("input", { value, required: input.required, autocomplete: "off", inputmode: input.kind === "number" && "numeric" });
  const typed = () => box.value.trim();
  return [box, () => (input.kind !== "text" && /^-?\d+$/.test(typed()) ? Number(typed()) : typed() || undefined)];
}

function utf8(bytes) {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new Error("this file is not UTF-8 text: save it again as 'CSV UTF-8'");
  }
}

export function field(input, value, character) {
  const [element, read] = control(input, value, character);
  const id = `field-${serial++}`;
  const label = /^(st|dx|ma|npc)$/.test(input.key) ? input.key.toUpperCase() : capital(plain(input.key));
  element.id = id;
  element.setAttribute("aria-describedby", `${id}-help`);
  if (input.kind === "list") element.setAttribute("aria-label", label);
  const suggests = input.suggestions.length > 0 && input.kind !== "settings";
  if (suggests) element.setAttribute("list", `${id}-list`);
  const help = input.help.replace(" May be repeated.", "").replaceAll("`", "").replaceAll(/--(\w+)/g, (_, key) => capital(key));
  const node = h("div", { class: `field ${input.kind}` }, h("label", { for: id }, label), element,
    h("small", { id: `${id}-help` }, help, input.kind === "settings" && ` One a line. In force: ${input.suggestions.join(", ")}.`),
    suggests && h("datalist", { id: `${id}-list` }, input.suggestions.map((each) => h("option", { value: each }))));
  return input.several ? withOthers({ input, element, node, read }) : { input, element, node, read };
}

// More targets for the same command, folded away until they are wanted.
function withOthers(first) {
  const boxes = table.status.order.filter((name) => table.status.characters[name].alive).map((name) => h("input", { type: "checkbox", value: name }));
  const others = h("div", { class: "choices", role: "group", "aria-label": "More targets" }, boxes.map((box) => h("label", {}, box, box.value)));
  if (boxes.length > 1) first.node.append(h("details", {}, h("summary", {}, "More targets"), others));
  return { ...first, read: () => [...new Set([first.read(), ...boxes.filter((box) => box.checked).map((box) => box.value)])].join(",") };
}

// What is left blank stays as it is, so the present values are shown as placeholders.
export function showSheet(fields, sheet = {}) {
  for (const { input, element } of fields) {
    const value = sheet[input.key];
    if (value == null) continue;
    if (element.options) element.options[0].text = `${value === true ? "yes" : value || "no"}, as now`;
    else element.placeholder = typeof value === "object" ? bySpec(value, sheet.body) : value;
  }
}

function bySpec(numbers, body) {
  const each = Object.keys(body).map((location) => numbers[location] ?? 0);
  return new Set(each).size === 1 ? each[0] : Object.entries(numbers).map((pair) => pair.join("=")).join(",");
}
