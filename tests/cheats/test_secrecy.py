"""All that the host ever held or received opens no card that its own seat may not see.

A game runs on the real curve until its cards have all but run out. The host is given more than it
could get: every byte that any laptop sent to any other, with one link cut so that parcels pass
through others' hands, and at a table of five an accomplice's secrets as well.
"""

import gc
import types
from itertools import combinations, pairwise

import pytest

from aquarius_lan.engine.moves import Pass, ShuffleGoals, ShuffleHands, TradeGoals, TradeHands
from aquarius_lan.engine.rules import RuleSet
from aquarius_lan.fair import wire
from aquarius_lan.fair.crypto import group
from aquarius_lan.fair.crypto.shuffle import Shuffle, Witness
from aquarius_lan.fair.log.bodies import read_body
from aquarius_lan.fair.log.entries import Kind
from aquarius_lan.fair.log.parcels import Shares
from aquarius_lan.net.api import commands
from aquarius_lan.net.protocol import messages as m
from harness.fair_table import SMALL
from harness.simulator import guests
from harness.simulator.sim import Sim
from tests.cheats.live import HOST, body_of, dens

ACTIONS = ("shuffle-hands", "shuffle-goals", "trade-hands", "trade-goals")
RULES = RuleSet("secret", SMALL.deck + ACTIONS + tuple("EAFWS"), chain=12)


def stir(view):
    moves = view.legal_moves()
    stirring = ShuffleHands | ShuffleGoals | TradeHands | TradeGoals
    return next((move for move in moves if isinstance(move, stirring)), moves[0])


def nearly_over(match):
    return match.moved and isinstance(match.moved.move, Pass) and not match.game.pile


def reachable(roots):
    """Every object in a program's memory, short of modules and classes."""
    found, todo = {}, list(roots)
    while todo:
        item = todo.pop()
        if id(item) not in found and not isinstance(item, type | types.ModuleType):
            found[id(item)] = item
            function = isinstance(item, types.FunctionType)
            todo += (item.__closure__ or ()) if function else gc.get_referents(item)
            if isinstance(item, wire.Packed):
                todo += [getattr(item, field) for field in item.__struct_fields__]
    return list(found.values())


class Hoard:
    """What some laptops have, together with everything on the wire."""

    def __init__(self, sim, laptops, annexes=()):
        self.deck = sim.tobin.peer.head.deck
        self.players = [laptop.peer.player for laptop in laptops]
        held = reachable([*(laptop.node for laptop in laptops), *(one.files for one in laptops)])
        wire_bytes = {data for _, _, data in sim.traffic}
        sealed = [
            b.parcel.sealed for b in map(body_of, wire_bytes) if isinstance(b, m.SealedShares)
        ]
        dealt = [value for deal in sim.tobin.peer.head.deals for value in deal.values]
        keys = [key for p in self.players for key in (p.identity, p._dealer._mailbox)]
        keys += [laptop.node.identity for laptop in annexes]
        parcels = list(filter(None, (key.unseal(box) for key in keys for box in sealed)))
        values = list(filter(None, (key.unseal(box) for key in keys for box in dealt)))
        numbers = [group.pack(item) for item in held if isinstance(item, int)]
        blobs = [item for item in held if isinstance(item, bytes)]
        self.bytes = b"".join([*wire_bytes, *parcels, *values, *numbers, *blobs])
        self.shares = [pair for data in parcels for pair in wire.decode(data, Shares).shares]

    def opens(self, head):
        """The slots that some set of its shares turns into a card."""
        opened = set()
        for slot in range(len(self.deck.slots)):
            own = [player._share(head, slot) for player in self.players]
            shares = {s.peer: s for s in [*own, *(s for at, s in self.shares if at == slot)]}
            sets = (
                c for size in range(len(shares)) for c in combinations(shares.values(), size + 1)
            )
            if any(self.deck.card_in(slot, some) is not None for some in sets):
                opened.add(slot)
        return opened


@pytest.fixture(scope="module", params=[3, 5], ids=["three", "five"])
def sim(request):
    sim = next(dens(request.param, HOST, RULES))
    for laptop in sim.laptops:
        laptop.strategy = stir
    first, second = sim.seats[-2:]
    sim.blocked |= {(first, second), (second, first)}
    sim.until(lambda: nearly_over(sim.tobin.peer.head))
    assert any(isinstance(m.parse(data), m.Relay) for _, _, data in sim.traffic if body_of(data))
    return sim


def test_the_host_opens_its_own_cards_and_no_other(sim):
    states, head = sim.tobin.peer.ledger.states, sim.tobin.peer.head
    minority = range(head.charter.body.majority - 1)
    hoard = Hoard(sim, [sim.seats[peer] for peer in minority])
    own = {
        slot
        for state in states
        if state.game
        for peer in minority
        for seat in state.seats_of(peer)
        for slot in (*state.game.hands[seat], state.game.goals[seat])
    }
    hidden = set(range(len(head.deck.slots))) - own - set(head.deck.shown)
    opened = hoard.opens(head)
    assert len(hidden) > 15 and len(opened & own) > 5
    assert not opened & hidden
    # Nor is any of it there in a form that the search above would overlook.
    assert sim.tobin.peer.player._seed in hoard.bytes
    for laptop in sim.seats[len(minority) :]:
        player = laptop.peer.player
        numbers = [player._key_part(head), *player._dealer.polynomial]
        secrets = [player._seed, player.identity.secret, *map(group.pack, numbers)]
        secrets += [player._share(head, slot).point for slot in hidden]
        assert not any(secret in hoard.bytes for secret in secrets)


def test_a_seat_that_a_majority_moves_shows_its_cards_to_the_new_laptop_and_no_more():
    sim = next(dens(3, HOST, RULES))
    for laptop in sim.laptops:
        laptop.strategy, laptop.think = stir, 0.3
    *voters, first = sim.seats
    sim.until(lambda: first.turn >= 3)
    first.kill()
    new = sim.add(first.name).start()
    new.strategy = stir
    sim.run(4)
    new.command(commands.TakeSeat(first.name))
    sim.run(0.5)
    for voter in voters:
        voter.command(commands.GiveSeat(first.name))
    sim.until(lambda: new.status().game.views)
    first.start()
    sim.until(lambda: nearly_over(sim.tobin.peer.head))
    states, head = sim.tobin.peer.ledger.states, sim.tobin.peer.head
    assert first.peer.player.peer in head.present

    def secret(*numbers):
        seen = {slot for state in states for number in numbers for slot in state.owed(number)}
        return set(range(len(head.deck.slots))) - seen - set(head.deck.shown)

    # The new laptop has no part of the key. Even with the host's, it opens only those two hands.
    host, annex = sim.tobin.peer.player.peer, head.charter.body.n
    opened = Hoard(sim, [sim.tobin], [new]).opens(head)
    assert opened & secret(host) and not opened & secret(host, annex)
    # The first laptop is back and votes, but sees nothing that the seat has drawn since.
    since = secret(first.peer.player.peer) - secret(annex)
    assert since and not Hoard(sim, [first]).opens(head) & since


def test_the_carrier_opens_the_guests_cards_and_the_leaver_none_that_come_later():
    sim = Sim(1)
    sim.traffic = []
    sim.tamper = lambda *sent: sim.traffic.append(sent) or [sent[2]]
    ada, *stayers = laptops = [sim.add(name, rules=RULES).start() for name in ("Ada", "Bo", "Cy")]
    for laptop in laptops:
        laptop.serves, laptop.think = True, 0.3
        laptop.strategy = lambda view: view.legal_moves()[0]
    guests.invite(ada, "Gus")
    secret = ada.status().reception.guests[0].key
    sim.run(2)
    guests.say_ready(laptops)
    sim.until(lambda: ada.turn > 2)
    leaver = ada.peer.player
    ada.command(commands.Leave(guests=True))
    sim.until(lambda: ada.node is None)
    [carrier] = (one for one in stayers if guests.guests_of(one))
    sim.tobin, left_at = carrier, carrier.turn
    sim.until(lambda: carrier.turn > left_at + 5)
    states, head = carrier.peer.ledger.states, carrier.peer.head
    gus = head.players.index("Gus")

    def held_by(peer):
        return set(head.deck.shown) | {
            slot
            for state in states
            if state.game
            for seat in state.seats_of(peer)
            for slot in (*state.game.hands[seat], state.game.goals[seat])
        }

    for laptop in stayers:
        hoard = Hoard(sim, [laptop])
        opened = hoard.opens(head)
        assert opened <= held_by(laptop.peer.player.peer)
        assert (head.game.goals[gus] in opened) is (laptop is carrier)
        assert secret not in hoard.bytes and leaver._seed not in hoard.bytes
    bodies = (body_of(data) for _, _, data in sim.traffic)
    parcels = (one.parcel for one in bodies if isinstance(one, m.SealedShares))
    opened = filter(None, (leaver.identity.unseal(parcel.sealed) for parcel in parcels))
    sent = {slot for data in opened for slot, _ in wire.decode(data, Shares).shares}
    assert sent <= held_by(leaver.peer) and set(head.game.hands[gus]) - sent


def test_one_more_laptop_would_open_everything(sim):
    head = sim.tobin.peer.head
    hoard = Hoard(sim, sim.seats[: head.charter.body.majority])
    assert hoard.opens(head) == set(range(len(head.deck.slots)))


def test_the_wire_and_a_running_record_hold_no_secret_and_no_share_of_a_hidden_card(sim):
    head = sim.tobin.peer.head
    records = [record for laptop in sim.laptops for _, record in laptop.files.values()]
    public = b"".join([*{data for _, _, data in sim.traffic}, *records])
    shown = next(iter(head.deck.shown))
    assert any(laptop.peer.player._share(head, shown).point in public for laptop in sim.laptops)
    for player in (laptop.peer.player for laptop in sim.laptops):
        secrets = [player._seed, player.identity.secret, group.pack(player._key_part(head))]
        secrets += [group.pack(player._dealer.value(peer)) for peer in range(len(sim.seats))]
        hidden = set(range(len(head.deck.slots))) - set(head.deck.shown)
        secrets += [player._share(head, slot).point for slot in hidden]
        assert not any(secret in public for secret in secrets)


def test_no_card_can_be_followed_through_a_shuffle(sim):
    """Each honest shuffler reseals every card, and moves them as only its own seed tells."""
    states, moved = sim.tobin.peer.ledger.states, set()
    for before, after in pairwise(states):
        if before.game and after.entry.kind is Kind.MIX and after.entry.author != HOST:
            [task] = before.tasks(before.hash, after.entry.author)
            [made] = read_body(after.entry, tuple[Shuffle, ...])
            old = {
                point for card in (*before.deck.slots, *task.inputs) for point in (card.a, card.b)
            }
            assert not old & {point for card in made.outputs for point in (card.a, card.b)}
            order = Witness(sim.seats[after.entry.author].peer.player._seed, task).order
            if order not in (sorted(order), Witness(sim.tobin.peer.player._seed, task).order):
                moved.add("goals" if before.game.waiting.goals else "hands")
    assert moved == {"goals", "hands"}
