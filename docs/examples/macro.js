// A macro for a virtual tabletop: it asks for a line, such as `hit Ann left-arm 6`, and shows the answer.
// Keep it from the players, since it holds the referee's token.

const CAMPAIGN = "http://127.0.0.1:8377/api/campaigns/campaign";
const TOKEN = "what follows #token= in the referee's link";

async function wounds(line) {
  const request = {
    method: "POST",
    headers: {
      Authorization: `Bearer ${TOKEN}`,
      "Content-Type": "application/json",
      // With one key for both tries, a lost answer cannot make the blow land twice.
      "Idempotency-Key": crypto.getRandomValues(new Uint32Array(4)).join("-"),
    },
    body: JSON.stringify({ line }),
  };
  const send = () => fetch(`${CAMPAIGN}/chat`, request);
  const response = await send().catch(send);
  const answer = await response.json();
  return response.ok ? answer.rows.map((row) => row.map((part) => part.text).join("")).join("\n") : answer.detail;
}

// A string goes in as text, never as markup: names come from the players.
function modal(content) {
  const box = document.createElement("dialog");
  box.style.cssText = "white-space: pre-wrap; font-family: monospace";
  box.append(content);
  box.onclose = () => box.remove();
  box.onkeydown = (event) => event.stopPropagation(); // or the tabletop takes Escape and other keys for its own
  document.body.append(box);
  box.showModal();
  return box;
}

function show(text) {
  const box = modal(text);
  box.onclick = () => box.close();
}

// Foundry's desktop app has no `prompt`, so the line is asked for in a dialog.
const form = document.createElement("form");
form.innerHTML = '<label>wounds <input size="50" autocomplete="off"></label>';
const input = form.querySelector("input");
const asking = modal(form);
input.setRangeText("hit ", 0, 0, "end");
form.onsubmit = (event) => {
  event.preventDefault();
  asking.close();
  const line = input.value.trim();
  if (!line) return;
  wounds(line).then(show, () => show("No answer. Is `wounds serve` running, with --allow-origin for this page?"));
};
