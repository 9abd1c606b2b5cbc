"""Spectators, latecomers and rematches."""

from dataclasses import replace

import pytest

from aquarius_lan.engine.rules import DEFAULT_RULES
from aquarius_lan.fair.log.charter import Seat
from aquarius_lan.net.api import commands, events
from aquarius_lan.net.api.codes import CommandError, NoticeCode
from aquarius_lan.net.api.settings import (
    RULES,
)
from aquarius_lan.net.protocol import messages
from aquarius_lan.net.protocol.links.greeting import GREETING
from harness.simulator.invariants import parse
from tests.net.protocol.scenes import playing, refused, seated, verified


def test_a_spectator_sees_every_move_and_no_share(sim):
    watcher = sim.add("Ada", seats=()).start()
    kinds = set()

    def tap(sender, receiver, data):
        if receiver is watcher and data[:1] != GREETING:
            kinds.add(type(getattr(parse(data), "body", None)))
        return [data]

    sim.tamper = tap
    laptops = playing(sim, 3)
    assert laptops[0].status().watchers == ("Ada 2",)
    assert watcher.status().game.views == {}
    for command in commands.Pause(), commands.Abandon(), commands.Skip("Bo"):
        with refused(CommandError.ONLY_WATCHING):
            watcher.command(command)
    watcher.command(commands.Say("I am not the player"))
    report = verified(sim, [*laptops, watcher])
    assert len(watcher.seen(events.Moved)) == report.checked.moves
    assert messages.Log in kinds
    assert messages.SealedShares not in kinds
    assert laptops[0].seen(events.Chatted)[0].player == "Ada 2"
    assert laptops[0].seen(NoticeCode.WATCHER_CAME)


def test_a_spectator_follows_an_election_and_its_own_silence_stalls_nothing(sim):
    host, *rest = playing(sim, 3)
    watcher = sim.add("Fay", seats=()).start()
    sim.until(lambda: watcher.seen(events.Started))
    host.kill()
    sim.until(lambda: watcher.seen(events.HostChanged), limit=1)
    watcher.freeze()
    verified(sim, rest)


def test_latecomers_watch_and_are_seated_at_the_rematch_with_whoever_is_still_there(sim):
    ada, bo, leaver = playing(sim, 3)
    late = [sim.add("Fay", players=2).start()]
    first = verified(sim, [ada, bo, leaver, *late])
    assert late[0].seen(events.Started)[0].you == ()
    leaver.command(commands.Quit())
    sim.run(2)
    assert sorted(seated(ada)) == sorted([ada.name, bo.name, "Fay"])
    assert ada.status().game.report == first
    for laptop in ada, bo:
        laptop.command(commands.Ready())
    for laptop in ada, bo, *late:
        laptop.published.clear()
    second = verified(sim, [ada, bo, *late])
    assert second.game != first.game
    assert sorted(second.players) == sorted([ada.name, bo.name, "Fay"])


def test_a_rematch_asked_for_at_once_waits_for_those_who_lack_their_verdict(sim):
    laptops = playing(sim, 3)
    waiting = list(laptops)
    while waiting:
        sim.until(lambda: any(laptop.published for laptop in waiting))
        for laptop in [laptop for laptop in waiting if laptop.published]:
            laptop.command(commands.Ready())
            laptop.published.clear()
            waiting.remove(laptop)
    assert len(verified(sim, laptops).players) == 3
    assert not any(laptop.seen(NoticeCode.READY_CLEARED) for laptop in laptops)


@pytest.mark.parametrize("restarted", [1, 2])
def test_players_who_restarted_in_mid_game_keep_their_seats_at_the_rematch(sim, restarted):
    rules = replace(DEFAULT_RULES, chain=4)
    laptops = [
        sim.add(name, bots, players=5, rules=rules).start()
        for name, bots in [("Ada", 2), ("Bo", 1)]
    ]
    sim.until(lambda: all(laptop.turn for laptop in laptops))
    for laptop in laptops[-restarted:]:
        laptop.kill()
    late = sim.add("Fay").start()
    sim.run(1.5)
    for laptop in laptops[-restarted:]:
        laptop.start()
    report = verified(sim, [*laptops, late])
    sim.run(1)
    assert seated(laptops[0]) == seated(laptops[1]) == seated(late)
    [gone] = set(report.players) - set(seated(late))
    assert " bot " in gone and set(seated(late)) - set(report.players) == {"Fay"}


def after_a_game(sim):
    laptops = playing(sim, 3)
    verified(sim, laptops)
    sim.run(1)
    for laptop in laptops:
        laptop.published.clear()
    return laptops


def test_a_wish_for_a_rematch_outlasts_a_player_who_leaves(sim):
    ada, bo, leaver = after_a_game(sim)
    for laptop in ada, bo:
        laptop.command(commands.Ready())
    sim.run(1)
    leaver.command(commands.Quit())
    assert sorted(verified(sim, [ada, bo]).players) == sorted([ada.name, bo.name])


@pytest.mark.parametrize("change", ["rules", "a bot", "a newcomer"])
def test_a_wish_for_a_rematch_does_not_cover_other_rules_or_players(sim, change):
    ada, bo, _ = after_a_game(sim)
    ada.command(commands.Ready())
    sim.run(1)
    if change == "rules":
        bo.command(commands.ProposeSetting(RULES, DEFAULT_RULES))
    elif change == "a bot":
        bo.command(commands.AddSeat(Seat("Comet", bot=True), "comet"))
    else:
        sim.add("Fay").start()
    sim.run(2)
    assert not any(player.ready for player in ada.status().lobby.players)
    assert len(ada.seen(NoticeCode.READY_CLEARED)) == 1


def test_a_wish_for_a_rematch_with_friends_starts_no_game_against_ones_own_bot(sim):
    ada, bo = (sim.add(name, bots, players=3).start() for name, bots in [("Ada", 1), ("Bo", 0)])
    first = verified(sim, [ada, bo])
    sim.run(1)
    ada.command(commands.Ready())
    bo.command(commands.Quit())
    sim.run(5)
    assert seated(ada) == ["Ada", "Ada bot 0"] and ada.status().game.game_id == first.game
    ada.command(commands.Ready())
    sim.until(lambda: ada.status().game.game_id != first.game, limit=1)


def test_latecomers_who_come_together_open_no_second_game(sim):
    laptops = playing(sim, 2)
    sim.split(laptops)
    late = [sim.add(name, players=2).start() for name in ("Fay", "Gus")]
    sim.run(0.1)
    sim.heal()
    assert len(verified(sim, [*laptops, *late]).players) == 2


def test_each_game_of_a_night_has_fresh_seeds(sim):
    laptops = sim.table(2)
    seeds = set()
    for _ in range(3):
        seeds |= {peer.seed for peer in verified(sim, laptops).peers}
        sim.run(1)
        for laptop in laptops:
            laptop.published.clear()
            laptop.command(commands.Ready())
    assert len(seeds) == 6


def test_the_table_is_told_of_a_seat_that_a_bot_plays(sim):
    ada, bo = sim.add("Ada", players=2, auto=True).start(), sim.add("Bo", players=2).start()
    verified(sim, [ada, bo])
    assert [notice.details for notice in bo.seen(NoticeCode.PLAYS_AUTO)] == [{"player": "Ada"}]
