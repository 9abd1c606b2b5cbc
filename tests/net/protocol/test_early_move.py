"""A move is shown one trip after it is made, and taken back with a reason if it gets no commit."""

import pytest

from aquarius_lan.engine.moves import Pass, move_to_json
from aquarius_lan.fair import wire
from aquarius_lan.fair.log.bodies import TimedPlay
from aquarius_lan.fair.log.entries import Kind
from aquarius_lan.net.api import commands, events
from aquarius_lan.net.api.codes import NoticeCode
from aquarius_lan.net.api.events import Withdrawal
from aquarius_lan.net.protocol import messages as m
from aquarius_lan.net.protocol.links.greeting import GREETING
from aquarius_lan.net.protocol.projection.early_move import EarlyMove
from harness.simulator.invariants import Violation, parse
from harness.simulator.sim import Weather
from tests.net.protocol.scenes import playing, verified, waiting_for

TRIP = 0.05


def to_move(sim, size, mover=-1):
    """Gives the laptops, of which the first is the host, the mover, and two of its moves."""
    laptops = playing(sim, size)
    while True:
        go_on = waiting_for(sim, laptops[mover])
        game = laptops[mover].status().game
        moves = game.views[game.to_play].legal_moves()
        if len(moves) > 1:
            break
        go_on()
        sim.until(lambda: laptops[mover].status().game.to_play is None)
    for laptop in laptops:
        laptop.events.clear()
    return laptops, laptops[mover], *(commands.Play(game.to_play, move) for move in moves[:2])


def withdrawals(laptop):
    return [notice.details for notice in laptop.seen(NoticeCode.MOVE_WITHDRAWN)]


def send(sender, receiver, entry):
    data = wire.encode(m.InGame(sender.peer.game_id, m.Submit(entry)))
    receiver.put("received", sender.link, data)


def lose_moves(sim):
    def tamper(sender, receiver, data):
        body = None if data[:1] == GREETING else getattr(parse(data), "body", None)
        return () if isinstance(body, m.Submit) and body.entry.kind is Kind.PLAY else (data,)

    sim.tamper = tamper


@pytest.mark.parametrize("mover", [0, -1], ids=["the host", "another"])
def test_every_laptop_shows_a_move_after_one_trip_and_nothing_else_moves(sim, mover):
    laptops, mover, play, _ = to_move(sim, 5, mover)
    watcher = sim.watcher("Wren")
    sim.until(lambda: watcher.turn == mover.turn and "Wren" in mover.status().watchers)
    sim.run(1)
    watcher.events.clear()
    before = [laptop.status().game for laptop in laptops]
    sim.weather = Weather(delay=TRIP)
    mover.command(play)
    assert sim.until(lambda: mover.seen(events.Played)) < TRIP / 10
    everyone = [*laptops, watcher]
    assert sim.until(lambda: all(one.seen(events.Played) for one in everyone)) < 1.2 * TRIP
    for laptop, earlier in zip(laptops, before, strict=True):
        game = laptop.status().game
        assert (game.public, game.views) == (earlier.public, earlier.views)
        assert game.played.history[-1].move == play.move and game.played.turn == play.seat
        assert not laptop.seen(events.Moved) and not laptop.seen(events.TurnBegan)
    sim.until(lambda: all(one.seen(events.Moved) for one in everyone))
    for laptop in everyone:
        played, moved = laptop.seen(events.Played)[0], laptop.seen(events.Moved)[0]
        assert moved.shown and (played.number, played.move) == (moved.number, play.move)
        assert played.after.table == moved.after.table and not withdrawals(laptop)


@pytest.mark.parametrize("size", [1, 2, 3])
def test_each_move_is_played_first_however_soon_it_is_committed(sim, size):
    laptops = playing(sim, size, turn=8, bots=int(size == 1), players=max(size, 2))
    for laptop in laptops:
        moves = laptop.seen(events.Moved)
        assert len(moves) >= 7 and all(move.shown for move in moves)


def test_a_laptop_that_catches_up_is_told_only_of_the_commits(sim):
    host, _, late = playing(sim, 3)
    late.kill()
    sim.until(lambda: host.turn > late.seen(events.Moved)[-1].number + 4)
    late.events.clear()
    late.start()
    sim.until(lambda: len(late.seen(events.Moved)) >= 3)
    assert not any(move.shown for move in late.seen(events.Moved)[:3])


def test_a_move_that_fails_its_check_is_never_shown(sim):
    (_, other, _), mover, play, _ = to_move(sim, 3)
    state = mover.peer.head
    no_card = TimedPlay(move_to_json(play.move, state.players), None, False)
    send(mover, other, mover.peer.player.sign(state, Kind.PLAY, no_card))
    mover.honest = False
    sim.until(lambda: other.seen(NoticeCode.HALTED))
    assert play.move != Pass() and not other.seen(events.Played)


def test_a_move_that_is_signed_again_after_another_entry_stays_in_sight(sim):
    (host, gone, *rest), mover, play, _ = to_move(sim, 5)
    lose_moves(sim)
    mover.command(play)
    sim.until(lambda: mover.seen(events.Played))
    send(mover, rest[0], mover.peer.ordering.own_entry)
    gone.command(commands.Quit())
    index = mover.peer.head.index
    sim.until(lambda: mover.peer.head.index > index)
    sim.tamper = None
    sim.until(lambda: all(one.seen(events.Moved) for one in (host, *rest)))
    for laptop in host, *rest:
        assert len(laptop.seen(events.Played)) == 1 and not withdrawals(laptop)


def cut_off_and_skipped(sim):
    laptops, mover, play, _ = to_move(sim, 3)
    sim.split([mover])
    mover.command(play)
    sim.until(lambda: laptops[0].turn > mover.turn + 1)
    assert mover.status().game.played
    sim.heal()
    sim.until(lambda: mover.seen(events.Moved))
    return laptops, mover


def test_a_move_made_out_of_reach_is_taken_back_once_its_turn_proves_to_be_over(sim):
    laptops, mover = cut_off_and_skipped(sim)
    assert withdrawals(mover) == [{"player": mover.name, "cause": Withdrawal.TURN_OVER}]
    assert not withdrawals(laptops[0])


def test_the_simulator_notices_a_move_that_is_taken_back_in_silence(sim, monkeypatch):
    monkeypatch.setattr(EarlyMove, "withdraw", lambda self, why: setattr(self, "shown", None))
    with pytest.raises(Violation, match="shown"):
        cut_off_and_skipped(sim)


def test_a_player_who_changes_their_move_is_shown_once_and_then_corrected(sim):
    (host, other, _), mover, first, second = to_move(sim, 3)
    signer, state = mover.peer.player, mover.peer.head
    sim.blocked = {(other, host)}
    for play in first, second, first:
        send(mover, other, signer.play(state, play.move))
        sim.run(0.01)
    assert [played.move for played in other.seen(events.Played)] == [first.move]
    mover.command(second)
    sim.until(lambda: other.seen(events.Moved))
    assert withdrawals(other) == [{"player": mover.name, "cause": Withdrawal.REPLACED}]
    assert other.seen(events.Moved)[0].move == other.seen(events.Played)[1].move == second.move
    sim.heal()
    mover.strategy = host.strategy
    verified(sim, [host, other, mover])


def test_a_move_whose_laptop_died_before_the_host_heard_of_it_is_taken_back(sim):
    (host, other, _), mover, play, _ = to_move(sim, 3)
    lose_moves(sim)
    send(mover, other, mover.peer.player.play(mover.peer.head, play.move))
    mover.kill()
    sim.until(lambda: withdrawals(other))
    assert withdrawals(other) == [{"player": mover.name, "cause": Withdrawal.LOST}]
    assert other.status().game.played is None and not host.seen(events.Played)


def test_a_move_is_taken_back_before_the_end_of_an_abandoned_game(sim):
    (host, other, _), mover, play, _ = to_move(sim, 3)
    lose_moves(sim)
    mover.command(play)
    for laptop in host, other:
        laptop.command(commands.Abandon())
    sim.until(lambda: mover.seen(events.Ended))
    assert withdrawals(mover) == [{"player": mover.name, "cause": Withdrawal.GAME_OVER}]
