// The first screen: a name is all that it takes.

import { card } from "./art.js";
import { button, wordmark } from "./controls.js";
import { find, h } from "./dom.js";
import { request } from "./link.js";
import { languages } from "./menu.js";
import { redraw, state } from "./state.js";
import { t } from "./words.js";

/** @type {{message?: string, claimable?: boolean}} */
let refusal = {};

/** @param {string} what */
async function send(what, name = /** @type {HTMLInputElement} */ (find("#name")).value.trim()) {
  const reply = await request(what, { name });
  refusal = reply.ok ? {} : reply;
  redraw();
}

/** A screen with the game's name, five of its cards, and little else. @param {...import("./dom.js").Child} content */
export function titleScreen(...content) {
  const fan = ["E", "A", "F", "W", "S"].map((face, n) =>
    h("span", { css: { n: n - 2 } }, card(face)),
  );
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
    send("join");
  };
  const claim = () => send("claim", refusal.claimable ? undefined : (me.claimable ?? ""));
  return titleScreen(
    h("p.lead", {}, t("invited", { name: table.laptop, table: table.name })),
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
      h("p", { id: "refusal", role: "alert" }, me.claiming ?? refusal.message ?? me.removed),
      (refusal.claimable || me.claimable) && !me.claiming && button(t("claim"), claim),
    ),
    h("p.soft", {}, table.trust),
    languages(),
  );
}
