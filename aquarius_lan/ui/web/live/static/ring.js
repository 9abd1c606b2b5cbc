// The players in a circle, with their goals or their hands: to point at while an action is chosen,
// and to watch while it is played. Goals lie face down, even known ones, unless the goal is held.

import { BACK, card, goal } from "./art.js";
import { tool } from "./controls.js";
import { h } from "./dom.js";
import { choices, draft, propose } from "./draft.js";
import { ELEMENTS, local, redraw, state } from "./state.js";
import { t } from "./words.js";

/** @typedef {import("./wire.js").Move} Move */

const SHOWN_MS = 2600;

/** @type {{move: Move, seat: number} | null} */
let played = null;
let timer = 0;

/** @param {string} action */
const concerns = (action) => /-(goals|hands)$/.test(action);

/** @param {{move: Move, seat: number} | null} [last] */
export function showPlayed(last) {
  clearTimeout(timer);
  played = last && concerns(last.move.do) ? last : null;
  if (!played) return;
  timer = setTimeout(() => {
    played = null;
    redraw();
  }, SHOWN_MS);
}

/** @param {import("./wire.js").Game} game */
export function ring({ players, last }) {
  const choosing = concerns(draft.action);
  const watched = draft.index === null && !local.peeking && !state.end ? played : null;
  const known = state.hand?.ring.filter(Boolean).length ?? 0;
  if (!choosing && !watched && !(local.peeking && known > 1)) return null;
  const action = choosing ? draft.action : (watched?.move.do ?? "");
  const hands = action.endsWith("hands");
  const count = hands ? players.length : ELEMENTS.length;
  const own = state.me.seat ?? 0;

  /** The viewer sits at the bottom, and play goes clockwise. @param {number} place */
  const spot = (place) => {
    const angle = (2 * Math.PI * (place - own)) / count;
    return [-Math.sin(angle).toFixed(3), +Math.cos(angle).toFixed(3)];
  };
  /** @param {Move} move */
  const partner = (move) =>
    move.spare ? players.length + move.spare - 1 : players.findIndex((p) => p.name === move.with);
  /** Where the thing that ends up at a place is seen to come from. @param {number} place */
  const origin = (place) => {
    const { move, seat } = watched ?? { move: draft.move, seat: own };
    if (!move) return spot(place);
    if (move.way) return spot(place + (move.way === "left" ? -1 : 1));
    if (move.do.startsWith("shuffle")) return [0, 0];
    return spot(place === seat ? partner(move) : place === partner(move) ? seat : place);
  };

  const seen = { role: "img", "aria-label": t("seen_goal"), title: t("seen_goal") };
  const places = Array.from({ length: count }, (_, place) => {
    const player = players[place];
    const name = player?.person ?? t("spare", { number: place - players.length + 1 });
    const choice = choices().find(({ move }) => partner(move) === place);
    const element = state.hand?.ring[place];
    const [[x, y], [fromX, fromY]] = [spot(place), origin(place)];
    const token = hands
      ? [card(BACK), h("b.count", {}, player.cards)]
      : [
          goal(local.peeking ? element : null),
          element && !local.peeking && h("b.count", seen, "✓"),
        ];
    const pointing = choice && {
      type: "button",
      "aria-label": choice.text,
      "aria-pressed": !!draft.move && partner(draft.move) === place,
      "data-target": "",
      onclick: () => propose(choice.move),
    };
    return h(
      choice ? "button.place" : "div.place",
      {
        key: place,
        is: { own: place === state.me.seat },
        css: { x, y, fromX, fromY },
        ...pointing,
      },
      h("span.token", { key: JSON.stringify(watched?.move ?? draft.move) }, token),
      h("bdi", {}, name),
    );
  });
  const turns = choices().map(
    ({ move, text }) =>
      move.way &&
      tool("turn", move.way === "left" ? t("left") : t("right"), () => propose(move), {
        key: move.way,
        title: text,
        "aria-pressed": draft.move?.way === move.way,
        "data-target": "",
        is: { mirrored: move.way === "right" },
      }),
  );
  return h(
    "div.ring",
    { key: watched ? `played ${last?.number}` : "ring", is: { watched: !!watched } },
    h(
      "div.circle",
      {},
      places,
      h("div.hub", {}, turns.some(Boolean) ? turns : action && card(action)),
    ),
  );
}
