"""All the finished games that this laptop knows, and the groups that they belong to."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from typing import NamedTuple

from aquarius_lan.fair.names import name_key
from aquarius_lan.league.results import Result
from aquarius_lan.league.scorebook import Scorebook


class TableGroup(NamedTuple):
    table: str
    """The `name_key` of its table."""
    key: bytes


class Library:
    """Has a scorebook for each table, since friends may next meet under another table's name."""

    def __init__(self, scorebook: Scorebook, table: str) -> None:
        self._books = {name_key(table): scorebook}

    @property
    def edition(self) -> int:
        """Rises whenever an answer of this class may have changed."""
        return sum(book.edition for book in self._books.values())

    def add(self, results: Iterable[Result], old: Collection[bytes] = ()) -> None:
        by_table: dict[str, list[Result]] = {}
        for result in results:
            by_table.setdefault(name_key(result.table), []).append(result)
        for table, some in by_table.items():
            self._books.setdefault(table, Scorebook()).add(some, old)

    def get(self, game: bytes) -> Result | None:
        books = self._books.values()
        return next((book.results[game] for book in books if game in book.results), None)

    def groups_of(self, keys: Collection[bytes]) -> frozenset[TableGroup]:
        return frozenset(
            TableGroup(table, group)
            for table, book in self._books.items()
            for key in keys
            for group in book.groups_of(key)
        )

    def shared(self, ours: Collection[bytes], theirs: Collection[bytes]) -> frozenset[TableGroup]:
        return self.groups_of(ours) & self.groups_of(theirs)

    def games(self, keys: frozenset[bytes], watched: Collection[bytes]) -> list[Result]:
        """Return the games that the laptop with these keys may have, each table's newest first.

        They are those of its people's groups, and those in which it took part or which it watched.
        A game of version 1 has no keys, and goes to nobody.
        """
        groups = self.groups_of(keys)
        games = [
            result
            for table, book in self._books.items()
            for result in reversed(book.in_order())
            if result.conclusive and result.version > 1
            if TableGroup(table, book.group_of(result.game) or b"") in groups
            or result.game in watched
            or took_part(keys, result)
        ]
        # A member whose laptop is new has no record, and knows the group only by a game of theirs.
        own = next((at for at, result in enumerate(games) if took_part(keys, result)), 0)
        return games[own : own + 1] + games[:own] + games[own + 1 :]

    def admits(self, result: Result, ours: frozenset[bytes], theirs: frozenset[bytes]) -> bool:
        """Whether to store a game that is new to us, from the laptop with the keys `theirs`."""
        table = name_key(result.table)
        return took_part(ours, result) or any(
            group.table == table and self._books[table].admits(result, group.key)
            for group in self.shared(ours, theirs)
        )


def took_part(keys: frozenset[bytes], result: Result) -> bool:
    return not keys.isdisjoint((*result.keys, *result.heirs))
