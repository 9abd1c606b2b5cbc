"""Keeps mDNS going while the laptop changes networks or sleeps.

The announcer sends packets unasked only from its start, and again from each change of the network,
at intervals that double each time (RFC 6762, sections 5.2 and 8.3). The long intervals do not delay
a meeting, because a laptop that starts later announces itself and asks at once.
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
"""The range of seconds to wait after the network changes.

Every laptop may see the change in the same instant, and they should not all send at once.
"""


@dataclass(frozen=True)
class OwnAdvert:
    """What this laptop advertises, apart from its addresses, which may change."""

    key: bytes
    table: bytes
    port: int


class Observer(Protocol):
    def heard(self, advert: Advert) -> None: ...
    def moved(self, found: tuple[Interface, ...]) -> None: ...
    def no_mdns(self, reason: str) -> None: ...


class Announcer:
    """Tells `observer` of the adverts that it hears, and sends `own_advert` if there is one."""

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
        """The seconds from our first question to the first direct answer.

        That answer may be to a later question, so this is never less than the true round trip.
        """

    async def run(self) -> None:
        """Run mDNS, and restart it whenever the network changes, until the task is cancelled."""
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
        """Give the observer this key's advert again, since its laptop will not repeat it
        unasked.
        """
        for advert in self._adverts.values():
            if advert.key == key and any(one.lists(advert) for one in self._discoveries):
                self._observer.heard(advert)

    async def _open(self, found: tuple[Interface, ...]) -> None:
        self._counter += 1
        own = None
        if (own_advert := self._own_advert) and (hosts := advertised(found)):
            addresses = tuple(Address.of(host, own_advert.port) for host in hosts)
            own = Advert(self._instance, own_advert.key, own_advert.table, self._counter, addresses)
        # If we have an advert, the laptops that hear it dial us at once. If we have none, we depend
        # on their answers. We then ask for direct ones too, because a multicast answer may be held
        # back for over a second.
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
        """Wait until this laptop's addresses change, and return the new ones.

        Waking from sleep counts as a change, because sleep can end our multicast memberships while
        the addresses stay the same.
        """
        for polls in count(1):
            # We detect sleep with the wall clock, because the monotonic clock stops during it. If
            # someone sets the wall clock, that costs only one needless restart of mDNS.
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
    """Run the scan, in a thread on Windows, where listing the adapters can take a tenth of a
    second.
    """
    return await asyncio.to_thread(scan) if sys.platform == "win32" else scan()
