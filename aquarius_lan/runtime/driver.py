"""Joins the node, which does no I/O, to the clock, the disk and the network.

Sockets and threads only put inputs into a queue. A single task feeds them to the node in batches,
and carries out the effects that the node asks for. A whole batch thus costs one flush to disk. A
bug in the node also ends `run` with its error, where in a callback it would only be logged.

The driver touches files only on a thread that it keeps for the disk. While it waits for a write,
the node still receives messages but takes no step. The only thing sent meanwhile is the last
heartbeat whose contents are saved, repeated so that a slow disk does not look like absence.

If the disk refuses a write or hangs, the node is stopped and its links are closed. That way nothing
unsaved is sent and nothing piles up, and the others play on as if this laptop were asleep.
"""

from __future__ import annotations

import asyncio
import concurrent.futures.thread  # noqa: F401 - or `to_thread` would import it in mid-game.
import errno
import os
import threading
import time
from collections import deque
from collections.abc import Callable, Coroutine
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from aquarius_lan import loop
from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.league.results import Result
from aquarius_lan.net.api.codes import CommandError, TableError
from aquarius_lan.net.api.commands import Command, Play, Quit
from aquarius_lan.net.api.events import Closed, Event, Judged, Notice, Played
from aquarius_lan.net.api.network import Network
from aquarius_lan.net.api.options import Options
from aquarius_lan.net.api.status import Status
from aquarius_lan.net.api.system_codes import IoNotice
from aquarius_lan.net.protocol import timing
from aquarius_lan.net.protocol.effects import (
    Append,
    Create,
    Dial,
    Discard,
    Drop,
    Effect,
    Held,
    Keep,
    KeepRecord,
    Publish,
    ReadRecords,
    SaveLobby,
    Send,
    Withdraw,
    Work,
)
from aquarius_lan.net.protocol.messages import Heartbeat
from aquarius_lan.net.protocol.node import Node
from aquarius_lan.net.protocol.saved import Saved
from aquarius_lan.net.protocol.saved_lobby import SavedLobby
from aquarius_lan.net.protocol.schedule import TICK_SECONDS, Schedule
from aquarius_lan.runtime import log_lines
from aquarius_lan.runtime.inputs import Inputs
from aquarius_lan.runtime.scorekeeper import Scorekeeper
from aquarius_lan.storage.store import Store

if TYPE_CHECKING:
    from aquarius_lan.net.protocol.saved import SavedContacts
    from aquarius_lan.runtime.lan import Lan

T = TypeVar("T")

LOOK_SECONDS = 0.25
"""How often the status is compared with the last one shown, when there is no event to prompt it.

While the node is calm and the status does not change, it is compared only once with each round of
chores.
"""
CHORE_SECONDS = 1.0
HUNG_SECONDS = 30.0
"""A disk that takes longer than this for one write is treated as having refused it."""
_LAST_WRITE_SECONDS = 5.0
_USUAL_WRITE_SECONDS = 0.02


class News(NamedTuple):
    """The events that the front end has not seen yet, with the status that they led to."""

    events: tuple[Event, ...]
    status: Status
    address: str | None
    join_addresses: tuple[str, ...] | None = None


class Driver:
    """Runs one node.

    Any thread may call `command`, `take_news` and `stop`. Everything else belongs to the thread
    that calls `run`.
    """

    def __init__(self, options: Options, network: Network | None) -> None:
        self._options = options
        self._network = network
        self._inputs = Inputs()
        self._schedule = Schedule()
        self._disk = loop.Worker("disk")
        self._store = Store(self._emit)
        self._scores = Scorekeeper(self._inputs, lambda: self._news.status.lobby is None)
        self._lan: Lan | None = None
        self._tasks: set[asyncio.Future[Any]] = set()
        self._writes: deque[Create | Append] = deque()
        self._effects: deque[Effect] = deque()
        self._saved_heartbeat: Heartbeat | None = None
        self._unpublished: dict[bytes, tuple[bytes, bool]] = {}
        """The finished records that are not saved yet, and whether to keep each game's secrets."""
        self._contacts: SavedContacts | None = None
        self._lobby: SavedLobby | None = None
        self._lobby_unsaved = False
        self._look_at = self._changed_at = self._chores_at = 0.0
        self._alarm: asyncio.TimerHandle | None = None
        self._ended = asyncio.Event()
        self._failure: BaseException | None = None
        self._closed = False
        self._on_news: Callable[[], None] = lambda: None

        self._lock = threading.RLock()
        """Guards every call to the node, and the attributes below. It is never held across an
        await.
        """
        self._loop: asyncio.AbstractEventLoop | None = None
        self._node: Node | None = None
        self._stalled: Refusal | None = None
        self._quitting = self._stopping = False
        self._events: list[Event] = []
        self._news = News((), Status(options.table, None, None, ()), None)

    def command(self, command: Command) -> Status:
        """Give the node a command, and return the status after it.

        Raises a `Refusal` if the command is not allowed, in which case nothing has changed.
        """
        with self._lock:
            self._quitting |= isinstance(command, Quit)
            if self._node is not None and self._stalled is None:
                self._node.command(command, time.monotonic())
                status = self._news.status
                if isinstance(command, Play) and status.game:
                    # Nothing else has changed yet, and the move should not wait for a new status.
                    status = replace(status, game=replace(status.game, to_play=None))
                else:
                    status = self._status(self._node)
                self._news = self._news._replace(status=status)
                self._call(self._inputs.waiting.set)
            elif isinstance(command, Quit):
                self.stop()
            else:
                raise (self._stalled or Refusal(CommandError.NO_GAME)).with_traceback(None)
            return self._news.status

    def take_news(self) -> News:
        with self._lock:
            news, self._news = self._news, self._news._replace(events=())
        return news

    def stop(self) -> None:
        """Make `run` end now, without saying goodbye to the other laptops."""
        with self._lock:
            self._stopping = True
            self._call(self._ended.set)

    async def run(self, on_news: Callable[[], None]) -> None:
        """Run until the node closes or `stop` is called.

        `on_news` is called on this thread when `take_news` has something new, so it must not block.
        """
        with self._lock:
            self._loop, self._on_news = asyncio.get_running_loop(), on_news
        try:
            if not self._stopping:
                self._spawn(self._drive())
                await self._ended.wait()
            if self._failure is not None:
                raise self._failure
            if not self._closed:
                self._emit(Closed())
        finally:
            await self._wind_up()

    def _call(self, callback: Callable[[], None]) -> None:
        if self._loop is not None:
            loop.call_on(self._loop, callback)

    async def _drive(self) -> None:
        node = await self._start()
        await self._disk.do(self._scores.open, self._options, node)
        self._spawn(self._scores.run())
        with self._lock:
            self._node = node
        while not self._closed:
            await self._step(node)
            # Incoming heartbeats usually wake us often enough. The alarm is put off at each step,
            # so that it fires only when nothing has arrived for a whole tick.
            if self._alarm is not None:
                self._alarm.cancel()
            wake = self._inputs.waiting
            self._alarm = asyncio.get_running_loop().call_later(TICK_SECONDS, wake.set)
            if not self._closed:
                await wake.wait()
                wake.clear()
        self._ended.set()

    async def _start(self) -> Node:
        network = self._network
        if network is None:
            return (await self._make_node(await self._resume()))[0]
        # This is imported late, so that solo play does not have to load ZeroMQ and zeroconf.
        from aquarius_lan.runtime import lan

        lan.check(network)
        saved = None
        if network.join is not None and not self._options.table:
            try:
                table = await lan.table_at(network.join, network.interface)
            except Refusal:
                # Nobody answers at that address. All laptops may have been off and ours be the
                # first one back, so we take the table's name from our unfinished game if we have
                # one.
                if (saved := await self._resume()) is None:
                    raise
                table = saved.record.charter.body.table
            self._options = replace(self._options, table=table)
        node, saved = await self._make_node(saved or await self._resume())
        contacts = self._store.lobbies.contacts
        if saved is not None:
            contacts = await self._disk.do(self._store.contacts, saved.record.charter.game_id)
        self._lan = lan.Lan(
            network,
            node.identity,
            self._options.table,
            self._inputs,
            self._emit,
            contacts,
            resumed=saved is not None,
        )
        self._spawn(self._lan.advertise())
        if network.join is not None:
            self._spawn(self._lan.join(network.join))
        return node

    async def _resume(self) -> Saved | None:
        return await self._disk.do(self._store.resume, self._options)

    async def _make_node(self, saved: Saved | None) -> tuple[Node, Saved | None]:
        lobby = await self._disk.do(self._store.lobbies.take, self._options, saved)
        try:
            return Node(self._options, os.urandom, time.monotonic(), saved, lobby), saved
        except Refusal as refusal:
            if saved is None or refusal.code is not TableError.SAVE_DAMAGED:
                raise
            await self._disk.do(self._store.set_aside, saved.record.charter.game_id)
        return await self._make_node(None)

    async def _wind_up(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        self._show()
        # We wait only a limited time for the last writes. One that is cut short is no worse than a
        # crash, and a saved game survives that.
        last = [self._disk.do(self._publish_late), self._disk.do(self._store.close)]
        self._disk.close()
        if self._lan is not None:
            await self._lan.transport.close()
        with suppress(TimeoutError):
            async with asyncio.timeout(_LAST_WRITE_SECONDS):
                await asyncio.gather(*last)

    def _spawn(self, work: Coroutine[Any, Any, None]) -> None:
        task = asyncio.ensure_future(work)
        self._tasks.add(task)
        task.add_done_callback(self._reap)

    def _reap(self, task: asyncio.Future[Any]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and task.exception() is not None:
            self._failure = self._failure or task.exception()
            self._ended.set()

    async def _step(self, node: Node) -> None:
        now = time.monotonic()
        with self._lock:
            self._inputs.feed(node, now)
            if self._stalled is None:
                batch = self._schedule.step(node, now)
                self._writes += batch.writes
                self._effects += batch.rest
            self._scores.follow(node)
        log_lines.took("a step", now)
        chores = now >= self._chores_at
        if self._stalled is None or chores:
            await self._carry_out(node)
        still = node.calm and now - self._changed_at > timing.CALM
        if self._events or (now >= self._look_at and (chores or not still)):
            self._look_at = now + LOOK_SECONDS
            self._show()
        if chores:
            self._chores_at = now + CHORE_SECONDS
            await self._do_chores(node)

    async def _carry_out(self, node: Node) -> None:
        if self._writes:
            self._show_played()
            try:
                await self._on_disk(node, partial(self._store.save, self._writes))
            except OSError as error:
                self._stall(error)
                return
        self._stall(None)
        self._saved_heartbeat = node.last_heartbeat
        while self._effects and not self._closed:
            match effect := self._effects.popleft():
                case Send() | Dial() | Keep() | Drop():
                    self._transmit(effect)
                case Work(job):
                    self._spawn(self._work(job))
                case ReadRecords(game, then, retire):
                    self._spawn(self._answer_from_disk(partial(self._read, game, retire), then))
                case KeepRecord():
                    keep = partial(self._scores.archive.keep, effect)
                    self._spawn(self._answer_from_disk(keep, effect.then))
                case Publish():
                    await self._publish(node, effect)
                case Withdraw(game, record):
                    self._unpublished[game] = record, False
                    await self._on_disk(node, self._publish_late)
                case SaveLobby(lobby):
                    self._lobby = lobby
                    await self._save_lobby(node)
                case Discard(game, unconfirmed):
                    await self._on_disk(node, partial(self._store.discard, game, unconfirmed))
                case Create() | Append():
                    # The schedule has put these among the writes, which were saved above.
                    pass
                case Played() if self._show_early(effect):
                    pass
                case _:
                    self._emit(effect)

    async def _do_chores(self, node: Node) -> None:
        if self._unpublished:
            await self._on_disk(node, self._publish_late)
        if self._lan is not None and (contacts := self._lan.contacts()) != self._contacts:
            self._contacts = contacts
            await self._on_disk(node, partial(self._store.note_contacts, contacts))
            await self._save_lobby(node)
        elif self._lobby_unsaved:
            await self._save_lobby(node)
        elif self._store.lobbies.touch_due:
            await self._on_disk(node, self._store.lobbies.touch)

    async def _save_lobby(self, node: Node) -> None:
        """Save the lobby. A failure is reported once, and retried with each round of chores."""
        if self._lobby is None or self._stalled is not None:
            self._lobby_unsaved = self._lobby is not None
            return
        try:
            await self._on_disk(node, partial(self._store.lobbies.save, self._lobby))
            self._lobby_unsaved = False
        except OSError as error:
            if not self._lobby_unsaved:
                self._emit(Notice(IoNotice.LOBBY_NOT_SAVED, self._store.describe(error)))
            self._lobby_unsaved = True

    async def _on_disk(self, node: Node, job: Callable[[], T]) -> T:
        """Run a job on the disk's thread, and keep sending heartbeats until it is done."""
        began, submitted = time.monotonic(), self._disk.submit(job)
        # Most writes are quick, and blocking briefly costs less than a trip through the event loop.
        with suppress(TimeoutError):
            submitted.exception(_USUAL_WRITE_SECONDS)
        if submitted.done():
            return submitted.result()
        done = asyncio.wrap_future(submitted)
        try:
            while not (await asyncio.wait([done], timeout=TICK_SECONDS))[0]:
                now = time.monotonic()
                if now - began > HUNG_SECONDS:
                    self._stall(OSError(errno.ETIMEDOUT, "Timed out"))
                with self._lock:
                    self._inputs.feed(node, now)
                    if self._stalled is None:
                        self._schedule.tick(node, now)
                    if self._saved_heartbeat is not None and self._stalled is None:
                        for send in node.repeat_heartbeat(self._saved_heartbeat, now):
                            self._transmit(send)
        finally:
            done.cancel()
        log_lines.took("the disk", began)
        return done.result()

    def _stall(self, error: OSError | None) -> None:
        """Stop the node and go offline because of this error. With None, carry on again."""
        if (error is None) == (self._stalled is None):
            return
        if self._lan is not None:
            self._lan.transport.set_offline(error is not None)
        with self._lock:
            if error is None:
                self._stalled = None
                self._emit(Notice(IoNotice.SAVING_AGAIN))
            else:
                self._stalled = Refusal(IoNotice.CANNOT_SAVE, **self._store.describe(error))
                self._emit(Notice(IoNotice.CANNOT_SAVE, self._stalled.details))
                if self._quitting:
                    self.stop()
        # Good news waits for the end of the step, so that it comes with the events that were held.
        if error is not None:
            self._show()

    def _transmit(self, effect: Send | Dial | Keep | Drop) -> None:
        if self._lan is not None:
            log_lines.effect(effect)
            self._lan.carry_out(effect)

    async def _work(self, job: Callable[[], Callable[[], None]]) -> None:
        began = time.monotonic()
        result = await asyncio.to_thread(job)
        log_lines.took("a computation", began)
        self._look_at = 0
        self._inputs.put(lambda node, now: node.completed(result, now))

    async def _answer_from_disk(self, job: Callable[[], T], then: Callable[[T], None]) -> None:
        """Run a job on the disk's thread while the node goes on, and queue its result for
        the node.
        """
        answer = partial(then, await self._disk.do(job))
        self._look_at = 0
        self._inputs.put(lambda node, now: node.completed(answer, now))

    async def _publish(self, node: Node, effect: Publish) -> None:
        job = partial(self._file, effect.game, effect.record, effect.unconfirmed, effect.result)
        try:
            path = await self._on_disk(node, job)
            self._unpublished.pop(effect.game, None)
        except OSError as error:
            path = None
            self._unpublished[effect.game] = effect.record, effect.unconfirmed
            self._emit(Notice(IoNotice.RECORD_NOT_SAVED, self._store.describe(error)))
        self._emit(Judged(effect.report, path))

    def _file(
        self, game: bytes, record: bytes, keep_secrets: bool, result: Result | None = None
    ) -> Path:
        """Store a finished record. If its `result` is not given, it is audited at the
        next start.
        """
        path, unchanged = self._store.publish(game, record, keep_secrets)
        if result is not None:
            self._scores.archive.saved(path, result if unchanged else None)
        return path

    def _publish_late(self) -> None:
        with suppress(OSError):
            for game, (record, keep_secrets) in list(self._unpublished.items()):
                self._file(game, record, keep_secrets)
                del self._unpublished[game]

    def _read(self, game: bytes, retire: bool) -> Held:
        held = self._scores.archive.read(game)
        # Until a finished record is on the disk, the saved game is all that we have of it.
        return replace(held, saved=self._store.retire(game)) if retire and held.records else held

    def _emit(self, event: Event) -> None:
        log_lines.event(event)
        with self._lock:
            self._closed |= isinstance(event, Closed)
            self._events.append(event)

    def _status(self, node: Node) -> Status:
        return replace(node.status(), standings=self._scores.standings(node))

    def _show_played(self) -> None:
        """A played move promises nothing, so it need not wait for the writes of its batch."""
        first = next((effect for effect in self._effects if isinstance(effect, Event)), None)
        if isinstance(first, Played) and self._show_early(first):
            self._effects.remove(first)

    def _show_early(self, played: Played) -> bool:
        """Add the move to the last status, and return whether that was recent enough.

        This costs a fraction of a new status, at a moment when the commit needs the processor.
        """
        with self._lock:
            news = self._news
            game = news.status.game
            if self._events or not (game and game.public == played.before):
                return False
            status = replace(news.status, game=replace(game, played=played.after))
            self._news = news._replace(events=(*news.events, played), status=status)
        self._on_news()
        return True

    def _show(self) -> None:
        """Hand the front end the events so far, together with the status that they led to."""
        with self._lock:
            shown = self._news
            self._news = news = News(
                (*shown.events, *self._events),
                shown.status if self._node is None else self._status(self._node),
                None if self._lan is None else self._lan.address,
                None if self._lan is None else self._lan.join_addresses,
            )
            changed = bool(self._events) or news != shown
            self._events.clear()
        if changed:
            self._changed_at = time.monotonic()
            self._on_news()
