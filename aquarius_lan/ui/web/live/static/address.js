// What the link says after its "#", which the browser sends to nobody. People retype links and
// messengers trim them, so case, punctuation and escapes do not count.

const SECRET_LETTERS = 16;
const REFERRAL = /[#&]referral=([0-9a-f]{32})/i;
const LANGUAGE = /[#&]lang=([a-z]+)/i;
const FILE = /[#&]file=([\w-]+\.html)/i;

/** @param {string} fragment */
export function readFragment(fragment) {
  const text = fragment
    .replace(/%(?:25)*([0-9a-f]{2})/gi, (_, code) => String.fromCharCode(parseInt(code, 16)))
    .toLowerCase();
  const letters = text
    .replace(REFERRAL, "")
    .replace(LANGUAGE, "")
    .replace(FILE, "")
    .replace(/[^a-z0-9]/g, "");
  return {
    // No secret has an "l", so none can start with this word.
    secret: letters.replace(/^table/, "").slice(0, SECRET_LETTERS),
    screen: [0, SECRET_LETTERS].some((at) => letters.startsWith("table", at)),
    referral: text.match(REFERRAL)?.[1],
    language: text.match(LANGUAGE)?.[1],
    file: text.match(FILE)?.[1],
  };
}

export const address = readFragment(location.hash);

/** The link to a tab that shows one of the laptop's files. @param {string} name */
export const viewLink = (name) => `view.html#${address.secret}#file=${name}`;
