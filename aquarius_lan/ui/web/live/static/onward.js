// A page that has lost its laptop or its seat asks the table's other laptops whether one of them has
// it now, and goes there. `onward.py` is the other half.

import { address } from "./address.js";
import { fromBase64 } from "./channel.js";
import { recall, remember } from "./memory.js";
import { local, set, state, toast } from "./state.js";
import { t } from "./words.js";

/** @type {import("tweetnacl")} */
const nacl = Reflect.get(window, "nacl");

const EAGER_MS = 200;
const PATIENT_MS = 2000;
/** After this long, the page asks less often, and says what its person can do. */
const HOPE_MS = 6000;
const ANSWER_MS = 3000;

/** @type {import("./wire.js").Door[]} */
let doors = [];
/** @type {Set<string>} The doors whose answers are on their way. */
const asked = new Set();
let lostAt = 0;
let timer = 0;
let going = false;
let arrived = !!address.referral;

if (address.referral && address.language) remember("language", address.language);

/** Call it whenever the page is drawn. */
export function follow() {
  const { me, onward, table } = state;
  if (onward) doors = onward.doors;
  if (!me || me.operator || me.screen) return;
  if (arrived && me.joined) {
    arrived = false;
    toast(t("moved_here", { name: table.laptop }));
  }
  if (me.joined ? local.trouble || local.farewell : doors.length) {
    if (lostAt) return;
    lostAt = performance.now();
    askAround();
  } else if (lostAt) {
    clearTimeout(timer);
    lostAt = 0;
    set({ stranded: false });
  }
}

function askAround() {
  const stranded = performance.now() - lostAt > HOPE_MS;
  timer = setTimeout(askAround, stranded ? PATIENT_MS : EAGER_MS);
  doors.forEach(ask);
  if (stranded !== local.stranded) set({ stranded });
}

/** @param {import("./wire.js").Door} door */
async function ask({ origin, question, key, referral }) {
  if (going || asked.has(origin)) return;
  asked.add(origin);
  const aborter = new AbortController();
  const patience = setTimeout(() => aborter.abort(), ANSWER_MS);
  try {
    const answer = await fetch(`${origin}/onward/${question}`, { signal: aborter.signal });
    const sealed = fromBase64(await answer.text());
    const cut = nacl.secretbox.nonceLength;
    const box = nacl.secretbox.open(sealed.subarray(cut), sealed.subarray(0, cut), fromBase64(key));
    if (!box || going) return;
    going = true;
    const language = recall("language") ? `#lang=${recall("language")}` : "";
    location.replace(`${origin}/#${new TextDecoder().decode(box)}#referral=${referral}${language}`);
  } catch {
    // That laptop has no server, or not this guest.
  } finally {
    clearTimeout(patience);
    asked.delete(origin);
  }
}
