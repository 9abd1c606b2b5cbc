"""One running laptop, as a front end sees it.

The node has a thread and an event loop of its own, and never waits for those of the front end. So
nothing that a front end does can delay a heartbeat, whether it draws, imports a module, or writes
to a terminal or a file. Events cross from one thread to the other together with the status that
they led to, so a listener never sees a status that is older than its event.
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

_log = logging.getLogger(__name__)


class Session:
    """Takes a front end's commands, and gives it events and the current status.

    Call all its methods on the thread of one event loop. The listener and `on_change` are called on
    that thread too.
    """

    def __init__(
        self, options: Options, network: Network | None, listener: Callable[[Event], None]
    ) -> None:
        """Prepare a session, which does nothing until `run`.

        `network` is None for solo play. If it has a `join` address and the table's name in
        `options` is empty, we use the name of the table at that address.
        """
        self.on_change: Callable[[], None] | None = None
        """Called whenever `status()` or `address` may have something new to show."""
        self._listener = listener
        self._driver = Driver(options, network)
        self._news = self._driver.take_news()

    @property
    def address(self) -> str | None:
        """This laptop's best `HOST:PORT`. It is None in solo play, and until the port is open."""
        return self._news.address

    @property
    def join_addresses(self) -> tuple[str, ...] | None:
        """The addresses that others could give to `--join`, the likeliest to work first.

        It is None whenever `address` is None.
        """
        return self._news.join_addresses

    def status(self) -> Status:
        return self._news.status

    def command(self, command: Command) -> None:
        """Carry out a command, or raise a `Refusal`, in which case nothing has changed."""
        try:
            self._news = self._news._replace(status=self._driver.command(command))
        except Refusal as refusal:
            _log.info("refused %s: %s", type(command).__name__, refusal.code)
            raise

    async def run(self) -> None:
        """Run until the `Closed` event has been delivered.

        If the task is cancelled, a running game stays on disk and can be resumed. Raises a
        `Refusal` if the network cannot be used as asked.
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
