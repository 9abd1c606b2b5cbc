from dataclasses import replace

import pytest

from aquarius_lan.engine.rules import RULE_SETS
from aquarius_lan.fair import wire
from aquarius_lan.fair.log.charter import Seat
from aquarius_lan.fair.names import clean_name
from aquarius_lan.net.api import commands, events
from aquarius_lan.net.api.codes import CommandError, NoticeCode, TableError
from aquarius_lan.net.api.settings import (
    CLOCK,
    FIRST_TO,
    RULES,
    STRICT,
)
from aquarius_lan.net.protocol.lobby.names import unique_name
from aquarius_lan.net.protocol.messages import Bye
from tests.net.protocol.scenes import gathered, refused, seated, verified


@pytest.mark.parametrize("size", [2, 3, 4, 5])
def test_laptops_that_start_at_once_play_one_game_without_an_election(sim, size):
    laptops = sim.table(size)
    report = verified(sim, laptops)
    assert sorted(report.players) == sorted(laptop.name for laptop in laptops)
    for laptop in laptops:
        assert not laptop.seen(events.HostChanged) + laptop.seen(events.WentAway)
        kinds = (events.Started, events.TurnBegan, events.Moved, events.Ended)
        told = [type(event) for event in laptop.events if isinstance(event, kinds)]
        assert told == [kinds[0], *[kinds[1], kinds[2]] * report.checked.moves, kinds[3]]


def test_the_lowest_key_hosts(sim):
    laptops = gathered(sim, "Ada", "Bo", "Cy")
    lowest = min(laptops, key=lambda laptop: laptop.node.identity.key)
    assert {laptop.status().lobby.host for laptop in laptops} == {lowest.name}


def test_table_names_match_whatever_their_case_and_unicode_form(sim):
    first = sim.add("Ada", table="P\u00e1tek", players=2).start()
    second = sim.add("Bo", table="PA\u0301TEK", players=2).start()
    other = sim.add("Cy", table="sobota", players=2).start()
    verified(sim, [first, second])
    assert seated(other) == ["Cy"]


def test_the_first_to_come_keeps_a_shared_name(sim):
    first, second = gathered(sim, "Tobin", "tobin")
    assert seated(first) == seated(second) == ["Tobin", "tobin 2"]
    assert [player.mine for player in first.status().lobby.players] == [True, False]


def test_a_name_at_the_length_limit_still_gets_its_number():
    name = clean_name("ž" * 200)
    assert unique_name(name, {name}).endswith("ž 2")


def test_a_sixth_seat_waits_and_displaces_nobody(sim):
    *five, sixth = gathered(sim, "Ada", "Bo", "Cy", "Dee", "Eli", "Fay")
    assert seated(sixth) == [laptop.name for laptop in five]
    assert not sixth.status().lobby.seated
    with refused(CommandError.TABLE_FULL):
        sixth.command(commands.Ready())
    five[0].command(commands.Quit())
    sim.until(lambda: sixth.status().lobby.seated, limit=1)


def test_bots_take_seats_and_count_towards_the_players(sim):
    laptops = [sim.add("Ada", bots=2, players=5).start(), sim.add("Bo", bots=1, players=5).start()]
    assert len(verified(sim, laptops).players) == 5
    assert len(laptops[0].seen(events.Started)[0].you) == 3


def test_a_solo_game_starts_at_once(sim):
    alone = sim.add("Ada", bots=1, solo=True).start()
    assert sim.until(lambda: alone.seen(events.Started)) < 0.2
    verified(sim, [alone])


@pytest.mark.parametrize(
    "change",
    [
        commands.ProposeSetting(RULES, RULE_SETS["kids"]),
        commands.ChangeSeat("0", Seat("Bo", hair=30)),
        commands.ProposeSetting(CLOCK, 30),
        commands.ProposeSetting(STRICT, True),
        commands.ProposeSetting(FIRST_TO, 2),
        commands.AddSeat(Seat("Robot", bot=True), "robot"),
    ],
)
def test_any_change_clears_ready(sim, change):
    ada, bo = gathered(sim, "Ada", "Bo")
    ada.command(commands.Ready())
    sim.run(1)
    assert [player.ready for player in bo.status().lobby.players] == [True, False]
    bo.command(change)
    bo.command(commands.Ready())
    sim.run(3)
    assert ada.peer is None
    assert ada.seen(NoticeCode.READY_CLEARED)
    ada.command(commands.Ready())
    verified(sim, [ada, bo])


def test_the_latest_proposal_stands_and_outlives_its_author(sim):
    [ada] = gathered(sim, "Ada", rules=RULE_SETS["kids"])
    [bo] = gathered(sim, "Bo", rules=RULE_SETS["arena"])
    [cy] = gathered(sim, "Cy")
    assert {one.status().lobby.rules.name for one in (ada, bo, cy)} == {"arena"}
    owner = replace(RULE_SETS["first"], chain=5)
    ada.command(commands.ProposeSetting(RULES, owner))
    sim.run(0.1)
    ada.command(commands.Quit())
    sim.run(1)
    assert seated(bo) == ["Bo", "Cy"]
    assert bo.status().lobby.rules == cy.status().lobby.rules == owner


def test_the_longest_hair_starts(sim):
    laptops = [
        sim.add(name, seats=(Seat(name, hair),), players=3).start()
        for name, hair in [("Ada", 10), ("Bo", 45), ("Cy", None)]
    ]
    assert verified(sim, laptops).players[0] == "Bo"


def test_lobby_commands_are_refused_with_their_reason(sim):
    [ada] = gathered(sim, "Ada")
    for command, code in [
        (commands.Ready(), CommandError.TOO_FEW_SEATS),
        (commands.ChangeSeat("0", Seat("\x1b")), CommandError.BAD_NAME),
        (commands.RemoveSeat("0"), CommandError.OWN_SEAT),
        (commands.Remove("Nobody"), CommandError.NO_SUCH_PLAYER),
        (commands.Remove("ada"), CommandError.OWN_SEAT),
        (commands.Pause(), CommandError.NO_GAME),
    ]:
        with refused(code):
            ada.command(command)
    assert seated(ada) == ["Ada"]


def test_one_address_brings_the_whole_table(sim):
    sim.multicast = False
    first, *others = sim.table(4)
    sim.run(4)
    assert first.status().lobby.alone
    for laptop in others:
        laptop.put("discovered", first.link, (first.address,))
    verified(sim, [first, *others])
    assert all(len(laptop.links) == 3 for laptop in others)


def test_laptops_that_cannot_reach_each_other_play_through_the_others(sim):
    laptops = sim.table(4)
    sim.blocked = {
        (one, two)
        for at, one in enumerate(laptops)
        for to, two in enumerate(laptops)
        if abs(at - to) > 1
    }
    verified(sim, laptops)
    assert not any(laptop.seen(events.WentAway) for laptop in laptops)


def test_a_killed_lobby_host_is_replaced(sim):
    laptops = gathered(sim, "Ada", "Bo", "Cy")
    host, *rest = sorted(laptops, key=lambda laptop: laptop.node.identity.key)
    host.kill(silently=True)
    sim.until(lambda: all(len(seated(laptop)) == 2 for laptop in rest), limit=4)
    for laptop in rest:
        laptop.command(commands.Ready())
    verified(sim, rest)


def test_a_failed_set_up_returns_to_the_lobby_with_a_new_game_id(sim):
    ada, bo, cy = sim.table(3)
    sim.until(lambda: ada.peer and ada.peer.head.index == 1)
    failed = ada.peer.channel.game_id.hex()
    cy.kill()
    sim.until(lambda: seated(ada) == seated(bo) != [], limit=6)
    assert ada.seen(NoticeCode.SETUP_FAILED)[0].details == {"players": ("Cy",)}
    assert not ada.files
    assert verified(sim, [ada, bo, cy.start()]).game != failed


def test_one_player_can_remove_a_stranger_for_all(sim):
    ada, bo, stranger = gathered(sim, "Ada", "Bo", "Stranger")
    bo.command(commands.Remove("stranger"))
    sim.run(1)
    assert seated(ada) == seated(bo) == ["Ada", "Bo"]
    assert ada.seen(NoticeCode.PLAYER_REMOVED)[0].details == {"player": "Stranger", "by": "Bo"}
    assert stranger.seen(events.Closed)[0].error.code is TableError.REMOVED


def test_a_stranger_learns_of_their_removal_although_one_goodbye_is_lost(sim):
    ada, bo = gathered(sim, "Ada", "Bo")
    stranger = sim.add("Stranger")
    # Ada reaches the stranger only through Bo, who hangs up first.
    sim.blocked |= {(ada, stranger), (stranger, ada)}
    stranger.start()
    sim.until(lambda: len(seated(ada)) == len(seated(stranger)) == 3)
    bo.command(commands.Remove("stranger"))
    sim.until(lambda: stranger.seen(events.Closed), limit=5)
    assert stranger.seen(events.Closed)[0].error.code is TableError.REMOVED
    assert seated(ada) == seated(bo) == ["Ada", "Bo"]


def test_one_laptops_old_dismissal_does_not_close_a_lobby_that_empties_later(sim):
    ada, bo, cy = gathered(sim, "Ada", "Bo", "Cy")
    sim.transmit(ada, cy, wire.encode(Bye(ada.node._mesh.stamp(), removed=True)))
    sim.run(10)
    sim.split([cy])
    sim.run(10)
    assert seated(cy) == ["Cy"] and not cy.seen(events.Closed)
    sim.heal()
    sim.until(lambda: seated(bo) == seated(cy) == ["Ada", "Bo", "Cy"])


def test_a_stranger_cannot_remove_those_who_came_first(sim):
    ada, bo, stranger = gathered(sim, "Ada", "Bo", "Stranger")
    stranger.command(commands.Remove("Ada"))
    sim.run(5)
    assert seated(ada) == seated(bo) == seated(stranger) == ["Ada", "Bo", "Stranger"]
    assert not ada.seen(NoticeCode.PLAYER_REMOVED) + bo.seen(NoticeCode.PLAYER_REMOVED)


@pytest.mark.parametrize("first_link", [0, 4, 12])
def test_a_latecomer_knows_who_came_first_however_long_its_links_take(sim, first_link):
    ada, bo = gathered(sim, "Ada", "Bo")
    sim.run(15)
    cy = sim.add("Cy")
    sim.split([cy])
    cy.start()
    sim.run(first_link)
    sim.blocked = {(cy, bo), (bo, cy)}
    bo.freeze()  # Or Ada would pass its words on.
    sim.run(2)
    bo.thaw()
    sim.heal()
    sim.run(2)
    assert [remote.senior for remote in cy.node._mesh.remotes.values()] == [True, True]
    bo.command(commands.Quit())
    sim.run(1)
    assert seated(ada) == seated(cy) == ["Ada", "Cy"]
