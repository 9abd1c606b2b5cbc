"""What one laptop's records say about the next game: its group, and the games before it."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Sequence
from typing import NamedTuple

from aquarius_lan.fair.log.agreement import MAX_GAMES_NAMED
from aquarius_lan.league.groups import Group
from aquarius_lan.league.results import Alias, Result
from aquarius_lan.league.scorebook import Scorebook


class Outlook(NamedTuple):
    games: tuple[bytes, ...] = ()
    """The last games of the group's latest night."""
    goes_on: bool | None = None
    """Whether that night goes on. None if this laptop had no part in it, and so has no say."""


def own_groups(book: Scorebook, keys: Iterable[bytes]) -> list[Group]:
    """Return the groups that any of these keys is a member of, the one played in last first."""
    groups = {group for key in keys for group in book.groups.of_person(key)}
    return sorted(groups, key=lambda one: (book.last_played(one), one.last.order), reverse=True)


def group_for(
    groups: Sequence[Group], people: Collection[bytes], same: Collection[Alias]
) -> Group | None:
    """Choose the group that goes on with these people. `groups` are the latest first."""
    fitting = (one for one in groups if one.fits(people, same))
    return max(fitting, key=lambda one: one.likeness(people), default=None)


def outlook(
    book: Scorebook, group: Group, laptops: Iterable[frozenset[bytes]], own: frozenset[bytes]
) -> Outlook:
    """`laptops` has the lasting keys at each seated laptop, and `own` those at this one.

    All laptops that hold the same records arrive at the same games.
    """
    last = _last_witnessed(group, [keys for keys in laptops if keys & group.members])
    if not last:
        return Outlook()
    latest = next((game for game in last if not book.is_old(game)), last[0])
    night = [game for game in last if group.nights[game] == group.nights[latest]]
    games = tuple(sorted(night[:MAX_GAMES_NAMED]))
    if book.night(group, games).champions:
        return Outlook(games, False)
    played = [one.game for one in group.night(games) if one.keys & own]
    return Outlook(games, not all(map(book.is_old, played)) if played else None)


def _last_witnessed(group: Group, laptops: Sequence[frozenset[bytes]]) -> list[bytes]:
    """Return the games that rest on more than one laptop's word, and that no such game follows.

    Two of the seated laptops took part in such a game, or two laptops that those have played with.
    If only one member's laptop is seated, there is no other word than its own.
    """
    needed = min(2, len(laptops))

    def seen(result: Result) -> bool:
        keys = result.people + result.owners
        return sum(not laptop.isdisjoint(keys) for laptop in laptops) >= needed

    _, sure = _led_back_from(group, seen)
    known = {key for game in sure for key in group.games[game].people}
    return _led_back_from(
        group, lambda one: one.game in sure or len(known.intersection(one.owners)) >= 2
    )[0]


def _led_back_from(
    group: Group, chosen: Callable[[Result], bool]
) -> tuple[list[bytes], set[bytes]]:
    """Return the last of the chosen games, newest first, and all games that they lead back to."""
    last, reached = [], set[bytes]()
    for game, result in reversed(group.games.items()):
        if game not in reached:
            if not (result.conclusive and chosen(result)):
                continue
            last.append(game)
        reached.update((game, *group.follows[game]))
    return last, reached & group.games.keys()
