"""Keeping mDNS going while the laptop roams and sleeps."""

from __future__ import annotations

import asyncio
import secrets
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count
from typing import Protocol

from aquarius_lan.net.io.addresses import Interface, advertised, interfaces
from aquarius_lan.net.io.discovery import Advert, Discovery

POLL_SECONDS = 1.0
_SLEPT_SECONDS = 3.0
_REMEMBERED = 512
_RETRY_POLLS = 10
_ALONE_POLLS = 2
_SETTLED_POLLS = 10


@dataclass(frozen=True)
class Beacon:
    """What this peer advertises, at whichever addresses it has."""

    key: bytes
    table: bytes
    port: int


class Observer(Protocol):
    @property
    def alone(self) -> bool: ...
    def heard(self, advert: Advert) -> None: ...
    def moved(self, found: tuple[Interface, ...]) -> None: ...
    def no_mdns(self, reason: str) -> None: ...


class Radar:
    def __init__(self, only: str | None, observer: Observer, beacon: Beacon | None = None) -> None:
        self._only = only
        self._observer = observer
        self._beacon = beacon
        self._instance = secrets.token_hex(8)
        self._counter = 0
        self._counters: dict[str, int] = {}
        self._discoveries: list[Discovery] = []

    async def run(self) -> None:
        """Until cancelled."""
        found = interfaces(self._only)
        try:
            while True:
                self._observer.moved(found)
                await self._open(found)
                found = await self._until_change(found)
                await self._close(goodbye=False)
        finally:
            await self._close(goodbye=True)

    async def _open(self, found: tuple[Interface, ...]) -> None:
        self._counter += 1
        own = None
        if beacon := self._beacon:
            hosts = advertised(found)
            own = Advert(
                self._instance, beacon.key, beacon.table, self._counter, hosts, beacon.port
            )
        # Those who hear an advert dial it at once. With none to send, ask for direct answers too:
        # a multicast one may be held back for over a second.
        for unicast in (False,) if own else (False, True):
            try:
                discovery = Discovery(found, self._only, self._heard, unicast)
            except (OSError, RuntimeError) as error:
                if not unicast:
                    self._observer.no_mdns(getattr(error, "strerror", None) or str(error))
            else:
                self._discoveries.append(discovery)
                await discovery.start(own)

    async def _close(self, goodbye: bool) -> None:
        while self._discoveries:
            await self._discoveries.pop().close(goodbye)

    async def _until_change(self, found: tuple[Interface, ...]) -> tuple[Interface, ...]:
        """Sleep can end multicast memberships and keep the addresses, so it counts as a change."""
        for polls in count(1):
            # The monotonic clock stops during sleep. A wall clock that is set costs one restart.
            before = time.time()
            await asyncio.sleep(POLL_SECONDS)
            latest = await _off_the_loop(lambda: interfaces(self._only))
            slept = time.time() - before > POLL_SECONDS + _SLEPT_SECONDS
            if slept or latest != found or (not self._discoveries and polls >= _RETRY_POLLS):
                break
            # Wi-Fi loses much of its multicast, and two halves of a table may never have met.
            if (
                polls == 1
                or polls % (_ALONE_POLLS if self._observer.alone else _SETTLED_POLLS) == 0
            ):
                for discovery in self._discoveries:
                    discovery.announce() if self._beacon else discovery.ask()
        return latest

    def _heard(self, advert: Advert) -> None:
        beacon = self._beacon
        if beacon and (advert.table != beacon.table or advert.key == beacon.key):
            return
        known = self._counters.get(advert.instance, 0)
        if advert.counter < known:
            return
        self._counters[advert.instance] = advert.counter
        if len(self._counters) > _REMEMBERED:
            del self._counters[next(iter(self._counters))]
        if beacon and advert.counter > known:
            # The newcomer's firewall may leave the dialling to it.
            for discovery in self._discoveries:
                discovery.announce()
        self._observer.heard(advert)


async def _off_the_loop(scan: Callable[[], tuple[Interface, ...]]) -> tuple[Interface, ...]:
    """Windows can take a tenth of a second to list its adapters."""
    return await asyncio.to_thread(scan) if sys.platform == "win32" else scan()
