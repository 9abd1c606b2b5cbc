"""Seats for browsers, as the hub knows them. They cost nothing until they are wanted."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from typing import Protocol

from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.net.api.carrying import Carrying
from aquarius_lan.net.api.codes import CommandError
from aquarius_lan.ui.text.refusals import ScreenError


class SiteLike(Protocol):
    @property
    def link(self) -> str | None:
        """The invitation's whole URL, while it admits people."""

    @property
    def other_hosts(self) -> tuple[str, ...]:
        """This laptop's further addresses, which the link could hold instead."""

    @property
    def asked_for(self) -> tuple[str, ...]:
        """The names of the guests whose places new devices ask for."""

    def invite(self, on: bool, host: str | None = None) -> None:
        """Raises `Refusal`."""

    def give(self, name: str) -> None:
        """Agree to a guest's request for a new device. Raises `Refusal`."""

    def sent_away(self, seat_id: str) -> None:
        """The operator has removed this guest, who is to be told."""

    def wake(self) -> None:
        """Guests may be about to come from another laptop, or have come."""

    async def run(self) -> None:
        """Until it is cancelled."""


class Invitations:
    def __init__(self) -> None:
        self.build: Callable[[], SiteLike] | None = None
        """None at a table that cannot invite, such as the tutorial's."""
        self.on_start: Callable[[], None] | None = None
        """Called once, when the session has said which guests and links the last run left."""
        self._started = False
        self._site: SiteLike | None = None
        self._built = asyncio.Event()
        self._carrying = Carrying()

    @property
    def link(self) -> str | None:
        return self._site.link if self._site else None

    @property
    def other_hosts(self) -> tuple[str, ...]:
        return self._site.other_hosts if self._site and self._site.link else ()

    @property
    def asked_for(self) -> tuple[str, ...]:
        return self._site.asked_for if self._site else ()

    def start(self) -> None:
        if not self._started:
            self._started = True
            if self.on_start:
                self.on_start()

    def follow(self, carrying: Carrying) -> None:
        """Get ready to take the guests of any other laptop, which may leave at any time."""
        if carrying == self._carrying or not (self._started and self.build):
            return
        self._carrying = carrying
        if self._site or carrying.guests_nearby or carrying.expecting:
            self.site().wake()

    def sent_away(self, seat_id: str) -> None:
        if self._site:
            self._site.sent_away(seat_id)

    def site(self) -> SiteLike:
        if self._site is None:
            if self.build is None:
                raise Refusal(ScreenError.ONLY_WITH_SEAT)
            if not self._started:
                raise Refusal(CommandError.NO_GAME)
            self._site = self.build()
            self._built.set()
        return self._site

    async def run(self) -> None:
        await self._built.wait()
        await self.site().run()
