"""The schedule takes no step while a node is idle, and that must hold nothing up."""

import pytest

from aquarius_lan.engine.rules import RuleSet
from aquarius_lan.net.api import events
from aquarius_lan.net.protocol import timing
from aquarius_lan.net.protocol.node import Node
from harness.fair_table import SMALL
from harness.simulator.sim import TICK, Laptop


@pytest.fixture
def steps(monkeypatch):
    """For each batch of inputs, whether a step was taken."""
    taken, wake, drain = [], Laptop._step, Node.drain

    def woken(laptop):
        taken.append(False)
        wake(laptop)

    def drained(node):
        taken[-1] = True
        return drain(node)

    monkeypatch.setattr(Laptop, "_step", woken)
    monkeypatch.setattr(Node, "drain", drained)
    return taken


def dealt(sim):
    laptops = sim.table(5, rules=RuleSet("long", SMALL.deck, chain=12))
    sim.until(lambda: all(laptop.turn for laptop in laptops))
    return laptops


def test_no_move_waits_for_a_tick(sim, steps):
    laptops = dealt(sim)
    sim.weather.jitter = 0.004
    steps.clear()
    for turn in range(2, 8):
        seconds = sim.until(lambda turn=turn: all(laptop.turn >= turn for laptop in laptops))
        assert seconds < TICK / 2
    assert not all(steps)


def test_a_calm_table_steps_only_to_beat_and_still_misses_a_laptop(sim, steps):
    *others, last = laptops = dealt(sim)
    for laptop in laptops:
        laptop.strategy = None
    sim.run(3)
    steps.clear()
    sim.run(6)
    assert sum(steps) <= len(laptops) * (1 + 6 / timing.HEARTBEAT)
    assert not any(laptop.seen(events.WentAway) for laptop in laptops)
    last.kill(silently=True)
    seconds = sim.until(lambda: all(laptop.seen(events.WentAway) for laptop in others))
    assert seconds < timing.AWAY_SILENCE + 2 * timing.HEARTBEAT
