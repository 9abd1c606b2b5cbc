"""Trains the network with which `hard` judges positions. It needs NumPy (the `train` extra).

    python -m scripts.train_bot play GAMES.npz --games 3000 --seed 1
    python -m scripts.train_bot fit GAMES.npz... --output aquarius_lan/bots/hard/weights.json

`play` has today's `hard` play against itself and `normal`, and notes each position that it leaves
with all cards open. `fit` trains today's network further on those. Each round of the two learns
from a stronger player. After a change to the features, give both steps `--afresh` in the first
round, which then needs no network. Judge the outcome with scripts/tournament.py.
Reviews use this network too, so raise `VERSION` in `bots/judge/review.py`.
"""

import argparse
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path
from random import Random

import numpy as np

from aquarius_lan.bots.hard.perceptron import SCALE, Perceptron, trained
from aquarius_lan.bots.hard.search import Hard
from aquarius_lan.bots.levels import Strategy
from aquarius_lan.bots.normal import normal
from aquarius_lan.engine.dealer import Dealer
from aquarius_lan.engine.moves import Move
from aquarius_lan.engine.rules import RULE_SETS
from aquarius_lan.engine.waits import Over
from scripts.training import AdamW, Array, as_perceptron

TABLES = ("hn",) * 11 + ("hh", "hh", "hnn", "hhn", "hnnn", "hhnn", "hhhnn")
"""Who plays: `h` is the bot that learns, and `n` is `normal`."""
RULES = ("rulebook",) * 7 + ("arena", "first", "kids")
EXPLORE = 0.02
"""The share of moves left to `normal`, so that the network also sees what `hard` would avoid."""
UNITS = 62
TRUST = 0.6
"""TD(λ): how much of a position's label is the game's later course, and not the next estimate."""
BATCH, DECAY = 256, 0.1
AFRESH, FURTHER = (48, 0.003), (4, 0.0003)
"""How many epochs, and the learning rate in the first."""

_QUICK = Hard(rounds=((3, 5), (10, 1)), secrecy=0.2)


def _position(dealer: Dealer, move: Move, rng: Random) -> list[int] | None:
    """The features after a move, in the true world. None if the outcome is certain."""
    view = replace(dealer.view(dealer.game.turn), seen=dealer.faces)
    [trial], [world] = Hard(rounds=((1, 1),)).trials(view, [move], rng)
    ring, hands = trial.apply(world)
    judge, scene = trial.judge, trial.scene
    if judge.outcome(scene, ring, hands) is not None:
        return None
    return [*chain.from_iterable(judge.describe(scene, ring, hands))]


def _game(rng: Random, learner: Strategy) -> Iterator[tuple[list[list[int]], float]]:
    """For each learner: its positions in order, and its part of the win."""
    table = list(rng.choice(TABLES))
    rng.shuffle(table)
    dealer = Dealer(RULE_SETS[rng.choice(RULES)], len(table), rng.shuffle)
    seen: dict[int, list[list[int]]] = {seat: [] for seat, bot in enumerate(table) if bot == "h"}
    while not isinstance(end := dealer.game.waiting, Over):
        seat = dealer.game.turn
        bot = learner if seat in seen and rng.random() > EXPLORE else normal
        move = bot(dealer.view(seat), rng)
        if seat in seen and (features := _position(dealer, move, rng)):
            seen[seat].append(features)
        dealer.play(move)
    for seat, positions in seen.items():
        yield positions, (seat in end.winners) / len(end.winners)


def play(path: Path, games: int, seed: int, learner: Strategy) -> None:
    rng = Random(f"training {seed}")
    features, results = [], []
    for _ in range(games):
        for positions, share in _game(rng, learner):
            features += positions
            # Only the last position of a run has a result.
            results += ([np.nan] * len(positions) + [share])[1:]
    np.savez_compressed(path, features=np.array(features, np.int8), results=results)


class Model:
    """One layer of ReLU units beside a linear term, over standardised features, with AdamW."""

    def __init__(self, features: int, rng: np.random.Generator) -> None:
        self.weights = [
            rng.normal(0, 0.5 / features**0.5, (features, UNITS)).astype(np.float32),
            rng.normal(0, 0.1, UNITS).astype(np.float32),
            np.zeros(features, np.float32),
        ]
        self._adamw = AdamW(self.weights, DECAY)

    def load(self, network: Perceptron, middle: Array, spread: Array) -> None:
        """The inverse of `as_perceptron`."""
        inputs = np.array(network.inputs) / SCALE
        inputs[0] += middle @ inputs
        inputs *= spread[:, None]
        loaded = inputs[:, :UNITS], np.array(network.outputs[:UNITS]) / SCALE, inputs[:, UNITS]
        self.weights = [weights.astype(np.float32) for weights in loaded]

    def chances(self, x: Array) -> Array:
        hidden, out, linear = self.weights
        return np.asarray(1 / (1 + np.exp(-(np.maximum(x @ hidden, 0) @ out + x @ linear))))

    def learn(self, x: Array, labels: Array, rate: float) -> None:
        units = np.maximum(x @ self.weights[0], 0)
        error = (self.chances(x) - labels) / len(x)
        self._adamw.step(self.weights, x, units, error, rate)


def _labels(results: Array, estimates: Array) -> Array:
    labels = results.copy()
    for at in np.flatnonzero(np.isnan(results))[::-1]:
        labels[at] = TRUST * labels[at + 1] + (1 - TRUST) * estimates[at + 1]
    return labels


def fit(paths: list[Path], seed: int, start: Perceptron | None) -> Perceptron:
    files = [np.load(path) for path in paths]
    raw, results = (np.concatenate([file[key] for file in files]) for key in files[0])
    middle, spread = raw.mean(0), np.maximum(raw.std(0), 0.3)
    middle[0], spread[0] = 0, 1
    x = ((raw - middle) / spread).astype(np.float32)
    rng = np.random.default_rng(seed)
    model = Model(x.shape[1], rng)
    epochs, first_rate = FURTHER if start else AFRESH
    if start:
        model.load(start, middle, spread)
    for done in range(epochs):
        labels = _labels(results, model.chances(x)).astype(np.float32)
        rate = first_rate * (1 - done / epochs)
        for batch in np.array_split(rng.permutation(len(x)), len(x) // BATCH):
            model.learn(x[batch], labels[batch], rate)
    print(f"Fitted to {len(x)} positions.")
    return as_perceptron(model.weights, middle, spread)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("step", choices=["play", "fit"])
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--games", type=int, default=3000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--afresh", action="store_true", help="use no earlier network")
    parser.add_argument("--output", type=Path, default=Path("weights.json"))
    args = parser.parse_args()
    if args.step == "play":
        play(args.files[0], args.games, args.seed, normal if args.afresh else _QUICK)
    else:
        network = fit(args.files, args.seed, None if args.afresh else trained())
        args.output.write_text(network.to_json())


if __name__ == "__main__":
    main()
