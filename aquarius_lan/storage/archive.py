"""One table's finished records, as a laptop uses them. Any thread may call it.

Only `open_all`, `known` and `save` go through the whole history. Taking in a record does not.
"""

from __future__ import annotations

import hashlib
import logging
import os
import threading
import time
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.fair.names import name_key
from aquarius_lan.league.results import Result, fuller
from aquarius_lan.storage import catalogue, disk, history
from aquarius_lan.storage.cache import Cache
from aquarius_lan.storage.catalogue import StoredGame
from aquarius_lan.storage.history import Audited, is_old

_log = logging.getLogger(__name__)


class Unaudited(NamedTuple):
    copy: StoredGame
    game: bytes
    serial: int


class Archive:
    def __init__(self, table: str, private: bool) -> None:
        self._table = name_key(table)
        self._private = private
        self._lock = threading.Lock()
        """Never held during an audit."""
        self._best: dict[bytes, Audited] = {}
        self._last: Audited | None = None
        """The very last game, which has the highest serial."""
        self._by_night: dict[bytes, list[bytes]] = {}
        self._live_nights: set[bytes] = set()
        """Those with a game that is not old. Tonight's cache has all of their games."""
        self._withheld: set[str] = set()
        # Tonight has a small cache of its own, so that no start waits for the large one.
        self._night = history.results_cache(
            "night-" + hashlib.sha256(self._table.encode()).hexdigest()[:16]
        )

    @cached_property
    def _all(self) -> Cache[Result]:
        return history.results_cache()

    def known(self) -> tuple[list[Result], list[bytes]]:
        """The results so far, and which of the games are old."""
        with self._lock:
            best = list(self._best.values())
        return [result for _, result in best], [r.game for copy, r in best if is_old(copy)]

    def open_tonight(self) -> None:
        with self._lock:
            copies = map(catalogue.finished, self._night.names)
            self._learn((copy, result) for copy in copies if (result := self._night.peek(copy)))

    def open_all(self) -> list[Unaudited]:
        """Returns what is still to be audited, newest first."""
        try:
            copies = list(catalogue.copies(catalogue.FINISHED))
            if not self._private and (marks := catalogue.home() / catalogue.PRIVATE).exists():
                self._withheld = {mark.name for mark in marks.iterdir()}
        except OSError:
            return []
        with self._lock:
            looked = [(copy, self._all.peek(copy)) for copy in copies]
            self._learn((c, r) for c, r in looked if r and name_key(r.table) == self._table)
        left = []
        for copy in (copy for copy, result in looked if result is None):
            with suppress(OSError, Refusal):
                charter = catalogue.read_charter(copy.path)
                if name_key(charter.body.table) == self._table:
                    left.append(Unaudited(copy, charter.game_id, charter.order[0]))
        return sorted(left, key=lambda one: (one.serial, one.copy.modified), reverse=True)

    def audit(self, copies: Iterable[StoredGame]) -> None:
        for copy in copies:
            with suppress(OSError, Refusal):
                self._note(copy, history.audit(copy))
        self._save_changes()

    def mark(self, game: bytes) -> None:
        """Before a record is saved: it does not tell by itself that its table had a password."""
        if self._private:
            disk.replace(catalogue.home() / catalogue.PRIVATE / catalogue.short_id(game), b"")

    def saved(self, path: Path, result: Result) -> None:
        """This record has just been audited and saved."""
        self._note(catalogue.finished(path.name), result)
        self._save_changes()

    def save(self) -> None:
        """Also brings tonight's cache into line with the whole history, and with the clock."""
        with self._lock:
            self._live_nights.clear()
            needed = [one for best in self._best.values() for one in self._needed_with(best)]
            self._night.keep_only(copy for copy, _ in needed)
            for copy, result in needed:
                self._night.put(copy, result)
        self._save_changes()

    # For the exchange with other laptops.

    def shares(self, game: bytes) -> bool:
        return catalogue.short_id(game) not in self._withheld

    def read(self, game: bytes, most: int) -> tuple[bytes, float] | None:
        """The fullest record, and its age in seconds. None if it is gone, or too large."""
        with suppress(KeyError, OSError):
            copy = self._best[game][0]
            if len(data := catalogue.read_bytes(copy.path, most)) <= most:
                return data, max(0.0, time.time() - copy.modified)
        return None

    def keep(self, data: bytes, result: Result, age: float) -> bool:
        """Store another laptop's record beside our own. False if the disk refuses."""
        path, held = catalogue.handed_over(catalogue.short_id(result.game)), self._best
        # Just after the copy that it outweighs, since commands take a game's newest.
        when = held[result.game][0].modified + 2 if result.game in held else time.time() - age
        try:
            self.mark(result.game)
            disk.replace(path, data)
            os.utime(path, (max(when, 0),) * 2)
        except OSError as error:
            _log.info("fetched record not saved: %s", error.strerror)
            return False
        self.saved(path, result)
        return True

    def _save_changes(self) -> None:
        with self._lock:
            self._all.save()
            self._night.save()

    def _note(self, copy: StoredGame, result: Result) -> None:
        with self._lock:
            last = self._last
            self._learn([(copy, self._all.put(copy, result))])
            if last and last is not self._last and not self._is_of_tonight(last):
                self._night.drop(last[0].name)
            for needed in self._needed_with(self._best[result.game]):
                self._night.put(*needed)

    def _needed_with(self, audited: Audited) -> list[Audited]:
        """What this game adds to tonight's cache. A night's first recent game brings all of it."""
        copy, result = audited
        if not is_old(copy) and result.night and result.night not in self._live_nights:
            self._live_nights.add(result.night)
            return [self._best[game] for game in self._by_night[result.night]]
        return [audited] if self._is_of_tonight(audited) or audited is self._last else []

    def _is_of_tonight(self, audited: Audited) -> bool:
        return not is_old(audited[0]) or audited[1].night in self._live_nights

    def _learn(self, audited: Iterable[Audited]) -> None:
        for one in audited:
            result = one[1]
            if (held := self._best.get(result.game)) is None:
                self._by_night.setdefault(result.night, []).append(result.game)
            elif fuller(result, held[1]) is not result:
                continue
            self._best[result.game] = one
            if self._last is None or result.order >= self._last[1].order:
                self._last = one
