// The first screen: a name is all that it takes.

import { card } from "./art.js";
import { button, wordmark } from "./controls.js";
import { find, h } from "./dom.js";
import { request } from "./link.js";
import { forgetful } from "./memory.js";
import { languages } from "./menu.js";
import { redraw, state } from "./state.js";
import { t } from "./words.js";

// The cards' pictures take a slow phone a good while to build, so the form comes first.
const FAN_AFTER_FORM_MS = 250;
const FAN_WHILE_CONNECTING_MS = 1500;
let fanned = false;
let fanning = 0;

/** @type {{message?: string}} */
let refusal = {};

/** @param {string} what */
async function send(what) {
  const field = /** @type {HTMLInputElement} */ (find("#name"));
  if (what !== "withdraw" && !field.reportValidity()) return;
  const name = field.value.trim();
  const fields = state.me.unnamed ? { verb: "name", arguments: [name] } : { name };
  const reply = await request(what, fields);
  refusal = reply.ok ? {} : reply;
  redraw();
}

function spreadFan() {
  fanned = true;
  redraw();
}

/** A screen with the game's name, five of its cards, and little else. @param {...import("./dom.js").Child} content */
export function titleScreen(...content) {
  if (!fanned) {
    clearTimeout(fanning);
    fanning = setTimeout(spreadFan, state.me ? FAN_AFTER_FORM_MS : FAN_WHILE_CONNECTING_MS);
  }
  const faces = fanned ? ["E", "A", "F", "W", "S"] : [];
  const fan = faces.map((face, n) => h("span", { css: { n: n - 2 } }, card(face)));
  return h(
    "main.title",
    {},
    h("div.cover", {}, h("div.fan", {}, fan), h("h1", {}, wordmark())),
    h("div.content", {}, ...content),
  );
}

export function joinScreen() {
  const { me, table } = state;
  /** @param {SubmitEvent} event */
  const onsubmit = (event) => {
    event.preventDefault();
    send(me.unnamed ? "verb" : "join");
  };
  return titleScreen(
    !me.unnamed && h("p.lead", {}, t("invited", { name: table.laptop, table: table.name })),
    h(
      "form.join",
      { onsubmit },
      h("label", { for: "name" }, t("your_name")),
      h(
        "div.line",
        {},
        h("input", {
          id: "name",
          value: me.name,
          required: true,
          autocomplete: "nickname",
          autocapitalize: "words",
          spellcheck: "false",
          enterkeyhint: "go",
          "aria-describedby": "refusal",
        }),
        h("button.button.main", {}, t("join")),
      ),
      h("p", { id: "refusal", role: "alert" }, refusal.message ?? me.removed),
      h("p", { id: "claiming", role: "status" }, me.claiming),
      me.asking
        ? button(t("cancel"), () => send("withdraw"), { id: "withdraw" })
        : !me.unnamed && button(t("played_before"), () => send("claim"), { id: "claim" }),
    ),
    forgetful() && h("p", { id: "forgetful" }, t("forgetful")),
    h("p.soft", {}, table.trust),
    languages(),
  );
}
