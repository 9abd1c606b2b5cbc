"""The tables on this network. mDNS lists a killed peer for minutes, so each laptop is asked."""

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
"""For adverts. A table that has been heard is then waited for as long as its link needs."""
EMPTY_SECONDS = 0.7
"""More, while nothing has been heard: for a slow answer, or that to the second question."""
REFRESH_SECONDS = 1.0
_STEP_SECONDS = 0.05
_PROMPT_SECONDS = 0.3
"""A laptop that has not greeted by now is asked for its key, to tell a slow one from a lost one."""
_SEARCH_SECONDS = 90.0
"""Anyone can advertise new tables without end."""
_SILENT_SECONDS = 3.0
_MISSED_GREETINGS = 6
_FORGET_SECONDS = 60.0
_PROBES = 32
_PROBED_ADDRESSES = 4
_LAPTOPS = 512


@dataclass
class SeenLaptop:
    """One laptop, which may never have answered."""

    addresses: tuple[Address, ...]
    table: bytes = b""
    """The digest in its advert."""
    seen: float = 0
    answer: tuple[GreetingHeader, Address] | None = None
    answered: float = 0
    asked: float | None = None
    """Since when a greeting is due."""
    takes: float = 0
    """How long its greetings have lately taken, at worst."""
    attempt: asyncio.Task[None] | None = None
    """Runs for as long as there is hope of the greeting that is due."""

    def current(self, now: float) -> bool:
        """Whether its last greeting still counts."""
        lasts = min(_SILENT_SECONDS + _MISSED_GREETINGS * self.takes, _FORGET_SECONDS)
        return self.answer is not None and now - self.answered < lasts

    def probed(self) -> bool:
        return self.attempt is not None and not self.attempt.done()


def merge(greetings: list[tuple[GreetingHeader, Address]]) -> list[ListedTable]:
    """One table for each name, version and running game, from each laptop's greeting and address.

    Names come from strangers, so they are cleaned here.
    """
    tables: dict[object, ListedTable] = {}
    # The laptop that has sat there longest spells the name.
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
    """Keeps the list current for as long as its `async with` lasts."""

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
        """The laptops of the tables that are being heard, and of which none answers."""
        now, seen_laptops = time.monotonic(), self.seen_laptops.values()
        # A spectator that has found no table yet answers too, and lists none.
        listed = {
            s.table for s in seen_laptops if s.answer and s.current(now) and merge([s.answer])
        }
        heard = (s for s in seen_laptops if now - s.seen < _SILENT_SECONDS or s.answer is None)
        return [s for s in heard if s.table not in listed and not s.current(now)]

    async def settled(self) -> None:
        """Until every table that is heard has answered, or cannot be expected to."""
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
        """No table is found then, and the advice for that is `doctor`, which names the cause."""

    def _spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        # One that has failed stays, and raises at the exit.
        self._tasks = {
            t for t in self._tasks if not t.done() or (not t.cancelled() and t.exception())
        }
        task = asyncio.create_task(work)
        self._tasks.add(task)
        return task

    async def _listen(self) -> None:
        """In steps, so that a stall of this laptop does not count as listening."""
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
            # A table's laptops answer together, and one redraw will do for them all.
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
    """Another table was heard."""


async def search(network: Network, wait: float | None = None) -> Search:
    """For as long as it takes, or else for exactly `wait` seconds."""
    async with TableFinder(network) as finder:
        await (finder.settled() if wait is None else asyncio.sleep(wait))
        return Search(finder.tables(), bool(finder.unanswered()))
