"""The copies of urgent messages. A cable that holds its bytes back stands for a lost TCP packet."""

import asyncio
import os
import socket
from contextlib import asynccontextmanager

import pytest

from aquarius_lan.net.protocol import limits
from aquarius_lan.runtime.transport import datagrams, listener
from tests.runtime.kit import HOST, Cable, End, on_loop, until


class HeldCable(Cable):
    def __init__(self, port):
        super().__init__(port)
        self.flowing = asyncio.Event()
        self.flowing.set()

    async def _copy(self, reader, writer):
        while data := await reader.read(1 << 16):
            await self.flowing.wait()
            writer.write(data)
        writer.write_eof()


class Pair:
    """Ada sends to Tobin. The test catches her datagrams, and decides which of them arrive."""

    def __init__(self, ada, tobin, cable):
        self.ada, self.tobin, self.cable = ada, tobin, cable
        self.caught = []
        ada.transport._datagrams.send = lambda some, _: self.caught.extend(some)

    @property
    def inbox(self):
        return [data for _, data in self.tobin.inbox]

    async def catch(self, data):
        count = len(self.caught)
        self.ada.transport.send(self.tobin.key, data, urgent=True)
        await until(lambda: len(self.caught) > count)
        return list(dict.fromkeys(self.caught[count:]))

    async def pass_on(self, some):
        """Returns once Tobin has read them all."""
        with socket.socket(type=socket.SOCK_DGRAM) as udp:
            for datagram in some:
                udp.sendto(datagram, (HOST, self.tobin.port))
                await asyncio.sleep(0)
        await until(lambda: not has_unread(self.tobin.transport._datagrams._socket))

    async def flow(self):
        self.cable.flowing.set()
        await self.ada.tell(self.tobin, b"last")


def has_unread(udp):
    try:
        udp.recv(1 << 16, socket.MSG_PEEK)
    except BlockingIOError:
        return False
    return True


@asynccontextmanager
async def held_up():
    async with End() as ada, End() as tobin, HeldCable(tobin.port) as cable:
        await ada.reach(tobin, cable.address)
        await asyncio.gather(ada.tell(tobin), tobin.tell(ada))
        ada.inbox.clear()
        tobin.inbox.clear()
        cable.flowing.clear()
        try:
            yield ada, tobin, cable
        finally:
            cable.flowing.set()


@pytest.fixture
def one_copy(monkeypatch):
    monkeypatch.setattr(datagrams, "COPIES", (0,))


@on_loop
async def test_urgent_messages_overtake_a_held_connection_and_arrive_once():
    urgent = [b"vote", os.urandom(datagrams.PIECE_BYTES), os.urandom(limits.COPIED_BYTES)]
    too_long = os.urandom(limits.COPIED_BYTES + 1)
    async with held_up() as (ada, tobin, cable):
        for sender, receiver in (ada, tobin), (tobin, ada):
            sender.transport.send(receiver.key, b"plain")
            for data in too_long, *urgent:
                sender.transport.send(receiver.key, data, urgent=True)
        await until(lambda: len(ada.inbox) == len(tobin.inbox) == len(urgent))
        cable.flowing.set()
        await asyncio.gather(ada.tell(tobin, b"last"), tobin.tell(ada, b"last"))
        for end in ada, tobin:
            assert [data for _, data in end.inbox] == [*urgent, b"plain", too_long, b"last"]


@on_loop
async def test_a_datagram_is_sealed_and_can_be_neither_changed_nor_replayed(one_copy):
    async with held_up() as ends:
        pair = Pair(*ends)
        [real] = await pair.catch(b"my goal is Fire")
        assert b"my goal" not in real
        changed = [real[:at] + bytes([real[at] ^ 2]) + real[at + 1 :] for at in range(len(real))]
        await pair.pass_on([*changed, *(real[:at] for at in range(len(real))), real + bytes(2000)])
        assert not pair.inbox
        await pair.pass_on([real, real])
        assert pair.inbox == [b"my goal is Fire"]
        await pair.flow()
        await pair.pass_on([real])
        assert pair.inbox == [b"my goal is Fire", b"last"]


@on_loop
async def test_a_datagram_is_void_once_its_connection_has_closed(one_copy):
    async with held_up() as ends:
        pair = Pair(*ends)
        caught = await pair.catch(b"old")
        for connection in list(pair.tobin.transport._connections):
            connection.close()
        assert not pair.tobin.transport._datagrams.lanes
        await pair.tobin.reach(pair.ada)
        await pair.pass_on(caught)
        assert not pair.inbox


@on_loop
async def test_pieces_may_come_in_any_order_and_the_connection_makes_up_for_a_lost_one(one_copy):
    whole, torn = os.urandom(3000), os.urandom(3000)
    async with held_up() as ends:
        pair = Pair(*ends)
        await pair.pass_on((await pair.catch(torn))[1:])
        await pair.pass_on((await pair.catch(whole))[::-1])
        assert pair.inbox == [whole]
        await pair.flow()
        assert pair.inbox == [whole, torn, b"last"]


@on_loop
async def test_a_sender_cannot_make_a_lane_hold_more_than_its_limits(one_copy, monkeypatch):
    monkeypatch.setattr(datagrams, "AHEAD", 12)
    monkeypatch.setattr(limits, "COPIED_BYTES", 4096)
    async with held_up() as ends:
        pair = Pair(*ends)
        [lane] = pair.tobin.transport._datagrams.lanes.values()
        with monkeypatch.context() as patch:
            patch.setattr(limits, "COPIED_BYTES", 2 * limits.COPIED_BYTES)
            too_long = await pair.catch(bytes(limits.COPIED_BYTES // 2 + datagrams.PIECE_BYTES))
        await pair.pass_on(too_long)
        for _ in range(10):
            await pair.pass_on((await pair.catch(bytes(datagrams.PIECE_BYTES + 1)))[1:])
        assert len(lane._pieces) == datagrams._UNFINISHED
        for word in b"near", b"too far ahead":
            await pair.pass_on(await pair.catch(word))
        assert pair.inbox == [b"near"]


@on_loop
async def test_a_short_datagram_does_not_hide_a_long_message_from_the_limits(one_copy):
    async with held_up() as ends:
        pair = Pair(*ends)
        [lane] = pair.ada.transport._datagrams.lanes.values()
        pair.ada.transport.send(pair.tobin.key, bytes(100_000))
        lane._sent -= 1
        lane.sent(b"short", urgent=True)
        await pair.pass_on(await until(lambda: pair.caught))
        await pair.flow()
        assert pair.inbox == [b"short", bytes(100_000), b"last"]


@on_loop
async def test_only_so_much_is_copied(one_copy):
    async with held_up() as ends:
        pair, loop = Pair(*ends), asyncio.get_running_loop()
        began = loop.time()
        for _ in range(500):
            pair.ada.transport.send(pair.tobin.key, bytes(1000), urgent=True)
        allowed = limits.COPIED_BYTES_PER_SECOND * (1 + loop.time() - began)
        await pair.flow()
        assert limits.COPIED_BYTES_PER_SECOND // 1000 <= len(pair.caught) <= allowed / 1000
        assert len(pair.inbox) == 501


@on_loop
async def test_a_laptop_that_is_not_admitted_is_offered_no_lane():
    async with End(keeps=False) as ada, End() as tobin:
        await tobin.reach(ada)
        await ada.tell(tobin)
        assert not ada.transport._datagrams.lanes and tobin.transport._datagrams.lanes


@on_loop
async def test_a_laptop_whose_udp_port_is_taken_does_without(monkeypatch):
    with listener.listen(HOST, None) as listening, listener.udp_beside(listening):
        with monkeypatch.context() as patch:
            patch.setattr(listener, "listen", lambda *_: listening)
            ada = End()
        async with ada, End() as tobin:
            await ada.reach(tobin)
            for sender, receiver in (ada, tobin), (tobin, ada):
                await receiver.tell(sender)
                sender.transport.send(receiver.key, b"vote", urgent=True)
                await until(lambda: (sender.key, b"vote") in receiver.inbox)  # noqa: B023
            assert ada.transport._datagrams is None
