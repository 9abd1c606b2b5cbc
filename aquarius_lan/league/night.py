"""One night's score, and its winner."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from aquarius_lan.league.people import Label
from aquarius_lan.league.results import Result

REST_SECONDS = 6 * 60 * 60
"""A night is over for a laptop once it has not finished a game of it for this long."""


@dataclass(frozen=True)
class Night:
    wins: Mapping[str, int] = field(default_factory=dict)
    """By name, the leader first. Empty until a game has been played out."""
    first_to: int | None = None
    champions: tuple[str, ...] = ()
    """Who got to `first_to` first. Several, if they did so with one shared win."""
    labels: Mapping[str, Label] = field(default_factory=dict)
    """What screens call those in `wins` who have a namesake."""
    rules_changed: bool = False
    """Whether the games of this match were not all played by the same rules."""


def night_of(results: Iterable[Result], labels: Mapping[str, Label]) -> Night:
    """`results` are one night's, in order. A new target begins a match from nothing."""
    wins: Counter[str] = Counter()
    names: dict[str, str] = {}
    levels: dict[str, str] = {}
    champions: list[str] = []
    rules: set[bytes] = set()
    first_to = None
    for result in results:
        if result.first_to and (result.match or result.first_to != first_to):
            wins, names, champions, rules = Counter(), {}, [], set()
        if not champions:
            first_to = result.first_to
        rules.add(result.rules)
        for entrant in result.scored:
            wins[entrant.id] += result.won(entrant)
            names.pop(entrant.id, None)
            names[entrant.id], levels[entrant.id] = entrant.name, entrant.level
        most = max(wins.values(), default=0)
        if not champions and first_to and most >= first_to:
            champions = [who for who, won in wins.items() if won == most]
    marked = {who: it for who in names if (it := labels.get(who)) and it != Label(it.name)}
    bearers = Counter(names.values())
    for who, name in names.items():
        if bearers[name] > 1:
            marked.setdefault(who, Label(name, level=levels[who]))
    names = _unique(names)
    ranked = sorted(wins, key=lambda who: (-wins[who], names[who]))
    return Night(
        {names[who]: wins[who] for who in ranked},
        first_to,
        tuple(sorted(names[who] for who in champions)),
        {names[who]: label for who, label in marked.items()},
        bool(first_to) and len(rules) > 1,
    )


def _unique(names: Mapping[str, str]) -> dict[str, str]:
    """Of namesakes, whoever played last keeps the bare name, so that a seat finds its score."""
    shown: dict[str, str] = {}
    taken: set[str] = set()
    # Counting on from the last number keeps this linear, however many namesakes there are.
    numbers: dict[str, int] = {}
    for who, name in reversed(list(names.items())):
        shown[who] = name
        while shown[who] in taken:
            numbers[name] = numbers.get(name, 1) + 1
            shown[who] = f"{name} ({numbers[name]})"
        taken.add(shown[who])
    return shown
