"""One running peer, as a front end sees it.

The peer has a thread and an event loop of its own, and never waits for the front end's. So nothing
that a front end does, be it a drawing, an import, or a write to a terminal or a file, can hold up
a heartbeat. Events cross over together with the status that they led to.
"""

from __future__ import annotations

import asyncio
import logging
import threading
from collections.abc import Callable

from aquarius_lan import loop
from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.net.api.commands import Command
from aquarius_lan.net.api.events import Event
from aquarius_lan.net.api.network import Network
from aquarius_lan.net.api.options import Options
from aquarius_lan.net.api.status import Status
from aquarius_lan.runtime.driver import Driver

__all__ = ["Network", "Session"]

_log = logging.getLogger(__name__)


class Session:
    """Call it on one event loop's thread. The listener and `on_change` are called there too."""

    def __init__(
        self, options: Options, network: Network | None, listener: Callable[[Event], None]
    ) -> None:
        """`network` is None for solo. With `join`, an empty table name takes the one there."""
        self.on_change: Callable[[], None] | None = None
        """Called when `status()` or `address` may show something new."""
        self._listener = listener
        self._driver = Driver(options, network)
        self._news = self._driver.take_news()

    @property
    def address(self) -> str | None:
        """This laptop's best `HOST:PORT`. None for solo, and until the port is open."""
        return self._news.address

    @property
    def join_addresses(self) -> tuple[str, ...] | None:
        """Those that a friend could use, the likeliest first. None where `address` is."""
        return self._news.join_addresses

    def status(self) -> Status:
        return self._news.status

    def command(self, command: Command) -> None:
        """Raises a `Refusal`, and then nothing has changed."""
        try:
            self._news = self._news._replace(status=self._driver.command(command))
        except Refusal as refusal:
            _log.info("refused %s: %s", type(command).__name__, refusal.code)
            raise

    async def run(self) -> None:
        """Until after `Closed`. Cancelling it leaves a game that can be resumed.

        Raises a `Refusal` if the network cannot be used as asked.
        """
        here = asyncio.get_running_loop()
        woken = asyncio.Event()
        ended: asyncio.Future[BaseException | None] = here.create_future()
        ended.add_done_callback(lambda _: woken.set())

        async def drive() -> None:
            asyncio.get_running_loop().set_exception_handler(
                lambda _, fault: loop.call_on(here, here.call_exception_handler, fault)
            )
            await self._driver.run(lambda: loop.call_on(here, woken.set))

        def serve() -> None:
            try:
                loop.run(drive())
            except BaseException as error:  # noqa: BLE001 - raised again below.
                loop.call_on(here, ended.set_result, error)
            else:
                loop.call_on(here, ended.set_result, None)

        threading.Thread(target=serve, name="node", daemon=True).start()
        try:
            while not ended.done():
                await woken.wait()
                woken.clear()
                self._deliver()
        finally:
            self._driver.stop()
            if error := await asyncio.shield(ended):
                raise error

    def _deliver(self) -> None:
        self._news = self._driver.take_news()
        for event in self._news.events:
            self._listener(event)
        if self.on_change is not None:
            self.on_change()
