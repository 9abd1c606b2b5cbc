"""Skill, by the Plackett-Luce model of openskill: winners come first, and all others tie."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

START = 1000
_POINTS = 40
_DIGITS = 6
"""Kept after each game, so that the last bit of one system's `exp` cannot grow into a point."""


class Skill(NamedTuple):
    mean: float = 25.0
    doubt: float = 25.0 / 3

    @property
    def rating(self) -> int:
        """What the player is almost surely worth, so one lucky game does not top the standings."""
        return round(START + _POINTS * (self.mean - 3 * self.doubt))


def after_game(skills: Sequence[Skill], won: Sequence[bool]) -> list[Skill]:
    if all(won) or not any(won):
        return list(skills)
    from openskill.models import PlackettLuce  # Slow to import, and a new table does without.

    model = PlackettLuce()
    teams = [[model.rating(*skill)] for skill in skills]
    rated = model.rate(teams, ranks=[float(not winner) for winner in won])
    return [Skill(round(one.mu, _DIGITS), round(one.sigma, _DIGITS)) for (one,) in rated]
