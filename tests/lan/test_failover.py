"""Laptops that die, freeze or are cut off in the middle of a game."""

import time

import pytest

from harness.players import advance, host_of
from tests.lan.kit import finish, needs_firewall, needs_namespaces, needs_posix, own_turn, under_way


def others(players, *but):
    return [player for player in players if player not in but]


def test_the_host_is_killed_and_the_rest_finish(party_of):
    players = under_way(party_of(3), 3)
    host = host_of(players)
    rest = others(players, host)
    host.kill()
    for player in rest:
        player.wait("host", lambda event: event["host"] != host.name)
        player.wait("away", player=host.name)
        player.type(f"skip {host.name}")
    finish(rest, missing=[host])


@needs_posix
@pytest.mark.extended
def test_the_host_is_frozen_and_thawed(party_of):
    players = under_way(party_of(3), 3)
    host = host_of(players)
    rest = others(players, host)
    host.freeze()
    for player in rest:
        player.wait("host", lambda event: event["host"] != host.name)
        player.wait("away", player=host.name)
        player.type(f"skip {host.name}")
    rest[0].wait("notice", code="skipped")
    advance(rest, 3)
    host.thaw()
    rest[0].wait("back", player=host.name)
    finish(players)


@needs_namespaces
@pytest.mark.extended
def test_a_partition_of_three_and_two_heals(party_of):
    party = party_of(5)
    players = under_way(party, 5)
    host = host_of(players)
    few = [host, others(players, host)[0]]
    many = others(players, *few)
    party.lan.split(player.laptop for player in few)
    for absent in few:
        absent.wait("paused", reason="majority")
        for player in many:
            player.wait("away", player=absent.name)
            player.type(f"skip {absent.name}")
        many[0].wait("notice", code="skipped", player=absent.name)
    advance(many, 4)
    assert [len(player.all("move")) for player in few] == [2, 2]
    party.lan.heal()
    for absent in few:
        many[0].wait("back", player=absent.name)
    finish(players)


@pytest.mark.extended
def test_all_are_killed_and_return_to_their_seats(party_of):
    players = party_of(3).seat(3, "--chain", "12")
    game = players[0].wait("start")["game"]
    advance(players, 3)
    mover = next(p for p in players if p.name == players[0].turn["player"])
    before = mover.turn
    for player in players:
        player.kill()
    for record in mover.home.glob("unfinished/*/record.aquarius"):
        record.write_bytes(record.read_bytes() + b"\xa9Q\x02half")
    for player in players:
        player.start()
    assert own_turn(mover) | {"time": 0} == before | {"time": 0}
    assert finish(players) == game


@needs_namespaces
@pytest.mark.extended
def test_a_laptop_whose_address_changes_finds_its_table_again(party_of):
    players = under_way(party_of(2), 2)
    players[0].laptop.move_to("10.77.0.101")
    advance(players, 2)
    # Now neither is where the other last saw it.
    for number, player in enumerate(players):
        player.laptop.move_to(f"10.77.5.{number + 1}")
    finish(players)


@needs_namespaces
@pytest.mark.extended
def test_a_killed_laptop_returns_on_a_new_address_and_port(party_of):
    players = under_way(party_of(3), 3)
    game, since = players[0].wait("start")["game"], time.time()
    players[0].kill()
    players[1].wait("away", since=since)
    players[0].laptop.move_to("10.77.0.101")
    players[0].start("--port", "4242")
    players[1].wait("back", since=since)
    assert finish(players) == game


@needs_firewall
@pytest.mark.extended
def test_a_fifth_of_all_packets_is_lost(party_of):
    party = party_of(3)
    for laptop in party.lan.laptops:
        laptop.lose_packets(20)
    players = party.seat(3, "--auto", "normal", "--chain", "3")
    finish(players)
