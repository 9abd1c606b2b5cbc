// The television between games: the score or a match's podium, who is here, the queue and the code.
// Only a television fetches this.

import { avatar, icon, wordmark } from "./controls.js";
import { h } from "./dom.js";
import { invitation } from "./invitation.js";
import { bystanders } from "./menu.js";
import { wins } from "./sheets.js";
import { local, set, state } from "./state.js";
import { t } from "./words.js";

const RESULT_MS = 12_000;
const STEPS = 3;

document.head.append(
  Object.assign(document.createElement("link"), { rel: "stylesheet", href: "television.css" }),
);

let ended = "";

/** Nobody holds a television, so it leaves a game's result by itself. Call it after each drawing. */
export function moveOn() {
  const { game, lobby } = state;
  if (!game || !lobby || [ended, local.doneWith].includes(game.id)) return;
  ended = game.id;
  setTimeout(() => set({ doneWith: game.id }), RESULT_MS);
}

/** @param {import("./wire.js").Lobby} lobby */
export function lobbyScreen(lobby) {
  const { table } = state;
  return h(
    "main.between",
    {},
    h(
      "div.company",
      {},
      h("h1", {}, table.decided ? table.target : t("table_name", { table: table.name })),
      table.decided && podium(),
      h("ul.guests", { "aria-label": t("players") }, lobby.players.map(guest)),
      h("p", {}, table.again || table.score || lobby.told.join(" ")),
      bystanders(),
    ),
    h("div.code", {}, wordmark(), invitation()),
  );
}

/** Equal scores stand equally high. */
function podium() {
  const { wins, namesakes } = state.table;
  const scores = Object.entries(wins).sort((one, other) => other[1] - one[1]);
  const labels = new Map(Object.entries(namesakes));
  const least = scores[Math.min(STEPS, scores.length) - 1]?.[1];
  const places = scores.filter(([, won]) => won >= least);
  return h(
    "ol.podium",
    {},
    places.map(([name, won], at) => {
      const place = scores.findIndex(([, other]) => other === won);
      return h(
        "li",
        { is: { first: !place }, css: { place, order: at % 2 ? -at : at } },
        h("bdi", {}, labels.get(name) ?? name),
        h("b", {}, icon("cup"), won),
      );
    }),
  );
}

/** @param {import("./wire.js").LobbySeat} player */
function guest(player) {
  const { name, ready } = player;
  return h(
    "li.guest",
    { key: name, is: { ready } },
    avatar(player),
    h("div", {}, h("bdi", {}, name)),
    wins(name),
    !player.bot &&
      h("span.state", {}, ready && icon("check"), ready ? t("is_ready") : t("not_ready")),
  );
}
