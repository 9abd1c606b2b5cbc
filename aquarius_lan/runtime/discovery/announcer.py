"""Keeping mDNS going while the laptop roams and sleeps.

It speaks unasked only at its start and after its network has changed, at doubling intervals
(RFC 6762, sections 5.2 and 8.3). Meeting does not wait for that: whoever comes later speaks first.
"""

from __future__ import annotations

import asyncio
import random
import secrets
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count, product
from typing import Protocol

from aquarius_lan.bounds import forget_oldest
from aquarius_lan.net.api.address import Address
from aquarius_lan.runtime.discovery.mdns import Advert, Discovery, by_version
from aquarius_lan.runtime.transport.interfaces import Interface, advertised, interfaces

POLL_SECONDS = 1.0
_SLEPT_SECONDS = 3.0
_REMEMBERED = 512
_RETRY_POLLS = 10
FIRST_GAP = 1.0
_LONGEST_GAP = 3600.0
_ANNOUNCEMENTS = 8
_SPREAD = (0.02, 0.12)
"""Seconds to wait after a change of the network, which every laptop may see in the same instant."""


@dataclass(frozen=True)
class OwnAdvert:
    """What this peer advertises, at whichever addresses it has."""

    key: bytes
    table: bytes
    port: int


class Observer(Protocol):
    def heard(self, advert: Advert) -> None: ...
    def moved(self, found: tuple[Interface, ...]) -> None: ...
    def no_mdns(self, reason: str) -> None: ...


class Announcer:
    def __init__(
        self, only: str | None, observer: Observer, own_advert: OwnAdvert | None = None
    ) -> None:
        self._only = only
        self._observer = observer
        self._own_advert = own_advert
        self._instance = secrets.token_hex(8)
        self._counter = 0
        self._adverts: dict[str, Advert] = {}
        self._discoveries: list[Discovery] = []
        self._asked = 0.0
        self.round_trip: float | None = None
        """From the first question to the first direct answer, so never less than the true one."""

    async def run(self) -> None:
        """Until cancelled."""
        found = interfaces(self._only)
        try:
            while True:
                self._observer.moved(found)
                await self._open(found)
                speaking = asyncio.create_task(self._speak())
                try:
                    found = await self._until_change(found)
                finally:
                    speaking.cancel()
                await self._close(goodbye=False)
                await asyncio.sleep(random.uniform(*_SPREAD))
        finally:
            await self._close(goodbye=True)

    def recall(self, key: bytes) -> None:
        """Tell the observer again where this key is said to be. Its laptop will not repeat that."""
        for advert in self._adverts.values():
            if advert.key == key and any(one.lists(advert) for one in self._discoveries):
                self._observer.heard(advert)

    async def _open(self, found: tuple[Interface, ...]) -> None:
        self._counter += 1
        own = None
        if (own_advert := self._own_advert) and (hosts := advertised(found)):
            addresses = tuple(Address.of(host, own_advert.port) for host in hosts)
            own = Advert(self._instance, own_advert.key, own_advert.table, self._counter, addresses)
        # Those who hear an advert dial it at once. With none to send, ask for direct answers too:
        # a multicast one may be held back for over a second.
        versions = by_version(found)
        for some, unicast in product(versions, (False,) if own else (False, True)):
            try:
                await self._start(some, own, unicast)
            except (OSError, RuntimeError) as error:
                if some is versions[0] and not unicast:
                    self._observer.no_mdns(getattr(error, "strerror", None) or str(error))

    async def _speak(self) -> None:
        loop = asyncio.get_running_loop()
        self._asked, self.round_trip = loop.time(), None
        gap = FIRST_GAP
        for spoken in count():
            for discovery in self._discoveries:
                if spoken < _ANNOUNCEMENTS:
                    discovery.announce()
                discovery.ask()
            before = loop.time()
            await asyncio.sleep(gap)
            gap = min(2 * (loop.time() - before), _LONGEST_GAP)

    async def _start(self, found: tuple[Interface, ...], own: Advert | None, unicast: bool) -> None:
        discovery = Discovery(
            found, self._only, self._answered if unicast else self._heard, unicast
        )
        self._discoveries.append(discovery)
        try:
            await discovery.start(own)
        except TimeoutError:
            await self._discoveries.pop().close(goodbye=False)
            raise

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
        return latest

    def _answered(self, advert: Advert) -> None:
        if self.round_trip is None:
            self.round_trip = asyncio.get_running_loop().time() - self._asked
        self._heard(advert)

    def _heard(self, advert: Advert) -> None:
        own_advert = self._own_advert
        if own_advert and (advert.table != own_advert.table or advert.key == own_advert.key):
            return
        if advert.counter < self._adverts.get(advert.instance, advert).counter:
            return
        self._adverts[advert.instance] = advert
        forget_oldest(self._adverts, keep=_REMEMBERED)
        self._observer.heard(advert)


async def _off_the_loop(scan: Callable[[], tuple[Interface, ...]]) -> tuple[Interface, ...]:
    """Windows can take a tenth of a second to list its adapters."""
    return await asyncio.to_thread(scan) if sys.platform == "win32" else scan()
