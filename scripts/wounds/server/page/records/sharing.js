// Exports, the digest, and the players' link.

import { actions, dialog, loadInto, readingDialog } from "../base/dialog.js";
import { fill, h, option, redraw } from "../base/dom.js";
import { button } from "../base/gestures.js";
import * as api from "../server/api.js";
import { isUnanswered } from "../server/delivery.js";
import { addressOf, forget, link, otherLinks } from "../server/link.js";
import { partsOfTheStory, queryOfPart } from "./parts.js";

const FORMATS = {
  html: "Web page (html)",
  md: "Forum post (md)",
  digest: "Recap for a chat (md)",
  csv: "Spreadsheet (csv)",
  vault: "Linked pages for Obsidian (zip)",
};
const READERS = { "": "Referee (digest: players)", players: "The players", referee: "The referee, digest too" };
const LOOPBACK = /^(localhost|127\.|\[::1\])/;

export function showExport(selected = "") {
  readingDialog("Export", async (box) => {
    const { characters } = await api.study("characters");
    const part = h("select", { name: "part", id: "export-part" }, await partsOfTheStory());
    part.value = selected;
    const formats = {
      ...FORMATS,
      ...(!link.player && { sheet: "A character to move (json)", jsonl: "The whole log (jsonl)" }),
    };
    const form = h(
      "form",
      { class: "fields roomy" },
      choice("format", "Format", Object.entries(formats)),
      labelled(part, "Session or fight"),
      choice("character", "Character", [["", "Everyone"], ...characters.map(({ name }) => [name, name])]),
      !link.player && choice("reader", "For", Object.entries(READERS)),
    );
    const chosen = () => Object.fromEntries(new FormData(form));
    const save = () => download(queryFor(chosen())).then(() => box.close());
    const digest = button("Digest to copy…", () => showDigest(queryFor({ ...chosen(), format: "digest" })));
    return [form, actions(digest, button("Download", save, { class: "primary" }))];
  });
}

// A digest is made for the group's chat, so it has the referee's secrets only when they are asked for.
function queryFor({ reader, part, ...rest }) {
  const query = { ...rest, ...queryOfPart(part) };
  if (query.format === "digest" && reader === "referee") return { ...query, for_referee: true };
  return query.format === "digest" || reader === "players" ? { ...query, for_players: true } : query;
}

function choice(name, label, options) {
  const select = h(
    "select",
    { name, id: `export-${name}` },
    options.map(([value, text]) => h("option", { value }, text)),
  );
  return labelled(select, label);
}

const labelled = (select, label) => h("div", { class: "field" }, h("label", { for: select.id }, label), select);

async function download(query) {
  const { response, data } = await api.exported(query);
  const href = URL.createObjectURL(data);
  const name = decodeURIComponent(response.headers.get("Content-Disposition").split("UTF-8''")[1]);
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function showDigest(query) {
  readingDialog(query.for_referee ? "Digest, with the referee's secrets" : "Digest for the players", async () => {
    const { data } = await api.exported(query);
    return copyable("Digest", await data.text(), 14);
  });
}

function copyable(label, text, rows) {
  const area = h("textarea", { readonly: true, rows, "aria-label": label }, text);
  const outcome = h("span", { role: "status" });
  const copy = () => {
    area.select();
    // The newer clipboard API is withheld from a page served over plain HTTP.
    fill(outcome, document.execCommand("copy") ? "Copied." : "It is selected: copy it.");
  };
  return [area, actions(outcome, button("Copy", copy, { class: "primary" }))];
}

export function showLinks() {
  const kept = h("p", {}, `This device keeps ${whose(link)} link, so a bookmark works.`);
  const forgetting = link.token && h("div", { class: "listed" }, kept, button("Forget it", forgetWhenSettled));
  const others = otherLinks().map((each) =>
    h("p", {}, h("a", { href: addressOf(each) }, `Open ${whose(each)} link to ${each.campaign}`)),
  );
  if (link.player) dialog("This link", forgetting, others);
  else dialog("The players' link", link.token ? invitation() : withoutTokens(), forgetting, others);
}

const whose = ({ player, own }) => (own ? `${own}'s` : player ? "the players'" : "the referee's");

function forgetWhenSettled() {
  if (isUnanswered()) throw new Error("the last write has had no answer yet, and the link is needed to ask for it");
  forget();
}

function withoutTokens() {
  const view = h("a", { href: addressOf({ ...link, player: true }), target: "_blank" }, "the players' view");
  return [
    h("p", {}, "Only this machine can reach this server. On a second screen, open ", view, "."),
    h("p", {}, "For a link and a QR code, start it with ", h("code", {}, "wounds serve --host 0.0.0.0"), "."),
  ];
}

// Shows the players' link. A phone cannot reach a loopback address, so in that case the server supplies its own.
function invitation() {
  const value = LOOPBACK.test(location.hostname) ? "" : location.origin + location.pathname;
  const address = h("input", { id: "address", value, inputmode: "url", onchange: () => loadInto(place, load) });
  const who = h("select", { id: "invited", onchange: address.onchange });
  const place = h("div");
  const revoke = async () => {
    await api.revoke(who.value);
    await loadInto(place, async () => [h("p", { class: "harm" }, "The old link no longer works."), await load()]);
  };
  const load = async () => {
    const typed = address.value;
    const made = await api.read("invitation", { address: typed.trim(), player: who.value });
    const everyone = option("", "Everyone (it only reads)");
    redraw(
      who,
      everyone,
      made.players.map((name) => option(name)),
    );
    if (address.value === typed) address.value = made.link.split("#")[0];
    const local = LOOPBACK.test(new URL(made.link).hostname);
    const warning = local && h("p", { class: "harm" }, "That address works only on this machine.");
    const replacing = who.value && button(`Revoke ${who.value}'s link`, revoke);
    return [warning, qrCode(made.qr), copyable("The players' link", made.link, 2), replacing];
  };
  queueMicrotask(address.onchange);
  return [
    h("div", { class: "field" }, h("label", { for: who.id }, "Whose link"), who),
    h("div", { class: "field" }, h("label", { for: address.id }, "Where the players reach this page"), address),
    place,
  ];
}

function qrCode(rows) {
  const squares = rows.flatMap((row, y) => [...row].map((bit, x) => (bit === "1" ? `M${x} ${y}h1v1h-1z` : "")));
  const attributes = {
    class: "qr",
    viewBox: `0 0 ${rows.length} ${rows.length}`,
    role: "img",
    "aria-label": "QR code",
  };
  return h("svg", attributes, h("path", { d: squares.join("") }));
}
