"""The first steps that many scenarios share."""

from contextlib import contextmanager
from dataclasses import replace

import pytest

from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.engine.rules import RULE_SETS
from aquarius_lan.fair import wire
from aquarius_lan.fair.codes import Verdict
from aquarius_lan.fair.log import record
from aquarius_lan.league.results import judge
from aquarius_lan.net.protocol.links.greeting import (
    GREETING,
    PROTOCOL_VERSION,
    Hello,
)
from harness.fair_table import lasting

LONG = replace(RULE_SETS["kids"], chain=12)
"""A game that does not end while a test is looking elsewhere."""


def playing(sim, size, turn=3, **options):
    """A table in mid-game, in roster order, so that the first laptop is the host."""
    laptops = sim.table(size, **{"rules": LONG} | options)
    for laptop in laptops:
        laptop.think = 0.1
    sim.until(lambda: all(laptop.turn >= turn for laptop in laptops))
    return sorted(laptops, key=lambda laptop: laptop.peer.channel.first_peer)


def waiting_for(sim, laptop):
    """Run until this laptop can move, and keep it from moving. Returns what lets it go on."""
    strategy, laptop.strategy = laptop.strategy, None
    sim.until(lambda: laptop.status().game.to_play is not None)
    sim.run(0.1)

    def go_on():
        laptop.strategy = strategy
        laptop.consider_move()

    return go_on


def seated(laptop):
    lobby = laptop.node and laptop.status().lobby
    return [player.name for player in lobby.players] if lobby else []


def gathered(sim, *names, **options):
    """A lobby that these laptops joined one after another. Nobody is ready."""
    laptops = []
    for name in names:
        laptops.append(sim.add(name, **options).start())
        sim.run(2)
    return laptops


def verified(sim, laptops):
    """These laptops finish one fair game. Only the others' signatures and seeds may be missing."""
    reports = sim.finish(laptops)
    for report in reports:
        assert report.verdict is (Verdict.PARTIAL if report.missing else Verdict.VERIFIED)
        assert {laptop.name for laptop in laptops}.isdisjoint(report.missing)
    assert len({report.game for report in reports}) == 1
    return reports[0]


@contextmanager
def refused(code):
    with pytest.raises(Refusal) as caught:
        yield
    assert caught.value.code is code


def greeting_from(identity, node, key=None):
    signature = identity.sign("hello", identity.box_key + node.identity.box_key)
    return GREETING + wire.encode(
        Hello(PROTOCOL_VERSION, "friday", 0, key or identity.key, signature, False, None)
    )


def sit(sim, name, *records, **options):
    """Start a laptop that holds these records, and whose person has their key in `game`."""
    laptop = sim.add(name, **{"keys": {name.lower(): lasting(name).secret}} | options)
    for one in records:
        laptop.shelf.put(judge(one), record.write(one))
    return laptop.start().open_shelf()
