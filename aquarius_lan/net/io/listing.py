"""The tables on this network. mDNS lists a killed peer for minutes, so each laptop is asked."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Self

from aquarius_lan.fair.names import clean_name, name_key
from aquarius_lan.net.greeting import PROTOCOL_VERSION, Hello, Stranger
from aquarius_lan.net.io import scout
from aquarius_lan.net.io.addresses import Interface, check_interface
from aquarius_lan.net.io.discovery import Advert
from aquarius_lan.net.io.network import Network
from aquarius_lan.net.io.radar import Radar

REFRESH_SECONDS = 1.0
_SILENT_SECONDS = 3.0
_FORGET_SECONDS = 60.0
_LAPTOPS = 512


@dataclass(frozen=True)
class Table:
    name: str
    players: tuple[str, ...]
    """Empty for a private table, and for one of another version. So is `rules`."""
    rules: str
    playing: bool
    private: bool
    version: int
    address: str
    """One of its laptops, as `--join` takes it."""

    @property
    def other_version(self) -> bool:
        return self.version != PROTOCOL_VERSION

    @property
    def newer(self) -> bool:
        return self.version > PROTOCOL_VERSION


@dataclass
class Sighting:
    """One laptop, which may never have answered."""

    addresses: tuple[str, ...]
    seen: float
    greeting: Stranger | None = None
    address: str = ""
    answered: float = 0


def merge(greetings: list[tuple[Stranger, str]]) -> list[Table]:
    """One table for each name, version and running game, from each laptop's greeting and address.

    Names come from strangers, so they are cleaned here.
    """
    tables: dict[object, Table] = {}
    # The laptop that has sat there longest spells the name.
    for greeting, address in sorted(greetings, key=lambda pair: -pair[0].age):
        name, game = clean_name(greeting.table), b""
        table = Table(name, (), "", False, False, greeting.version, address)
        if isinstance(greeting, Hello):
            if (listing := greeting.listing) is None:
                continue
            game, rules = listing.game, clean_name(listing.rules)
            players = tuple(map(clean_name, listing.players))
            table = Table(
                name, players, rules, listing.playing, greeting.private, greeting.version, address
            )
        key = (name_key(name), table.version, table.private, table.playing, game)
        if name and (key not in tables or len(table.players) > len(tables[key].players)):
            tables[key] = table
    return sorted(tables.values(), key=lambda t: (t.playing, name_key(t.name), t.players))


class TableWatcher:
    """Keeps the list current for as long as its `async with` lasts."""

    alone = True

    def __init__(self, network: Network, on_change: Callable[[], None] | None = None) -> None:
        self._network = network
        self._on_change = on_change
        self._tables: list[Table] = []
        self._update: asyncio.TimerHandle | None = None
        self.sightings: dict[bytes, Sighting] = {}

    async def __aenter__(self) -> Self:
        interface, join = self._network.interface, self._network.join
        check_interface(interface)
        invited = None if join is None else await scout.locate(join, interface)
        self._scout = scout.Scout(interface, self._greeted)
        self._tasks = [
            asyncio.create_task(Radar(interface, self).run()),
            asyncio.create_task(self._refresh()),
        ]
        if invited is not None:
            self._sight(invited[0], (invited[1],))
        return self

    async def __aexit__(self, *_: object) -> None:
        self._on_change = None
        for task in self._tasks:
            task.cancel()
        try:
            for task in self._tasks:
                with suppress(asyncio.CancelledError):
                    await task
        finally:
            await self._scout.transport.close()

    def tables(self) -> list[Table]:
        fresh = time.monotonic() - _SILENT_SECONDS
        answers = self.sightings.values()
        return merge(
            [(s.greeting, s.address) for s in answers if s.greeting and s.answered > fresh]
        )

    def heard(self, advert: Advert) -> None:
        self._sight(advert.key, advert.addresses)

    def moved(self, found: tuple[Interface, ...]) -> None:
        self._scout.transport.dialler.hurry()

    def no_mdns(self, reason: str) -> None:
        """No table is found then, and the advice for that is `doctor`, which names the cause."""

    def _sight(self, key: bytes, addresses: tuple[str, ...]) -> None:
        sighting = self.sightings.setdefault(key, Sighting((), 0))
        changed = sighting.addresses != addresses
        sighting.addresses, sighting.seen = addresses, time.monotonic()
        if changed:
            self._scout.transport.dial(key, addresses)
        if len(self.sightings) > _LAPTOPS:
            self._forget(min(self.sightings, key=lambda key: self.sightings[key].answered))

    def _forget(self, key: bytes) -> None:
        del self.sightings[key]
        self._scout.transport.drop(key)

    def _greeted(self, key: bytes, greeting: Stranger, host: str) -> None:
        if sighting := self.sightings.get(key):
            sighting.greeting, sighting.answered = greeting, time.monotonic()
            sighting.address = f"{host}:{sighting.addresses[0].rpartition(':')[2]}"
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
            for key, sighting in list(self.sightings.items()):
                if time.monotonic() - max(sighting.seen, sighting.answered) > _FORGET_SECONDS:
                    self._forget(key)
                else:
                    self._scout.transport.dial(key, sighting.addresses)
            self._compare()


async def list_tables(network: Network, wait: float = 1.0) -> list[Table]:
    async with TableWatcher(network) as watcher:
        await asyncio.sleep(wait)
        return watcher.tables()
