// Which part of the table is in view. It shows the whole table until the player pans or zooms,
// and from then on moves only as far as it must to keep the play in sight.

import { find, findAll } from "./dom.js";

/** @typedef {{left: number, top: number, right: number, bottom: number}} Box */

const SLOP = 8;
const SMALLEST = 0.15;
const LARGEST = 3;

const view = { x: 0, y: 0, scale: 1 };
/** @type {Box} */
let whole = { left: 0, top: 0, right: 1, bottom: 1 };
let steered = false;
let dragged = false;
/** @type {Element | null} The board, once it has had a frame. */
let placed = null;
/** @type {Map<number, {x: number, y: number}>} */
const fingers = new Map();

/**
 * @param {boolean} glide
 * @param {{left: number, top: number} | null} free
 */
function show(glide, free = room()) {
  // Once all else has been measured, or that would need a new layout.
  queueMicrotask(() => {
    const [board, rulers, views] = [find("#board"), find("#rulers"), findAll(".view")];
    if (!board || !free) return;
    const { x, y, scale } = view;
    const left = Math.max(free.left, x + whole.left * scale);
    const top = Math.max(free.top, y + whole.top * scale);
    for (const [name, value] of Object.entries({ x, y, scale, left, top }))
      rulers?.style.setProperty(`--${name}`, `${value}${name === "scale" ? "" : "px"}`);
    // A new board has been laid out once already, but is not to glide from there.
    board.toggleAttribute("data-gliding", glide && placed === board);
    if (placed !== board) requestAnimationFrame(() => (placed = board));
    for (const { style } of views) style.transform = `translate(${x}px, ${y}px) scale(${scale})`;
    board.toggleAttribute("data-steered", steered);
  });
}

/** The part of the board that nothing lies over, as the style sheet has it. */
function room() {
  const node = find("#room");
  if (!node) return null;
  const { offsetLeft: left, offsetTop: top, offsetWidth: width, offsetHeight: height } = node;
  return { left, top, width, height };
}

/** @param {Box} box All that there is to see. */
export function frame(box = whole, glide = true) {
  whole = box;
  const free = room();
  if (!free) return;
  if (!steered) {
    const [width, height] = [box.right - box.left, box.bottom - box.top];
    const roomy = Math.max(1.15, Math.min(free.width, free.height) / 330);
    view.scale = Math.max(SMALLEST, Math.min(free.width / width, free.height / height, roomy));
    view.x = free.left + free.width / 2 - (box.left + width / 2) * view.scale;
    view.y = free.top + free.height / 2 - (box.top + height / 2) * view.scale;
  }
  show(glide, free);
}

export function showAll() {
  steered = false;
  frame();
}

/** @param {Box[]} boxes The view goes to the one that is nearest. */
export function keepInSight(boxes) {
  const free = steered && room();
  if (!free) return;
  const { x, y, scale } = view;
  const views = boxes.map((box) => ({
    x: clamp(x, free.left - box.left * scale, free.left + free.width - box.right * scale),
    y: clamp(y, free.top - box.top * scale, free.top + free.height - box.bottom * scale),
  }));
  views.sort(
    (one, other) => Math.hypot(one.x - x, one.y - y) - Math.hypot(other.x - x, other.y - y),
  );
  Object.assign(view, views[0]);
  show(true);
}

/**
 * Where a part of the table will be on the screen, once the view has stopped gliding.
 * @param {Box} box
 */
export function onScreen({ left, top, right, bottom }) {
  const { x, y } = find("#board")?.getBoundingClientRect() ?? { x: 0, y: 0 };
  const { scale } = view;
  const [width, height] = [(right - left) * scale, (bottom - top) * scale];
  return new DOMRect(x + view.x + left * scale, y + view.y + top * scale, width, height);
}

/**
 * @param {number} factor
 * @param {{x: number, y: number}} [about] On the screen. The board's middle, unless given.
 * @param {{x: number, y: number}} [shift]
 */
export function steer(factor, about, shift = { x: 0, y: 0 }) {
  const board = find("#board")?.getBoundingClientRect();
  if (!board) return;
  const x = about ? about.x - board.x : board.width / 2;
  const y = about ? about.y - board.y : board.height / 2;
  const scale = clamp(view.scale * factor, SMALLEST, LARGEST);
  /** Some of the table always stays in view. @type {(at: number, low: number, high: number, size: number) => number} */
  const held = (at, low, high, size) =>
    clamp(at, size / 3 - high * scale, (2 * size) / 3 - low * scale);
  view.x = held(
    x + ((view.x - x) * scale) / view.scale + shift.x,
    whole.left,
    whole.right,
    board.width,
  );
  view.y = held(
    y + ((view.y - y) * scale) / view.scale + shift.y,
    whole.top,
    whole.bottom,
    board.height,
  );
  view.scale = scale;
  steered = true;
  show(!about);
}

/** @type {(value: number, low: number, high: number) => number} */
const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

/** The middle of the fingers, and how far apart they are. */
function grip() {
  const [one, other = one] = fingers.values();
  const spread = Math.hypot(one.x - other.x, one.y - other.y);
  return { x: (one.x + other.x) / 2, y: (one.y + other.y) / 2, spread };
}

/** Handlers for the board. */
export const gestures = {
  /** @param {PointerEvent} event */
  onpointerdown(event) {
    if (event.isPrimary) fingers.clear();
    if (event.button === 0) fingers.set(event.pointerId, { x: event.clientX, y: event.clientY });
  },
  /** Chrome would take a quick pan for a fling, and swallow the next tap. @param {TouchEvent} event */
  ontouchmove(event) {
    if (dragged) event.preventDefault();
  },
  /** @param {WheelEvent} event */
  onwheel(event) {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? 16 : 1);
    steer(Math.exp(-pixels / (event.ctrlKey ? 100 : 500)), { x: event.clientX, y: event.clientY });
  },
};

addEventListener("pointermove", (event) => {
  const finger = fingers.get(event.pointerId);
  if (!finger) return;
  dragged ||= Math.hypot(event.clientX - finger.x, event.clientY - finger.y) > SLOP;
  if (!dragged) return;
  const before = grip();
  fingers.set(event.pointerId, { x: event.clientX, y: event.clientY });
  const after = grip();
  const factor = before.spread ? after.spread / before.spread : 1;
  steer(factor, before, { x: after.x - before.x, y: after.y - before.y });
});
for (const name of /** @type {const} */ (["pointerup", "pointercancel"])) {
  addEventListener(name, (event) => {
    fingers.delete(event.pointerId);
    if (!fingers.size) setTimeout(() => (dragged = false));
  });
}
// The end of a pan is no tap on the cell that it happens to end over.
addEventListener("click", (event) => dragged && event.stopPropagation(), true);
addEventListener("resize", () => frame(whole, false));
