// Builds elements. Text only ever goes in as text nodes, so nothing that a user typed can become markup.

const SVG_TAGS = new Set(["svg", "g", "path", "text", "title", "polyline"]);

const answering = new Set();

export function h(tag, attributes = {}, ...children) {
  const element = SVG_TAGS.has(tag) ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, children);
}

export function fill(element, ...children) {
  // Redrawing must not cost a keyboard user their place.
  const focused = element.contains(document.activeElement) && document.activeElement.dataset.key;
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  if (focused) focusKey(focused);
  return element;
}

function focusKey(key) {
  const found = [...document.querySelectorAll("[data-key]")].find((each) => each.dataset.key === key);
  (found ?? byId("party")).focus({ preventScroll: true });
}

export const byId = (id) => document.getElementById(id);

// A button ignores clicks while its last one is still being answered.
export function button(label, action, attributes = {}) {
  const onclick = async (event) => {
    const key = attributes["data-key"] ?? event.currentTarget;
    if (answering.has(key)) return;
    answering.add(key);
    try {
      await action(event);
    } finally {
      answering.delete(key);
    }
  };
  return h("button", { type: "button", onclick, ...attributes }, label);
}

export function dialog(title, ...children) {
  const opener = document.activeElement?.dataset.key;
  const heading = h("div", { class: "dialog-head" }, h("h2", {}, title), button("✕", () => element.close(), { "aria-label": "Close", class: "quiet" }));
  const element = h("dialog", { "aria-label": title }, heading, children);
  element.addEventListener("close", () => {
    element.remove();
    if (!document.querySelector("dialog")) focusKey(opener);
  });
  document.body.append(element);
  element.showModal();
  return element;
}

export const plain = (name) => name.replaceAll(/[-_]/g, " ");

export const capital = (text) => text[0].toUpperCase() + text.slice(1);

export function duration(seconds) {
  const parts = [[Math.floor(seconds / 86400), "d"], [Math.floor(seconds / 3600) % 24, "h"], [Math.floor(seconds / 60) % 60, "m"], [seconds % 60, "s"]];
  return parts.filter(([amount]) => amount).map((part) => part.join("")).join(" ") || "0s";
}

// `start` is the date of the clock's zero, as a status gives it, or null.
export function moment(at, start) {
  if (!start) return `Day ${Math.floor(at / 86400) + 1} ${new Date((at % 86400) * 1000).toISOString().slice(11, 19)}`;
  const zero = Date.parse(`+${start.replace(" ", "T").padStart(21, "0")}Z`);
  return new Date(zero + at * 1000).toISOString().slice(0, -5).replace("T", " ").replace(/^\+0*/, "");
}
