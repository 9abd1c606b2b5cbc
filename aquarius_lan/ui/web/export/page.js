// Shows one frame of the game at a time. Every frame is already in the page, worded and drawn:
// a node with data-frames="3 7" belongs to frames 3 to 7, and one with data-go="5" leads to frame 5.
// Frame n is turn n. After the last turn come the slips, each the position before a marked turn.
"use strict";

const PACE_MS = 1100;
// Safari refuses more than 100 changes of the address in 30 seconds.
const ADDRESS_MS = 350;
/** @param {string} id */
const part = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @param {string} selector */
const all = (selector) => /** @type {HTMLElement[]} */ ([...document.querySelectorAll(selector)]);
/** @param {string | undefined} text */
const numbers = (text) => (text ? text.split(" ").map(Number) : []);

const slider = /** @type {HTMLInputElement} */ (part("slider"));
const [play, felt, log, stage] = ["play", "felt", "log", "stage"].map(part);
const final = Number(slider.max);
const opening = Number(slider.defaultValue);
const slips = numbers(part("replay").dataset.slips);
const turns = [...Array(final + 1).keys(), ...slips];
const addresses = turns.map((turn, n) => `#${n > final ? "before" : "turn"}-${turn}`);
const timed = all("[data-frames]").map((node) => {
  const [first, last] = numbers(node.dataset.frames);
  return { node, first, last };
});
let frame = opening;
let timer = 0;
let resting = 0;

// A slip comes just before its turn.
const ahead = () => turns[frame] + (frame > final ? 0 : 1);

/** @type {Record<string, () => number>} */
const targets = {
  first: () => 0,
  back: () => Math.max(turns[frame] - 1, 0),
  next: () => Math.min(ahead(), final),
  last: () => final,
};
/** @type {Record<string, string>} */
const keys = { Home: "first", ArrowLeft: "back", ArrowRight: "next", End: "last" };

/** The slip of the turn on show, or else the next one, round and round. */
function nextSlip() {
  const found = slips.findIndex((turn) => turn >= turns[frame] + (frame > final ? 1 : 0));
  return final + 1 + Math.max(found, 0);
}

/**
 * Scrolls the box alone: scrollIntoView would also drag the page away from the controls.
 * @param {Element} box
 * @param {Element | null} node
 * @param {number} covered How much of the box's top and left lies under a ruler.
 */
function keepInSight(box, node, covered = 0) {
  if (!node) return;
  const outer = box.getBoundingClientRect();
  const inner = node.getBoundingClientRect();
  if (inner.left < outer.left + covered || inner.right > outer.right) {
    box.scrollLeft += (inner.left + inner.right - outer.left - outer.right) / 2;
  }
  if (inner.top < outer.top + covered || inner.bottom > outer.bottom) {
    box.scrollTop += (inner.top + inner.bottom - outer.top - outer.bottom) / 2;
  }
}

/** @param {number} wanted */
function show(wanted) {
  frame = wanted;
  for (const { node, first, last } of timed) {
    node.toggleAttribute("hidden", frame < first || frame > last);
  }
  for (const node of all("[data-go]")) {
    node.setAttribute("aria-current", Number(node.dataset.go) === turns[frame] ? "step" : "false");
  }
  // Not `disabled`, which would drop the keyboard's focus at either end.
  for (const [id, target] of Object.entries(targets)) {
    part(id).setAttribute("aria-disabled", `${target() === frame}`);
  }
  slider.value = `${turns[frame]}`;
  slider.setAttribute("aria-valuetext", all("#caption > :not([hidden]) .count")[0].textContent);
  const marked = felt.querySelector("#board > :not([hidden]) > rect:last-child:not(.veil)");
  keepInSight(felt, marked, all(".rows")[0].offsetWidth);
  keepInSight(log, log.querySelector("[aria-current=step]"));
  remember();
}

/** Keeps the frame in the address, for a reload, for Back, and for a link to this turn. */
function remember() {
  if (resting || history.state === frame) return;
  history.replaceState(frame, "", addresses[frame]);
  resting = setTimeout(() => {
    resting = 0;
    remember();
  }, ADDRESS_MS);
}

function recall() {
  const named = addresses.indexOf(location.hash);
  // The link to the report has an address of its own, and leaves the frame as it is.
  const wanted = named >= 0 ? named : history.state in turns ? history.state : frame;
  history.replaceState(wanted, "");
  go(wanted);
}

function stop() {
  clearInterval(timer);
  timer = 0;
  play.setAttribute("aria-pressed", "false");
}

/** @param {number} wanted */
function go(wanted) {
  stop();
  show(wanted);
}

/**
 * A step that Back undoes.
 * @param {number} wanted
 */
function jump(wanted) {
  if (wanted === frame) return;
  if (history.state !== frame) history.replaceState(frame, "", addresses[frame]);
  history.pushState(wanted, "", addresses[wanted]);
  go(wanted);
}

function start() {
  show(frame === final ? 0 : ahead());
  if (frame === final) return;
  play.setAttribute("aria-pressed", "true");
  timer = setInterval(() => (frame + 1 === final ? go(final) : show(frame + 1)), PACE_MS);
}

for (const [id, target] of Object.entries(targets)) {
  part(id).addEventListener("click", () => go(target()));
}
if (slips.length) part("next-slip").addEventListener("click", () => jump(nextSlip()));
play.addEventListener("click", () => (timer ? stop() : start()));
slider.addEventListener("input", () => go(Number(slider.value)));

document.addEventListener("click", (event) => {
  const link = event.target instanceof Element && event.target.closest("[data-go]");
  if (!link) return;
  jump(Number(link.getAttribute("data-go")));
  if (link.matches("button")) stage.scrollIntoView({ block: "nearest" });
});

document.addEventListener("keydown", (event) => {
  const target = targets[keys[event.key]];
  if (!target || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  go(target());
});

addEventListener("popstate", recall);
document.documentElement.classList.add("scripted");
recall();
