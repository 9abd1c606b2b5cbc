"""Skill, by the Plackett-Luce model of openskill: winners come first, and all others tie."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from math import sqrt
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from openskill.models import PlackettLuce

START = 1000
PROVISIONAL_GAMES = 5
"""A rating is provisional until it rests on this many games."""
_POINTS = 40
_MEAN = 25.0
_DOUBT = 25.0 / 3
_DIGITS = 6
"""Kept after each game, so that the last bit of one system's `exp` cannot grow into a point."""


class Skill(NamedTuple):
    mean: float = _MEAN
    doubt: float = _DOUBT
    """It decides how far a game moves the mean, and has no part in the rating."""

    @property
    def rating(self) -> int:
        return round(START + _POINTS * (self.mean - _MEAN))


def after_game(skills: Sequence[Skill], won: Sequence[bool]) -> list[Skill]:
    """The model can lift a weak loser for tying with a strong one. Here a loss never does that."""
    if all(won) or not any(won):
        return list(skills)
    model = _model()
    teams = [[model.rating(*skill)] for skill in skills]
    rated = model.rate(teams, ranks=[float(not winner) for winner in won])
    return [
        Skill((max if winner else min)(round(one.mu, _DIGITS), old.mean), round(one.sigma, _DIGITS))
        for (one,), old, winner in zip(rated, skills, won, strict=True)
    ]


@cache
def _model() -> PlackettLuce:
    from openskill.models import PlackettLuce  # Slow to import, and a new table does without.

    return PlackettLuce(
        mu=_MEAN,
        sigma=_DOUBT,
        beta=25.0 / 6,
        kappa=0.0001,
        gamma=_gamma,
        tau=25.0 / 300,
        margin=0.0,
        limit_sigma=False,
        balance=False,
        weight_bounds=(1.0, 2.0),
    )


def _gamma(spread: float, _teams: int, _mean: float, variance: float, *_others: object) -> float:
    """How fast the doubt shrinks: by a player's share of the spread of the whole table."""
    return sqrt(variance) / spread
