"""Trains the network that gives a review its chances. It needs NumPy (the `train` extra).

    python -m scripts.train_judge play 1.npz --seed 1
    python -m scripts.train_judge play 2.npz --seed 2
    python -m scripts.train_judge fit 1.npz 2.npz --output aquarius_lan/bots/judge/weights.json

`play` notes every position of games between bots of mixed levels, with all cards open. `fit` learns
who wins from them. The same seeds give the same games for as long as the bots stay as they are.
Measure the outcome with `python -m scripts.benchmark review`, whose games have a seed below 0, and
raise `VERSION` in `bots/judge/review.py`.
"""

import argparse
from pathlib import Path

import numpy as np

from aquarius_lan.bots.hard.perceptron import Perceptron
from aquarius_lan.bots.judge.chances import Model
from aquarius_lan.engine.rules import MAX_SEATS
from harness.mixed_games import mixed_game
from scripts.training import AdamW, Array, as_perceptron

UNITS = 22
TRUST = 0.8
"""TD(λ): how much of a position's label is the game's later course, and not the next estimate."""
EPOCHS, BATCH, RATE, DECAY = 20, 512, 0.004, 0.1


def play(path: Path, games: int, seed: int) -> None:
    """Saves the features by position and seat. Only a game's last position has a result."""
    features, results = [], []
    for number in range(games):
        trace = mixed_game(seed, number)
        seats = len(trace.players)
        model = Model(trace.rules, seats)
        states = [(trace.start, seats - 1), *((turn.after, turn.seat) for turn in trace.turns)]
        for state, mover in states[:-1]:
            rows = model.describe(state, mover)
            position = np.zeros((MAX_SEATS, len(rows[0])), np.int8)
            position[list(rows)] = list(rows.values())
            features.append(position)
            results.append([np.nan] * MAX_SEATS)
        results[-1] = [(seat in trace.winners) / len(trace.winners) for seat in range(MAX_SEATS)]
    np.savez_compressed(path, features=features, results=np.array(results, np.float32))


def _chances(weights: list[Array], x: Array) -> tuple[Array, Array]:
    """By position and seat, and the units. The first feature is 1, or 0 for an empty seat."""
    hidden, out, linear = weights
    rows = x.reshape(-1, x.shape[2])
    units = np.maximum(rows @ hidden, 0)
    odds = np.exp(np.clip(units @ out + rows @ linear, -20, 20)).reshape(x.shape[:2]) * x[:, :, 0]
    return odds / odds.sum(1, keepdims=True), units


def _labels(results: Array, estimates: Array) -> Array:
    labels, known = results.copy(), np.flatnonzero(~np.isnan(results[:, 0]))
    while len(known := known[np.isnan(labels[known - 1, 0])] - 1):
        labels[known] = TRUST * labels[known + 1] + (1 - TRUST) * estimates[known + 1]
    return labels


def fit(paths: list[Path], seed: int) -> Perceptron:
    """One layer of ReLU units beside a linear term, over standardised features, with AdamW."""
    files = [np.load(path) for path in paths]
    raw, results = (np.concatenate([file[key] for file in files]) for key in files[0])
    sample = raw[::7][raw[::7, :, 0] == 1].astype(np.float32)
    middle, spread = sample.mean(0), np.maximum(sample.std(0), 0.3)
    middle[0], spread[0] = 0, 1
    x = (raw - middle) / spread
    rng, width = np.random.default_rng(seed), x.shape[2]
    first = rng.normal(0, 0.5 / width**0.5, (width, UNITS)), rng.normal(0, 0.1, UNITS)
    weights = [array.astype(np.float32) for array in (*first, np.zeros(width))]
    adamw = AdamW(weights, DECAY)
    for done in range(EPOCHS):
        labels, rate = _labels(results, _chances(weights, x)[0]), RATE * (1 - done / EPOCHS)
        for batch in np.array_split(rng.permutation(len(x)), len(x) // BATCH):
            chances, units = _chances(weights, some := x[batch])
            error, rows = (chances - labels[batch]).ravel() / len(batch), some.reshape(-1, width)
            adamw.step(weights, rows, units, error, rate)
    print(f"Fitted to {len(x)} positions.")
    return as_perceptron(weights, middle, spread)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("step", choices=["play", "fit"])
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--games", type=int, default=4000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--output", type=Path, default=Path("weights.json"))
    args = parser.parse_args()
    if args.step == "play":
        play(args.files[0], args.games, args.seed)
    else:
        args.output.write_text(fit(args.files, args.seed).to_json())


if __name__ == "__main__":
    main()
