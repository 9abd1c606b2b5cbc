// The program's drawings, each as an image. As elements of the document, their many shapes would be
// styled, laid out and painted for every copy of every card. Nothing in an image can run.

import { h } from "./dom.js";

export const WIDTH = 90;
export const HEIGHT = 64;
export const BACK = "back";

/** @typedef {import("./dom.js").Tree} Tree */

const FONT = "system-ui, Roboto, sans-serif";

/** @type {{drawings: Record<string, string>, cards: Record<string, string>}} */
let library;
/** @type {Map<string, Tree>} */
const images = new Map();

/** @param {typeof library} drawn */
export function useLibrary(drawn) {
  library = drawn;
  images.clear();
}

/** @type {(id: string) => string} */
const filled = (id) => library.drawings[id].replace(/{(.*?)}/g, (_, other) => filled(other));

/**
 * @param {string} id
 * @param {string} size
 */
function source(id, size) {
  const drawing = filled(id);
  const clips = new Set([...drawing.matchAll(/url\(#(.*?)\)/g)].map(([, clip]) => filled(clip)));
  const root = `svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${size}" font-family="${FONT}"`;
  const markup = `<${root}>${[...clips].join("")}${drawing}</svg>`;
  return `data:image/svg+xml,${encodeURIComponent(markup)}`;
}

/** @type {(kind: string, id: string, size: string) => Tree} */
function image(kind, id, size) {
  const tree = images.get(id) ?? h(`i.${kind}`, { picture: source(id, size) });
  images.set(id, tree);
  return tree;
}

/** @param {string} name A face, an action or the `BACK`. */
export const card = (name) => image("card", library.cards[name], `${WIDTH} ${HEIGHT}`);

/** @param {string | null | undefined} element A goal that is not known lies face down. */
export const goal = (element) => image("goal", `goal-${element ?? BACK}`, "48 48");

/**
 * One element's panel, framed, to lie over its card. The wild is all one panel.
 * @param {string} face
 * @param {string} element
 */
export function panel(face, element) {
  const part = library.drawings[library.cards[face]].match(`{(panel-${element}-\\d+)}`)?.[1];
  const points =
    (part && library.drawings[part].match(/points="(.*?)"/)?.[1]) ||
    `0,0 ${WIDTH},0 ${WIDTH},${HEIGHT} 0,${HEIGHT}`;
  const corners = points.split(" ").map((point) => {
    const [x, y] = point.split(",").map(Number);
    return `${(100 * x) / WIDTH}% ${(100 * y) / HEIGHT}%`;
  });
  return h(
    "div.panel",
    { key: element, "aria-hidden": true },
    h("i", { ...card(face).props, css: { shape: `polygon(${corners})` } }),
    h("svg", { viewBox: `0 0 ${WIDTH} ${HEIGHT}` }, h("polygon", { points })),
  );
}
