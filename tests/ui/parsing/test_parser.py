import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from aquarius_lan.engine.moves import Place
from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.engine.rules import RULE_SETS
from aquarius_lan.fair.log.charter import Seat
from aquarius_lan.net.api import commands
from aquarius_lan.net.api.settings import (
    CHAIN,
    CLOCK,
    FIRST_TO,
    MOVE_BONUS,
    RULES,
    STRICT,
)
from aquarius_lan.ui.snapshot import player_names
from aquarius_lan.ui.text import codes
from aquarius_lan.ui.verbs.completion import completions
from aquarius_lan.ui.verbs.listing import listing
from aquarius_lan.ui.verbs.parser import WORDS
from aquarius_lan.ui.verbs.verb import AddBot, Ask, Topic
from tests.ui.kit import dealt, lobby_of, request_of, snapshot_of

DEALT = dealt(["A|F", "zap", "*", "trade-goals"])
GAME, WAITING, WATCHING = (snapshot_of(DEALT, seat, mine=(0, 1)) for seat in (0, 1, None))
ANN, BOT = Seat("Ann", 20), Seat("Comet", bot=True)
LOBBY = lobby_of(ANN, BOT)


@pytest.mark.parametrize(
    ("line", "request_"),
    [
        (" \r\n", None),
        ("1 p50", commands.Play(0, Place("A|F", (1, 0)))),
        ('\ufeff{"do":"place","card":"A|F","at":[1,0]}\r', commands.Play(0, Place("A|F", (1, 0)))),
        ("SAY Hello,  \x1b[31mWorld\u202e", commands.Say("Hello, World", 0)),
        ("skip", commands.Skip()),
        ("skip tobin l", commands.Skip("Tobin Lee")),
        ("admit о", commands.Admit("Оля")),
        ("Pause", commands.Pause(0)),
        ("resume", commands.Resume()),
        ("abandon", commands.Abandon()),
        ("rematch", commands.Ready()),
        ("quit", commands.Quit()),
        ("goal", Ask(Topic.GOAL)),
        ("rules KIDS", Ask(Topic.RULES, "kids")),
        ("export My Game.html", Ask(Topic.EXPORT, "My Game.html")),
    ],
)
def test_in_a_game(line, request_):
    assert request_of(line, GAME) == request_


@pytest.mark.parametrize(
    ("line", "request_"),
    [
        ("ready", commands.Ready()),
        ("unready", commands.Ready(False)),
        ("name Ann  Marie 🐙", commands.ChangeSeat("0", Seat("Ann Marie 🐙", 20))),
        ("hair 12,5 cm", commands.ChangeSeat("0", Seat("Ann", 12.5))),
        ("hair 40 см", commands.ChangeSeat("0", Seat("Ann", 40))),
        ("hair 3cm comet", commands.ChangeSeat("1", Seat("Comet", 3, bot=True))),
        ("also Bo", commands.AddSeat(Seat("Bo"))),
        ("sit out", commands.SitOut("0")),
        ("Sit in ann", commands.SitOut("0", out=False)),
        ("clock 30s", commands.ProposeSetting(CLOCK, 30)),
        ("clock off", commands.ProposeSetting(CLOCK, None)),
        ("strict on", commands.ProposeSetting(STRICT, True)),
        ("strict off", commands.ProposeSetting(STRICT, False)),
        ("first to 3", commands.ProposeSetting(FIRST_TO, 3)),
        ("first to OFF", commands.ProposeSetting(FIRST_TO, None)),
        ("bot add", AddBot(None)),
        ("bot add hard", AddBot("hard")),
        ("bot easy", AddBot("easy")),
        ("bot remove", commands.RemoveSeat("1")),
        ("remove comet", commands.RemoveSeat("1")),
        ("remove tob", commands.Remove("Tobin")),
        ("remove wren", commands.Remove("Wren")),
        ("rules", Ask(Topic.RULES)),
        ("rules Arena", commands.ProposeSetting(RULES, RULE_SETS["arena"])),
        ("chain 5", commands.ProposeSetting(CHAIN, 5)),
        ("move-bonus", commands.ProposeSetting(MOVE_BONUS, True)),
        ("move-bonus off", commands.ProposeSetting(MOVE_BONUS, False)),
    ],
)
def test_in_the_lobby(line, request_):
    assert request_of(line, LOBBY) == request_


@pytest.mark.parametrize(
    ("line", "snapshot", "reason"),
    [
        ("zpa n50", GAME, 'Did you mean "zap"?'),
        ("abandn", GAME, 'Did you mean "abandon"?'),
        ("xyzzy", GAME, 'Type "help"'),
        ("quit now", GAME, '"now" is one word too many.'),
        ("1 p50", WAITING, "It is not your turn: Ann is to play."),
        ("1 p50", WATCHING, "You are watching"),
        ("1", GAME, "Choose a cell"),
        ("1 p50", LOBBY, "not started"),
        ("chain 5", GAME, "only between games"),
        ("chain 13", LOBBY, "from 3 to 12"),
        ("clock 1", LOBBY, "from 2 to 3600"),
        ("first to", LOBBY, "first to 3"),
        ("first to 101", LOBBY, "from 1 to 100"),
        ("sit", LOBBY, "sit out"),
        ("sit in", WATCHING, "You are watching"),
        ("hair nan", LOBBY, "not a number"),
        ("name \u200b", LOBBY, "name NAME"),
        ("rules arnea", LOBBY, 'Did you mean "arena"?'),
        ('{"do": "place"', GAME, "not valid JSON"),
        ("[" * 50_000, GAME, "not valid JSON"),
        ('{"do": "fly"}', GAME, 'There is no move "fly"'),
        ('{"do": "place", "card": "F|A", "at": [1, 0]}', GAME, "other way round"),
        ('{"do": "place", "card": "W", "at": [1, 0]}', GAME, "no Water card"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_refusals(line, snapshot, reason):
    with pytest.raises(Refusal) as refused:
        request_of(line, snapshot)
    assert reason in codes.refusal(refused.value, player_names(snapshot))


@pytest.mark.parametrize(
    ("line", "snapshot", "lines"),
    [
        ("Z", GAME, ["zap ", "zoom"]),
        ("zap ", GAME, ["zap n50"]),
        ("trade g", GAME, ["trade goals "]),
        ("trade goals tobin l", GAME, ["trade goals Tobin Lee"]),
        ("trade goals zo", GAME, ["trade goals Žofie"]),
        ("trade goals s", GAME, ["trade goals spare1"]),
        ("wild trade hands О", GAME, ["wild trade hands Оля"]),
        ("1 p", GAME, ["1 p50"]),
        ("skip ", GAME, ["skip Žofie", "skip Оля"]),
        ("rea", GAME, []),
        ("rea", LOBBY, ["ready"]),
        ("bot add h", LOBBY, ["bot add hard"]),
        ("rules k", LOBBY, ["rules kids"]),
        ("say z", GAME, []),
    ],
)
def test_completion(line, snapshot, lines):
    assert completions(line, snapshot) == lines


def test_help_names_every_command():
    typed = " ".join(row[0] for _title, rows in listing(True) for row in rows)
    assert set(WORDS) <= set(typed.replace(",", " ").split())


PIECES = [*WORDS, "goals", "hands", "1", "3r", "r", "n50", "p50", "with", "spare", "add", "{", "cm"]


@settings(max_examples=250, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=6), max_size=5).map(" ".join))
def test_any_line_is_understood_or_refused(line):
    for snapshot in GAME, WATCHING, LOBBY:
        assert all(found.strip() for found in completions(line, snapshot))
        with contextlib.suppress(Refusal):
            request_of(line, snapshot)
