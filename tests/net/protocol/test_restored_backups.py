"""A laptop that starts from an old copy of its files contradicts nothing that it has signed."""

from contextlib import suppress

import pytest
from msgspec.structs import replace

from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.fair import wire
from aquarius_lan.fair.log.statements import Head, Vote
from aquarius_lan.net.api import commands, events
from aquarius_lan.net.api.status import WaitReason
from aquarius_lan.net.protocol import messages as m
from aquarius_lan.net.protocol.links.greeting import GREETING
from harness.simulator.invariants import parse
from tests.net.protocol.scenes import LONG, playing, verified, waiting_for


def body_of(data):
    return data[:1] != GREETING and getattr(parse(data), "body", None)


def restore(sim, laptop, backup):
    laptop.kill()
    sim.run(0.5)
    laptop.files = dict(backup)
    sim.invariants.restored(laptop)
    laptop.start()


def rest(sim, laptop):
    """An entry that a laptop can make at any moment, at a table of three or more."""
    laptop.command(commands.Skip(laptop.name))
    sim.run(0.02)


def play_on(sim, laptops):
    sim.run(4)
    for laptop in laptops:
        if laptop.node is None:
            laptop.start()
        with suppress(Refusal):
            laptop.command(commands.Admit(laptop.name))
    verified(sim, laptops)


def turns_later(sim, owner):
    """Returns the files from four turns ago."""
    go_on = waiting_for(sim, owner)
    backup, turn = dict(owner.files), owner.turn
    go_on()
    sim.until(lambda: owner.turn >= turn + 4)
    return backup


@pytest.mark.parametrize(
    ("size", "typed"), [(2, "resign"), (3, "skip"), (3, "quit"), (3, "resign"), (5, "skip")]
)
def test_whatever_the_owner_types_convicts_nobody(sim, size, typed):
    laptops = owner, *others = playing(sim, size)
    backup = turns_later(sim, owner)
    sim.weather.delay = 0.1
    restore(sim, owner, backup)
    sim.run(0.3)
    [seat] = owner.peer.head.seats_of(0)
    choices = {"skip": commands.Skip(owner.name), "resign": commands.Resign(seat)}
    owner.command(choices.get(typed, commands.Quit()))
    sim.weather.delay = 0.002
    play_on(sim, laptops)
    assert all(laptop.report.findings == others[0].report.findings for laptop in laptops)


@pytest.mark.parametrize("entry_arrives", [True, False])
def test_a_proposal_that_was_not_committed_is_not_replaced(sim, entry_arrives):
    laptops = host, witness, *others = playing(sim, 5)
    go_on = waiting_for(sim, others[0])
    backup, index = dict(host.files), host.peer.head.index

    def tamper(sender, receiver, data):
        if sender is not host and sender is not witness:
            return [data]
        lost = not entry_arrives and isinstance(body_of(data), m.Propose | m.Submit)
        return [] if lost or receiver in others else [data]

    sim.tamper = tamper
    [seat] = host.peer.head.seats_of(0)
    host.command(commands.HandSeat(seat, "Guest"))
    sim.run(0.4)
    assert host.peer.ordering.votes and host.peer.head.index == index
    witness.freeze()
    restore(sim, host, backup)
    sim.tamper = None
    sim.after(1, witness.thaw)
    rest(sim, host)
    go_on()
    play_on(sim, laptops)


def test_a_head_that_only_it_had_reached_is_kept_to(sim):
    laptops = host, owner = playing(sim, 2)
    go_on = waiting_for(sim, host)
    backup, index = dict(owner.files), owner.peer.head.index
    sim.tamper = lambda sender, _, data: (
        [] if sender is owner and isinstance(body_of(data), m.Accept) else [data]
    )
    go_on()
    sim.until(lambda: owner.peer.head.index > index)
    sim.run(0.01)
    assert host.peer.head.index == index
    restore(sim, owner, backup)
    sim.tamper = None
    [seat] = owner.peer.head.seats_of(1)
    owner.command(commands.HandSeat(seat, "Guest"))
    play_on(sim, laptops)


def test_a_promise_of_a_later_term_is_kept(sim):
    laptops = old_host, _, owner = playing(sim, 3)
    go_on = waiting_for(sim, owner)
    backup = dict(owner.files)
    sim.split([old_host])
    sim.until(lambda: owner.peer.election.term == 1)
    sim.run(0.01)
    rest(sim, old_host)
    owner.kill()
    # The old host is heard first, and has a proposal of the old term waiting.
    sim.blocked -= {(old_host, owner), (owner, old_host)}
    sim.blocked |= {(laptops[1], owner), (owner, laptops[1])}
    restore(sim, owner, backup)
    sim.run(1.5)
    sim.heal()
    go_on()
    play_on(sim, laptops)


def test_what_it_did_not_sign_is_not_believed(sim):
    laptops = owner, liar, _ = playing(sim, 3)
    channel, forged = liar.peer.channel, []

    def tamper(sender, receiver, data):
        if sender is not liar or not isinstance(body := body_of(data), m.Reminder):
            return [data]
        signer = channel.identity, channel.game_id, 0
        vote, head = Vote.make(*signer, 99, 999, bytes(32)), Head.make(*signer, 999, bytes(32))
        forged.append(replace(body, index=999, votes=(vote,), heads=(head,)))
        return [wire.encode(m.InGame(channel.game_id, forged[-1]))]

    sim.tamper = tamper
    restore(sim, owner, owner.files)
    verified(sim, laptops)
    assert forged


def test_it_waits_for_the_only_laptop_that_has_what_it_signed(sim):
    laptops = owner, keeper, laggard = playing(sim, 3)
    waiting_for(sim, laggard)
    backup = dict(owner.files)
    laggard.peer.ledger.catch_up = laggard.peer.ordering.advance = lambda: False
    for command in commands.Skip(owner.name), commands.Admit(owner.name), commands.Skip(owner.name):
        owner.command(command)
        sim.run(0.1)
    keeper.kill()
    restore(sim, owner, backup)
    del laggard.peer.ledger.catch_up, laggard.peer.ordering.advance
    laggard.peer.ordering._proposals.clear()
    laggard.peer.ordering._entries.clear()
    rest(sim, owner)
    sim.run(8)
    assert {it.status().game.waiting.what for it in (owner, laggard)} == {WaitReason.MAJORITY}
    keeper.start()
    laggard.strategy = keeper.strategy
    laggard.consider_move()
    play_on(sim, laptops)


def test_a_break_can_be_called_again(sim):
    owner, other = playing(sim, 2)
    waiting_for(sim, other)
    backup = dict(owner.files)
    for _ in range(2):
        restore(sim, owner, owner.files)
        sim.run(1)
    owner.command(commands.Pause())
    sim.until(lambda: other.seen(events.Paused)[-1:] and other.peer.absence.breaks.callers)
    other.command(commands.Resume())
    restore(sim, owner, backup)
    sim.run(3)
    owner.command(commands.Pause())
    sim.run(1)
    assert other.status().game.waiting.what is WaitReason.BREAK


@pytest.mark.parametrize(("size", "gone"), [(2, 0), (3, 0), (3, 1), (5, 2)])
def test_all_can_restart_at_once_even_with_a_minority_gone_for_ever(sim, size, gone):
    laptops = playing(sim, size)
    for laptop in laptops:
        laptop.kill()
    verified(sim, [laptop.start() for laptop in laptops[gone:]])


@pytest.mark.parametrize("gone", [0, 1])
def test_a_restart_does_not_wait_for_one_who_is_known_to_be_away(sim, gone):
    owner, *others = playing(sim, 3)
    go_on = waiting_for(sim, owner)
    for laptop in others[:gone]:
        laptop.kill()
    sim.run(3)
    turn = owner.turn
    restore(sim, owner, owner.files)
    go_on()
    sim.until(lambda: owner.turn > turn, limit=1)


def test_a_laptop_that_plays_alone_asks_nobody(sim):
    ada = sim.add("Ada", bots=1, solo=True, rules=LONG).start()
    ada.think = 0.1
    sim.until(lambda: ada.turn > 3)
    turn = ada.turn
    restore(sim, ada, ada.files)
    sim.until(lambda: ada.turn > turn, limit=0.3)
