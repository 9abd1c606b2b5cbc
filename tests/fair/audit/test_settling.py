"""Whose win stands, who is convicted, and what comes of merging records."""

from functools import cache

import pytest
from msgspec.structs import replace

from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.fair.audit.auditor import audit, audit_files
from aquarius_lan.fair.audit.merging import merge
from aquarius_lan.fair.codes import Verdict
from aquarius_lan.fair.log.charter import Seat
from aquarius_lan.fair.log.entries import Kind
from aquarius_lan.fair.log.evidence import BadEntry, Rival, TwoVotes
from aquarius_lan.fair.log.match import Step
from aquarius_lan.fair.log.record import Record, read, write
from aquarius_lan.fair.log.statements import MotionKind
from aquarius_lan.fair.log.versions import V2
from aquarius_lan.ui.text import verdict
from harness.fair_table import NEWEST, Table, lasting
from tests.cheats.plots import PLOTS, split_table

pytestmark = pytest.mark.usefixtures("toy")


@cache
def won_by_ada(version=NEWEST):
    tables = (Table(3, seed=seed, version=version).finish() for seed in range(100))
    return next(table for table in tables if table.match.end.winners == ("Ada",))


def without(record, field, peer):
    return {field: tuple(one for one in getattr(record, field) if one.peer != peer)}


def two_votes(table, peer):
    return TwoVotes(*(table.vote(peer, one.entry, index=1) for one in table.commits[:2]))


@pytest.mark.parametrize("field", ["heads", "seeds"])
@pytest.mark.parametrize(
    ("version", "peer", "name", "stands"),
    [(NEWEST, 0, "Ada", ()), (NEWEST, 1, "Tobin", ("Ada",)), (V2, 0, "Ada", ("Ada",))],
)
def test_a_win_waits_only_for_its_own_laptop(field, version, peer, name, stands):
    table = won_by_ada(version)
    report = audit([table.record(**without(table.record(), field, peer))])
    assert (report.verdict, report.settled_winners) == (Verdict.PARTIAL, stands)
    told = verdict.to_json(report)
    assert (told["missing"], [one["accuses"] for one in told["findings"]]) == ([name], [False])


@pytest.mark.parametrize(("peer", "name", "stands"), [(0, "Ada", ()), (1, "Tobin", ("Ada",))])
def test_a_later_conviction_takes_only_the_cheats_own_win(peer, name, stands):
    table = won_by_ada()
    cut_down = Record(table.charter, evidence=(two_votes(table, peer),))
    report = audit([merge([cut_down, table.record()])])
    assert (report.verdict, report.settled_winners) == (Verdict.CHEAT, stands)
    assert report.convicted == ((lasting(name).key, name),)
    assert verdict.to_json(report)["findings"][0]["accuses"]


@pytest.mark.parametrize("seat", [Seat("Gus"), Seat("Comet", bot=True)], ids=["guest", "bot"])
def test_a_conviction_belongs_to_the_owner_of_the_laptop(seat):
    table = Table([["Ada"], ["Tobin", seat]]).until(Step.MOVE)
    table.until(lambda table: table.match.need.seat == table.seat(seat.name))
    wrong = BadEntry(table.actor.sign(table.match, Kind.PLAY, None))
    report = audit([table.record(evidence=(wrong,))])
    assert report.convicted == ((lasting("Tobin").key, "Tobin"),)


def test_a_second_history_that_no_quorum_signed_voids_nothing():
    table = Table(3).until(Step.MOVE)
    lost = table.certify(table.players[1].step_away(table.match), voters=(0, 1))
    whole, at = table.commit(table.next_entry(), term=1).finish().record(), lost.index - 1
    true = Rival(whole.commits[at:], whole.heads)
    forged = Record(whole.charter, (*whole.commits[:at], lost), evidence=(true,))
    assert audit([forged]).verdict is Verdict.FORK
    assert merge([forged, whole]) == whole
    assert audit([merge([forged])]).winners == table.match.end.winners


def test_two_settled_histories_convict_who_signed_both_and_nobody_wins():
    records = []
    for side, friend in zip(split_table(NEWEST), (0, 2), strict=True):
        side.commit(side.players[1].enact(side.match, side.motions(MotionKind.SKIP, 2 - friend)))
        whole = side.finish().record()
        records.append(side.record(**without(whole, "heads", 2 - friend), seeds=whole.seeds))
    assert all(audit([one]).winners for one in records)
    merged = merge(records)
    report = audit_files([write(merged)])
    assert (report.verdict, report.settled_winners) == (Verdict.CHEAT, ())
    assert "Tobin" in [one.name for one in report.convicted]
    assert merged == merge(records[::-1]) == merge([merged, *records])


def test_merging_takes_what_checks_from_each_copy_and_drops_the_rest():
    table = won_by_ada()
    whole = table.record()
    parts = [table.record(seeds=(seed,), heads=(table.head(seed.peer),)) for seed in whole.seeds]
    spoiled = Record(
        replace(whole.charter, signatures=()),
        tuple(replace(one, votes=()) for one in whole.commits),
        (replace(whole.heads[0], index=1),),
        (replace(whole.seeds[0], seed=bytes(32)),),
        (BadEntry(whole.commits[-1].entry),),
    )
    assert merge([spoiled, *parts]) == whole
    for unfit in [spoiled], [whole, Table(2).record()]:
        with pytest.raises(Refusal):
            merge(unfit)


@pytest.mark.parametrize("name", [name for name in PLOTS if name.startswith("CHEAT")])
def test_merging_loses_no_conviction(name):
    record = read(PLOTS[name](NEWEST))
    assert audit([merge([record])]).convicted == audit([record]).convicted != ()
