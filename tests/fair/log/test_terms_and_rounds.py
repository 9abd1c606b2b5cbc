"""Version 2: its charter, its rounds, single seats, and the verdicts that it mends."""

import dataclasses

import pytest
from msgspec.structs import replace

from aquarius_lan.engine.moves import Pass
from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.engine.waits import Ending
from aquarius_lan.fair.audit.auditor import audit, audit_files
from aquarius_lan.fair.audit.evidence import proves
from aquarius_lan.fair.codes import CharterFault, FileFault, Offence, Remark, Stale, Verdict
from aquarius_lan.fair.log import record
from aquarius_lan.fair.log.agreement import Bot
from aquarius_lan.fair.log.bodies import Resolution
from aquarius_lan.fair.log.charter import Charter, Seat
from aquarius_lan.fair.log.entries import Kind
from aquarius_lan.fair.log.evidence import BadEntry, Rival
from aquarius_lan.fair.log.match import By, Step
from aquarius_lan.fair.log.statements import MotionKind
from aquarius_lan.fair.log.turn_order import next_opener
from aquarius_lan.fair.log.versions import V1, V2
from aquarius_lan.fair.wire import Malformed, encode
from harness.fair_table import SMALL, Table, draft, identity, judged, person, signed

pytestmark = pytest.mark.usefixtures("toy")

SHARED = [["Ada", "Gwen", Seat("Robot", bot=True)], ["Tobin"], ["Cleo"]]
LONG = dataclasses.replace(SMALL, chain=12)


@pytest.fixture
def table(toy):
    return Table(SHARED, LONG).until(Step.MOVE)


def unfit(body):
    with pytest.raises(Refusal) as refusal:
        signed(body).check()
    return refusal.value.code


@pytest.mark.parametrize("peers", [2, 3, 4, 5])
def test_a_game_is_set_up_in_three_entries_and_verifies(peers):
    table = Table(peers, clock=30, first_to=3).finish()
    assert [commit.entry.kind for commit in table.commits[:4]] == [*[Kind.ROUND] * 3, Kind.MIX]
    data = record.write(table.record())
    assert data.startswith(record.header(3))
    report = audit_files([data])
    assert (report.verdict, report.findings) == (Verdict.VERIFIED, ())
    assert (report.agreement.clock, report.agreement.first_to) == (30, 3)


def test_a_header_must_name_its_charters_version():
    for version, body in (1, draft()), (2, draft(version=V1)):
        report = audit_files([record.header(version) + record.frame(signed(body))])
        assert report.findings[0].code is FileFault.DAMAGED
    assert unfit(replace(draft(version=V2), version=1)) is CharterFault.PROTOCOL_VERSION


def test_version_1_has_none_of_the_new_entries():
    table = Table(3, SMALL, version=V1).until(Step.MOVE)
    assert table.actor.resign(table.match, table.match.need.seat) is None
    assert not table.match.allows(MotionKind.BENCH, 0)
    assert table.charter.body.clock is None
    entry = table.actor.sign(table.match, Kind.DEPART, None)
    assert not proves(BadEntry(entry), table.states)
    assert not proves(Rival((replace(table.certify(entry), index=1),), ()), table.states)
    assert not table.certify(entry).valid(table.charter)


def test_each_seat_is_signed_by_a_person_of_its_own_for_its_own_laptop():
    ada, tobin, _ = draft().agreement.holders
    key = identity(2).key
    for third in (), (Bot("easy"),), (person("Cleo", identity(0).key),), (person("Ada", key),):
        assert unfit(draft(holders=(ada, tobin, *third))) is CharterFault.BAD_HOLDERS
    assert unfit(draft(opener=3)) is CharterFault.BAD_OPENER


@pytest.mark.parametrize(
    "terms", [{"clock": 1}, {"clock": 3601}, {"first_to": 0}, {"holders": (Bot("a\n"),)}]
)
def test_senseless_terms_do_not_parse(terms):
    with pytest.raises(Malformed):
        Charter(encode(draft(**terms)), ())


def test_games_sort_by_serial_and_version_1_comes_first():
    charters = [signed(draft(version=V1)), *(signed(draft(serial=serial)) for serial in range(6))]
    assert sorted([*charters[3:], *charters[:3]], key=lambda charter: charter.order) == charters


def test_hair_opens_the_night_and_then_the_start_goes_round():
    names, opened = ["Ada", "Tobin", "Cleo"], []
    seats = [[Seat(name, hair)] for name, hair in zip(names, (3, 50, None), strict=True)]
    for game in range(5):
        table = Table(seats, seed=game, opener=next_opener(names, opened)).until(Step.MIX)
        opened.append(table.match.players[0])
    assert opened == ["Tobin", "Ada", "Cleo", "Tobin", "Ada"]
    assert next_opener(["ADA", "Dara"], opened) == 1


@pytest.mark.parametrize(("peers", "plain", "strict"), [(2, 2, 2), (3, 2, 3), (4, 3, 4), (5, 3, 4)])
def test_a_strict_table_settles_with_more_heads(peers, plain, strict):
    for wanted, quorum in (False, plain), (True, strict):
        table = Table(peers, strict=wanted).until(Step.MIX)
        assert not table.match.settled_by(range(peers - 1))
        for player in table.players[1:]:
            table.commit(player.step_away(table.match))
        assert table.match.settled_by(range(quorum))
        assert not table.match.settled_by(range(quorum - 1))


def test_an_end_counts_only_with_the_heads_that_settle_it():
    for strict, verdict in (False, Verdict.PARTIAL), (True, Verdict.INCOMPLETE):
        table = Table(strict=strict).finish()
        report = audit([table.record(heads=(table.head(0), table.head(1), table.head(2, -2)))])
        assert report.verdict is verdict
        assert (Remark.END_UNSETTLED in {finding.code for finding in report.findings}) == strict


def test_a_part_enters_the_log_only_inside_a_whole_round():
    table = Table()
    match, parts = table.match, table.parts()
    assert all(map(match.is_part, parts))
    assert table.actor.gather(match, [*parts[:2], parts[0]]) is None
    assert table.actor.gather(match, parts[::-1]) == table.next_entry()
    with pytest.raises(Stale):
        match.after(parts[0])
    assert table.actor.mix_ahead(match, table.next_entry()) is None
    assert table.actor.gather(table.commit(table.next_entry()).match, parts) is None


def test_a_shuffle_made_ahead_is_the_one_that_would_have_been_made():
    table = Table().until(Step.MIX)
    entry = table.next_entry()
    ahead = [player.mix_ahead(table.match, entry) for player in table.players]
    assert ahead == [None, table.commit(entry).next_entry(), None]


def test_a_move_by_the_clock_is_marked():
    table = Table(clock=2).until(Step.MOVE)
    table.commit(table.actor.play(table.match, table.view.legal_moves()[0], by_clock=True))
    assert table.match.moved_by is By.CLOCK
    assert audit([table.finish().record()]).moved_by == {1: By.CLOCK}


def test_one_seat_rests_while_its_laptop_plays_on(table):
    ada, gwen = table.players[0], table.seat("Gwen")
    assert ada.wake(table.match, gwen) is None
    table.commit(ada.rest(table.match, gwen))
    assert (table.match.game.dormant, table.match.present) == ({gwen}, {0, 1, 2})
    assert ada.rest(table.match, gwen) is None
    table.commit(ada.step_away(table.match)).commit(ada.back(table.match))
    assert table.match.game.dormant == {gwen}
    assert table.commit(ada.wake(table.match, gwen)).match.game.dormant == set()


def test_a_seat_that_a_majority_benched_needs_one_to_return(table):
    ada, gwen = table.players[0], table.seat("Gwen")
    assert not table.match.allows(MotionKind.RECALL, gwen)
    table.commit(table.players[1].enact(table.match, table.motions(MotionKind.BENCH, gwen)))
    assert table.match.game.dormant == {gwen}
    assert ada.enact(table.match, table.motions(MotionKind.BENCH, gwen)) is None
    assert (ada.wake(table.match, gwen), ada.rest(table.match, gwen)) == (None, None)
    motions = table.motions(MotionKind.RECALL, gwen)
    assert table.players[1].enact(table.match, motions) is None
    assert table.commit(ada.enact(table.match, motions)).match.game.dormant == set()


def test_a_seat_that_resigns_is_out_for_good(table):
    ada, gwen = table.players[0], table.seat("Gwen")
    table.commit(ada.resign(table.match, gwen))
    assert (ada.wake(table.match, gwen), ada.resign(table.match, gwen)) == (None, None)
    assert not table.match.allows(MotionKind.BENCH, gwen)
    assert gwen not in {turn.seat for turn in table.finish().match.game.history}
    assert ada.resign(table.match, table.seat("Ada")) is None
    assert audit([table.record()]).verdict is Verdict.VERIFIED


@pytest.mark.parametrize("step", [Step.MIX, Step.MOVE])
def test_a_game_of_version_2_that_all_resign_is_abandoned(step):
    table = Table(2, version=V2).until(step)
    for seat, peer in enumerate(table.match.seat_peers):
        table.commit(table.players[peer].resign(table.match, seat))
    assert (table.match.end.reason, table.match.end.winners) == (Ending.ABANDONED, ())
    assert table.actor.duty(table.match) is None
    assert audit([table.record()]).verdict is Verdict.VERIFIED


def test_a_seat_that_does_not_exist_cannot_rest():
    table = Table().until(Step.MOVE)
    entry = table.actor.sign(table.match, Kind.REST, Resolution(3, ()))
    assert judged(table.match, entry) is Offence.OUT_OF_PLACE
    assert not table.match.allows(MotionKind.BENCH, 3)


def phantom(table):
    """A proposal that lost, with the host's vote for it and one that Tobin adds later."""
    table.until(Step.MOVE)
    lost = table.certify(table.players[1].step_away(table.match), voters=(0, 1))
    table.commit(table.next_entry(), term=1)
    return lost


@pytest.mark.parametrize(("version", "forks"), [(V1, True), (V2, False)])
def test_a_vote_left_over_makes_a_fork_only_in_version_1(version, forks):
    table = Table(version=version)
    lost = phantom(table)
    honest = table.finish().record()
    assert proves(Rival((lost,), ()), table.states) == forks
    forged = table.record(commits=(*table.commits[: lost.index - 1], lost), heads=(), seeds=())
    for records in [honest, forged], [forged, honest]:
        assert audit(records).verdict is (Verdict.FORK if forks else Verdict.VERIFIED)


def test_a_history_that_a_majority_signed_is_a_fork_and_convicts_who_signed_both():
    ours, theirs = Table(), Table().until(Step.MOVE)
    lost = phantom(ours)
    theirs.commit(lost.entry, voters=(0, 1)).commit(theirs.next_entry())
    commits = tuple(theirs.commits[-2:])
    assert not proves(Rival(commits, (theirs.head(2), theirs.head(2, -2))), ours.states)
    rival = Rival(commits, (theirs.head(1), theirs.head(2)))
    assert audit([ours.record(heads=(), evidence=(rival,))]).verdict is Verdict.FORK
    report = audit([ours.record(heads=(ours.head(0), ours.head(1)), evidence=(rival,))])
    assert (report.verdict, report.findings[0].player) == (Verdict.CHEAT, "Tobin")


def dodges(version):
    """Games in which a player with a move left went and came back, once the other had passed."""

    def must_play(table):
        moving = table.match.need.step is Step.MOVE
        return moving and table.match.game._passed and Pass() not in table.view.legal_moves()

    for seed in range(400):
        table = Table(2, LONG, seed, version=version).until(must_play)
        if not table.match.end:
            cheat, seat = table.actor, table.match.need.seat
            table.commit(cheat.step_away(table.match)).commit(cheat.back(table.match)).finish()
            lengths = table.match.game.table.longest
            chains = [lengths[table.match.game.known[slot]] for slot in table.match.game.goals[:2]]
            if chains[seat] > chains[1 - seat]:
                yield table, seat


@pytest.mark.parametrize(("version", "wins"), [(V1, True), (V2, False)])
def test_leaving_instead_of_a_move_wins_on_cards_only_in_version_1(version, wins):
    table, seat = next(dodges(version))
    report = audit([table.record()])
    assert report.verdict is Verdict.VERIFIED
    assert report.winners == (table.match.players[seat if wins else 1 - seat],)


@pytest.mark.parametrize(("version", "opens"), [(V1, 1), (V2, 0)])
def test_who_opens_when_all_were_dormant_before_the_first_move(version, opens):
    table = Table([["Ada", "Gwen"]], version=version).until(Step.OPEN)
    table.commit(table.actor.step_away(table.match)).until(Step.RETURN)
    assert table.commit(table.actor.back(table.match)).match.need.seat == opens


def test_seats_that_return_later_in_the_game_do_so_after_the_last_turn():
    table = Table([["Ada", "Gwen"]]).until(Step.MOVE)
    table.commit(table.actor.step_away(table.match))
    assert table.commit(table.actor.back(table.match)).match.need.seat == 1
