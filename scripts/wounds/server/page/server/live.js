// Polls the server for changes, and shows a notice when the view is out of date. It uses no event stream, because a
// browser allows only six connections to a server across all its tabs.

import { setNotice } from "../base/notice.js";
import { explained } from "../base/words.js";
import { Lost, pause, pulse } from "./api.js";

const BEAT = 600;
const STALE_AFTER = 3500;
let heardAt = Date.now();
let fault = null;

export async function follow(catchUp) {
  setInterval(report, 500);
  let shown = null;
  for (;;) {
    try {
      const { mark, waiting } = await pulse();
      setNotice("wait", waiting ? `The server is ${waiting}.` : "");
      if (mark !== shown) await catchUp();
      [shown, heardAt, fault] = [mark, Date.now(), null];
    } catch (error) {
      fault = error;
      setNotice("wait", "");
    }
    report();
    await nextBeat();
  }
}

function report() {
  const since = `This view is stale: it is as of ${new Date(heardAt).toLocaleTimeString()}.`;
  if (fault && !(fault instanceof Lost)) setNotice("view", `${explained(fault)}. ${since}`);
  else setNotice("view", Date.now() - heardAt > STALE_AFTER ? `${since} Reconnecting…` : "");
}

// Waits until the next poll. Browsers slow the timers of a hidden tab, so it also polls when the tab is shown.
async function nextBeat() {
  const { promise, resolve } = Promise.withResolvers();
  document.addEventListener("visibilitychange", resolve);
  await Promise.race([pause(BEAT), promise]);
  document.removeEventListener("visibilitychange", resolve);
}
