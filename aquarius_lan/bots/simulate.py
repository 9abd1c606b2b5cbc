"""Bots against each other in one process, with a dealer in place of the sealed deck."""

import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

from aquarius_lan.bots.levels import Strategy, bot_of
from aquarius_lan.engine.dealer import Dealer
from aquarius_lan.engine.rules import DEFAULT_RULES, RuleSet
from aquarius_lan.engine.trace import Trace
from aquarius_lan.engine.waits import Over

Score = tuple[int, Sequence[float]]
"""One game's number of moves, and each bot's part of the win."""


@dataclass(frozen=True, slots=True)
class Summary:
    games: int
    moves: int
    """Passes included."""
    seconds: float
    wins: tuple[float, ...]
    """In the order of the bots. A shared win is split evenly."""

    def to_json(self) -> dict[str, Any]:
        return {
            "games": self.games,
            "moves": self.moves,
            "seconds": self.seconds,
            "wins": list(self.wins),
        }


@dataclass(frozen=True, slots=True)
class PlayedGame:
    """One finished game."""

    dealer: Dealer
    order: tuple[int, ...]
    """For each seat, which of the bots sat there."""
    shares: tuple[float, ...]
    """For each bot, its part of the win."""


def simulate(
    bots: Sequence[str | Strategy],
    games: int = 100,
    seed: int = 0,
    rules: RuleSet = DEFAULT_RULES,
    progress: Callable[[float], None] | None = None,
) -> Summary:
    """Play games between bots, each a level's name or a function, and count their wins.

    `progress` hears after each game what part of them is done.
    """
    scores = (score(bots, number, seed, rules) for number in range(games))
    return summed(scores, len(bots), games, progress)


def score(bots: Sequence[str | Strategy], number: int, seed: int, rules: RuleSet) -> Score:
    played = play_game(bots, number, seed, rules)
    return played.dealer.game.number - 1, played.shares


def summed(
    scores: Iterable[Score], bots: int, games: int, progress: Callable[[float], None] | None
) -> Summary:
    """The scores must come in the games' order, since sums of fractions depend on it."""
    started = time.perf_counter()
    moves, wins = 0, [0.0] * bots
    for done, (made, shares) in enumerate(scores, 1):
        moves += made
        wins = [won + share for won, share in zip(wins, shares, strict=True)]
        if progress:
            progress(done / games)
    return Summary(games, moves, time.perf_counter() - started, tuple(wins))


def traced(bots: Sequence[str | Strategy], number: int, seed: int, rules: RuleSet) -> Trace:
    """The players are `easy-1` and so on."""
    names = [f"{bot if isinstance(bot, str) else 'bot'}-{n}" for n, bot in enumerate(bots, 1)]
    played = play_game(bots, number, seed, rules)
    return played.dealer.trace([names[bot] for bot in played.order])


def play_game(bots: Sequence[str | Strategy], number: int, seed: int, rules: RuleSet) -> PlayedGame:
    """Play one game of a series. The first turn goes round the bots with the game's number."""
    order = tuple((number + seat) % len(bots) for seat in range(len(bots)))
    seated = [bot_of(bot) if isinstance(bot, str) else bot for bot in map(bots.__getitem__, order)]
    # The bots never get the dealer's generator, whose state would tell them the cards.
    deal = Random(f"{seed} {number}")
    rng = Random(deal.getrandbits(64))
    dealer = Dealer(rules, len(bots), lambda cards: cards.sort(key=lambda _: deal.random()))
    game = dealer.game
    while not isinstance(end := game.waiting, Over):
        dealer.play(seated[game.turn](dealer.view(game.turn), rng))
    winners = [order[seat] for seat in end.winners]
    shares = tuple(1 / len(winners) if bot in winners else 0.0 for bot in range(len(bots)))
    return PlayedGame(dealer, order, shares)
