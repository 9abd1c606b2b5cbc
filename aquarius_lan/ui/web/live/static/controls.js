// The small parts that every screen is made of: icons, buttons, faces of players, the wordmark.

import { h } from "./dom.js";

const ICONS = {
  menu: "M4 7h16M4 12h16M4 17h16",
  close: "M6 6l12 12M18 6L6 18",
  check: "M5 13l4.5 4.5L19 7",
  turn: "M20 12a8 8 0 1 1-3-6.200M18 2v5h-5",
  back: "M15 5l-7 7 7 7",
  next: "M9 5l7 7-7 7",
  chat: "M6 4h12a3 3 0 0 1 3 3v7a3 3 0 0 1-3 3h-6l-5 4v-4H6a3 3 0 0 1-3-3V7a3 3 0 0 1 3-3z",
  send: "M12 20V5M5 11l7-7 7 7",
  hint: "M10 21h4M9 17c0-3-3-4-3-8a6 6 0 0 1 12 0c0 4-3 5-3 8z",
  fit: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
  pen: "M4 20l1-5L16 4l4 4L9 19zM14 6l4 4",
  bell: "M4 17c3-3 1-13 8-13s5 10 8 13zM10 21h4",
  sound: "M4 9v6h4l5 4V5L8 9zM17 8a6 6 0 0 1 0 8",
  book: "M12 6C10 4 6 4 3 5v14c3-1 7-1 9 1c2-2 6-2 9-1V5c-3-1-7-1-9 1v14",
  cup: "M7 4h10v6a5 5 0 0 1-10 0zM7 6H3c0 4 2 5 4 5M17 6h4c0 4-2 5-4 5M12 15v5M8 20h8",
  chart: "M3 17l6-7 4 4 8-9M3 21h18",
  shield: "M12 3l8 3c0 8-2 12-8 15C6 18 4 14 4 6zM9 12l2 2 4-5",
  warning: "M12 3l10 17H2zM12 10v4M12 17v.1",
  play: "M7 4l13 8-13 8z",
  pause: "M8 5v14M16 5v14",
  save: "M12 3v12M7 11l5 5 5-5M4 20h16",
  leave: "M10 4H5v16h5M10 12h11M17 8l4 4-4 4",
  flag: "M5 21V4h14l-3 4.5 3 4.5H5",
  bot: "M7 8h10a3 3 0 0 1 3 3v6a3 3 0 0 1-3 3H7a3 3 0 0 1-3-3v-6a3 3 0 0 1 3-3zM12 8V4M9 13v2M15 13v2",
  phone: "M8 2h8a2 2 0 0 1 2 2v16a2 2 0 0 1-2 2H8a2 2 0 0 1-2-2V4a2 2 0 0 1 2-2zM11 18h2",
  seat: "M7 12V4h10v8M5 12h14v4H5zM7 16v5M17 16v5",
  clock: "M12 3a9 9 0 1 0 .01 0M12 7v5l3 2",
  cards:
    "M6 9h9a2 2 0 0 1 2 2v6a2 2 0 0 1-2 2H5a2 2 0 0 1-2-2v-6a2 2 0 0 1 2-2zM8 5h10a3 3 0 0 1 3 3v6",
};
const LETTERS =
  "M0 30V11a11 11 0 0 1 22 0v19M0 19h22M47 0a15 15 0 1 0 .01 0M50 19l12 12M73 0v19a11 11 0 0 0 22 0V0" +
  "M106 30V11a11 11 0 0 1 22 0v19M106 19h22M139 30V0h11a9 9 0 0 1 0 19h-11m12 0l9 11M171 0v30" +
  "M182 0v19a11 11 0 0 0 22 0V0M233 3c-2-2-5-3-9-3c-12 0-13 12 0 15s12 15 0 15c-4 0-8-1-10-4";

/** @typedef {keyof typeof ICONS} Icon */

/** @type {Map<string, import("./dom.js").Tree>} */
const icons = new Map();

/** @param {Icon} name */
export function icon(name, d = ICONS[name]) {
  const tree =
    icons.get(d) ?? h("svg.icon", { viewBox: "0 0 24 24", "aria-hidden": true }, h("path", { d }));
  icons.set(d, tree);
  return tree;
}

/**
 * @param {string} label
 * @param {() => void} onclick
 * @param {import("./dom.js").Props & {icon?: Icon}} [props]
 */
export function button(label, onclick, { icon: name, ...props } = {}) {
  const all = { key: label, type: "button", onclick, ...props };
  return h("button.button", all, name && icon(name), h("span", {}, label));
}

/**
 * A button that shows only its icon.
 * @param {Icon} name
 * @param {string} label
 * @param {() => void} onclick
 * @param {import("./dom.js").Props} [props]
 */
export function tool(name, label, onclick, props = {}) {
  const all = { key: name, type: "button", "aria-label": label, title: label, onclick, ...props };
  return h("button.tool", all, icon(name));
}

/**
 * Its colours are not the elements', so that nobody takes it for a goal.
 * @param {{name: string, bot?: boolean, face?: string}} player
 */
export function avatar({ name, bot, face }) {
  const letters = [...name];
  const hue = letters.reduce((sum, letter) => (sum * 47 + (letter.codePointAt(0) ?? 0)) % 360, 0);
  const shown = bot ? icon("bot", face) : letters[0]?.toUpperCase();
  return h("span.avatar", { "aria-hidden": true, css: { hue } }, shown);
}

export function wordmark() {
  const layers = [4, 3, 2, 1, 0].map((n) => h("path", { d: LETTERS, css: { n } }));
  return h(
    "svg.wordmark",
    { viewBox: "-5 -5 248 50", role: "img", "aria-label": "Aquarius" },
    layers,
  );
}
