// Whose page this is. A link's token is kept on this device, and the address keeps the campaign and the role,
// so that a bookmark works, the token is off the screen, and a players' page never becomes the referee's.

const STORE = `wound-ledger links ${location.pathname}`;
const address = new URLSearchParams(location.search);
const offered = new URLSearchParams(location.hash.slice(1)).get("token");

export const link = { campaign: address.get("campaign"), player: address.get("view") === "players", token: offered };
const candidates = kept().filter(offered ? (each) => each.token === offered : fits);
const isKnown = takeNextLink();
addEventListener("hashchange", () => location.reload());

// The referee's come first.
function kept() {
  try {
    return (JSON.parse(localStorage.getItem(STORE)) ?? []).sort((a, b) => a.player - b.player);
  } catch {
    return []; // the browser keeps nothing for this site
  }
}

function keep(links) {
  try {
    localStorage.setItem(STORE, JSON.stringify(links));
  } catch {
    // The link then works until the page is closed.
  }
}

function fits(each) {
  return (each.player || !link.player) && (!link.campaign || each.campaign === link.campaign);
}

// Whether there was one left. A link that has been revoked must not stand in the way of one that works.
export function takeNextLink() {
  const next = candidates.shift();
  if (next) Object.assign(link, { token: next.token, player: address.get("view") === "players" || next.player });
  return Boolean(next);
}

// Once the server has said which campaign the token opens, and as whom.
export function settle(campaign, serverHasTokens) {
  // A server with no tokens takes everyone for the referee, and so cannot say whose link an unknown token is.
  link.player ||= campaign.role === "player" || (!serverHasTokens && Boolean(link.token) && !isKnown);
  link.campaign = campaign.id;
  if (serverHasTokens) {
    const own = { campaign: campaign.id, player: campaign.role === "player", token: link.token };
    keep([own, ...kept().filter((each) => each.campaign !== own.campaign || each.player !== own.player)]);
  }
  history.replaceState(null, "", addressOf(link));
}

export function addressOf({ campaign, player }) {
  return `${location.pathname}?${new URLSearchParams({ campaign, ...(player && { view: "players" }) })}`;
}

export function forget() {
  keep(kept().filter((each) => each.token !== link.token));
  sessionStorage.clear();
  location.reload();
}
