"""When a node looks at its timers, when it takes a step, and what of a step is saved first.

The driver and the simulator both run their node through a `Schedule`, so that the simulated games
skip the very steps that the real ones skip.
"""

from __future__ import annotations

from typing import NamedTuple

from aquarius_lan.net.protocol.effects import Append, Create, Effect, SaveLobby
from aquarius_lan.net.protocol.node import Node

TICK_SECONDS = 0.1
"""The least time between two ticks, and how long after a step to wake if no input comes."""


class Batch(NamedTuple):
    """What one step asks for. The writes must be durable before any of the rest is carried out."""

    writes: list[Create | Append]
    rest: list[Effect]


class Schedule:
    """Its owner gives the node the inputs that have arrived, and then calls `step`."""

    def __init__(self) -> None:
        self._tick_at = 0.0

    def tick(self, node: Node, now: float) -> None:
        """Tick if that is due. Called in place of `step` while a batch waits for the disk."""
        if now >= self._tick_at:
            self._tick_at = now + TICK_SECONDS
            node.tick(now)

    def step(self, node: Node, now: float) -> Batch:
        """The batch is empty while the node is idle, since most inputs change nothing."""
        self.tick(node, now)
        batch = Batch([], [])
        for effect in () if node.idle else node.drain():
            if isinstance(effect, Create | Append):
                batch.writes.append(effect)
            elif isinstance(effect, SaveLobby):
                batch.rest.insert(0, effect)
            else:
                batch.rest.append(effect)
        return batch
