"""From a record to its result, by the same whole audit that `verify` makes."""

from __future__ import annotations

from aquarius_lan.fair.audit.auditor import audit
from aquarius_lan.fair.log.record import Record
from aquarius_lan.league.results import Result, result_of


def judge(record: Record) -> Result:
    return result_of(record.charter, audit([record]))
