// The result: who won and with what, that the game was fair, and what to do next.

import { viewLink } from "./address.js";
import { goal } from "./art.js";
import { button, icon } from "./controls.js";
import { openDialog } from "./dialog.js";
import { h } from "./dom.js";
import { fetchFile } from "./files.js";
import { lookBack } from "./later.js";
import { act } from "./link.js";
import { fairness, standings } from "./sheets.js";
import { offered, set, state, toast } from "./state.js";
import { t } from "./words.js";

/**
 * @param {string} record
 * @param {string} game
 */
async function save(record, game) {
  try {
    const href = await fetchFile(record, "application/octet-stream");
    const download = `aquarius-${game.slice(0, 16)}.aquarius`;
    Object.assign(document.createElement("a"), { href, download }).click();
  } catch (error) {
    toast(/** @type {Error} */ (error).message);
  }
}

/**
 * @param {import("./wire.js").Game} game
 * @param {import("./wire.js").End} end
 */
export function ending(
  game,
  { headline, reasons, champion, winners, goals, panels, verdict, record, replay },
) {
  const { me, lobby, table, nextBot } = state;
  const ready = lobby?.players
    .filter((player) => player.ready && !player.bot)
    .map(({ name }) => name);
  const toLobby = () => set({ doneWith: game.id });
  const again = () => {
    if (offered("ready")) act("rematch");
    toLobby();
  };
  return h(
    "section.ending",
    { "aria-label": t("result") },
    h(
      "div.result",
      {},
      panels.length > 0 &&
        h(
          "div.medals",
          {},
          winners.map((seat) => goal(goals[seat])),
        ),
      h(
        "div",
        {},
        h("h2", {}, headline),
        reasons.map((sentence) => h("p", {}, sentence)),
        table.score && h("p.soft", { id: "score" }, table.score),
      ),
    ),
    champion && h("p.champion", {}, icon("cup"), champion),
    verdict
      ? h(
          "button.verdict",
          {
            type: "button",
            is: { fair: verdict.fair, pending: verdict.pending },
            onclick: () => openDialog(fairness),
          },
          icon(verdict.fair || verdict.pending ? "shield" : "warning"),
          h("b", {}, verdict.text),
          h("span", {}, t("details")),
        )
      : h("p.verdict.pending", {}, icon("shield"), game.status),
    nextBot && h("p.soft", { id: "next-bot" }, nextBot.text),
    !!ready?.length && h("p.soft", {}, t("ready_again", { names: ready.join(", ") })),
    !me.screen &&
      h(
        "div.actions",
        {},
        offered("rematch") &&
          button(table.again ? t("new_match") : t("rematch"), again, {
            id: "rematch",
            is: { main: true },
          }),
        offered("review") &&
          button(t("review"), () => lookBack("openReview"), { id: "review", icon: "chart" }),
        lobby && nextBot?.button && button(nextBot.button, () => act("rematch", nextBot.level)),
        lobby && button(t("to_lobby"), toLobby, { id: "to-lobby" }),
        replay &&
          h(
            "a.button",
            { href: viewLink(replay), target: "_blank", rel: "noopener" },
            icon("play"),
            t("replay"),
          ),
        button(t("standings"), () => openDialog(standings), { id: "standings", icon: "cup" }),
        record && button(t("record"), () => save(record, game.id), { id: "record", icon: "save" }),
      ),
  );
}
