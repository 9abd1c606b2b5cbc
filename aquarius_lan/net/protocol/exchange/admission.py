"""Decides which records from other laptops are kept.

A record is kept only if it belongs to this table, our own audit finds that it proves how its game
ended, and it tells more than any copy that we already hold.
"""

from __future__ import annotations

from aquarius_lan.fair.audit.auditor import audit
from aquarius_lan.fair.log import record
from aquarius_lan.fair.names import name_key
from aquarius_lan.league.results import Result, Weight, result_of


def adds_to(held: Result | None, weight: int) -> bool:
    """Return whether a record of this `Weight` would tell more than the one that we hold."""
    if held is None:
        return weight >= Weight.PARTIAL
    # In a game of version 1, which has no night, a loser can build a fork from a leftover vote
    # without being named for it. Such a fork must not void a result that we already hold.
    if weight == Weight.FORK and held.conclusive and held.version == 1:
        return False
    return weight >= Weight.PARTIAL and weight > held.weight


def examine(data: bytes, game: bytes, table: str) -> tuple[bytes, Result] | None:
    """Audit a record, and return it as we would write it, with its result. A bad one gives None."""
    try:
        return examine_or_raise(data, game, table)
    except Exception:  # noqa: BLE001
        # Anyone can send a record, and auditing it changes nothing on this laptop. So a record that
        # runs into a bug of ours is treated like any other bad one, and must not end the program.
        return None


def examine_or_raise(data: bytes, game: bytes, table: str) -> tuple[bytes, Result] | None:
    """Do the work of `examine`, without catching errors.

    Returns None unless the record proves the end of that game at that table. Raises a `Refusal` if
    the data is not a record at all.
    """
    read = record.read(data)
    if read.charter.game_id != game or name_key(read.charter.body.table) != name_key(table):
        return None
    if not read.closed:
        return None
    report = audit([read])
    # The audit stopped at an invalid entry. An honest laptop keeps such an entry as evidence and
    # never lets it into its log, so this record is not an honest laptop's.
    if report.checked.entries < len(read.commits):
        return None
    result = result_of(read.charter, report)
    return (record.write(read), result) if result.conclusive else None
