// The program's drawings. A drawing enters the document only when it is first used: a browser
// builds a copy of all that each one refers to, which for every face at once takes a phone long.

import { SVG, find, h } from "./dom.js";

export const WIDTH = 90;
export const HEIGHT = 64;
export const BACK = "back";

/** @typedef {{tag: string, attributes: Record<string, string>, inside: (Shape | string)[]}} Shape */

/** @type {{drawings: Record<string, Shape>, cards: Record<string, string>}} */
let library;

/** @param {typeof library} drawn */
export function useLibrary(drawn) {
  library = drawn;
  for (const id of ["#art", "#clips"]) find(id)?.replaceChildren();
}

/** @param {string} id */
function need(id) {
  if (!document.getElementById(id)) {
    const drawing = library.drawings[id];
    // What is not displayed costs no layout, but cannot clip.
    find(drawing.tag === "clipPath" ? "#clips" : "#art")?.append(build(drawing));
  }
  return `#${id}`;
}

/** @type {(shape: Shape | string) => Element | string} */
function build(shape) {
  if (typeof shape === "string") return shape;
  const node = document.createElementNS(SVG, shape.tag);
  for (const [name, value] of Object.entries(shape.attributes)) {
    if (name === "href" || name === "clip-path") need(value.replace(/^.*#|\)$/g, ""));
    node.setAttribute(name, value);
  }
  node.append(...shape.inside.map(build));
  return node;
}

/** @param {string} name A face, an action or the `BACK`. */
export function card(name) {
  const use = h("use", { href: need(library.cards[name]) });
  return h("svg.card", { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, "aria-hidden": true }, use);
}

/** @param {string | null | undefined} element A goal that is not known lies face down. */
export function goal(element) {
  const use = h("use", { href: need(`goal-${element ?? BACK}`) });
  return h("svg.goal", { viewBox: "0 0 48 48", "aria-hidden": true }, use);
}

/**
 * One element's panel, framed, to lie over its card. The wild is all one panel.
 * @param {string} face
 * @param {string} element
 */
export function panel(face, element) {
  const whole = need(library.cards[face]);
  const part = find(`${whole} [data-element="${element}"]`)?.getAttribute("href");
  const corners = part && find(`${part} polygon`)?.getAttribute("points");
  return h(
    "svg.panel",
    { key: element, viewBox: `0 0 ${WIDTH} ${HEIGHT}`, "aria-hidden": true },
    h("use", { href: part ?? whole }),
    h("polygon", { points: corners || `0,0 ${WIDTH},0 ${WIDTH},${HEIGHT} 0,${HEIGHT}` }),
  );
}
