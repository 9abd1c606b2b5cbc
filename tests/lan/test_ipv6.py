"""Networks with IPv6 alone, and with both kinds of address."""

import json
import re
import subprocess
import sys

import pytest

from harness.lan import Addresses
from harness.phone import until
from harness.players import MORTAL, PROGRAM, advance
from tests.lan.kit import LONG, QUICK, needs_firewall, needs_namespaces, verified

pytestmark = needs_namespaces


def add_decoy(laptop):
    """An adapter that seems likelier than the real one, and leads nowhere."""
    laptop.ip(
        "link add wlan0 type veth peer name veth0",
        "link set wlan0 addrgenmode none",
        "address add fe80::99/64 dev wlan0 nodad",
        *("link set veth0 up", "link set wlan0 up"),
    )


def test_with_link_local_addresses_alone_laptops_meet_over_the_right_adapter(party_of):
    party = party_of(2, addresses=Addresses.LINK_LOCAL)
    for laptop in party.lan.laptops:
        add_decoy(laptop)
    verified(party.seat(2, *QUICK))


@pytest.mark.extended
@pytest.mark.parametrize("addresses", [Addresses.IPV6, Addresses.LINK_LOCAL])
def test_list_doctor_and_interface(party_of, addresses):
    party = party_of(3, addresses=addresses)
    ada, tobin, mira = (laptop.address for laptop in party.lan.laptops)
    party.play(0, "--port", "5555", "--interface", ada).wait("lobby", address=f"[{ada}]:5555")
    listed, doctor = party.run_all({1: ["list", "--json", "--interface", tobin], 2: ["doctor"]})
    assert [table["players"] for table in json.loads(listed.stdout)] == [["Ada"]]
    assert doctor.returncode == 0, doctor.stdout
    assert f"comes in on {mira}" in doctor.stdout
    assert re.search(rf"\[{ada}\]:5555.* can carry a game", doctor.stdout)


@pytest.mark.extended
@pytest.mark.parametrize("addresses", [Addresses.IPV6, Addresses.LINK_LOCAL])
@needs_firewall
def test_one_typed_address_brings_the_table_and_stored_ones_bring_it_back(party_of, addresses):
    party = party_of(3, addresses=addresses)
    for laptop in party.lan.laptops:
        laptop.drop_incoming("udp dport 5353")
    add_decoy(party.lan[1])
    flags = ("--players", "3", "--port", "5555", *LONG)
    # The scope is one that another laptop printed.
    typed = (f"[{party.lan[0].address}{scope}]:5555" for scope in ("", "%en7"))
    players = [party.play(0, *flags)]
    players[0].wait("lobby")
    players += [party.play(at, *flags, "--join", one) for at, one in enumerate(typed, 1)]
    for player in players:
        player.wait("turn")

    def stored():
        """Each laptop's own list. They are written a moment after the laptops have met."""
        files = (path.read_bytes() for path in party.folder.rglob("contacts"))
        return [set(re.findall(rb"\[(f[de]..::[^]]*)\]:5555", data)) for data in files]

    until(lambda: sum(len(hosts) >= 2 for hosts in stored()) == 3)
    for player in players:
        player.kill()
    hosts = set().union(*stored())
    assert len(hosts) >= 3 and not any(b"%" in host for host in hosts)
    # The typed address now leads nowhere.
    players[0].start("--port", "5556")
    for player in players[1:]:
        player.start()
    advance(players, 2)


@pytest.mark.extended
def test_a_refusal_behind_one_adapter_is_not_hidden_by_the_silence_of_another(party_of):
    party = party_of(2, addresses=Addresses.LINK_LOCAL)
    add_decoy(party.lan[1])
    doctor = party.run(1, "doctor", "--join", "[fe80::1]:5555")
    advice = doctor.stdout.partition("What to try")[2]
    assert doctor.returncode == 1 and advice and "hotspot" not in advice, doctor.stdout


@pytest.mark.extended
def test_the_lobby_prints_a_line_that_a_shell_takes(party_of):
    party = party_of(1, addresses=Addresses.IPV6)
    laptop = party.lan[0]
    command = [
        *laptop.enter,
        *MORTAL,
        *PROGRAM,
        "play",
        "--plain",
        "--table",
        party.table,
        "--name",
        "Ada",
        "--port",
        "5555",
    ]
    variables = laptop.environment() | {"AQUARIUS_HOME": str(party.folder), "LANGUAGE": "en"}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, env=variables, text=True, **pipes) as ada:
        line = next((line for line in ada.stdout if "--join" in line), "")
        ada.kill()
    assert line.endswith('--join "[fd77::1]:5555"\n')


@pytest.mark.extended
@pytest.mark.parametrize(
    ("addresses", "host"), [(Addresses.IPV6, "[fd77::1]"), (Addresses.BOTH, "10.77.0.1")]
)
def test_a_phone_takes_a_seat(party_of, addresses, host):
    party = party_of(2, addresses=addresses)
    ada = party.play(0, "--web", "8080")
    link = ada.wait("lobby", lambda lobby: lobby["web"])["web"]
    assert link.startswith(f"http://{host}:8080/")
    phone = f"from harness.phone import Phone; Phone({link!r}).join('Wren'); input()"
    party.start(1, program=(sys.executable, "-c", phone))
    ada.wait("lobby", lambda lobby: "Wren" in lobby["players"])


def test_a_link_local_address_is_not_offered_to_browsers(party_of):
    party = party_of(1, addresses=Addresses.LINK_LOCAL)
    refused = party.run(0, "play", "--solo", "--json", "--web")
    assert refused.returncode == 2 and "browsers cannot open" in refused.stderr


@pytest.mark.extended
def test_with_both_kinds_a_peer_is_listed_once_and_meets_those_with_either(party_of):
    party = party_of(4, addresses=Addresses.BOTH)
    flags = ("--players", "3", *QUICK)
    ada = party.play(0, *flags)
    ada.wait("lobby")
    listed, doctor = party.run_all({2: ["list", "--json"], 3: ["doctor"]})
    assert [table["players"] for table in json.loads(listed.stdout)] == [["Ada"]]
    assert doctor.stdout.count("can carry a game") == 1
    party.lan[1].ip("address delete 10.77.0.2/24 dev eth0")
    party.lan[2].move_to("10.77.0.3")
    verified([ada, party.play(1, *flags), party.play(2, *flags)])
