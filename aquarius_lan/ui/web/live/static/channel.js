// One sealed connection to the laptop, by plain requests: an event stream down, and one POST at a
// time up. `sealing.py` is the other half, and explains the keys.

import { address } from "./address.js";

/** @type {import("tweetnacl")} */
const nacl = Reflect.get(window, "nacl");

const LABEL = "aquarius-lan page 1";
const STEP = 512;
const LINES_AT_ONCE = 8;
const SILENCE_MS = 12_000;
const OPENING_MS = 5000;
const WRONG_SECRET = 404;
const ENDED = 410;

/** @param {string} text */
const utf8 = (text) => new TextEncoder().encode(text);

/** @param {Uint8Array} bytes */
const toBase64 = (bytes) => btoa(bytes.reduce((all, one) => all + String.fromCharCode(one), ""));

/** @param {string} text */
export function fromBase64(text) {
  const letters = atob(text);
  const bytes = new Uint8Array(letters.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = letters.charCodeAt(at);
  return bytes;
}

/** @param {number} count */
function nonce(count) {
  const bytes = new Uint8Array(nacl.secretbox.nonceLength);
  new DataView(bytes.buffer).setUint32(bytes.length - 4, count);
  return bytes;
}

/** @param {object | null} message Null is the answer to a beat. */
function padded(message) {
  if (!message) return new Uint8Array(0);
  const bytes = utf8(JSON.stringify(message));
  const room = new Uint8Array(Math.ceil(bytes.length / STEP) * STEP).fill(" ".charCodeAt(0));
  room.set(bytes);
  return room;
}

export class Channel {
  /** The stream opens at once. What is sent before that waits for it. */
  constructor() {
    /** @type {(message: any) => void} */
    this.onmessage = () => {};
    /** @type {(wrongLink: boolean) => void} Not called for `close`. */
    this.onclose = () => {};
    this.closed = false;
    /** @type {(object | null)[]} */
    this.unsent = [];
    /** @type {{name: string, up: Uint8Array, down: Uint8Array} | undefined} */
    this.keys = undefined;
    this.sent = this.received = this.timer = 0;
    /** @type {Promise<void> | null} */
    this.posting = null;
    this.aborter = new AbortController();
    this.stream = new EventSource("channel");
    this.stream.onmessage = ({ data }) => this.take(data);
    // The laptop hangs up on a wrong secret, and only its answer to the POST says so.
    this.stream.onerror = async () => {
      this.stream.close();
      if (!this.received) await this.posting;
      this.fail();
    };
    this.own = nacl.box.keyPair();
    this.expect(OPENING_MS);
  }

  /** Gives up unless the laptop is heard from in time. @param {number} delay */
  expect(delay) {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.fail(), delay);
  }

  /** @param {object | null} message */
  send(message) {
    this.unsent.push(message);
    this.post();
  }

  close() {
    this.closed = true;
    clearTimeout(this.timer);
    this.stream.close();
    this.aborter.abort();
  }

  fail(wrongLink = false) {
    if (this.closed) return;
    this.close();
    this.onclose(wrongLink);
  }

  /** @param {string} line */
  take(line) {
    let text;
    try {
      if (!this.keys) return this.agree(line);
      const box = nacl.secretbox.open(fromBase64(line), nonce(this.received++), this.keys.down);
      if (!box) return this.fail();
      text = new TextDecoder().decode(box);
    } catch {
      return this.fail();
    }
    this.expect(SILENCE_MS);
    if (text) this.onmessage(JSON.parse(text));
    else this.send(null);
  }

  /** @param {string} name The laptop's fresh public key. */
  agree(name) {
    const theirs = fromBase64(name);
    const shared = nacl.box.before(theirs, this.own.secretKey);
    const parts = [utf8(LABEL), shared, this.own.publicKey, theirs, utf8(address.secret)];
    const keys = nacl.hash(Uint8Array.from(parts.flatMap((part) => [...part])));
    this.keys = { name, up: keys.subarray(0, 32), down: keys.subarray(32) };
    this.expect(SILENCE_MS);
    this.post();
  }

  post() {
    const { keys } = this;
    if (!keys || this.posting || this.closed || !this.unsent.length) return;
    const lines = this.sent ? [keys.name] : [keys.name, toBase64(this.own.publicKey)];
    for (const message of this.unsent.splice(0, LINES_AT_ONCE))
      lines.push(toBase64(nacl.secretbox(padded(message), nonce(this.sent++), keys.up)));
    this.posting = fetch("channel", {
      method: "POST",
      body: lines.join("\n"),
      // Under the page's own policy, some browsers would not say whose page this is.
      referrerPolicy: "same-origin",
      signal: this.aborter.signal,
    }).then(
      ({ ok, status }) => {
        this.posting = null;
        if (ok) this.post();
        // If the laptop has ended the channel, its last words may still be on their way.
        else if (status !== ENDED) this.fail(status === WRONG_SECRET);
      },
      () => this.fail(),
    );
  }
}
