"""Which command leads back to which seat, and what is said of that at the exit."""

import os
import secrets
import shlex
from collections import deque
from dataclasses import replace
from types import SimpleNamespace

import pytest

from aquarius_lan.engine.rules import DEFAULT_RULES, RULE_SETS
from aquarius_lan.fair import wire
from aquarius_lan.fair.crypto.keys import Identity
from aquarius_lan.fair.log import record
from aquarius_lan.fair.log.charter import Charter, CharterBody, Member, Seat
from aquarius_lan.fair.log.versions import V1
from aquarius_lan.net.api.status import Availability, PlayerStatus, Status
from aquarius_lan.net.protocol.effects import Create
from aquarius_lan.net.protocol.saved import Secrets
from aquarius_lan.storage import catalogue, unfinished
from aquarius_lan.storage.store import Store
from aquarius_lan.ui.cli import arguments, own_name
from aquarius_lan.ui.cli.commands import play
from aquarius_lan.ui.cli.returning import advice
from aquarius_lan.ui.control import choosing
from aquarius_lan.ui.control.autoplay import Autoplay
from aquarius_lan.ui.control.autoplay_options import AutoplayOptions

SAME = "The game is saved. The same command brings you back to it."


def options_of(line):
    options = play.options_of(arguments.parse(["play", *shlex.split(line)]))
    own_name.remember_name(options.name)
    return options


def leave(*laptops, rules=DEFAULT_RULES, table="friday", levels=()):
    """Saves one game for each laptop: its command, and its seats by the time the game began."""
    asked = [options_of(line) for line, *_ in laptops]
    keys = [Identity(os.urandom(32)) for _ in laptops]
    members = tuple(
        Member(key.key, key.box_key, tuple(Seat(n, bot=n.startswith("Comet")) for n in names))
        for key, (_, *names) in zip(keys, laptops, strict=True)
    )
    table = asked[0].table or table
    charter = Charter(wire.encode(CharterBody(V1.number, table, rules, os.urandom(8), members)), ())
    for options, key, member in zip(asked, keys, members, strict=True):
        store = Store(pytest.fail)
        store.resume(replace(options, fresh=True))
        options.levels.update(levels)
        own_name.remember_name(member.seats[0].name)
        kept = wire.encode(Secrets(1, key.secret, bytes(32), options.name, options.solo))
        earlier = list(catalogue.copies(catalogue.UNFINISHED))
        store.save(deque([Create(charter.game_id, kept, record.header(1) + record.frame(charter))]))
        store.close()
        for copy in earlier:
            os.utime(copy.path, (copy.modified - 1,) * 2)
    players = [
        PlayerStatus(s.name, s.bot, False, True, Availability.HERE) for s in members[0].seats
    ]
    game = SimpleNamespace(game_id=charter.game_id.hex(), players=players)
    return asked[0], Status(table, None, game, ())


def seats(line):
    return [claim.seat for _, claim in unfinished.sought(options_of(line))]


@pytest.mark.parametrize("flags", ["", "--name Ann"])
def test_a_renamed_player_returns_by_the_same_command_or_the_new_name(flags):
    left = leave((f"--table friday {flags}", "Wren", "Bo"))
    assert advice(*left, picked=False) == SAME
    assert seats(f"--table friday {flags}") == seats("--table friday --name wren") == ["Wren"]
    assert seats("--table friday --name Bo") == seats("--table monday --name Wren") == []


def test_a_name_that_was_only_the_default_gives_no_right_to_the_seat():
    own_name.remember_name("Tobin")
    leave(("--table friday", "Wren", "Bo"))
    assert seats("--table friday --name Tobin") == []


def test_another_players_name_in_the_same_home_takes_no_seat_away():
    leave(("--table friday", "Wren"), ("--table friday --name Tobin", "Tobin"))
    assert seats("--table friday") == ["Tobin", "Wren"]
    assert seats("--table friday --name Olga") == []
    assert seats("--table friday") == ["Wren"]
    assert choosing.unfinished_table("Olga", named=False) == "friday"


@pytest.mark.parametrize(
    ("line", "mine", "flag"), [("", "Wren", "Wren"), ("--name Tobin", "Tobin 2", "Tobin 2")]
)
def test_the_advice_names_a_seat_that_could_be_mistaken(line, mine, flag):
    line = f"--table friday {line}"
    said = advice(*leave((line, mine), (line, "Tobin")), picked=False)
    added = said.partition("run the same command and add ")[2]
    assert shlex.split(added) == ["--name", flag] and seats(f"{line} {added}")[0] == mine


def test_the_advice_after_new_and_after_picking_a_table():
    leave(("--name Ann", "Ann", "Bo"))
    left = leave(("--name Ann --new", "Ann", "Bo"))
    assert "The same command without --new brings" in advice(*left, picked=False)
    assert advice(*left, picked=True).endswith("leave out --new and add --table friday")
    assert seats("--name Ann --new") == []


def test_nothing_is_promised_of_a_game_that_is_not_saved():
    options, status = leave(("--table friday", "Ann", "Bo"))
    catalogue.games()[0].path.with_name("secrets").unlink()
    assert "saved" not in advice(options, status, picked=False)


def test_a_solo_game_answers_to_its_command_and_to_what_it_became():
    left = leave(("--solo --rules kids", "Ann", "Bo", "Comet"), rules=RULE_SETS["arena"])
    assert advice(*left, picked=False) == SAME
    for line in "--rules kids", "--bots 2", "--bots 2 --rules arena", "--rules kids --auto easy":
        assert seats(f"--solo {line}") == ["Ann"]
    assert seats("--solo --bots 3") == seats("--solo --rules first") == []


def test_a_bot_keeps_its_level_through_every_return():
    leave(("--table friday", "Ann", "Comet 2"), levels={"Comet": "hard"})
    for _twice in range(2):
        options, store = options_of("--table friday --level easy"), Store(pytest.fail)
        bots = Autoplay(None, AutoplayOptions("easy", levels=options.levels))
        assert store.resume(options)
        store.close()
        assert bots.level_of("Comet 2") == "hard"


@pytest.mark.extended
def test_the_rematch_after_a_return_has_the_games_seats_and_rules(talk):
    line = "play", "--table", secrets.token_hex(4), "--json"
    first = talk(*line)
    first.event("lobby")
    for typed in "name Wren", "bot add easy", "rules kids", "ready":
        first.type(typed)
    start = first.event("start")
    first.close()
    again = talk(*line[:-1], "--plain", "--auto", "easy", "--pace", 0)
    again.line(start["game"][:16])
    again.line("The record is saved")
    again.type("rematch")
    assert start["game"][:16] not in again.line("Game ")
    again.close()
    charter = catalogue.read_charter(catalogue.games()[0].path)
    assert charter.game_id.hex() != start["game"] and charter.body.rules == RULE_SETS["kids"]
    assert [seat.name for seat in charter.body.seats] == ["Wren", "Bubble"]
