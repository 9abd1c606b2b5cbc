from dataclasses import replace

import pytest

from aquarius_lan.fair.log import record
from aquarius_lan.fair.log.match import Step
from aquarius_lan.fair.log.statements import MotionKind
from aquarius_lan.league.results import Weight, judge
from aquarius_lan.net.protocol.exchange import admission
from harness.fair_table import Table, person
from tests.ui.kit import RECORDS, SAMPLE


@pytest.mark.extended
@pytest.mark.parametrize("path", sorted(RECORDS.rglob("*.aquarius")), ids=lambda path: path.stem)
def test_a_kept_record_is_taken_from_another_laptop_if_it_proves_an_end(path):
    read = record.read(path.read_bytes())
    result = judge(read)
    taken = admission.examine(path.read_bytes(), result.game, result.table)
    assert (taken and taken[1]) == (result if result.conclusive else None)
    assert result.counts == path.name.startswith(("sample", "VERIFIED", "PARTIAL"))


def test_version_1_counts_by_name_and_comes_first():
    result = judge(record.read(SAMPLE.read_bytes()))
    assert [one.id for one in result.entrants[:2]] == ["name:ada", "bot::robot"]
    assert (result.serial, result.winners) == (-1, ("Robot",))


def test_version_2_counts_by_key_and_a_stripped_copy_weighs_less():
    table = Table(2, serial=5, first_to=3).finish()
    whole = judge(table.record())
    assert {one.id for one in whole.entrants} == {
        person(name, bytes(32)).key.hex() for name in ("Ada", "Tobin")
    }
    assert (whole.serial, whole.first_to, whole.winners) == (5, 3, table.match.end.winners)
    assert whole.weight is Weight.VERIFIED and all(one.stayed for one in whole.entrants)
    assert judge(table.record(seeds=())).weight is Weight.PARTIAL
    cut = judge(replace(table.record(), heads=()))
    assert cut.weight is Weight.INCOMPLETE and not cut.counts


def test_a_seat_that_changed_hands_wins_for_nobody():
    result = judge(record.read((RECORDS / "sample-2.aquarius").read_bytes()))
    assert result.winners == ("Tobin",) and not any(map(result.won, result.entrants))


def test_an_abandoned_game_is_over_and_counts_for_nothing():
    result = judge(Table(2).until(Step.MOVE).resolve(MotionKind.ABANDON).record())
    assert result.conclusive and not result.counts
