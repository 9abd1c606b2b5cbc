"""How strong the bots are: `python -m scripts.tournament [MATCH ...]`.

In each match the first bot plays the others under the default rules. The first turn goes round the
seats, a shared win is split evenly, and the interval is Wilson's, at 95%. The same seed gives the
same games on any machine; only the time for a move differs.
"""

import argparse
import math
import os
import time
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from random import Random

from aquarius_lan.bots.hard.search import Hard
from aquarius_lan.bots.levels import Strategy, bot_of
from aquarius_lan.bots.simulate import play_game
from aquarius_lan.engine.moves import Move
from aquarius_lan.engine.rules import DEFAULT_RULES
from aquarius_lan.engine.view import View


def _at_random(view: View, rng: Random) -> Move:
    return rng.choice(view.legal_moves())


def _levels(names: str) -> list[Strategy]:
    return [bot_of(name) for name in names.split()]


MATCHES: dict[str, tuple[int, Sequence[Strategy]]] = {
    "easy-random": (300, [bot_of("easy"), _at_random]),
    "novice-easy": (1000, _levels("novice easy")),
    "casual-novice": (1000, _levels("casual novice")),
    "normal-casual": (1000, _levels("normal casual")),
    "sharp-normal": (1000, _levels("sharp normal")),
    "hard-sharp": (300, _levels("hard sharp")),
    "hard-normal": (600, _levels("hard normal")),
    "hard-three-normals": (600, _levels("hard normal normal normal")),
    "hard-unhidden": (1000, [Hard(), Hard(secrecy=0)]),
    "unread-normal": (200, [Hard(reads=False), bot_of("normal")]),
}
"""How many games, and who plays. The last two each take one method away from `hard`."""
_Z = 1.96


@dataclass(frozen=True)
class Result:
    games: int
    won: float
    seconds_a_move: float
    """Processor time of the first bot."""

    @property
    def interval(self) -> tuple[float, float]:
        share, pad = self.won / self.games, _Z**2 / self.games
        middle = (share + pad / 2) / (1 + pad)
        half = math.sqrt(pad * share * (1 - share) + pad**2 / 4) / (1 + pad)
        return middle - half, middle + half

    def __str__(self) -> str:
        low, high = self.interval
        return (
            f"{self.won / self.games:.1%} of {self.games} games ({low:.1%} to {high:.1%}), "
            f"{self.seconds_a_move:.4f} s a move"
        )


def _game(bots: Sequence[Strategy], seed: int, number: int) -> tuple[float, list[float]]:
    seconds = []

    def timed(view: View, rng: Random) -> Move:
        began = time.process_time()
        move = bots[0](view, rng)
        seconds.append(time.process_time() - began)
        return move

    return play_game([timed, *bots[1:]], number, seed, DEFAULT_RULES).shares[0], seconds


def match(bots: Sequence[Strategy], games: int, seed: int, jobs: int) -> Result:
    with ProcessPoolExecutor(jobs) as pool:
        played = list(pool.map(partial(_game, bots, seed), range(games), chunksize=10))
    seconds = [one for _, moves in played for one in moves]
    return Result(games, sum(share for share, _ in played), sum(seconds) / len(seconds))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("matches", nargs="*", metavar="MATCH", help=", ".join(MATCHES))
    parser.add_argument("--games", type=int, help="in place of each match's own number")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    args = parser.parse_args()
    if unknown := set(args.matches) - MATCHES.keys():
        parser.error(f"no such match: {', '.join(unknown)}")
    for name in args.matches or MATCHES:
        games, bots = MATCHES[name]
        print(f"{name}: {match(bots, args.games or games, args.seed, args.jobs)}", flush=True)


if __name__ == "__main__":
    main()
