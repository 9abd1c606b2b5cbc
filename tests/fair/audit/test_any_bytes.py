"""Seeded properties of the parsers. scripts/fuzz.py runs the same targets for much longer."""

import random

import pytest

from aquarius_lan.engine.rules import RuleSet
from aquarius_lan.fair.audit.auditor import audit, audit_files
from aquarius_lan.fair.codes import Verdict
from aquarius_lan.fair.log import record
from aquarius_lan.fair.wire import Malformed, decode, encode
from harness.fair_table import Table
from harness.fuzz_targets import MessageTarget, NewestRecordTarget, RecordTarget

pytestmark = pytest.mark.usefixtures("toy")

TINY = RuleSet("tiny", (*"EAFWS" * 3, "*"), chain=3)


def changed(data, at, mask):
    return data[:at] + bytes([data[at] ^ mask]) + data[at + 1 :]


def mutated(data, rng):
    for _ in range(rng.choice([1, 1, 2, 5])):
        at = rng.randrange(min(len(data), rng.choice([16, 200, len(data)])) + 1)
        pieces = [b"", rng.randbytes(1), bytes([rng.randrange(0x80, 0xE0)]), data[at : at + 40]]
        data = data[:at] + rng.choice(pieces) + data[at + rng.choice([0, 1, 1, 1, 34]) :]
    return data


@pytest.mark.parametrize("make", [RecordTarget, NewestRecordTarget, MessageTarget])
def test_mutated_input_is_refused_or_read_and_never_crashes(make):
    target, rng = make(), random.Random(1)
    examples = list(target.examples())
    assert all(map(target, examples))
    outcomes = [target(mutated(rng.choice(examples), rng)) for _ in range(5000)]
    assert 100 < sum(outcomes) < 4900, "both read and refused inputs should be common"


def test_a_record_with_any_one_byte_changed_never_verifies():
    data, rng = record.write(Table(2, TINY).finish().record()), random.Random(2)
    assert audit_files([data]).verdict is Verdict.VERIFIED
    for at in range(len(data)):
        report = audit_files([changed(data, at, rng.randrange(1, 256))])
        assert report.verdict in (Verdict.INVALID, Verdict.INCOMPLETE), at
        assert not any(finding.player for finding in report.findings), at


def test_nor_does_mending_the_checksums_make_it_another_game():
    """Only signatures stand in the way here. Items are changed in every 7th byte."""
    table, rng = Table(2, TINY).finish(), random.Random(3)
    whole = table.record()
    expected = audit([whole])
    for field in ("charter", "commits", "heads", "seeds"):
        items = [whole.charter] if field == "charter" else getattr(whole, field)
        for number, item in enumerate(items):
            data = encode(item)
            for at in range(rng.randrange(7), len(data), 7):
                try:
                    edited = decode(changed(data, at, rng.randrange(1, 256)), type(item))
                except Malformed:
                    continue
                value = (
                    edited
                    if field == "charter"
                    else (*items[:number], edited, *items[number + 1 :])
                )
                report = audit([table.record(**{field: value})], checked=table.states)
                assert report.verdict is Verdict.INVALID or report == expected, (field, number, at)
