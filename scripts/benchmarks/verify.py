"""How long `verify` takes, and how that grows with the length of a game.

Each figure is of the whole process, `python -m aquarius_lan verify --json RECORD`: the median of
five runs for wall-clock and CPU time, and the peak resident memory. Unix only.

The typical game is the middle one, by the size of its record, of seven seeded games between five
`normal` bots on the default rules. No real deck lasts ten times as long. So the long game has the
largest deck allowed, with Zap in plenty and ten Shuffle Hands, and bots that put off winning; then
players step away and return until its log has ten times as many entries.
"""

import json
import random
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from aquarius_lan import bots
from aquarius_lan.engine.cards import ACTIONS
from aquarius_lan.engine.moves import Move
from aquarius_lan.engine.rules import DEFAULT_RULES, MAX_CHAIN, MAX_DECK, RuleSet
from aquarius_lan.engine.view import View
from aquarius_lan.fair.log.record import SUFFIX, write
from aquarius_lan.fair.log.statements import MotionKind
from harness.fair_table import Table

RUNS = 5

# A child's peak memory starts from its parent's, so a small process stands in between.
_TIMER = """
import json, resource, subprocess, sys, time
began = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
seconds, used = time.perf_counter() - began, resource.getrusage(resource.RUSAGE_CHILDREN)
megabytes = used.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
print(json.dumps([seconds, used.ru_utime + used.ru_stime, megabytes]))
"""


def typical() -> Table:
    rng = random.Random(0)
    games = [
        Table(5, DEFAULT_RULES, seed, lambda view: bots.choose("normal", view, rng)).finish()
        for seed in range(7)
    ]
    return sorted(games, key=lambda table: len(write(table.record())))[len(games) // 2]


def _long(entries: int) -> Table:
    faces = [card for card in DEFAULT_RULES.deck if card not in ACTIONS]
    deck = (["zap"] * 82 + ["shuffle-hands"] * 10 + faces * 2)[:MAX_DECK]
    rng = random.Random(0)

    def dawdle(view: View) -> Move:
        moves = view.legal_moves()
        some = rng.sample(moves, min(len(moves), 4))
        return min(some, key=lambda move: max(view.preview(move).chains.values()) >= MAX_CHAIN)

    table = Table(5, RuleSet("long", tuple(deck), chain=MAX_CHAIN), 0, dawdle).finish()
    while table.match.index < entries:
        table.resolve(MotionKind.AWAY, 4).commit(table.players[4].back(table.match))
    return table


def _figures(name: str, table: Table) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, name + SUFFIX)
        path.write_bytes(write(table.record()))
        command = [sys.executable, "-m", "aquarius_lan", "verify", "--json", str(path)]
        timed = [sys.executable, "-c", _TIMER, *command]
        runs = [json.loads(subprocess.check_output(timed)) for _ in range(RUNS)]
        seconds, cpu, megabytes = map(statistics.median, zip(*runs, strict=True))
        return {
            f"verify_{name}_s": seconds,
            f"verify_{name}_cpu_s": cpu,
            f"verify_{name}_mb": megabytes,
            f"verify_{name}_entries": table.match.index,
            f"verify_{name}_moves": len(table.match.engine.history),
            f"verify_{name}_record_kb": path.stat().st_size / 1000,
        }


def measure() -> dict[str, float]:
    five = typical()
    figures = _figures("five", five) | _figures("long", _long(10 * five.match.index))
    return figures | {
        "verify_long_time_ratio": figures["verify_long_s"] / figures["verify_five_s"],
        "verify_long_memory_ratio": figures["verify_long_mb"] / figures["verify_five_mb"],
    }
