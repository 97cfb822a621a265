// The HTTP API. Addresses are relative, so that the page works under any prefix of a proxy.

const link = new URLSearchParams(location.hash.slice(1));
if (link.has("token")) {
  // Out of the address bar, where the players could read it off the referee's screen.
  sessionStorage.setItem("token", link.get("token"));
  history.replaceState(null, "", location.pathname);
}
addEventListener("hashchange", () => location.reload());

let base = "";

export function choose(id) {
  base = `api/campaigns/${encodeURIComponent(id)}/`;
}

async function request(address, options = {}) {
  const token = sessionStorage.getItem("token");
  const headers = { ...options.headers, ...(token && { Authorization: `Bearer ${token}` }) };
  const response = await fetch(address, { ...options, headers }).catch(() => {
    throw new Error("the server cannot be reached: is `wounds serve` still running?");
  });
  if (response.ok) return response;
  const problem = await response.json().catch(() => ({ detail: response.statusText }));
  throw Object.assign(new Error(problem.detail), { status: response.status });
}

function withQuery(route, query) {
  return `${route}?${new URLSearchParams(Object.entries(query).filter(([, value]) => value != null && value !== ""))}`;
}

export const campaigns = async () => (await (await request("api/campaigns")).json()).campaigns;

export const read = async (route, query = {}) => (await request(base + withQuery(route, query))).json();

export const about = (name, route) => read(`characters/${encodeURIComponent(name)}/${route}`);

export const exported = async (query) => (await request(base + withQuery("export", query))).blob();

const figures = new Map();

export async function figure(locations) {
  const query = String(new URLSearchParams(locations.map((name) => ["location", name])));
  if (!figures.has(query)) figures.set(query, await (await request(`api/figure?${query}`)).json());
  return figures.get(query);
}

export async function post(command, { dryRun = false, ifNewest = null } = {}) {
  const headers = { "Content-Type": "application/json", ...(ifNewest && { "If-Match": `"${ifNewest}"` }) };
  return (await request(`${base}commands?dry_run=${dryRun}`, { method: "POST", headers, body: JSON.stringify(command) })).json();
}

// EventSource cannot send a token in a header, so the stream is read with fetch.
// The page draws from the status and the story, and needs to know only that something has come.
export async function listen(onNews, onConnection) {
  for (;;) {
    try {
      const reader = (await request(`${base}stream`)).body.getReader();
      onConnection(true);
      while (!(await reader.read()).done) onNews();
    } catch {
      // Shown below, and tried again.
    }
    onConnection(false);
    await new Promise((resolve) => setTimeout(resolve, 1500));
  }
}
