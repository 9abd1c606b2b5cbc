"""A whole game: the chances after each turn, what each move gave away, and luck against skill."""

from collections.abc import Callable, Container
from dataclasses import dataclass
from enum import StrEnum
from math import fsum
from typing import Any

from aquarius_lan.bots.judge.chances import CERTAIN, Model
from aquarius_lan.bots.judge.moves import Better, judge_made
from aquarius_lan.engine.moves import Move, move_to_json
from aquarius_lan.engine.trace import State, Trace
from aquarius_lan.engine.waits import Ending

VERSION = 3
"""To be raised whenever a record would get another review, so that no cache keeps the old one."""


@dataclass(frozen=True, slots=True)
class ReviewedTurn:
    number: int
    seat: int
    move: Move
    chances: tuple[float, ...]
    """By seat, after the turn, with all cards open. After the last turn they are the result."""
    loss: float
    better: Better | None
    """These two are the move's `Judgement`."""


class Cause(StrEnum):
    """Which did more to bring a seat's result about."""

    WON_BY_SKILL = "won-by-skill"
    WON_BY_LUCK = "won-by-luck"
    LOST_BY_SKILL = "lost-by-skill"
    LOST_BY_LUCK = "lost-by-luck"


@dataclass(frozen=True, slots=True)
class Account:
    """How a seat got from an even share of the chances to its last: by `skill` plus `luck`.

    These are sums over many turns, so each can pass 1.
    """

    lost: float
    """What its own moves gave away."""
    given: float
    """What its rivals' moves gave away, on average."""
    luck: float
    """The rest: the deal, the draws, how guesses turned out, and whom a mistake helped."""
    cause: Cause | None
    """None if nobody won, or somebody won because the others resigned."""

    @property
    def skill(self) -> float:
        return self.given - self.lost


@dataclass(frozen=True, slots=True)
class Review:
    players: tuple[str, ...]
    start: tuple[float, ...]
    """The chances after the deal."""
    turns: tuple[ReviewedTurn, ...]
    played_out: bool
    """Whether a chain or the last card ended the game."""

    def costliest(self, seat: int, count: int = 3, skip: Container[int] = ()) -> list[ReviewedTurn]:
        """A seat's turns that have a better move, the worst first. `skip` has turns' numbers."""
        turns = [turn for turn in self._turns_of(seat, skip) if turn.better]
        return sorted(turns, key=lambda turn: -turn.loss)[:count]

    def loss_per_move(self, seat: int, skip: Container[int] = ()) -> float | None:
        """None if the seat made no move."""
        losses = [turn.loss for turn in self._turns_of(seat, skip)]
        return fsum(losses) / len(losses) if losses else None

    def account(self, seat: int) -> Account:
        last = self.turns[-1].chances[seat] if self.turns else self.start[seat]
        lost = fsum(turn.loss for turn in self.turns if turn.seat == seat)
        rivals = len(self.players) - 1
        given = fsum(turn.loss for turn in self.turns if turn.seat != seat) / rivals
        skill = given - lost
        luck = last - 1 / len(self.players) - skill
        if last:
            cause = Cause.WON_BY_SKILL if skill > luck else Cause.WON_BY_LUCK
        else:
            cause = Cause.LOST_BY_SKILL if skill < luck else Cause.LOST_BY_LUCK
        return Account(lost, given, luck, cause if self.played_out else None)

    def to_json(self) -> dict[str, Any]:
        players = self.players
        turns = [
            {
                "number": turn.number,
                "player": players[turn.seat],
                "move": move_to_json(turn.move, players),
                "chances": list(turn.chances),
                "loss": round(turn.loss, 4),
                "better": move_to_json(turn.better.move, players) if turn.better else None,
            }
            for turn in self.turns
        ]
        return {"players": list(players), "turns": turns}

    def _turns_of(self, seat: int, skip: Container[int]) -> list[ReviewedTurn]:
        return [turn for turn in self.turns if turn.seat == seat and turn.number not in skip]


def review(trace: Trace, progress: Callable[[float], None] | None = None) -> Review:
    """`progress` hears after each turn what part of them is done."""
    start, *after = course_of_chances(trace)
    turns = []
    for turn, chances in zip(trace.turns, after, strict=True):
        found = judge_made(trace.view(turn.number), turn.move)
        turns.append(
            ReviewedTurn(turn.number, turn.seat, turn.move, chances, found.loss, found.better)
        )
        if progress:
            progress(turn.number / len(trace.turns))
    played_out = trace.reason in (Ending.CHAIN, Ending.CARDS) and bool(trace.winners)
    return Review(trace.players, start, tuple(turns), played_out)


def course_of_chances(trace: Trace) -> list[tuple[float, ...]]:
    """The chances after the deal and after each turn. The last are the result, if anybody won."""
    model, seats = Model(trace.rules, len(trace.players)), range(len(trace.players))
    course = [_chances(model, trace.start, seats[-1])]
    course += (_chances(model, turn.after, turn.seat) for turn in trace.turns)
    if trace.winners:
        course[-1] = tuple((seat in trace.winners) / len(trace.winners) for seat in seats)
    return course


def _chances(model: Model, state: State, mover: int) -> tuple[float, ...]:
    """To four places, with what rounding leaves over going to the favourite."""
    shares = [share * 10_000 // CERTAIN for share in model.chances(state, mover)]
    shares[shares.index(max(shares))] += 10_000 - sum(shares)
    return tuple(share / 10_000 for share in shares)
