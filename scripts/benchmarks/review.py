"""Whether a review's chances are true, whether its losses rank the bots, and how long it takes.

The chances are those of 500 games between mixed levels, 125 each of two to five players, from a
seed that training does not use. Each seat in each position before the last move's result is one
forecast. The calibration error is the plain mean, over ten bins of equal width, of the gap between
the mean forecast and the share that was won. The Brier score is the forecasts' mean squared error.

The guess from the chains knows each seat's goal, and how many panels its chain lacks. It has a
weight for each such number at each size of table, and the chances are in proportion to the weights.
They are the most likely ones for these very games, which favours the guess.

The losses are from games of `easy`, `normal` and `hard` at one table, with a standard error over
the games. The times are the processor's, for games of five: `normal` bots, and `easy` ones, whose
games are the longest. The whole command is timed on the typical record of `verify`.
"""

import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import fmean, median, stdev

from aquarius_lan.bots.judge.review import course_of_chances, review
from aquarius_lan.bots.simulate import traced
from aquarius_lan.engine.rules import DEFAULT_RULES
from aquarius_lan.engine.trace import Trace
from aquarius_lan.fair.log.record import SUFFIX, write
from harness.mixed_games import mixed_game
from scripts.benchmarks.verify import typical

GAMES, RANKED_GAMES, TIMED_GAMES, SEED = 500, 30, 10, -1
RANKED = ("easy", "normal", "hard")

Forecast = tuple[float, float]
"""A chance, and the part of the win that followed."""
_Need = tuple[int, int]
"""The number of seats, and the panels that a seat's chain lacks."""


def _result(trace: Trace) -> list[float]:
    return [(seat in trace.winners) / len(trace.winners) for seat in range(len(trace.players))]


def forecasts(trace: Trace) -> list[Forecast]:
    course = course_of_chances(trace)
    return [pair for chances in course[:-1] for pair in zip(chances, _result(trace), strict=True)]


def guesses_from_chains(traces: Iterable[Trace]) -> list[Forecast]:
    """Luce's model of choice, fitted by Hunter's iteration."""
    positions: list[tuple[tuple[_Need, ...], list[float]]] = []
    for trace in traces:
        seats, chain = len(trace.players), trace.rules.chain
        for state in [trace.start, *(turn.after for turn in trace.turns)][:-1]:
            lengths = map(state.table.longest.__getitem__, state.goals[:seats])
            positions.append((tuple((seats, chain - length) for length in lengths), _result(trace)))
    won = defaultdict[_Need, float](float)
    for needs, result in positions:
        for need, share in zip(needs, result, strict=True):
            won[need] += share
    tables = Counter(tuple(sorted(needs)) for needs, _ in positions)
    weights = dict.fromkeys(won, 1.0)
    for _ in range(200):
        exposure = defaultdict[_Need, float](float)
        for needs, count in tables.items():
            part = count / sum(map(weights.__getitem__, needs))
            for need in needs:
                exposure[need] += part
        weights = {need: won[need] / exposure[need] for need in won}
    return [
        (weights[need] / sum(map(weights.__getitem__, needs)), share)
        for needs, result in positions
        for need, share in zip(needs, result, strict=True)
    ]


def gaps(made: Iterable[Forecast]) -> list[float]:
    """In points, for each bin that is not empty."""
    bins = defaultdict[int, list[float]](list)
    for chance, share in made:
        bins[min(int(chance * 10), 9)].append(chance - share)
    return [100 * abs(fmean(errors)) for errors in bins.values()]


def brier(made: Iterable[Forecast]) -> float:
    return fmean((chance - share) ** 2 for chance, share in made)


def truth(traces: Sequence[Trace]) -> dict[str, float]:
    by_seats = defaultdict[int, list[Forecast]](list)
    for trace in traces:
        by_seats[len(trace.players)] += forecasts(trace)
    made = [forecast for some in by_seats.values() for forecast in some]
    own, chains = brier(made), brier(guesses_from_chains(traces))
    return {
        "review_forecasts": len(made),
        "review_calibration_points": fmean(gaps(made)),
        "review_worst_bin_points": max(gaps(made)),
        **{f"review_calibration_{n}_points": fmean(gaps(some)) for n, some in by_seats.items()},
        "review_brier": own,
        "review_chains_brier": chains,
        "review_brier_ratio": own / chains,
    }


def ranking() -> dict[str, float]:
    losses = defaultdict[str, list[float]](list)
    for number in range(RANKED_GAMES):
        reviewed = review(traced(RANKED, number, SEED, DEFAULT_RULES))
        for seat, name in enumerate(reviewed.players):
            if (loss := reviewed.loss_per_move(seat)) is not None:
                losses[name.split("-")[0]].append(100 * loss)
    figures = {}
    for level in RANKED:
        figures[f"loss_{level}_points"] = fmean(losses[level])
        figures[f"loss_{level}_error"] = stdev(losses[level]) / len(losses[level]) ** 0.5
    easy, normal, hard = (fmean(losses[level]) for level in RANKED)
    return figures | {"loss_least_step_points": min(easy - normal, normal - hard)}


def speed() -> dict[str, float]:
    figures = {}
    for level in "normal", "easy":
        seconds = []
        for number in range(TIMED_GAMES):
            trace, began = traced([level] * 5, number, SEED, DEFAULT_RULES), time.process_time()
            review(trace)
            seconds.append(time.process_time() - began)
        figures[f"review_five_{level}_s"] = median(seconds)
        figures[f"review_five_{level}_most_s"] = max(seconds)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "five" + SUFFIX)
        path.write_bytes(write(typical().record()))
        command = [sys.executable, "-m", "aquarius_lan", "review", "--json", str(path)]
        seconds = []
        for _ in range(3):
            began = time.perf_counter()
            subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
            seconds.append(time.perf_counter() - began)
    return figures | {"review_command_s": median(seconds)}


def measure() -> dict[str, float]:
    return truth([mixed_game(SEED, number) for number in range(GAMES)]) | ranking() | speed()
