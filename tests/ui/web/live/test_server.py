"""What the server lets in, and what a caller may cost."""

import gzip
import json
import socket
from contextlib import ExitStack, suppress
from random import Random
from urllib.parse import urlsplit

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from aquarius_lan.ui.web.live import limits, server
from harness.phone import dial, exchange, fetch, open_socket, until
from harness.served import BrowserTarget, Served
from harness.toy_crypto import toy_crypto
from tests.ui.web.live.kit import play_out


def root_of(link):
    return f"http://{urlsplit(link).netloc}/"


def test_the_page_comes_packed_under_a_strict_policy(served):
    status, headers, body = fetch(served.link, Accept_Encoding="gzip")
    assert status == 200
    assert gzip.decompress(body) == fetch(served.link)[2]
    policy = headers["Content-Security-Policy"]
    assert policy.startswith("default-src 'none'; script-src 'self'; style-src 'self';")
    assert "frame-ancestors 'none'" in policy
    assert "unsafe" not in policy
    assert fetch(served.link, If_None_Match=headers["ETag"])[::2] == (304, b"")
    assert fetch(served.link[:-1])[1]["Location"] == urlsplit(served.link).path


def test_a_small_message_is_not_held_back_to_be_sent_with_the_next(served, monkeypatch):
    options, receive = [], server.Caller.data_received

    def noting(caller, data):
        accepted = caller.transport.get_extra_info("socket")
        options.append(accepted.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY))
        receive(caller, data)

    monkeypatch.setattr(server.Caller, "data_received", noting)
    fetch(served.link)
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


def test_without_the_secret_nothing_is_shown_and_tries_run_out(served):
    root = root_of(served.link)
    answers = [fetch(root, name) for name in ("", "texts.json", "x/", *["a" * 16 + "/"] * 20)]
    assert [status for status, _, _ in answers[:10]] == [404] * 10
    assert 429 in [status for status, _, _ in answers]
    assert not any(b"friday" in body or b"Olga" in body for _, _, body in answers)
    with pytest.raises(InvalidStatus):
        open_socket(f"{root}{'a' * 16}/")
    assert served.phone().join("Ada")


@pytest.mark.parametrize("name", ["../files.py", "%2e%2e/files.py", "/etc/passwd", "static/", "\0"])
def test_no_path_reaches_the_disk(served, name):
    assert fetch(served.link, name)[0] == 404


def test_a_foreign_name_or_page_is_refused(served):
    port = urlsplit(served.link).port
    assert fetch(served.link, Host=f"rebound.example:{port}")[0] == 421
    assert fetch(served.link, Origin="http://other.example")[0] == 403
    for origin in ("http://other.example", f"http://127.0.0.1:{port + 1}", "null", None):
        with pytest.raises(InvalidStatus, match="403"):
            open_socket(served.link, origin=origin)


def test_malformed_http_is_told_why(served):
    for request, status in {
        b"POST / HTTP/1.1\r\nContent-Length: 2\r\n\r\n": 405,
        b"\x16\x03\x01\x02\x00": 405,
        b"GET /\r\n\r\n": 400,
        b"GET / HTTP/1.1\r\nno colon\r\n\r\n": 400,
        b"GET / HTTP/1.1\r\n\r\n": 421,
        b"GET /".ljust(limits.HEAD_BYTES, b"a"): 431,
    }.items():
        assert exchange(served.link, request).startswith(b"HTTP/1.1 %d" % status), request[:30]


def test_an_unreadable_request_is_refused_and_the_page_stays(served):
    phone = served.phone().join("Ada")
    for frame in ("", "[", "[]", '{"do": "fly"}', '{"do": "join", "name": 5}', b"\xff", "[" * 4000):
        phone.frames.clear()
        phone.socket.send(frame)
        assert phone.wait(lambda: phone.all("reply"))[0]["code"] == "bad_request"
    assert phone.ask("take", seat=-1)["code"] == "bad_request"
    with open_socket(served.link) as stranger:
        stranger.send('{"do": "join", "name": "Eve"}')
        assert json.loads(stranger.recv())["code"] == "bad_hello"


def test_too_much_closes_only_that_page(served):
    calm, big, fast = served.phone().join("Ada"), served.phone(), served.phone()
    big.socket.send(" " * (limits.REQUEST_BYTES + 1))
    big.wait(lambda: big.closed)
    assert big.socket.close_code == 1009
    with suppress(ConnectionClosed):
        while not fast.all("bye"):
            fast.socket.send('{"do": "ping"}')
    assert fast.wait(lambda: fast.closed)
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
    for _ in range(limits.PAGES_PER_GUEST):
        served.phone(first.token)
    assert first.wait(lambda: first.closed and first.all("bye"))[0]["code"] == "too_many"
    with pytest.raises(InvalidStatus, match="429"):
        for _ in range(limits.PAGES_PER_ADDRESS):
            served.phone(screen=True)


@pytest.mark.extended
def test_a_page_that_does_not_read_holds_up_nobody_and_is_closed(served, monkeypatch):
    monkeypatch.setattr(limits.BrowserLimiter, "allows", lambda *_, **__: True)
    monkeypatch.setattr(limits, "SEND_SECONDS", 2.0)
    ada = served.phone().join("Ada")
    deaf = open_socket(served.link, max_queue=1)
    deaf.socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    deaf.send('{"do": "hello"}')
    served.start(ada)
    site = served.hub.invitations.site()
    until(lambda: len(served.call(list, site._guests)) == 2)
    for _ in range(3000):
        deaf.send('{"do": "type", "line": "rules"}')
    assert play_out(ada) == ["VERIFIED"]
    until(lambda: len(served.call(list, site._guests)) == 1)
    deaf.close_socket()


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


@pytest.mark.parametrize("rounds", [200, pytest.param(2000, marks=pytest.mark.extended)])
def test_fuzzed_requests_are_answered_and_disturb_nobody(rounds):
    rng = Random(rounds)
    with toy_crypto(), Served() as table:
        target = BrowserTarget(table)
        examples = target.examples()
        for _ in range(rounds):
            target(mutated(rng.choice(examples), examples, rng))
        table.phones[1].do("say", text="still here")
