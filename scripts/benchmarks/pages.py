"""How quick the live page is: Chromium at 390×664, by touch, in another network namespace.

The clocks run in the page. "Drawn" is the end of the first frame that has the change.

- `page_lobby_ms`: a browser with an empty cache and its processor slowed four times opens the
  link, and its name is entered the moment that the form shows. Until the lobby is drawn; the
  median of five. `page_first_turn_kb` is the most that one of four gets before the first turn,
  headers and the channel's sealed and padded lines included.
- `page_tap_p95_ms`: from lifting the finger until the answer is drawn: a card's legal cells, a
  cell's preview, and the move on its way. Four pages play three games with a chain of 12.
- `page_move_*_ms`: in those games, from the `time` of the laptop's own `played` event until the
  last page has that move in its document. `page_move_drawn_p50_ms` waits for their frames too,
  which four browsers with no graphics card paint on the laptop's own processor.
"""

from __future__ import annotations

import statistics
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from harness.browser import PHONE, Tab, chromium
from harness.guest import CONFIRM, Guest, next_to_play, play_out
from harness.lan import Lan, Laptop
from harness.players import PATIENCE, PROGRAM, Player
from scripts.benchmarks.guests import GUESTS, PLAY

if TYPE_CHECKING:
    from playwright.sync_api import Browser, CDPSession

OPENINGS = 5
GAMES = 3
SLOWER = 4
WINDOW_SECONDS = 2
"""For Chromium to finish its new window, before a link is opened."""
_CLOCKS = """
window.timed = { taps: [], moves: [], heard: 0 };
const drawn = (then) => requestAnimationFrame(() => {
  const channel = new MessageChannel();
  channel.port1.onmessage = () => then(performance.now());
  channel.port2.postMessage(0);
});
window.when = (selector, then) => new MutationObserver((_, observer) => {
  if (!document.querySelector(selector)) return;
  observer.disconnect();
  drawn(then);
}).observe(document, { subtree: true, childList: true, attributes: true });

addEventListener("pointerup", ({ target, timeStamp }) => {
  const answer = target.closest(".target") ? "%s, .cell.taken" : "#page";
  if (target.closest(".game")) when(answer, (now) => timed.taps.push(now - timeStamp));
}, true);

new MutationObserver(() => {
  const move = { placed: Date.now(), number: +document.querySelector(".game")?.dataset.number };
  drawn(() => timed.moves.push({ ...move, drawn: Date.now() }));
}).observe(document, { subtree: true, attributeFilter: ["data-number"] });

const { set } = Object.getOwnPropertyDescriptor(EventSource.prototype, "onmessage");
Object.defineProperty(EventSource.prototype, "onmessage", { set(hear) {
  set.call(this, (event) => {
    hear(event);
    timed.heard += event.data.length + 14; // With the stream's own framing.
  });
} });
""".replace("%s", CONFIRM)
_JOIN_AT_ONCE = """
window.inLobby = new Promise((resolve) => when("#ready", resolve));
when("#name", () => {
  const field = document.querySelector("#name");
  field.value = "Mira";
  field.dispatchEvent(new Event("input"));
  field.form.requestSubmit();
});"""


class UnhurriedGuest(Guest):
    def __init__(self, tab: Tab, session: CDPSession) -> None:
        super().__init__(tab)
        self._session = session
        self._sizes: list[float] = []
        session.on("Network.loadingFinished", lambda n: self._sizes.append(n["encodedDataLength"]))
        session.send("Network.enable")

    def fetched(self) -> float:
        """So far. It counts no further, as that would slow the page."""
        self._session.send("Network.disable")
        return self.screen.run("() => timed.heard") + sum(self._sizes)

    def use(self, selector: str) -> None:
        super().use(selector)
        time.sleep(0.15)  # Looking at the page meanwhile would slow it.


@contextmanager
def _inviting(laptop: Laptop, guests: int) -> Iterator[tuple[Player, str]]:
    flags = ("play", "--solo", "--web", "--json", "--name", "Olga", "--players", str(guests + 1))
    with tempfile.TemporaryDirectory() as folder:
        player = Player("Olga", laptop, Path(folder, "home"), [*PROGRAM, *flags, *PLAY], PATIENCE)
        try:
            yield player, player.wait("lobby")["web"]
        finally:
            player.kill()


@contextmanager
def _phones(
    browser: Browser, link: str, count: int, slower: int, script: str = ""
) -> Iterator[list[Guest]]:
    devices, guests = [browser.new_context(**PHONE) for _ in range(count)], []
    for device in devices:
        tab = Tab(device, "about:blank")
        time.sleep(WINDOW_SECONDS)
        tab.page.add_init_script(_CLOCKS + script)
        session = device.new_cdp_session(tab.page)
        session.send("Emulation.setCPUThrottlingRate", {"rate": slower})
        guests.append(UnhurriedGuest(tab, session))
        tab.page.goto(link)
    yield guests
    for device in devices:
        device.close()


def _opening(browser: Browser, laptop: Laptop) -> float:
    with (
        _inviting(laptop, 1) as (_, link),
        _phones(browser, link, 1, SLOWER, _JOIN_AT_ONCE) as (guest,),
    ):
        return guest.screen.run("() => inLobby")


def _game(browser: Browser, laptop: Laptop):
    """The laptop's moves, each page's clocks, and the most that one fetched before a turn."""
    with (
        _inviting(laptop, len(GUESTS)) as (player, link),
        _phones(browser, link, len(GUESTS), 1) as guests,
    ):
        for guest, name in zip(guests, GUESTS, strict=True):
            guest.join(name)
        for guest in guests:
            guest.use("#ready")
        next_to_play(guests)
        fetched = max(guest.fetched() for guest in guests)
        play_out(guests)
        return player.all("played"), [guest.screen.run("() => timed") for guest in guests], fetched


def _delays(moves: list[dict], pages: list[dict], moment: str) -> list[float]:
    def shown(page: dict, move: dict) -> float:
        return min(each[moment] for each in page["moves"] if each["number"] > move["number"])

    return [max(shown(page, move) for page in pages) - 1000 * move["time"] for move in moves]


def _p95(values: list[float]) -> float:
    return statistics.quantiles(values, n=20, method="inclusive")[-1]


def measure() -> dict[str, float]:
    with Lan(2) as lan, chromium(lan[1]) as browser:
        openings = [_opening(browser, lan[0]) for _ in range(OPENINGS)]
        games = [_game(browser, lan[0]) for _ in range(GAMES)]
    placed, drawn = (
        [delay for moves, pages, _ in games for delay in _delays(moves, pages, moment)]
        for moment in ("placed", "drawn")
    )
    taps = [tap for _, pages, _ in games for page in pages for tap in page["taps"]]
    return {
        "page_lobby_ms": statistics.median(openings),
        "page_first_turn_kb": max(fetched for *_, fetched in games) / 1000,
        "page_tap_p95_ms": _p95(taps),
        "page_move_p50_ms": statistics.median(placed),
        "page_move_p95_ms": _p95(placed),
        "page_move_drawn_p50_ms": statistics.median(drawn),
    }
