"""What `leave`, `resign`, `nudge` and the clock mean for each screen of a laptop."""

import asyncio
from dataclasses import replace

import pytest

from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.fair.audit.findings import Report
from aquarius_lan.fair.codes import NoLeave, Verdict
from aquarius_lan.fair.log.agreement import STAND_IN
from aquarius_lan.fair.log.roster import Holding
from aquarius_lan.net.api import commands, events
from aquarius_lan.net.api.codes import NoticeCode
from aquarius_lan.net.api.status import Availability, ClockStatus, LeaveStatus
from aquarius_lan.ui.control.autoplay_options import AutoplayOptions
from aquarius_lan.ui.control.hub import Hub
from aquarius_lan.ui.control.viewer import Viewer
from aquarius_lan.ui.snapshot import GoalNews
from aquarius_lan.ui.text import codes, overview
from aquarius_lan.ui.tutorial.scripted import DealtSession
from tests.ui.control.kit import HAND, seat_guest, with_guests
from tests.ui.kit import PATIENCE, PLAYERS, dealt, refused_with

WREN = Holding(1, PLAYERS[1], 4, 1, "Wren", "Wren", None)


class Session(DealtSession):
    """Four people. It takes any command, and its status is what the test makes it."""

    def __init__(self, listener, mine, game):
        super().__init__(listener, dealt(HAND), "friday", PLAYERS, mine)
        self.emit, self.commands, self.seats, self.guests = listener, [], {}, ()
        self.sat_out = []
        self.game = {"leave": LeaveStatus(), **game}

    def status(self):
        status = with_guests(super().status(), self.guests)
        players = tuple(
            replace(player, **{"bot": False} | self.seats.get(seat, {}))
            for seat, player in enumerate(status.game.players)
        )
        game = replace(status.game, players=players, **self.game)
        return replace(status, game=game, watchers=("Gus", "Wren"), successors=("Wren",))

    def command(self, command):
        (self.sat_out if isinstance(command, commands.SitOut) else self.commands).append(command)


def sit(*mine, level="normal", **game):
    made = []

    def connect(listener):
        made.append(Session(listener, mine, game))
        return made[0]

    hub = Hub(connect, AutoplayOptions(level, pace=0))
    return Viewer(hub, operator=True), made[0], hub


def refused(viewer, line):
    with pytest.raises(Refusal) as caught:
        viewer.submit(line)
    return caught.value


@pytest.mark.parametrize(
    ("mine", "line", "command"),
    [
        ([1], "leave", commands.Leave()),
        ([1], "LEAVE wr", commands.Leave("Wren")),
        ([1], "resign", commands.Resign(1)),
        ([1], "nudge", commands.Nudge(1)),
        ([1], "pause", commands.Pause(1)),
        ([0, 1], "leave", commands.HandSeat(0)),
        ([0, 1], "leave tobin", commands.HandSeat(1)),
        ([0, 1], "resign tobin", commands.Resign(1)),
        ([], "leave", commands.Quit()),
    ],
)
def test_what_a_line_asks_of_the_peer(mine, line, command):
    viewer, session, _ = sit(*mine)
    viewer.submit(line, sure=True)
    assert session.commands == [command]
    assert viewer.snapshot().leaving == isinstance(command, commands.Leave)


@pytest.mark.parametrize(
    ("mine", "line", "code"),
    [
        ([1], "leave Ann", "no_such_watcher"),
        ([1], "leave Tobin", "no_such_watcher"),
        ([1], "resign Ann", "unknown_player"),
        ([0, 1], "leave Wren", "seat_stays_here"),
        ([], "resign", "only_watching"),
    ],
)
def test_a_refused_line_asks_nothing(mine, line, code):
    viewer, session, _ = sit(*mine)
    assert refused(viewer, line).code == code
    assert not session.commands


def test_neither_a_guest_nor_their_host_ends_the_program_by_leaving():
    operator, session, hub = sit(0, 1, leave=LeaveStatus(NoLeave.STRICT_TABLE))
    guest = seat_guest(hub, session, PLAYERS[1])
    assert guest.snapshot().game.leave == operator.snapshot().game.leave == LeaveStatus()
    for line, code in ("leave Ann", "no_such_watcher"), ("resign Ann", "unknown_player"):
        assert refused(guest, line).code == code
    for command in commands.Resign(0), commands.HandSeat(0), commands.Attend(0, here=False):
        with refused_with("not yours"):
            guest.command(command)
    operator.submit("leave")
    session.seats[0] = {"bot": True}
    assert refused(operator, "leave").code == "others_play_here"
    guest.submit("leave")
    assert session.commands == [commands.HandSeat(0), commands.HandSeat(1)]
    assert operator.snapshot().game.views == {}


@pytest.mark.parametrize(
    ("mine", "line", "closes", "named"),
    [([0, 1], "leave", (), "Ann"), ([0, 1], "resign", (), "Ann"), ([0], "leave", ("Оля",), "Оля")],
)
def test_what_could_hit_another_person_is_typed_twice(mine, line, closes, named):
    viewer, session, _ = sit(*mine, leave=LeaveStatus(None, closes))
    assert named in codes.refusal(refused(viewer, line))
    viewer.submit("players")
    refused(viewer, line)
    assert not session.commands
    viewer.submit(line)
    assert len(session.commands) == 1


@pytest.mark.parametrize(
    ("refusal", "bot", "watcher"),
    [(None, True, True), (NoLeave.STRICT_TABLE, False, True), (NoLeave.OLD_GAME, False, False)],
)
def test_quit_offers_just_the_ways_to_leave_that_work(refusal, bot, watcher):
    viewer, _, _ = sit(0, quit_stops_game=True, leave=LeaveStatus(refusal))
    warning = codes.refusal(refused(viewer, "quit"))
    assert ('"leave"' in warning, '"leave Wren"' in warning) == (bot, watcher)


def test_a_leave_that_fails_leaves_the_player_seated():
    viewer, session, _ = sit(0)
    viewer.submit("leave")
    session.emit(events.Notice(NoticeCode.NOT_LEFT))
    assert not viewer.snapshot().leaving


def test_one_whose_leaving_the_end_of_the_game_overtakes_goes_all_the_same():
    viewer, session, _ = sit(0)
    viewer.submit("leave")
    session.emit(events.Judged(Report(Verdict.VERIFIED), None))
    assert session.commands == [commands.Leave(), commands.Quit()]


def test_a_guest_who_resigns_sees_no_cards_and_still_chats_under_their_name():
    _, session, hub = sit(0, 1)
    guest = seat_guest(hub, session, PLAYERS[1])
    session.seats[1] = {"presence": Availability.RESIGNED}
    assert guest.snapshot().game.views == {}
    guest.submit("say well played")
    assert session.commands == [commands.Say("well played", id="1")]


def test_a_new_holder_is_shown_the_goal_and_the_seat_answers_to_both_names():
    viewer, session, _ = sit(1, changes=(WREN,))
    session.seats[1] = {"holding": WREN}
    session.emit(events.SeatChanged(WREN, mine=True))
    assert viewer.snapshot().goal_news is GoalNews.DEALT
    told = "From turn 4, Wren holds the seat of Tobin Lee."
    assert [line.text for line in viewer.log] == [told]
    assert told in overview.players(viewer.snapshot().game)
    for name in "wren", "tobin":
        viewer.submit(f"skip {name}")
    assert session.commands == [commands.Skip(PLAYERS[1])] * 2


def test_a_seat_is_announced_as_ours_before_its_part_of_the_key_has_arrived():
    viewer, session, _ = sit(1, changes=(WREN,))
    heard = []
    viewer.listeners.append(heard.append)
    session.seats[1] = {"holding": WREN, "mine": False}
    session.emit(events.SeatChanged(WREN, mine=True))
    assert heard == [events.SeatChanged(WREN, mine=True)]


def test_one_who_has_left_a_shared_laptop_has_no_seat_in_the_next_game():
    viewer, session, _ = sit(0, 1)
    viewer.submit("leave tobin", sure=True)
    assert (session.commands, session.sat_out) == ([commands.HandSeat(1)], [commands.SitOut("1")])


def autoplayed(hub, session):
    async def run():
        playing = asyncio.create_task(hub.bots.run())
        hub.bots.wake()
        async with asyncio.timeout(PATIENCE):
            while not session.commands:
                await asyncio.sleep(0.005)
        playing.cancel()

    asyncio.run(run())
    return session.commands[0]


@pytest.mark.parametrize(("left", "running"), [(1, True), (0, False)])
def test_the_clock_waits_until_time_is_up_and_running(left, running):
    _, session, hub = sit(0, clock=ClockStatus(0, left, running, short=True))
    assert asyncio.run(hub.bots._choose(session.status().game, 0)) is None
    session.game["clock"] = ClockStatus(0, 0, running=True, short=True)
    play = autoplayed(hub, session)
    assert play.by_clock
    assert play.move in session.status().game.views[0].legal_moves()


def test_a_stand_in_plays_at_its_signed_level(monkeypatch):
    levels = []
    monkeypatch.setattr("aquarius_lan.bots.choose", lambda level, view, _: levels.append(level))
    _, session, hub = sit(0, level="hard")
    stand_in = replace(WREN, seat=0, name=None, holder=STAND_IN, stand_in=True)
    session.seats[0] = {"bot": True, "holding": stand_in}
    assert not autoplayed(hub, session).by_clock
    assert levels == ["normal"]
