// The log and the chat. On a small screen they lie in a sheet, and the newest lines over the table.

import { icon, tool } from "./controls.js";
import { isOpen, openDialog } from "./dialog.js";
import { find, h } from "./dom.js";
import { ask } from "./link.js";
import { redraw, state, wide } from "./state.js";
import { t } from "./words.js";

/** @typedef {import("./wire.js").Line} Line */

const KEPT = 200;
const STRIKING_MS = 8000;
const STRIKING_AT_ONCE = 2;

/** @type {Line[]} */
let lines = [];
/** How many of the others' latest messages have not been on show in the log. */
let unread = 0;
/** @type {Line[]} What was unread when the sheet was opened. */
let marked = [];
/** @type {Line[]} What has just happened, and is on show outside the log. */
let striking = [];
/** What has been typed and not sent. It outlives the field, which each screen makes anew. */
let unsent = "";
/** @type {HTMLInputElement | null} The field that had the focus when it was last on the screen. */
let writing = null;

const field = () => /** @type {HTMLInputElement | null} */ (find("#say"));

/** @param {string} text */
function write(text) {
  unsent = text;
  const shown = field();
  if (shown) shown.value = text;
}

/**
 * Whoever is typing when the screen changes types on. Their letters would else act as keys.
 * @param {() => void} draw
 */
export function keepWriting(draw) {
  const before = field();
  if (before) writing = before === document.activeElement ? before : null;
  draw();
  const after = field();
  if (!writing || !after || after === document.activeElement) return;
  after.focus();
  after.setSelectionRange(writing.selectionStart, writing.selectionEnd);
}

/**
 * @param {Line[]} more
 * @param {boolean} whole They are the log so far, sent to a new connection with new ids.
 * @returns {Line[]} Those that this screen had not had.
 */
export function addLines(more, whole) {
  const had = more.map(({ text }) => text).lastIndexOf(lines[lines.length - 1]?.text);
  const fresh = !whole ? more : had < 0 ? [] : more.slice(had + 1);
  lines = (whole ? more : [...lines, ...more]).slice(-KEPT);
  if (!wide.matches && !isOpen(talkSheet)) unread += fresh.filter(fromOthers).length;
  for (const line of fresh.filter((each) => each.striking)) {
    striking = [...striking, line].slice(-STRIKING_AT_ONCE);
    setTimeout(() => {
      striking = striking.filter((each) => each !== line);
      redraw();
    }, STRIKING_MS);
  }
  return fresh;
}

/** @param {Line} line */
export const fromOthers = (line) => line.kind === "chat" && line.player !== state.me.name;

const unreadLines = () => (unread && !wide.matches ? lines.filter(fromOthers).slice(-unread) : []);

/** @param {Line} line */
const worded = ({ kind, player, text }) =>
  kind === "chat" ? [h("bdi", {}, player), h("span", { dir: "auto" }, text)] : text;

export function talk() {
  /** @param {SubmitEvent} event */
  const onsubmit = async (event) => {
    event.preventDefault();
    const text = unsent.trim();
    write("");
    field()?.focus();
    if (text && !(await ask("say", { text })).ok) write(unsent || text);
  };
  const items = lines.map((line) =>
    h(`li.${line.kind}`, { key: line.id, is: { unread: marked.includes(line) } }, worded(line)),
  );
  return h(
    "div.talk",
    {},
    h("div.log", { role: "group", tabindex: 0, "aria-label": t("talk") }, h("ol", {}, items)),
    !state.me.screen &&
      h(
        "form.line",
        { onsubmit },
        h("input", {
          id: "say",
          value: unsent,
          oninput: () => (unsent = field()?.value ?? ""),
          "aria-label": t("say"),
          placeholder: t("say"),
          autocomplete: "off",
          enterkeyhint: "send",
          maxlength: 500,
        }),
        h("button.tool", { "aria-label": t("send") }, icon("send")),
      ),
  );
}

const talkSheet = () => ({ title: t("talk"), body: talk() });

export function openTalk() {
  marked = unreadLines();
  unread = 0;
  if (!wide.matches) openDialog(talkSheet);
}

export function talkButton() {
  if (wide.matches || state.me.screen) return null;
  const count = unreadLines().length;
  const label = count ? t("unread", { count }) : t("talk");
  return tool("chat", label, openTalk, { id: "chat", "data-count": count || null });
}

/** @param {string} [news] What has just been played, or is about to be. */
export function ticker(news) {
  const chat = unreadLines().pop();
  const asked = [...state.table.claims, ...state.table.votes].map(({ text }) => text);
  const untold = striking.filter(({ text }) => !asked.includes(text));
  return h(
    "div.ticker",
    { is: { chatting: !!chat } },
    chat && h("button.chat", { key: chat.id, type: "button", onclick: openTalk }, worded(chat)),
    news && !striking.some(({ text }) => text.startsWith(news)) && h("p", { key: news }, news),
    untold.map(({ id, text }) => h("p.striking", { key: id }, text)),
  );
}
