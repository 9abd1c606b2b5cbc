import pytest
from msgspec.structs import replace

from aquarius_lan.engine.waits import Ending
from aquarius_lan.fair.audit.auditor import audit
from aquarius_lan.fair.codes import Offence, Verdict
from aquarius_lan.fair.log.bodies import Resolution
from aquarius_lan.fair.log.entries import Kind
from aquarius_lan.fair.log.match import Step
from aquarius_lan.fair.log.statements import MotionKind
from harness.fair_table import SMALL, Table, judged

pytestmark = pytest.mark.usefixtures("toy")

AWAY, SKIP, EXPEL, ADMIT, ABANDON, *_ = MotionKind


@pytest.fixture
def table(toy):
    return Table(3, SMALL).until(Step.MOVE)


def offence(table, kind, target, motions=(), author=0):
    entry = table.players[author].sign(table.match, kind, Resolution(target, motions))
    return judged(table.match, entry)


def allowed(table, target):
    return {
        kind for kind in (AWAY, SKIP, EXPEL, ADMIT, ABANDON) if table.match.allows(kind, target)
    }


def test_what_a_majority_may_do_to_a_peer_at_each_stage(table):
    assert allowed(table, 0) == {AWAY, EXPEL, ABANDON}
    assert allowed(table, 3) == set()
    assert allowed(table.resolve(AWAY, 2), 2) == {SKIP, EXPEL}
    assert allowed(table.resolve(SKIP, 2), 2) == {EXPEL}
    assert allowed(table.resolve(EXPEL, 2), 2) == {ADMIT}
    assert allowed(table.resolve(ADMIT, 2), 2) == {AWAY, EXPEL}
    table.resolve(AWAY, 2).resolve(ABANDON)
    assert (allowed(table, 0), allowed(table, 2)) == ({AWAY, EXPEL}, {EXPEL})


def test_nobody_is_absent_before_the_game_begins():
    table = Table(3, SMALL).until(Step.CONFIRM)
    assert allowed(table, 0) == set()
    assert offence(table, Kind.AWAY, 2, table.motions(AWAY, 2)) is Offence.OUT_OF_PLACE


def test_a_majority_cannot_do_what_is_not_allowed(table):
    assert offence(table, Kind.SKIP, 2, table.motions(SKIP, 2)) is Offence.OUT_OF_PLACE
    assert offence(table, Kind.EXPEL, 4, table.motions(EXPEL, 4)) is Offence.OUT_OF_PLACE


def test_motions_count_only_for_their_kind_target_and_place(table):
    old = table.motions(AWAY, 2)
    table.commit(table.next_entry())
    first, second = table.motions(AWAY, 2)
    assert offence(table, Kind.AWAY, 2, (first, second)) is None
    for motions in [
        old,
        (first,),
        (first, first),
        (first, replace(first, peer=1)),
        (first, table.motions(EXPEL, 2)[1]),
        (first, table.motions(AWAY, 0)[1]),
    ]:
        assert offence(table, Kind.AWAY, 2, motions) is Offence.NO_MAJORITY


def test_only_a_peer_itself_leaves_and_returns_and_each_only_once(table):
    ada = table.players[0]
    assert ada.back(table.match) is None
    assert offence(table, Kind.LEAVE, 0, table.motions(AWAY, 0)) is Offence.OUT_OF_PLACE
    table.commit(ada.step_away(table.match))
    assert (table.match.present, table.match.skipped) == ({1, 2}, {0})
    assert ada.step_away(table.match) is None
    assert offence(table, Kind.BACK, 0, author=1) is Offence.OUT_OF_PLACE
    table.commit(ada.back(table.match))
    assert (table.match.present, table.match.skipped) == ({0, 1, 2}, set())


def test_an_expelled_peer_needs_a_majority_to_return(table):
    table.resolve(EXPEL, 2)
    assert offence(table, Kind.BACK, 2, author=2) is Offence.NO_MAJORITY
    assert table.players[0].enact(table.match, table.motions(ADMIT, 2)) is None
    assert table.resolve(ADMIT, 2).match.expelled == set()


def test_an_away_seat_is_waited_for_and_a_dormant_one_is_not(table):
    need = table.match.need
    assert table.resolve(AWAY, need.peer).match.need == need
    assert table.resolve(SKIP, need.peer).match.need.seat == need.seat + 1
    table.finish()
    assert table.match.players[need.seat] not in table.match.end.winners
    assert audit([table.record()]).verdict is Verdict.VERIFIED


@pytest.mark.parametrize("seed", range(6))
def test_all_seats_of_a_peer_go_dormant_at_once_and_draw_nothing(seed):
    table = Table([["Ada", "Bot", "Cog"], ["Dara"]], SMALL, seed)
    table.until(lambda table: table.match.need.step is Step.MOVE and table.match.need.peer == 0)
    before, seats = table.match.game, table.match.seats_of(0)
    after = table.commit(table.players[0].step_away(table.match)).match.game
    assert after.dormant == set(seats)
    assert all(after.hands[seat] == before.hands[seat] for seat in seats)


def test_with_every_seat_dormant_the_game_waits_for_a_return(table):
    for player in table.players:
        table.commit(player.step_away(table.match))
    assert table.match.need.step is Step.RETURN
    assert table.commit(table.players[1].back(table.match)).match.need.peer == 1


def test_a_shuffle_skips_an_away_peer_but_needs_a_majority_of_shufflers():
    table = Table(3, SMALL).until(Step.MIX)
    table.commit(table.players[0].step_away(table.match)).commit(table.next_entry())
    table.resolve(AWAY, 2)
    assert (table.match.need.step, table.match.game) == (Step.RETURN, None)
    table.commit(table.players[2].back(table.match)).commit(table.next_entry())
    assert table.match.game.dormant == set(table.match.seats_of(0))


def test_the_last_shufflers_absence_ends_the_shuffle():
    table = Table(3, SMALL).until(lambda table: len(table.match.mixed) == 2)
    assert table.resolve(AWAY, 2).match.need.step is Step.OPEN


@pytest.mark.parametrize("step", [Step.MIX, Step.OPEN, Step.MOVE])
def test_an_abandoned_game_ends_and_is_audited_like_any_other(step):
    table = Table(3, SMALL).until(step).resolve(ABANDON)
    end = table.match.end
    assert table.resolve(AWAY, 2).match.end == end
    assert table.match.need.step is Step.NOTHING
    report = audit([table.record()])
    assert (report.verdict, report.winners) == (Verdict.VERIFIED, ())
    assert report.reason is Ending.ABANDONED
    assert (report.trace and report.trace.reason) is (report.reason if step is Step.MOVE else None)
