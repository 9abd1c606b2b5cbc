"""Transports on loopback, and waiting for what they do."""

import asyncio
import functools
import os
import socket
import time
from contextlib import asynccontextmanager
from pathlib import Path
from types import SimpleNamespace

from aquarius_lan import loop
from aquarius_lan.fair import wire
from aquarius_lan.fair.crypto.keys import Identity
from aquarius_lan.fair.log.charter import Seat
from aquarius_lan.net.api import commands, events
from aquarius_lan.net.api.address import from_texts
from aquarius_lan.net.api.options import Options
from aquarius_lan.net.protocol.links.greeting import GREETING, PROTOCOL_VERSION, Hello, Listing
from aquarius_lan.runtime.discovery.announcer import Announcer, OwnAdvert
from aquarius_lan.runtime.discovery.mdns import table_tag
from aquarius_lan.runtime.session import Session
from aquarius_lan.runtime.transport import interfaces, listener
from aquarius_lan.runtime.transport.links import Transport

HOST = "127.0.0.1"
UNFINISHED_SAMPLE = next(Path(__file__).with_name("unfinished").iterdir())
"""Ada's and Tobin's solo game after three turns, as version 1 saved it."""
SOLO = Options("solo", (Seat("Ada"), Seat("Tobin")), "Ada", solo=True)


def on_loop(test):
    """Runs an async test, and fails it if a callback raised."""

    @functools.wraps(test)
    def run(*args, **kwargs):
        faults = []

        async def main():
            asyncio.get_running_loop().set_exception_handler(lambda _, fault: faults.append(fault))
            await test(*args, **kwargs)

        loop.run(main())
        assert not faults

    return run


async def until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        await asyncio.sleep(0.005)
    return result


def free_port():
    with socket.create_server((HOST, 0)) as listening:
        return listening.getsockname()[1]


def hello(table, players=("Ada",), playing=False, game=b"", private=False, age=0):
    listing = Listing(playing, game, players, "rulebook")
    return Hello(PROTOCOL_VERSION, table, age, bytes(32), bytes(64), private, listing)


class End:
    """One end of any number of links. It keeps them all, unless told otherwise."""

    def __init__(self, identity=None, keeps=True, greeting=None):
        self.identity = identity or Identity(os.urandom(32))
        self.key = self.identity.box_key
        self.keeps = keeps
        self.greeting = greeting
        self.links = set()
        self.changes = []
        self.inbox = []
        listening = listener.listen(HOST, None)
        self.port = listening.getsockname()[1]
        self.address = f"{HOST}:{self.port}"
        self.transport = Transport(self.identity, HOST, self, listening)

    async def __aenter__(self):
        return self

    async def __aexit__(self, *_):
        await self.transport.close()

    def linked(self, link):
        assert link not in self.links
        self.links.add(link)
        self.changes.append("linked")
        if self.keeps:
            self.transport.keep(link)
        if self.greeting:
            self.transport.send(link, GREETING + wire.encode(self.greeting))

    def unlinked(self, link):
        self.links.remove(link)
        self.changes.append("unlinked")

    def received(self, link, data):
        assert link in self.links
        self.inbox.append((link, data))

    async def reach(self, other, *addresses):
        self.transport.dial(other.key, from_texts(addresses or [other.address]))
        await until(lambda: other.key in self.links and self.key in other.links)

    async def tell(self, other, data=b"hello"):
        self.transport.send(other.key, data)
        await until(lambda: (self.key, data) in other.inbox)


class Cable:
    """Forwards TCP to a port, remembers what passed, and can go dead without a word."""

    def __init__(self, port):
        self.port = port
        self.alive = True
        self.seen = b""
        self._writers = []

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._serve, HOST, 0)
        self.address = f"{HOST}:{self._server.sockets[0].getsockname()[1]}"
        return self

    async def __aexit__(self, *_):
        self._server.close()
        for writer in self._writers:
            writer.close()
        await asyncio.sleep(0.01)

    async def _serve(self, reader, writer):
        self._writers.append(writer)
        if self.alive:
            far_reader, far_writer = await asyncio.open_connection(HOST, self.port)
            self._writers.append(far_writer)
            copies = self._copy(reader, far_writer), self._copy(far_reader, writer)
            await asyncio.gather(*copies, return_exceptions=True)

    async def _copy(self, reader, writer):
        while data := await reader.read(1 << 16):
            if self.alive:
                self.seen += data
                writer.write(data)
        if self.alive:
            writer.write_eof()


@asynccontextmanager
async def running(coroutine):
    task = asyncio.create_task(coroutine)
    try:
        yield task
    finally:
        task.cancel()
        await asyncio.wait([task])
        if not task.cancelled():
            task.result()


def advertising(end, table):
    deaf = SimpleNamespace(heard=id, moved=id, no_mdns=id)
    return running(Announcer(HOST, deaf, OwnAdvert(end.key, table_tag(table), end.port)).run())


class RunningPeer:
    def __init__(self, options, network=None):
        self.events = []
        self.session = Session(options, network, self.events.append)

    def seen(self, kind):
        return [event for event in self.events if isinstance(event, kind)]

    def told(self):
        return [notice.code for notice in self.seen(events.Notice)]

    def can_play(self):
        game = self.session.status().game
        return game is not None and game.to_play is not None

    def play(self):
        if self.can_play():
            game = self.session.status().game
            move = game.views[game.to_play].legal_moves()[0]
            self.session.command(commands.Play(game.to_play, move))

    async def play_out(self):
        await until(lambda: self.play() or self.seen(events.Judged))
        return self.seen(events.Judged)[0]


def plug_in(monkeypatch, adapters, down=(), routed=None):
    found = [
        SimpleNamespace(
            nice_name=name,
            index=index,
            ips=[SimpleNamespace(ip=ip, nice_name=name) for at, ip in adapters if at == name],
        )
        for index, name in enumerate(dict(adapters), 1)
    ]
    monkeypatch.setattr(interfaces, "_is_ready", lambda _: True)
    monkeypatch.setattr(interfaces.ifaddr, "get_adapters", lambda: found)
    monkeypatch.setattr(interfaces, "_disconnected", lambda: set(down))
    monkeypatch.setattr(interfaces, "_default_source", lambda: routed)
