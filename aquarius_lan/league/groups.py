"""Sorts one table's games into groups: the people who play together, and their history.

Anyone can write a group's id into a charter, so the id alone proves nothing. A game joins a group
only if that group's members signed for it: two of them, or one whose game it comes directly after.
Any other game begins a group of its own, whatever id it claims.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field

from aquarius_lan.fair.codes import Verdict
from aquarius_lan.fair.wire import digest
from aquarius_lan.league.results import Alias, Result

Rank = tuple[bool, bool, int, tuple[int, bytes, int, bytes]]
"""Sorts games: those of version 2 first, and every later one behind the games that it names.

The second field puts a run of games whose beginning we lack behind those that are whole.
"""


@dataclass(eq=False)
class Group:
    key: bytes
    """Its first game that we know of. Unlike `id`, no other group can have it."""
    id: bytes
    """What the next charter calls the group."""
    solo: bool = False
    """Whether this is one person's games against bots."""
    games: dict[bytes, Result] = field(default_factory=dict)
    """In order, by their ids."""
    members: set[bytes] = field(default_factory=set)
    owners: set[bytes] = field(default_factory=set)
    """The keys that have run a laptop, and so are held by their own person."""
    after: dict[bytes, tuple[bytes, ...]] = field(default_factory=dict)
    """For each game, the games of its night that come directly before it."""
    follows: dict[bytes, tuple[bytes, ...]] = field(default_factory=dict)
    """For each game, all games that come directly before it, of whichever night."""
    nights: dict[bytes, bytes] = field(default_factory=dict)
    """For each game, the first game of its night."""

    def regulars(self, people: Iterable[bytes], same: Iterable[Alias] = ()) -> int:
        """Count the members among these people, and those who show a member's key."""
        shown = (one.key for one in same if {one.other, one.witness} <= self.members)
        return len(self.members.intersection(people).union(shown))

    def fits(self, people: Collection[bytes], same: Iterable[Alias] = ()) -> bool:
        """Whether the group goes on when these people sit down together."""
        if self.solo:
            return self.members == set(people)
        regulars = self.regulars(people, same)
        return regulars >= 2 and 2 * regulars >= len(people)

    def likeness(self, people: Collection[bytes]) -> float:
        """From 0 to 1, how nearly the members are these people."""
        return len(self.members.intersection(people)) / len(self.members.union(people))

    def is_rematch(self, result: Result) -> bool:
        """Whether a game comes directly after one of ours, with someone who played in that."""
        before = filter(None, map(self.games.get, result.after + result.earlier))
        return any(not result.keys.isdisjoint(one.people) for one in before)

    def night(self, last: Iterable[bytes]) -> list[Result]:
        """Return these games, and all of their night that they lead back to, in order."""
        wanted, found = set(last), []
        for game in reversed(self.games):
            if not wanted:
                break
            if game in wanted:
                wanted.remove(game)
                wanted.update(self.after[game])
                found.append(self.games[game])
        return found[::-1]

    @property
    def last(self) -> Result:
        return next(reversed(self.games.values()))

    def append(self, result: Result) -> None:
        game, after, earlier = result.game, result.after, result.earlier
        if result.group is None and self.games:
            earlier = (self.last.game,)
            if result.order[1] == self.last.order[1]:
                after, earlier = earlier, ()
        self.games[game] = result
        self.after[game], self.follows[game] = after, after + earlier
        self.nights[game] = self.nights.get(after[0], after[0]) if after else game
        self.members.update(result.people or result.owners)
        self.owners.update(result.owners)
        self.id = result.group or self.id


class Groups:
    """One table's groups. Games of version 1 have no keys, and belong to none."""

    def __init__(self, results: Mapping[bytes, Result]) -> None:
        self.of_game: dict[bytes, Group] = {}
        self.by_key: dict[bytes, Group] = {}
        self._of_person: dict[bytes, list[Group]] = {}
        self._old_members: dict[Group, frozenset[bytes]] | None = None
        """The groups as the games of version 2 left them. Those name no id to go by."""
        self._ids: dict[Group, set[bytes | None]] = {}
        self._ranks: dict[bytes, Rank] = {}
        self._last: dict[Group, Rank] = {}
        self._named: set[bytes] = set()
        sound = {game: one for game, one in results.items() if _has_group(one)}
        self._rank_all(sound)
        for game in sorted(sound, key=self._ranks.__getitem__):
            self._place(sound[game])

    def of_person(self, key: bytes) -> list[Group]:
        return self._of_person.get(key, [])

    def update(self, result: Result) -> bool:
        """Take in a result if that moves no other game. If it might, return False."""
        group = self.of_game.get(result.game)
        if not _has_group(result):
            return group is None
        if group is not None:
            group.games[result.game] = result
            return True
        if result.group is None or result.game in self._named:
            return False
        rank = self._rank(result)
        solo = len(result.people) < 2
        if any(
            rank < last
            for one, last in self._last.items()
            if (one.solo if solo else not self._ids[one].isdisjoint((result.group, None)))
        ):
            return False
        self._ranks[result.game] = rank
        self._place(result)
        return True

    def _rank_all(self, results: Mapping[bytes, Result]) -> None:
        """A game's id is a hash over the ids that it names, so there can be no circle."""
        waiting = list(results)
        while waiting:
            result = results[waiting[-1]]
            named = result.after + result.earlier
            if first := [one for one in named if one in results and one not in self._ranks]:
                waiting += first
            else:
                self._ranks[waiting.pop()] = self._rank(result)

    def _rank(self, result: Result) -> Rank:
        named = result.after + result.earlier
        before = [self._ranks[game] for game in named if game in self._ranks]
        if not before:
            return result.group is not None, bool(named), 0, result.order
        _, torn, depth, _ = max(before)
        return True, torn, depth + 1, result.order

    def _place(self, result: Result) -> None:
        if result.group is not None and self._old_members is None:
            self._old_members = {one: frozenset(one.members) for one in self.by_key.values()}
        people = result.people or result.owners
        keys = (*people, *result.owners, *(one.other for one in result.same))
        met = {group for key in keys for group in self.of_person(key)}
        fitting = [one for one in met if self._takes(one, result)]
        if len(fitting) > 1:
            fitting.sort(key=lambda one: self._claim(one, result), reverse=True)
        group = fitting[0] if fitting else self._begin(result)
        for key in people:
            if key not in group.members:
                self._of_person.setdefault(key, []).append(group)
        group.append(result)
        self.of_game[result.game], self._last[group] = group, self._ranks[result.game]
        self._ids[group].add(result.group)
        self._named.update(result.after + result.earlier)

    def _begin(self, result: Result) -> Group:
        group = Group(result.game, digest("group", result.game), solo=len(result.people) < 2)
        self.by_key[group.key], self._ids[group] = group, set()
        return group

    def _takes(self, group: Group, result: Result) -> bool:
        people = result.people
        if group.solo or len(people) < 2:
            return group.solo and len(people) < 2 and group.fits(people or result.owners)
        if result.group is None:
            return group.fits(people) or _same_night(group, result)
        # A group of version 2 takes any id, since each laptop derives one from its first game.
        old = (self._old_members or {}).get(group, frozenset())
        if result.group in self._ids[group] or (old and result.group == group.id):
            return group.regulars(people, result.same) >= 2 or group.is_rematch(result)
        regulars = len(old.intersection(people))
        fits = regulars >= 2 and 2 * regulars >= len(people)
        return fits or (bool(old) and group.is_rematch(result))

    def _claim(self, group: Group, result: Result) -> tuple[bool, bool, float, Rank]:
        """How strong a group's claim to a game is, if several could take it."""
        if result.group is None:
            named, follows = False, _same_night(group, result)
        else:
            named, follows = result.group in self._ids[group], group.is_rematch(result)
        return named, follows, group.likeness(result.people), self._last[group]


def _has_group(result: Result) -> bool:
    return result.version > 1 and result.verdict is not Verdict.INVALID


def _same_night(group: Group, result: Result) -> bool:
    """Version 2 gave one night to a whole table, so a rematch takes two of the same players."""
    last = group.last
    return last.order[1] == result.order[1] and len({*last.people} & {*result.people}) >= 2
