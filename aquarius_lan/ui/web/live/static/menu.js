// All that a player needs only now and then.

import { button, tool } from "./controls.js";
import { closeDialog, openDialog } from "./dialog.js";
import { h } from "./dom.js";
import { invitationSheet } from "./invitation.js";
import { lookBack } from "./later.js";
import { act, connect } from "./link.js";
import { remember } from "./memory.js";
import { openPrimer } from "./primer.js";
import { aboutYou, askFirst, settings, standings } from "./sheets.js";
import { muted, toggleSound } from "./sound.js";
import { offered, redraw, state, toast } from "./state.js";
import { loadWords, t, words } from "./words.js";

export const menuButton = () => tool("menu", t("menu"), () => openDialog(menu), { id: "menu" });

/** @param {string} code */
async function speak(code) {
  remember("language", code);
  try {
    await loadWords();
  } catch {
    toast(t("offline"));
    return;
  }
  connect();
  redraw();
}

export function languages() {
  const choices = Object.entries(words.languages).map(([code, name]) =>
    button(name, () => speak(code), { lang: code, "aria-pressed": code === words.language }),
  );
  return h("div.choices", { role: "group", "aria-label": t("language") }, choices);
}

export async function invite() {
  if (state.invitation || (await act("invite")).ok) openDialog(invitationSheet);
}

/** Who waits for a seat, and who only watches. */
export function bystanders() {
  const { waiting, watchers } = state.table;
  const watching = watchers.filter((name) => !waiting.includes(name));
  return [
    waiting.length > 0 && h("p.soft", {}, t("queue", { names: waiting.join(", ") })),
    watching.length > 0 && h("p.soft", {}, t("watching", { names: watching.join(", ") })),
  ];
}

/**
 * The button for an entry that the program has put in the menu.
 * @param {import("./wire.js").MenuEntry} entry
 */
function verbButton({ verb, arguments: given, label, icon, consequences, stops }) {
  const go = () => {
    closeDialog();
    act(verb, ...given);
  };
  const asks = consequences.length && !stops;
  return button(label, asks ? () => askFirst(label, consequences, go) : go, { icon });
}

/** Asks which way of stopping is meant, and says what each would do. */
function leaving() {
  const ways = state.me.menu
    .filter(({ stops }) => stops)
    .map((way) =>
      h(
        "div.way",
        { key: way.label },
        verbButton(way),
        h("p.soft", {}, way.consequences.join(" ")),
      ),
    );
  return { title: t("leave"), body: ways };
}

function menu() {
  const { me, game, lobby, invitation } = state;
  const running = me.stage === "end" ? null : game;
  /** @type {(label: string, icon: import("./controls.js").Icon, action: () => void) => import("./dom.js").Tree} */
  const item = (label, icon, action) => button(label, action, { icon });
  const sound = () => {
    toggleSound();
    redraw();
  };
  const notes = running?.players.filter(({ note }) => note) ?? [];
  const everybody = [
    item(t("how_to_play"), "book", openPrimer),
    item(t("standings"), "cup", () => openDialog(standings)),
    !me.screen && item(t("your_games"), "chart", () => lookBack("openGames")),
    (invitation || offered("invite")) && item(t("invite"), "phone", invite),
    button(muted() ? t("sound_off") : t("sound_on"), sound, { key: "sound", icon: "sound" }),
  ];
  const people = [
    // The lobby has buttons of its own for these.
    !lobby && offered("clock") && item(t("settings"), "clock", () => openDialog(settings)),
    !lobby && offered("name") && item(t("your_name"), "pen", () => openDialog(aboutYou)),
  ];
  return {
    title: t("menu"),
    body: [
      h(
        "div.menu",
        {},
        everybody,
        people,
        me.menu.filter(({ stops }) => !stops).map(verbButton),
        me.menu.some(({ stops }) => stops) && item(t("leave"), "leave", () => openDialog(leaving)),
      ),
      languages(),
      notes.map(({ person, note }) => h("p.soft", {}, `${person}: ${note}`)),
      bystanders(),
      !me.screen && h("p.soft.keys", {}, t("keys")),
    ],
  };
}
