"""Slow links and slow laptops. Times here are simulated, so they are exact."""

from collections import Counter
from dataclasses import replace
from statistics import median

import pytest
from msgspec import structs

from aquarius_lan.engine.rules import RULE_SETS
from aquarius_lan.fair import wire
from aquarius_lan.fair.codes import Verdict
from aquarius_lan.fair.log.entries import Entry, Kind
from aquarius_lan.net.api import commands, events
from aquarius_lan.net.api.codes import NoticeCode
from aquarius_lan.net.protocol import messages, timing
from aquarius_lan.net.protocol.delays import MOST_SLACK
from aquarius_lan.net.protocol.links.greeting import GREETING
from harness.simulator.sim import Sim, Weather
from harness.simulator.storm import fast
from tests.net.protocol.scenes import gathered, playing, verified, waiting_for

SHORT = replace(RULE_SETS["kids"], chain=4)


def on_a_poor_network(seed, size, round_trip, loss, datagrams=True):
    with fast():
        sim = Sim(seed)
        sim.weather = Weather(delay=round_trip / 2, packet_loss=loss, datagrams=datagrams)
        laptops = sim.table(size, rules=SHORT)
        reports = sim.finish(laptops, limit=3000)
    assert {report.verdict for report in reports} == {Verdict.VERIFIED}
    assert not any(laptop.seen(NoticeCode.SETUP_FAILED) for laptop in laptops)
    return laptops


@pytest.mark.parametrize("datagrams", [False, True])
def test_five_laptops_on_poor_wifi_need_one_set_up_and_keep_their_host(datagrams):
    for laptop in on_a_poor_network(0, 5, round_trip=0.3, loss=0.15, datagrams=datagrams):
        assert len(laptop.seen(events.HostChanged)) <= 1


def urgent_kinds(sim, laptop):
    """Counts what this laptop sends as urgent from now on, by its kind."""
    kinds, transmit = Counter(), sim.transmit

    def count(sender, receiver, data, urgent=False):
        if urgent and sender is laptop:
            message = messages.parse(data)
            kinds[type(getattr(message, "body", message)), receiver] += 1
        transmit(sender, receiver, data, urgent)

    sim.transmit = count
    return kinds


def test_copies_go_only_over_a_poor_link_and_only_with_news(sim):
    ada, _, cy = laptops = playing(sim, 3)
    sim.lag = {(ada, cy): 0.2, (cy, ada): 0.2}
    for laptop in laptops:
        laptop.strategy = None
    sim.run(10)
    kinds = urgent_kinds(sim, ada)
    sim.run(5)
    assert not kinds
    for laptop in laptops:
        laptop.strategy = lambda view: view.legal_moves()[0]
        laptop.consider_move()
    turn = ada.turn
    sim.until(lambda: ada.turn > turn + 3)
    assert {receiver for _, receiver in kinds} == {cy}
    assert {messages.Propose, messages.Reached, messages.SealedShares} <= {k for k, _ in kinds}


def test_a_turn_on_poor_wifi_does_not_wait_for_lost_packets(sim):
    laptops = playing(sim, 5)
    for laptop in laptops:
        laptop.think = 0
        laptop.strategy = lambda view: max(view.legal_moves(), key=lambda it: hasattr(it, "at"))
    sim.weather = Weather(delay=0.15, packet_loss=0.15)
    sim.run(5)
    turn = laptops[0].turn
    turns = [sim.until(lambda n=n: laptops[0].turn > turn + n) for n in range(11)]
    assert median(turns) < 7 * sim.weather.delay


def test_a_pledge_that_overtakes_the_charter_is_kept(sim):
    ada, bo = laptops = gathered(sim, "Ada", "Bo")
    ada.command(commands.Ready())
    sim.run(1)
    held = []

    def only_the_pledge(sender, receiver, data):
        body = getattr(messages.parse(data), "body", None)
        if sender is bo and (pledged or not isinstance(body, messages.Submit)):
            held.append(data)
            return []
        pledged.extend([data] if sender is bo else [])
        return [data]

    pledged, sim.tamper = [], only_the_pledge
    bo.command(commands.Ready())
    sim.run(0.1)
    assert pledged and not ada.peer
    ada.put("received", bo.link, next(it for it in held if is_charter(it)))
    sim.run(0.01)
    assert not ada.peer.replica._rounds.holdouts(ada.peer.head)
    sim.tamper = None
    verified(sim, laptops)


def test_a_pledge_that_a_stranger_sends_ahead_of_the_charter_counts_for_nothing(sim):
    ada, bo = laptops = gathered(sim, "Ada", "Bo")
    stranger = sim.watcher("Wat")
    sim.run(2)
    ada.command(commands.Ready())
    sim.run(1)
    game = ada.node.last_heartbeat.bid.ready[0]
    for peer in range(2):
        forged = Entry.make(stranger.node.identity, game, game, peer, Kind.PLEDGE, None)
        ada.put(
            "received", stranger.link, wire.encode(messages.InGame(game, messages.Submit(forged)))
        )
    sim.run(0.1)
    assert len(ada.node.lifecycle._early) == 1
    bo.command(commands.Ready())
    assert not verified(sim, laptops).findings


def is_charter(data):
    return isinstance(messages.parse(data), messages.Chartered)


def test_a_heartbeat_that_was_overtaken_is_not_taken_for_a_restart(sim):
    ada, bo = gathered(sim, "Ada", "Bo")
    late = wire.encode(bo.node.last_heartbeat)
    sim.run(1)
    sim.split([ada])
    sim.run(timing.DIRECT_SILENCE + 0.2)
    remote = ada.node._mesh.remotes[bo.node.identity.key]
    newest = remote.stamp
    ada.put("received", bo.link, late)
    sim.run(0.01)
    assert remote.stamp == newest


def test_a_game_is_played_out_at_five_times_that_delay():
    for laptop in on_a_poor_network(0, 3, round_trip=1.5, loss=0.15):
        assert len(laptop.seen(events.HostChanged)) <= 1


@pytest.mark.parametrize("seconds", [1, 4, 8])
def test_a_stall_as_the_last_player_says_ready_does_not_break_off_the_set_up(sim, seconds):
    ada, bo, cy = laptops = gathered(sim, "Ada", "Bo", "Cy", rules=SHORT)
    ada.command(commands.Ready())
    bo.command(commands.Ready())
    sim.run(0.5)
    ada.freeze()
    cy.command(commands.Ready())
    sim.run(seconds)
    ada.thaw()
    verified(sim, laptops)
    assert not any(laptop.seen(NoticeCode.SETUP_FAILED) for laptop in laptops)


def test_each_links_round_trip_is_shown(sim):
    ada, bo, cy = laptops = gathered(sim, "Ada", "Bo", "Cy")
    sim.lag = {(ada, cy): 0.1, (cy, ada): 0.2}
    sim.run(15)
    expected = {"Ada": None, "Bo": pytest.approx(0, abs=0.01), "Cy": pytest.approx(0.3, abs=0.02)}
    assert {one.name: one.round_trip for one in ada.status().lobby.players} == expected
    for laptop in laptops:
        laptop.strategy = None
        laptop.command(commands.Ready())
    sim.until(lambda: bo.turn)
    assert {one.name: one.round_trip for one in ada.status().game.players} == expected


def test_false_alarms_at_different_times_do_not_add_up_to_an_election(sim):
    host, *rest = playing(sim, 3)
    for laptop in host, *rest:
        laptop.strategy = None
    for laptop in rest:
        sim.split([laptop])
        sim.until(lambda laptop=laptop: laptop.peer.election.complaints)
        sim.heal()
        sim.run(3)
    assert not any(laptop.seen(events.HostChanged) for laptop in rest)


def test_one_slow_laptop_does_not_delay_the_replacement_of_a_lost_host(sim):
    host, *rest, slow = playing(sim, 5)
    for laptop in host, slow, *rest:
        laptop.strategy = None
    sim.lag = {(slow, other): 1 for other in (host, *rest)}
    sim.run(10)
    assert rest[0].peer.channel.context.waits.slack > 0.5
    host.kill(silently=True)
    sim.until(lambda: all(one.seen(events.HostChanged) for one in rest), timing.HOST_SILENCE + 0.3)


def test_a_spectator_cannot_slow_the_table_nor_a_player_without_limit(sim):
    ada, bo = playing(sim, 2)
    ada.strategy = bo.strategy = None
    watcher = sim.add("Wat", seats=()).start()
    sim.lag = {(watcher, ada): 3}
    sim.run(20)
    assert ada.peer.channel.context.waits.slack == 0
    sim.lag = {(bo, ada): 25}
    sim.run(60)
    assert ada.peer.channel.context.waits.slack == MOST_SLACK


def test_a_host_that_poses_as_slow_cannot_keep_an_entry_waiting_for_long(sim):
    host, *rest = playing(sim, 3)
    go_on = waiting_for(sim, rest[0])

    def pose(sender, receiver, data):
        """It answers at once, but its echoes say that the way took 20 s."""
        message = data[:1] != GREETING and messages.parse(data)
        if sender is host and isinstance(getattr(message, "body", None), messages.Propose):
            return []
        if sender is host and isinstance(message, messages.Heartbeat):
            said.append((sim.now, receiver, message.echoes))
            old = [echoes for at, to, echoes in said if to is receiver and at < sim.now - 20]
            return [wire.encode(structs.replace(message, echoes=old[-1] if old else ()))]
        return [data]

    said, sim.tamper = [], pose
    sim.run(40)
    assert rest[0].peer.channel.context.waits.commit > 40
    turn = rest[0].turn
    go_on()
    sim.until(lambda: rest[0].turn > turn, timing.Waits(timing.OUTLIER_SLACK).commit + 1)


def test_patience_wears_off_once_the_network_is_good_again(sim):
    ada, bo = playing(sim, 2)
    ada.strategy = bo.strategy = None
    sim.weather = Weather(delay=0.15, packet_loss=0.15)
    sim.run(20)
    assert ada.peer.channel.context.waits.slack > 0.5
    sim.weather = Weather()
    sim.run(120)
    assert ada.peer.channel.context.waits.slack == 0


def test_a_shuffle_crosses_each_link_once(sim):
    copies = Counter()

    def count(sender, receiver, data):
        body = data[:1] != GREETING and getattr(messages.parse(data), "body", None)
        if isinstance(body, messages.Submit | messages.Propose) and body.entry.slow:
            copies[body.entry.hash, receiver] += 1
        return [data]

    sim.tamper = count
    playing(sim, 3)
    assert list(copies.values()) == [1] * 6
