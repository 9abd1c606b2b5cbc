"""A game waits for its players, rather than let one seat or only bots play on."""

import pytest

from aquarius_lan.net.api import commands, events
from aquarius_lan.net.api.codes import CommandError
from aquarius_lan.net.api.status import Availability, Waiting, WaitReason
from aquarius_lan.net.protocol import timing
from tests.net.protocol.scenes import LONG, playing, refused, verified, waiting_for


def seat(laptop, name=None):
    return laptop.peer.head.players.index(name or laptop.name)


def becomes(sim, laptop, other, presence):
    players = lambda: laptop.status().game.players  # noqa: E731
    sim.until(lambda: players()[seat(laptop, other.name)].presence is presence, limit=5)


def resign(sim, laptop):
    laptop.command(commands.Resign(seat(laptop)))
    becomes(sim, laptop, laptop, Availability.RESIGNED)


@pytest.mark.parametrize("bots", [1, 2])
def test_the_only_person_cannot_be_set_aside_for_bots_to_play_on(sim, bots):
    ada = sim.add("Ada", bots, players=bots + 1, rules=LONG, solo=True).start()
    ada.think = 0.2
    sim.until(lambda: ada.turn >= 2)
    for command in commands.Skip("Ada"), commands.Attend(seat(ada), here=False):
        with refused(CommandError.WOULD_WAIT):
            ada.command(command)


def test_the_last_rival_is_skipped_neither_by_vote_nor_by_time(sim, monkeypatch):
    monkeypatch.setattr(timing, "SKIP_AFTER", 1)
    ada, bo, cy = playing(sim, 3)
    resign(sim, ada)
    cy.kill()
    becomes(sim, bo, cy, Availability.AWAY)
    for command in commands.Skip(), commands.Skip(cy.name):
        with refused(CommandError.WOULD_WAIT):
            bo.command(command)
    sim.run(2)
    assert bo.status().game.waiting == Waiting(WaitReason.MOVE, (cy.name,))


def test_a_seat_that_is_left_alone_waits_until_its_rival_is_back(sim):
    table = ada, bo, cy = playing(sim, 3)
    cy.command(commands.Attend(seat(cy), here=False))
    becomes(sim, ada, cy, Availability.DORMANT)
    resign(sim, ada)
    sim.run(0.3)
    turn = bo.turn
    sim.run(1)
    assert bo.turn == turn and bo.status().game.to_play is None
    for laptop in table:
        assert laptop.seen(events.Paused)[-1].why == Waiting(WaitReason.PLAYERS, (cy.name,))
    cy.command(commands.Admit(cy.name))
    verified(sim, table)


def test_the_last_rival_who_quits_keeps_their_turn(sim):
    ada, bo, cy = playing(sim, 3)
    resign(sim, ada)
    waiting_for(sim, cy)
    assert cy.status().game.quit_stops_game
    cy.command(commands.Quit())
    becomes(sim, bo, cy, Availability.AWAY)
