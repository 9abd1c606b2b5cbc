// The cards on the table, the cells that can be pointed at, and the preview of a move.

import { HEIGHT, WIDTH, card, panel } from "./art.js";
import { frame, keepInSight } from "./camera.js";
import { h, kept } from "./dom.js";
import { draft, fits, point, same, targets } from "./draft.js";
import { state } from "./state.js";
import { t } from "./words.js";

/** @typedef {import("./wire.js").Cell} Cell */
/** @typedef {import("./dom.js").Tree} Tree */

const GAP = 5;
const MARGIN = 10;

/** @param {[number, number, ...unknown[]][]} cells */
export function boxOf(cells, margin = 0) {
  const xs = cells.map(([x]) => x * (WIDTH + GAP));
  const ys = cells.map(([, y]) => y * (HEIGHT + GAP));
  return {
    left: Math.min(...xs) - margin,
    top: Math.min(...ys) - margin,
    right: Math.max(...xs) + WIDTH + margin,
    bottom: Math.max(...ys) + HEIGHT + margin,
  };
}

/** @param {Cell} at */
function placed([x, y]) {
  const css = { x: `${x * (WIDTH + GAP)}px`, y: `${y * (HEIGHT + GAP)}px` };
  return { css, "data-at": `${x},${y}` };
}

/** The cell that the last move took a card from. @param {import("./wire.js").Played | null} [last] */
function vacated(last) {
  const at = last?.move.do === "zap" ? last.move.at : last?.move.from;
  return state.game?.table.some((card) => same(card.at, at)) ? undefined : at;
}

let followed = "";

/** The view holds every cell that this turn may use, so that it rests while the player chooses. */
export function frameTable() {
  const won = state.end?.panels ?? [];
  if (won.length) return frame(boxOf(won, HEIGHT));
  const { last, table = [] } = state.game ?? {};
  const touched = [vacated(last), last?.move.at].flatMap((at) => (at ? [at] : []));
  const places = Object.values(state.legal?.place ?? {}).flat();
  const cells = [...table.map(({ at }) => at), ...touched, ...places, ...targets()];
  frame(boxOf(cells.length ? cells : [[0, 0]], MARGIN));

  // A zoomed view goes to each new step of the play, and in between stays where the player puts it.
  const step = JSON.stringify([last?.number, draft.index, draft.lifted?.from, draft.move?.at]);
  if (step === followed) return;
  followed = step;
  if (draft.move?.at) follow(draft.move.at);
  else if (draft.index !== null) follow(...targets());
  else for (const at of touched) follow(at);
}

/** @param {Cell[]} cells The nearest of them is enough. */
function follow(...cells) {
  keepInSight(cells.map((at) => boxOf([at], MARGIN)));
}

/** @type {(spelling: string, size: number) => (names: [number, string][], marked?: number) => Tree} */
const ruler = (spelling, size) =>
  kept((names, marked) => {
    const spans = names.map(([n, name]) => {
      const css = { at: `${n * (size + GAP) + size / 2}px` };
      return h("span", { key: n, is: { marked: n === marked }, css }, name);
    });
    return h(spelling, {}, spans);
  });
const [columnRuler, rowRuler] = [ruler("div.columns", WIDTH), ruler("div.rows", HEIGHT)];

/**
 * The names of the columns and rows, by which the log calls a cell. They keep their size, and stay
 * at the edge of the view.
 * @param {import("./wire.js").Game} game
 */
export function rulers({ columns, rows, last }) {
  const at = draft.move?.at ?? last?.move.at;
  return h(
    "div",
    { id: "rulers", "aria-hidden": true },
    columnRuler(columns, at?.[0]),
    rowRuler(rows, at?.[1]),
  );
}

/** @type {Map<string, Tree>} The cells as last drawn, by all that they show. */
let laid = new Map();

/**
 * The cards have a layer of their own, so that choosing a move does not paint them again.
 * @param {import("./wire.js").Game} game
 */
export function cards({ table, last }) {
  const { move, lifted, sent } = draft;
  const source = lifted?.from ?? (move?.do === "zap" ? move.at : undefined);
  const before = laid;
  laid = new Map();
  for (const { card: face, at, cell, name } of table) {
    const is = { last: !state.end && same(last?.move.at, at), taken: same(source, at) };
    const look = `${cell} ${face} ${name} ${is.last} ${is.taken}`;
    const made = () => {
      const named = { role: "img", title: cell, "aria-label": `${cell}: ${name}` };
      return h("div.cell", { key: `${at} ${face}`, ...named, is, ...placed(at) }, card(face));
    };
    laid.set(look, before.get(look) ?? made());
  }
  const is = { won: !!state.end?.panels.length, previewing: move?.at && move.card && !sent };
  return h("div", { id: "cards", is }, h("div.view", {}, [...laid.values()]));
}

/** All that lies over the cards. @param {import("./wire.js").Game} game */
export function marks(game) {
  const lit = state.end?.panels ?? draft.panels;
  /** @type {(face: string, at: Cell) => Tree[]} */
  const chain = (face, at) =>
    lit.filter((each) => same(each, at)).map((each) => panel(face, each[2]));
  const { move, option } = draft;
  const chains = game.table
    .filter(({ at }) => lit.some((each) => same(each, at)))
    .map(({ card: face, at }) =>
      h("div.lit", { key: `lit ${at}`, ...placed(at) }, chain(face, at)),
    );
  const preview =
    move?.at &&
    move.card &&
    h(
      "div.cell.preview",
      { key: `preview ${move.at}`, is: { sent: draft.sent }, ...placed(move.at) },
      h("div.turning", { key: move.card }, card(move.card), chain(move.card, move.at)),
      option && option[2] > 0 && h("span.bonus", { "aria-hidden": true }, `+${option[2]}`),
    );
  const gap = !state.end && vacated(game.last);
  const trace =
    gap &&
    game.last?.card &&
    h("div.vacated", { key: `vacated ${gap}`, ...placed(gap) }, card(game.last.card));
  const cells = draft.sent ? [] : targets();
  const entry = cells.find((at) => same(at, move?.at)) ?? cells[0];
  const pointable = cells.map((at) => target(game, at, at === entry));
  return h("div", { id: "marks" }, h("div.view", {}, chains, trace, pointable, preview));
}

/**
 * @param {import("./wire.js").Game} game
 * @param {Cell} at
 * @param {boolean} entry Whether Tab stops here. The arrow keys reach the others.
 */
function target(game, at, entry) {
  const options = fits(at).map(({ option }) => option);
  const lying = options.length ? undefined : game.table.find((each) => same(each.at, at));
  const count = Math.max(0, ...options.map((option) => option[2]));
  const cell = options[0]?.[4];
  const label = count ? `${cell}, ${t("bonus", { count })}` : cell;
  return h(
    "button.target",
    {
      key: `target ${at}`,
      type: "button",
      tabindex: entry ? 0 : -1,
      "aria-label": lying ? `${lying.cell}: ${lying.name}` : label,
      "aria-pressed": same(draft.move?.at, at),
      "data-target": "",
      is: { over: !!lying, rich: count > 0 },
      onclick: () => point(at),
      onfocus: () => follow(at),
      ...placed(at),
    },
    count > 0 && `+${count}`,
  );
}
