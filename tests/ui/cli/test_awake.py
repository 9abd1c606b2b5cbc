"""The real program and wakepy, with a bus of their own on which GNOME's session is played."""

import shutil
import subprocess

import pytest

from harness.phone import PATIENCE, Phone

jeepney = pytest.importorskip("jeepney")
blocking = pytest.importorskip("jeepney.io.blocking")

SUSPEND = 4
"""The flag of org.gnome.SessionManager.Inhibit that still lets the screen go dark."""


@pytest.fixture
def next_call(monkeypatch, tmp_path):
    if not shutil.which("dbus-daemon"):
        pytest.skip("needs dbus-daemon")
    command = ["dbus-daemon", "--session", "--print-address", f"--address=unix:dir={tmp_path}"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as bus:
        try:
            address = bus.stdout.readline().strip()
            monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", address)
            monkeypatch.setenv("XDG_SESSION_DESKTOP", "gnome")
            with blocking.open_dbus_connection(address) as session:
                session.bus_proxy.RequestName("org.gnome.SessionManager")
                yield lambda: answer(session)
        finally:
            bus.terminate()


def answer(session):
    while True:
        call = session.receive(timeout=PATIENCE)
        if call.header.message_type is jeepney.MessageType.method_call:
            session.send(jeepney.new_method_return(call, "u", (7,)))
            return call.header.fields[jeepney.HeaderFields.member], call.body[-1]


@pytest.mark.extended
def test_the_laptop_stays_awake_for_a_guest_and_for_a_game_and_no_longer(next_call, talk):
    program = talk("play", "--solo", "--web", "--json", "--name", "Olga")
    Phone(program.event("lobby", having=lambda event: event["web"])["web"]).join("Ada")
    assert next_call() == ("Inhibit", SUSPEND)
    program.type("remove Ada")
    assert next_call() == ("Uninhibit", 7)
    program.type("bot easy")
    program.type("ready")
    assert next_call() == ("Inhibit", SUSPEND)
