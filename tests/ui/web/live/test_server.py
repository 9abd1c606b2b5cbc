"""What the server lets in, and what a caller may cost."""

import gzip
import json
import socket
from contextlib import ExitStack, suppress
from random import Random
from urllib.parse import urlsplit

import pytest
from tornado.iostream import IOStream

from aquarius_lan.ui.web.live import limits
from harness.phone import PageChannel, Phone, dial, exchange, fetch, until
from harness.served import BrowserTarget, Served
from harness.toy_crypto import toy_crypto
from tests.ui.web.live.kit import play_out


def test_the_page_comes_packed_under_a_strict_policy(served):
    status, headers, body = fetch(served.link, Accept_Encoding="gzip")
    assert status == 200
    assert gzip.decompress(body) == fetch(served.link)[2]
    policy = headers["Content-Security-Policy"]
    assert policy.startswith("default-src 'none'; script-src 'self'; style-src 'self';")
    assert "frame-ancestors 'none'" in policy
    assert "unsafe" not in policy
    assert fetch(served.link, Accept_Encoding="gzip", If_None_Match=headers["Etag"])[0] == 304


def test_a_small_message_is_not_held_back_to_be_sent_with_the_next(served, monkeypatch):
    options, write = [], IOStream.write

    def noting(stream, data):
        options.append(stream.socket.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY))
        return write(stream, data)

    monkeypatch.setattr(IOStream, "write", noting)
    PageChannel(served.link).close()
    assert options and all(options)


def test_each_browser_has_its_own_language(served):
    def language(name, accepted):
        return json.loads(fetch(served.link, name, Accept_Language=accepted)[2])["language"]

    assert language("texts.json", "de-DE,cs-CZ;q=0.9,en;q=0.8") == "cs"
    assert language("texts.json?lang=uk", "cs") == "uk"
    assert language("texts.json?lang=xx", "de") == "en"
    phones = [served.phone(language=code).join(code) for code in ("en", "cs", "uk")]
    assert len({phone["lobby"]["rules"] for phone in phones}) == 3
    assert len({phone.ask("type", line="quit")["message"] for phone in phones}) == 3


@pytest.mark.parametrize(
    "name", ["../files.py", "%2e%2e/files.py", "/etc/passwd", "static/", "vendor/"]
)
def test_no_path_reaches_the_disk(served, name):
    assert fetch(served.link, name)[0] == 404


def test_a_foreign_name_or_page_is_refused(served):
    port = urlsplit(served.link).port
    assert fetch(served.link, Host=f"rebound.example:{port}")[0] == 421
    assert fetch(served.link, Origin="http://other.example")[0] == 403
    for origin in ("http://other.example", f"http://127.0.0.1:{port + 1}", "null", ""):
        assert fetch(served.link, "channel", b"", Origin=origin)[0] == 403
    assert fetch(served.link, "channel", Origin="http://other.example")[0] == 403


def test_malformed_http_is_refused(served):
    for request in b"GET /\r\n\r\n", b"GET / HTTP/1.1\r\nno colon\r\n\r\n":
        assert exchange(served.link, request).startswith(b"HTTP/1.1 400"), request
    assert exchange(served.link, b"GET /".ljust(limits.HEAD_BYTES + 1, b"a")) == b""
    assert fetch(served.link, body=b"")[0] == 405
    assert fetch(served.link, "channel", b"", Content_Length=f"{limits.BODY_BYTES + 1}")[0] == 400
    assert fetch(served.link, "channel", b"no such channel")[0] == 410


def test_an_unreadable_request_is_refused_and_the_page_stays(served):
    phone = served.phone().join("Ada")
    for frame in ("[", "[]", '{"do": "fly"}', '{"do": "join", "name": 5}', b"\xff", "[" * 4000):
        phone.frames.clear()
        phone.channel.send(frame)
        assert phone.wait(lambda: phone.all("reply"))[0]["code"] == "bad_request"
    assert phone.ask("hint", game="", number=-1)["code"] == "bad_request"
    stranger = PageChannel(served.link)
    stranger.send('{"do": "join", "name": "Eve"}')
    assert [message["code"] for message in stranger] == ["bad_hello"]


def test_too_much_closes_only_that_page(served):
    calm, big, fast = served.phone().join("Ada"), served.phone(), served.phone()
    assert big.channel.send("x" * (limits.REQUEST_BYTES + 1)) == 400
    big.wait(lambda: big.closed)
    for _ in range(2):
        fast.channel.post(*(fast.channel.seal.close(b'{"do": "ping"}') for _ in range(50)))
    assert fast.wait(lambda: fast.closed and fast.all("bye"))[0]["code"] == "too_fast"
    calm.do("say", text="still here")


def test_one_guest_cannot_use_up_the_chat(served):
    loud, quiet = served.phone().join("Ada"), served.phone().join("Tobin")
    codes = [loud.ask("say", text="hi").get("code") for _ in range(12)]
    assert codes[:4] == [None] * 4
    assert "too_fast" in codes
    quiet.do("say", text="<b>me</b>\x1b[2J")
    line = loud.wait(lambda: [f for f in loud.all("lines") if "me" in str(f)])[0]["lines"][-1]
    assert (line["kind"], line["player"], line["text"]) == ("chat", "Tobin", "<b>me</b>")


def test_idle_connections_lock_nobody_out(served):
    early = served.phone().join("Ada")
    with ExitStack() as stack:
        idlers = [stack.enter_context(dial(served.link)) for _ in range(limits.CONNECTIONS)]
        with suppress(ConnectionError):
            assert idlers[0].recv(1) == b""
        served.phone().join("Tobin")
        early.do("say", text="still here")


def test_pages_are_limited(served):
    first = served.phone().join("Ada")
    for tab in range(limits.PAGES_PER_BROWSER):
        served.phone(first.token, screen=tab % 2 == 0)
    assert first.wait(lambda: first.closed and first.all("bye"))[0]["code"] == "too_many"
    with pytest.raises(ConnectionError, match="429"):
        for _ in range(limits.PAGES_PER_ADDRESS):
            served.phone(screen=True)


def test_a_page_that_answers_no_beat_is_closed_and_one_that_does_stays(served, monkeypatch):
    monkeypatch.setattr(limits, "BEAT_SECONDS", 0.05)
    monkeypatch.setattr(limits, "SILENT_SECONDS", 1.5)
    awake, asleep = Phone(served.link), PageChannel(served.link)
    asleep.send('{"do": "hello"}')
    assert b"" in map(asleep.seal.open, list(asleep.lines()))
    awake.join("Ada")


@pytest.mark.extended
def test_a_page_that_does_not_read_holds_up_nobody_and_is_closed(served, monkeypatch):
    monkeypatch.setattr(limits.BrowserLimiter, "allows", lambda *_, **__: True)
    monkeypatch.setattr(limits, "SEND_SECONDS", 2.0)
    monkeypatch.setattr(limits, "SILENT_SECONDS", 1000.0)
    ada = served.phone().join("Ada")
    deaf = PageChannel(served.link)
    deaf.socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    deaf.send('{"do": "hello"}')
    served.start(ada)
    site = served.hub.invitations.site()
    until(lambda: len(served.call(list, site._guests)) == 2)
    for _ in range(60):
        deaf.post(*(deaf.seal.close(b'{"do": "type", "line": "rules"}') for _ in range(50)))
    assert play_out(ada) == ["VERIFIED"]
    until(lambda: len(served.call(list, site._guests)) == 1)
    deaf.close()


def mutated(example, others, rng):
    data = bytearray(example)
    odd = [b"-1", b"1e999", b"null", b"[[", b'"\\ud800"', b"9" * 30, b"\r\n", b"\xff", b"%", b"\0"]
    for _ in range(rng.randrange(4)):
        at = rng.randrange(1, len(data) + 1)
        other = rng.choice(others)
        start = rng.randrange(len(other))
        pieces = [b"", rng.choice(odd), rng.randbytes(1), other[start : start + rng.randrange(20)]]
        data[at : at + rng.randrange(4)] = rng.choice(pieces)
    return bytes(data)


@pytest.mark.parametrize("rounds", [200, pytest.param(1000, marks=pytest.mark.extended)])
def test_fuzzed_requests_are_answered_and_disturb_nobody(rounds):
    rng = Random(rounds)
    with toy_crypto(), Served() as table:
        target = BrowserTarget(table)
        examples = target.examples()
        for _ in range(rounds):
            target(mutated(rng.choice(examples), examples, rng))
        table.phones[1].do("say", text="still here")
