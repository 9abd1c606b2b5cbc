"""Decides which records are taken in, and stores each one merged with all that we hold of its game.

A record comes either from another laptop, or from our own saved game once we learn that the others
finished it without us. One record is dealt with at a time.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace
from enum import Enum, auto
from typing import NamedTuple

from aquarius_lan.fair.codes import Verdict
from aquarius_lan.fair.log.record import Record
from aquarius_lan.league.night import REST_SECONDS
from aquarius_lan.league.results import Result
from aquarius_lan.net.protocol.context import Context
from aquarius_lan.net.protocol.effects import Held, KeepRecord, ReadRecords
from aquarius_lan.net.protocol.exchange import limits
from aquarius_lan.net.protocol.exchange.library import Library, took_part
from aquarius_lan.net.protocol.exchange.merging import Merged, examine
from aquarius_lan.net.protocol.late_verdicts import tell_of_change


class Arrival(NamedTuple):
    game: bytes
    data: bytes
    age: float
    """How many seconds ago the game ended, by the sender's word."""
    keys: frozenset[bytes]
    """The lasting keys that the sender has proven."""


class Fate(Enum):
    DONE = auto()
    BAD = auto()
    DECLINED = auto()
    TRY_AGAIN = auto()
    """The disk did not take the record."""


class Intake:
    def __init__(self, context: Context, library: Library) -> None:
        self._context = context
        self._library = library
        self.busy = False
        self._own_keys: frozenset[bytes] = frozenset()
        self._owed: dict[bytes, bytes | None] = {}
        """The games whose secrets we may still hold, each with the fingerprint of the record that
        we last tried to confirm.
        """
        self._declined: dict[bytes, Result] = {}
        """Sound games that had no place in a group of ours. A game that arrives later may give them
        one, and they are then fetched again.
        """
        self._completed: list[Record] = []
        self._retries = context.limiter(limits.RETRY_SECONDS)

    def owe(self, games: Iterable[bytes]) -> None:
        for game in games:
            self._owed.setdefault(game, None)

    def completed(self) -> list[Record]:
        """Return the stored records that have gained something since the last call."""
        records, self._completed = self._completed, []
        return records

    def wants(self, game: bytes, fingerprint: bytes, keys: frozenset[bytes], shared: bool) -> bool:
        """Whether to fetch a record from the laptop that has proven these keys.

        `shared` says that this laptop may have our own record of the game. Of a stranger we want
        only a game that we left unfinished.
        """
        held = self._library.get(game)
        if held is not None and held.version == 1:
            return False
        if held is not None and held.conclusive:
            fellow = shared or took_part(keys, held)
            return fellow and held.fingerprint != fingerprint
        if game in self._owed:
            return True
        if declined := self._declined.get(game):
            return self._library.admits(declined, self._own_keys, keys)
        return bool(self._library.shared(self._own_keys, keys))

    def would_try(self, game: bytes, fingerprint: bytes, keys: frozenset[bytes]) -> bool:
        """Whether to look at a record from a laptop with which we know of no group.

        It may be of a game of ours that we have lost. We ask even if we hold that game, so that our
        questions do not show what we hold, unless the laptop evidently has the same record.
        """
        held = self._library.get(game)
        same = held is not None and held.conclusive and held.fingerprint == fingerprint
        return not (same or game in self._declined or self._library.shared(self._own_keys, keys))

    def take(self, arrival: Arrival, then: Callable[[Fate], None]) -> None:
        def examined(held: Held, merged: Merged | None) -> None:
            if merged is None:
                self._finish(then, Fate.BAD)
            elif self._belongs(arrival, merged):
                self._keep(merged, held if held.records else replace(held, age=arrival.age), then)
            else:
                self._declined[arrival.game] = merged.result
                self._finish(then, Fate.DECLINED)

        def read(held: Held) -> None:
            self._context.work(
                lambda: examine(arrival.game, held, arrival.data), lambda it: examined(held, it)
            )

        self.busy = True
        self._context.emit(ReadRecords(arrival.game, read))

    def step(self, own_keys: frozenset[bytes], unfinished: frozenset[bytes]) -> None:
        """Confirm a game that has ended without us.

        A game is left alone while it is `unfinished`, since its replica could still sign in it.
        """
        self._own_keys = own_keys
        if self.busy:
            return
        for game, tried in self._owed.items():
            result = None if game in unfinished else self._library.get(game)
            due = result and result.conclusive and result.fingerprint != tried
            if result and due and self._retries.allows((game, result.fingerprint)):
                self._confirm(game, result.fingerprint, ended=result.reason is not None)
                return

    def _belongs(self, arrival: Arrival, merged: Merged) -> bool:
        library = self._library
        if arrival.game in self._owed or library.get(arrival.game) is not None:
            return True
        return library.admits(merged.result, self._own_keys, arrival.keys)

    def _confirm(self, game: bytes, fingerprint: bytes, ended: bool) -> None:
        def then(fate: Fate) -> None:
            if fate is not Fate.TRY_AGAIN:
                self._owed[game] = fingerprint

        def examined(held: Held, merged: Merged | None) -> None:
            if merged is None:
                self._finish(then, Fate.BAD)
            else:
                self._keep(merged, held, then)

        def read(held: Held) -> None:
            if not held.saved:
                del self._owed[game]
                self.busy = False
            elif not ended:
                self._finish(then, Fate.DONE)
            else:
                self._context.work(lambda: examine(game, held), lambda it: examined(held, it))

        self.busy = True
        self._context.emit(ReadRecords(game, read, retire=True))

    def _keep(self, merged: Merged, held: Held, then: Callable[[Fate], None]) -> None:
        result = merged.result
        before = self._library.get(result.game)
        same = before is not None and before.fingerprint == result.fingerprint
        if same and held.records and not merged.confirmed:
            self._finish(then, Fate.DONE)
            return

        def stored(kept: bool) -> None:
            if kept:
                known = self._library.get(result.game)
                old = not (known and known.conclusive) and held.age > REST_SECONDS
                self._library.add([result], [result.game] if old else [])
                tell_of_change(self._context, known, result)
                if known is not None and known.verdict is Verdict.PARTIAL:
                    self._completed.append(merged.record)
            self._finish(then, Fate.DONE if kept else Fate.TRY_AGAIN)

        self._context.emit(KeepRecord(merged.data, result, held, stored, merged.confirmed))

    def _finish(self, then: Callable[[Fate], None], fate: Fate) -> None:
        self.busy = False
        then(fate)
