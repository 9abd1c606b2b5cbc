"""A laptop that lies, with its own valid key, in everything but a game's own messages."""

from msgspec.structs import replace

from aquarius_lan.fair import wire
from aquarius_lan.fair.log.agreement import Same
from aquarius_lan.net.protocol import messages as m
from aquarius_lan.net.protocol.links import relays
from aquarius_lan.net.protocol.links.greeting import GREETING, read_greeting
from harness.simulator.forgery import Forger, fields_in


def read(data):
    return read_greeting(data) if data[:1] == GREETING else m.parse(data)


def write(message):
    return (GREETING if hasattr(message, "version") else b"") + wire.encode(message)


def bend(sim, liar, lie):
    """`lie(receiver, message)` gives what the liar sends in place of each of its messages."""
    liar.honest = False

    def tamper(sender, receiver, data):
        return [write(lie(receiver, read(data)))] if sender is liar else [data]

    sim.tamper = tamper


def bend_bid(sim, liar, **changes):
    """A change is a value, or a function of the receiver and the true bid."""

    def lie(receiver, message):
        if not getattr(message, "bid", None):
            return message
        bid = message.bid
        new = {name: to(receiver, bid) if callable(to) else to for name, to in changes.items()}
        return replace(message, bid=replace(bid, **new))

    bend(sim, liar, lie)


class MeshLiar:
    """Changes one field of some messages, and sends others' messages again, as its own or not."""

    def __init__(self, sim, laptop, rng, chance=0.3):
        self._sim, self._laptop, self._rng, self._chance = sim, laptop, rng, chance
        self._forger = Forger(rng)
        self._overheard = []
        self.fields = set()
        """Those that it has lied in."""
        laptop.honest = False
        sim.tamper = self._tamper

    def _tamper(self, sender, receiver, data):
        rng = self._rng
        if receiver is self._laptop and rng.random() < self._chance:
            message = read(data)
            if not isinstance(message, m.InGame):
                self._forger.overhear(message)
                self._overheard = [*self._overheard[-50:], message]
        if sender is not self._laptop or rng.random() > self._chance:
            return [data]
        message, extra = self._with_claims(read(data)), self._invention(receiver)
        lie = data if isinstance(message, m.InGame) else write(self._forge(message))
        return [lie, write(self._forge(extra) if rng.random() < 0.7 else extra)]

    def _with_claims(self, message):
        """Its bid sometimes claims another key's games, vouches for that, and invents a past."""
        bid = getattr(message, "bid", None)
        if not bid or self._rng.random() < 0.5:
            return message
        me = self._laptop.node.lifecycle.lobby.seats.identity(None)
        victim = self._rng.choice([one for one in self._sim.laptops if one.node])
        same = Same.make(me, victim.node.lifecycle.lobby.seats.person().key, me)
        entrants = tuple(replace(one, claims=victim.name) for one in bid.entrants)
        past = m.Past(bytes(32), True, (self._rng.randbytes(32),), True, 0)
        bid = replace(bid, past=past, declines=(bytes(32),) * self._rng.randint(0, 1))
        vouchers = (m.Voucher(same.key, same.other, same.witnessed),)
        return replace(
            message, bid=replace(bid, entrants=entrants, vouchers=vouchers, same=(same,))
        )

    def _invention(self, receiver):
        rng, node = self._rng, self._laptop.node
        stamp, peer = node._mesh.stamp(), self._laptop.peer
        own = [
            m.Bye(stamp, removed=True),
            m.ChatLine(stamp, receiver.name, "I resign"),
            m.Directory(
                (m.Contact(receiver.link if receiver.node else bytes(32), ("10.9.9.9:1",)),)
            ),
            *([m.Chartered(peer.channel.charter)] if peer else []),
        ]
        message = rng.choice(self._overheard if self._overheard and rng.random() < 0.4 else own)
        if rng.random() < 0.3:
            everyone = tuple(node._mesh.everyone())
            return relays.sign(node.identity, stamp, everyone, write(message))
        return message

    def _forge(self, message):
        by_field = {}
        for path, field, _ in fields_in(message):
            if path[0] != "progress" or len(path) == 1:
                by_field.setdefault(field, []).append(path)
        field = self._rng.choice(sorted(by_field))
        self.fields.add(field)
        try:
            return self._forger.forge(message, self._rng.choice(by_field[field]), field)
        except wire.Malformed:  # A charter reads its draft as it is made.
            return message
