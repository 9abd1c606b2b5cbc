import asyncio
import threading
import time
from dataclasses import replace

import pytest

from aquarius_lan import bots
from aquarius_lan.engine.moves import Pass, Place
from aquarius_lan.fair.codes import Verdict
from aquarius_lan.fair.findings import Report
from aquarius_lan.fair.genesis import Seat
from aquarius_lan.net import commands, events
from aquarius_lan.net.status import Ending
from aquarius_lan.ui.console.scripted import DealtSession
from aquarius_lan.ui.control.bots import Habits
from aquarius_lan.ui.control.controller import Controller
from aquarius_lan.ui.errors import Rejected
from tests.ui.kit import PATIENCE, PLAYERS, dealt, lobby_of

HAND = ["A|F", "F", "F", "F"]


class Table(DealtSession):
    """The first two seats are at this laptop."""

    bots = ()
    needed = False

    def status(self):
        status = super().status()
        players = [replace(p, bot=p.name in self.bots) for p in status.game.players]
        game = replace(status.game, players=tuple(players), quit_stops_game=self.needed)
        return replace(status, game=game)

    def command(self, command):
        self.commands.append(command)
        super().command(command)


def sit(hand=HAND, habits=None, **traits):
    made = []

    def connect(listener):
        made.append(Table(listener, dealt(hand), "friday", PLAYERS, (0, 1)))
        vars(made[0]).update(traits, commands=[], emit=listener)
        return made[0]

    return Controller(connect, habits or Habits(pace=0)), made[0]


def first_move(controller):
    moves = []

    def listen(event):
        if isinstance(event, events.Moved):
            moves.append(event.move)
            controller.quit()

    controller.listeners.append(listen)

    async def run():
        async with asyncio.timeout(PATIENCE):
            await controller.run()

    asyncio.run(run())
    return moves[0]


def test_a_bot_gets_its_own_view_its_own_level_and_a_thread_of_its_own(monkeypatch):
    calls = []

    def choose(level, view, rng):
        calls.append((level, view.seat, view.goals, threading.current_thread()))
        return view.legal_moves()[0]

    monkeypatch.setattr(bots, "choose", choose)
    controller, table = sit(bots=["Ann"], habits=Habits(pace=0.2))
    asked = Seat("Comet", bot=True)
    controller.bots.set_level(asked, "hard")
    lobby = lobby_of(Seat("Ann", bot=True)).lobby
    table.emit(events.LobbyChanged(replace(lobby, own_seats=(asked,))))
    began = time.monotonic()
    first_move(controller)
    assert time.monotonic() - began >= 0.19
    level, seat, goals, thread = calls[0]
    assert (level, seat, goals) == ("hard", 0, ("F", None, None, None, None))
    assert thread is not threading.main_thread()


def test_a_forced_pass_is_made_for_a_person():
    assert first_move(sit(["F"] * 4)[0]) == Pass()


def test_but_not_where_passes_are_never_automatic():
    controller, table = sit(["F"] * 4, Habits(pace=0, passes=False))

    async def watch():
        running = asyncio.create_task(controller.run())
        for _step in range(50):
            await asyncio.sleep(0)
        assert table.commands == []
        controller.quit()
        await running

    asyncio.run(watch())


def test_the_keyboard_goes_to_whoever_is_to_play():
    controller, table = sit()
    controller.players = PLAYERS
    assert (controller.people, controller.seat) == ((0, 1), 0)
    controller.submit("1 p50")
    assert table.commands == [commands.Play(0, Place("A|F", (1, 0)))]
    assert (controller.seat, controller.view.seat) == (1, 1)
    assert controller.log[-1].text == "Ann played Air/Fire at p50."


def test_a_hint_is_told_to_the_table_and_can_be_typed():
    controller, table = sit()
    controller.players = PLAYERS
    advice = asyncio.run(controller.hint())
    controller.submit(advice.line)
    assert table.commands == [commands.TookHint(0), commands.Play(0, advice.move)]
    with pytest.raises(Rejected, match="not your turn"):
        asyncio.run(controller.hint(0))
    assert len(table.commands) == 2


def test_a_quit_that_would_stop_the_game_must_be_typed_twice_in_a_row():
    controller, table = sit(needed=True)
    for _attempt in range(2):
        with pytest.raises(Rejected, match="cannot go on without you"):
            controller.submit("quit")
        assert table.commands == []
        controller.submit("goal")
    with pytest.raises(Rejected):
        controller.submit("quit")
    controller.submit("quit")
    assert table.commands == [commands.Quit()]


def test_the_score_counts_neither_an_abandoned_game_nor_a_cheat():
    controller, table = sit()
    controller.players = ("Ann", "Bo")
    for winners, reason, verdict in [
        (("Ann",), "chain", Verdict.VERIFIED),
        (("Ann", "Bo"), "cards", Verdict.PARTIAL),
        ((), "abandoned", Verdict.VERIFIED),
        (("Bo",), "chain", Verdict.CHEAT),
    ]:
        table.emit(events.Ended(Ending(winners, reason)))
        table.emit(events.Judged(Report(verdict), None))
    assert controller.score == {"Ann": 2, "Bo": 1}
