"""One seat rests, resigns, is voted out or changes hands, and its laptop's others play on."""

import pytest

from aquarius_lan.fair.codes import NoLeave
from aquarius_lan.net.api import commands, events
from aquarius_lan.net.api.codes import CommandError, NoticeCode
from aquarius_lan.net.api.status import Availability
from tests.net.protocol.scenes import LONG, refused, verified

BOT = "Ada bot 0"


@pytest.fixture
def table(sim):
    """Ada's laptop has two seats."""
    laptops = [sim.add(name, name == "Ada", players=4, rules=LONG) for name in ("Ada", "Bo", "Cy")]
    for laptop in laptops:
        laptop.start().think = 0.2
    sim.until(lambda: all(laptop.turn >= 2 for laptop in laptops))
    return laptops


def seat(laptop, name):
    return laptop.peer.head.players.index(name)


def becomes(sim, table, name, presence):
    """On every screen, while all other seats are here."""

    def shown(laptop):
        players = laptop.status().game.players
        return {one.name: one.presence for one in players if one.presence is not Availability.HERE}

    expected = {} if presence is Availability.HERE else {name: presence}
    sim.until(lambda: all(shown(laptop) == expected for laptop in table), limit=2)


def a_round_of_movers(sim, laptop):
    since = len(laptop.seen(events.Moved))
    sim.until(lambda: len(laptop.seen(events.Moved)) >= since + 4)
    return {event.player for event in laptop.seen(events.Moved)[since:]}


def test_a_seat_whose_person_is_gone_is_skipped_until_they_are_back(sim, table):
    ada, bo, _ = table
    ada.command(commands.Attend(seat(ada, "Ada"), here=False))
    becomes(sim, table, "Ada", Availability.DORMANT)
    assert a_round_of_movers(sim, bo) == {BOT, "Bo", "Cy"}
    ada.command(commands.Attend(seat(ada, "Ada"), here=True))
    becomes(sim, table, "Ada", Availability.HERE)
    assert "Ada" in a_round_of_movers(sim, bo)
    assert bo.seen(events.WentAway | events.CameBack) == [
        events.WentAway("Ada"),
        events.CameBack("Ada"),
    ]
    verified(sim, table)


def test_a_laptop_skips_and_admits_its_own_seat_without_a_vote(sim, table):
    table[0].command(commands.Skip(BOT))
    becomes(sim, table, BOT, Availability.DORMANT)
    table[0].command(commands.Admit(BOT))
    becomes(sim, table, BOT, Availability.HERE)


def test_a_majority_skips_one_seat_and_only_a_majority_lets_it_back(sim, table):
    ada, bo, cy = table
    for laptop in bo, cy:
        laptop.command(commands.Skip("Ada"))
    becomes(sim, table, "Ada", Availability.DORMANT)
    ada.command(commands.Attend(seat(ada, "Ada"), here=True))
    ada.command(commands.Admit("Ada"))
    assert a_round_of_movers(sim, bo) == {BOT, "Bo", "Cy"}
    assert bo.seen(NoticeCode.WANTS_ADMIT)[0].details["target"] == "Ada"
    bo.command(commands.Admit("Ada"))
    becomes(sim, table, "Ada", Availability.HERE)
    verified(sim, table)


def test_skipping_a_seat_a_second_time_votes_out_its_whole_laptop(sim, table):
    ada, *rest = table
    for laptop in rest:
        laptop.command(commands.Skip("Ada"))
    becomes(sim, table, "Ada", Availability.DORMANT)
    for laptop in rest:
        laptop.command(commands.Skip("Ada"))
    sim.until(lambda: rest[0].peer.head.expelled == {ada.peer.channel.first_peer}, limit=1)
    verified(sim, rest)


def test_a_seat_resigns_for_good(sim, table):
    ada, bo, _ = table
    with refused(NoLeave.NOT_YOUR_SEAT):
        bo.command(commands.Resign(seat(ada, "Ada")))
    ada.command(commands.Resign(seat(ada, "Ada")))
    becomes(sim, table, "Ada", Availability.RESIGNED)
    with refused(CommandError.HAS_RESIGNED):
        ada.command(commands.Attend(seat(ada, "Ada"), here=True))
    assert a_round_of_movers(sim, bo) == {BOT, "Bo", "Cy"}
    assert [notice.details for notice in bo.seen(NoticeCode.RESIGNED)] == [{"player": "Ada"}]
    assert "Ada" not in verified(sim, table).winners


def test_a_guest_takes_a_bots_seat_and_leaves_it_to_a_stand_in(sim, table):
    ada, bo, _ = table
    taken = seat(ada, BOT)
    with refused(NoLeave.NAME_TAKEN):
        ada.command(commands.HandSeat(taken, "bo"))
    for name, changes in ("Gus", 1), (None, 2):
        ada.command(commands.HandSeat(taken, name))
        sim.until(lambda changes=changes: len(bo.status().game.changes) == changes, limit=3)
        player = bo.status().game.players[taken]
        assert (player.name, player.person, player.bot) == (BOT, name or BOT, name is None)
    assert not ada.seen(NoticeCode.NOT_LEFT)
    assert [holding.name for holding in verified(sim, table).holdings[4:]] == ["Gus", None]
