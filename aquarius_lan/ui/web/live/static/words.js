// The page's words, and the cards that bear some of them, in this browser's language.

import { useLibrary } from "./art.js";
import { recall } from "./memory.js";

export const words = {
  language: "",
  /** @type {Record<string, string>} */
  languages: {},
  /** @type {Record<string, string>} */
  texts: {},
};

export async function loadWords() {
  const chosen = recall("language");
  const answer = await fetch(`texts.json${chosen ? `?lang=${encodeURIComponent(chosen)}` : ""}`);
  if (!answer.ok) throw new Error(answer.statusText);
  const { art, ...worded } = await answer.json();
  Object.assign(words, worded);
  useLibrary(art);
  document.documentElement.lang = words.language;
}

/**
 * @param {string} key One of those in `texts.py`.
 * @param {Record<string, string | number>} [values]
 */
export function t(key, values = {}) {
  return words.texts[key].replace(/\{(\w+)\}/g, (_, name) => `${values[name]}`);
}
