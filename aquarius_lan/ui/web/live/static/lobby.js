// Between games: who is here, what will be played, the score, and Ready.

import { goal } from "./art.js";
import { avatar, button, icon, tool, wordmark } from "./controls.js";
import { openDialog } from "./dialog.js";
import { h } from "./dom.js";
import { invitation } from "./invitation.js";
import { act, ask } from "./link.js";
import { bystanders, invite, menuButton } from "./menu.js";
import { openPrimer } from "./primer.js";
import { aboutYou, settings, standings, wins } from "./sheets.js";
import { ELEMENTS, offered, set, state, wide } from "./state.js";
import { talk, talkButton, ticker } from "./talk.js";
import { t } from "./words.js";

const phone = matchMedia("(pointer: coarse)");

/** @typedef {import("./wire.js").Lobby} Lobby */

/** @param {Lobby} lobby */
export function lobbyScreen(lobby) {
  const { me, table, game } = state;
  const best = state.standings.players.filter(({ bot }) => !bot).slice(0, 3);
  return h(
    "main.lobby",
    {},
    h("div.top", {}, wordmark(), talkButton(), menuButton()),
    h(
      "div.gathering",
      { tabindex: 0, role: "group", "aria-labelledby": "table" },
      h("h1", { id: "table" }, t("table_name", { table: table.name })),
      h(
        "div.column",
        {},
        h("ul.guests", { "aria-label": t("players") }, lobby.players.map(guest)),
        bystanders(),
        h(
          "div.actions",
          {},
          (state.invitation || offered("invite")) && button(t("invite"), invite, { icon: "phone" }),
          offered("bot add") &&
            button(t("add_bot"), () => act("bot add"), { id: "add-bot", icon: "bot" }),
          me.claimable &&
            !me.claiming &&
            button(t("played_before"), () => ask("claim", { name: me.claimable })),
          game && button(t("last_game"), () => set({ doneWith: "" }), { icon: "back" }),
        ),
      ),
      h(
        "div.column",
        {},
        h(
          "div.box.aim",
          {},
          h("div.goals", {}, ELEMENTS.map(goal)),
          h("h2", {}, t("aim", { length: lobby.chain })),
          h("p.soft", {}, t("rules", { rules: lobby.rules })),
          lobby.told.length > 0 && h("p.soft", {}, lobby.told.join(" ")),
          !me.operator && phone.matches && h("p.soft", {}, t("stay_awake")),
          table.group && h("p.soft", { id: "group" }, table.group),
          h(
            "div.actions",
            {},
            button(t("how_to_play"), openPrimer, { icon: "book" }),
            table.settings.length > 0 &&
              button(t("settings"), () => openDialog(settings), {
                id: "settings",
                icon: "clock",
              }),
          ),
        ),
        (table.score || best.length > 0) &&
          h(
            "div.box",
            {},
            table.score && h("p", {}, `${table.score} ${table.again}`),
            best.length > 0 &&
              h(
                "p.soft",
                {},
                t("best", { players: best.map((p) => `${p.player} ${p.rating}`).join(", ") }),
              ),
            h(
              "div.actions",
              {},
              button(t("standings"), () => openDialog(standings), { icon: "cup" }),
            ),
          ),
      ),
    ),
    h(
      "div.dock",
      {},
      ticker(),
      h(
        "p.soft",
        { role: "status" },
        me.claiming || me.promise || (offered("unready") && t("waiting")),
      ),
      readiness(),
    ),
    wide.matches && h("div.side", {}, me.operator && invitation(), talk()),
  );
}

function readiness() {
  const props = { id: "ready", key: "ready", is: { main: offered("ready") } };
  if (offered("ready")) return button(t("say_ready"), () => act("ready"), props);
  if (offered("unready")) return button(t("unready"), () => act("unready"), props);
  return (
    offered("sit", "in") && button(t("sit_in"), () => act("sit", "in"), { is: { main: true } })
  );
}

/** @param {import("./wire.js").LobbySeat} player */
function guest(player) {
  const { me } = state;
  const { name, ready, bot, hair } = player;
  const own = name === me.name;
  const facts = [
    own && t("you"),
    bot && t("bot"),
    hair !== null && t("hair_of", { length: hair }),
  ].filter(Boolean);
  return h(
    "li.guest",
    { key: name, is: { ready } },
    avatar(player),
    h("div", {}, h("bdi", {}, name), h("span.soft", {}, facts.join(" · "))),
    wins(name),
    own && tool("pen", t("about_you"), () => openDialog(aboutYou)),
    offered("remove", name) && tool("close", t("remove", { name }), () => act("remove", name)),
    h("span.state", {}, ready && icon("check"), ready ? t("is_ready") : t("not_ready")),
  );
}
