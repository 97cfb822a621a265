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

function show(text) {
  const box = document.createElement("dialog");
  box.style.cssText = "white-space: pre-wrap; font-family: monospace";
  box.textContent = text; // as text: names come from the players
  box.onclick = box.onclose = () => box.remove();
  document.body.append(box);
  box.showModal();
}

const line = prompt("wounds", "hit ");
if (line) {
  wounds(line).then(show, () => show("No answer. Is `wounds serve` running, with --allow-origin for this page?"));
}
