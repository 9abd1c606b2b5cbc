// Chimes, made on the spot, and vibration. A browser allows both only after a tap, and an iPhone
// never vibrates, so neither is the only sign.

import { recall, remember } from "./memory.js";

/** Pitches in hertz, played one after another. */
const TUNES = {
  card: [196],
  chat: [880],
  turn: [523, 784],
  hurry: [988, 988],
  nudge: [784, 523, 784, 523],
  end: [392, 523, 659, 784, 1047],
};

const CALLS = ["turn", "hurry", "nudge"];
const BUZZ_MS = [200, 100, 200];

/** @type {AudioContext | undefined} */
let audio;
let tapped = false;

export const muted = () => recall("muted") === "yes";

export function toggleSound() {
  remember("muted", muted() ? "no" : "yes");
  chime("turn");
}

/** @param {keyof typeof TUNES} name */
export function chime(name) {
  setTimeout(() => sound(name)); // What is to be seen goes first.
}

/** @param {keyof typeof TUNES} name */
function sound(name) {
  if (tapped && CALLS.includes(name)) navigator.vibrate?.(BUZZ_MS);
  if (audio?.state !== "running" || muted()) return;
  for (const [n, frequency] of TUNES[name].entries()) {
    const start = audio.currentTime + n * 0.11;
    const tone = new OscillatorNode(audio, { type: "triangle", frequency });
    const level = new GainNode(audio, { gain: 0 });
    level.gain.setValueAtTime(0.16, start);
    level.gain.exponentialRampToValueAtTime(0.001, start + (name === "card" ? 0.12 : 0.5));
    tone.connect(level).connect(audio.destination);
    tone.start(start);
    tone.stop(start + 0.5);
  }
}

function allowSound() {
  tapped = true;
  if (muted() || typeof AudioContext === "undefined") return;
  audio ??= new AudioContext();
  audio.resume().catch(() => {});
}

for (const name of ["click", "keydown", "touchend"]) addEventListener(name, allowSound);
// An iPhone stops a page's sound when it locks, and does not always start it again.
document.addEventListener("visibilitychange", () => {
  if (tapped && !document.hidden) allowSound();
});
