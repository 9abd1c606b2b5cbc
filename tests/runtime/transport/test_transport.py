import asyncio
import os
import time
from contextlib import AsyncExitStack

import pytest
import zmq
from zmq.utils import z85

from aquarius_lan.net.api.address import from_texts
from aquarius_lan.net.protocol import limits
from aquarius_lan.runtime.transport import dialler, links
from tests.runtime.kit import HOST, Cable, End, free_port, on_loop, until


class SlowCable(Cable):
    ROUND_TRIP = 0.2

    async def _copy(self, reader, writer):
        later = asyncio.get_running_loop().call_later
        while data := await reader.read(1 << 16):
            later(self.ROUND_TRIP / 2, writer.write, data)
        later(self.ROUND_TRIP / 2, writer.close)


def in_use(end, other):
    return end.transport._links[other.key].connections[-1]


@on_loop
async def test_a_link_that_one_side_opened_carries_both_directions():
    async with End() as ada, End() as tobin:
        await ada.reach(tobin)
        await ada.tell(tobin)
        await tobin.tell(ada)
        assert ada.changes == tobin.changes == ["linked"]


@on_loop
async def test_messages_of_every_size_arrive_whole_and_in_order():
    sizes = [1, 222, 223, 4096, 70_000, limits.MESSAGE_BYTES, limits.MESSAGE_BYTES, *[100] * 3000]
    messages = [os.urandom(size) for size in sizes]
    async with End() as ada, End() as tobin:
        await ada.reach(tobin)
        for round_ in range(1, 4):
            for message in messages:
                ada.transport.send(tobin.key, message)
            await until(lambda: len(tobin.inbox) == round_ * len(messages))  # noqa: B023
        assert [data for _, data in tobin.inbox] == messages * 3


@on_loop
async def test_the_wire_shows_neither_messages_nor_the_callers_key():
    async with End() as ada, End() as tobin, Cable(tobin.port) as cable:
        await ada.reach(tobin, cable.address)
        await ada.tell(tobin, b"my goal is Fire")
        assert b"CURVE" in cable.seen
        assert b"my goal" not in cable.seen and ada.key not in cable.seen


@on_loop
async def test_of_many_addresses_the_one_that_holds_the_key_wins():
    async with End() as ada, End() as tobin, End() as other:
        nobody = f"{HOST}:{free_port()}"
        await ada.reach(tobin, nobody, other.address, ada.address, "nonsense", tobin.address)
        await ada.tell(tobin)
        assert ada.links == {tobin.key} and not other.changes


@on_loop
async def test_two_ends_that_dial_at_once_have_one_link():
    async with End() as ada, End() as tobin:
        await asyncio.gather(ada.reach(tobin), tobin.reach(ada))
        await ada.tell(tobin)
        await tobin.tell(ada)
        assert ada.changes == tobin.changes == ["linked"]


@on_loop
async def test_slow_dials_that_cross_settle_on_one_connection(monkeypatch):
    monkeypatch.setattr(links.Transport, "_needs", lambda *_: True)
    async with (
        End() as ada,
        End() as tobin,
        SlowCable(tobin.port) as there,
        SlowCable(ada.port) as back,
    ):
        ada.transport.dial(tobin.key, from_texts([there.address]))
        tobin.transport.dial(ada.key, from_texts([back.address]))
        for end, other in (ada, tobin), (tobin, ada):
            end.transport.dialler._targets[other.key].due = float("inf")
        ends = [ada.transport, tobin.transport]
        await until(lambda: [c.trusted for end in ends for c in end._connections] == [True] * 4)
        await asyncio.gather(ada.tell(tobin), tobin.tell(ada))
        assert in_use(ada, tobin).outgoing != in_use(tobin, ada).outgoing
        assert ada.changes == tobin.changes == ["linked"]


@on_loop
async def test_a_slow_link_is_given_as_long_as_its_round_trips_need(monkeypatch):
    async with End() as ada, End() as tobin, SlowCable(tobin.port) as cable:
        await ada.reach(tobin, cable.address)
        for connection in in_use(ada, tobin), in_use(tobin, ada):
            assert connection.round_trip > 0.6 * cable.ROUND_TRIP
        monkeypatch.setattr(links, "DEAD_SECONDS", 0)
        for word in b"one", b"two", b"three":
            await ada.tell(tobin, word)
            await tobin.tell(ada, word)
        assert ada.changes == tobin.changes == ["linked"]


@on_loop
async def test_a_dial_that_times_out_is_given_longer_and_then_starts_over(monkeypatch):
    waits, connect = [], dialler.connect

    async def slow(address, interface, seconds):
        waits.append(seconds)
        if len(waits) < 5:
            raise TimeoutError
        return await connect(address, interface, seconds)

    monkeypatch.setattr(dialler, "connect", slow)
    async with End() as ada, End() as tobin:
        await ada.reach(tobin)
    assert waits[:5] == [1, 2, 4, 1, 2]


@on_loop
async def test_a_laptop_that_stood_still_does_not_take_its_links_for_dead(monkeypatch):
    async with End() as ada, End() as tobin:
        await ada.reach(tobin)
        monkeypatch.setattr(links, "DEAD_SECONDS", 1.5)
        monkeypatch.setattr(links, "DEAD_TRIPS", 0)
        await ada.tell(tobin)
        await tobin.tell(ada)
        time.sleep(1.6)  # The stall itself: it holds up the loop of both ends.
        await ada.tell(tobin, b"still there?")
        assert ada.changes == tobin.changes == ["linked"]


@on_loop
async def test_a_half_dead_connection_gives_way_to_a_new_address():
    async with End() as ada, End() as tobin, Cable(tobin.port) as cable:
        await ada.reach(tobin, cable.address)
        cable.alive = False
        ada.transport.dial(tobin.key, from_texts([tobin.address]))

        def both_hear():
            ada.transport.send(tobin.key, b"there?")
            tobin.transport.send(ada.key, b"here")
            return ada.inbox and tobin.inbox

        await until(both_hear)
        assert ada.changes == tobin.changes == ["linked"]


@on_loop
async def test_a_restarted_peer_is_answered_on_its_new_connection():
    async with End() as ada, End() as tobin, Cable(tobin.port) as cable:
        await ada.reach(tobin, cable.address)
        cable.alive = False
        async with End(ada.identity) as ada_again:
            await ada_again.reach(tobin)
            await ada_again.tell(tobin)
            await tobin.tell(ada_again)


@on_loop
async def test_a_link_that_stays_silent_is_given_up(monkeypatch):
    async with End() as ada, End() as tobin, Cable(tobin.port) as cable:
        await ada.reach(tobin, cable.address)
        cable.alive = False
        monkeypatch.setattr(links, "DEAD_SECONDS", 0.3)
        await until(lambda: not ada.links and not tobin.links)
        cable.alive = True
        await until(lambda: ada.links and tobin.links)


@pytest.mark.parametrize("how", ["drop", "close"])
@on_loop
async def test_last_words_arrive_before_the_link_goes(how):
    words = [os.urandom(200_000), b"goodbye"]
    async with End() as tobin, AsyncExitStack() as stack:
        ada = await stack.enter_async_context(End())
        await ada.reach(tobin)
        for word in words:
            ada.transport.send(tobin.key, word)
        if how == "drop":
            ada.transport.drop(tobin.key)
        else:
            await stack.aclose()
        await until(lambda: not tobin.links)
        assert [data for _, data in tobin.inbox] == words


@on_loop
async def test_a_plain_zeromq_client_is_known_by_its_key_not_its_routing_id():
    public, secret = zmq.curve_keypair()
    async with End() as ada, End() as tobin:
        await tobin.reach(ada)
        with zmq.Context() as context, context.socket(zmq.DEALER) as dealer:
            dealer.linger, dealer.routing_id = 0, b"\x01" + tobin.key
            dealer.curve_publickey, dealer.curve_secretkey = public, secret
            dealer.curve_serverkey = z85.encode(ada.key)
            dealer.connect(f"tcp://{ada.address}")
            dealer.send(b"I am Tobin")
            assert await until(lambda: ada.inbox) == [(z85.decode(public), b"I am Tobin")]


@on_loop
async def test_an_offline_end_hangs_up_and_comes_back():
    async with End() as ada, End() as tobin:
        await ada.reach(tobin)
        tobin.transport.set_offline(True)
        await until(lambda: not ada.links)
        tobin.transport.set_offline(False)
        await until(lambda: ada.links and tobin.links)
        await ada.tell(tobin)


@on_loop
async def test_a_key_of_small_order_is_not_dialled():
    async with End() as ada, End() as tobin:
        ada.transport.dial(bytes(32), from_texts([tobin.address]))
        ada.transport.dial(b"short", from_texts([tobin.address]))
        await ada.reach(tobin)
        assert ada.links == {tobin.key}


@on_loop
async def test_links_work_over_the_private_tcp_socket_of_macos_and_windows(monkeypatch):
    monkeypatch.setattr("aquarius_lan.runtime.transport.connection._local_family", lambda: 2)
    async with End() as ada, End() as tobin:
        await ada.reach(tobin)
        await ada.tell(tobin, os.urandom(300_000))
