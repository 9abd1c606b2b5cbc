"""How many moves a second the engine makes in random games, beside other engines.

Ours is `Dealer.play_any`, which finds every legal move in each turn, as bitboards, and plays one.
`listed` also builds each of those moves as an object, as the other engines do. The others come
from `engines.py` in the peers' folder, which skips any that is not installed here. Three rounds
take turns with the peers, and the medians count.
`simulate` is `simulate --bots easy,easy --jobs 1`, and `all_cores` is the same command without
`--jobs`, the start of its processes included.
"""

import json
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from random import Random

from aquarius_lan.engine.dealer import Dealer
from aquarius_lan.engine.rules import DEFAULT_RULES
from aquarius_lan.engine.waits import Over
from aquarius_lan.ui.cli.jobs import cores
from harness.players import PROGRAM

ROUNDS = 3
GAMES = 3000


def _simulated(games: int, *flags: str) -> float:
    command = [*PROGRAM, "simulate", "--bots", "easy,easy", "--games", str(games), "--seed", "0"]
    summary = json.loads(subprocess.check_output([*command, *flags, "--json"]))
    return float(summary["moves"] / summary["seconds"])


def _random(games: int, play: Callable[[Dealer, Random], None]) -> float:
    rng, moves, began = Random(0), 0, time.perf_counter()
    for _ in range(games):
        dealer = Dealer(DEFAULT_RULES, 2, rng.shuffle)
        while not isinstance(dealer.game.waiting, Over):
            play(dealer, rng)
            moves += 1
    return moves / (time.perf_counter() - began)


def _any(dealer: Dealer, rng: Random) -> None:
    dealer.play_any(rng.random())


def _listed(dealer: Dealer, rng: Random) -> None:
    dealer.play(rng.choice(dealer.legal_moves()))


def measure(peers: Path | None = None) -> dict[str, float]:
    rounds = []
    for _ in range(ROUNDS):
        speeds = {
            "engine": _random(GAMES, _any),
            "listed": _random(GAMES // 4, _listed),
            "simulate": _simulated(GAMES // 3, "--jobs", "1"),
            "all_cores": _simulated(2 * GAMES // 3 * cores()),
        }
        if peers is not None:
            speeds |= json.loads(subprocess.check_output([sys.executable, peers / "engines.py"]))
        rounds.append(speeds)
    medians = {name: statistics.median(speeds[name] for speeds in rounds) for name in rounds[0]}
    figures = {f"{name}_moves_per_s": speed for name, speed in medians.items()}
    figures["simulate_jobs_ratio"] = medians["all_cores"] / medians["simulate"]
    figures["simulate_cores"] = cores()
    if chess := medians.get("python-chess"):
        figures["engine_chess_ratio"] = medians["engine"] / chess
    return figures
