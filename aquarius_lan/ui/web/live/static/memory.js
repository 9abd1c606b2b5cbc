// What this browser remembers between visits. With storage forbidden, it lasts until a reload.

/** @type {Map<string, string | null>} */
const fallback = new Map();

/** Whether something could not be stored, such as the token that leads back to the seat. */
export const forgetful = () => fallback.size > 0;

/** @param {string} key */
export function recall(key) {
  try {
    return localStorage.getItem(`aquarius.${key}`) ?? fallback.get(key) ?? null;
  } catch {
    return fallback.get(key) ?? null;
  }
}

/**
 * @param {string} key
 * @param {string} value
 */
export function remember(key, value) {
  try {
    localStorage.setItem(`aquarius.${key}`, value);
  } catch {
    fallback.set(key, value);
  }
}
