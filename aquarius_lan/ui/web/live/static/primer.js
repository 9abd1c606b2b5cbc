// The rules in four pictures, for somebody who has never played.

import { card, goal, panel } from "./art.js";
import { button } from "./controls.js";
import { closeDialog, openDialog } from "./dialog.js";
import { h } from "./dom.js";
import { recall, remember } from "./memory.js";
import { openManual } from "./sheets.js";
import { ELEMENTS, redraw, state } from "./state.js";
import { t } from "./words.js";

const CHAIN = [
  ["E|W", "W", "W-A", "WFAS"],
  ["S-W", "W", "W/F", "F|E"],
];

let page = 0;

/**
 * @param {string[][]} rows Faces. An empty string is a free cell.
 * @param {string} lit The element whose panels stand out.
 */
function table(rows, lit) {
  const cells = rows
    .flat()
    .map((face, n) =>
      h("span", { css: { n } }, face && [card(face), face.includes(lit) && panel(face, lit)]),
    );
  return h("div.example", { css: { across: rows[0].length } }, cells);
}

const ACTIONS = ["zap", "trade-goals", "move", "trade-hands"];

/** A picture is made only when its page is shown. */
const PAGES = [
  () => {
    const goals = ELEMENTS.map((element, n) =>
      h("span", { css: { n } }, goal(element), t(element)),
    );
    return [h("div.goals", {}, goals), t("goal_title"), t("goal_text")];
  },
  () => [table([["E|F", "F|W"]], "F"), t("match_title"), t("match_text")],
  () => {
    const length = state.lobby?.chain ?? state.game?.chain ?? 0;
    return [table(CHAIN, "W"), t("chain_title", { length }), t("chain_text")];
  },
  () => {
    const cards = ACTIONS.map((name, n) => h("span", { css: { n } }, card(name)));
    return [h("div.gallery", {}, cards), t("action_title"), t("action_text")];
  },
];

function primer() {
  const pages = state.table.actions ? PAGES : PAGES.slice(0, -1);
  page = Math.min(page, pages.length - 1);
  const [picture, title, text] = pages[page]();
  const last = page === pages.length - 1;
  /** @param {number} to */
  const go = (to) => {
    page = to;
    redraw();
  };
  return {
    title: t("how_to_play"),
    body: [
      h(
        "div.primer",
        { "aria-live": "polite" },
        h("div.picture", { key: page, "aria-hidden": true }, picture),
        h("h3", {}, title),
        h("p", {}, text),
      ),
      h(
        "div.dots",
        { "aria-hidden": true },
        pages.map((_, n) => h("i", { is: { here: n === page } })),
      ),
      h(
        "div.actions",
        {},
        page
          ? button(t("back"), () => go(page - 1), { key: "back" })
          : button(t("all_rules"), openManual, { key: "back" }),
        button(last ? t("got_it") : t("next"), last ? closeDialog : () => go(page + 1), {
          key: "on",
          id: "on",
          is: { main: true },
        }),
      ),
    ],
  };
}

export function openPrimer() {
  page = 0;
  remember("taught", "yes");
  openDialog(primer);
}

export function teachFirstTimer() {
  const { me, lobby, game } = state;
  if (me.joined && me.first && !me.screen && (lobby || game) && !recall("taught")) openPrimer();
}
