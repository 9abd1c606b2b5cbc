// All that a player needs only now and then.

import { button, tool } from "./controls.js";
import { closeDialog, openDialog } from "./dialog.js";
import { h } from "./dom.js";
import { invitationSheet } from "./invitation.js";
import { ask, command, connect } from "./link.js";
import { remember } from "./memory.js";
import { openPrimer } from "./primer.js";
import { aboutYou, askFirst, standings } from "./sheets.js";
import { muted, toggleSound } from "./sound.js";
import { redraw, state, toast } from "./state.js";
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
  if (state.invitation || (await ask("type", { line: "invite" })).ok) openDialog(invitationSheet);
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

function menu() {
  const { me, game, end, invitation } = state;
  const running = end ? null : game;
  const playing = running && me.seat !== null;
  /** @type {(label: string, icon: import("./controls.js").Icon, action: () => void) => import("./dom.js").Tree} */
  const item = (label, icon, action) => button(label, action, { icon });
  /** @param {string} line */
  const typed = (line) => () => {
    closeDialog();
    command(line);
  };
  /** @type {(label: string, icon: import("./controls.js").Icon, consequences: (string | false)[], line: string) => import("./dom.js").Tree} */
  const final = (label, icon, consequences, line) =>
    item(label, icon, () => askFirst(label, consequences, line));
  const whose = me.shared && t("whose", { name: me.name });
  const leaving = playing
    ? [whose, t("leave_game_text"), me.shutsOut && t("shuts_out", { names: me.shutsOut })]
    : [t("leave_text")];
  const sound = () => {
    toggleSound();
    redraw();
  };
  const notes = running?.players.filter(({ note }) => note) ?? [];
  const everybody = [
    item(t("how_to_play"), "book", openPrimer),
    item(t("standings"), "cup", () => openDialog(standings)),
    (invitation || me.operator) && item(t("invite"), "phone", invite),
    button(muted() ? t("sound_off") : t("sound_on"), sound, { key: "sound", icon: "sound" }),
  ];
  const people = [
    ...me.takeable.map((seat) =>
      item(t("take_seat", { name: game?.players[seat].person ?? "" }), "seat", () => {
        closeDialog();
        ask("take", { seat });
      }),
    ),
    playing &&
      (running.paused
        ? item(t("resume"), "play", typed("resume"))
        : item(t("pause"), "pause", typed("pause"))),
    running && !playing && item(t("your_name"), "pen", () => openDialog(aboutYou)),
    me.sitsOut
      ? item(t("sit_in"), "seat", typed("sit in"))
      : item(t("sit_out"), "seat", typed("sit out")),
    playing && final(t("resign"), "flag", [whose, t("resign_text")], "resign"),
    // With nobody else to play on for, the operator's leaving is the end of the program.
    (!me.operator || (playing && !running.players.every(({ mine }) => mine))) &&
      final(t("leave"), "leave", leaving, "leave"),
    ...me.successors.map((name) =>
      final(t("hand_on", { name }), "seat", [t("hand_on_text", { name })], `leave ${name}`),
    ),
  ];
  const operator = [
    ...(running?.canSkip ?? []).map((name) =>
      item(t("skip", { name }), "next", typed(`skip ${name}`)),
    ),
    ...(running?.canAdmit ?? []).map((name) =>
      item(t("admit", { name }), "back", typed(`admit ${name}`)),
    ),
    ...(running ? state.table.guests : []).map((name) =>
      final(t("remove", { name }), "close", [t("remove_text", { name })], `remove ${name}`),
    ),
    invitation && item(t("invite_off"), "close", typed("invite off")),
    running && final(t("abandon"), "flag", [t("abandon_text")], "abandon"),
    final(t("quit"), "close", [me.needed && t("needed"), t("quit_text")], "quit"),
  ];
  return {
    title: t("menu"),
    body: [
      h("div.menu", {}, everybody, !me.screen && people, me.operator && operator),
      languages(),
      notes.map(({ person, note }) => h("p.soft", {}, `${person}: ${note}`)),
      bystanders(),
      !me.screen && h("p.soft.keys", {}, t("keys")),
    ],
  };
}
