// Cards are seen to move. The document is always already as it should be: what flies are copies.

import { BACK, card, goal } from "./art.js";
import { boxOf } from "./board.js";
import { onScreen } from "./camera.js";
import { beforeFrame, find, patch } from "./dom.js";

const FLIGHT_MS = 480;
const EASING = "cubic-bezier(.3, .1, .2, 1)";
const still = matchMedia("(prefers-reduced-motion: reduce)");

/**
 * @param {import("./dom.js").Tree} picture
 * @param {Keyframe[]} frames
 * @param {KeyframeAnimationOptions} timing
 */
function animate(picture, frames, timing) {
  // Once all the flights have been measured, or each would need a new layout.
  queueMicrotask(() => {
    const node = document.createElement("div");
    patch(node, picture);
    find("#flights")?.append(node);
    node.animate(frames, { fill: "both", ...timing }).onfinish = () => node.remove();
  });
}

/** A copy is 180 wide, so that it stays sharp. @type {(box: DOMRect, width?: number) => string} */
const over = (box, width = box.width) =>
  `translate(${box.x + box.width / 2 - 90}px, ${box.y + box.height / 2 - 64}px) scale(${width / 180})`;

/** @param {string} selector */
const boxAt = (selector) => find(selector)?.getBoundingClientRect() ?? new DOMRect();
/** @param {number} seat */
const atSeat = (seat) => over(boxAt(`#seat-${seat}`), 36);
/** @param {import("./wire.js").Cell} at */
const atCell = (at) => over(onScreen(boxOf([at])));

/** @type {(name: string, from: string, to: string, delay?: number) => void} */
function fly(name, from, to, delay = 0) {
  const frames = [
    { transform: from, opacity: 0 },
    { opacity: 1, offset: 0.1 },
    { transform: to, opacity: 1 },
  ];
  animate(card(name), frames, { duration: FLIGHT_MS, delay, easing: EASING });
}

/**
 * @param {import("./wire.js").Played} played
 * @param {boolean} previewed Whether the card lay in its place on this screen already.
 */
export function animateMove({ seat, move, card: lifted }, previewed) {
  if (still.matches || !move.at) return;
  const delay = move.do === "place" || previewed ? 0 : 700;
  if (delay) {
    const shown = over(boxAt("#board"), 170);
    const frames = [
      { transform: atSeat(seat), opacity: 0, easing: EASING },
      { transform: shown, opacity: 1, offset: 0.3 },
      { transform: shown, opacity: 1, offset: 0.8 },
      { transform: `${shown} scale(1.2)`, opacity: 0 },
    ];
    animate(card(move.do), frames, { duration: 1000 });
  }
  if (lifted && move.do === "zap") fly(lifted, atCell(move.at), atSeat(seat), delay);
  else if (move.card && !previewed) {
    fly(move.card, move.from ? atCell(move.from) : atSeat(seat), atCell(move.at), delay);
    const landing = { duration: FLIGHT_MS + delay, easing: "step-end" };
    find(`.cell[data-at="${move.at}"]`)?.animate({ opacity: [0, 1] }, landing);
  }
}

/**
 * @param {import("./wire.js").Game} before
 * @param {import("./wire.js").Game} after
 */
export function animateDraws(before, after) {
  if (still.matches || after.pile >= before.pile) return;
  const { last, turn } = after;
  const bonus =
    last && last.number !== before.last?.number ? Array(last.bonus).fill(last.seat) : [];
  const seats = [...bonus, turn].slice(0, before.pile - after.pile).filter((seat) => seat !== null);
  // Each is made only when it starts, since the frame of a move has enough to do.
  seats.forEach((seat, n) => {
    const draw = () => find("#pile") && fly(BACK, over(boxAt("#pile .card")), atSeat(seat));
    setTimeout(() => beforeFrame(draw), 300 + 140 * n);
  });
}

/** @param {string[]} elements The winning goals. */
export function celebrate(elements) {
  if (still.matches) return;
  for (let n = 0; n < 24; n++) {
    const [x, spin] = [Math.random() * innerWidth - 90, Math.random() * 720 - 360];
    const size = `scale(${0.12 + Math.random() * 0.14})`;
    const frames = [
      { transform: `translate(${x}px, -140px) ${size}` },
      { transform: `translate(${x + spin / 4}px, ${innerHeight}px) ${size} rotate(${spin}deg)` },
    ];
    const timing = { duration: 1500 + Math.random() * 900, delay: 400 + n * 45, easing: "ease-in" };
    animate(goal(elements[n % elements.length]), frames, timing);
  }
}
