"""What a replica costs: trips, memory and answers. And what a strict table waits for."""

import gc
import weakref

import pytest

from aquarius_lan.fair import wire
from aquarius_lan.fair.codes import Verdict
from aquarius_lan.fair.log.entries import Kind
from aquarius_lan.fair.signer import Signer
from aquarius_lan.net.api import commands, events
from aquarius_lan.net.api.status import Waiting, WaitReason
from aquarius_lan.net.protocol import limits, timing
from aquarius_lan.net.protocol import messages as m
from aquarius_lan.net.protocol.links.greeting import GREETING
from harness.simulator.trips import count_trips
from tests.cheats.live import body_of
from tests.net.protocol.scenes import playing, verified


@pytest.fixture
def no_collector():
    gc.disable()
    yield
    gc.enable()


def test_a_past_game_is_freed_without_the_collector(sim, no_collector):
    laptops = sim.table(2)
    sim.finish(laptops)
    first = laptops[0].node.lifecycle.replica
    parts = [weakref.ref(part) for part in (first, first._channel, first._ledger, first.state)]
    del first
    for games in 2, 3:  # The last game is kept for those who return to it.
        sim.run(1)
        for laptop in laptops:
            laptop.command(commands.Ready())
        sim.until(lambda games=games: all(len(one.published) == games for one in laptops))
    assert [part() for part in parts] == [None] * len(parts)


def test_a_table_of_four_takes_few_trips():
    trips = count_trips()
    assert trips.set_up <= 40 and trips.move <= 3.4 and trips.next_hand <= 5.5


def test_a_shuffle_is_made_ahead_and_kept_back_until_the_one_before_is_committed(sim, monkeypatch):
    laptops, ahead, sent_early = sim.table(3), set(), []

    def mix_ahead(*arguments, honest=Signer.mix_ahead):
        ahead.add(entry := honest(*arguments))
        return entry

    def tamper(sender, receiver, data):
        if isinstance(body := body_of(data), m.Submit) and body.entry.kind is Kind.MIX:
            sent_early.append(body.entry.previous not in sender.peer.ledger.hashes)
        return [data]

    monkeypatch.setattr(Signer, "mix_ahead", mix_ahead)
    sim.tamper, sim.weather.delay = tamper, 0.1
    sim.until(lambda: laptops[0].turn)
    mixes = [commit.entry for commit in laptops[0].peer.ledger.commits if commit.entry.slow]
    assert ahead == set(mixes[1:]) and len(mixes) == 3
    assert sent_early and not any(sent_early)


@pytest.mark.parametrize("size", [3, 4])
def test_a_strict_table_waits_for_anyone_who_drops_out(sim, size):
    *rest, absent = playing(sim, size, strict=True)
    assert absent.status().game.quit_stops_game
    absent.kill()
    sim.run(3)
    turn = rest[0].turn
    sim.run(2 * timing.SKIP_AFTER)
    assert rest[0].turn == turn and not rest[0].peer.head.skipped
    assert rest[0].status().game.waiting == Waiting(WaitReason.MAJORITY, (absent.name,))
    verified(sim, [*rest, absent.start()])


def test_a_strict_table_of_five_does_without_one_but_not_two(sim):
    *rest, first, second = playing(sim, 5, strict=True)
    first.kill()
    second.kill()
    sim.until(lambda: rest[0].seen(events.Paused))
    verified(sim, [*rest, second.start()])


def test_a_strict_table_that_has_voted_one_out_can_still_be_closed(sim):
    *rest, unwanted = playing(sim, 3, strict=True)
    unwanted.peer.settling.step = lambda: None
    for laptop in rest:
        laptop.command(commands.Skip(unwanted.name))
    sim.until(lambda: all(laptop.peer.head.expelled for laptop in rest))
    for laptop in rest:
        laptop.command(commands.Abandon())
    assert {report.verdict for report in sim.finish(rest)} == {Verdict.INCOMPLETE}


@pytest.mark.parametrize("after", [None, 0])
def test_a_non_player_that_keeps_asking_gets_few_answers_and_starves_no_other(sim, after):
    ada, bo = playing(sim, 2, turn=8)
    ada.strategy = bo.strategy = None
    greedy, answers = sim.watcher("Gus"), []
    sim.until(lambda: greedy.turn)

    def tamper(sender, receiver, data):
        if receiver is greedy and not data.startswith(GREETING):
            answer = isinstance(m.parse(data), m.Chartered) or isinstance(body_of(data), m.Log)
            answers.extend([len(data)] * answer)
        return [data]

    sim.tamper = tamper
    ask = wire.encode(m.InGame(ada.peer.game_id, m.Fetch(after)))
    for at in range(2000):
        sim.after(at / 200, sim.transmit, greedy, ada, ask)
    sim.run(8)
    bo.kill()
    modest = sim.watcher("Mo")
    sim.until(lambda: modest.turn == ada.turn, limit=1.5)
    seconds = 10 + limits.BURST_SECONDS
    assert 0 < len(answers) <= limits.NON_PLAYER_ANSWERS_PER_SECOND * seconds
    assert sum(answers) <= limits.WATCHER_BYTES_PER_SECOND / limits.WATCHER_SHARE * seconds
