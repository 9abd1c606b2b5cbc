// The bar above the hand: whose turn it is, what to do next, and what the move would bring.

import { card as picture, goal } from "./art.js";
import { button, icon, tool } from "./controls.js";
import { closeDialog, openDialog } from "./dialog.js";
import { h } from "./dom.js";
import {
  actionsOf,
  canTurn,
  choose,
  confirm,
  draft,
  held,
  playable,
  putBack,
  turnCard,
} from "./draft.js";
import { lookBack } from "./later.js";
import { act } from "./link.js";
import { ELEMENTS, offered, state } from "./state.js";
import { t } from "./words.js";

/** What only this player is told: the reason for a hint, or else why their cards are new. */
export function aside() {
  const text = draft.reason || state.me.retrying || state.hand?.news;
  const sign = icon(draft.reason ? "hint" : "cards");
  return text && h("p.aside", { key: text, role: "status" }, sign, text);
}

/** @param {import("./wire.js").Game} game */
export function prompt(game) {
  const { legal, clock } = state;
  const time =
    clock && `${Math.floor(clock.left / 60)}:${`${Math.floor(clock.left % 60)}`.padStart(2, "0")}`;
  return h(
    "div.prompt",
    { is: { mine: !!legal } },
    clock &&
      h(
        "span.clock",
        { role: "timer", is: { short: clock.short && clock.running } },
        icon(clock.running ? "clock" : "pause"),
        time,
      ),
    h("div.saying", {}, saying(game)),
    held() ? moveButtons() : idleButtons(),
  );
}

/** @param {import("./wire.js").Game} game */
function saying(game) {
  const card = held();
  /** @type {(head: string, more?: string) => import("./dom.js").Leaf[]} */
  const lines = (head, more) => [h("b", {}, head), more && h("span", {}, more)];
  if (!card) {
    const { claiming, promise } = state.me;
    if (!state.legal) return lines(game.status, claiming ?? (offered("take") ? "" : promise));
    return lines(
      t("your_turn"),
      state.hand?.cards.some(playable) ? t("pick_card") : t("must_pass"),
    );
  }
  if (!state.legal) return lines(card.name, card.effect || game.status);
  if (!playable(card)) return lines(card.name, t("unplayable"));
  if (draft.option) return gains(game, draft.option);
  const name = draft.action ? t(draft.action) : card.name;
  if (draft.move) return lines(name, draft.text || card.effect);
  if (!draft.action || draft.lifted) return lines(t("pick_cell"), canTurn() ? t("turn_tip") : "");
  if (draft.action === "zap") return lines(name, t("pick_zap"));
  if (draft.action === "move") return lines(name, t("pick_move"));
  return lines(name, draft.action === "rotate-goals" ? t("pick_way") : t("pick_partner"));
}

/**
 * @param {import("./wire.js").Game} game
 * @param {import("./wire.js").Option} option
 */
function gains({ chains }, [, , count, after]) {
  const changes = ELEMENTS.map(
    (element, n) =>
      after[n] !== chains[n] &&
      h(
        "span.gain",
        { role: "img", "aria-label": `${t(element)} ${after[n]}` },
        goal(element),
        h("small", {}, `${chains[n]}→`),
        after[n],
      ),
  );
  return [
    changes.some(Boolean) && h("div.gains", {}, changes),
    count > 0
      ? h("span.extra", {}, t("bonus", { count }))
      : !changes.some(Boolean) && h("span", {}, t("no_change")),
  ];
}

function wildActions() {
  const wild = held();
  /** @param {string} action */
  const pick = (action) => {
    closeDialog();
    choose(draft.index ?? -1, action);
  };
  const cards = (wild ? actionsOf(wild) : []).map((action) =>
    h(
      "button",
      { type: "button", "aria-label": t(action), "data-card": action, onclick: () => pick(action) },
      picture(action),
    ),
  );
  return { title: t("wild_as"), body: h("div.gallery", {}, cards) };
}

function moveButtons() {
  const card = held();
  const asAction = card && !card.effect && !draft.move && actionsOf(card).length > 0;
  return [
    tool("close", t("put_back"), putBack),
    canTurn() && tool("turn", t("turn_card"), turnCard),
    asAction && button(t("as_action"), () => openDialog(wildActions)),
    draft.move &&
      button(t("confirm"), confirm, {
        id: "confirm",
        icon: "check",
        "aria-disabled": draft.sent,
        // A tap gives it no focus, or removing it would lay the page out in the middle of the move.
        onmousedown: () => false,
        is: { main: true },
      }),
  ];
}

function idleButtons() {
  if (state.me.retrying)
    return [button(t("review"), () => lookBack("openReview"), { id: "review", icon: "back" })];
  const take = state.me.menu.find(({ verb }) => verb === "take");
  if (take) {
    return [button(take.label, () => act("take", ...take.arguments), { is: { main: true } })];
  }
  return [
    offered("resume") && button(t("resume"), () => act("resume"), { icon: "play" }),
    offered("nudge") && tool("bell", t("nudge"), () => act("nudge")),
  ];
}
