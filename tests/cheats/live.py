"""A simulated table of real peers, one of whom, Tobin, can be bent."""

from contextlib import suppress
from unittest.mock import patch

from aquarius_lan.fair import wire
from aquarius_lan.fair.codes import Offence, Stale
from aquarius_lan.fair.log.match import Step
from aquarius_lan.fair.log.parcels import Shares
from aquarius_lan.net.protocol import messages as m
from aquarius_lan.net.protocol.game.dealing.rounds import Rounds
from aquarius_lan.net.protocol.links.greeting import GREETING
from harness.fair_table import NAMES, SMALL, judged
from harness.simulator.sim import Sim
from tests.cheats.tricks import CHEATER, CHEATER_NAME, Cheater, TooEarly

HOST = 0


class CheatSim(Sim):
    """Stopped just as the game is chartered. `seats` are the laptops in roster order."""

    def __init__(self, seed, size, rules, **options):
        super().__init__(seed)
        self.traffic = []
        """Each message as (sender, receiver, bytes), whether or not it was let through."""
        self.censor = lambda sender, receiver, body: False
        self.tamper = self._tap
        for name in NAMES[:size]:
            self.add(name, players=size, rules=rules, **options).start()
        self.tobin = self.laptops[NAMES.index(CHEATER_NAME)]
        self.tobin.honest = False
        self.honest = [laptop for laptop in self.laptops if laptop.honest]
        with patch.object(Rounds, "entry", return_value=None):
            self.until(lambda: all(laptop.peer for laptop in self.laptops))
        self.seats = sorted(self.laptops, key=lambda laptop: laptop.peer.channel.first_peer)
        self.identities = [laptop.node.identity for laptop in self.seats]

    def _tap(self, sender, receiver, data):
        self.traffic.append((sender, receiver, data))
        return [] if self.censor(sender, receiver, body_of(data)) else [data]

    def sent(self, kind, since=0):
        """The game messages of one kind that honest peers sent."""
        bodies = (body_of(data) for sender, _, data in self.traffic[since:] if sender.honest)
        return [body for body in bodies if isinstance(body, kind)]

    def shares(self, since=0):
        """What honest peers put in their parcels."""
        parcels = [body.parcel for body in self.sent(m.SealedShares, since)]
        return [wire.decode(self.identities[p.to].unseal(p.sealed), Shares) for p in parcels]

    def say(self, body, to=None):
        """Send as Tobin, around all of his own peer's checks."""
        for laptop in to or self.honest:
            self.tobin.peer.channel.send(self.seats.index(laptop), body)
        self.tobin._wake()

    def hold_at(self, condition):
        """Play on, and let the table come to rest at a move where `condition(match)`."""
        strategies = {laptop: laptop.strategy for laptop in self.laptops}
        for laptop in self.laptops:
            laptop.strategy = None
        while True:
            self.until(lambda: self.tobin.peer.head.end or self._mover())
            head = self.tobin.peer.head
            assert not head.end, "the game ended too early"
            if condition(head):
                self.run(0.05)
                self._strategies = strategies
                return head
            mover = self._mover()
            mover.strategy = strategies[mover]
            mover.consider_move()
            self.until(lambda head=head: self.tobin.peer.head is not head)
            mover.strategy = None

    def play_on(self):
        for laptop, strategy in self._strategies.items():
            laptop.strategy = strategy
            laptop.consider_move()

    def verdicts(self, laptops=None):
        """The one outcome that all honest laptops come to: the verdict, and who did what."""
        reports = self.finish(laptops or self.honest)
        outcomes = {
            (r.verdict, *((f.player, f.code) for f in r.findings if isinstance(f.code, Offence)))
            for r in reports
        }
        assert len(outcomes) == 1, outcomes
        return outcomes.pop()

    def _mover(self):
        head = self.tobin.peer.head
        if head.need.step is Step.MOVE:
            laptop = self.seats[head.need.peer]
            if laptop.peer.head.index == head.index and not laptop.peer.player.lacking(head):
                return laptop
        return None


def dens(size=3, place=CHEATER, rules=SMALL, **options):
    """Seeded tables at which Tobin has this place in the roster."""
    for seed in range(200):
        sim = CheatSim(seed, size, rules, **options)
        if sim.seats[place] is sim.tobin:
            yield sim


def body_of(data):
    """The game message in these bytes, however it travels."""
    if data.startswith(GREETING):
        return None
    message = m.parse(data)
    if isinstance(message, m.Relay):
        return body_of(message.message)
    return getattr(message, "body", None) or getattr(message, "progress", None)


def bend(sim, trick):
    """Give Tobin a trick. Returns the list of crooked entries that he comes to send."""
    peer, tried = sim.tobin.peer, {}
    cheater, honest_entry = Cheater.corrupt(peer.player, trick), peer.authoring._next_entry

    def next_entry(head, pending):
        cheater.overheard = peer.rounds._arrived.values()
        try:
            if head.hash not in tried and (entry := cheater.crooked(head)):
                tried[head.hash] = entry
                sim.say(m.Submit(entry))
        except TooEarly:
            return None
        if (entry := tried.get(head.hash)) is None:
            return honest_entry(head, pending)
        with suppress(Stale):
            return None if judged(head, entry) else entry
        peer.rounds._parts[cheater.peer, head.hash] = entry  # In place of the honest part.
        return honest_entry(head, pending)

    peer.authoring._next_entry = next_entry
    return tried


def tables_with_cheat(trick):
    """The seeded games in which the trick gets its chance, played to the verdicts."""
    for sim in dens():
        tried = bend(sim, trick)
        for laptop in sim.honest:
            laptop.think = 0.02
        sim.finish(sim.honest)
        if tried or trick.entry is None:
            yield sim
