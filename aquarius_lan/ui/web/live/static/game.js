// The screen of a game: the players, the chains, the table, and below it the hand or the result.

import { BACK, card, goal } from "./art.js";
import { cards, marks, rulers } from "./board.js";
import { gestures, showAll } from "./camera.js";
import { avatar, icon, tool } from "./controls.js";
import { find, h } from "./dom.js";
import { draft, hint } from "./draft.js";
import { ending } from "./end.js";
import { goalButton, hand } from "./hand.js";
import { invitation } from "./invitation.js";
import { menuButton } from "./menu.js";
import { aside, prompt } from "./prompt.js";
import { ring } from "./ring.js";
import { wins } from "./sheets.js";
import { ELEMENTS, local, offered, state, wide } from "./state.js";
import { talk, talkButton, ticker } from "./talk.js";
import { t } from "./words.js";

/** @typedef {import("./wire.js").Game} Game */

/** @param {Game} game */
export function gameScreen(game) {
  const { me, end, legal, table } = state;
  return h(
    "main.game",
    { key: game.id, "data-number": game.number, is: { over: !!end, mine: !!legal } },
    h("h1.unseen", {}, `Aquarius: ${table.name}`),
    h("div.top", {}, seats(game), menuButton()),
    chains(game),
    h(
      "section",
      { id: "board", "aria-label": t("table"), onscroll: unscroll },
      ticker(end ? "" : (draft.option && draft.text) || game.last?.text),
      h(
        "div.felt",
        gestures,
        h("div", { id: "room" }),
        cards(game),
        marks(game),
        !end && rulers(game),
      ),
      !game.started && !end && dealing(game),
      ring(game),
      !end && goalButton(),
      h(
        "div.tools",
        {},
        tool("fit", t("show_all"), showAll, { id: "fit" }),
        legal && offered("hint") && tool("hint", t("hint"), hint),
        talkButton(),
      ),
    ),
    h("div.dock", {}, end ? ending(game, end) : [aside(), prompt(game), hand()]),
    (wide.matches || me.screen) &&
      h("div.side", {}, wide.matches && talk(), me.screen && invitation()),
  );
}

/** Without `overflow: clip`, a browser scrolls the board to whatever takes the focus. */
const unscroll = () => find("#board")?.scrollTo(0, 0);

/** @param {Game} game */
function seats({ players, turn }) {
  const { me, end } = state;
  return h(
    "ol.seats",
    { "aria-label": t("players"), is: { many: players.length > 3 } },
    players.map((player, seat) =>
      h(
        "li.seat",
        {
          id: `seat-${seat}`,
          "aria-current": seat === turn && !end,
          title: [player.person, player.note].filter(Boolean).join(", "),
          is: {
            own: seat === me.seat,
            absent: player.presence !== "here",
            winner: end?.winners.includes(seat),
          },
        },
        end?.goals[seat] ? goal(end.goals[seat]) : avatar({ ...player, name: player.person }),
        h("bdi", {}, player.person),
        h(
          "span.facts",
          {},
          end?.goals[seat]
            ? t(end.goals[seat] ?? "")
            : h(
                "span",
                { role: "img", "aria-label": t("cards", { count: player.cards }) },
                icon("cards"),
                player.cards,
              ),
          end && wins(player.person),
          player.note && h("span.note", {}, player.note),
        ),
      ),
    ),
  );
}

/** @param {Game} game */
function chains({ chains: now, chain, pile }) {
  const lengths = draft.option?.[3] ?? now;
  const meters = ELEMENTS.map((element, n) =>
    h(
      `li.chain.${element}`,
      {
        is: {
          changing: lengths[n] !== now[n],
          close: lengths[n] >= chain - 1,
          own: element === (local.peeking ? state.hand?.goal : state.hand?.kept),
        },
        css: { share: Math.min(1, lengths[n] / chain), steps: chain },
      },
      goal(element),
      h("span.element", {}, t(element)),
      h("b", { key: lengths[n] }, lengths[n], h("small", {}, `/${chain}`)),
      h("span.meter"),
    ),
  );
  return h(
    "div.chains",
    {},
    h("ul", { "aria-label": t("chains") }, meters),
    h(
      "p.aim-length",
      { "aria-hidden": true, title: t("aim", { length: chain }) },
      icon("flag"),
      h("b", {}, chain),
    ),
    h("p", { id: "pile" }, card(BACK), h("span.element", {}, t("pile")), h("b", {}, pile)),
  );
}

/** @param {Game} game */
function dealing({ progress }) {
  const backs = [0, 1, 2].map((n) => h("span", { css: { n } }, card(BACK)));
  const bar = h("progress", { value: progress, "aria-label": t("dealing") });
  return h("div.dealing", {}, h("div.shuffle", {}, backs), bar);
}
