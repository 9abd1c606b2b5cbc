"""Lists the tables on this network.

mDNS goes on listing a program for minutes after it was killed. So an advert only tells us whom to
ask, and a table is listed only while one of its laptops answers with a greeting.
"""

from __future__ import annotations

import asyncio
import time
from collections.abc import Callable, Coroutine
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Self

from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.fair.names import clean_name, name_key
from aquarius_lan.net.api.address import Address
from aquarius_lan.net.api.network import Network
from aquarius_lan.net.api.tables import ListedTable
from aquarius_lan.net.protocol.links.greeting import PROTOCOL_VERSION, GreetingHeader, Hello
from aquarius_lan.runtime.discovery import probe
from aquarius_lan.runtime.discovery.announcer import Announcer
from aquarius_lan.runtime.discovery.mdns import Advert
from aquarius_lan.runtime.transport.interfaces import Interface, check_interface

LISTEN_SECONDS = 0.9
"""How long we listen for adverts. A table that we hear then gets as long as its link needs."""
EMPTY_SECONDS = 0.7
"""How much longer we listen if we have heard nothing.

That leaves time for a slow answer, or for the answer to our second question.
"""
REFRESH_SECONDS = 1.0
_STEP_SECONDS = 0.05
_PROMPT_SECONDS = 0.3
"""A laptop that has not greeted us after this long is asked for its key.

That exchange is much shorter, and tells us whether the laptop is slow or cannot be reached.
"""
_SEARCH_SECONDS = 90.0
"""The longest that a search takes. It needs a limit, since anyone can keep advertising new tables.
"""
_SILENT_SECONDS = 3.0
_MISSED_GREETINGS = 6
_FORGET_SECONDS = 60.0
_PROBES = 32
_PROBED_ADDRESSES = 4
_LAPTOPS = 512


@dataclass
class SeenLaptop:
    """A laptop that we have heard of. It may never have answered us."""

    addresses: tuple[Address, ...]
    table: bytes = b""
    """The digest of its table's name, from its advert."""
    seen: float = 0
    answer: tuple[GreetingHeader, Address] | None = None
    answered: float = 0
    asked: float | None = None
    """When we asked for the greeting that we are waiting for, if we are waiting for one."""
    takes: float = 0
    """The longest that its greetings have lately taken to arrive, in seconds."""
    attempt: asyncio.Task[None] | None = None
    """A task that runs for as long as the awaited greeting may still come."""

    def current(self, now: float) -> bool:
        """Return whether its last greeting is recent enough for its table to be listed."""
        lasts = min(_SILENT_SECONDS + _MISSED_GREETINGS * self.takes, _FORGET_SECONDS)
        return self.answer is not None and now - self.answered < lasts

    def probed(self) -> bool:
        return self.attempt is not None and not self.attempt.done()


def merge(greetings: list[tuple[GreetingHeader, Address]]) -> list[ListedTable]:
    """Turn each laptop's greeting and address into a list of tables.

    There is one table for each name, version and running game. The names come from strangers, so
    they are cleaned here.
    """
    tables: dict[object, ListedTable] = {}
    # Laptops may spell one table's name differently. We prefer the spelling of the one that has
    # been there longest.
    for greeting, address in sorted(greetings, key=lambda pair: -pair[0].age):
        name, game = clean_name(greeting.table), b""
        table = ListedTable(name, (), "", False, False, greeting.version, address, PROTOCOL_VERSION)
        if isinstance(greeting, Hello):
            if (listing := greeting.listing) is None:
                continue
            game, rules = listing.game, clean_name(listing.rules)
            players = tuple(map(clean_name, listing.players))
            table = ListedTable(
                name,
                players,
                rules,
                listing.playing,
                greeting.private,
                greeting.version,
                address,
                PROTOCOL_VERSION,
            )
        key = (name_key(name), table.version, table.private, table.playing, game)
        if name and (key not in tables or len(table.players) > len(tables[key].players)):
            tables[key] = table
    return sorted(tables.values(), key=lambda t: (t.playing, name_key(t.name), t.players))


class TableFinder:
    """Keeps the list of tables up to date for as long as its `async with` block lasts."""

    def __init__(
        self,
        network: Network,
        on_change: Callable[[], None] | None = None,
        listen: float | None = None,
    ) -> None:
        self._network = network
        self._on_change = on_change
        self._listen_seconds = LISTEN_SECONDS if listen is None else listen
        self._announcer = Announcer(network.interface, self)
        self._tables: list[ListedTable] = []
        self._update: asyncio.TimerHandle | None = None
        self._tasks: set[asyncio.Task[None]] = set()
        self.seen_laptops: dict[bytes, SeenLaptop] = {}

    async def __aenter__(self) -> Self:
        interface, join = self._network.interface, self._network.join
        check_interface(interface)
        invited = None if join is None else await probe.locate(join, interface)
        self._probe = probe.Probe(interface, self._greeted)
        self._spawn(self._announcer.run())
        self._spawn(self._refresh())
        self._listening = self._spawn(self._listen())
        if invited is not None:
            self._sight(invited.key, (invited.address,), b"")
        return self

    async def __aexit__(self, *_: object) -> None:
        self._on_change = None
        tasks = list(self._tasks)
        for task in tasks:
            task.cancel()
        try:
            for task in tasks:
                with suppress(asyncio.CancelledError):
                    await task
        finally:
            await self._probe.transport.close()

    @property
    def round_trip(self) -> float | None:
        return self._announcer.round_trip

    def tables(self) -> list[ListedTable]:
        now = time.monotonic()
        return merge([s.answer for s in self.seen_laptops.values() if s.answer and s.current(now)])

    def unanswered(self) -> list[SeenLaptop]:
        """Return the laptops of those tables that are advertised, but of which no laptop
        answers.
        """
        now, seen_laptops = time.monotonic(), self.seen_laptops.values()
        # A watcher that has not found its table yet also answers, but its greeting lists no table.
        listed = {
            s.table for s in seen_laptops if s.answer and s.current(now) and merge([s.answer])
        }
        heard = (s for s in seen_laptops if now - s.seen < _SILENT_SECONDS or s.answer is None)
        return [s for s in heard if s.table not in listed and not s.current(now)]

    async def settled(self) -> None:
        """Wait until every table that we have heard of has answered, or can no longer be expected
        to.
        """
        with suppress(TimeoutError):
            async with asyncio.timeout(_SEARCH_SECONDS):
                await asyncio.wait([self._listening])
                while any(seen_laptop.probed() for seen_laptop in self.unanswered()):
                    await asyncio.sleep(_STEP_SECONDS)

    def heard(self, advert: Advert) -> None:
        self._sight(advert.key, advert.addresses, advert.table)

    def moved(self, found: tuple[Interface, ...]) -> None:
        self._probe.transport.moved(found)

    def no_mdns(self, reason: str) -> None:
        """Do nothing. No table will be found, and the player is then advised to run `doctor`."""

    def _spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        # Finished tasks are forgotten, except one that failed, whose error `__aexit__` raises.
        self._tasks = {
            t for t in self._tasks if not t.done() or (not t.cancelled() and t.exception())
        }
        task = asyncio.create_task(work)
        self._tasks.add(task)
        return task

    async def _listen(self) -> None:
        """Wait for adverts in short steps, so that a stall of this laptop does not use up
        the time.
        """
        for _ in range(round(self._listen_seconds / _STEP_SECONDS)):
            await asyncio.sleep(_STEP_SECONDS)
        for _ in range(round(EMPTY_SECONDS / _STEP_SECONDS)):
            if not self.seen_laptops:
                await asyncio.sleep(_STEP_SECONDS)

    def _sight(self, key: bytes, addresses: tuple[Address, ...], table: bytes) -> None:
        seen_laptop = self.seen_laptops.setdefault(key, SeenLaptop(()))
        changed = seen_laptop.addresses != addresses
        seen_laptop.addresses, seen_laptop.table, seen_laptop.seen = (
            addresses,
            table,
            time.monotonic(),
        )
        if changed:
            self._ask(key, seen_laptop)
        if len(self.seen_laptops) > _LAPTOPS:
            self._forget(min(self.seen_laptops, key=lambda key: self.seen_laptops[key].answered))

    def _ask(self, key: bytes, seen_laptop: SeenLaptop) -> None:
        now = time.monotonic()
        seen_laptop.asked = seen_laptop.asked or now
        self._probe.transport.dial(key, seen_laptop.addresses)
        due = seen_laptop.attempt is None and not seen_laptop.current(now + REFRESH_SECONDS)
        if due and sum(one.probed() for one in self.seen_laptops.values()) < _PROBES:
            seen_laptop.attempt = self._spawn(self._connect(seen_laptop))

    async def _connect(self, seen_laptop: SeenLaptop) -> None:
        await asyncio.sleep(_PROMPT_SECONDS)
        with suppress(Refusal):
            addresses = seen_laptop.addresses[:_PROBED_ADDRESSES]
            laptop = await probe.reach(addresses, self._network.interface, self.round_trip)
            await asyncio.sleep(laptop.greeting_seconds)

    def _forget(self, key: bytes) -> None:
        if attempt := self.seen_laptops.pop(key).attempt:
            attempt.cancel()
        self._probe.transport.drop(key)

    def _greeted(self, key: bytes, greeting: GreetingHeader, host: str) -> None:
        if seen_laptop := self.seen_laptops.get(key):
            now = time.monotonic()
            seen_laptop.answer = greeting, Address.of(host, seen_laptop.addresses[0].port)
            seen_laptop.takes = max(now - (seen_laptop.asked or now), seen_laptop.takes * 3 / 4)
            if seen_laptop.attempt is not None:
                seen_laptop.attempt.cancel()
            seen_laptop.answered, seen_laptop.asked, seen_laptop.attempt = now, None, None
            # The laptops of a table answer at about the same time, so we wait a moment and redraw
            # once for all of them.
            if self._update is None:
                self._update = asyncio.get_running_loop().call_later(0.02, self._compare)

    def _compare(self) -> None:
        self._update = None
        before, self._tables = self._tables, self.tables()
        if before != self._tables and self._on_change is not None:
            self._on_change()

    async def _refresh(self) -> None:
        while True:
            await asyncio.sleep(REFRESH_SECONDS)
            for key, seen_laptop in list(self.seen_laptops.items()):
                if time.monotonic() - max(seen_laptop.seen, seen_laptop.answered) > _FORGET_SECONDS:
                    self._forget(key)
                else:
                    self._ask(key, seen_laptop)
            self._compare()


@dataclass(frozen=True)
class Search:
    tables: list[ListedTable]
    unanswered: bool
    """True if we also heard of a table that did not answer."""


async def search(network: Network, wait: float | None = None) -> Search:
    """Look for tables for as long as they need to answer, or for exactly `wait` seconds
    if given.
    """
    async with TableFinder(network) as finder:
        await (finder.settled() if wait is None else asyncio.sleep(wait))
        return Search(finder.tables(), bool(finder.unanswered()))
