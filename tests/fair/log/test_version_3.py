"""The rules and entries of version 3, used honestly. Their abuses are in tests/cheats."""

import dataclasses

import pytest

from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.engine.waits import Ending
from aquarius_lan.fair.audit.auditor import audit
from aquarius_lan.fair.audit.merging import merge
from aquarius_lan.fair.codes import NoLeave, Verdict
from aquarius_lan.fair.log.agreement import STAND_IN, Delegate
from aquarius_lan.fair.log.bodies import Hold, Succession
from aquarius_lan.fair.log.charter import Seat
from aquarius_lan.fair.log.entries import Kind
from aquarius_lan.fair.log.match import By, Step
from aquarius_lan.fair.log.record import Record
from aquarius_lan.fair.log.statements import MotionKind
from aquarius_lan.fair.log.versions import V2, V3
from aquarius_lan.ui.text import verdict
from harness.fair_table import SMALL, WATCHERS, Table, identity, lasting, person, table_where

pytestmark = pytest.mark.usefixtures("toy")

GUESTS = [["Ada", "Gus"], ["Tobin"], ["Cleo"]]
LONG = dataclasses.replace(SMALL, chain=12)
WANDA = WATCHERS[0]


def playing(seats=3, **terms):
    return Table(seats, LONG, **terms).until(Step.MOVE)


def why_not(action, *arguments):
    with pytest.raises(Refusal) as refusal:
        action(*arguments)
    return refusal.value.code


def resign(table, *names):
    for seat in map(table.seat, names):
        table.commit(table.players[table.match.seat_peers[seat]].resign(table.match, seat))
    return table


def cards(table, name):
    seat = table.seat(name)
    view = table.players[table.match.seat_peers[seat]].view(table.match, seat)
    return view.hand, view.goal


def cleo_on_an_annex(seats=3, **terms):
    table = playing(seats, **terms).resolve(MotionKind.AWAY, 2).resolve(MotionKind.SKIP, 2)
    return table.take("Cleo", WANDA)


@pytest.mark.parametrize(("version", "gained"), [(V3, 0), (V2, 3)])
def test_resting_and_waking_earns_no_card(version, gained):
    table = playing(2, version=version)
    player, seat = table.actor, table.match.need.seat
    held = len(table.view.hand)
    for _ in range(3):
        table.commit(player.rest(table.match, seat)).commit(player.wake(table.match, seat))
        other = table.actor
        table.commit(other.rest(table.match, 1 - seat)).commit(other.wake(table.match, 1 - seat))
    assert (table.match.need.seat, len(table.view.hand)) == (seat, held + gained)


@pytest.mark.parametrize("step", [Step.MIX, Step.OPEN, Step.MOVE])
def test_the_last_seat_wins_at_once(step):
    table = resign(Table(3, LONG).until(step), "Ada")
    assert not table.match.end
    report = audit([resign(table, "Cleo").record()])
    assert (report.verdict, report.settled_winners) == (Verdict.VERIFIED, ("Tobin",))
    assert verdict.game_facts(report)[-1] == "Everyone else has resigned. Tobin wins!"
    assert not resign(Table(3, LONG, version=V2).until(step), "Ada", "Cleo").match.end


def test_a_claim_that_was_made_beats_the_last_seat():
    table = table_where(lambda table: table.match.entry and table.match.entry.kind is Kind.CLAIM, 2)
    claimer = table.match.name_of(table.match.entry.author)
    end = resign(table, claimer).finish().match.end
    assert (end.reason, end.winners) == (Ending.CHAIN, (claimer,))


def test_a_majority_sets_changes_and_stops_the_clock():
    table = playing()
    assert not any(table.match.allows(MotionKind.CLOCK, wrong) for wrong in (0, 1, 3601))
    clocks = [table.resolve(MotionKind.CLOCK, seconds).match.clock for seconds in (30, 0, 3600)]
    assert clocks == [30, None, 3600]
    table.commit(table.actor.play(table.match, table.choose(table.view), by_clock=True))
    assert audit([table.finish().record()]).moved_by == {1: By.CLOCK}
    assert not table.match.allows(MotionKind.CLOCK, 30)
    assert not playing(version=V2).match.allows(MotionKind.CLOCK, 30)


def test_only_the_holding_that_follows_a_removal_says_so():
    table = playing(GUESTS)
    bot = Hold(table.seat("Gus"), "", STAND_IN)
    table.commit(table.players[0].remove_guest(table.match, bot)).depart(0)
    gus = [one for one in table.match.holdings if one.player == "Gus"]
    assert [one.removed for one in gus] == [False, True, False]
    old = playing(GUESTS, version=V2)
    assert why_not(old.players[0].remove_guest, old.match, bot) is NoLeave.OLD_GAME


@pytest.mark.parametrize("laptops", [2, 3])
def test_a_guest_is_carried_on_when_the_inviter_leaves(laptops):
    table = playing(GUESTS[:laptops])
    before, lent = cards(table, "Gus"), Delegate.grant(lasting("Gus"), identity(1).key, None)
    table.carry("Gus", 1, "Gus", lent).depart(0)
    gus = table.match.holders[table.seat("Gus")]
    assert (gus.name, gus.holder, gus.laptop, cards(table, "Gus")) == ("Gus", lent, "Tobin", before)
    assert audit([table.finish().record()]).verdict is Verdict.VERIFIED


def test_a_sleeping_guest_stays_asleep_and_can_be_carried_twice():
    table = playing(GUESTS)
    seat = table.seat("Gus")
    table.commit(table.players[0].rest(table.match, seat)).carry("Gus", 1).carry("Gus", 2)
    assert table.match.game.dormant == {seat}
    assert table.match.holders[seat].holder.key == lasting("Gus").key


@pytest.mark.parametrize(("laptop", "name"), [(0, "Ada"), (WANDA, "Wanda")])
def test_a_dead_laptops_seat_plays_on_with_its_cards_and_its_key(laptop, name):
    table = playing()
    before, dealt = cards(table, "Cleo"), table.match.holders[table.seat("Cleo")]
    table.resolve(MotionKind.AWAY, 2).take("Cleo", laptop)
    now = table.match.holders[dealt.seat]
    assert (now.holder, now.laptop, cards(table, "Cleo")) == (dealt.holder, name, before)
    assert not table.match.owed(2)
    assert all(player.bequest(table.match) is None for player in table.players)
    report = audit([table.finish().record()])
    assert report.verdict is Verdict.VERIFIED
    told = f"  From turn 1, Cleo played on the laptop of {name}."
    assert told in verdict.summary(report)


def test_a_win_on_an_annex_waits_for_the_annex_and_not_for_the_dead_laptop():
    table = resign(cleo_on_an_annex(), "Ada", "Tobin")
    seeds = table.record().seeds[:2]
    unsigned = table.record(heads=(table.head(0), table.head(1)), seeds=seeds)
    report = audit([unsigned])
    assert (set(report.missing), report.settled_winners) == ({"Cleo", "Wanda"}, ())
    report = audit([merge([unsigned, Record(table.charter, heads=(table.head(3),))])])
    assert (report.missing, report.settled_winners) == (("Cleo",), ("Cleo",))


def test_an_annexs_head_settles_nothing():
    table = resign(cleo_on_an_annex(), "Ada", "Tobin")
    report = audit([table.record(heads=(table.head(0), table.head(3)))])
    assert (report.verdict, report.settled_winners) == (Verdict.INCOMPLETE, ())
    table.commit(table.players[1].step_away(table.match))
    assert not table.match.settled_by({0, 3})


def test_no_win_is_gained_by_carrying_a_seat_off_and_keeping_the_seed():
    table = resign(playing(GUESTS[:2]).carry("Ada", 1), "Gus", "Tobin")
    assert audit([table.record()]).settled_winners == ("Ada",)
    assert audit([table.record(seeds=table.record().seeds[1:])]).settled_winners == ()


def test_the_first_laptop_returns_and_asks_its_seat_back():
    table = playing().resolve(MotionKind.AWAY, 2).take("Cleo", WANDA)
    table.commit(table.players[2].back(table.match))
    assert table.match.seats_of(2) == ()
    asked = table.request("Cleo", 2)
    assert table.take("Cleo", 2).match.seats_of(2) == (asked.seat,)
    whole = table.finish().record()
    assert audit([table.record(heads=whole.heads[:3])]).verdict is Verdict.VERIFIED


def test_a_newcomer_takes_a_bot_from_a_watchers_laptop_and_later_leaves():
    table = playing([["Ada", Seat("Robot", bot=True)], ["Tobin"], ["Cleo"]])
    table.take("Robot", WANDA, "Wanda", person("Wanda", identity(WANDA).key))
    assert table.match.holders[table.seat("Robot")].name == "Wanda"
    robot = table.depart(3).match.holders[table.seat("Robot")]
    assert robot.stand_in and robot.peer < table.n
    assert audit([table.finish().record()]).verdict is Verdict.VERIFIED


def test_no_leaver_hands_on_the_key_to_an_annexs_cards():
    table = cleo_on_an_annex()
    assert why_not(table.players[1].depart, table.match) is NoLeave.SOMEONE_AWAY
    table.resolve(MotionKind.BENCH, table.seat("Cleo")).depart(1)
    assert table.match.presence.resigned == {table.seat("Cleo")}


def test_a_lone_laptop_hands_its_guest_and_then_its_place_to_a_watcher():
    table = playing(GUESTS[:1]).take("Gus", WANDA).succeed("Ada")
    assert {(one.name, one.laptop) for one in table.match.holders} == {
        ("Gus", "Wanda"),
        ("Wanda", "Wanda"),
    }
    assert audit([table.finish().record()]).verdict is Verdict.VERIFIED


def test_a_lent_key_answers_for_no_laptop():
    table, watcher = playing(), identity(WANDA)
    hold = Hold(table.seat("Ada"), "Gus", Delegate.grant(lasting("Gus"), watcher.key, None))
    offer = Succession.make(watcher, table.charter.game_id, hold)
    table.commit(table.players[0].hand_peer(table.match, offer))
    assert table.match.roster.laptops[0].owner is None
