"""The time for a turn, and `nudge`."""

import pytest

from aquarius_lan.net.api import commands, events
from aquarius_lan.net.api.codes import CommandError, NoticeCode
from aquarius_lan.net.protocol import messages, timing
from aquarius_lan.net.protocol.game.attendance.nudges import QUIET_SECONDS
from tests.net.protocol.scenes import playing, refused, waiting_for


def clock(laptop):
    return laptop.status().game.clock


def thinking(sim, size=3):
    """The last laptop's turn has just begun, with a minute on the clock."""
    laptops = playing(sim, size, clock=60)
    waiting_for(sim, laptops[-1])
    return laptops


def test_every_laptop_counts_down_warns_once_and_hears_of_the_clocks_move(sim):
    *_, slow = laptops = thinking(sim)
    sim.run(20)
    assert {clock(laptop) for laptop in laptops} == {clock(slow)}
    assert (clock(slow).left, clock(slow).running, clock(slow).short) == (40, True, False)
    assert 39.5 < sim.until(lambda: clock(slow).left == 0) < 40.5
    game = slow.status().game
    move = game.views[game.to_play].legal_moves()[0]
    slow.command(commands.Play(game.to_play, move, by_clock=True))
    sim.run(1)
    for laptop in laptops:
        warnings = [notice.details for notice in laptop.seen(NoticeCode.TIME_SHORT)]
        assert warnings == [{"player": slow.name, "seconds": 10}]
        assert [(m.player, m.by) for m in laptop.seen(events.Moved) if m.by] == [
            (slow.name, "clock")
        ]
        assert clock(laptop).left >= 59


def test_without_a_clock_nothing_counts(sim):
    ada, _ = playing(sim, 2)
    waiting_for(sim, ada)
    sim.run(5)
    assert clock(ada) is None
    assert not ada.seen(NoticeCode.TIME_SHORT)


def test_a_break_stops_it(sim):
    ada, *_ = laptops = thinking(sim)
    sim.run(10)
    ada.command(commands.Pause())
    sim.run(70)
    assert {(clock(one).left, clock(one).running) for one in laptops} == {(50, False)}
    ada.command(commands.Resume())
    sim.run(5)
    assert {(clock(one).left, clock(one).running) for one in laptops} == {(45, True)}


@pytest.mark.parametrize("size", [2, 3])
def test_an_outage_stops_it_on_both_sides(sim, size):
    *_, slow = laptops = thinking(sim, size)
    sim.split([slow])
    sim.run(25)
    assert not any(clock(one).running for one in laptops)
    sim.heal()
    sim.until(lambda: all(clock(one) and clock(one).running for one in laptops))
    assert min(clock(one).left for one in laptops) >= 60 - timing.AWAY_SILENCE - 1


@pytest.mark.parametrize(("used", "left"), [(30, 28), (56, 10)])
def test_a_restart_wins_no_time_and_leaves_enough_to_move(sim, used, left):
    ada, _, slow = thinking(sim)
    sim.run(used)
    slow.kill()
    sim.run(5)
    slow.start()
    sim.until(lambda: slow.status().game and clock(slow) and clock(slow).running)
    assert left <= clock(slow).left <= left + 3
    assert clock(ada).left <= clock(slow).left


def test_a_watcher_who_comes_in_during_a_turn_sees_the_same_time(sim):
    ada, *_ = thinking(sim)
    sim.run(20)
    wren = sim.add("Wren", seats=()).start()
    sim.run(10)
    assert abs(clock(wren).left - clock(ada).left) <= 1


def test_a_nudge_rings_everywhere_and_then_nobody_can_for_ten_seconds(sim):
    ada, bo, slow = laptops = thinking(sim)
    seat = slow.status().game.to_play
    with refused(CommandError.NOBODY_TO_NUDGE):
        slow.command(commands.Nudge(seat))
    ada.command(commands.Nudge(seat=None))
    sim.run(QUIET_SECONDS - 1)
    for laptop in ada, bo:
        with refused(CommandError.NUDGE_TOO_SOON):
            laptop.command(commands.Nudge())
    sim.run(1.5)
    bo.command(commands.Nudge())
    sim.run(1)
    rings = [events.Nudged(seat, slow.name, one.name) for one in (ada, bo)]
    assert [laptop.seen(events.Nudged) for laptop in laptops] == [rings] * 3


def test_a_laptop_that_rings_on_and_on_is_heard_once_and_under_its_own_name(sim):
    ada, _, slow = thinking(sim)
    seat = slow.status().game.to_play
    for _time in range(QUIET_SECONDS - 1):
        ada.peer.channel.broadcast(messages.NudgeCall(slow.turn, seat))
        sim.run(1)
    assert slow.seen(events.Nudged) == [events.Nudged(seat, slow.name, ada.name)]
