"""One running peer: its logic, joined to the clock, the disk and the network.

Sockets and threads only queue inputs. One task feeds them to the node in batches and carries out
what it asks, so a batch costs one flush to disk, and a fault in the logic ends `run` rather than
being logged from a callback.

While the disk refuses a write, the node stands still and its links are closed. So nothing unsaved
is sent, nothing piles up, and the others go on as if this laptop slept.
"""

from __future__ import annotations

import asyncio
import gc
import os
import time
from collections import deque
from collections.abc import Callable, Coroutine
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.net.codes import Fatal, Refused
from aquarius_lan.net.commands import Command, Quit
from aquarius_lan.net.effects import (
    Append,
    Create,
    Dial,
    Discard,
    Drop,
    Effect,
    Keep,
    Publish,
    Send,
    Work,
)
from aquarius_lan.net.events import Closed, Event, Judged, Notice
from aquarius_lan.net.io.codes import Trouble
from aquarius_lan.net.io.inputs import Inputs
from aquarius_lan.net.io.network import Network
from aquarius_lan.net.io.store import Store
from aquarius_lan.net.node import Node
from aquarius_lan.net.options import Options
from aquarius_lan.net.saved import Saved
from aquarius_lan.net.status import Status

if TYPE_CHECKING:
    from aquarius_lan.net.io.lan import Lan

__all__ = ["Network", "Session"]

TICK_SECONDS = 0.1
LOOK_SECONDS = 0.25
"""How often the status is compared with the last one shown, when no event says to."""
CHORE_SECONDS = 1.0


class Session:
    """Everything here is called on the event loop's thread."""

    def __init__(
        self, options: Options, network: Network | None, listener: Callable[[Event], None]
    ) -> None:
        """`network` is None for solo. With `join`, an empty table name takes the one there."""
        self.on_change: Callable[[], None] | None = None
        """Called when `status()` or `address` may show something new."""
        self._options = options
        self._network = network
        self._listener = listener
        self._inputs = Inputs()
        self._store = Store(self._emit)
        self._node: Node | None = None
        self._lan: Lan | None = None
        self._tasks: set[asyncio.Future[Any]] = set()
        self._failed: asyncio.Future[Any] | None = None
        self._writes: deque[Create | Append] = deque()
        self._effects: deque[Effect] = deque()
        self._unpublished: dict[bytes, bytes] = {}
        self._stalled: Refusal | None = None
        self._shown: tuple[Status, str | None] | None = None
        self._look_at = 0.0
        self._chores_at = 0.0
        self._tick_at = 0.0
        self._alarm: asyncio.TimerHandle | None = None
        self._closing = False
        self._closed = False

    @property
    def address(self) -> str | None:
        """This laptop's best `HOST:PORT`. None for solo, and until the port is open."""
        return None if self._lan is None else self._lan.address

    def status(self) -> Status:
        if self._node is None:
            return Status(self._options.table, None, None, ())
        return self._node.status()

    def command(self, command: Command) -> None:
        """Raises a `Refusal`, and then nothing has changed."""
        if self._node is not None and self._stalled is None:
            self._node.command(command, time.monotonic())
        elif isinstance(command, Quit):
            self._closing = True
        else:
            raise (self._stalled or Refusal(Refused.NO_GAME)).with_traceback(None)
        self._look_at = 0
        self._inputs.waiting.set()

    async def run(self) -> None:
        """Until after `Closed`. Cancelling it leaves a game that can be resumed.

        Raises a `Refusal` if the network cannot be used as asked.
        """
        try:
            self._spawn(self._start())
            while not self._closed:
                await self._inputs.waiting.wait()
                self._inputs.waiting.clear()
                if self._failed is not None:
                    self._failed.result()
                if self._closing:
                    self._emit(Closed())
                elif self._node is not None:
                    self._step(self._node)
        finally:
            await self._stop()

    async def _start(self) -> None:
        network = self._network
        if network is None:
            self._node, _ = self._make_node(self._store.resume(self._options))
        else:
            from aquarius_lan.net.io import lan  # Solo play does without ZeroMQ and zeroconf.

            lan.check(network)
            saved = None
            if network.join is not None and not self._options.table:
                try:
                    table = await lan.table_at(network.join, network.interface)
                except Refusal:
                    # Every laptop may have been off, and this the first one back.
                    if (saved := self._store.resume(self._options)) is None:
                        raise
                    table = saved.record.charter.genesis.table
                self._options = replace(self._options, table=table)
            node, saved = self._make_node(saved or self._store.resume(self._options))
            returning = self._store.contacts(saved.record.charter.game) if saved else None
            table = self._options.table
            self._lan = lan.Lan(network, node.identity, table, self._inputs, self._emit, returning)
            self._node = node
            self._spawn(self._lan.advertise())
            if network.join is not None:
                self._spawn(self._lan.join(network.join))
        self._inputs.waiting.set()

    def _make_node(self, saved: Saved | None) -> tuple[Node, Saved | None]:
        try:
            return Node(self._options, os.urandom, time.monotonic(), saved), saved
        except Refusal as refusal:
            if saved is None or refusal.code is not Fatal.SAVE_DAMAGED:
                raise
            self._store.set_aside(saved.record.charter.game)
        return self._make_node(None)

    async def _stop(self) -> None:
        try:
            for task in self._tasks:
                task.cancel()
            await asyncio.gather(*self._tasks, return_exceptions=True)
            self._publish_late()
        finally:
            self._store.close()
            if self._lan is not None:
                await self._lan.transport.close()

    def _spawn(self, work: Coroutine[Any, Any, None]) -> None:
        task = asyncio.ensure_future(work)
        self._tasks.add(task)
        task.add_done_callback(self._reap)

    def _reap(self, task: asyncio.Future[Any]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and task.exception() is not None:
            self._failed = self._failed or task
            self._inputs.waiting.set()

    def _step(self, node: Node) -> None:
        now = time.monotonic()
        self._inputs.feed(node, now)
        if now >= self._tick_at and self._stalled is None:
            self._tick_at = now + TICK_SECONDS
            node.tick(now)
        # Heartbeats wake an idle peer often enough, so the alarm is only for the gaps.
        if self._alarm is not None:
            self._alarm.cancel()
        self._alarm = asyncio.get_running_loop().call_later(TICK_SECONDS, self._inputs.waiting.set)
        chores = now >= self._chores_at
        if chores:
            self._chores_at = now + CHORE_SECONDS
            self._publish_late()
            if self._lan is not None:
                self._store.note_contacts(self._lan.contacts())
        if self._stalled is None or chores:
            self._carry_out(node)
        if self.on_change is not None and now >= self._look_at:
            self._look_at = now + LOOK_SECONDS
            shown, self._shown = self._shown, (node.status(), self.address)
            if shown != self._shown:
                self.on_change()

    def _carry_out(self, node: Node) -> None:
        if self._stalled is None:
            for effect in node.drain():
                if isinstance(effect, Create | Append):
                    self._writes.append(effect)
                else:
                    self._effects.append(effect)
        try:
            self._store.save(self._writes)
        except OSError as error:
            self._stall(error)
            return
        self._stall(None)
        while self._effects and not self._closed:
            self._apply(self._effects.popleft())

    def _stall(self, error: OSError | None) -> None:
        if (error is None) == (self._stalled is None):
            return
        if self._lan is not None:
            self._lan.transport.set_offline(error is not None)
        if error is None:
            self._stalled = None
            self._emit(Notice(Trouble.SAVING_AGAIN))
        else:
            self._stalled = Refusal(Trouble.CANNOT_SAVE, **self._store.describe(error))
            self._emit(Notice(Trouble.CANNOT_SAVE, self._stalled.details))

    def _apply(self, effect: Effect) -> None:
        match effect:
            case Send() | Dial() | Keep() | Drop():
                if self._lan is not None:
                    self._lan.carry_out(effect)
            case Work(job):
                self._spawn(self._work(job))
            case Publish():
                self._publish(effect)
            case Discard(game):
                self._store.discard(game)
            case Create() | Append():
                pass  # Saved before the rest of their batch.
            case _:
                self._emit(effect)

    async def _work(self, job: Callable[[], Callable[[], None]]) -> None:
        result = await asyncio.to_thread(job)
        self._look_at = 0
        self._inputs.put(lambda node, now: node.completed(result, now))

    def _publish(self, effect: Publish) -> None:
        try:
            path = self._store.publish(effect.game, effect.record)
            self._unpublished.pop(effect.game, None)
        except OSError as error:
            path = None
            self._unpublished[effect.game] = effect.record
            self._emit(Notice(Trouble.RECORD_NOT_SAVED, self._store.describe(error)))
        self._emit(Judged(effect.report, path))
        # Past games hang in reference cycles, which Python would let pile up all evening.
        gc.collect()

    def _publish_late(self) -> None:
        with suppress(OSError):
            for game, record in list(self._unpublished.items()):
                self._store.publish(game, record)
                del self._unpublished[game]

    def _emit(self, event: Event) -> None:
        self._closed |= isinstance(event, Closed)
        self._look_at, self._shown = 0, None
        self._listener(event)
