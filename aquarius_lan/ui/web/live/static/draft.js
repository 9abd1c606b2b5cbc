// The move that is being put together. It only ever picks among what the program listed as legal.

import { ask, request } from "./link.js";
import { redraw, state } from "./state.js";

/** @typedef {import("./wire.js").Cell} Cell */
/** @typedef {import("./wire.js").Move} Move */
/** @typedef {import("./wire.js").Option} Option */

const blank = () => ({
  /** @type {number | null} In the hand. */
  index: null,
  /** The chosen or lifted card, the way round that it is held. */
  face: "",
  action: "",
  wild: false,
  /** @type {{from: Cell, place: import("./wire.js").Places} | null} */
  lifted: null,
  /** @type {Move | null} Whole, and waiting to be confirmed. */
  move: null,
  /** @type {Option | null} */
  option: null,
  text: "",
  /** @type {import("./wire.js").Panel[]} */
  panels: [],
  /** Why a hint has set this move up. */
  reason: "",
  sent: false,
});

export const draft = blank();
let occasion = "";
let choosing = false;

/** A draft lasts as long as its turn and its hand. One that is sent stays until it is played. */
export function forgetStaleDraft() {
  const { game, legal, hand, end } = state;
  const now = JSON.stringify([game?.id, game?.number, hand?.cards]);
  const underWay = draft.sent && !legal;
  if (now !== occasion || end || (!!legal !== choosing && !underWay)) Object.assign(draft, blank());
  [occasion, choosing] = [now, !!legal];
}

/** @param {Partial<typeof draft>} changes */
function change(changes) {
  if (draft.sent) return;
  Object.assign(draft, changes);
  redraw();
}

const thisTurn = () => ({ game: state.legal?.game, number: state.legal?.number });

export const held = () => (draft.index === null ? undefined : state.hand?.cards[draft.index]);

/** @type {(one?: Cell | Option | import("./wire.js").Panel, other?: Cell | Option) => boolean} */
export const same = (one, other) => !!one && !!other && one[0] === other[0] && one[1] === other[1];

/** The actions that a card of the hand can be played as. @param {import("./wire.js").Held} card */
export function actionsOf({ card }) {
  const actions = Object.entries(state.legal?.actions ?? {});
  const fit = actions.filter(([name, ways]) =>
    card === "*" ? ways.includes(true) : name === card,
  );
  return fit.map(([name]) => name);
}

/** @param {import("./wire.js").Held} card */
export function playable(card) {
  const place = state.legal?.place ?? {};
  return card.card in place || card.turned in place || actionsOf(card).length > 0;
}

/** The ways round in which the held or lifted card can be laid, the present one first. */
function ways() {
  const card = held();
  const places = draft.action ? draft.lifted?.place : state.legal?.place;
  const faces = draft.lifted ? Object.keys(draft.lifted.place) : [card?.card, card?.turned];
  return [...new Set([draft.face, ...faces])].flatMap((face) =>
    face && places?.[face] ? [{ face, options: places[face] }] : [],
  );
}

/** @returns {Cell[]} The cells that can be pointed at now, in reading order. */
export function targets() {
  const { legal } = state;
  if (!legal || !held()) return [];
  /** @type {(Cell | Option)[]} */
  let cells = ways().flatMap((way) => way.options);
  if (draft.action === "zap") cells = legal.zap;
  if (draft.action === "move" && !draft.lifted) cells = legal.lift;
  return cells
    .filter((cell, n) => cells.findIndex((other) => same(cell, other)) === n)
    .map(([x, y]) => /** @type {Cell} */ ([x, y]))
    .sort((one, other) => one[1] - other[1] || one[0] - other[0]);
}

/** The ways round that fit a cell, each with what it would bring. @param {Cell} cell */
export function fits(cell) {
  return ways().flatMap(({ face, options }) =>
    options.filter((option) => same(option, cell)).map((option) => ({ face, option })),
  );
}

/** The moves of the chosen action that are not made on the table. */
export function choices() {
  return (state.legal?.others ?? []).filter(({ move }) => move.do === draft.action);
}

/**
 * @param {number} index
 * @param {string} [action] What the wild is to be played as.
 */
export function choose(index, action) {
  const card = state.hand?.cards[index];
  if (!card) return;
  const own = card.effect && playable(card) ? card.card : "";
  change({ ...blank(), index, face: card.card, action: action ?? own, wild: !!action });
  if (draft.action.startsWith("shuffle")) propose(choices()[0].move);
}

/** @param {Cell} at */
export async function point(at) {
  if (draft.action === "zap") {
    propose(
      { do: "zap", at },
      state.legal?.zap.find((option) => same(option, at)),
    );
  } else if (draft.action === "move" && !draft.lifted) {
    const [index, turn] = [draft.index, occasion];
    const { ok, place } = await ask("lift", { ...thisTurn(), from: at });
    const face = state.game?.table.find((card) => same(card.at, at))?.card;
    if (ok && index === draft.index && turn === occasion)
      change({ face, lifted: { from: at, place } });
  } else if (same(draft.move?.at, at)) turnCard();
  // A cell is marked with its best bonus, so the card turns to earn that.
  else lay(at, fits(at).sort((one, other) => other.option[2] - one.option[2])[0]);
}

/**
 * @param {Cell} at
 * @param {{face: string, option: Option}} way
 */
function lay(at, { face, option }) {
  const from = draft.lifted?.from;
  propose(from ? { do: "move", from, card: face, at } : { do: "place", card: face, at }, option);
}

/**
 * @param {Move} listed
 * @param {Option | null} [option]
 */
export async function propose(listed, option = null) {
  const move = draft.wild ? { ...listed, wild: true } : listed;
  const face = move.card ?? draft.face;
  change({ move, option, face, text: "", panels: [], reason: "" });
  const { ok, text, panels } = await request("preview", { ...thisTurn(), move });
  if (ok && draft.move === move) change({ text, panels });
}

export function canTurn() {
  const card = held();
  if (draft.move?.at) return fits(draft.move.at).length > 1;
  return !draft.action && card?.card !== card?.turned;
}

export function turnCard() {
  const [card, at] = [held(), draft.move?.at];
  if (!card || !canTurn()) return;
  if (at) lay(at, fits(at)[1]);
  else change({ face: draft.face === card.card ? card.turned : card.card });
}

export function putBack() {
  if (draft.lifted && draft.index !== null) choose(draft.index, draft.wild ? "move" : undefined);
  else change(blank());
}

export async function confirm() {
  const { move } = draft;
  if (!move || draft.sent) return;
  change({ sent: true });
  const { ok, reason = "" } = await ask("play", { ...thisTurn(), move });
  // A move that is only tried again is judged, and stays a draft.
  if ((!ok || reason) && draft.move === move) {
    Object.assign(draft, { sent: false, reason });
    redraw();
  }
}

/** Sets up the move that a good bot would make, to be confirmed or put back. */
export async function hint() {
  if (!state.legal) return;
  const turn = occasion;
  const reply = await ask("hint", thisTurn());
  if (!reply.ok || turn !== occasion) return;
  const move = /** @type {Move} */ (reply.move);
  const wanted = move.wild ? "*" : move.do === "place" ? move.card : move.do;
  const index = state.hand?.cards.findIndex((card) =>
    [card.card, card.turned].includes(wanted ?? ""),
  );
  choose(index ?? -1, move.wild ? move.do : undefined);
  if (move.from) await point(move.from);
  if (turn !== occasion) return;
  const way = move.at && fits(move.at).find(({ face }) => face === move.card);
  if (move.at && way) lay(move.at, way);
  else if (move.at) point(move.at);
  else propose(move);
  change({ reason: reply.reason });
}
