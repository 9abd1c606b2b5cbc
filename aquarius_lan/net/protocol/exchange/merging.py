"""Makes one record out of all that this laptop holds of a game, and all that it is offered.

These functions audit, which is slow, and change no state. They are meant for a worker thread.
"""

from __future__ import annotations

from contextlib import suppress
from typing import NamedTuple

from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.fair.audit.auditor import audit
from aquarius_lan.fair.audit.merging import merge
from aquarius_lan.fair.log import record
from aquarius_lan.fair.log.record import Record
from aquarius_lan.league.results import Result, result_of
from aquarius_lan.net.protocol.effects import Held
from aquarius_lan.net.protocol.exchange.confirming import confirm


class Merged(NamedTuple):
    data: bytes
    record: Record
    result: Result
    confirmed: tuple[bytes, ...] = ()
    """The `Secrets.identity` of each saved game whose heads and seeds are in the record."""


def examine(game: bytes, held: Held, offered: bytes | None = None) -> Merged | None:
    """Merge, confirm and audit. Returns None for a bad offer, or if no end is proven."""
    try:
        return examine_or_raise(game, held, offered)
    except Exception:  # noqa: BLE001
        # Any member can send a record, and auditing it changes nothing on this laptop. So a record
        # that runs into a bug of ours is treated like any other bad one, and must not end the
        # program.
        return None


def examine_or_raise(game: bytes, held: Held, offered: bytes | None = None) -> Merged | None:
    """Do the work of `examine`. Raises a `Refusal` if what is offered is not a record at all."""
    records = [*_readable(game, held.records), *(saved.record for saved in held.saved)]
    if offered is not None:
        new = record.read(offered)
        if new.charter.game_id != game or new.charter.body.agreement is None:
            return None
        if (alone := _judged(new)) is None or not records:
            return alone
        records.append(new)
    whole, confirmed = merge(records), []
    for saved in held.saved:
        if signed := confirm(whole, saved):
            whole = signed
            confirmed.append(saved.secrets.identity)
    result = result_of(whole.charter, audit([whole]))
    return Merged(record.write(whole), whole, result, (*confirmed,)) if result.conclusive else None


def _judged(offered: Record) -> Merged | None:
    """Audit an offer by itself. An honest laptop offers only what proves how its game ended."""
    if not offered.closed:
        return None
    report = audit([offered])
    # The audit stopped at an invalid entry. An honest laptop keeps such an entry as evidence and
    # never lets it into its log, so this record is not an honest laptop's.
    if report.checked.entries < len(offered.commits):
        return None
    result = result_of(offered.charter, report)
    return Merged(record.write(offered), offered, result) if result.conclusive else None


def _readable(game: bytes, files: tuple[bytes, ...]) -> list[Record]:
    records = []
    for data in dict.fromkeys(files):
        with suppress(Refusal):
            records.append(record.read(data))
    return [one for one in records if one.charter.game_id == game]
