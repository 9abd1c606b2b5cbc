"""Tables to type at, and the real program to talk to."""

import json
import os
import queue
import subprocess
import sys
import threading
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import pytest

from aquarius_lan.engine.dealer import Dealer
from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.engine.rules import RULE_SETS
from aquarius_lan.fair.log.charter import Seat
from aquarius_lan.net.api.setting_values import Settings
from aquarius_lan.net.api.status import LobbySeat, LobbyStatus, OwnSeat
from aquarius_lan.ui.snapshot import Snapshot
from aquarius_lan.ui.text import codes
from aquarius_lan.ui.tutorial.scripted import DealtSession
from aquarius_lan.ui.verbs.catalogue import offers_of
from aquarius_lan.ui.verbs.parser import Call, parse
from harness import seeded

RECORDS = Path(__file__).parents[1] / "records"
SAMPLE = RECORDS / "sample.aquarius"
PLAYERS = ("Ann", "Tobin Lee", "Žofie", "Оля")
PROGRAM = (sys.executable, "-m", "aquarius_lan")
PATIENCE = 90


def dealt(hand, first="E|A", rules="arena", players=PLAYERS):
    """A game in which the first player is to move, with these four cards."""
    rule_set = RULE_SETS[rules]
    filler = ["S"] * (len(players) - 1)
    deck = [card for held in hand[:3] for card in (held, *filler)] + [first, hand[3]] + ["S"] * 9
    actions = [action.value for action in rule_set.actions if action not in deck]
    deck += [*actions, *["W"] * 30]
    return Dealer(replace(rule_set, deck=tuple(deck)), len(players), list.reverse, deck, "FWAES")


def snapshot_of(dealer, seat=0, mine=(0,)):
    """The game as the person in this seat sees it."""
    game = DealtSession(lambda event: None, dealer, "friday", PLAYERS, mine).status().game
    game = replace(game, views={} if seat is None else {seat: game.views[seat]})
    return Snapshot("friday", None, game, (), people=mine, seat=seat, offering=offers_of)


def lobby_of(*own, others=("Tobin",)):
    seats = own or (Seat("Ann"),)
    lobby_seats = [LobbySeat(seat.name, seat.hair, seat.bot, True, False) for seat in seats]
    lobby_seats += [LobbySeat(name, None, False, False, False) for name in others]
    seats = tuple(OwnSeat(str(at), seat, seat.name) for at, seat in enumerate(seats))
    lobby = LobbyStatus(tuple(lobby_seats), "Ann", Settings.of(), seats, True, False)
    return Snapshot("friday", lobby, None, ("Wren",), seats=seats, offering=offers_of)


def request_of(line, snapshot):
    """What a typed line asks for, before the viewer decides whether it may."""
    parsed = parse(line, snapshot)
    return parsed.verb.request(snapshot, parsed.arguments) if isinstance(parsed, Call) else parsed


def program_for(arguments):
    return (sys.executable, "-P", seeded.__file__) if "--solo" in arguments else PROGRAM


def run(*arguments, typed="", **variables):
    return subprocess.run(
        [*program_for(arguments), *map(str, arguments)],
        input=typed if isinstance(typed, bytes) else typed.encode(),
        capture_output=True,
        env=os.environ | {"PYTHONUTF8": "1"} | variables,
        timeout=PATIENCE,
    )


class Talk:
    """The program with its input and output in our hands, a line at a time."""

    def __init__(self, *arguments):
        self.process = subprocess.Popen(
            [*program_for(arguments), *map(str, arguments)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            env=os.environ | {"PYTHONUTF8": "1"},
        )
        self.heard = []
        self._lines = queue.SimpleQueue()
        threading.Thread(target=self._read, daemon=True).start()

    def _read(self):
        for line in self.process.stdout:
            self._lines.put(line.rstrip("\n"))
        self._lines.put(None)

    def type(self, line):
        self.process.stdin.write((line if isinstance(line, str) else json.dumps(line)) + "\n")
        self.process.stdin.flush()

    def _next(self):
        line = self._lines.get(timeout=PATIENCE)
        assert line is not None, f"It ended after {self.heard[-5:]}: {self.process.stderr.read()}"
        self.heard.append(line)
        return line

    def line(self, *parts):
        """The next line that holds any of these."""
        while True:
            line = self._next()
            if any(part in line for part in parts):
                return line

    def event(self, *kinds, having=None):
        while True:
            event = json.loads(self._next())
            if event["event"] in kinds and (having is None or having(event)):
                return event

    def exit_code(self):
        code = self.process.wait(PATIENCE)
        assert "Traceback" not in self.process.stderr.read()
        return code

    def close(self):
        self.process.kill()
        self.process.wait()


@contextmanager
def refused_with(words):
    """Expects a refusal whose sentence has these words."""
    with pytest.raises(Refusal) as caught:
        yield
    assert words in codes.refusal(caught.value)
