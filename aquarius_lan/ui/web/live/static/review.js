// A game's review, and the list of a person's games. The program words and judges all of it.

import { button, icon } from "./controls.js";
import { closeDialog, isOpen, openDialog } from "./dialog.js";
import { h } from "./dom.js";
import { fetchPlay } from "./later.js";
import { ask, request } from "./link.js";
import { redraw, state } from "./state.js";
import { t } from "./words.js";

/** @typedef {import("./link.js").Reply} Reply */
/** @typedef {{number: number, played: string, advice: string}} Slip */
/** @typedef {{title: string, values: number[], low: number, high: number, told: string}} Trend */
/** @typedef {{game: string, headline: string, facts: string[]}} PastGame */

const [LEFT, RIGHT, TOP, BOTTOM] = [36, 308, 12, 104];

/** @type {Reply | null} What the open sheet shows. */
let shown = null;
let asking = 0;
/** The game under review. Empty for the table's latest. */
let reviewed = "";

document.head.append(
  Object.assign(document.createElement("link"), { rel: "stylesheet", href: "review.css" }),
);

/**
 * Asks until the answer is whole, or nobody waits for it any more.
 * @param {import("./dialog.js").Sheet} sheet
 * @param {string} what
 * @param {object} [fields]
 */
async function load(sheet, what, fields) {
  const mine = ++asking;
  if (!isOpen(sheet)) shown = null;
  openDialog(sheet);
  do {
    const reply = await request(what, fields);
    if (mine !== asking) return;
    shown = reply;
    redraw();
  } while (shown.waiting && isOpen(sheet));
}

/** From a turn that is being tried again, it leads back to that turn's game. */
export function openReview(game = state.me.retrying ? reviewed : "", player = "") {
  reviewed = game;
  load(review, "review", { game, player });
}

export function openGames() {
  load(games, "games");
}

/** @param {number} turn */
async function retry(turn) {
  fetchPlay();
  if ((await ask("verb", { verb: "retry", arguments: [`${turn}`] })).ok) closeDialog();
}

/**
 * @param {string} title
 * @param {(reply: Reply) => import("./dom.js").Child} draw
 */
function sheet(title, draw) {
  if (shown?.ok && !shown.waiting) return { title, body: draw(shown) };
  const bar = typeof shown?.progress === "number" && h("progress", { value: shown.progress });
  return { title, body: h("label.working", {}, shown?.waiting ?? shown?.message, bar) };
}

/**
 * @param {Trend} trend
 * @param {string} unit
 * @param {number[]} [marked] The indices of values that get a numbered dot.
 */
function plot({ title, values, low, high, told }, unit, marked = []) {
  /** @param {number} index */
  const x = (index) => LEFT + ((RIGHT - LEFT) * index) / Math.max(1, values.length - 1);
  /** @param {number} value */
  const y = (value) => BOTTOM - ((BOTTOM - TOP) * (value - low)) / (high - low);
  const points = values.map((value, index) => `${x(index)},${y(value)}`).join(" ");
  const levels = [low, (low + high) / 2, high].flatMap((level) => [
    h("line", { x1: LEFT, x2: RIGHT, y1: y(level), y2: y(level) }),
    h("text.level", { x: LEFT - 4, y: y(level) }, `${level}${unit}`),
  ]);
  const dots = marked.map((index, n) =>
    h(
      "g.dot",
      { transform: `translate(${x(index)} ${y(values[index])})` },
      h("circle", { r: 8 }),
      h("text", {}, n + 1),
    ),
  );
  return h(
    "figure.plot",
    { key: title },
    h("figcaption.soft", {}, title),
    h(
      "svg",
      { viewBox: "0 0 320 116", role: "img", "aria-label": told },
      levels,
      h("polygon", { points: `${LEFT},${BOTTOM} ${points} ${RIGHT},${BOTTOM}` }),
      h("polyline", { points }),
      dots.reverse(),
    ),
  );
}

function review() {
  return sheet(t("review"), (reply) => {
    const { title, chances, told, seat } = reply;
    const slips = /** @type {Slip[]} */ (reply.slips);
    const players = /** @type {string[]} */ (reply.players).map((name, n) =>
      button(name, () => openReview(reviewed, name), { "aria-pressed": n === seat }),
    );
    const turns = slips.map(({ number }) => number);
    const items = slips.map(({ number, played, advice }, n) =>
      h(
        "li.slip",
        { key: number },
        h("p", {}, h("span.rank", { "aria-hidden": true }, n + 1), h("b", {}, played)),
        h("p", {}, advice),
        reply.retry && button(reply.retry, () => retry(number), { icon: "turn" }),
      ),
    );
    return [
      plot({ title, values: chances, low: 0, high: 100, told }, "%", turns),
      h("p", { id: "summary" }, reply.summary),
      items.length ? h("ol.slips", {}, items) : h("p", {}, reply.faultless),
      h("div.choices", { role: "group", "aria-label": t("players") }, players),
    ];
  });
}

function games() {
  return sheet(t("your_games"), (reply) => [
    /** @type {Trend[]} */ (reply.trends).map((trend) => plot(trend, "")),
    reply.none && h("p", {}, reply.none),
    /** @type {PastGame[]} */ (reply.games).map(({ game, headline, facts }) =>
      h(
        "button.past",
        { key: game, type: "button", onclick: () => openReview(game) },
        h(
          "span",
          {},
          h("b", {}, headline),
          facts.map((fact) => h("span.soft", {}, fact)),
        ),
        icon("next"),
      ),
    ),
  ]);
}
