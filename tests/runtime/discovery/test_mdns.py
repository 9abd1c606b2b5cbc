import asyncio
import os
import random
import secrets
import socket
import time
from types import SimpleNamespace

import pytest
from zeroconf import DNSAddress, DNSOutgoing, DNSPointer, DNSService, DNSText, Zeroconf

from aquarius_lan.net.api.address import Address
from aquarius_lan.runtime.discovery import announcer, mdns
from aquarius_lan.runtime.discovery.announcer import Announcer, OwnAdvert
from aquarius_lan.runtime.discovery.mdns import SERVICE, multicast, table_tag
from aquarius_lan.runtime.transport import interfaces
from aquarius_lan.runtime.transport.interfaces import Interface, advertised, suggested
from tests.runtime.kit import HOST, on_loop, plug_in, running, until


class Ear:
    def __init__(self, table):
        self.own_advert = OwnAdvert(os.urandom(32), table_tag(table), random.randrange(1024, 30000))
        self.adverts, self.moves, self.failures = [], [], []
        self.heard, self.moved = self.adverts.append, self.moves.append
        self.no_mdns = self.failures.append
        self.announcer = Announcer(HOST, self, self.own_advert)

    def keys(self):
        return {advert.key for advert in self.adverts}


@pytest.fixture
def table():
    return f"Pátek {secrets.token_hex(4)}"


def packet(instance, text, host=HOST, port=9):
    name, server = f"{instance}.{SERVICE}", f"{instance}.local."
    out = DNSOutgoing(0x8400)
    out.add_answer_at_time(DNSPointer(SERVICE, 12, 1, 120, name), 0)
    out.add_answer_at_time(DNSService(name, 33, 0x8001, 120, 0, 0, port, server), 0)
    out.add_answer_at_time(DNSText(name, 16, 0x8001, 120, text), 0)
    out.add_answer_at_time(DNSAddress(server, 1, 0x8001, 120, socket.inet_aton(host)), 0)
    return out.packets()[0]


def text(key, table, counter="1"):
    fields = [f"key={key.hex()}", f"table={table_tag(table).hex()}", f"n={counter}"]
    return b"".join(bytes([len(field)]) + field.encode() for field in fields)


async def send(*packets):
    with socket.socket(type=socket.SOCK_DGRAM) as sender:
        for one in packets:
            multicast(sender, Interface("lo", HOST), one)
            await asyncio.sleep(0.001)


@on_loop
async def test_peers_hear_their_own_table_in_any_case_and_no_other(table):
    ada, tobin, other = Ear(table), Ear(table.upper()), Ear(table + "2")
    async with (
        running(other.announcer.run()),
        running(ada.announcer.run()),
        running(tobin.announcer.run()),
    ):
        await until(lambda: ada.adverts and tobin.adverts)
    assert ada.keys() == {tobin.own_advert.key} and tobin.keys() == {ada.own_advert.key}
    assert ada.adverts[0].addresses == (Address.of(HOST, tobin.own_advert.port),)
    assert not other.adverts


@on_loop
async def test_garbage_stale_updates_and_far_addresses_are_ignored(table):
    ada, key, chance = Ear(table), os.urandom(32), random.Random(2)
    name = secrets.token_hex(8)
    noise = packet(name + "x", text(os.urandom(32), table + "x"))
    bad = [chance.randbytes(chance.randrange(600)) for _ in range(20)]
    bad += [noise[:cut] for cut in range(0, len(noise), 15)]
    bad += [
        packet(name + "a", b"\xff\x00"),
        packet(name + "b", text(key[:5], table)),
        packet(name + "c", text(key, table, "many")),
        packet(name + "d", b"\x03key\x07table=\xff\x01n"),
        packet(name + "e", text(key, table), port=0),
        packet(name + ".\x01", b""),
    ]
    async with running(ada.announcer.run()):
        await until(lambda: ada.announcer._discoveries)
        # Handed over directly, so that nobody else is told of an address off this machine.
        ear = ada.announcer._discoveries[0]._responder
        await ear.async_wait_for_start()
        for host in ("203.0.113.99", "224.0.0.1"):
            far = packet(name + host.replace(".", ""), text(key, table), host)
            ear.engine.protocols[0].datagram_received(far, (HOST, 5353))
        await send(*bad, packet(name, text(key, table, "5")), packet(name, text(key, table, "4")))
        await send(packet(name + "z", text(key, table, "9")))
        await until(lambda: len(ada.adverts) >= 2)
    assert [(a.instance, a.counter) for a in ada.adverts] == [(name, 5), (name + "z", 9)]


@on_loop
async def test_a_flood_of_records_does_not_grow_the_cache(table, monkeypatch):
    monkeypatch.setattr(mdns, "_CACHED_RECORDS", 40)
    ada = Ear(table)
    async with running(ada.announcer.run()):
        await until(lambda: ada.announcer._discoveries)
        await send(*(packet(secrets.token_hex(8), text(os.urandom(32), table)) for _ in range(60)))
        await until(lambda: len(ada.adverts) > 40)
        assert sum(map(len, ada.announcer._discoveries[0]._responder.cache.cache.values())) <= 40


@on_loop
async def test_on_loopback_a_question_from_the_lan_gets_no_answer(table, monkeypatch):
    sent = []
    monkeypatch.setattr(Zeroconf, "async_send", lambda _, out, to=None, *a, **k: sent.append(to))
    ada = Ear(table)
    async with running(ada.announcer.run()):
        responder = (await until(lambda: ada.announcer._discoveries))[0]._responder
        for asker in ("203.0.113.99", "127.0.0.9"):
            await until(lambda: None in sent)
            query = mdns.question().packets()[0]
            responder.engine.protocols[0].datagram_received(query, (asker, 4000))
    assert "127.0.0.9" in sent and "203.0.113.99" not in sent


@on_loop
async def test_waking_from_sleep_announces_anew(table, monkeypatch):
    monkeypatch.setattr(announcer, "POLL_SECONDS", 0.05)
    ada, tobin = Ear(table), Ear(table)
    async with running(ada.announcer.run()), running(tobin.announcer.run()):
        await until(lambda: ada.adverts and tobin.adverts)
        monkeypatch.setattr(announcer, "time", SimpleNamespace(time=lambda: time.time() + 600))
        await until(lambda: ada.adverts[-1].counter == 2)
    assert len(tobin.moves) == 2


@on_loop
async def test_without_mdns_it_says_why_and_tries_again(table, monkeypatch):
    def held(*_, **__):
        raise OSError(98, "Address already in use")

    monkeypatch.setattr(announcer, "POLL_SECONDS", 0.01)
    ada, tobin = Ear(table), Ear(table)
    async with running(tobin.announcer.run()):
        await until(lambda: tobin.announcer._discoveries)
        with monkeypatch.context() as patch:
            patch.setattr(mdns, "_Responder", held)
            async with running(ada.announcer.run()):
                await until(lambda: ada.failures)
                patch.undo()
                await until(lambda: ada.adverts)
    assert ada.failures[0] == "Address already in use"


def test_real_networks_come_first_and_loopback_is_advertised_only_alone(monkeypatch):
    adapters = [
        ("lo", HOST),
        ("docker0", "172.17.0.1"),
        ("Hyper-V Virtual Ethernet Adapter", "172.20.0.1"),
        ("Bluetooth", "169.254.3.4"),
        ("wlan0", ("fe80::1", 0, 2)),
        ("wlan0", "192.168.1.7"),
    ]
    plug_in(monkeypatch, adapters)
    assert advertised(interfaces.interfaces()) == (
        "192.168.1.7",
        "169.254.3.4",
        "fe80::1",
        "172.17.0.1",
        "172.20.0.1",
    )
    assert advertised(interfaces.interfaces("172.17.0.1")) == ("172.17.0.1",)
    assert advertised((Interface("lo", HOST),)) == (HOST,)


ADAPTERS = {
    "lo": HOST,
    "docker0": "172.17.0.1",
    "tun0": "10.8.0.2",
    "usb0": "169.254.3.4",
    "eth0": "10.1.0.5",
    "eth1": "10.2.0.5",
    "Intel(R) Wi-Fi 6 AX201": "192.168.1.7",
}
WIFI = "Intel(R) Wi-Fi 6 AX201"


@pytest.mark.parametrize(
    ("down", "wanted"),
    [
        ((), [WIFI, "eth1", "eth0"]),
        ((WIFI, "eth1"), ["eth0"]),
        ((WIFI, "eth0", "eth1"), ["usb0", "tun0"]),
        ((WIFI, "eth0", "eth1", "usb0", "tun0"), []),
    ],
)
def test_friends_are_offered_what_they_could_use_the_likeliest_first(down, wanted, monkeypatch):
    plug_in(monkeypatch, ADAPTERS.items(), down, routed=ADAPTERS["eth1"])
    assert [interface.name for interface in suggested(interfaces.interfaces())] == wanted
    assert not {ADAPTERS[name] for name in down} & set(advertised(interfaces.interfaces()))


def test_ipv6_is_offered_once_and_only_where_an_adapter_has_nothing_as_good(monkeypatch):
    adapters = [
        *(("lo0", ip) for ip in (HOST, ("::1", 0, 0), ("fe80::1", 0, 1))),
        *(("wlan0", (f"fd77::{n}", 0, 0)) for n in (5, 6)),
        *(("wlan0", ip) for ip in ("192.0.0.2", ("fe80::5", 0, 2))),
        *(("eth0", ip) for ip in (("fd78::5", 0, 0), "10.1.0.5")),
        ("utun0", ("fe80::9", 0, 4)),
    ]
    plug_in(monkeypatch, adapters)
    found = interfaces.interfaces()
    assert [one.address for one in suggested(found)] == ["fd77::5", "10.1.0.5"]
    assert advertised(found) == ("fd77::5", "10.1.0.5", "fd78::5", "fe80::5", "192.0.0.2")
    assert interfaces.scopes_of(found) == (2, 3)
    for typed in ("FE80:0::5", "[fe80::5]", "fe80::5%wlan0"):
        assert advertised(interfaces.interfaces(typed)) == ("fe80::5",)


@on_loop
async def test_an_advert_is_recalled_until_it_is_withdrawn(table):
    ada, tobin = Ear(table), Ear(table)

    def recalled():
        ada.adverts.clear()
        ada.announcer.recall(tobin.own_advert.key)
        return ada.keys()

    async with running(ada.announcer.run()):
        async with running(tobin.announcer.run()):
            await until(lambda: ada.adverts)
            assert recalled() == {tobin.own_advert.key}
        await until(lambda: not recalled())


def test_a_virtual_switch_with_the_default_route_is_the_real_network(monkeypatch):
    switches = [(f"Hyper-V Virtual Ethernet Adapter #{n}", f"10.{n}.0.5") for n in (1, 2)]
    plug_in(monkeypatch, switches, routed="10.2.0.5")
    assert [interface.address for interface in suggested(interfaces.interfaces())] == ["10.2.0.5"]
