"""One night's score, and its winner."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from aquarius_lan.league.results import Result

REST_SECONDS = 6 * 60 * 60
"""A night is over once the table has not finished a game for this long."""


@dataclass(frozen=True)
class Night:
    wins: Mapping[str, int] = field(default_factory=dict)
    """By name, the leader first. Empty until a game has been played out."""
    first_to: int | None = None
    champions: tuple[str, ...] = ()
    """Who got to `first_to` first. Several, if they did so with one shared win."""


def night_of(results: Iterable[Result]) -> Night:
    """`results` are one night's, in order. Each game is played for the target in its charter."""
    wins: Counter[str] = Counter()
    names: dict[str, str] = {}
    champions: list[str] = []
    first_to = None
    for result in results:
        for entrant in result.entrants if result.counts else ():
            wins[entrant.id] += result.won(entrant)
            names.pop(entrant.id, None)
            names[entrant.id] = entrant.name
        if not champions and result.conclusive:
            first_to, most = result.first_to, max(wins.values(), default=0)
            if first_to and most >= first_to:
                champions = [who for who, won in wins.items() if won == most]
    names = _told_apart(names)
    ranked = sorted(wins, key=lambda who: (-wins[who], names[who]))
    return Night(
        {names[who]: wins[who] for who in ranked},
        first_to,
        tuple(sorted(names[who] for who in champions)),
    )


def _told_apart(names: Mapping[str, str]) -> dict[str, str]:
    """Of namesakes, whoever played last keeps the bare name."""
    shown: dict[str, str] = {}
    taken: set[str] = set()
    # Counting on from the last number keeps this linear. A stranger can make up many namesakes.
    numbers: dict[str, int] = {}
    for who, name in reversed(list(names.items())):
        shown[who] = name
        while shown[who] in taken:
            numbers[name] = numbers.get(name, 1) + 1
            shown[who] = f"{name} ({numbers[name]})"
        taken.add(shown[who])
    return shown
