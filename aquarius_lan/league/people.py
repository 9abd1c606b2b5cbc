"""Who is who in a group: two keys of one person become one, and namesakes are told apart."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from aquarius_lan.fair.names import name_key
from aquarius_lan.league.groups import Group
from aquarius_lan.league.results import BY_NAME, Alias, Result

_COMPANIONS = 2


class Label(NamedTuple):
    """A name, and what tells its bearer from a namesake. At most one of the other fields is set."""

    name: str
    first_with: tuple[str, ...] = ()
    """Some of the people in their first game."""
    number: int = 0
    """Which of the namesakes they are, from 1, in the order of their first games."""
    by_name: bool = False
    """Whether this is the row of games of version 1, which have no keys."""
    level: str = ""
    """For a bot."""


class WhoIsWho:
    """Follows a group's games in order, and accepts each `Alias` that was made by the rules."""

    def __init__(self, group: Group) -> None:
        self._keys: dict[bytes, frozenset[bytes]] = {}
        """For each member, all keys of that person."""
        self._owners: set[bytes] = set()
        self._tables: set[tuple[bytes, ...]] = set()
        self._first_nights: dict[bytes, bytes] = {}
        """By its signature, the night in which each delegation was first used."""
        self._group = group
        for result in group.games.values():
            self._owners.update(result.owners)
            self._tables.add(result.people)
            for alias in result.same:
                if self.accepts(alias):
                    keys = self.keys_of(alias.key) | self.keys_of(alias.other)
                    self._keys |= dict.fromkeys(keys, keys)
            for key in result.people:
                if key not in self._keys:
                    self._keys[key] = frozenset([key])
            for _key, signature in result.delegates:
                self._first_nights.setdefault(signature, group.nights[result.game])
        self.ids = {key.hex(): min(keys).hex() for key, keys in self._keys.items() if len(keys) > 1}
        """For each key of a person who has several, the id of their row."""

    def keys_of(self, key: bytes) -> frozenset[bytes]:
        return self._keys.get(key, frozenset([key]))

    def accepts(self, alias: Alias) -> bool:
        """A member may vouch for a guest, but not for anyone who has a laptop to sign with.

        Two who have sat at one table are two people, whatever they sign.
        """
        own, other = self.keys_of(alias.key), self.keys_of(alias.other)
        if alias.other not in self._keys or alias.witness not in self._keys:
            return False
        if alias.witness != alias.other and other & self._owners:
            return False
        return not any(own & {*table} and other & {*table} for table in self._tables)

    def counted(self, results: Iterable[Result]) -> list[Result]:
        """Return the results with one id for each person, and without lapsed delegations."""
        return [self._counted(one) if self.ids or one.delegates else one for one in results]

    def _counted(self, result: Result) -> Result:
        night = self._group.nights[result.game]
        lapsed = {key.hex() for key, sign in result.delegates if self._first_nights[sign] != night}
        if lapsed:
            entrants = (
                replace(it, excused=True) if it.id in lapsed else it for it in result.entrants
            )
            result = replace(result, entrants=tuple(entrants))
        return with_ids(result, self.ids)


def with_ids(result: Result, ids: Mapping[str, str]) -> Result:
    """Return the result with these other ids for its people."""
    if not any(one.id in ids for one in result.entrants + result.convicts):
        return result
    entrants, convicts = (
        tuple(replace(one, id=ids.get(one.id, one.id)) for one in some)
        for some in (result.entrants, result.convicts)
    )
    return replace(result, entrants=entrants, convicts=convicts)


def labels(results: Sequence[Result], taken: Collection[str] = ()) -> dict[str, Label]:
    """Label each person in these games, by id, under the name that they last played with.

    `taken` are ids that must be marked in any case, because they have a namesake elsewhere.
    """
    names: dict[str, str] = {}
    first: dict[str, Result] = {}
    for result in results:
        for one in result.entrants + result.convicts:
            if not one.bot:
                names[one.id] = one.name
                first.setdefault(one.id, result)
    namesakes: dict[str, list[str]] = {}
    for who, name in names.items():
        namesakes.setdefault(name_key(name), []).append(who)
    found = {who: Label(name) for who, name in names.items()}
    for twins in namesakes.values():
        keyed = [who for who in twins if not who.startswith(BY_NAME)]
        if keyed and len(keyed) < len(twins):
            found |= {who: Label(names[who], by_name=True) for who in twins if who not in keyed}
        if len(keyed) > 1 or any(who in taken for who in keyed):
            found |= _told_apart(keyed, names, first)
    return found


def _told_apart(
    twins: Sequence[str], names: Mapping[str, str], first: Mapping[str, Result]
) -> dict[str, Label]:
    company = {
        who: tuple(
            sorted(names[one.id] for one in first[who].entrants if not one.bot and one.id != who)
        )[:_COMPANIONS]
        for who in twins
    }
    if all(company.values()) and len(set(company.values())) == len(twins):
        return {who: Label(names[who], company[who]) for who in twins}
    return {who: Label(names[who], number=number) for number, who in enumerate(twins, 1)}
