"""What a stranger can do to a port, and to a peer that dialled the stranger."""

import asyncio
import os
import random
import socket
from contextlib import ExitStack, contextmanager

import pytest
import zmq
from zmq.utils import z85

from aquarius_lan.net.api.address import Address, from_texts
from aquarius_lan.net.protocol import limits
from aquarius_lan.runtime.discovery import probe
from aquarius_lan.runtime.transport import connection, dialler, links, listener
from aquarius_lan.runtime.transport.interfaces import may_dial
from tests.runtime.kit import HOST, Cable, End, free_port, on_loop, until


@contextmanager
def stranger(end, dialled):
    """A plain ZeroMQ socket that called `end`, or that `end` was told to call."""
    public, secret = zmq.curve_keypair()
    with zmq.Context() as context, context.socket(zmq.DEALER) as dealer:
        dealer.linger, dealer.reconnect_ivl, dealer.curve_secretkey = 0, 10**8, secret
        if dialled:
            dealer.curve_server = True
            port = dealer.bind_to_random_port(f"tcp://{HOST}")
            end.transport.dial(z85.decode(public), (Address.of(HOST, port),))
        else:
            dealer.curve_publickey, dealer.curve_serverkey = public, z85.encode(end.key)
            dealer.connect(f"tcp://{end.address}")
        yield dealer


async def link_up(end, dealer):
    await until(lambda: dealer.poll(0, zmq.POLLOUT))
    dealer.send(b"")
    await until(lambda: end.links)


def hung_up(caller):
    caller.setblocking(False)
    try:
        while caller.recv(4096):
            pass
    except BlockingIOError:
        return False
    except ConnectionError:
        pass
    return True


@pytest.fixture
def taken_in(monkeypatch):
    """The size of each piece that libzmq was given from the network."""
    heard = []
    monkeypatch.setattr(connection.Connection, "_heard", lambda _, count: heard.append(count))
    return heard


@pytest.mark.parametrize("dialled", [False, True], ids=["caller", "listener"])
@pytest.mark.parametrize(
    ("kept", "frames"),
    [
        (True, [bytes(limits.MESSAGE_BYTES + 1)]),
        (True, [b"two", b"frames"]),
        (True, [bytes(10_000)] * 1000),
        (True, [b""] * 50_000),
        (False, [bytes(2 * limits.GREETING_BYTES)]),
    ],
    ids=["size", "frames", "endless", "endless-empty", "greeting"],
)
@on_loop
async def test_a_sender_past_a_limit_is_dropped_unread(dialled, kept, frames, taken_in):
    async with End(keeps=kept) as ada:
        with stranger(ada, dialled) as dealer:
            await link_up(ada, dealer)
            dealer.send_multipart(frames)
            await until(lambda: "unlinked" in ada.changes, links.DEAD_SECONDS - 1)
        assert not ada.inbox
        assert sum(taken_in) < (limits.MESSAGE_BYTES if kept else limits.GREETING_BYTES) + 4096


@on_loop
async def test_a_flood_of_empty_messages_is_dropped():
    async with End() as ada:
        with stranger(ada, dialled=False) as dealer:
            await link_up(ada, dealer)
            for _ in range(900):
                dealer.send(b"")
            await until(lambda: not ada.links, links.DEAD_SECONDS - 1)


@on_loop
async def test_a_link_that_is_never_kept_is_closed(monkeypatch):
    async with End(keeps=False) as ada, End() as tobin:
        await tobin.reach(ada)
        monkeypatch.setattr(links, "HANDSHAKE_SECONDS", 0.1)
        await until(lambda: "unlinked" in ada.changes)


@on_loop
async def test_garbage_on_the_port_disturbs_no_link():
    chance = random.Random(1)
    signature = b"\xff" + bytes(8) + b"\x7f"
    greeting = signature + b"\x03\x01" + b"CURVE".ljust(52, b"\0")
    starts = [b"", b"GET / HTTP/1.1\r\n", b"\xff", signature + b"\x01", greeting]
    starts += [signature + b"\x03\x00" + b"NULL".ljust(52, b"\0"), greeting + b"\x06" + b"\xff" * 8]
    async with End() as ada, End() as tobin:
        await tobin.reach(ada)
        with ExitStack() as stack:
            callers = []
            for start in starts * 4:
                callers.append(stack.enter_context(socket.create_connection((HOST, ada.port))))
                callers[-1].sendall(start + chance.randbytes(20_000))
            await until(lambda: all(map(hung_up, callers)))
        await tobin.tell(ada)
        assert ada.changes == ["linked"]


@pytest.mark.parametrize(
    ("first", "most"), [(b"", listener.CALLERS), (b"\xff", limits.HANDSHAKES)], ids=["mute", "slow"]
)
@on_loop
async def test_a_crowd_of_callers_is_thinned_and_locks_nobody_out(first, most):
    async with End() as ada, End() as tobin, End() as mira:
        await tobin.reach(ada)
        with ExitStack() as stack:
            callers = []
            for _ in range(most + 30):
                callers.append(stack.enter_context(socket.create_connection((HOST, ada.port))))
                callers[-1].send(first)
                await asyncio.sleep(0)
            await until(lambda: all(map(hung_up, callers[:30])), 3)
            assert not hung_up(callers[-1])
            await mira.reach(ada)
            assert (await probe.ask_key(Address.of(HOST, ada.port), HOST)).key == ada.key
        assert ada.changes == ["linked", "linked"]


def test_the_busiest_host_makes_room_first():
    assert listener.least_missed({"friend": "a", "first": "b", "second": "b"}) == "first"


@on_loop
async def test_sending_to_a_peer_that_reads_nothing_neither_blocks_nor_piles_up():
    async with End() as ada, End() as tobin:
        await ada.reach(tobin)
        for _ in range(200):
            ada.transport.send(tobin.key, bytes(100_000))

        def drained():
            ada.transport.send(tobin.key, b"last")
            return (ada.key, b"last") in tobin.inbox

        await until(drained)
        assert sum(len(data) for _, data in tobin.inbox) < connection.UNSENT_BYTES + 200_000


@on_loop
async def test_advertised_keys_without_end_do_not_push_out_a_friend():
    nobody = (f"{HOST}:{free_port()}",)
    async with End() as ada, End() as tobin, Cable(tobin.port) as cable:
        await ada.reach(tobin, cable.address)
        for _ in range(2 * dialler.TARGETS):
            ada.transport.dial(os.urandom(32), from_texts(nobody))
        ada.transport.dial(tobin.key, from_texts(nobody))
        assert len(ada.transport.dialler._targets) == dialler.TARGETS
        tobin.transport.drop(ada.key)
        await until(lambda: ada.changes == ["linked", "unlinked", "linked"])


@pytest.mark.parametrize(
    "address",
    ["", ":", "a:1", "127.0.0.1", "127.0.0.1:0", "127.0.0.1:65536", "127.0.0.1:١", "::1:5",
     "0.0.0.0:5", "224.0.0.251:5353", "255.255.255.255:5", "127.example.org:5"],
)  # fmt: skip
def test_what_is_no_laptops_address_is_never_dialled(address):
    parsed = Address.parse(address)
    assert parsed is None or (not may_dial(parsed, None) and not may_dial(parsed, HOST))


@on_loop
async def test_on_loopback_no_socket_is_made_for_any_other_address(monkeypatch):
    assert may_dial(Address.of("203.0.113.1", 5), None)
    assert may_dial(Address.of("127.0.0.2", 5), HOST)
    with monkeypatch.context() as patch, pytest.raises(PermissionError):
        patch.setattr(socket, "socket", lambda *_: pytest.fail("a socket was made"))
        await dialler.connect(Address.of("203.0.113.1", 5), HOST)
