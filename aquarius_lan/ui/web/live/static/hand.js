// The player's own cards, and the goal, which shows only while it is held or kept in view.

import { BACK, card, goal } from "./art.js";
import { button } from "./controls.js";
import { find, h } from "./dom.js";
import { choose, draft, playable, putBack } from "./draft.js";
import { draggable } from "./drag.js";
import { ask, request } from "./link.js";
import { local, set, state } from "./state.js";
import { t } from "./words.js";

export function hand() {
  if (state.cover) {
    const uncover = button(t("uncover", { name: state.cover.name }), () => ask("uncover"), {
      is: { main: true },
    });
    return h("div.actions", {}, uncover);
  }
  if (!state.hand) return null;
  const { cards, sealed } = state.hand;
  const count = cards.length + sealed;
  // How many cards share a line: under the table of a phone, beside it, and on a wide screen.
  const css = {
    under: count <= 6 ? Math.max(count, 4) : Math.min(8, Math.max(5, Math.ceil(count / 2))),
    beside: Math.max(3, Math.ceil(Math.sqrt(count * 1.5))),
    row: Math.min(12, Math.max(count, 6)),
  };
  return h(
    "div.hand",
    { role: "group", "aria-label": t("hand"), css },
    cards.map((each, index) => {
      const chosen = index === draft.index;
      const face = chosen && !draft.action ? draft.face : each.card;
      const twins = cards.slice(0, index).filter((other) => other.card === each.card).length;
      return h(
        "button.held",
        {
          key: `${each.card} ${twins}`,
          type: "button",
          "aria-label": face === each.card ? each.name : each.turnedName,
          "aria-pressed": chosen,
          "data-card": each.card,
          is: { idle: !!state.legal && !playable(each), spent: chosen && draft.sent },
          onclick: () => (chosen ? putBack() : choose(index)),
          ...draggable(index),
        },
        h(chosen && face !== each.card ? "span.turning" : "span", { key: face }, card(face)),
      );
    }),
    Array.from({ length: sealed }, () => h("span.held.sealed", {}, card(BACK))),
    count === 0 && h("p.soft", {}, t("no_cards")),
  );
}

/** @param {boolean} peeking */
export function peek(peeking) {
  if (peeking === local.peeking || (peeking && !state.hand)) return;
  if (peeking && state.hand?.goalNews) request("saw_goal");
  set({ peeking });
}

export function goalButton() {
  if (!state.hand) {
    local.peeking = false; // Or the next person at a shared screen would find theirs open.
    return null;
  }
  const { goal: element, goalText, ringText, goalNews, kept } = state.hand;
  /** @param {KeyboardEvent} event */
  const onkey = (event) => {
    if (event.key !== " " && event.key !== "Enter") return;
    event.preventDefault();
    peek(event.type === "keydown");
  };
  return h(
    "div.own-goal",
    { is: { open: local.peeking, news: goalNews } },
    h(
      "button",
      {
        id: "goal",
        type: "button",
        "aria-label": kept ? goalText : t("hold_goal"),
        onpointerdown: (/** @type {PointerEvent} */ event) => {
          event.stopPropagation();
          peek(true);
        },
        onkeydown: onkey,
        onkeyup: onkey,
        onblur: () => peek(false),
        oncontextmenu: () => false,
      },
      goal(kept),
    ),
    // A screen reader's press cannot be held, and cannot be told from a finger's.
    h(
      "button.unseen",
      {
        id: "goal-switch",
        type: "button",
        "aria-pressed": local.peeking,
        onclick: () => peek(!local.peeking),
        onblur: () => peek(false),
      },
      t("show_goal"),
    ),
    h(
      "div.peek",
      { role: "status" },
      local.peeking && [goal(element), h("b", {}, goalText), h("i.unseen", {}, ringText)],
      !local.peeking && goalNews && h("span", {}, goalNews),
    ),
  );
}

for (const name of ["pointerup", "pointercancel", "blur"])
  addEventListener(name, ({ target }) => {
    if (target !== find("#goal-switch")) peek(false);
  });
