"""The real program: its flags, its screens, a restart, and several laptops."""

import json
import os
import re
import socket
import sys
from urllib.parse import urlsplit

import pytest

from harness.phone import LINK, Phone, fetch, until
from tests.ui.kit import run
from tests.ui.web.live.kit import play_out

JSON = ("--json", "--name", "Olga", "--auto", "easy")


def test_nothing_of_the_server_is_loaded_before_an_invitation():
    played = run("play", "--solo", *JSON, "--chain", "3", PYTHONPROFILEIMPORTTIME="1")
    assert json.loads(played.stdout.splitlines()[0]).get("web", None) is None
    assert b"aquarius_lan.ui.control.hub" in played.stderr
    assert not re.search(rb"tornado|segno|web\.live", played.stderr)


def test_json_and_plain_give_the_link(talk):
    program = talk("play", "--table", f"web-{os.getpid()}", "--json")
    assert program.event("lobby")["web"] is None
    program.type("invite")
    link = program.event("lobby", having=lambda event: event["web"])["web"]
    Phone(link).join("Ada")
    program.type("invite off")
    program.event("lobby", having=lambda event: event["web"] is None)
    plain = talk("play", "--solo", "--plain", "--web", "--name", "Wren")
    assert fetch(LINK.search(plain.line("in a browser"))[0])[0] == 200


@pytest.mark.extended
def test_a_port_that_is_taken_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        refused = run("play", "--solo", "--json", "--web", port)
    assert refused.returncode == 2
    assert f"Cannot offer seats on port {port}" in refused.stderr.decode()


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in for a browser is a shell command")
def test_browser_opens_the_operator_s_own_page(talk, monkeypatch, tmp_path):
    monkeypatch.setenv("BROWSER", f"sh -c 'echo $0 > {tmp_path}/opened' %s")
    program = talk("play", "--solo", "--browser", "--name", "Olga", "--pace", "0", "--chain", "4")
    program.process.stdin.close()
    link = LINK.search(program.line("Your seat"))[0]
    until(lambda: (tmp_path / "opened").exists() and link in (tmp_path / "opened").read_text())
    own = Phone(link)
    assert own["me"]["operator"]
    assert own["me"]["first"]  # So the page shows how to play.
    own.type("invite")
    invitation = own.wait(lambda: own["invitation"])["url"]
    with pytest.raises(ConnectionError, match="404"):
        Phone(f"http://{urlsplit(invitation).netloc}/#{urlsplit(link).fragment}")
    guest = Phone(invitation)
    assert play_out(own) == ["VERIFIED"]
    assert urlsplit(link).fragment not in json.dumps(guest.frames)
    own.type("quit")
    assert program.line("VERIFIED")
    assert program.exit_code() == 0
    assert not any("Your hand" in line or "Your goal" in line for line in program.heard)


@pytest.mark.extended
def test_after_a_crash_the_same_link_and_tokens_lead_to_the_same_seats(talk):
    flags = ("play", "--table", f"crash-{os.getpid()}", "--json", "--name", "Olga", "--bots", "1")
    program = talk(*flags, "--players", "3")
    program.event("lobby")
    program.type("invite")
    ada = Phone(program.event("lobby", having=lambda event: event["web"])["web"]).join("Ada")
    ada.wait(lambda: len(ada["lobby"]["players"]) == 3)
    ada.type("ready")
    ada.wait(lambda: ada["hand"] and ada["hand"]["goal"])
    program.close()
    again = talk(*flags, "--auto", "easy")
    start = again.event("start")
    assert "Ada" not in start["you"]
    assert start["web"] == ada.link
    back = Phone(ada.link, ada.token)
    assert back["me"]["joined"]
    back.wait(lambda: back["hand"])
    assert (back["game"]["id"], back["me"]["seat"]) == (ada["game"]["id"], ada["me"]["seat"])
    assert play_out(back) == ["VERIFIED"]
    again.event("verdict")
    assert not any('"hand"' in line for line in again.heard)


@pytest.mark.extended
def test_guests_on_two_laptops_play_beside_a_bot(talk, monkeypatch, tmp_path):
    table = ("play", "--table", f"two-{os.getpid()}", "--json", "--auto", "easy", "--players", "5")
    first = talk(*table, "--name", "Olga", "--web", "--bots", "1", "--chain", "5")
    lobby = first.event("lobby", having=lambda event: event["address"])
    monkeypatch.setenv("AQUARIUS_HOME", str(tmp_path))
    second = talk(*table, "--name", "Wren", "--web", "--join", lobby["address"])
    phones = [Phone(lobby["web"]).join("Ada"), Phone(second.event("lobby")["web"]).join("Tobin")]
    for phone in phones:
        phone.wait(lambda phone=phone: len(phone["lobby"]["players"]) == 5)
        phone.wait(lambda phone=phone: phone["lobby"]["chain"] == 5)
    for phone in phones:
        phone.type("ready")
    assert play_out(*phones) == ["VERIFIED"] * 2
    notes = {one["name"]: one["note"] for one in phones[0]["game"]["players"]}
    assert (notes["Ada"], notes["Tobin"]) == ("on the laptop of Olga", "on the laptop of Wren")
    assert first.event("verdict")["game"] == second.event("verdict")["game"]
