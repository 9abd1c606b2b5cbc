// What a message from the program does: it changes the state, and is seen and heard to.

import { isOpen } from "./dialog.js";
import { announce } from "./dom.js";
import { fetchPlay, play } from "./later.js";
import { request } from "./link.js";
import { teachFirstTimer } from "./primer.js";
import { chime } from "./sound.js";
import { local, offered, redraw, redrawSoon, state, toast, wide } from "./state.js";
import { addLines, fromOthers } from "./talk.js";

const LOBBY_FIRST_MS = 400;

/** Whether the next lines are the whole log, as a new connection gets it. */
let wholeLog = false;

/** @param {any} message */
export function receive({ type, ...message }) {
  if (type === "welcome") {
    wholeLog = true;
    play?.reconnected();
    tellIfHidden();
  } else if (type === "state") update(message);
  else if (type === "lines") log(message.lines);
  else if (type === "ring") {
    chime("nudge");
    toast(message.text);
  }
}

/** The laptop calls a guest who cannot see that it is their turn. */
function tellIfHidden() {
  request("hidden", { hidden: document.hidden });
}

document.addEventListener("visibilitychange", tellIfHidden);

/** @param {import("./wire.js").Line[]} lines */
function log(lines) {
  const fresh = addLines(lines, wholeLog);
  wholeLog = false;
  announce(fresh.map(({ kind, player, text }) => (kind === "chat" ? `${player}: ${text}` : text)));
  for (const { kind, text } of fresh) if (kind === "correction") toast(text);
  if (fresh.some(fromOthers)) chime("chat");
  // On a phone the log is shut, and only some lines show outside it.
  if (wide.matches || isOpen() || fresh.some((line) => line.striking || fromOthers(line)))
    redrawSoon();
}

/** @param {Record<string, any>} sections Each may leave out the fields that have not changed. */
function update(sections) {
  const before = { ...state };
  for (const [name, fields] of Object.entries(sections))
    Reflect.set(state, name, fields && { ...Reflect.get(state, name), ...fields });
  const { me, lobby, game } = state;
  // The last game's end is for those who saw it, or who played and have not yet moved on.
  const movedOn = offered("unready") || !game?.players.some(({ mine }) => mine);
  if (game && lobby && me.joined && !before.me?.joined && movedOn) local.doneWith = game.id;
  if (play) play.takeNews(before);
  else redraw();
  teachFirstTimer();
  if (game || me.screen) fetchPlay();
  else if (me.joined) setTimeout(fetchPlay, LOBBY_FIRST_MS);
}
