"""One table's results as a laptop knows them, and the groups that they fall into.

A group is named here by its `Group.key`. That can change when an earlier game arrives, so it holds
only for one `edition`.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Set
from math import inf

from aquarius_lan.league.groups import Group, Groups
from aquarius_lan.league.night import Night, night_of
from aquarius_lan.league.people import Label, WhoIsWho, labels
from aquarius_lan.league.results import Result, fuller


class Scorebook:
    def __init__(self) -> None:
        self.results: dict[bytes, Result] = {}
        """By game. A game that has been dealt but not audited is here too, as not conclusive."""
        self.edition = 0
        """Rises whenever an answer may have changed."""
        self.loading = False
        """True until the stored games are in. The lobby signs nothing before that."""
        self._expected: tuple[bytes, ...] = ()
        self._old: set[bytes] = set()
        self._ended: dict[bytes, float] = {}
        self._groups: Groups | None = None
        self._people: dict[Group, tuple[WhoIsWho, dict[str, Label]]] = {}
        self._nights: dict[tuple[Group, tuple[bytes, ...]], Night] = {}

    def add(
        self,
        results: Iterable[Result],
        old: Iterable[bytes] = (),
        ended: Mapping[bytes, float] | None = None,
    ) -> None:
        """`old` are the games that ended more than a night's rest ago, by this laptop's clock.

        `ended` says when stored games ended. That only tells which of two groups played last.
        """
        before = self.edition
        for result in results:
            held = self.results.get(result.game)
            if result != held and fuller(result, held) is result:
                self.results[result.game] = result
                self.edition += 1
                if self._groups and not self._groups.update(result):
                    self._groups = None
        self._ended |= ended or {}
        if aged := set(old) - self._old:
            self._old |= aged
            self.edition += 1
        if before != self.edition:
            self._people.clear()
            self._nights.clear()

    def expect(self, games: tuple[bytes, ...]) -> None:
        """Note the games that several laptops in the lobby say that the next one comes after."""
        missing = tuple(game for game in games if game not in self.results)
        if missing != self._expected:
            self._expected = missing
            self.edition += bool(missing)

    @property
    def groups(self) -> Groups:
        if self._groups is None:
            self._groups = Groups(self.results)
        return self._groups

    def in_order(self) -> list[Result]:
        """Return every game: first those of no group, and then each group's, oldest first."""
        groups = self.groups
        loose = (one for game, one in self.results.items() if game not in groups.of_game)
        grouped = (one for group in groups.by_key.values() for one in group.games.values())
        return [*sorted(loose, key=lambda one: one.order), *grouped]

    def group_of(self, game: bytes) -> bytes | None:
        group = self.groups.of_game.get(game)
        return group.key if group else None

    def groups_of(self, key: bytes) -> frozenset[bytes]:
        """Return the groups into which this lasting key has been dealt."""
        return frozenset(group.key for group in self.groups.of_person(key))

    def members(self, group: bytes) -> Set[bytes]:
        return self.groups.by_key[group].members

    def admits(self, result: Result, group: bytes) -> bool:
        """Whether a game that this laptop did not see may be taken as one of this group's.

        One member could make up any number of games with new keys. So it takes two members, or a
        charter of the group that names the game, or a lobby that expects it.
        """
        ours = self.groups.by_key[group]
        return (
            result.game in self._expected
            or any(result.game in named for named in ours.follows.values())
            or (ours.fits(result.people) if ours.solo else ours.regulars(result.people) >= 2)
        )

    def is_old(self, game: bytes) -> bool:
        return game in self._old

    def last_played(self, group: Group) -> float:
        """A number that is higher for the group that played later."""
        game = group.last.game
        return self._ended.get(game, -inf if game in self._old else inf)

    def people(self, group: Group) -> tuple[WhoIsWho, dict[str, Label]]:
        """Return who is who in a group, and each person's label by the id of their row."""
        if group not in self._people:
            people = WhoIsWho(group)
            self._people[group] = people, labels(people.counted(group.games.values()))
        return self._people[group]

    def night(self, group: Group, last: tuple[bytes, ...]) -> Night:
        """Return the score of these games, and of all that they lead back to in their night."""
        if (group, last) not in self._nights:
            people, names = self.people(group)
            self._nights[group, last] = night_of(people.counted(group.night(last)), names)
        return self._nights[group, last]

    def night_after(self, game: bytes) -> Night:
        """Return the score as this game leaves it, or as it stands while the game is played."""
        group = self.groups.of_game.get(game)
        return self.night(group, (game,)) if group else Night()

    def watched_night(self, game: bytes | None) -> Night:
        """Return the score for a laptop that is no member: none, unless it saw the whole night."""
        group = self.groups.of_game.get(game) if game else None
        whole = game and group and group.nights[game] in group.games
        return self.night_after(game) if game and whole else Night()
