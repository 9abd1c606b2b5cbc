import asyncio
import secrets
from contextlib import AsyncExitStack

import pytest

from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.net.api.address import Address, from_texts, to_texts
from aquarius_lan.net.api.network import Network
from aquarius_lan.net.api.system_codes import StartError
from aquarius_lan.net.protocol.links.greeting import PROTOCOL_VERSION, GreetingHeader
from aquarius_lan.runtime.discovery import listing, probe
from aquarius_lan.runtime.discovery.listing import TableFinder, merge, search
from aquarius_lan.runtime.discovery.mdns import Advert, table_tag
from aquarius_lan.runtime.transport.interfaces import may_dial, scoped
from tests.runtime.kit import HOST, End, advertising, free_port, hello, on_loop, running, until


def test_laptops_merge_by_name_and_running_game():
    greetings = [
        hello("FRIDAY", ("Ada", "Tobin"), age=1),
        hello("Friday", ("Ada", "Tobin"), age=9),
        hello("friday", ("Ada",), age=5),
        hello("friday", ("Mira", "Jonas"), playing=True, game=b"1"),
        hello("friday", ("Wren", "Ola"), playing=True, game=b"2"),
        hello("\x1b[2Jodd", ("\x07Eve",)),
        GreetingHeader(PROTOCOL_VERSION + 1, "later", 0),
    ]
    tables = merge([(greeting, Address.of(HOST, 9)) for greeting in greetings])
    assert [(t.name, t.players, t.playing, t.newer) for t in tables] == [
        ("[2Jodd", ("Eve",), False, False),
        ("Friday", ("Ada", "Tobin"), False, False),
        ("later", (), False, True),
        ("friday", ("Mira", "Jonas"), True, False),
        ("friday", ("Wren", "Ola"), True, False),
    ]


@on_loop
async def test_the_live_list_follows_a_table_and_drops_it_when_it_stops_answering(monkeypatch):
    monkeypatch.setattr(listing, "REFRESH_SECONDS", 0.1)
    name, changes = secrets.token_hex(4), []

    def players():
        return [table.players for table in watcher.tables() if table.name == name]

    async with AsyncExitStack() as laptop:
        ada = await laptop.enter_async_context(End(keeps=False, greeting=hello(name)))
        async with (
            advertising(ada, name),
            TableFinder(Network(HOST), lambda: changes.append(players())) as watcher,
        ):
            await until(lambda: [("Ada",)] in changes)
            ada.greeting = hello(name, ("Ada", "Tobin"))
            await until(lambda: [("Ada", "Tobin")] in changes)
            await laptop.aclose()
            monkeypatch.setattr(listing, "_SILENT_SECONDS", 0.2)
            await until(lambda: changes[-1] == [])


@on_loop
async def test_a_table_without_mdns_is_listed_by_its_address():
    name = secrets.token_hex(4)
    async with End(keeps=False, greeting=hello(name)) as ada:
        tables = (await search(Network(HOST, join=f"localhost:{ada.port}"))).tables
    assert [str(table.address) for table in tables if table.name == name] == [ada.address]


@on_loop
async def test_a_search_waits_for_a_table_that_it_has_heard():
    name = secrets.token_hex(4)
    async with End(keeps=False) as ada, TableFinder(Network(HOST), listen=0) as watcher:
        watcher.heard(Advert("a", ada.key, table_tag(name), 1, from_texts([ada.address])))
        async with running(watcher.settled()) as settled:
            await until(lambda: ada.links)
            await asyncio.wait([settled], timeout=2 * listing._PROMPT_SECONDS)
            assert not settled.done()
            ada.greeting = hello(name)
            ada.transport.drop(*ada.links)
            await until(settled.done, 100)
        assert name in [table.name for table in watcher.tables()]


@on_loop
async def test_a_search_gives_up_on_a_table_that_is_gone():
    nobody = (Address.of(HOST, free_port()),)
    async with TableFinder(Network(HOST), listen=0) as watcher:
        watcher.heard(Advert("a", secrets.token_bytes(32), b"gone", 1, nobody))
        await watcher.settled()
        (gone,) = [one for one in watcher.unanswered() if one.addresses == nobody]
        assert gone.attempt.done()


@pytest.mark.parametrize("text", ["192.168.1.7:4242", "[fe80::1]:65535"])
def test_an_address_reads_as_it_is_written(text):
    assert str(Address.parse(text)) == text


def test_what_is_no_address_is_left_out():
    odd = ["", "laptop:5", "1.2.3:5", "1.2.3.4", "1.2.3.4:0", "1.2.3.4:٥", "::1:5", "[1.2.3.4]:5"]
    assert from_texts([*odd, "127.0.0.1:5"]) == (Address.of(HOST, 5),)


def test_a_scope_is_neither_read_nor_written():
    (heard,) = from_texts(["[fe80::1%7]:5"])
    dialled = scoped([heard], [2, 3])
    assert [one.host.scope_id for one in dialled] == ["2", "3"]
    assert to_texts(dialled) == ("[fe80::1]:5",)


@pytest.mark.parametrize(
    ("host", "interface", "allowed"),
    [
        ("fd77::1", None, True),
        ("::1", "::1", True),
        ("fd77::1", "::1", False),
        ("fd77::1", "10.77.0.1", False),
        ("::ffff:10.77.0.1", "::1", False),
        ("::ffff:10.77.0.1", HOST, False),
        ("ff02::fb", None, False),
        ("::", None, False),
    ],
)
def test_which_ipv6_addresses_may_be_dialled(host, interface, allowed):
    assert may_dial(Address.of(host, 5), interface) is allowed


@pytest.mark.parametrize(
    ("network", "code"),
    [
        (Network("203.0.113.99"), StartError.BAD_INTERFACE),
        (Network("wifi"), StartError.BAD_INTERFACE),
        (Network("127.0.0"), StartError.BAD_INTERFACE),
        (Network(HOST, join="friday"), StartError.BAD_ADDRESS),
        (Network(HOST, join="127.0.0.1:99999"), StartError.BAD_ADDRESS),
        (Network(HOST, join="::1:5"), StartError.BAD_ADDRESS),
        (Network(HOST, join="[::1]"), StartError.BAD_ADDRESS),
        (Network(HOST, join="[::1]:5"), StartError.NOT_LOOPBACK),
    ],
)
@on_loop
async def test_unusable_settings_are_refused(network, code):
    with pytest.raises(Refusal) as refusal:
        await search(network)
    assert refusal.value.code is code


@pytest.mark.parametrize("address", ["203.0.113.99:5", "laptop.example:5"])
def test_from_loopback_no_other_host_can_be_joined(address):
    with pytest.raises(Refusal) as refusal:
        probe.check_join(address, HOST)
    assert refusal.value.code is StartError.NOT_LOOPBACK


@pytest.mark.parametrize(
    ("answer", "code"),
    [
        (None, StartError.JOIN_REFUSED),
        (b"", StartError.JOIN_SILENT),
        (b"SSH-2.0-OpenSSH\r\n", StartError.JOIN_NOT_A_TABLE),
        (b"HTTP/1.1 400 Bad Request\r\n" * 9, StartError.JOIN_NOT_A_TABLE),
    ],
)
@on_loop
async def test_asking_for_a_key_says_what_answered_instead(answer, code, monkeypatch):
    monkeypatch.setattr(probe, "ANSWER_SECONDS", 0.3)
    writers = []
    server = await asyncio.start_server(lambda _, w: writers.append(w) or w.write(answer), HOST)
    port = free_port() if answer is None else server.sockets[0].getsockname()[1]
    with pytest.raises(Refusal) as refusal:
        await probe.ask_key(Address.of(HOST, port), HOST)
    for closable in (server, *writers):
        closable.close()
    assert refusal.value.code is code
