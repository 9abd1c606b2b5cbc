"""What this laptop remembers of browsers, across a restart and from night to night.

The table's `Reception` is saved by the session, together with the seats. A copy of its guests goes
to `guests.json`, on a thread of its own so that no page waits for the disk.
"""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Collection
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from aquarius_lan import loop
from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.net.api import commands
from aquarius_lan.net.api.reception import Reception
from aquarius_lan.net.api.system_codes import IoNotice
from aquarius_lan.storage import guests as stored
from aquarius_lan.storage.guests import GuestBook, OldInvitation
from aquarius_lan.ui.control.viewer import Viewer
from aquarius_lan.ui.i18n import _
from aquarius_lan.ui.text.web_codes import WebNotice
from aquarius_lan.versioned import Newer

_LAST_WRITE_SECONDS = 3.0


class Memory:
    def __init__(self, operator: Viewer, tell: Callable[..., None]) -> None:
        self.used: OldInvitation | None = None
        """An entry of `guests.json` that this table has taken over, and that can now go."""
        self._operator = operator
        self._tell = tell
        self._writer = loop.Worker("guests")
        self._written: asyncio.Future[None] | None = None
        self._with_peer: Reception | None = None
        self._in_book: Reception | None = None
        self._complained = False

    def book(self) -> GuestBook:
        """As it is now, since another program in this home may have met a guest meanwhile."""
        try:
            return stored.read(self._set_aside)
        except OSError as error:
            self._complain(error)
            return GuestBook()

    def keep(self, reception: Reception, passing: Collection[bytes]) -> None:
        """The `passing` guests play under another laptop's keys. The book leaves them out, so that
        a browser that it knows from an earlier night keeps its own key.
        """
        if reception != self._with_peer:
            with suppress(Refusal):  # The session refuses while its disk is full. We try again.
                self._operator.command(commands.KeepReception(reception))
                self._with_peer = reception
        lasting = tuple(guest for guest in reception.guests if guest.key not in passing)
        reception = replace(reception, guests=lasting)
        if reception != self._in_book:
            self._in_book = reception
            here = asyncio.get_running_loop()
            self._written = self._writer.do(self._write, reception, here)

    async def close(self) -> None:
        self._writer.close()
        if self._written:
            with suppress(TimeoutError):
                async with asyncio.timeout(_LAST_WRITE_SECONDS):
                    await self._written

    def _write(self, reception: Reception, here: asyncio.AbstractEventLoop) -> None:
        try:
            stored.save(reception, lambda at: loop.call_on(here, self._set_aside, at), self.used)
        except OSError as error:
            loop.call_on(here, self._complain, error)

    def _set_aside(self, path: Path) -> None:
        self._tell(IoNotice.FILE_SET_ASIDE, file=stored.path().name, path=str(path))

    def _complain(self, error: OSError) -> None:
        if not self._complained:
            self._complained = True
            newer = isinstance(error, Newer)
            reason = _("a newer version wrote it") if newer else error.strerror or str(error)
            self._tell(WebNotice.GUESTS_NOT_SAVED, path=str(stored.path()), reason=reason)
