// The page's connection to the laptop. A phone that sleeps loses it, at times without being told, so
// silence counts as a close, and waking up asks for a sign of life.

import { address } from "./address.js";
import { Channel } from "./channel.js";
import { recall, remember } from "./memory.js";
import { local, set, toast } from "./state.js";
import { t, words } from "./words.js";

/** @typedef {{ok: boolean, code?: string, message?: string} & Record<string, any>} Reply */

const ANSWER_MS = 1500;
const RETRIES_MS = [0, 300, 700, 1500, 2500];
/** These take at least the 15 minutes for which a laptop that has stopped keeps its lobby. */
const MOST_FAILURES = 370;
const FINAL = ["not_invited", "removed", "replaced", "bad_hello"];

/** @type {Channel | null} */
let channel = null;
/** @type {(message: any) => void} */
let receive = () => {};
/** @type {Map<number, (reply: Reply) => void>} */
const waiting = new Map();
let lastId = 0;
let failures = 0;
let timer = 0;
let welcomed = false;
/** The laptop has closed this page as one tab too many. It returns when somebody turns to it. */
let resting = false;

/** Moves a token for one use into storage: a link's referral, or what version 0.2 has left here. */
function collectOneUseToken() {
  const cookie = document.cookie.match(/(?:^|; )aquarius=([^;]*)/);
  if (cookie) document.cookie = "aquarius=; path=/; max-age=0";
  const stored = recall("token");
  const lasting = stored && /^[0-9a-f]{64}$/.test(stored);
  const once = address.referral ?? (lasting ? null : stored || cookie?.[1]);
  if (once) remember("once", once);
  if (!lasting) remember("token", "");
  if (address.referral) history.replaceState(history.state, "", `#${address.secret}`);
}

/** The page makes its own, so that all its tabs have the same from their first word. */
function token() {
  if (!recall("token")) {
    const bytes = [...crypto.getRandomValues(new Uint8Array(32))];
    remember("token", bytes.map((byte) => byte.toString(16).padStart(2, "0")).join(""));
  }
  return recall("token");
}

collectOneUseToken();

/** @type {Channel | null} The first one opens while the page's words are on their way. */
let early = new Channel();

/** @param {(message: any) => void} [listener] */
export function connect(listener = receive) {
  receive = listener;
  hangUp();
  channel = early && !early.closed ? early : new Channel();
  early = null;
  resting = false;
  channel.onmessage = hear;
  channel.onclose = (wrongLink) => {
    if (wrongLink) set({ farewell: t("wrong_link") });
    retry();
  };
  const { screen } = address;
  const once = recall("once") || null;
  channel.send({ do: "hello", token: token(), once, language: words.language, screen });
}

/** @param {any} message */
function hear(message) {
  if (message.type === "reply") {
    waiting.get(message.id)?.(message);
    waiting.delete(message.id);
  } else if (message.type === "bye") {
    if (message.code === "replaced") remember("token", "");
    resting = message.code === "too_many";
    failures = RETRIES_MS.length;
    set(
      FINAL.includes(message.code) ? { farewell: message.message } : { trouble: message.message },
    );
    retry();
  } else {
    if (message.type === "welcome") {
      welcomed = true;
      failures = 0;
      local.trouble = "";
      if (message.token) remember("once", "");
    }
    receive(message);
  }
}

function hangUp() {
  clearTimeout(timer);
  channel?.close();
  channel = null;
  welcomed = false;
  for (const answer of waiting.values()) answer(offline());
  waiting.clear();
}

function retry() {
  hangUp();
  if (failures > MOST_FAILURES) set({ farewell: t("gone") });
  if (local.farewell || resting) return;
  // The first failure is usually mended before anybody could read about it.
  if (failures > 0 && !local.trouble) set({ trouble: t("reconnecting") });
  timer = setTimeout(() => connect(), RETRIES_MS[Math.min(failures++, RETRIES_MS.length - 1)]);
}

function wake() {
  if (document.hidden || local.farewell || !words.language) return;
  if (!channel) connect();
  else if (welcomed) {
    channel.send({ do: "ping" });
    channel.expect(ANSWER_MS);
  }
}

const offline = () => ({ ok: false, code: "offline", message: t("offline") });

/**
 * @param {string} what
 * @param {object} [fields]
 * @returns {Promise<Reply>}
 */
export function request(what, fields = {}) {
  if (!channel || !welcomed) return Promise.resolve(offline());
  channel.send({ id: ++lastId, do: what, ...fields });
  return new Promise((resolve) => waiting.set(lastId, resolve));
}

/**
 * A request whose refusal the player is told of. One that came too late needs no telling.
 * @param {string} what
 * @param {object} [fields]
 */
export async function ask(what, fields) {
  const reply = await request(what, fields);
  if (!reply.ok && reply.code !== "stale_turn") toast(reply.message ?? "");
  return reply;
}

/**
 * Sends a verb, as a button does.
 * @param {string} verb
 * @param {import("./wire.js").Argument[]} given
 */
export async function act(verb, ...given) {
  const reply = await ask("verb", { verb, arguments: given });
  if (reply.lines?.length) toast(reply.lines.join(" "));
  return reply;
}

document.addEventListener("visibilitychange", wake);
addEventListener("pageshow", wake);
addEventListener("online", wake);
for (const sign of ["focus", "pointerdown"]) addEventListener(sign, () => resting && wake());
addEventListener("pagehide", hangUp);
