"""What four guests cost the laptop that invited them, and how soon they hear of a move.

A solo table on loopback, where a bot plays the laptop's seat and four sockets play as pages do.

- `guests_move_*_ms`: from the `time` of the laptop's own `played` event, with `--json`, until the
  last of the four has read the state with that move. Three games with a chain of 12.
- `guests_preview_p95_ms`: from asking what a move would do until the answer.
- `guests_peak_mb`: the peak resident memory of such a laptop with the full console at 120×40, over
  a game in three languages, after each guest has fetched the art, the replay and the record.
"""

import statistics
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from harness.lan import Laptop
from harness.phone import LINK, Phone, download, fetch
from harness.players import PATIENCE, PROGRAM, Player, megabytes
from harness.terminal import Terminal

GAMES = 3
GUESTS = {"Ada": "en", "Tobin": "en", "Žofie": "cs", "Оля": "uk"}
FLAGS = ("play", "--solo", "--web", "--interface", "127.0.0.1", "--name", "Olga", "--players", "5")
PLAY = ("--auto", "normal", "--pace", "0.1", "--chain", "12")


class TimedPhone(Phone):
    previews: list[float]

    def move(self) -> None:
        time.sleep(0.1)  # One move at a time.
        legal = self["legal"] or {"place": {}}
        for face, options in list(legal["place"].items())[:1]:
            move, start = {"do": "place", "card": face, "at": options[0][:2]}, time.perf_counter()
            self.do("preview", game=legal["game"], number=legal["number"], move=move)
            self.previews.append(1000 * (time.perf_counter() - start))
        if legal["place"] or legal.get("actions"):
            super().move()

    def heard(self, number: int) -> float:
        for frame, arrival in zip(self.frames, self.arrivals, strict=False):
            if frame.get("game") and frame["game"]["number"] > number:
                return arrival
        raise LookupError(f"move {number} never came")


def _seat(link: str) -> list[TimedPhone]:
    guests = [TimedPhone(link, language=language) for language in GUESTS.values()]
    for guest, name in zip(guests, GUESTS, strict=True):
        guest.previews = []
        guest.join(name)
    for guest in guests:
        guest.wait(lambda guest=guest: len(guest["lobby"]["players"]) == 5)
        guest.type("ready")
    return guests


def _timed_game() -> tuple[list[float], list[float]]:
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor() as pool:
        command = [*PROGRAM, *FLAGS, *PLAY, "--json"]
        laptop = Player("Olga", Laptop("127.0.0.1"), Path(folder, "home"), command, PATIENCE)
        try:
            guests = _seat(laptop.wait("lobby")["web"])
            list(pool.map(TimedPhone.play_out, guests))
        finally:
            laptop.kill()
    delays = [
        1000 * (max(guest.heard(move["number"]) for guest in guests) - move["time"])
        for move in laptop.all("played")
    ]
    return delays, [each for guest in guests for each in guest.previews]


def _peak() -> float:
    with (
        tempfile.TemporaryDirectory() as home,
        Terminal(*FLAGS, *PLAY, size=(120, 40), env={"AQUARIUS_HOME": home}) as console,
        ThreadPoolExecutor(len(GUESTS) + 1) as pool,
    ):

        def play(link: str) -> None:
            guests = _seat(link)
            list(pool.map(TimedPhone.play_out, guests))
            for guest, language in zip(guests, GUESTS.values(), strict=True):
                assert fetch(link, f"texts.json?lang={language}")[0] == 200
                for name in guest["end"]["replay"], guest["end"]["record"]:
                    assert download(link, name, language)

        console.until(lambda: LINK.search(console.text))
        played = pool.submit(play, LINK.findall(console.text)[0])
        while not played.done():
            console.read(0.02)
        played.result()
        return megabytes(console.child.pid, "VmHWM")


def measure() -> dict[str, float]:
    games = [_timed_game() for _ in range(GAMES)]
    delays, previews = ([each for game in games for each in game[part]] for part in (0, 1))
    return {
        "guests_move_p50_ms": statistics.median(delays),
        "guests_move_p95_ms": statistics.quantiles(delays, n=20)[-1],
        "guests_preview_p95_ms": statistics.quantiles(previews, n=20)[-1],
        "guests_peak_mb": _peak(),
    }
