"""A carried seat's cards open on the laptop that takes it, and no laptop learns any other card."""

from aquarius_lan.fair import wire
from aquarius_lan.fair.log.parcels import Shares
from aquarius_lan.net.api import commands
from aquarius_lan.net.protocol import messages as m
from harness.simulator import guests
from harness.simulator.sim import Sim
from tests.cheats.live import body_of
from tests.cheats.test_secrecy import RULES, Hoard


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
