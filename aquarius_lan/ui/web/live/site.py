"""This laptop's pages: the guests' behind the invitation, and the operator's own on loopback."""

from __future__ import annotations

import asyncio
import math
import secrets
import socket
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum
from functools import partial

from msgspec.structs import replace

from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.net.api import commands, events
from aquarius_lan.net.api.address import Address
from aquarius_lan.net.api.options import Options
from aquarius_lan.net.api.reception import Link, Reception
from aquarius_lan.ui.control.hub import Hub
from aquarius_lan.ui.control.viewer import Viewer
from aquarius_lan.ui.i18n import LANGUAGES, speaking
from aquarius_lan.ui.text.refusals import PageError, ScreenError
from aquarius_lan.ui.text.web_codes import WebNotice
from aquarius_lan.ui.web.live import assets, links, onward
from aquarius_lan.ui.web.live.attendance import Attendance
from aquarius_lan.ui.web.live.channel import Channel
from aquarius_lan.ui.web.live.connection import Admit, PageConnection
from aquarius_lan.ui.web.live.files import Files
from aquarius_lan.ui.web.live.guests import Guests, Visitor
from aquarius_lan.ui.web.live.memory import Memory
from aquarius_lan.ui.web.live.requests import HelloRequest, Requests, hello_in
from aquarius_lan.ui.web.live.server import LOOPBACK, Server, listen
from aquarius_lan.ui.web.live.state import PageState
from aquarius_lan.ui.web.live.televisions import Televisions

_ROUND_SECONDS = 0.5
_PAGES_FIRST_SECONDS = 0.05
"""A round would hold up the move that is on its way to the pages."""
_GOODBYE_SECONDS = 0.3
_PLAN_SECONDS = 10
"""How often a laptop that serves nobody yet looks whether its address has changed."""


_PORTS = range(20_000, 30_000)
"""Below those that systems hand to outgoing connections, so it is still free at a restart."""
_TRIES = 20


def _renewed(port: int | None) -> Link | None:
    """A new night's link has last night's port, for which browsers keep their tokens."""
    return Link(port, links.new_secret()) if port else None


def _open_link(host: str, last: Link | None, port: int | None) -> tuple[socket.socket, Link]:
    """On `port`, or else where `last` was, or else anywhere. Raises `Refusal`."""
    if not assets.has_library():
        raise Refusal(ScreenError.NO_LIBRARY)
    spares = (secrets.choice(_PORTS) for _ in range(_TRIES))
    *firsts, final = [port] if port else [*([last.port] if last else []), *spares]
    secret = last.secret if last else links.new_secret()
    for candidate in firsts:
        with suppress(OSError):
            return listen(host, candidate), Link(candidate, secret)
    try:
        return listen(host, final), Link(final, secret)
    except OSError as error:
        reason = error.strerror or str(error)
        raise Refusal(ScreenError.CANNOT_INVITE, port=final, reason=reason) from None


@dataclass(frozen=True)
class Reach:
    """Where guests can reach this laptop."""

    hosts: Callable[[], tuple[str, ...]]
    """The addresses that the link could hold just now, the likeliest first."""
    interface: str | None = None
    """None listens on all."""
    port: int | None = None
    """None takes the last one used, so that browsers find what they have stored."""


class Site:
    """It is made once the session has a status, which holds what the last run left."""

    def __init__(self, hub: Hub, reach: Reach, options: Options) -> None:
        self._hub = hub
        self._reach = reach
        self._host = ""
        self._chosen_host: str | None = None
        self.other_hosts: tuple[str, ...] = ()
        self._listeners: dict[Admit, tuple[socket.socket, Link]] = {}
        self._serving: dict[Admit, asyncio.Task[None]] = {}
        self._due = asyncio.Event()
        self._operator = Visitor(Viewer(hub, operator=True))
        self._screen = Visitor(Viewer(hub))
        self._screen.viewer.listeners.append(self._hear)
        self._memory = memory = Memory(self._operator.viewer, self._tell)
        book, reception = memory.book(), hub.status.reception
        if reception is None:
            memory.used = book.old_invitation(hub.status.table, (options.name, self._laptop()))
        if memory.used:
            # The secrets of those links have travelled in clear text.
            old = book.reception_of(memory.used, options.fresh)
            renewed = [link and _renewed(link.port) for link in (old.guests_link, old.own_link)]
            reception = replace(old, guests_link=renewed[0], own_link=renewed[1])
        self._reception = reception or Reception()
        self._ports = book.guests_port, book.own_port
        self._attendance = Attendance(self._reception.sat_out, self._keep, self._tell)
        self._guests = Guests(
            hub, self._operator.viewer, lambda: memory.book().guests, self._keep, self._tell
        )
        self._guests.restore(self._reception)
        if memory.used:
            self._guests.seat_again(self._reception.guests)
        self._returning = any(self._guests)
        self._televisions = Televisions(hub, self._reception.televisions)
        """Those that watch by the guests' link. `_screen` watches by the operator's."""
        self._requests = Requests(self._guests)
        self._door = commands.SetDoor(None)
        self._planned_at = -math.inf
        self._open_tables: Sequence[str] = ()
        self._pages: list[PageConnection] = []
        self._files = Files(self._operator.viewer)

    @property
    def link(self) -> str | None:
        link = self._reception.guests_link
        return links.url(self._host, link) if link and self._guests.open else None

    @property
    def asked_for(self) -> tuple[str, ...]:
        return tuple(guest.asks_for for guest in self._guests if guest.asks_for)

    def invite(self, on: bool, host: str | None = None) -> None:
        if on:
            self._serve_guests(host)
        self._guests.open = on
        self._keep()
        if on:
            self._tell(WebNotice.INVITED, address=self.link)
        else:
            for guest in self._guests:
                if not guest.present:
                    guest.dismiss(Refusal(PageError.NOT_INVITED))
            self._tell(WebNotice.INVITATION_OFF)

    def begin(self, by_flag: bool) -> None:
        """At the start, the invitation is as the last run left it. Raises `Refusal`.

        `by_flag` is `--web`. It opens the invitation, unless the last run had that flag too and
        its operator has since typed `invite off`.
        """
        last = self._reception
        self._reception = replace(last, by_flag=by_flag)
        # Without the old link, the guests of a resumed game need a new one to ask for their seats.
        if (
            last.open
            or (by_flag and not last.by_flag)
            or (self._returning and not last.guests_link)
        ):
            self.invite(True)
        elif self._returning or by_flag or last.televisions:
            self._serve_guests()

    def _serve_guests(self, chosen: str | None = None) -> None:
        """An address that was once chosen stays while the laptop has it. Raises `Refusal`."""
        if not (hosts := self._reach.hosts()):
            raise Refusal(ScreenError.NO_NETWORK)
        if chosen and chosen not in hosts:
            raise Refusal(ScreenError.NOT_OWN_ADDRESS, address=chosen, choices=", ".join(hosts))
        self._chosen_host = chosen or self._chosen_host
        host = next((one for one in hosts if one == self._chosen_host), hosts[0])
        if Address.of(host, 0).needs_scope:
            raise Refusal(ScreenError.LINK_LOCAL)
        self._host, self.other_hosts = host, tuple(one for one in hosts if one != host)
        if self._admit not in self._listeners:
            last = self._reception.guests_link or _renewed(self._ports[0])
            link = self._listen(
                self._admit, host if self._reach.interface else "", last, self._reach.port
            )
            self._reception = replace(self._reception, guests_link=link)

    def serve_operator(
        self,
        unnamed: bool = False,
        open_tables: Callable[[], Sequence[str]] = tuple,
        newcomer: bool = False,
    ) -> str:
        """Returns the link to the laptop's own seat. Raises `Refusal`."""
        self._operator.unnamed, self._operator.viewer.open_tables = unnamed, open_tables
        self._operator.newcomer = newcomer
        last = self._reception.own_link or _renewed(self._ports[1])
        link = self._listen(self._admit_operator, LOOPBACK, last, None)
        self._reception = replace(self._reception, own_link=link)
        self._keep()
        self._tell(WebNotice.OWN_PAGE, address=links.url(LOOPBACK, link))
        return links.url(LOOPBACK, link)

    def give(self, name: str) -> None:
        self._guests.give(name)
        self._due.set()

    def sent_away(self, seat_id: str) -> None:
        self._guests.sent_away(seat_id)
        self._keep()

    def wake(self) -> None:
        self._due.set()

    def _hear(self, event: events.Event) -> None:
        if isinstance(event, events.TurnBegan):
            asyncio.get_running_loop().call_later(_PAGES_FIRST_SECONDS, self._due.set)
        elif not isinstance(event, events.Played | events.Moved):
            self._due.set()

    async def run(self) -> None:
        try:
            while True:
                self._due.clear()
                self._go_round()
                with suppress(TimeoutError):
                    async with asyncio.timeout(_ROUND_SECONDS):
                        await self._due.wait()
        finally:
            await self._close()

    def _go_round(self) -> None:
        self._guests.receive(self._hub.status.carrying.arrivals)
        self._tend_door()
        if (tables := self._operator.viewer.open_tables()) != self._open_tables:
            self._open_tables = tables  # The hub knows of no other table, so it reports no change.
            self._operator.wake()
        self._attendance.take(self._guests, time.monotonic())
        self._guests.refresh()
        self._keep()
        for admit, (listener, link) in self._listeners.items():
            if admit not in self._serving:
                server = Server(
                    link.secret, partial(self._converse, admit), partial(self._answer, admit)
                )
                self._serving[admit] = asyncio.create_task(server.serve(listener))

    def _tend_door(self) -> None:
        """Tell the table where this laptop would take guests, and serve once some are to come."""
        carrying, serving = self._hub.status.carrying, self._admit in self._listeners
        door = self._door
        try:
            if not serving and (carrying.expecting or carrying.arrivals):
                self._serve_guests()
            if self._admit in self._listeners:
                port = self._listeners[self._admit][1].port
                door = commands.SetDoor(Address.of(self._host, port), open=True)
            elif carrying.guests_nearby and assets.has_library():
                door = commands.SetDoor(self._planned_door())
        except Refusal:
            door = commands.SetDoor(None)
        if door != self._door:
            with suppress(Refusal):  # The session refuses while its disk is full.
                self._operator.viewer.command(door)
                self._door = door

    def _planned_door(self) -> Address | None:
        """Choose the link before anything listens, so that a page can learn it before it sleeps."""
        if self._reception.guests_link is None:
            link = _renewed(self._ports[0] or secrets.choice(_PORTS))
            self._reception = replace(self._reception, guests_link=link)
        now = time.monotonic()
        if now - self._planned_at < _PLAN_SECONDS or not (link := self._reception.guests_link):
            return self._door.address
        self._planned_at = now
        doors = [Address.of(host, self._reach.port or link.port) for host in self._reach.hosts()]
        return doors[0] if doors and not doors[0].needs_scope else None

    def _answer(self, admit: Admit, question: str) -> bytes | None:
        arrivals = self._hub.status.carrying.arrivals if admit == self._admit else ()
        self._guests.receive(arrivals)
        secret = self._listeners[admit][1].secret
        return onward.answer(question, (one.token for one in arrivals), secret)

    def _keep(self) -> None:
        self._reception = replace(
            self._reception,
            open=self._guests.open,
            guests=self._guests.known,
            sat_out=tuple(sorted(self._attendance.sat_out)),
            removed=self._guests.removed,
            televisions=self._televisions.known,
        )
        arrivals = self._hub.status.carrying.arrivals
        self._memory.keep(self._reception, [one.secret for one in arrivals if one.lent])

    async def _close(self) -> None:
        self._guests.refresh()
        self._keep()
        visitors = [self._operator, self._screen, *self._televisions, *self._guests]
        for visitor in visitors:
            visitor.dismiss(Refusal(PageError.CLOSED))
        with suppress(TimeoutError):
            async with asyncio.timeout(_GOODBYE_SECONDS):
                while any(visitor.pages for visitor in visitors):
                    await asyncio.sleep(0.01)
        for task in self._serving.values():
            task.cancel()
        await asyncio.gather(*self._serving.values(), return_exceptions=True)
        for listener, _link in self._listeners.values():
            listener.close()
        await self._memory.close()

    def _listen(self, admit: Admit, host: str, last: Link | None, port: int | None) -> Link:
        _listener, link = self._listeners[admit] = _open_link(host, last, port)
        if last and last.port != link.port and not port and self._returning:
            self._tell(WebNotice.PORT_CHANGED, port=last.port)
        self._due.set()
        return link

    async def _converse(self, admit: Admit, channel: Channel) -> None:
        hello = hello_in(await channel.receive())
        asked = hello and hello.language
        with speaking(asked if asked in LANGUAGES else channel.language):
            if hello and hello.file is not None:
                await self._files.send(hello.file, channel)
                return
            state = partial(
                PageState,
                guests=self._guests,
                laptop=self._laptop,
                carrying=lambda: self._hub.status.carrying,
            )
            page = PageConnection(channel, self._requests)
            try:
                await page.run(hello, admit, state, self._pages)
            finally:
                self._due.set()

    def _admit(self, hello: HelloRequest, address: str) -> tuple[Visitor, str | None]:
        self._due.set()
        if hello.screen:
            token = hello.token or secrets.token_hex(32)
            return self._televisions.admit(token, invited=self._guests.open), None
        return self._guests.admit(hello.token, hello.once)

    def _admit_operator(self, hello: HelloRequest, _address: str) -> tuple[Visitor, None]:
        return self._screen if hello.screen else self._operator, None

    def _laptop(self) -> str:
        """The name of the person at the laptop."""
        return self._hub.status.seats[0].seat.name

    def _tell(self, code: StrEnum, **details: object) -> None:
        self._hub.tell(events.Notice(code, details))
