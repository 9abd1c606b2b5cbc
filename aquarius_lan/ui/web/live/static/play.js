// All that the rest of the page needs of a game, and how a change in it is seen and heard.

import { frameTable } from "./board.js";
import { showAll } from "./camera.js";
import { announce, beforeFrame } from "./dom.js";
import { draft, forgetStaleDraft } from "./draft.js";
import { leadFocus } from "./keys.js";
import { animateDraws, animateMove, celebrate } from "./motion.js";
import { showPlayed } from "./ring.js";
import { chime } from "./sound.js";
import { ELEMENTS, redraw, redrawSoon, state } from "./state.js";
import { t } from "./words.js";

export { gameScreen } from "./game.js";

const OVERTAKEN_MS = 100;
let overtaken = 0;

export function afterDrawing() {
  clearTimeout(overtaken);
  beforeFrame(frameTable);
  leadFocus();
}

/** A laptop that was restarted may have lost the move. If it has not, the state will say so. */
export function reconnected() {
  draft.sent = false;
}

/** @param {Partial<import("./wire.js").State>} before */
export function takeNews(before) {
  const previewed = draft.sent;
  forgetStaleDraft();
  const { game, legal, clock, end, me } = state;
  const earlier = before.game?.id === game?.id ? before.game : null;
  // The number falls when a move is taken back, and the move before that is no news.
  const advance = earlier && game ? game.number - earlier.number : 0;
  const played = advance > 0 ? game?.last : null;
  if (advance) showPlayed(played);
  // Word that our move is on its way is mostly overtaken by the move, and would hold that up.
  if (draft.sent && game === before.game) overtaken = setTimeout(redraw, OVERTAKEN_MS);
  else if (earlier && !advance) redrawSoon();
  else redraw();
  if (!game) return;

  if (!earlier || (end && !before.end)) beforeFrame(showAll);
  // A hidden page has no frames, and would play all that it missed on its return.
  if (earlier && !document.hidden)
    beforeFrame(() => {
      if (played) animateMove(played, previewed && played.seat === me.seat);
      if (earlier.started) animateDraws(earlier, game);
    });
  if (played) chime("card");
  if (legal && legal.number !== before.legal?.number) {
    chime("turn");
    announce([t("your_turn")]);
  }
  if (legal && clock?.short && !before.clock?.short) chime("hurry");
  if (earlier && end?.winners.length && !before.end?.winners.length) {
    chime("end");
    celebrate(end.panels.length ? end.panels.map((panel) => panel[2]) : ELEMENTS);
  }
}
