// The page is drawn whole from the state whenever that changes. It holds no rule of the game: the
// program lists the legal moves, words every sentence, and decides every request.

import { button, tool } from "./controls.js";
import { dialog, isOpen } from "./dialog.js";
import { find, h, patch } from "./dom.js";
import { joinScreen, titleScreen } from "./join.js";
import { play, television } from "./later.js";
import { act, connect } from "./link.js";
import { lobbyScreen } from "./lobby.js";
import { receive } from "./news.js";
import { follow } from "./onward.js";
import { drawWith, local, redraw, set, state, wide } from "./state.js";
import { keepWriting } from "./talk.js";
import "./taps.js";
import { loadWords, t } from "./words.js";

const RETRY_MS = 2000;

function screen() {
  const { me, game, lobby } = state;
  if (local.farewell) {
    return titleScreen(
      h("p.lead", { role: "alert" }, local.farewell),
      button(t("try_again"), () => location.reload()),
    );
  }
  if (state.onward?.moved) return titleScreen(h("p.lead", {}, t("moving")));
  if (me && (!me.joined || me.unnamed)) return joinScreen();
  const playing = game && !(lobby && local.doneWith === game.id);
  const between = me?.screen ? television?.lobbyScreen : lobbyScreen;
  const shown = playing ? play?.gameScreen(game) : lobby && between?.(lobby);
  return shown ?? titleScreen(h("p.lead", {}, t("connecting")));
}

function notices() {
  const { claims = [], votes = [] } = state.table ?? {};
  const asked = [
    ...claims.map(({ name, text }) => ({
      text,
      label: t("allow"),
      verb: "give",
      arguments: [name],
    })),
    ...votes.map((vote) => ({ ...vote, label: t("agree") })),
  ].map((each) => ({ ...each, key: `${each.verb} ${each.arguments}` }));
  const ignored = (local.ignored = local.ignored.filter((key) =>
    asked.some((each) => each.key === key),
  ));
  const questions = asked
    .filter(({ key }) => !ignored.includes(key))
    .map(({ key, text, label, verb, arguments: given }) =>
      h(
        "p",
        { key },
        text,
        button(label, () => act(verb, ...given), { is: { main: true } }),
        tool("close", t("close"), () => set({ ignored: [...ignored, key] })),
      ),
    );
  return h(
    "div.notices",
    { role: "alert" },
    local.trouble && !local.farewell && h("p.trouble", {}, local.trouble),
    local.stranded &&
      local.trouble &&
      h("p.stranded", {}, t("stranded", { name: state.table.laptop })),
    questions,
    local.toast && h("p.toast", { key: local.toast }, local.toast),
  );
}

function draw() {
  const page = find("#page");
  if (!page) return;
  const covered = isOpen() ? { inert: "", "aria-hidden": true } : {};
  patch(page, h("div.screen", covered, screen()), dialog(), notices());
  find("#stuck")?.remove();
  signalTurn(!!state.legal);
  play?.afterDrawing();
  television?.moveOn();
  follow();
}

/** In the tab's title and icon, and round the edge of the screen. @param {boolean} mine */
function signalTurn(mine) {
  const title = mine ? `● ${t("your_turn")} · Aquarius` : "Aquarius";
  if (document.title !== title) document.title = title;
  if (document.body.classList.contains("to-play") === mine) return;
  document.body.classList.toggle("to-play", mine);
  document.body.removeAttribute("data-noticed");
  find("link[rel=icon]")?.setAttribute("href", mine ? "turn.svg" : "icon.svg");
}

async function start() {
  try {
    await loadWords();
  } catch {
    setTimeout(start, RETRY_MS);
    return;
  }
  connect(receive);
  drawWith(() => keepWriting(draw));
  wide.addEventListener("change", redraw);
  redraw();
}

for (const sign of ["pointerdown", "keydown"])
  addEventListener(sign, () => document.body.toggleAttribute("data-noticed", true), true);
addEventListener("hashchange", () => location.reload());
start();
