// What can be looked up or asked in a sheet.

import { viewLink } from "./address.js";
import { avatar, button, icon } from "./controls.js";
import { closeDialog, openDialog } from "./dialog.js";
import { find, h } from "./dom.js";
import { act, ask } from "./link.js";
import { offered, state } from "./state.js";
import { t } from "./words.js";

export async function openManual() {
  /** @type {[string, string[]][] | undefined} Each part's title and paragraphs. */
  const rules = (await ask("rules")).rules;
  if (!rules) return;
  const parts = () =>
    rules.map(([title, texts]) => [h("h3", {}, title), ...texts.map((text) => h("p", {}, text))]);
  openDialog(() => ({ title: t("all_rules"), body: parts() }));
}

export function fairness() {
  const verdict = state.end?.verdict;
  return {
    title: t("fairness"),
    body: verdict && [h("h3", {}, verdict.text), verdict.details.map((text) => h("p", {}, text))],
  };
}

/** A player's wins tonight, if any. @param {string} name */
export function wins(name) {
  const count = new Map(Object.entries(state.table.wins)).get(name);
  const label = `${t("won")}: ${count}`;
  return !!count && h("span.wins", { role: "img", "aria-label": label }, icon("cup"), count);
}

export function standings() {
  const { players, notes, page } = state.standings;
  const namesakes = new Map(Object.entries(state.table.namesakes));
  const tonight = Object.entries(state.table.wins).sort((one, other) => other[1] - one[1]);
  /** @type {(title: string, columns: string[], rows: [string, object | undefined, ...(number | string)[]][]) => import("./dom.js").Leaf} */
  const table = (title, columns, rows) =>
    rows.length > 0 &&
    h(
      "table",
      {},
      h(
        "thead",
        {},
        h(
          "tr",
          {},
          [title, ...columns].map((name) => h("th", { scope: "col" }, name)),
        ),
      ),
      h(
        "tbody",
        {},
        rows.map(([name, who, ...figures]) =>
          h(
            "tr",
            {},
            h("th", { scope: "row" }, h("span", {}, avatar({ ...who, name }), h("bdi", {}, name))),
            figures.map((figure) => h("td", {}, figure)),
          ),
        ),
      ),
    );
  /** @type {(title: string, bots: boolean) => import("./dom.js").Leaf} */
  const rated = (title, bots) =>
    table(
      title,
      [t("rating"), t("won"), t("played")],
      players
        .filter(({ bot }) => bot === bots)
        .map((p) => [p.player, p, p.rating, p.won, p.played]),
    );
  /** @param {string} name */
  const seated = (name) => (state.game ?? state.lobby)?.players.find((p) => p.name === name);
  return {
    title: t("standings"),
    body: [
      table(
        t("tonight"),
        [t("won")],
        tonight.map(([name, wins]) => [namesakes.get(name) ?? name, seated(name), wins]),
      ),
      rated(t("all_time"), false),
      rated(t("bots"), true),
      notes && h("p.soft", {}, notes),
      !tonight.length && !players.length && h("p.soft", {}, t("no_games")),
      page &&
        players.length > 0 &&
        h(
          "a.button",
          { href: viewLink(page), target: "_blank", rel: "noopener" },
          icon("cup"),
          t("plotted"),
        ),
    ],
  };
}

export function aboutYou() {
  const { me, lobby } = state;
  const hair = `${lobby?.players.find(({ name }) => name === me.name)?.hair ?? ""}`;
  /** @param {SubmitEvent} event */
  const onsubmit = async (event) => {
    event.preventDefault();
    const [name, length] = ["#name", "#hair"].map((id) =>
      /** @type {HTMLInputElement | null} */ (find(id))?.value.trim(),
    );
    if (name !== me.name && !(await act("name", name ?? "")).ok) return;
    if ((length ?? hair) !== hair && !(await act("hair", length || null)).ok) return;
    closeDialog();
  };
  const form = h(
    "form.fields",
    { onsubmit },
    h(
      "label",
      {},
      t("your_name"),
      h("input", { id: "name", value: me.name, required: true, autocomplete: "nickname" }),
    ),
    offered("hair") &&
      h(
        "label",
        {},
        t("your_hair"),
        h("input", { id: "hair", value: hair, inputmode: "decimal", autocomplete: "off" }),
      ),
    h("button.button.main", {}, t("save")),
  );
  return { title: offered("hair") ? t("about_you") : t("your_name"), body: form };
}

/**
 * Asks before a command that cannot be undone.
 * @param {string} title
 * @param {string[]} consequences
 * @param {() => void} go
 */
export function askFirst(title, consequences, go) {
  const buttons = [button(t("cancel"), closeDialog), button(title, go, { is: { danger: true } })];
  const told = consequences.map((text) => h("p", {}, text));
  openDialog(() => ({ title, body: [told, h("div.actions", {}, buttons)] }));
}

export function settings() {
  const all = state.table.settings;
  /** @param {import("./wire.js").Setting} setting */
  const row = ({ verb, title, note, now, choices }) => [
    h("h3", {}, title),
    h(
      "div.choices",
      { role: "group", "aria-label": title },
      choices.map(({ value, label }) =>
        button(label, () => act(verb, value), { "aria-pressed": value === now }),
      ),
    ),
    note && h("p.soft", {}, note),
  ];
  const rare = all.filter((one) => one.rare).flatMap(row);
  const more = rare.length > 0 && h("details", {}, h("summary", {}, t("more")), rare);
  return { title: t("settings"), body: [all.filter((one) => !one.rare).flatMap(row), more] };
}
