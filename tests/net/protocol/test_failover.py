"""Losing laptops at the worst moments. Times here are simulated, so they are exact."""

from dataclasses import replace

import pytest

from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.engine.rules import RULE_SETS
from aquarius_lan.fair.codes import Remark, Verdict
from aquarius_lan.fair.log import record
from aquarius_lan.fair.log.match import Step
from aquarius_lan.net.api import commands, events
from aquarius_lan.net.api.codes import NoticeCode, TableError
from aquarius_lan.net.api.status import Waiting, WaitReason
from aquarius_lan.net.protocol import messages, timing
from harness.simulator.invariants import parse
from tests.net.protocol.scenes import LONG, playing, seated, verified, waiting_for

MOMENTS = {
    "the first shuffle": lambda head: head.begun and len(head.mixed) == 1,
    "the first card": lambda head: head.need.step is Step.OPEN,
    "a turn": lambda head: head.game and head.game.number == 3,
    "a later shuffle": lambda head: head.game and len(head.mixed) == 1,
    "a claim": lambda head: head.need.step is Step.ANSWER,
    "the reveal": lambda head: head.end,
}
FAULTS = {
    "killed": lambda sim, lost: [laptop.kill() for laptop in lost],
    "frozen": lambda sim, lost: [laptop.freeze() for laptop in lost],
    "cut off": lambda sim, lost: sim.split(lost),
}


def eager_to_shuffle(sim):
    def strategy(view):
        moves = view.legal_moves()
        return sim.rng.choice([move for move in moves if "Shuffle" in repr(move)] or moves)

    return strategy


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize("moment", MOMENTS)
def test_the_rest_finish_without_the_host_and_its_successor(sim, moment, fault):
    deck = ("E", "A", "F", "W", "S", "E|A", "F-W", "S|E") * 4 + ("shuffle-hands",) * 5
    chain = 3 if moment == "a claim" else 5
    laptops = sim.table(5, rules=replace(RULE_SETS["kids"], deck=deck, chain=chain))
    for laptop in laptops:
        laptop.strategy = eager_to_shuffle(sim)
    sim.until(lambda: all(laptop.peer and laptop.peer.head.begun for laptop in laptops))
    laptops.sort(key=lambda laptop: laptop.peer.channel.first_peer)
    sim.until(lambda: MOMENTS[moment](laptops[2].peer.head))
    FAULTS[fault](sim, laptops[:2])
    verified(sim, laptops[2:])


@pytest.mark.parametrize(("silently", "limit"), [(False, 0.1), (True, timing.HOST_SILENCE + 0.3)])
def test_the_next_in_the_roster_takes_over(sim, silently, limit):
    host, *rest = playing(sim, 3)
    host.kill(silently)
    sim.until(lambda: all(laptop.seen(events.HostChanged) for laptop in rest), limit)
    assert {laptop.status().game.host for laptop in rest} == {rest[0].name}


def test_one_flapping_laptop_cannot_unseat_the_host(sim):
    host, steady, flapping = playing(sim, 3)
    for _ in range(3):
        sim.split([flapping])
        sim.run(3)
        sim.heal()
        sim.run(1)
    verified(sim, [host, steady, flapping])
    assert not steady.seen(events.HostChanged)


def test_a_host_that_proposes_nothing_is_replaced(sim):
    host, *rest = playing(sim, 3)
    sim.tamper = lambda sender, receiver, data: (
        []
        if sender is host and isinstance(getattr(parse(data), "body", 0), messages.Propose)
        else [data]
    )
    verified(sim, [host, *rest])
    assert rest[0].seen(events.HostChanged) == [events.HostChanged(rest[0].name)]


def test_a_thawed_laptop_blames_nobody_and_misses_no_move(sim):
    host, *rest = playing(sim, 3)
    host.freeze()
    sim.run(45)
    host.thaw()
    report = verified(sim, [host, *rest])
    numbers = [event.number for event in host.seen(events.Moved)]
    assert numbers == list(range(1, report.checked.moves + 1))
    assert {event.player for event in host.seen(events.WentAway)} <= {host.name}


def test_a_minority_pauses_and_goes_on_when_the_network_heals(sim):
    laptops = playing(sim, 5)
    few, many = laptops[:2], laptops[2:]
    sim.split(few)
    sim.run(6)
    names = tuple(laptop.name for laptop in many)
    assert few[0].status().game.waiting == Waiting(WaitReason.MAJORITY, names)
    assert [event.player for event in few[0].seen(events.WentAway)] == list(names)
    assert not many[0].seen(events.Paused)
    sim.heal()
    verified(sim, laptops)
    assert len(few[0].seen(events.Paused)) == len(few[0].seen(events.Resumed)) == 1
    assert {event.player for event in many[0].seen(events.CameBack)} == {one.name for one in few}


def test_a_restarted_player_waits_for_no_timer_before_they_can_move(sim):
    host, _, tobin = playing(sim, 3)
    waiting_for(sim, tobin)
    tobin.kill()
    sim.until(lambda: host.seen(events.WentAway))
    tobin.start()
    sim.until(lambda: tobin.peer and tobin.peer.channel.in_touch())
    sim.run(timing.LAG)
    assert tobin.peer.channel.first_peer in tobin.peer.head.present
    assert tobin.status().game.to_play is not None


@pytest.mark.parametrize("size", [2, 3, 5])
def test_a_restart_of_every_laptop_returns_each_to_its_hand_and_goal(sim, size):
    laptops = playing(sim, size)
    go_on = waiting_for(sim, laptops[0])

    def secrets(laptop):
        return [(view.hand, view.goal) for view in laptop.status().game.views.values()]

    before = [secrets(laptop) for laptop in laptops]
    for laptop in laptops:
        laptop.kill()
    for laptop in laptops:
        laptop.start()
        sim.run(4)
    assert [secrets(laptop) for laptop in laptops] == before
    assert len(laptops[0].seen(events.Started)) == 2
    go_on()
    verified(sim, laptops)


def test_a_laptop_that_lost_its_votes_signs_nothing(sim):
    ada, _ = playing(sim, 2)
    ada.kill()
    [(game, (secrets, data))] = ada.files.items()
    ada.files[game] = secrets, record.write(record.read(data))
    with pytest.raises(Refusal) as caught:
        ada.start()
    assert caught.value.code is TableError.SAVE_DAMAGED


def test_a_player_who_returns_after_the_end_gets_it_from_the_next_game(sim):
    *stayers, gone = playing(sim, 3)
    gone.kill()
    report = verified(sim, stayers)
    assert (Remark.SEED_MISSING, gone.name) in [(f.code, f.player) for f in report.findings]
    sim.run(1)
    for laptop in stayers:
        laptop.command(commands.Ready())
    sim.until(lambda: stayers[0].peer.channel.game_id.hex() != report.game and stayers[0].turn)
    late = verified(sim, [gone.start()])
    assert (late.game, late.winners) == (report.game, report.winners)


def test_an_old_game_does_not_keep_a_player_from_new_company(sim):
    ada, bo = playing(sim, 2)
    old = ada.peer.channel.game_id
    ada.kill()
    bo.kill()
    cy = sim.add("Cy", players=2).start()
    assert verified(sim, [ada.start(), cy]).game != old.hex()
    assert ada.seen(NoticeCode.OLD_GAME_SHELVED)
    assert old in ada.files


def test_two_players_with_different_old_games_start_a_new_one(sim):
    pairs = []
    for names in ("Ada", "Bo"), ("Cy", "Dee"):
        pairs.append([sim.add(name, players=2, rules=LONG).start() for name in names])
        sim.until(lambda: all(laptop.turn >= 2 for laptop in pairs[-1]))
        for laptop in pairs[-1]:
            laptop.kill()
    assert sorted(verified(sim, [pair[0].start() for pair in pairs]).players) == ["Ada", "Cy"]


def test_an_old_game_is_taken_up_again_when_its_players_come(sim):
    ada, bo = playing(sim, 2)
    old = ada.peer.channel.game_id.hex()
    ada.kill()
    bo.kill()
    ada.start(players=None)
    sim.add("Cy").start()
    sim.until(lambda: len(seated(ada)) == 2)
    assert verified(sim, [ada, bo.start()]).game == old


def test_a_table_of_two_waits_through_an_outage_at_the_reveal(sim):
    ada, bo = playing(sim, 2)
    sim.until(lambda: ada.peer.head.end or bo.peer.head.end)
    sim.split([ada])
    sim.run(2 * timing.SEEDS)
    assert not ada.published + bo.published
    sim.heal()
    verified(sim, [ada, bo])


def test_peers_that_do_not_stay_close_once_all_have_their_verdict(sim):
    laptops = sim.table(3, stay=False)
    assert all(report.verdict is Verdict.VERIFIED for report in sim.finish(laptops))
    sim.until(lambda: all(laptop.node is None for laptop in laptops), limit=0.5)
