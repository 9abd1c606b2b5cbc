// The socket to the laptop. A phone that sleeps loses it, at times without being told, so silence
// counts as a close, and waking up asks for a sign of life.

import { recall, remember } from "./memory.js";
import { local, set, toast } from "./state.js";
import { t, words } from "./words.js";

/** @typedef {{ok: boolean, code?: string, message?: string} & Record<string, any>} Reply */

const SILENCE_MS = 12_000;
const ANSWER_MS = 1500;
const OPENING_MS = 5000;
const RETRIES_MS = [0, 300, 700, 1500, 2500];
const FINAL = ["not_invited", "removed", "replaced", "bad_hello"];

/** @type {WebSocket | null} */
let socket = null;
/** @type {(message: any) => void} */
let receive = () => {};
/** @type {Map<number, (reply: Reply) => void>} */
const waiting = new Map();
let lastId = 0;
let failures = 0;
let timer = 0;

/** A cookie outlives a change of the laptop's port, which local storage does not. */
function token() {
  return recall("token") || document.cookie.match(/(?:^|; )aquarius=([^;]+)/)?.[1] || null;
}

/** @param {string} value */
function keepToken(value) {
  remember("token", value);
  document.cookie = `aquarius=${value}; path=/; max-age=${365 * 86400}; SameSite=Strict`;
}

function dial() {
  const address = new URL("socket", location.href);
  address.protocol = address.protocol.replace("http", "ws");
  return new WebSocket(address);
}

/** @type {WebSocket | null} The first one opens while the page's words are on their way. */
let early = dial();

/** @param {(message: any) => void} [listener] */
export function connect(listener = receive) {
  receive = listener;
  hangUp();
  const opened = (socket = early && early.readyState <= WebSocket.OPEN ? early : dial());
  early = null;
  const screen = location.hash === "#table";
  const hello = { do: "hello", token: screen ? null : token(), language: words.language };
  const greet = () => opened.send(JSON.stringify(screen ? { ...hello, screen } : hello));
  if (opened.readyState === WebSocket.OPEN) greet();
  else opened.onopen = greet;
  opened.onmessage = (event) => hear(JSON.parse(event.data));
  opened.onclose = retry;
  after(OPENING_MS, retry);
}

/** @param {any} message */
function hear(message) {
  after(SILENCE_MS, retry);
  if (message.type === "reply") {
    waiting.get(message.id)?.(message);
    waiting.delete(message.id);
  } else if (message.type === "bye") {
    if (message.code === "replaced") keepToken("");
    failures = RETRIES_MS.length;
    set(
      FINAL.includes(message.code) ? { farewell: message.message } : { trouble: message.message },
    );
    retry();
  } else {
    if (message.type === "welcome") {
      failures = 0;
      local.trouble = "";
      if (message.token) keepToken(message.token);
    }
    receive(message);
  }
}

/**
 * @param {number} delay
 * @param {() => void} action
 */
function after(delay, action) {
  clearTimeout(timer);
  timer = setTimeout(action, delay);
}

function hangUp() {
  clearTimeout(timer);
  if (socket) {
    socket.onopen = socket.onmessage = socket.onclose = null;
    socket.close();
    socket = null;
  }
  for (const answer of waiting.values()) answer(offline());
  waiting.clear();
}

function retry() {
  hangUp();
  if (local.farewell) return;
  // The first failure is usually mended before anybody could read about it.
  if (failures > 0 && !local.trouble) set({ trouble: t("reconnecting") });
  after(RETRIES_MS[Math.min(failures++, RETRIES_MS.length - 1)], () => connect());
}

function wake() {
  if (document.hidden || local.farewell || !words.language) return;
  if (!socket) connect();
  else if (socket.readyState === WebSocket.OPEN) {
    socket.send(JSON.stringify({ do: "ping" }));
    after(ANSWER_MS, retry);
  }
}

const offline = () => ({ ok: false, code: "offline", message: t("offline") });

/**
 * @param {string} what
 * @param {object} [fields]
 * @returns {Promise<Reply>}
 */
export function request(what, fields = {}) {
  if (socket?.readyState !== WebSocket.OPEN) return Promise.resolve(offline());
  socket.send(JSON.stringify({ id: ++lastId, do: what, ...fields }));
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
addEventListener("pagehide", hangUp);
