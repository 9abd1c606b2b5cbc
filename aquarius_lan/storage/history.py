"""What the stored games came to: a finished one by its audit, an unfinished one by its log."""

from __future__ import annotations

import hashlib
import os
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace

from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.fair.codes import Verdict
from aquarius_lan.fair.log import record
from aquarius_lan.fair.log.record import RecordSummary
from aquarius_lan.league.night import REST_SECONDS
from aquarius_lan.league.results import Result, fuller, judge, unaudited
from aquarius_lan.storage import catalogue
from aquarius_lan.storage.cache import Cache
from aquarius_lan.storage.catalogue import StoredGame

if TYPE_CHECKING:
    from aquarius_lan.fair.audit.auditor import Progress

Audited = tuple[StoredGame, Result]

_AUDITS_BETWEEN_SAVES = 100


class Known(NamedTuple):
    """The arguments of `Scorebook.add`."""

    results: list[Result]
    old: list[bytes]
    ended: dict[bytes, float]

    @classmethod
    def of(cls, games: Sequence[Audited]) -> Known:
        """Of several copies of a game, the first to be stored says when it ended."""
        first = {r.game: copy for copy, r in sorted(games, key=lambda one: -one[0].modified)}
        old = [game for game, copy in first.items() if is_old(copy)]
        return cls([r for _, r in games], old, {g: copy.modified for g, copy in first.items()})


def summaries(games: Sequence[StoredGame], report: Progress) -> list[RecordSummary | None]:
    """Taken on trust. None for a record that cannot be read."""
    cache: Cache[RecordSummary] = Cache("summaries-1", RecordSummary, _summarise)
    found: list[RecordSummary | None] = []
    try:
        for game in games:
            try:
                found.append(cache.get(game))
            except (OSError, Refusal):  # Not remembered: a later version may be able to read it.
                found.append(None)
            report(len(found) / len(games))
        cache.keep_only(games)
    finally:
        cache.save()  # Also after Ctrl-C, so that the next listing goes on from there.
    return found


def results_cache() -> Cache[Result]:
    return Cache("results-3", Result, audit)


def audit(copy: StoredGame) -> Result:
    """Raises `OSError`, or the `Refusal` of a file that cannot be read."""
    return _judge(catalogue.read_bytes(copy.path))


def is_old(copy: StoredGame) -> bool:
    """Whether its game belongs to a night that is over."""
    return time.time() - copy.modified > REST_SECONDS


def table_of(copy: StoredGame) -> str | None:
    """As its charter has it, with no audit."""
    with suppress(OSError, Refusal):
        return catalogue.read_charter(copy.path).body.table
    return None


def results(report: Progress, wanted: Callable[[str], bool] | None = None) -> list[Audited]:
    """Of each finished record that can be read, or only those at the `wanted` tables."""
    cache, copies = results_cache(), list(catalogue.copies(catalogue.FINISHED))
    cache.keep_only(copies)
    new = [copy for copy in copies if cache.peek(copy) is None]
    if wanted:
        new = [copy for copy in new if (table := table_of(copy)) is not None and wanted(table)]
    try:
        if new:
            _audit_all(new, cache, report)
        known = ((copy, result) for copy in copies if (result := cache.peek(copy)))
        for copy, result in united(one for one in known if not wanted or wanted(one[1].table)):
            cache.put(copy, result)
    finally:
        cache.save()
    found = ((copy, result) for copy in copies if (result := cache.peek(copy)))
    return [(copy, result) for copy, result in found if not wanted or wanted(result.table)]


def left_unfinished(wanted: Callable[[str], bool]) -> list[Audited]:
    """The saved games at the `wanted` tables that several laptops gave up a night's rest ago."""
    found = []
    for copy in filter(is_old, catalogue.copies(catalogue.UNFINISHED)):
        with suppress(OSError, Refusal):
            charter = catalogue.read_charter(copy.path)
            if wanted(charter.body.table) and charter.body.n > 1:
                found.append((copy, replace(unaudited(charter), fingerprint=b"unfinished")))
    return found


def merged(files: Iterable[bytes]) -> bytes | None:
    """One record with all that checks in these files of one game. None if none can be used."""
    from aquarius_lan.fair.audit.merging import merge

    records = []
    for data in dict.fromkeys(files):
        with suppress(Refusal):
            records.append(record.read(data))
    with suppress(Refusal):
        return record.write(merge(records)) if records else None
    return None


def united(audited: Iterable[Audited]) -> list[Audited]:
    """Where the records of one game differ, each with the result of all of them merged.

    Programs that share a home each save their own record, and one may show what another lacks.
    """
    by_game: dict[bytes, list[Audited]] = {}
    for one in audited:
        if one[1].verdict is not Verdict.INVALID:
            by_game.setdefault(one[1].game, []).append(one)
    found = []
    for some in by_game.values():
        if len(some) > 1 and len({result.fingerprint for _, result in some}) > 1:
            with suppress(OSError):
                if data := merged(catalogue.read_bytes(copy.path) for copy, _ in some):
                    whole = _judge(data)
                    found += [(copy, whole) for copy, _ in some]
    return found


def fullest(audited: Iterable[Audited]) -> dict[bytes, Audited]:
    """By game."""
    best: dict[bytes, Audited] = {}
    for copy, result in audited:
        if result.game not in best or fuller(result, best[result.game][1]) is result:
            best[result.game] = copy, result
    return best


def _audit_all(copies: Sequence[StoredGame], cache: Cache[Result], report: Progress) -> None:
    """On all cores, since libsodium does most of the work. Equal files are audited once."""
    from concurrent.futures import ThreadPoolExecutor

    judged: dict[bytes, Result] = {}

    def one(copy: StoredGame) -> Result | None:
        with suppress(OSError, Refusal):
            data = catalogue.read_bytes(copy.path)
            digest = hashlib.sha256(data).digest()
            return judged.get(digest) or judged.setdefault(digest, _judge(data))
        return None

    pool = ThreadPoolExecutor(os.cpu_count())
    try:
        for done, (copy, result) in enumerate(zip(copies, pool.map(one, copies), strict=True), 1):
            if result:
                cache.put(copy, result)
            if done % _AUDITS_BETWEEN_SAVES == 0:
                cache.save()
            report(done / len(copies))
    finally:
        pool.shutdown(cancel_futures=True)


def _judge(data: bytes) -> Result:
    return judge(record.read(data))


def _summarise(game: StoredGame) -> RecordSummary:
    return record.summarise(record.read(catalogue.read_bytes(game.path)))
