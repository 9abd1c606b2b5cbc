// The program's drawings, as images. As elements of the document, their many shapes would be styled,
// laid out and painted for every copy of every card. `art/images.py` is the other half.

import { h } from "./dom.js";

export const WIDTH = 90;
export const HEIGHT = 64;
export const BACK = "back";

/** @typedef {import("./dom.js").Tree} Tree */

const CARD = `0 0 ${WIDTH} ${HEIGHT}`;
const SCENE = "-84 -60 168 120";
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

/** The class that has a drawing as its background. @type {(id: string, box: string) => string} */
const image = (id, box) =>
  once(id, () => {
    const drawing = filled(id);
    const clips = new Set([...drawing.matchAll(/url\(#(.*?)\)/g)].map(([, clip]) => filled(clip)));
    const root = `svg xmlns="http://www.w3.org/2000/svg" viewBox="${box}" font-family="${FONT}"`;
    const markup = `<${root}>${[...clips].join("")}${drawing}</svg>`;
    const style = `background-image:url("data:image/svg+xml,${encodeURIComponent(markup)}")`;
    const [sheet] = document.styleSheets;
    sheet.insertRule(`.${id}{${style}}`, sheet.cssRules.length);
    return id;
  });

/** @type {(face: [layout: number, elements: string], at: number) => Tree} */
const scene = ([layout, elements], at) =>
  h(`i.${image(`scene-${elements[at]}`, SCENE)}`, { style: library.layouts[layout][at].style });

/** @param {string} name A face, an action or the `BACK`. */
export const card = (name) =>
  once(`card ${name}`, () => {
    const face = library.faces[name];
    if (!face) return h(`i.card.${image(library.whole[name], CARD)}`);
    const scenes = library.layouts[face[0]].map((_, at) => scene(face, at));
    return h("i.card", {}, scenes, h(`i.${image(`frame-${face[0]}`, CARD)}`));
  });

/** @param {string | null | undefined} element A goal that is not known lies face down. */
export const goal = (element) =>
  once(`goal ${element}`, () => h(`i.goal.${image(`scene-${element ?? BACK}`, SCENE)}`));

/**
 * One element's panel, framed, to lie over its card. The wild is all one panel.
 * @param {string} name
 * @param {string} element
 */
export function panel(name, element) {
  const face = library.faces[name];
  const at = face?.[1].indexOf(element) ?? 0;
  const all = `0,0 ${WIDTH},0 ${WIDTH},${HEIGHT} 0,${HEIGHT}`;
  const points = face ? library.layouts[face[0]][at].points : all;
  return h(
    "div.panel",
    { key: element, "aria-hidden": true },
    face ? scene(face, at) : h(`i.${image(library.whole[name], CARD)}`),
    h("svg", { viewBox: CARD }, h("polygon", { points })),
  );
}
