"""Several screens at one table: what each is shown, and what each may do."""

import asyncio
import dataclasses
import secrets
from collections.abc import Mapping

import pytest

from aquarius_lan.engine.moves import Place
from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.engine.rules import RULE_SETS
from aquarius_lan.engine.view import View
from aquarius_lan.fair.audit.auditor import audit_files
from aquarius_lan.fair.log.charter import Seat
from aquarius_lan.net.api import commands, events
from aquarius_lan.net.api.options import Options
from aquarius_lan.runtime.session import Session
from aquarius_lan.ui.control.answers import answer
from aquarius_lan.ui.control.autoplay_options import AutoplayOptions
from aquarius_lan.ui.control.hub import Hub
from aquarius_lan.ui.control.viewer import Viewer
from aquarius_lan.ui.i18n import _, language, speaking
from aquarius_lan.ui.text import codes
from aquarius_lan.ui.text.events import round_trips
from aquarius_lan.ui.verbs.verb import Ask, Topic
from tests.ui.control.kit import seat_guest, sit
from tests.ui.kit import PATIENCE, SAMPLE, lobby_of, refused_with

SECRETS = (Topic.GOAL, Topic.HAND, Topic.MOVES, Topic.HINT)


def ask(viewer, topic):
    return asyncio.run(answer(viewer, Ask(topic)))


def refused(call, *arguments):
    with pytest.raises(Refusal) as caught:
        call(*arguments)
    return codes.public_code(caught.value)


def views_in(value):
    if isinstance(value, View):
        yield value
    elif dataclasses.is_dataclass(value):
        for field in dataclasses.fields(value):
            yield from views_in(getattr(value, field.name))
    elif isinstance(value, Mapping | tuple | list):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from views_in(item)


class Screen:
    """Keeps all that its viewer is ever given."""

    def __init__(self, viewer):
        self.viewer, self.got, self.languages = viewer, [], set()
        viewer.listeners.append(self._keep)
        viewer.on_change = lambda: self._keep(viewer.snapshot())

    def _keep(self, value):
        self.got.append(value)
        self.languages.add(language())

    async def until(self, condition):
        async with asyncio.timeout(PATIENCE):
            while not condition(snapshot := self.viewer.snapshot()):
                await asyncio.sleep(0.005)
        return snapshot


def at_a_real_table(play, *seats):
    options = Options(secrets.token_hex(4), seats, "Ann", {"rules": RULE_SETS["arena"]}, stay=True)

    async def run():
        hub = Hub(
            lambda listener: Session(options, None, listener), AutoplayOptions("easy", pace=0)
        )
        operator = Screen(Viewer(hub, operator=True, language="cs"))
        running = asyncio.create_task(operator.viewer.run())
        try:
            await operator.until(lambda snapshot: snapshot.lobby)
            await play(hub, operator)
        finally:
            operator.viewer.quit()
            await running

    asyncio.run(run())


def test_two_screens_in_two_languages_get_nothing_of_each_others_secrets():
    async def play(hub, ann):
        bo, wall = Screen(Viewer(hub, language="uk")), Screen(Viewer(hub))
        bo.viewer.command(commands.AddSeat(Seat("Bo")))
        await bo.until(lambda snapshot: len(snapshot.lobby.players) == 3)
        for screen in ann, bo:
            screen.viewer.submit("ready")
        for _turn in range(4):  # No chain of 7 is that quick.
            await ann.until(lambda _: any(map(due, (ann, bo))))
            mover = next(filter(due, (ann, bo))).viewer
            mover.command(
                commands.Play(mover.snapshot().seat, mover.snapshot().view.legal_moves()[0])
            )
        names = [player.name for player in ann.viewer.snapshot().game.players]
        for screen, name in (ann, "Ann"), (bo, "Bo"), (wall, None):
            views = list(views_in(screen.got))
            own = set() if name is None else {names.index(name)}
            assert {view.seat for view in views} == {None, *own}
            public = hub.status.game.public.seen
            assert all(view.seen.items() <= public.items() for view in views if view.seat is None)
            started = next(event for event in screen.got if isinstance(event, events.Started))
            assert set(started.you) - {"Comet"} == {name} - {None}
        assert (ann.languages, bo.languages, wall.languages) == ({"cs"}, {"uk"}, {"en"})
        logs = [await answer(screen.viewer, Ask(Topic.LOG)) for screen in (ann, bo, wall)]
        assert ["Pravidla" in logs[0][0], "Правила" in logs[1][0], "Rules" in logs[2][0]] == [1] * 3
        bo.viewer.submit("say hi")
        await ann.until(lambda _: events.Chatted("Bo", "hi") in ann.got)

    def due(screen):
        snapshot = screen.viewer.snapshot()
        return snapshot.seat is not None and snapshot.game.to_play == snapshot.seat

    at_a_real_table(play, Seat("Ann"), Seat("Comet", bot=True))


def test_each_screen_changes_and_readies_only_its_own_seats():
    def lobby_seats(screen):
        return [(s.name, s.mine) for s in screen.viewer.snapshot().lobby.players]

    async def play(hub, ann):
        bo = Screen(Viewer(hub))
        assert refused(bo.viewer.submit, "ready") == "only_watching"
        assert refused(bo.viewer.command, commands.AddSeat(Seat("ANN"))) == "name_taken"
        bo.viewer.command(commands.AddSeat(Seat("Bo")))
        ann.viewer.submit("also Cy")
        bo.viewer.submit("name Bob")
        await ann.until(lambda _: lobby_seats(ann) == [("Ann", True), ("Cy", True), ("Bob", False)])
        assert lobby_seats(bo) == [("Ann", False), ("Cy", False), ("Bob", True)]
        for line in "also Di", "bot add", "remove Ann", "chain 5":
            assert refused(bo.viewer.submit, line) == "operator_only"
        for command in commands.RemoveSeat("0"), commands.SitOut("0"):
            assert refused(bo.viewer.command, command) == "not_your_seat"
        bo.viewer.command(commands.Say("I am Ann", id="0"))
        await ann.until(lambda _: events.Chatted("Bob", "I am Ann") in ann.got)
        bo.viewer.submit("ready")
        assert [one.ready for one in ann.viewer.snapshot().lobby.players] == [False, False, True]
        ann.viewer.submit("remove Bob")
        await ann.until(lambda _: lobby_seats(ann) == [("Ann", True), ("Cy", True)])
        assert bo.viewer.snapshot().lobby.own_seats == ()

    at_a_real_table(play, Seat("Ann"))


def test_a_guest_cannot_quit_vote_write_a_file_or_play_for_another(tmp_path):
    operator, session, hub = sit()
    guest = seat_guest(hub, session, "Tobin Lee")
    session.emit(events.Judged(audit_files([SAMPLE.read_bytes()]), SAMPLE))
    for line in "quit", "skip", "skip Žofie", "admit Žofie", "abandon":
        assert refused(guest.submit, line) == "operator_only"
    assert refused(guest.quit) == refused(asyncio.run, guest.run()) == "operator_only"
    assert refused(asyncio.run, guest.export(str(tmp_path / "page.html"))) == "operator_only"
    for command in commands.Play(0, Place("A|F", (1, 0))), commands.TookHint(0):
        assert refused(guest.command, command) == "not_your_seat"
    assert session.commands == [] and not (tmp_path / "page.html").exists()
    assert (operator.snapshot().judged.record, guest.snapshot().judged.record) == (SAMPLE, None)
    guest.command(commands.Say("hello", 0))
    assert session.commands == [commands.Say("hello", id="1")]
    asyncio.run(operator.export(str(tmp_path / "page.html")))
    assert (tmp_path / "page.html").exists()


def test_a_seat_whose_person_no_screen_has_brought_is_shown_to_nobody():
    operator, session, hub = sit(hands_over=False)
    status, wall = session.status, Viewer(hub)
    session.status = lambda: dataclasses.replace(status(), seats=status().seats[1:])
    assert operator.snapshot().people == (1,) and wall.snapshot().people == ()
    assert 0 not in {view.seat for view in views_in([operator.snapshot(), wall.snapshot()])}


def test_quit_says_that_the_guests_will_be_stranded():
    operator, session, hub = sit()
    seat_guest(hub, session, "Tobin Lee")
    with refused_with("Tobin Lee plays through this laptop, and will be stranded"):
        operator.submit("quit")
    assert session.commands == []
    operator.submit("quit")
    assert session.commands == [commands.Quit()]


def test_a_shared_screen_shows_a_hand_only_from_its_taking_to_its_move():
    viewer, session, _hub = sit(mine=(0, 2), hands_over=True)
    screen = Screen(viewer)
    assert {refused(ask, viewer, topic) for topic in SECRETS} == {"pass_the_laptop"}
    viewer.take_over()
    assert ask(viewer, Topic.GOAL) == ["Your goal is Fire."]
    viewer.submit("1 p50")
    viewer.take_over()
    assert {refused(ask, viewer, topic) for topic in SECRETS} == {"cards_covered"}
    session.play(session.dealer.view(1).legal_moves()[0])
    assert (viewer.snapshot().seat, viewer.snapshot().awaited) == (2, True)
    assert {view.seat for view in views_in(screen.got)} == {None}
    viewer.take_over()
    assert ask(viewer, Topic.GOAL) == ["Your goal is Air."]


def test_a_refusal_keeps_its_code_and_details_until_it_is_read():
    viewer = sit()[0]
    for line, code, details in [
        ("9 p50", "no_such_card", {"number": 9, "last": 4}),
        ("1 n50", "cell_taken", {"at": (0, 0)}),
    ]:
        with pytest.raises(Refusal) as caught:
            viewer.submit(line)
        assert (codes.public_code(caught.value), caught.value.details) == (code, details)
        english = codes.refusal(caught.value)
        with speaking("uk"):
            assert english.isascii() and not codes.refusal(caught.value).isascii()


def test_tasks_that_run_at_once_each_keep_their_language():
    async def say(code):
        with speaking(code):
            await asyncio.sleep(0)
            return await asyncio.to_thread(_, "Players")

    async def all_three():
        return await asyncio.gather(*map(say, ("cs", "uk", "en")))

    assert asyncio.run(all_three()) == ["Hráči", "Гравці", "Players"]


def test_players_tells_the_round_trips_that_are_known():
    snapshot = lobby_of(others=("Bo", "Cy"))
    assert round_trips(snapshot) == ""
    timed = zip(snapshot.lobby.players, (None, 0.0002, 0.2344), strict=True)
    players = tuple(dataclasses.replace(lobby_seat, round_trip=time) for lobby_seat, time in timed)
    lobby = dataclasses.replace(snapshot.lobby, players=players)
    snapshot = dataclasses.replace(snapshot, lobby=lobby)
    assert round_trips(snapshot) == "Round trip: Bo 1 ms, Cy 234 ms."


@pytest.mark.parametrize("guest", [False, True])
def test_the_goal_stays_in_view_unasked_only_against_bots(guest):
    async def play(hub, ann):
        if guest:
            bo = Viewer(hub)
            bo.command(commands.AddSeat(Seat("Bo")))
            await ann.until(lambda snapshot: len(snapshot.lobby.players) == 3)
            bo.submit("ready")
        ann.viewer.submit("ready")
        snapshot = await ann.until(lambda snapshot: snapshot.view)
        assert snapshot.goal_in_view is not guest
        ann.viewer.submit("goal on" if guest else "goal off")
        assert ann.viewer.snapshot().goal_in_view is guest
        assert not (bo if guest else Viewer(hub)).snapshot().goal_in_view

    at_a_real_table(play, Seat("Ann"), Seat("Comet", bot=True))
