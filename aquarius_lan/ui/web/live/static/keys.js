// Playing by keyboard. Keys go by their place, so they work in any layout. After each step the
// focus goes to where the next one is taken.

import { showAll, steer } from "./camera.js";
import { isOpen } from "./dialog.js";
import { find, findAll } from "./dom.js";
import { choose, confirm, draft, hint, putBack, turnCard } from "./draft.js";
import { peek } from "./hand.js";
import { state } from "./state.js";
import { openTalk } from "./talk.js";

/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const PAN = 80;

/** @type {Record<string, () => void>} */
const KEYS = {
  Escape: putBack,
  KeyR: turnCard,
  KeyH: hint,
  KeyF: showAll,
  KeyG: () => peek(true),
  KeyC: () => {
    openTalk();
    find("#say")?.focus();
  },
};

let typing = false;
let step = "";
/** The player has just walked the focus to where it is, so Enter means what is there. */
let walked = false;

/** Called after every drawing. */
export function leadFocus() {
  const now = JSON.stringify([
    state.legal?.number,
    draft.index,
    draft.action,
    draft.lifted?.from,
    draft.move?.at ?? draft.move,
    !!state.end?.verdict,
  ]);
  const active = document.activeElement;
  if (typing && now !== step && !isOpen() && !(active instanceof HTMLInputElement)) {
    const next =
      find("#confirm") ??
      find("[data-target]") ??
      find(".held[aria-pressed=true]") ??
      find(".verdict");
    (next ?? (state.legal && find("button.held:not(.idle)")))?.focus({ preventScroll: true });
  }
  step = now;
}

/**
 * Left and right go through the choices in order, so that none is out of reach.
 * @param {[number, number]} way
 */
function moveFocus([across, down]) {
  const active = document.activeElement;
  const targets = findAll("[data-target]");
  const all = targets.length && !active?.matches(".held") ? targets : findAll("button.held");
  const from =
    all.find((node) => node === active) ?? all.find((node) => node.matches("[aria-pressed=true]"));
  if (!from) return all[0]?.focus();
  if (across)
    return all[(all.indexOf(from) + across + all.length) % all.length].focus({
      preventScroll: true,
    });
  const here = from.getBoundingClientRect();
  const ahead = all.flatMap((node) => {
    const { x, y } = node.getBoundingClientRect();
    const far = (y - here.y) * down;
    return far > here.height / 2 ? [{ node, cost: far + 3 * Math.abs(x - here.x) }] : [];
  });
  (ahead.sort((one, other) => one.cost - other.cost)[0]?.node ?? targets[0])?.focus({
    preventScroll: true,
  });
}

addEventListener("keydown", (event) => {
  typing = true;
  const { code, key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (isOpen() || (key === "Escape" && event.defaultPrevented)) return;
  if (target instanceof HTMLElement && target.matches("input, .log")) {
    if (key === "Escape") target.blur();
    return;
  }
  if (!find("#board")) return;
  const digit = /^(?:Digit|Numpad)(\d)$/.exec(code);
  const way = ARROWS[key];
  if (way && event.shiftKey) steer(1, undefined, { x: -way[0] * PAN, y: -way[1] * PAN });
  else if (way) moveFocus(way);
  else if (digit) {
    step = "";
    choose((Number(digit[1]) + 9) % 10);
  } else if (["+", "=", "-"].includes(key)) steer(key === "-" ? 0.8 : 1.25);
  else if (code in KEYS) KEYS[code]();
  else return;
  event.preventDefault();
});
addEventListener("keyup", ({ code }) => code === "KeyG" && peek(false));
addEventListener("pointerdown", () => (typing = walked = false), true);
// Enter plays the move that is set up, whichever button was last clicked. It comes before them all.
addEventListener(
  "keydown",
  (event) => {
    const { key, target, repeat } = event;
    if (!["Enter", " ", "Shift"].includes(key)) walked = key === "Tab" || key in ARROWS;
    if (key !== "Enter" || repeat || !draft.move || isOpen()) return;
    if (target instanceof HTMLInputElement || (walked && target instanceof HTMLButtonElement))
      return;
    event.preventDefault();
    event.stopPropagation();
    typing = true;
    confirm();
  },
  true,
);
