"""The queue in which sockets and threads leave their inputs for the node.

Nothing reaches the node from a socket's callback. The driver's task takes the whole queue at once,
so that many inputs can share one step and one flush to disk.
"""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from typing import TYPE_CHECKING

from aquarius_lan.net.api.address import Address
from aquarius_lan.runtime import log_lines

if TYPE_CHECKING:
    from aquarius_lan.net.protocol.node import Node


class Inputs:
    def __init__(self) -> None:
        self.queue: list[Callable[[Node, float], None]] = []
        self.waiting = asyncio.Event()

    def put(self, call: Callable[[Node, float], None]) -> None:
        self.queue.append(call)
        self.waiting.set()

    def feed(self, node: Node, now: float) -> None:
        batch, self.queue = self.queue, []
        for call in batch:
            call(node, now)

    def linked(self, link: bytes) -> None:
        log_lines.link(link, "up")
        self.put(lambda node, now: node.linked(link, now))

    def unlinked(self, link: bytes) -> None:
        log_lines.link(link, "down")
        self.put(lambda node, now: node.unlinked(link, now))

    def received(self, link: bytes, data: bytes) -> None:
        self.put(lambda node, now: node.received(link, data, now))

    def discovered(self, link: bytes, addresses: tuple[Address, ...], invited: bool) -> None:
        self.put(lambda node, now: node.discovered(link, addresses, now, invited))

    def moved(self, addresses: tuple[Address, ...]) -> None:
        self.put(lambda node, now: node.moved(addresses, now))
