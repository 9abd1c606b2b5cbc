"""Decides when a node checks its timers and takes a step, and which effects are saved first.

The real driver and the simulator both run their node through a `Schedule`, so that simulated games
skip the very steps that real ones skip.
"""

from __future__ import annotations

from typing import NamedTuple

from aquarius_lan.net.protocol.effects import Append, Create, Effect, SaveLobby
from aquarius_lan.net.protocol.node import Node

TICK_SECONDS = 0.1
"""The least time between two ticks. The owner also wakes this long after a step without input."""


class Batch(NamedTuple):
    """The effects of one step. The writes must be on disk before any of the rest is carried out."""

    writes: list[Create | Append]
    rest: list[Effect]


class Schedule:
    """Paces one node. The owner gives the node the inputs that have arrived, and then
    calls `step`.
    """

    def __init__(self) -> None:
        self._tick_at = 0.0

    def tick(self, node: Node, now: float) -> None:
        """Let the node check its timers, if that is due.

        While a batch waits for the disk, the owner calls this instead of `step`.
        """
        if now >= self._tick_at:
            self._tick_at = now + TICK_SECONDS
            node.tick(now)

    def step(self, node: Node, now: float) -> Batch:
        """Take a step. Most inputs change nothing, so the batch is empty while the node is idle."""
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
