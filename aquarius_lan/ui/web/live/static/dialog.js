// One sheet at a time over the screen. It has an entry in the history, so that Back closes it and
// does not leave the game. (`<dialog>` would do, but Safari 15.3 and older lack it.)

import { tool } from "./controls.js";
import { find, h } from "./dom.js";
import { redraw } from "./state.js";
import { t } from "./words.js";

/** @typedef {() => {title: string, body: import("./dom.js").Child}} Sheet */

/** @type {Sheet | null} */
let open = null;
/** @type {Element | null} */
let opener = null;
/** The page itself is stepping back from the entry, which takes a moment. */
let steppingBack = false;

/** @param {Sheet} [sheet] Any, unless given. */
export const isOpen = (sheet) => (sheet ? open === sheet : open !== null);

/** @param {Sheet} sheet */
export function openDialog(sheet) {
  if (!open) opener = document.activeElement;
  if (!history.state) history.pushState("sheet", "");
  open = sheet;
  redraw();
  find(".sheet")?.focus();
}

export function closeDialog() {
  if (open && history.state && !steppingBack) {
    steppingBack = true;
    history.back();
  }
  dismiss();
}

function dismiss() {
  if (!open) return;
  open = null;
  redraw();
  if (opener instanceof HTMLElement) opener.focus();
}

export function dialog() {
  if (!open) return null;
  const { title, body } = open();
  /** @param {MouseEvent} event */
  const onclick = (event) => {
    if (event.target === event.currentTarget) closeDialog();
  };
  return h(
    "div.veil",
    { onclick },
    h(
      "div.sheet",
      { key: title, role: "dialog", "aria-modal": true, "aria-labelledby": "title", tabindex: -1 },
      h("div.heading", {}, h("h2", { id: "title" }, title), tool("close", t("close"), closeDialog)),
      h("div.body", { tabindex: 0, role: "group", "aria-labelledby": "title" }, body),
    ),
  );
}

history.replaceState(null, "");
addEventListener("popstate", () => {
  if (!steppingBack) dismiss();
  else if (open) history.pushState("sheet", "");
  steppingBack = false;
});
addEventListener("keydown", (event) => {
  if (!open || event.key !== "Escape") return;
  event.preventDefault();
  closeDialog();
});
addEventListener("focusin", ({ target }) => {
  const sheet = find(".sheet");
  if (sheet && target instanceof Node && !sheet.contains(target)) sheet.focus();
});
