"""Leaving for good: to a watcher, or to bots on a laptop that stays."""

import pytest

from aquarius_lan.fair.codes import NoLeave, Remark
from aquarius_lan.fair.log import record
from aquarius_lan.net.api import commands, events
from aquarius_lan.net.api.codes import CommandError, NoticeCode
from aquarius_lan.net.api.status import Availability, LeaveStatus
from aquarius_lan.net.protocol import messages as m
from aquarius_lan.net.protocol import timing
from harness.simulator.sim import version_1
from tests.cheats.live import body_of
from tests.net.protocol.scenes import playing, refused, verified, waiting_for


def watching(sim, name="Wanda"):
    watcher = sim.watcher(name)
    sim.until(lambda: watcher.turn)
    sim.run(0.4)
    return watcher


def secrets(laptop):
    return {seat: (view.hand, view.goal) for seat, view in laptop.status().game.views.items()}


def leave(sim, laptop, watcher=None):
    laptop.command(commands.Leave(watcher and watcher.name))
    sim.until(lambda: laptop.node is None, limit=2)
    assert laptop.seen(events.Closed) == [events.Closed()]


def withhold(sim, kind):
    sim.tamper = lambda sender, receiver, data: [] if isinstance(body_of(data), kind) else [data]


@pytest.mark.parametrize("size", [2, 3, 5])
@pytest.mark.parametrize("place", [0, 1])
def test_a_watcher_takes_over_the_hand_and_the_turn(sim, size, place):
    laptops = playing(sim, size)
    leaver = laptops.pop(place)
    waiting_for(sim, leaver)
    wanda, held = watching(sim), secrets(leaver)
    wanda.strategy, strategy = None, wanda.strategy
    leave(sim, leaver, wanda)
    sim.until(lambda: wanda.status().game.to_play is not None, limit=1)
    assert secrets(wanda) == held
    assert wanda.seen(events.TurnBegan)[-1].mine
    wanda.strategy = strategy
    wanda.consider_move()
    report = verified(sim, [*laptops, wanda])
    assert (report.holdings[-1].player, report.holdings[-1].name) == (leaver.name, "Wanda")
    assert Remark.SEED_MISSING not in [finding.code for finding in report.findings]
    for laptop in *laptops, wanda:
        assert laptop.seen(events.SeatChanged) == [
            events.SeatChanged(report.holdings[-1], laptop is wanda)
        ]
        assert not laptop.seen(events.WentAway)


@pytest.mark.parametrize("size", [2, 3, 4, 5])
def test_all_but_one_can_leave_and_bots_finish_the_game(sim, size):
    *leavers, last = playing(sim, size)
    waiting_for(sim, last)
    for leaver in leavers:
        assert leaver.status().game.leave == LeaveStatus()
        leave(sim, leaver)
        assert not leaver.files
        assert record.read(leaver.withdrawn[0].record).commits
        sim.run(0.1)
    assert last.status().game.leave == LeaveStatus(NoLeave.NOBODY_STAYS)
    assert all(player.mine for player in last.status().game.players)
    last.strategy = leavers[0].strategy or leavers[1].strategy
    last.consider_move()
    sim.until(lambda: last.peer.head.end)
    assert sim.until(lambda: last.published) < 1
    verified(sim, [last])
    assert {event.by for event in last.seen(events.Moved)} == {None, "stand-in"}


def test_no_part_of_the_key_moves_while_a_majority_stays(sim):
    leaver, *rest = playing(sim, 3)
    withhold(sim, m.Bequest)
    leave(sim, leaver)
    sim.until(lambda: rest[0].seen(events.HostChanged), limit=0.1)
    assert [len(laptop.peer.channel.signers) for laptop in rest] == [1, 1]
    report = verified(sim, rest)
    assert [(f.code, f.player) for f in report.findings] == [(Remark.LEFT_EARLY, leaver.name)]
    assert rest[0].status().game.ending.holdings[report.holdings[-1].seat].stand_in
    assert not any(laptop.seen(NoticeCode.WATCHER_CAME) for laptop in rest)


@pytest.mark.parametrize("to_watcher", [False, True])
def test_the_leaver_stays_for_the_seed_and_both_survive_a_restart(sim, to_watcher):
    leaver, stayer = playing(sim, 2)
    heir = watching(sim) if to_watcher else stayer
    withhold(sim, m.Bequest)
    leaver.command(commands.Leave(heir.name if to_watcher else None))
    sim.run(2 * timing.LINGER)
    assert leaver.parted and leaver.node and leaver.files
    for laptop in leaver, heir:
        laptop.kill()
        laptop.start()
    sim.tamper = None
    sim.until(lambda: leaver.node is None)
    heir.kill()
    verified(sim, list({stayer, heir.start()}))


def test_a_place_can_be_handed_on_twice(sim):
    first, stayer = playing(sim, 2)
    go_on = waiting_for(sim, stayer)
    wanda, xavi = watching(sim), watching(sim, "Xavi")
    leave(sim, first, wanda)
    leave(sim, wanda, xavi)
    go_on()
    report = verified(sim, [stayer, xavi])
    assert [holding.name for holding in report.holdings[2:]] == ["Wanda", "Xavi"]


def test_a_latecomer_catches_up_across_a_handover(sim):
    leaver, sleeper, stayer = playing(sim, 3)
    wanda = watching(sim)
    sleeper.kill()
    sim.until(lambda: len(stayer.peer.head.present) == 2)
    leave(sim, leaver, wanda)
    sim.run(1)
    verified(sim, [sleeper.start(), stayer, wanda])


def test_a_watcher_who_does_not_answer_leaves_the_player_in_the_game(sim):
    ada, bo = playing(sim, 2)
    go_on = waiting_for(sim, ada)
    watching(sim).freeze()
    with refused(CommandError.NO_SUCH_WATCHER):
        ada.command(commands.Leave(bo.name))
    ada.command(commands.Leave("wanda"))
    with refused(CommandError.LEAVING):
        ada.command(commands.Leave())
    sim.until(lambda: ada.seen(NoticeCode.NOT_LEFT), limit=timing.INVITATION + 1)
    go_on()
    verified(sim, [ada, bo])


def test_at_a_strict_table_of_three_only_a_watcher_can_take_over(sim):
    leaver, *rest = playing(sim, 3, strict=True)
    assert leaver.status().game.leave.refusal is NoLeave.STRICT_TABLE
    with refused(NoLeave.STRICT_TABLE):
        leaver.command(commands.Leave())
    wanda = watching(sim)
    leave(sim, leaver, wanda)
    verified(sim, [*rest, wanda])


def test_leaving_waits_for_one_who_is_away_and_tells_whom_it_would_put_out(sim):
    leaver, absent, stayer = playing(sim, 3)
    absent.kill()
    sim.until(lambda: len(leaver.peer.head.present) == 2)
    assert leaver.status().game.leave.refusal is NoLeave.SOMEONE_AWAY
    for laptop in leaver, stayer:
        laptop.command(commands.Skip())
    sim.until(lambda: leaver.peer.head.skipped)
    assert leaver.status().game.leave == LeaveStatus(closes=(absent.name,))
    leave(sim, leaver)
    presence = {player.name: player.presence for player in stayer.status().game.players}
    assert presence[absent.name] is Availability.RESIGNED
    verified(sim, [stayer])


def test_a_game_of_version_1_knows_no_leaving(sim):
    with version_1():
        ada, bo = playing(sim, 2)
    assert ada.status().game.leave.refusal is NoLeave.OLD_GAME
    for command in commands.Leave(), commands.Resign(0), commands.Attend(0, here=False):
        with refused(NoLeave.OLD_GAME):
            ada.command(command)
    verified(sim, [ada, bo])
