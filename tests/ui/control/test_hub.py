import asyncio
import threading
import time
from dataclasses import replace

import pytest

from aquarius_lan import bots
from aquarius_lan.engine.moves import Pass, Place
from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.fair.log.charter import Seat
from aquarius_lan.net.api import commands, events
from aquarius_lan.ui.control.autoplay_options import AutoplayOptions
from tests.ui.control.kit import seat_guest, sit
from tests.ui.kit import PATIENCE, lobby_of, refused_with


def first_move(viewer):
    moves = []

    def listen(event):
        if isinstance(event, events.Moved):
            moves.append(event.move)
            viewer.quit()

    viewer.listeners.append(listen)

    async def run():
        async with asyncio.timeout(PATIENCE):
            await viewer.run()

    asyncio.run(run())
    return moves[0]


def test_a_bot_gets_its_own_view_its_own_level_and_a_thread_of_its_own(monkeypatch):
    calls = []

    def choose(level, view, rng):
        calls.append((level, view.seat, view.goals, threading.current_thread()))
        return view.legal_moves()[0]

    monkeypatch.setattr(bots, "choose", choose)
    viewer, session, _hub = sit(bots=["Ann"], autoplay_options=AutoplayOptions(pace=0.2))
    asked = Seat("Comet", bot=True)
    lobby = lobby_of(Seat("Ann", bot=True)).lobby
    own = replace(lobby.own_seats[0], seat=asked, level="hard")
    session.emit(events.LobbyChanged(replace(lobby, own_seats=(own,))))
    began = time.monotonic()
    first_move(viewer)
    assert time.monotonic() - began >= 0.19
    level, seat, goals, thread = calls[0]
    assert (level, seat, goals) == ("hard", 0, ("F", None, None, None, None))
    assert thread is not threading.main_thread()


def test_a_forced_pass_is_made_for_a_person():
    assert first_move(sit(["F"] * 4)[0]) == Pass()


def test_but_not_where_passes_are_never_automatic():
    viewer, session, _hub = sit(["F"] * 4, AutoplayOptions(pace=0, passes=False))

    async def watch():
        running = asyncio.create_task(viewer.run())
        for _step in range(50):
            await asyncio.sleep(0)
        assert session.commands == []
        viewer.quit()
        await running

    asyncio.run(watch())


def test_the_keyboard_goes_to_whoever_is_to_play():
    viewer, session, _hub = sit()
    assert (viewer.snapshot().people, viewer.snapshot().seat) == ((0, 1), 0)
    viewer.submit("1 p50")
    assert session.commands == [commands.Play(0, Place("A|F", (1, 0)))]
    assert (viewer.snapshot().seat, viewer.snapshot().view.seat) == (1, 1)
    assert viewer.log[-1].text == "Ann played Air/Fire at p50."


def test_a_hint_is_told_to_the_table_and_can_be_typed():
    viewer, session, hub = sit()
    seat_guest(hub, session, "Tobin Lee")
    advice = asyncio.run(viewer.hint())
    viewer.submit(advice.line)
    assert session.commands == [commands.TookHint(0), commands.Play(0, advice.move)]
    with refused_with("not your turn"):
        asyncio.run(viewer.hint())
    assert len(session.commands) == 2


def test_a_quit_that_would_stop_the_game_must_be_typed_twice_in_a_row():
    viewer, session, _hub = sit(needed=True)
    for _attempt in range(2):
        with refused_with("cannot go on without you"):
            viewer.submit("quit")
        assert session.commands == []
        viewer.submit("goal")
    with pytest.raises(Refusal):
        viewer.submit("quit")
    viewer.submit("quit")
    assert session.commands == [commands.Quit()]
