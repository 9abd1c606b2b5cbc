"""How long a move takes to reach all five laptops, beside boardgame.io.

Five `play --json` processes, each in its own network namespace, with their files in the system's
temporary folder, which should be on a real disk. One move is made at a time, after all have printed
the turn. The moves are random placements where there is one: 3 games of up to 65 turns, less the
first 5. Each is timed from its line being written to the player's standard input:

- `shown`: until the last of the five prints `played`, which each does once it has checked the move.
- `move`: until the last prints `move`, which each does once the move is committed and on its disk.

The figures with `wifi` in their names are for a link that delays every frame by 20 ms each way,
which needs tap devices. The others are for a link with no delay.

The peers' folder holds `boardgame-io/latency.js` and its `package.json`. They are copied to a
scratch folder, installed there with npm, and run with five clients and the same delays. The median
of 3 runs counts.
"""

import json
import shutil
import statistics
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

from harness.lan import has_wifi
from harness.players import Party, Player, advance
from harness.wifi import Link

GAMES = 3
WARM_UP = 5
TURNS = 60
WIFI_DELAY_MS = 20


class Timed(NamedTuple):
    """In milliseconds."""

    shown: list[float]
    committed: list[float]
    turn_cpu: float
    """The mean processor time of all five for one turn."""


def _last(players: list[Player], kinds: str, number: int) -> float:
    entered = next(player.entered[number] for player in players if number in player.entered)
    return 1000 * (max(player.wait(kinds, number=number)["time"] for player in players) - entered)


def _game(delay_ms: int) -> Timed:
    with Party(5, link=Link(2 * delay_ms / 1000) if delay_ms else None) as party:
        players = party.seat(5, "--chain", "12")
        advance(players, WARM_UP)
        shown, committed = [], []
        before = sum(player.cpu_seconds() for player in players)
        for number in range(WARM_UP + 1, WARM_UP + TURNS + 1):
            advance(players, 1)
            if players[0].all("end"):
                break
            used = sum(player.cpu_seconds() for player in players) - before
            shown.append(_last(players, "played move", number))
            committed.append(_last(players, "move", number))
        return Timed(shown, committed, 1000 * used / len(shown))


def _aquarius(delay_ms: int) -> dict[str, float]:
    games = [_game(delay_ms) for _ in range(GAMES)]
    figures = {"turn_cpu_ms": statistics.mean(game.turn_cpu for game in games)}
    for name, times in (
        ("shown", [one for game in games for one in game.shown]),
        ("move", [one for game in games for one in game.committed]),
    ):
        figures[f"{name}_p50_ms"] = statistics.median(times)
        figures[f"{name}_p95_ms"] = statistics.quantiles(times, n=20)[-1]
    return figures


def _boardgame_io(peers: Path, delay_ms: int) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as scratch:
        for name in ("latency.js", "package.json"):
            shutil.copyfile(peers / "boardgame-io" / name, Path(scratch, name))
        subprocess.run(["npm", "install", "--silent", "--no-audit"], cwd=scratch, check=True)
        command = ["node", "latency.js", "5", str(delay_ms)]
        runs = [json.loads(subprocess.check_output(command, cwd=scratch)) for _ in range(3)]
    return {
        f"boardgame_io_{key}": statistics.median(run[key] for run in runs)
        for key in ("p50_ms", "p95_ms")
    }


def _on_link(peers: Path | None, delay_ms: int) -> dict[str, float]:
    figures = _aquarius(delay_ms)
    if peers is not None:
        figures |= _boardgame_io(peers, delay_ms)
        for ours, share in ("shown", "p50"), ("shown", "p95"), ("move", "p50"):
            theirs = figures[f"boardgame_io_{share}_ms"]
            figures[f"{ours}_{share}_ratio"] = figures[f"{ours}_{share}_ms"] / theirs
    return figures


def measure(peers: Path | None = None) -> dict[str, float]:
    figures = _on_link(peers, 0)
    if has_wifi():
        figures |= {f"wifi_{name}": it for name, it in _on_link(peers, WIFI_DELAY_MS).items()}
    return figures
