// The program's drawings, as images. As elements of the document, their many shapes would be styled,
// laid out and painted for every copy of every card. `art/images.py` is the other half.

import { h } from "./dom.js";

export const WIDTH = 90;
export const HEIGHT = 64;
export const BACK = "back";

/** @typedef {import("./dom.js").Tree} Tree */

const CARD = `0 0 ${WIDTH} ${HEIGHT}`;
const SCENE = "-84 -60 168 120";
const GOAL = "0 0 48 48";
const FONT = "system-ui, Roboto, sans-serif";

/**
 * @type {{drawings: Record<string, string>, whole: Record<string, string>,
 *   layouts: {points: string, style: string}[][],
 *   faces: Record<string, [layout: number, elements: string] | undefined>}}
 */
let library;
/** @type {Map<string, any>} */
const made = new Map();

/** @param {typeof library} drawn */
export function useLibrary(drawn) {
  library = drawn;
  made.clear();
}

/** @type {<T>(name: string, make: () => T) => T} */
function once(name, make) {
  if (!made.has(name)) made.set(name, make());
  return made.get(name);
}

/** @type {(id: string) => string} */
const filled = (id) => library.drawings[id].replace(/{(.*?)}/g, (_, other) => filled(other));

/** A drawing as the style of a background. @type {(id: string, box: string) => string} */
const image = (id, box) =>
  once(id, () => {
    const drawing = filled(id);
    const clips = new Set([...drawing.matchAll(/url\(#(.*?)\)/g)].map(([, clip]) => filled(clip)));
    const root = `svg xmlns="http://www.w3.org/2000/svg" viewBox="${box}" font-family="${FONT}"`;
    const markup = `<${root}>${[...clips].join("")}${drawing}</svg>`;
    return `background-image:url("data:image/svg+xml,${encodeURIComponent(markup)}")`;
  });

/** @type {(element: string, shape: {style: string}) => Tree} */
const scene = (element, { style }) => h("i", { style: style + image(`scene-${element}`, SCENE) });

/** @param {string} name A face, an action or the `BACK`. */
export const card = (name) =>
  once(`card ${name}`, () => {
    const face = library.faces[name];
    if (!face) return h("i.card", { style: image(library.whole[name], CARD) });
    const [layout, elements] = face;
    const scenes = library.layouts[layout].map((shape, at) => scene(elements[at], shape));
    return h("i.card", {}, scenes, h("i", { style: image(`frame-${layout}`, CARD) }));
  });

/** @param {string | null | undefined} element A goal that is not known lies face down. */
export const goal = (element) =>
  once(`goal ${element}`, () => h("i.goal", { style: image(`goal-${element ?? BACK}`, GOAL) }));

/**
 * One element's panel, framed, to lie over its card. The wild is all one panel.
 * @param {string} name
 * @param {string} element
 */
export function panel(name, element) {
  const face = library.faces[name];
  const shape = face && library.layouts[face[0]][face[1].indexOf(element)];
  const points = shape?.points ?? `0,0 ${WIDTH},0 ${WIDTH},${HEIGHT} 0,${HEIGHT}`;
  return h(
    "div.panel",
    { key: element, "aria-hidden": true },
    shape ? scene(element, shape) : h("i", card(name).props),
    h("svg", { viewBox: CARD }, h("polygon", { points })),
  );
}
