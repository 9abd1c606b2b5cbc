"""A restart loses nothing, whenever it comes, and never shows a guest's cards to the laptop."""

import os
import shutil
import threading
from pathlib import Path

import pytest

from aquarius_lan.net.api.settings import (
    CLOCK,
)
from aquarius_lan.storage import catalogue, disk, guests, lobbies
from harness.phone import Phone, until
from harness.served import Served
from harness.toy_crypto import toy_crypto
from tests.ui.web.live.kit import player

LEFT_BY_0_2 = Path(__file__).with_name("left-by-version-2")


@pytest.fixture
def crashes(monkeypatch, tmp_path_factory):
    """The home folder as `kill -9` would leave it, just before and just after each write."""
    home, copies, one_at_a_time = catalogue.home(), [], threading.RLock()

    def copy():
        if catalogue.home() == home:
            copies.append(tmp_path_factory.mktemp("crash") / "home")
            shutil.copytree(home, copies[-1], ignore=shutil.ignore_patterns(".*", "cache"))

    def watched(write):
        def write_and_copy(*arguments):
            with one_at_a_time:
                written = write(*arguments)
                copy()
            return written

        return write_and_copy

    for name in "move", "write_all":
        monkeypatch.setattr(disk, name, watched(getattr(disk, name)))
    return copies


def evening_of(table):
    """All that people would notice. A game's seats are the lobby's that it began from."""
    status = table.hub.status
    seats = [(one.name, one.guest, one.sits_out, one.level) for one in status.seats]
    if lobby := status.lobby:
        return seats, status.waiting, lobby.rules, lobby.settings[CLOCK], False
    return seats, status.waiting, status.game.rules, 30, True


def contents(home):
    return {path.relative_to(home): path.read_bytes() for path in home.rglob("*") if path.is_file()}


def saved_lobbies():
    return [path.read_bytes() for path in (catalogue.home() / lobbies.FOLDER).glob("[!.]*")]


def test_a_kill_at_any_write_leaves_the_evening_as_it_was(crashes, monkeypatch):
    names = ["Bo", "Cleo", "Dana", "Eli", "Fay", "Gus", "Hana"]
    with toy_crypto():
        with Served(auto=None) as table:
            # The pages open in one order, and their people give their names in the other.
            phones = {name: table.phone() for name in reversed(names)}
            steps = [lambda line=line: table.type(line) for line in ("bot add hard", "name Ada")]
            steps += [lambda name=name: phones[name].join(name) for name in names]
            steps += [lambda line=line: table.type(line) for line in ("rules kids", "clock 30")]
            steps += [lambda: phones["Cleo"].type("sit out"), lambda: phones["Eli"].type("leave")]
            history = [table.call(evening_of, table)]
            for step in steps:
                # A command is saved by the node's next step. Without this wait a starved node
                # would take them all at once with the start, which no table of people can do.
                before = until(saved_lobbies)
                step()
                until(lambda before=before: saved_lobbies() != before)
                history.append(table.call(evening_of, table))
            assert history[-1][1] == ("Hana",)
            table.start(*(phones[name] for name in ("Bo", "Dana", "Fay", "Gus")))
            history.append(table.call(evening_of, table))
            link = table.link

        reached, seen = 0, None
        for home in list(crashes):
            if seen == (seen := contents(home)) or not (home / lobbies.FOLDER).exists():
                continue
            monkeypatch.setenv("AQUARIUS_HOME", str(home))
            with Served(auto=None) as again:
                evening = again.call(evening_of, again)
                assert evening in history[reached:], f"{evening} after {history[reached]}"
                reached = history.index(evening)
                for name, guest, *_ in evening[0]:
                    if guest:
                        assert again.link == link
                        assert again.phone(phones[name].token)["me"]["joined"], name
                if again.hub.status.game:
                    dana = again.phone(phones["Dana"].token)
                    dana.wait(lambda dana=dana: dana["hand"])
                    snapshot = again.call(again.operator.snapshot)
                    assert [snapshot.game.players[at].name for at in snapshot.people] == ["Ada"]
        assert reached == len(history) - 1


@pytest.mark.parametrize(
    "lost", [(), ("guests.json",), ("lobbies",), ("guests.json", "lobbies")], ids=" and ".join
)
def test_whatever_is_lost_a_guest_s_seat_never_becomes_the_laptop_s(lost):
    with toy_crypto():
        with Served(auto=None) as first:
            dana = first.phone().join("Dana")
            first.type("name Ada")
            first.start(dana)
            until(lambda: guests.path().exists() and guests.load().guests)
        for name in lost:
            path = catalogue.home() / name
            shutil.rmtree(path) if path.is_dir() else path.unlink()
        with Served(auto=None) as second:
            back = second.phone(dana.token)
            assert (second.link == first.link) == ("lobbies" not in lost)
            if len(lost) == 2:
                assert back.ask("join", name="Dana")["code"] == "name_taken"
                second.type("give Dana")
                back = second.phone(dana.token)
            assert back.wait(lambda: back["hand"])["goal"] == dana["hand"]["goal"]
            snapshot = second.call(second.operator.snapshot)
            assert list(snapshot.game.views) == list(snapshot.people) == [1 - back["me"]["seat"]]


def test_two_programs_in_one_home_keep_their_own_guests():
    def guests_of(table):
        return [one.name for one in table.hub.status.seats if one.guest]

    with toy_crypto():
        with Served() as one, Served() as two:
            one.phone().join("Ada")
            two.phone().join("Tobin")
            before = {table.link: guests_of(table) for table in (one, two)}
        with Served() as one, Served() as two:
            assert {table.link: guests_of(table) for table in (one, two)} == before
        assert sorted(before.values()) == [["Ada"], ["Tobin"]]
        assert {guest.name for guest in guests.load().guests} == {"Ada", "Tobin"}


def test_a_television_outlasts_invite_off_and_a_restart(talk):
    flags = "play", "--solo", "--json", "--name", "Ines"
    program = talk(*flags, "--web")
    link = program.event("lobby")["web"]
    Phone(link, "tv", screen=True)
    program.type("invite off")
    program.type("bot add")
    program.event("lobby", having=lambda lobby: len(lobby["players"]) == 2)
    program.close()
    assert talk(*flags, "--web").event("lobby")["web"] is None
    assert Phone(link, "tv", screen=True)["me"]["screen"]
    assert Phone(link, "other", screen=True).all("bye")[0]["code"] == "not_invited"


def test_solo_without_web_returns_to_the_guests_and_invite_off_stands(talk):
    flags = "play", "--solo", "--json", "--name", "Ines"
    program = talk(*flags, "--web")
    dana = Phone(program.event("lobby")["web"]).join("Dana")
    program.event("lobby", having=lambda lobby: len(lobby["players"]) == 2)
    program.close()
    program = talk(*flags)
    lobby = program.event("lobby")
    assert (lobby["players"], lobby["web"]) == (["Ines", "Dana"], dana.link)
    for line in "name Ada", "bot add", "invite off", "ready":
        program.type(line)
    program.event("lobby", having=lambda lobby: "Ada" in lobby["ready"])
    Phone(dana.link, dana.token).type("ready")
    game = program.event("start")["game"]
    program.close()
    start = talk(*flags).event("start")
    assert (start["game"], start["web"], sorted(start["you"])) == (game, None, ["Ada", "Comet"])
    back = Phone(dana.link, dana.token)
    back.wait(lambda: back["hand"])


@pytest.mark.parametrize("lost", [None, "guests.json"])
def test_a_game_with_a_guest_that_version_0_2_left_goes_on(talk, lost):
    """Ines became Ada, Dana played by phone, and Wren waited for a seat."""
    shutil.copytree(LEFT_BY_0_2, os.environ["AQUARIUS_HOME"], dirs_exist_ok=True)
    [old] = guests.load().invitations
    if lost:
        guests.path().unlink()
    start = talk("play", "--solo", "--web", "--json", "--name", "Ines").event("start")
    assert (start["you"], sorted(start["players"])) == (["Ada"], ["Ada", "Dana"])
    if not lost:
        assert old.guests_link.secret not in start["web"]
        dana = Phone(start["web"], "D" * 43)
        dana.wait(lambda: dana["hand"] and player(dana, "Dana")["mine"])
        assert dana["table"]["waiting"] == ["Wren"]
        assert not Phone(start["web"], "D" * 43)["me"]["joined"]
        assert Phone(start["web"], dana.token)["me"]["name"] == "Dana"
