// What a message from the program does: it changes the state, and is seen and heard to.

import { follow } from "./board.js";
import { showAll } from "./camera.js";
import { beforeFrame, find } from "./dom.js";
import { draft, forgetStaleDraft } from "./draft.js";
import { animateDraws, animateMove, celebrate } from "./motion.js";
import { teachFirstTimer } from "./primer.js";
import { showPlayed } from "./ring.js";
import { chime } from "./sound.js";
import { redraw, state, toast } from "./state.js";
import { addLines, fromOthers } from "./talk.js";
import { t } from "./words.js";

/** Whether the next lines are the whole log, as a new connection gets it. */
let wholeLog = false;

/** @param {any} message */
export function receive(message) {
  if (message.type === "welcome") {
    wholeLog = true;
    // A laptop that was restarted may have lost the move. If it has not, the state will say so.
    draft.sent = false;
  } else if (message.type === "state") update(message);
  else if (message.type === "lines") log(message.lines);
  else if (message.type === "ring") {
    chime("nudge");
    toast(message.text);
  }
}

/** For a screen reader. @param {string[]} sentences */
function announce(sentences) {
  const region = find("#announcer");
  for (const text of sentences)
    region?.append(Object.assign(document.createElement("p"), { textContent: text }));
  while (region && region.children.length > 10) region.firstChild?.remove();
}

/** @param {import("./wire.js").Line[]} lines */
function log(lines) {
  const fresh = addLines(lines, wholeLog);
  wholeLog = false;
  announce(fresh.map(({ kind, player, text }) => (kind === "chat" ? `${player}: ${text}` : text)));
  if (fresh.some(fromOthers)) chime("chat");
  redraw();
}

/** @param {Partial<import("./wire.js").State>} sections */
function update(sections) {
  const before = { ...state };
  const previewed = draft.sent;
  Object.assign(state, sections);
  forgetStaleDraft();
  const { game, legal, clock, end, me } = state;
  const earlier = before.game?.id === game?.id ? before.game : null;
  const played = earlier && game?.last?.number !== earlier.last?.number ? game?.last : null;
  if (played) showPlayed(played);
  redraw();
  teachFirstTimer();
  if (!game) return;

  if (!earlier || (end && !before.end)) beforeFrame(showAll);
  // A hidden page has no frames, and would play all that it missed on its return.
  if (earlier && !document.hidden)
    beforeFrame(() => {
      if (played?.move.at) follow(played.move.at);
      if (played) animateMove(played, previewed && played.seat === me.seat);
      if (earlier.started) animateDraws(earlier, game);
    });
  if (played) chime("card");
  if (legal && legal.number !== before.legal?.number) {
    chime("turn");
    announce([t("your_turn")]);
  }
  if (legal && clock?.short && !before.clock?.short) chime("hurry");
  if (earlier && end?.panels.length && !before.end?.panels.length) {
    chime("end");
    celebrate(end.panels.map((panel) => panel[2]));
  }
}
