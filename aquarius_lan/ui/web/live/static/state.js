// What the page knows: the program's latest word, and the little that is this screen's own.

import { beforeFrame } from "./dom.js";

/** The order in which the program lists chains. */
export const ELEMENTS = ["E", "A", "F", "W", "S"];

/** Empty until the program has first spoken. */
export const state = /** @type {import("./wire.js").State} */ ({});

/**
 * Whether the program offers this verb just now, with this argument if one is given.
 * @param {string} verb
 * @param {import("./wire.js").Argument} [argument]
 */
export function offered(verb, argument) {
  const choices = state.me.offers[verb];
  return !!choices && (argument === undefined || choices.some(([first]) => first === argument));
}

export const local = {
  /** Why the program cannot be reached just now. */
  trouble: "",
  /** The program's last word, if it will not have this page back. */
  farewell: "",
  /** Neither the program nor another laptop has had this page's seat for a while. */
  stranded: false,
  toast: "",
  /** The goal is being held open. */
  peeking: false,
  /** The finished game that this screen has left for the lobby. */
  doneWith: "",
  /** @type {string[]} The requests and votes that the operator has closed without agreeing. */
  ignored: [],
};

/** Where the log has room to stay open. The style sheet has the same condition. */
export const wide = matchMedia("(min-width: 56rem) and (min-height: 34rem)");

/** @type {() => void} */
let draw = () => {};

/** @param {() => void} how */
export function drawWith(how) {
  draw = how;
}

let due = false;

export function redraw() {
  due = false;
  draw();
}

/** Once for all that comes before the next frame. A hidden page has no frames. */
export function redrawSoon() {
  if (document.hidden) return redraw();
  due = true;
  beforeFrame(drawIfDue);
}

const drawIfDue = () => due && redraw();
document.addEventListener("visibilitychange", drawIfDue);

/** @param {Partial<typeof local>} changes */
export function set(changes) {
  Object.assign(local, changes);
  redraw();
}

let fading = 0;

/** @param {string} words */
export function toast(words) {
  clearTimeout(fading);
  fading = setTimeout(() => set({ toast: "" }), 3000 + 40 * words.length);
  set({ toast: words });
}
