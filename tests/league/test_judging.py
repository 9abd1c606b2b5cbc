from dataclasses import replace

import pytest

from aquarius_lan.fair.log import record
from aquarius_lan.fair.log.agreement import STAND_IN
from aquarius_lan.fair.log.bodies import Hold
from aquarius_lan.fair.log.charter import Seat
from aquarius_lan.fair.log.evidence import TwoVotes
from aquarius_lan.fair.log.match import Step
from aquarius_lan.fair.log.statements import MotionKind
from aquarius_lan.league.results import Weight, judge
from aquarius_lan.net.protocol.effects import Held
from aquarius_lan.net.protocol.exchange.merging import examine
from harness.fair_table import WATCHERS, Table, identity, lasting, person
from tests.ui.kit import RECORDS, SAMPLE

KEPT = sorted(RECORDS.rglob("*.aquarius"))
CHEATS = [path for path in KEPT if path.name.startswith("CHEAT")]
SOME = [path for path in KEPT if path not in CHEATS] + CHEATS[::10]
"""The cheats all take one way through the exchange, and `tests/cheats` audits every one."""


@pytest.mark.extended
@pytest.mark.parametrize("path", SOME, ids=lambda path: path.stem)
def test_a_kept_record_is_taken_from_another_laptop_if_it_proves_an_end(path):
    read = record.read(path.read_bytes())
    result = judge(read)
    taken = examine(result.game, Held(), path.read_bytes())
    travels = result.conclusive and result.version > 1
    assert (taken and taken.result) == (result if travels else None)
    assert result.counts or not path.name.startswith(("sample", "VERIFIED"))


def test_version_1_counts_by_name_and_comes_first():
    result = judge(record.read(SAMPLE.read_bytes()))
    assert [one.id for one in result.entrants[:2]] == ["name:ada", "bot::robot"]
    assert (result.version, result.winners) == (1, ("Robot",))


def test_version_2_counts_by_key_and_a_stripped_copy_weighs_less():
    table = Table(2, serial=5, first_to=3).finish()
    whole = judge(table.record())
    assert {one.id for one in whole.entrants} == {
        person(name, bytes(32)).key.hex() for name in ("Ada", "Tobin")
    }
    assert (whole.version, whole.first_to, whole.winners) == (2, 3, table.match.end.winners)
    assert whole.weight is Weight.VERIFIED and all(one.stayed for one in whole.entrants)
    partial = judge(table.record(seeds=()))
    assert partial.weight is Weight.PARTIAL and partial.fingerprint != whole.fingerprint
    assert partial.winners == whole.winners
    cut = judge(replace(table.record(), heads=()))
    assert cut.weight is Weight.INCOMPLETE and not cut.counts


def test_a_seat_that_changed_hands_wins_for_nobody():
    result = judge(record.read((RECORDS / "sample-2.aquarius").read_bytes()))
    assert result.winners == ("Tobin",) and not any(map(result.won, result.entrants))


def test_an_abandoned_game_is_over_and_counts_for_nothing():
    result = judge(Table(2).until(Step.MOVE).resolve(MotionKind.ABANDON).record())
    assert result.conclusive and not result.counts


def won_by(name, seats=2):
    tables = (Table(seats, seed=seed).finish() for seed in range(100))
    return next(table for table in tables if table.match.end.winners == (name,))


def outcomes(result):
    return {one.name: result.won(one) for one in result.scored}


def convicting(table, peer):
    """The record, after that laptop has signed two votes for one place in the log."""
    votes = (table.vote(peer, one.entry, index=1) for one in table.commits[:2])
    return table.record(evidence=(TwoVotes(*votes),))


def test_a_conviction_after_the_end_costs_the_convict_and_nobody_else():
    table = won_by("Ada")
    loser, winner = judge(convicting(table, 1)), judge(convicting(table, 0))
    assert (outcomes(loser), loser.cheats) == ({"Ada": True, "Tobin": False}, ("Tobin",))
    assert (outcomes(winner), winner.cheats) == ({"Ada": False}, ("Ada",))


def test_a_win_is_nobodys_until_the_winner_has_revealed_their_seed():
    table = won_by("Ada")
    seeds = table.record().seeds
    without = [judge(table.record(seeds=[it for it in seeds if it.peer != n])) for n in range(2)]
    assert list(map(outcomes, without)) == [{}, {"Ada": True, "Tobin": False}]


@pytest.mark.parametrize("seat", [Seat("Gus"), Seat("Comet", bot=True)], ids=["guest", "bot"])
def test_a_cheat_is_charged_to_the_laptops_owner_and_not_to_its_guest_or_bot(seat):
    result = judge(convicting(Table([["Ada"], ["Tobin", seat]]).until(Step.MOVE), 1))
    assert [one.id for one in result.scored] == [lasting("Tobin").key.hex()]


@pytest.mark.parametrize("own_person", [True, False])
def test_a_seat_that_its_own_person_takes_up_elsewhere_keeps_its_result(own_person):
    table = Table([["Ada"], ["Tobin"], ["Cleo"]]).until(Step.MOVE)
    newcomer = () if own_person else ("Wanda", person("Wanda", identity(WATCHERS[0]).key))
    table.take("Ada", WATCHERS[0], *newcomer)
    result = judge(table.finish().record())
    [ada] = [one for one in result.entrants if one.name == "Ada"]
    assert (ada.id, ada.stayed) == (lasting("Ada").key.hex(), own_person)


def test_a_removed_guest_takes_no_loss():
    table = Table([["Ada"], ["Tobin", "Gus"]]).until(Step.MOVE)
    hold = Hold(table.seat("Gus"), "", STAND_IN)
    table.commit(table.players[1].remove_guest(table.match, hold))
    assert set(outcomes(judge(table.finish().record()))) == {"Ada", "Tobin"}
