"""Which records from other laptops are kept."""

from __future__ import annotations

from aquarius_lan.fair.audit.auditor import audit
from aquarius_lan.fair.log import record
from aquarius_lan.fair.names import name_key
from aquarius_lan.league.results import Result, Weight, result_of


def adds_to(held: Result | None, weight: int) -> bool:
    """Whether a record of this weight would tell more than the one that we hold."""
    if held is None:
        return weight >= Weight.PARTIAL
    # In version 1 a loser can make a fork out of a vote left over, and is not named for it.
    if weight == Weight.FORK and held.conclusive and not held.night:
        return False
    return weight >= Weight.PARTIAL and weight > held.weight


def examine(data: bytes, game: bytes, table: str) -> tuple[bytes, Result] | None:
    """The record as we would write it, and its result. None for a bad record."""
    try:
        return examine_or_raise(data, game, table)
    except Exception:  # noqa: BLE001
        # Anyone can send a record, and its audit changes nothing here. So even one that trips over
        # a fault of ours is only a bad record, and must not end the program.
        return None


def examine_or_raise(data: bytes, game: bytes, table: str) -> tuple[bytes, Result] | None:
    """None unless the record proves that game's end. Raises a `Refusal` if it is no record."""
    read = record.read(data)
    if read.charter.game_id != game or name_key(read.charter.body.table) != name_key(table):
        return None
    if not read.closed:
        return None
    report = audit([read])
    # An honest laptop keeps an invalid entry as evidence, and never lets it into its log.
    if report.checked.entries < len(read.commits):
        return None
    result = result_of(read.charter, report)
    return (record.write(read), result) if result.conclusive else None
