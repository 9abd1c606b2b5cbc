"""A laptop leaves, and its guests move to another."""

import pytest
from msgspec.structs import replace

from aquarius_lan.fair import wire
from aquarius_lan.fair.codes import NoLeave
from aquarius_lan.fair.crypto.keys import Identity
from aquarius_lan.fair.log.agreement import Delegate, Person
from aquarius_lan.fair.log.charter import Seat
from aquarius_lan.net.api import commands
from aquarius_lan.net.api.codes import CommandError, NoticeCode
from aquarius_lan.net.protocol import messages as m
from harness.simulator.guests import guest_key, guests_of, invite, say_ready
from tests.net.protocol.scenes import LONG, gathered, refused, seated, verified

LEAVE = commands.Leave(guests=True)


def table(sim, names=("Ada", "Bo", "Cy"), guests=("Gus", "Hal"), **options):
    laptops = gathered(sim, *names, **options)
    for laptop in laptops:
        laptop.serves, laptop.think = True, 0.1
    invite(laptops[0], *guests)
    sim.run(1)
    return laptops


def dealt(sim, laptops):
    before = laptops[0].peer and laptops[0].peer.channel.game_id
    sim.run(1)
    say_ready(laptops)
    sim.until(lambda: all(one.turn > 2 and one.peer.channel.game_id != before for one in laptops))
    return laptops


def hands(laptop):
    game, guests = laptop.status().game, guests_of(laptop)
    views = {game.players[seat].name: view for seat, view in game.views.items()}
    return {name: (views[name].hand, views[name].goal) for name in guests}


def holders(laptop):
    body = laptop.peer.head.charter.body
    return dict(zip((seat.name for seat in body.seats), body.agreed.holders, strict=True))


@pytest.mark.parametrize("names", [("Ada", "Bo"), ("Ada", "Bo", "Cy")])
def test_guests_keep_their_hands_and_then_their_keys(sim, names):
    ada, bo, *rest = laptops = dealt(sim, table(sim, names))
    bo.command(commands.Pause())
    sim.run(1)
    before, group = hands(ada), ada.peer.head.charter.body.group
    ada.command(LEAVE)
    assert sim.until(lambda: ada.node is None) < 2
    assert hands(bo) == before and len(before) == 2 and ada.withdrawn
    bo.command(commands.Resume())
    verified(sim, laptops[1:])
    dealt(sim, [bo, *rest])
    gus = holders(bo)["Gus"]
    assert (type(gus), gus.key, gus.group) == (Delegate, guest_key("Gus"), group)


def test_a_guest_who_took_up_a_dead_laptop_s_seat_is_carried_on_with_it(sim):
    ada, bo, *rest = dealt(sim, table(sim, ("Ada", "Bo", "Cy", "Dee", "Eli"), (), rules=LONG))
    bo.command(commands.Pause())
    sim.run(1)
    [view] = ada.status().game.views.values()
    ada.kill()
    bo.command(commands.AddSeat(Seat("Ada"), "phone", bytes(32), guest=True))
    sim.run(3)
    bo.command(commands.TakeSeat("Ada", "phone"))
    sim.run(0.5)
    for laptop in rest:
        laptop.command(commands.GiveSeat("Ada"))
    sim.until(lambda: len(bo.status().game.views) == 2)
    bo.command(LEAVE)
    sim.until(lambda: bo.node is None)
    [carrier] = [one for one in rest if guests_of(one)]
    assert [one.player for one in carrier.status().seats if one.guest] == ["Ada"]
    hand, goal = hands(carrier)["Ada"]
    assert (hand[: len(view.hand)], goal) == (view.hand, view.goal)  # Her turn may have begun.


def test_between_games_guests_keep_their_seats_and_places_in_the_queue(sim):
    ada, bo, cy = table(sim, guests=("Gus", "Hal", "Ivy", "Jo"))
    invite(cy, "Kit")
    sim.run(1)
    invite(ada, "Lu")
    sim.run(1)
    invite(bo, "Max")
    sim.run(1)
    assert cy.status().waiting == ("Ivy", "Jo", "Kit", "Lu", "Max")
    ada.command(LEAVE)
    sim.until(lambda: ada.node is None)
    for _ in range(2):  # Also once the leaver has been forgotten.
        sim.run(20)
        for laptop in bo, cy:
            assert set(seated(laptop)) == {"Bo", "Cy", "Gus", "Hal", "Ivy"}
            assert laptop.status().waiting == ("Jo", "Kit", "Lu", "Max")


def test_a_guest_who_queues_during_a_game_keeps_their_place(sim):
    ada, bo, cy = dealt(sim, table(sim, rules=LONG))
    for laptop, name in (ada, "Ivy"), (cy, "Jo"):
        invite(laptop, name)
        sim.run(0.5)
    ada.command(LEAVE)
    sim.until(lambda: ada.node is None)
    assert bo.status().waiting == cy.status().waiting == ("Ivy", "Jo")


@pytest.mark.parametrize("late", [False, True])
def test_a_guest_moves_twice_and_needs_a_new_key_only_on_a_laptop_that_came_later(sim, late):
    ada, bo, cy = table(sim, guests=("Gus",))
    cy.serves = not late
    sim.run(1)
    dealt(sim, [ada, bo, cy])
    cy.command(commands.Pause())
    for leaver in ada, bo:
        sim.run(1)
        leaver.command(LEAVE)
        sim.until(lambda leaver=leaver: leaver.node is None)
        cy.serves = True
    assert hands(cy)["Gus"][1]
    cy.command(commands.Resume())
    verified(sim, [cy])
    dealt(sim, [cy])
    assert (holders(cy)["Gus"].key == guest_key("Gus")) is not late


def test_a_delegation_is_not_used_in_another_group(sim):
    ada, bo = dealt(sim, table(sim, ("Ada", "Bo"), ("Gus",)))
    ada.command(LEAVE)
    verified(sim, [bo])
    group = bo.peer.head.charter.body.group
    bo.command(commands.SitOut())
    bo.kill()
    bo.start()  # It has forgotten its records, and so the group.
    invite(bo, "Zed")
    bo.command(commands.SitOut(out=False))
    sim.run(4)
    dealt(sim, [bo])
    assert bo.peer.head.charter.body.group != group
    assert type(holders(bo)["Gus"]) is Person and hands(bo)["Gus"][1]


@pytest.mark.parametrize("in_game", [False, True])
@pytest.mark.parametrize("victim", [0, 1], ids=["leaver", "carrier"])
@pytest.mark.parametrize("moment", [0.003, 0.007, 0.012, 0.05])
def test_a_crash_in_the_middle_leaves_each_guest_on_one_laptop(sim, in_game, victim, moment):
    laptops = table(sim, rules=LONG)
    if in_game:
        dealt(sim, laptops)[2].command(commands.Pause())
        sim.run(0.5)
    before = hands(laptops[0]) if in_game else {}
    laptops[0].command(LEAVE)
    sim.run(moment)
    if laptops[victim].node:
        laptops[victim].kill(silently=True)
        sim.run(4 if victim == 0 else 1)
        laptops[victim].start()
    sim.run(8)
    running = [one for one in laptops if one.node]
    assert sorted(name for one in running for name in guests_of(one)) == ["Gus", "Hal"]
    assert not any(one.seen(NoticeCode.KEY_IN_USE) for one in laptops)
    if in_game:
        assert {name: hand for one in running for name, hand in hands(one).items()} == before
    else:
        assert {"Gus", "Hal"} < set(seated(laptops[2]))


def test_a_carrier_that_never_answers_is_passed_over_and_without_one_the_leaver_stays(sim):
    ada, bo, cy = table(sim)
    sim.tamper = lambda sender, _, data: [] if isinstance(m.parse(data), m.Welcome) else [data]
    ada.command(LEAVE)
    sim.until(lambda: ada.seen(NoticeCode.NOT_LEFT))
    assert guests_of(ada) == ["Gus", "Hal"]
    sim.tamper = lambda sender, _, data: (
        [] if sender is bo and isinstance(m.parse(data), m.Welcome) else [data]
    )
    sim.run(25)
    ada.command(LEAVE)
    sim.until(lambda: ada.node is None)
    sim.run(5)
    assert (guests_of(bo), guests_of(cy)) == ([], ["Gus", "Hal"])


def test_it_is_refused_as_a_plain_leave_is_and_where_no_laptop_has_a_door(sim):
    ada, bo, cy = table(sim, strict=True, rules=LONG)
    bo.serves = cy.serves = False
    sim.run(1)
    with refused(CommandError.NO_CARRIER):
        ada.command(LEAVE)
    bo.serves = True
    dealt(sim, [ada, bo, cy])
    with refused(NoLeave.STRICT_TABLE):
        ada.command(LEAVE)


def test_a_laptop_cannot_hand_on_what_is_not_its_own(sim):
    ada, bo, cy = table(sim)
    keys = {one: one.node.identity.key for one in (ada, bo, cy)}
    stranger = Identity(bytes(32))
    own = m.Traveller(Seat("Zed"), Person.make(stranger, keys[cy]), (), bytes(32), False, False)
    gus = next(one.holder for one in ada.node.lifecycle.lobby.seats if one.guest)
    forged = Delegate(gus.key, bytes(64), None)

    def expected(guest):
        bo.put("received", cy.link, wire.encode(m.Entrust((guest,))))
        sim.run(0.3)
        return bo.status().carrying.expecting or bool(guests_of(bo))

    assert not expected(replace(own, holder=gus))
    assert not expected(replace(own, delegations=((keys[bo], forged),)))
    assert not expected(replace(own, seat=Seat(" ")))
    assert expected(own)
