"""On loopback. Firewalls, isolation and missing networks are tried for real in tests/lan."""

import asyncio
import errno
import secrets

import pytest

from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.net.api.address import Address
from aquarius_lan.net.api.network import Network
from aquarius_lan.net.api.system_codes import Diagnosis, Remedy, StartError
from aquarius_lan.net.protocol.links.greeting import PROTOCOL_VERSION, GreetingHeader
from aquarius_lan.runtime.discovery import doctor, link_test, mdns, probe
from aquarius_lan.runtime.transport import listener
from aquarius_lan.runtime.transport.interfaces import Interface
from tests.runtime.kit import HOST, End, advertising, free_port, hello, on_loop


@on_loop
async def test_it_tries_multicast_and_each_laptops_port(monkeypatch):
    monkeypatch.setattr(doctor, "LISTEN_SECONDS", 1)
    monkeypatch.setattr(doctor, "_MOST_LAPTOPS", 1000)  # Other tests are within earshot.
    name, nobody = secrets.token_hex(4), f"{HOST}:{free_port()}"
    async with (
        End(keeps=False, greeting=hello(name)) as ada,
        End(keeps=False, greeting=GreetingHeader(PROTOCOL_VERSION + 1, name, 0)) as later,
        advertising(ada, name),
        advertising(later, name),
    ):
        checkup = await doctor.examine(Network(HOST, join=nobody))
    found = {(finding.code, finding.details.get("address")) for finding in checkup.findings}
    assert found >= {
        (Diagnosis.ONLY_LOOPBACK, HOST),
        (Diagnosis.CAN_LISTEN, None),
        (Diagnosis.MULTICAST_WORKS, HOST),
        (Diagnosis.TABLE_ANSWERS, ada.address),
        (Diagnosis.TABLE_OTHER_VERSION, later.address),
        (Diagnosis.TABLE_GONE, nobody),
    }
    assert found & {(Diagnosis.LINK_WORKS, ada.address), (Diagnosis.LINK_SLOW, ada.address)}
    assert not checkup.healthy and checkup.advice[0] is Remedy.UPGRADE


@pytest.mark.parametrize(
    ("echoed", "hangs_up", "code"),
    [
        (0, True, Diagnosis.LINK_BREAKS),
        (1, True, Diagnosis.LINK_BREAKS),
        (1, False, Diagnosis.LINK_BREAKS),
        (4, False, Diagnosis.LINK_DROPS_LARGE),
    ],
)
@on_loop
async def test_a_link_that_stops_is_told_by_where_it_stops(echoed, hangs_up, code, monkeypatch):
    monkeypatch.setattr(probe, "ANSWER_SECONDS", 30 if hangs_up else 0.5)
    writers = []

    async def serve(reader, writer):
        writers.append(writer)
        for _ in range(echoed):
            writer.write(await reader.readexactly(len(listener.ECHO)))
        if hangs_up:
            writer.write_eof()

    server = await asyncio.start_server(serve, HOST)
    outcome = await link_test.try_link(Address.of(*server.sockets[0].getsockname()), HOST, 0)
    for closable in (server, *writers):
        closable.close()
    assert outcome.code is code


@on_loop
async def test_a_laptop_echoes_only_so_much():
    async with End() as ada:
        reader, writer = await asyncio.open_connection(HOST, ada.port)
        sent = listener.ECHO + secrets.token_bytes(listener.ECHO_BYTES)
        writer.write(sent)
        async with asyncio.timeout(30):
            assert await reader.read() == sent
        writer.close()


@pytest.fixture
def macos_without_permission(monkeypatch):
    def refuse(*_):
        raise OSError(errno.EHOSTUNREACH, "No route to host")

    monkeypatch.setattr(mdns, "_MACOS", True)
    monkeypatch.setattr(mdns, "multicast", refuse)
    monkeypatch.setattr(probe, "connect", refuse)
    for module in (doctor, probe):
        monkeypatch.setattr(module, "interfaces", lambda _: (Interface("en0", "203.0.113.99"),))


@on_loop
async def test_it_names_the_macos_setting(macos_without_permission):
    checkup = await doctor.examine(Network(HOST))
    assert checkup.findings[-1].code is Diagnosis.NOT_PERMITTED
    assert checkup.advice == (Remedy.GRANT_ACCESS,)


@on_loop
async def test_join_names_the_macos_setting_only_there(macos_without_permission, monkeypatch):
    with pytest.raises(Refusal, match=StartError.JOIN_NOT_PERMITTED):
        await probe.ask_key(Address.of(HOST, 9), HOST)
    monkeypatch.setattr(mdns, "_MACOS", False)
    with pytest.raises(Refusal, match=StartError.JOIN_NO_ROUTE):
        await probe.ask_key(Address.of(HOST, 9), HOST)
