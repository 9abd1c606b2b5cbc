"""Cheats with rounds, seats and handovers, against honest peers that run the real code."""

import pytest
from msgspec.structs import replace

from aquarius_lan.fair.codes import Offence, Verdict
from aquarius_lan.fair.crypto.keys import Identity, seal
from aquarius_lan.fair.log import moving
from aquarius_lan.fair.log.agreement import STAND_IN, Owner, Person
from aquarius_lan.fair.log.bodies import Grant, Hold, Resolution, Succession
from aquarius_lan.fair.log.entries import Kind
from aquarius_lan.fair.log.evidence import Rival
from aquarius_lan.fair.log.statements import Commit, Head, MotionKind, Vote
from aquarius_lan.net.api import commands, events
from aquarius_lan.net.api.codes import NoticeCode
from aquarius_lan.net.protocol import messages as m
from tests.cheats.live import HOST, body_of, dens
from tests.cheats.scenes import (
    FAIR,
    a_move,
    as_tobin,
    at_a_move,
    convicted,
    split_in_two,
)
from tests.cheats.tricks import OTHER_SEED

pytestmark = pytest.mark.usefixtures("fast")


def forced_succession(tobin, state):
    """In the name of a watcher who never agreed."""
    watcher = Identity(OTHER_SEED)
    hold = Hold(state.seats_of(1)[0], "Wanda", Person.make(watcher, watcher.key))
    return replace(Succession.make(tobin.identity, state.charter.game_id, hold), key=watcher.key)


def benching_alone(tobin, state):
    [seat] = state.seats_of(0)
    return Resolution(seat, (tobin.motion(state, MotionKind.BENCH, seat),) * 2)


def asking_for_adas_seat(tobin, state):
    return moving.request(state, tobin.identity, Owner("Tobin", None), *state.seats_of(0))


CROOKED = {
    Kind.ROUND: (lambda tobin, state: (), Offence.OUT_OF_PLACE),
    Kind.REST: (benching_alone, Offence.NO_MAJORITY),
    Kind.WAKE: (lambda tobin, state: Resolution(*state.seats_of(1), ()), Offence.OUT_OF_PLACE),
    Kind.RESIGN: (lambda tobin, state: Resolution(*state.seats_of(0), ()), Offence.OUT_OF_PLACE),
    Kind.HOLD: (lambda tobin, state: Hold(*state.seats_of(0), "", STAND_IN), Offence.OUT_OF_PLACE),
    Kind.SUCCEED: (forced_succession, Offence.OUT_OF_PLACE),
    Kind.DEPART: (lambda tobin, state: [(1, 0)], Offence.SENSELESS_ENTRY),
    Kind.CLOCK: (lambda tobin, state: Resolution(5, ()), Offence.NO_MAJORITY),
    Kind.REMOVE: (
        lambda tobin, state: Hold(*state.seats_of(1), "", STAND_IN),
        Offence.OUT_OF_PLACE,
    ),
    Kind.CARRY: (asking_for_adas_seat, Offence.OUT_OF_PLACE),
    Kind.TAKE: (lambda *table: Grant(asking_for_adas_seat(*table), ()), Offence.NO_MAJORITY),
}


def watcher_of(sim):
    wanda = sim.watcher("Wanda")
    wanda.strategy = None
    sim.until(lambda: wanda.turn)
    sim.run(0.4)
    return wanda


def leaves_but_stays(sim, watcher=None):
    sim.tobin.peer.should_exit = lambda stay: False
    sim.tobin.command(commands.Leave(watcher))
    sim.until(lambda: all(len(laptop.peer.channel.rosters) == 2 for laptop in sim.laptops))


def play_on_with(sim, wanda):
    sim.play_on()
    wanda.strategy = sim.honest[0].strategy
    wanda.consider_move()


@pytest.mark.parametrize("kind", CROOKED, ids=lambda kind: kind.name)
def test_a_crooked_entry_of_each_new_kind_shown_to_one_laptop_convicts_on_all(kind):
    sim, state = at_a_move()
    tobin, (body, offence) = sim.tobin.peer.player, CROOKED[kind]
    sim.say(m.Submit(tobin.sign(state, kind, body(tobin, state))), sim.honest[:1])
    assert sim.verdicts() == convicted(offence)


def test_a_host_that_gathers_no_round_delays_the_set_up_but_does_not_stop_it():
    sim = next(dens(3, HOST))
    sim.tobin.peer.player.gather = lambda *arguments: None
    assert sim.verdicts() == FAIR


def test_one_who_keeps_back_a_part_is_named():
    sim = next(dens())
    sim.tobin.peer.player.duty = lambda state: None
    sim.until(lambda: all(laptop.seen(NoticeCode.SETUP_FAILED) for laptop in sim.honest))
    for laptop in sim.honest:
        assert laptop.seen(NoticeCode.SETUP_FAILED)[0].details == {"players": ("Tobin",)}


def test_a_vote_left_over_from_a_lost_proposal_makes_no_fork():
    sim, state = at_a_move(3, HOST, choices=2)
    lost, index, (first, second) = a_move(sim, state), state.index + 1, sim.honest
    identity = first.node.identity
    left_over = Vote.make(
        identity, state.charter.game_id, first.peer.channel.first_peer, 7, index, lost.hash
    )
    sim.tobin.peer.ordering.submit(a_move(sim, state, 1))
    sim.until(lambda: second.peer.head.index >= index)
    rival = Commit(index, lost, (left_over, as_tobin(sim, Vote, 7, index, lost.hash)))
    sim.say(m.Log((rival,)))
    sim.say(m.Accuse(Rival((rival,), ())))
    sim.run(15)
    assert all(laptop.peer.ledger.forks for laptop in sim.honest)
    sim.play_on()
    assert sim.verdicts() == FAIR


def test_at_a_strict_table_neither_side_of_a_split_gets_a_share():
    sim, ada, cleo, twin = split_in_two(strict=True)
    mark, index = len(sim.traffic), ada.peer.head.index
    for cheat in sim.tobin, twin:
        cheat.peer.ordering.submit(a_move(sim, cheat.peer.head, cheat is twin))
    sim.run(10)
    assert max(ada.peer.head.index, cleo.peer.head.index) > index
    assert {sent.index for sent in sim.shares(mark)} <= {index}


def test_a_false_bequest_is_not_taken_and_the_others_play_on():
    sim, _ = at_a_move(tobins=False)
    wanda = watcher_of(sim)
    sim.tobin.peer.player.bequest = lambda settled: seal(wanda.link, OTHER_SEED, b"")
    leaves_but_stays(sim, "Wanda")
    sim.until(lambda: all(laptop.seen(events.WentAway) for laptop in sim.honest), limit=3)
    assert not wanda.peer.channel.signers
    for laptop in sim.honest:
        laptop.command(commands.Skip())
    sim.play_on()
    assert sim.verdicts([*sim.honest, wanda]) == (Verdict.PARTIAL,)


def test_one_who_has_left_gets_no_share_and_signs_for_nobody():
    sim, _ = at_a_move(3, HOST)
    wanda, tobin = watcher_of(sim), sim.tobin.peer.player
    leaves_but_stays(sim, "Wanda")
    sim.run(1)
    state, mark = wanda.peer.head, len(sim.traffic)
    junk = tobin.sign(state, Kind.PLAY, "I win")
    place = tobin.identity, state.charter.game_id, HOST
    votes = (Vote.make(*place, 0, state.index + 1, junk.hash),)
    lies = {"peers": (HOST,), "votes": votes, "lacks": tuple(range(60))}
    for body in (
        m.Submit(junk),
        m.Propose(*votes, junk),
        m.Reached(Head.make(*place, state.index + 1, junk.hash)),
        replace(sim.tobin.peer.progress(), **lies),
    ):
        sim.tobin.peer.channel.broadcast(body)
    sim.run(1)
    play_on_with(sim, wanda)
    assert sim.verdicts([*sim.honest, wanda]) == FAIR
    to_tobin = [data for _, receiver, data in sim.traffic[mark:] if receiver is sim.tobin]
    assert to_tobin and not any(isinstance(body_of(data), m.SealedShares) for data in to_tobin)


def test_a_cheat_in_a_seat_that_changed_hands_is_charged_to_its_new_holder():
    sim, _ = at_a_move()
    wanda = watcher_of(sim)
    sim.tobin.honest, wanda.honest = True, False
    sim.tobin.command(commands.Leave("Wanda"))
    sim.until(lambda: wanda.peer.player)
    heir = wanda.peer
    heir.channel.broadcast(m.Submit(heir.player.sign(heir.head, Kind.PLAY, "I win")))
    assert sim.verdicts() == (Verdict.CHEAT, ("Wanda", Offence.SENSELESS_ENTRY))


def test_a_host_needs_new_reports_after_a_handover():
    """The leaver's promise does not bind its heir, who could still vote in an older term."""
    sim, _ = at_a_move(3, 2, tobins=False)
    wanda, host = watcher_of(sim), sim.seats[1]
    for laptop in sim.honest:
        laptop.peer.election.watch_host(stuck=True)
    sim.until(lambda: host.peer.ordering.hosting and not host.peer.ordering.wants_reports)
    sim.censor = lambda sender, receiver, body: isinstance(body, m.TermReport)
    leaves_but_stays(sim, "Wanda")
    sim.run(0.5)
    assert host.peer.ordering.wants_reports
    sim.censor = lambda sender, receiver, body: False
    play_on_with(sim, wanda)
    assert sim.verdicts([*sim.honest, wanda]) == FAIR


@pytest.mark.parametrize("place", [HOST, 1])
def test_a_seat_that_rests_and_wakes_without_end_cannot_keep_its_laptop_from_being_voted_out(place):
    sim, _ = at_a_move(3, place, tobins=False)
    tobin = sim.tobin.peer

    def flap(state, pending):
        [seat] = state.seats_of(place)
        return None if pending else tobin.player.wake(state, seat) or tobin.player.rest(state, seat)

    tobin.authoring._next_entry = flap
    sim.run(5)
    assert 2 < len(sim.honest[0].seen(events.WentAway)) < 8
    for laptop in sim.honest:
        laptop.command(commands.Skip("Tobin"))
    sim.until(lambda: all(laptop.peer.head.expelled == {place} for laptop in sim.honest), 15)
