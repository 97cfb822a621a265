// Start-up.

import { complain } from "./answers/panel.js";
import { setUpBar, showAnswer } from "./bar/line.js";
import { dropRepeats, onFailure } from "./base/gestures.js";
import { setNotice } from "./base/notice.js";
import { explained } from "./base/words.js";
import { drawStrike, setUpStrike } from "./fight/strike.js";
import { drawFight } from "./fight/tiles.js";
import * as api from "./server/api.js";
import { resume } from "./server/delivery.js";
import { link, settle } from "./server/link.js";
import { follow } from "./server/live.js";
import { drawStory, setUpTimeline } from "./story.js";
import { onChange, refresh } from "./table.js";
import { drawTools, setUpPicker } from "./tools.js";
import { showWritten } from "./writing.js";

async function enter() {
  const { campaigns, tokens } = await api.campaigns();
  // A token opens one campaign, whichever the address names.
  const chosen = campaigns.find(({ id }) => id === link.campaign) ?? (tokens || !link.campaign ? campaigns[0] : null);
  if (!chosen)
    throw new Error(link.campaign ? `there is no campaign ${link.campaign}` : "there is no campaign here yet");
  settle(chosen, tokens);
  setUpPicker(campaigns);
  await refresh();
}

async function enterWhenItCan() {
  for (;;) {
    try {
      await enter();
      return setNotice("view", "");
    } catch (error) {
      setNotice("view", `${explained(error)}.`);
      await api.pause(2000);
    }
  }
}

// A write that had no answer when the page was reloaded.
async function finishWrite() {
  const write = resume();
  if (write)
    await (write.path === "chat" ? showAnswer(await write.answer, "The last line") : showWritten(await write.answer));
}

dropRepeats();
onFailure(document, complain);
setUpStrike();
setUpTimeline();
[drawTools, drawStrike, drawFight, drawStory].forEach(onChange);
await enterWhenItCan();
setUpBar();
document.querySelector("main").hidden = false;
finishWrite().catch(complain);
follow(refresh);
