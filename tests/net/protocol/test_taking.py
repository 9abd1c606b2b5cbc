"""A seat moves to another laptop when a majority agrees to a request for it."""

import pytest
from msgspec.structs import replace

from aquarius_lan.fair import wire
from aquarius_lan.fair.codes import NoLeave, Verdict
from aquarius_lan.fair.log.charter import Seat
from aquarius_lan.net.api import commands, events
from aquarius_lan.net.api.codes import CommandError, NoticeCode
from aquarius_lan.net.api.status import Availability
from aquarius_lan.net.protocol import messages as m
from aquarius_lan.net.protocol import timing
from aquarius_lan.net.protocol.links.greeting import GREETING
from tests.net.protocol.scenes import LONG, playing, refused, verified, waiting_for


def seat_of(laptop, name):
    return laptop.peer.head.players.index(name)


def cards(laptop, name):
    view = laptop.status().game.views[seat_of(laptop, name)]
    return view.hand, view.goal


def dies(sim, laptop, witness):
    """On its turn. Returns its hand and goal."""
    strategy = laptop.strategy
    waiting_for(sim, laptop)
    held, seat = cards(laptop, laptop.name), seat_of(laptop, laptop.name)
    laptop.kill()
    laptop.strategy = strategy
    sim.until(lambda: witness.status().game.players[seat].presence is Availability.AWAY)
    sim.run(0.2)
    return held


def newcomer(sim, name, **options):
    laptop = sim.add(name, **options).start()
    sim.until(lambda: laptop.turn)
    sim.run(1)
    return laptop


def moved(sim, name, asker, voters, seat_id=None):
    asker.command(commands.TakeSeat(name, seat_id))
    sim.until(lambda: all(one.status().game.requests for one in voters))
    for voter in voters:
        voter.command(commands.GiveSeat(name))
    sim.until(lambda: seat_of(asker, name) in asker.status().game.views)


def plays_on(sim, laptop, name, turns=2):
    def made():
        return sum(event.player == name for event in laptop.seen(events.Moved))

    goal = made() + turns
    sim.until(lambda: made() >= goal)


def abandoned(sim, voters, others=()):
    for laptop in voters:
        laptop.command(commands.Abandon())
    return verified(sim, [*voters, *others])


@pytest.mark.parametrize("options", [{}, {"seats": ()}], ids=["play", "watch"])
def test_a_dead_host_s_person_plays_on_from_a_new_laptop_and_keeps_their_key(sim, options):
    host, *voters = playing(sim, 3)
    name, held = host.name, dies(sim, host, voters[0])
    new = newcomer(sim, name, **options)
    known = set(new.peer.head.engine.hands[seat_of(new, name)])
    strategy, new.strategy = new.strategy, None
    new.command(commands.TakeSeat(name))
    sim.run(0.5)
    [asked] = new.status().game.requests
    for voter in voters:
        [told] = voter.seen(NoticeCode.SEAT_ASKED)
        assert (told.details["digits"], told.details["laptop"]) == (asked.digits, f"{name} 2")
    voters[0].command(commands.GiveSeat(name))
    sim.run(2)
    assert new.status().game.views == {}
    voters[1].command(commands.GiveSeat(asked.digits))
    sim.until(lambda: new.status().game.to_play is not None)
    assert cards(new, name) == held
    assert [one.player for one in new.status().seats] == [name] * (not options)
    sim.until(lambda: voters[0].status().watchers == (), limit=1)
    with refused(CommandError.NO_VOTE):
        new.command(commands.Abandon())
    new.strategy = strategy
    new.consider_move()
    plays_on(sim, new, name)

    host.start()
    sim.until(lambda: host.seen(NoticeCode.SEAT_MOVED_AWAY) and host.status().game.votes)
    assert host.status().game.views == {}
    plays_on(sim, host, name)
    game = host.peer.head.engine
    unseen = set(game.hands[seat_of(host, name)]) - known
    assert unseen and unseen.isdisjoint(host.peer.player._held)
    report = abandoned(sim, voters, [new, host])
    assert report.verdict is Verdict.VERIFIED
    dealt, last = (one for one in report.holdings if one.player == name)
    assert (last.holder.key, last.laptop) == (dealt.holder.key, f"{name} 2")


def test_a_seat_can_be_asked_for_as_soon_as_screens_show_its_laptop_as_silent(sim):
    host, bo, cy = playing(sim, 3)
    name, seat = host.name, seat_of(host, host.name)
    bo.command(commands.AddSeat(Seat(name), name, bytes(32), guest=True))
    host.kill()
    sim.until(lambda: bo.status().game.players[seat].presence is Availability.SILENT)
    moved(sim, name, bo, [bo, cy], name)
    assert not bo.seen(NoticeCode.REQUEST_ENDED)


def test_a_laptop_that_is_silent_only_for_a_moment_keeps_its_seat(sim):
    host, bo, _ = playing(sim, 3)
    name, seat = host.name, seat_of(host, host.name)
    bo.command(commands.AddSeat(Seat(name), name, bytes(32), guest=True))
    sim.split([host])
    sim.until(lambda: bo.status().game.players[seat].presence is Availability.SILENT)
    bo.command(commands.TakeSeat(name, name))
    bo.command(commands.GiveSeat(name))
    sim.heal()
    sim.until(lambda: bo.seen(NoticeCode.REQUEST_ENDED))
    assert bo.seen(NoticeCode.REQUEST_ENDED)[0].details["back"]
    assert seat in host.status().game.views and seat not in bo.status().game.views


def test_the_new_laptop_keeps_the_seat_through_a_restart_and_a_change_of_host(sim):
    host, dead, *others = playing(sim, 5)
    dies(sim, dead, host)
    new = newcomer(sim, dead.name)
    moved(sim, dead.name, new, [host, *others[:2]])
    host.kill()
    new.kill()
    new.start()
    plays_on(sim, new, dead.name)
    assert [(one.player, one.guest) for one in new.status().seats] == [(dead.name, False)]
    for laptop in others:
        laptop.command(commands.Abandon())
    [report] = sim.finish([new])
    assert sorted(report.missing) == sorted([host.name, dead.name])


@pytest.mark.parametrize("delay", [0, 30])
def test_an_annex_that_was_off_at_the_end_signs_it_afterwards(sim, delay):
    dead, *voters = laptops = playing(sim, 3)
    dies(sim, dead, voters[0])
    new = newcomer(sim, dead.name)
    moved(sim, dead.name, new, voters)
    dead.start()
    sim.run(1)
    for laptop in *laptops, new:
        laptop.open_shelf()
    new.kill()
    for laptop in voters:
        laptop.command(commands.Abandon())
    sim.until(lambda: voters[0].peer.head.end)
    sim.run(delay)
    if delay:
        assert voters[0].report.missing == (f"{dead.name} 2",)
    new.start()
    sim.until(lambda: all(one.report and not one.report.missing for one in voters))


def test_the_game_goes_on_without_a_dead_annex_and_recalls_it_when_it_returns(sim):
    dead, *voters = playing(sim, 3)
    dies(sim, dead, voters[0])
    new = newcomer(sim, dead.name)
    moved(sim, dead.name, new, voters)
    with refused(NoLeave.NOT_AWAY):
        newcomer(sim, "Eve").command(commands.TakeSeat(dead.name))
    new.kill()
    plays_on(sim, voters[0], voters[0].name, turns=3)
    new.start()
    plays_on(sim, voters[0], dead.name)


def test_a_guest_of_a_voter_takes_the_seat_up_and_the_first_laptop_gets_it_back(sim):
    dead, bo, cy = playing(sim, 3)
    name, held = dead.name, dies(sim, dead, bo)
    bo.strategy, strategy = None, bo.strategy
    for number, guest in enumerate([name, "Eve"]):
        bo.command(commands.AddSeat(Seat(guest), guest, bytes([number]) * 32, guest=True))
    moved(sim, name, bo, [bo, cy], name)
    bo.kill()
    bo.start()
    sim.until(lambda: bo.status().game.to_play is not None)
    assert cards(bo, name) == held
    assert {one.id: one.player for one in bo.status().seats if one.guest} == {
        name: name,
        "Eve": None,
    }
    dead.start()
    sim.until(lambda: dead.seen(NoticeCode.SEAT_MOVED_AWAY))
    sim.run(1)
    moved(sim, name, dead, [dead, cy])
    bo.strategy = strategy
    plays_on(sim, bo, name)
    assert list(bo.status().game.views) == [seat_of(bo, bo.name)]
    assert abandoned(sim, [bo, cy], [dead]).verdict is Verdict.VERIFIED


def test_the_owner_s_return_cancels_the_request_and_its_votes(sim):
    dead, bo, cy = playing(sim, 3)
    dies(sim, dead, bo)
    new = newcomer(sim, dead.name)
    new.command(commands.TakeSeat(dead.name))
    sim.run(0.5)
    bo.command(commands.GiveSeat(dead.name))
    dead.start()
    sim.until(lambda: all(one.seen(NoticeCode.REQUEST_ENDED) for one in (new, bo, cy)))
    assert all(one.seen(NoticeCode.REQUEST_ENDED)[0].details["back"] for one in (new, bo, cy))
    with refused(CommandError.NO_SUCH_REQUEST):
        cy.command(commands.GiveSeat(dead.name))
    dies(sim, dead, bo)
    new.command(commands.TakeSeat(dead.name))
    sim.run(0.5)
    cy.command(commands.GiveSeat(dead.name))
    sim.run(timing.WISH + 1)
    assert new.status().game.views == {}
    assert bo.status().game.requests == ()


def test_of_two_who_claim_one_name_only_the_one_whose_code_is_given_sees_the_cards(sim):
    dead, *voters = playing(sim, 3)
    dies(sim, dead, voters[0])
    true, false = newcomer(sim, dead.name), newcomer(sim, dead.name)
    for laptop in false, true:
        laptop.command(commands.TakeSeat(dead.name))
    sim.run(0.5)
    [code] = [one.digits for one in true.status().game.requests if one.mine]
    for voter in voters:
        with refused(CommandError.SEVERAL_ASK):
            voter.command(commands.GiveSeat(dead.name))
        voter.command(commands.GiveSeat(code))
    plays_on(sim, true, dead.name)
    assert false.status().game.views == {}
    assert not false.peer.channel.signers


def test_a_second_guest_cannot_step_into_the_votes_for_the_first(sim):
    dead, bo, _ = playing(sim, 3)
    dies(sim, dead, bo)
    for number in range(2):
        bo.command(
            commands.AddSeat(Seat(dead.name), f"g{number}", bytes([number]) * 32, guest=True)
        )
    bo.command(commands.TakeSeat(dead.name, "g0"))
    with refused(CommandError.SEAT_ASKED_FOR):
        bo.command(commands.TakeSeat(dead.name, "g1"))


def test_a_liar_cannot_ask_in_another_laptop_s_name_or_vote_for_another_peer(sim):
    dead, liar, honest = playing(sim, 3)
    dies(sim, dead, honest)
    new = newcomer(sim, dead.name)
    new.command(commands.TakeSeat(dead.name))
    sim.run(0.5)
    liar.command(commands.GiveSeat(dead.name))
    [ask], forged = new.peer.taking.asks, []

    def tamper(sender, receiver, data):
        beat = data[:1] != GREETING and m.parse(data)
        if sender is not liar or not isinstance(beat, m.Heartbeat):
            return [data]
        votes = beat.progress.grants
        forged.extend(replace(one, peer=honest.peer.channel.first_peer) for one in votes)
        asks = (replace(ask, nonce=b"other"),)
        progress = replace(beat.progress, asks=asks, grants=(*votes, *forged[-1:]))
        return [wire.encode(replace(beat, progress=progress))]

    sim.tamper = tamper
    sim.run(3)
    assert forged
    assert [one.votes for one in honest.status().game.requests] == [1]
    assert new.status().game.views == {}


def test_a_bot_s_seat_moves_only_with_the_word_of_its_own_laptop(sim):
    ada = sim.add("Ada", 1, players=4, rules=LONG).start()
    others = [sim.add(name, players=4, rules=LONG).start() for name in ("Bo", "Cy")]
    sim.until(lambda: ada.turn)
    for laptop in ada, *others:
        laptop.think = 2
    wren = newcomer(sim, "Wren")
    with refused(CommandError.HELD_ANOTHER):
        others[0].command(commands.TakeSeat("Ada bot 0"))
    wren.command(commands.TakeSeat("Ada bot 0"))
    sim.run(0.5)
    for laptop in others:
        laptop.command(commands.GiveSeat("Wren"))
    sim.run(1)
    assert wren.status().game.views == {}
    assert wren.seen(NoticeCode.WANTS_GIVE)[-1].details["laptop"] == "Ada"
    ada.command(commands.GiveSeat("Wren"))
    sim.until(lambda: wren.status().game.views)
    plays_on(sim, wren, "Ada bot 0")
    wren.command(commands.Leave())
    sim.until(lambda: wren.node is None)
    plays_on(sim, ada, "Ada bot 0")


def test_at_a_table_of_two_laptops_the_refusal_says_why(sim):
    ada, bo = playing(sim, 2)
    ada.kill()
    sim.run(3)
    with refused(CommandError.TWO_LAPTOPS):
        newcomer(sim, ada.name).command(commands.TakeSeat(ada.name))
    assert bo.status().game.requests == ()
