"""Seats and places that change hands."""

import dataclasses
from collections import Counter
from itertools import permutations

import pytest
from msgspec.structs import replace

from aquarius_lan.engine.moves import Pass
from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.fair.audit.auditor import audit
from aquarius_lan.fair.audit.evidence import proves, weigh
from aquarius_lan.fair.codes import NoLeave, Offence, Remark, Stale, Verdict
from aquarius_lan.fair.crypto.keys import seal
from aquarius_lan.fair.log.agreement import STAND_IN, Bot
from aquarius_lan.fair.log.bodies import Hold, TimedPlay
from aquarius_lan.fair.log.charter import Seat
from aquarius_lan.fair.log.entries import Kind
from aquarius_lan.fair.log.evidence import BadEntry, Rival, TwoVotes
from aquarius_lan.fair.log.handover import departure
from aquarius_lan.fair.log.match import By, Step
from aquarius_lan.fair.log.statements import Head, MotionKind, Seed, Vote
from aquarius_lan.fair.log.versions import V1
from aquarius_lan.fair.signer import Signer
from aquarius_lan.ui.text import seats, verdict
from harness.fair_table import SMALL, WATCHERS, Table, identity
from tests.cheats.plots import bad_deal

pytestmark = pytest.mark.usefixtures("toy")

SHARED = [["Ada", "Gwen", Seat("Robot", bot=True)], ["Tobin"], ["Cleo"]]
LONG = dataclasses.replace(SMALL, chain=12)


def playing(seats=3, **terms):
    return Table(seats, LONG, **terms).until(Step.MOVE)


def turn_of(table, name):
    def reached(table):
        need = table.match.need
        mine = need.step is Step.MOVE and need.seat == table.seat(name)
        return mine and Pass() not in table.view.legal_moves()

    return table.until(reached)


def why_not(action, *arguments):
    with pytest.raises(Refusal) as refusal:
        action(*arguments)
    return refusal.value.code


def parts(table):
    """How many parts of the key each laptop that stays has."""
    return Counter(table.match.name_of(player.peer) for player in table.staying)


@pytest.mark.parametrize("peers", [2, 3])
@pytest.mark.parametrize("step", [Step.MIX, Step.MOVE])
def test_a_watcher_votes_shares_shuffles_and_reveals_in_the_leavers_place(peers, step):
    table = Table(peers, LONG).until(step).succeed("Tobin").finish()
    assert table.players[1].identity.key == identity(WATCHERS[0]).key
    report = audit([table.record()])
    assert (report.verdict, report.findings) == (Verdict.VERIFIED, ())
    assert report.checked.shuffles_redone == report.checked.shuffles
    assert [peer.players for peer in report.peers[:2]] == [("Ada",), ("Wanda",)]
    assert seats.of_report(report) == ["From turn 1, Wanda held the seat of Tobin."]


def test_who_left_in_good_order_owes_no_seed_and_no_signature():
    report = audit([playing(4).depart(1).finish().record()])
    assert report.verdict is Verdict.VERIFIED
    assert [(one.code, one.player) for one in report.findings] == [(Remark.LEFT_EARLY, "Tobin")]


def test_the_leaver_can_sign_nothing_more_and_gets_no_more_shares():
    table = playing()
    leaver = table.players[1]
    match = turn_of(table.succeed("Tobin"), "Tobin").match
    with pytest.raises(Stale):
        match.after(leaver.sign(match, Kind.DEPART, None))
    assert leaver.identity.unseal(table.players[0].shares_for(match, 1).sealed) is None
    assert not leaver.motion(match, MotionKind.ABANDON).valid(match.roster)
    entry = table.next_entry()
    old = Vote.make(leaver.identity, match.charter.game_id, 1, 0, match.index + 1, entry.hash)
    commit = replace(table.certify(entry), votes=(table.vote(0, entry), old))
    assert audit([table.record(commits=(*table.commits, commit))]).verdict is Verdict.INVALID


def test_the_leaver_cannot_frame_the_watcher():
    table = playing()
    old, game = table.players[1].identity, table.charter.game_id
    handed = table.succeed("Tobin").match.index
    entry = table.next_entry()
    twin = Vote.make(old, game, 1, 0, handed + 1, bytes(32))
    assert not proves(TwoVotes(table.vote(1, entry), twin), table.states)
    table.finish()
    for index in handed, handed + 1:
        stray = Head.make(old, game, 1, index, bytes(32))
        assert not proves(Rival((), (stray, table.head(1))), table.states)
    both = Rival((), (Head.make(old, game, 1, handed, bytes(32)), table.head(1, handed)))
    assert [finding.player for finding in weigh(both, table.states)] == ["Tobin"]
    seed = Seed.make(old, game, 1, table.match.end.hash, bytes(32))
    assert audit([table.record(seeds=(seed,))]).verdict is Verdict.INVALID


def test_a_watcher_answers_for_its_own_votes_and_seed():
    table = playing().succeed("Tobin")
    entries = table.next_entry(), table.players[1].step_away(table.match)
    twins = TwoVotes(*(table.vote(1, entry) for entry in entries))
    assert [finding.player for finding in weigh(twins, table.states)] == ["Wanda"]
    end = table.finish().match.end
    seed = Seed.make(table.players[1].identity, table.charter.game_id, 1, end.hash, bytes(32))
    finding = audit([table.record(seeds=(seed,))]).findings[0]
    assert (finding.code, finding.player) == (Offence.WRONG_SEED, "Wanda")


def test_a_seed_leaves_only_for_an_heir_who_takes_only_the_right_one():
    table = playing()
    leaver, before, heir = table.players[1], table.match, identity(WATCHERS[0])
    assert leaver.bequest(before) is None
    match = table.succeed("Tobin").match
    bequest = leaver.bequest(match)
    assert Signer.inherit(heir, match, 1, bequest).peer == 1
    assert Signer.inherit(heir, before, 1, bequest) is None
    for junk in b"", bequest[1:], *(seal(heir.box_key, seed, b"") for seed in (b"x", bytes(32))):
        assert Signer.inherit(heir, match, 1, junk) is None


@pytest.mark.parametrize("fault", ["short seed", "false pledge", "wrong value"])
def test_an_heir_takes_no_seed_that_the_audit_would_hold_against_it(fault):
    table, heir = Table(), identity(WATCHERS[0])
    seed = bytes(31 if fault == "short seed" else 32)
    tobin = table.players[1] = Signer(identity(1), seed, table.charter, 1)
    dealer = tobin._dealer
    assert Signer.inherit(identity(1), table.match, 1, seal(identity(1).box_key, seed, b"")) is None
    if fault == "false pledge":
        dealer.pledge = replace(dealer.pledge, seed=bytes(32))
    parts = table.until(Step.DEAL).parts()
    if fault == "wrong value":
        dealer.receive = lambda deal, honest=dealer.receive: honest(deal) or 1
        parts[1] = bad_deal(tobin, table.match, 1)
    match = table.commit(tobin.gather(table.match, parts)).until(Step.MIX).match
    handed = match.after(tobin.hand_peer(match, table.offer("Tobin")))
    assert Signer.inherit(heir, handed, 1, tobin.bequest(handed)) is None


@pytest.mark.parametrize(
    ("change", "player", "laptop"),
    [
        (lambda t: t, "Gwen", "Ada"),
        (lambda t: t.commit(t.players[0].hand_seat(t.match, t.guest("Gwen"))), "Gus", "Ada"),
        (lambda t: t.succeed("Gwen"), "Wanda", None),
        (lambda t: t.succeed("Ada"), "Wanda", None),
        (lambda t: t.depart(0), "Tobin", None),
    ],
    ids=["kept", "guest", "watcher", "the watcher's stand-in", "stand-in"],
)
def test_a_cheat_is_charged_to_whoever_held_the_seat_then(change, player, laptop):
    table = turn_of(change(playing(SHARED)), "Gwen")
    passed = TimedPlay({"do": "pass"}, None, False)
    table.commit(table.actor.sign(table.match, Kind.PLAY, passed))
    carrier = table.players[table.match.seat_peers[table.seat("Gwen")]]
    table.commit(carrier.hand_seat(table.match, table.guest("Gwen", "Later")))
    report = audit([table.finish().record()])
    found = report.findings[0]
    assert (found.code, found.player, found.laptop) == (Offence.FALSE_PASS, player, laptop)
    assert ("The laptop of Ada signed" in verdict.findings(report)[0]) == bool(laptop)


def test_a_stand_in_is_marked_and_its_laptop_sees_only_that_seat_more():
    table = turn_of(playing(), "Cleo")
    before, turn = table.match, table.match.game.number
    match = table.depart(2).match
    assert (match.owed(0), match.owed(1)) == (before.owed(0) | before.owed(2), before.owed(1))
    assert (match.owed(2), table.players[2].bequest(match)) == (set(), None)
    assert table.players[2].back(match) is None
    assert not any(match.allows(kind, 2) for kind in (MotionKind.EXPEL, MotionKind.ADMIT))
    report = audit([table.finish().record()])
    assert report.verdict is Verdict.VERIFIED
    later = [t.number for t in report.played.history[turn - 1 :] if t.seat == table.seat("Cleo")]
    assert later and report.moved_by == dict.fromkeys(later, By.STAND_IN)
    assert seats.of_report(report) == [
        f"From turn {turn}, a bot on the laptop of Ada held the seat of Cleo.",
        "The laptop of Ada held the cards of Ada and Cleo.",
    ]


def test_a_leavers_bot_keeps_its_level_and_a_seat_that_resigned_stays_out():
    table = playing(SHARED)
    ada, gwen, robot = map(table.seat, ("Ada", "Gwen", "Robot"))
    table.commit(table.players[0].resign(table.match, gwen))
    match = table.commit(table.players[0].rest(table.match, ada)).depart(0).match
    assert [match.holders[seat].holder for seat in (ada, robot)] == [STAND_IN, Bot("hard")]
    assert (match.holders[robot].stand_in, match.holders[gwen].name) == (False, "Gwen")
    assert match.game.dormant == {gwen}


@pytest.mark.parametrize("strict", [False, True])
@pytest.mark.parametrize("peers", [2, 3, 4, 5])
def test_in_any_order_of_leaving_the_game_can_go_on_and_no_rival_holds_the_key(peers, strict):
    table = Table(peers, strict=strict).until(Step.MIX)
    quorum = table.charter.body.quorum
    for order in permutations(range(peers)):
        del table.states[4:], table.commits[3:]
        table.players = [
            Signer(identity(peer), seed, table.charter, peer)
            for peer, seed in enumerate(table.seeds)
        ]
        for leaver in order[:-1]:
            before = parts(table)
            own = before.pop(table.match.name_of(leaver))
            if strict and len(before) == 2 and peers < 4:
                assert why_not(departure, table.match, leaver) is NoLeave.STRICT_TABLE
                break
            after = parts(table.depart(leaver))
            assert own and after.total() == max(before.total(), quorum)
            assert len(after) == 1 or max(after.values()) < table.majority
            assert table.match.settled_by(table.match.present)
            assert set(table.match.seat_peers) <= table.match.present
        else:
            assert why_not(departure, table.match, order[-1]) is NoLeave.NOBODY_STAYS


@pytest.mark.parametrize(("peers", "strict"), [(2, False), (4, True), (5, False)])
def test_the_last_laptop_plays_the_game_to_a_verdict(peers, strict):
    table = playing(peers, strict=strict)
    for leaver in range(peers - 1):
        table.depart(leaver).commit(table.next_entry())
    assert audit([table.finish().record()]).verdict is Verdict.VERIFIED


def test_no_laptop_gets_the_whole_key_while_another_is_only_away():
    table = playing().resolve(MotionKind.AWAY, 2)
    assert why_not(departure, table.match, 1) is NoLeave.SOMEONE_AWAY
    table.resolve(MotionKind.SKIP, 2)
    assert departure(table.match, 1).closed == {table.seat("Cleo")}
    table.depart(1).commit(table.players[2].back(table.match))
    assert table.match.game.dormant == {table.seat("Cleo")}


def test_the_key_goes_to_the_one_who_still_plays():
    table = playing(strict=True)
    table.commit(table.players[0].resign(table.match, table.seat("Ada")))
    assert parts(table.depart(1)) == {"Ada": 1, "Cleo": 2}


def test_why_else_a_place_cannot_be_left():
    assert (
        why_not(departure, Table(3, SMALL, version=V1).until(Step.MOVE).match, 0)
        is NoLeave.OLD_GAME
    )
    for table in Table(), Table().finish(), playing().resolve(MotionKind.AWAY, 0):
        assert why_not(departure, table.match, 0) is NoLeave.NOT_PLAYING
    table = playing(strict=True).resolve(MotionKind.AWAY, 2)
    assert why_not(departure, table.match, 0) is NoLeave.TOO_FEW_STAY


def test_whoever_has_left_cannot_come_back_for_another_part_of_the_key():
    table = playing().succeed("Tobin").succeed("Tobin", "Xena", WATCHERS[1])
    for name, laptop in ("Tobin", WATCHERS[2]), ("Yuri", 1), ("Yuri", WATCHERS[0]):
        offer = table.offer("Ada", name, laptop)
        assert why_not(table.players[0].hand_peer, table.match, offer) is NoLeave.HAS_PLAYED


def test_a_guest_leaves_a_seat_to_a_bot_and_takes_it_again():
    table = playing(SHARED)
    ada, gwen = table.players[0], table.seat("Gwen")
    table.commit(ada.hand_seat(table.match, Hold(gwen, "", STAND_IN)))
    assert table.match.holders[gwen].stand_in
    table.commit(ada.hand_seat(table.match, table.guest("Gwen", "Gwen")))
    assert table.match.holders[gwen] == table.match.holdings[gwen]
    assert not proves(BadEntry(table.match.entry), table.states)


def test_no_seat_changes_hands_or_is_voted_on_after_the_end():
    table = playing()
    ada, tobin = table.seat("Ada"), table.seat("Tobin")
    table.commit(table.players[0].enact(table.match, table.motions(MotionKind.BENCH, tobin)))
    match = table.resolve(MotionKind.ABANDON).match
    assert why_not(table.players[0].hand_seat, match, table.guest("Ada")) is NoLeave.NOT_PLAYING
    assert not match.allows(MotionKind.BENCH, ada)
    assert not match.allows(MotionKind.RECALL, tobin)


def test_a_laptop_with_two_places_hands_on_only_those_that_are_present():
    table = playing(4, strict=True).depart(3)
    assert departure(table.match, 0).heirs == ((0, 1), (3, 2))
    table.resolve(MotionKind.AWAY, 3)
    assert why_not(departure, table.match, 0) is NoLeave.TOO_FEW_STAY


def test_a_laptop_that_has_the_whole_key_can_leave_to_one_that_only_watches():
    table = playing(strict=True)
    table.commit(table.players[0].resign(table.match, table.seat("Ada")))
    assert parts(table.depart(1).depart(2)) == {"Ada": 3}
    table = playing().resolve(MotionKind.AWAY, 2).resolve(MotionKind.SKIP, 2).depart(1)
    table.commit(table.players[2].back(table.match))
    assert parts(table.depart(0)) == {"Cleo": 2}
