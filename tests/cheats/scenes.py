"""The first steps that cheats against running peers share. Tobin is the cheat."""

from aquarius_lan.engine.rules import RuleSet
from aquarius_lan.fair.codes import Verdict
from aquarius_lan.net.protocol import messages as m
from harness.fair_table import SMALL
from harness.simulator.sim import Laptop
from tests.cheats.live import dens

LONG = RuleSet("long", SMALL.deck, chain=12)


FAIR = (Verdict.VERIFIED,)


def convicted(offence):
    return Verdict.CHEAT, ("Tobin", offence)


def at_a_move(size=3, place=1, tobins=True, choices=1, **options):
    """A table at rest, with Tobin (or another) to move, who has at least so many choices."""
    sim = next(dens(size, place, LONG, **options))

    def wanted(head):
        return (head.need.peer == place) == tobins and len(legal_moves(sim, head)) >= choices

    return sim, sim.hold_at(wanted)


def legal_moves(sim, head):
    return sim.seats[head.need.peer].peer.player.view(head, head.need.seat).legal_moves()


def as_tobin(sim, kind, *fields):
    channel = sim.tobin.peer.channel
    return kind.make(channel.identity, channel.game_id, channel.first_peer, *fields)


def a_move(sim, head, number=0):
    return sim.seats[head.need.peer].peer.player.play(head, legal_moves(sim, head)[number])


def cut_between(sim, first, second):
    """Tobin does not forward for them either."""
    sim.blocked |= {(first, second), (second, first)}
    tap = sim.tamper

    def no_relays(sender, receiver, data):
        relayed = sender is sim.tobin and isinstance(m.parse(data), m.Relay)
        return [] if relayed and (first, second) in sim.blocked else tap(sender, receiver, data)

    sim.tamper = no_relays


def split_in_two(**options):
    """Tobin runs a copy of himself with each side of a split, and both play on."""
    sim, _ = at_a_move(**options)
    ada, cleo = sim.honest
    twin = Laptop(sim, sim.tobin.options)
    twin.honest, twin.files = False, dict(sim.tobin.files)
    sim.laptops.append(twin)
    watch = sim.invariants.after_step
    sim.invariants.after_step = lambda laptop: laptop.honest and watch(laptop)
    sim.unlink(sim.tobin, cleo)
    sim.split([cleo, twin])
    twin.start()
    return sim, ada, cleo, twin
