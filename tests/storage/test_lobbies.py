import os
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from aquarius_lan.engine.rules import RULE_SETS
from aquarius_lan.fair import wire
from aquarius_lan.fair.log.charter import Seat
from aquarius_lan.net.api.options import Options
from aquarius_lan.net.api.settings import (
    CLOCK,
)
from aquarius_lan.net.protocol import saved
from aquarius_lan.net.protocol.node import Node
from aquarius_lan.storage import catalogue, lobbies
from aquarius_lan.storage.lobbies import Lobbies

INES = Options("friday", (Seat("Ines"),), "Ines")


@pytest.fixture
def path():
    """Ines is now Ada, has brought a hard bot, and has set the rules and the clock."""
    folder = catalogue.home() / lobbies.FOLDER
    folder.mkdir(parents=True)
    return Path(shutil.copy(Path(__file__).with_name("lobby-version-1"), folder / "sample"))


def take(options=INES, on_damage=pytest.fail):
    store = Lobbies(on_damage)
    lobby = store.take(options, None)
    store.close()
    return lobby


def status_after(options):
    return Node(options, os.urandom, 0, None, take(options)).status()


def test_version_1_opens_whole_under_either_name(path):
    for name in "Ines", "ada":
        status = status_after(replace(INES, name=name))
        seats = [(one.name, one.level, one.guest) for one in status.seats]
        assert seats == [("Ada", None, False), ("Comet", "hard", False), ("Dana", None, True)]
        assert (status.lobby.rules, status.lobby.settings[CLOCK]) == (RULE_SETS["kids"], 30)
        assert status.reception.open and status.reception.guests[0].name == "Dana"
    assert take(replace(INES, name="Tobin")) is take(replace(INES, table="monday")) is None


def test_a_flag_that_has_changed_wins_and_the_rest_stays(path):
    status = status_after(replace(INES, proposals={"clock": 60}, seats=(Seat("Ines"), Seat("Bo"))))
    assert [one.name for one in status.seats] == ["Ines", "Bo", "Dana"]
    assert (status.lobby.rules, status.lobby.settings[CLOCK]) == (RULE_SETS["kids"], 60)


def test_new_or_a_long_absence_keeps_only_the_link_and_the_next_night_nothing(path):
    links = take().reception.links_only()
    assert take(replace(INES, fresh=True)).party is None
    for hours, expected in (1, (None, links)), (13, None):
        os.utime(path, (path.stat().st_mtime - hours * 3600,) * 2)
        lobby = take()
        assert (lobby and (lobby.party, lobby.reception)) == expected


@pytest.mark.parametrize("data", [b"", b"\xff", wire.encode([1, "nonsense"])])
def test_a_damaged_file_is_set_aside(path, data):
    path.write_bytes(data)
    aside = []
    assert take(on_damage=lambda _path, to: aside.append(to)) is None
    assert aside[0].read_bytes() == data


def test_a_file_that_another_program_saves_as_we_open_it_is_read_whole(path, monkeypatch):
    running = Lobbies(pytest.fail)
    whole = running.take(INES, None)
    running.save(whole.links_only())
    shorter, real_open = path.stat().st_size, Path.open

    def save_and_open(*arguments):
        running.save(whole)
        return real_open(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "open", save_and_open)
        aside = []
        take(on_damage=lambda _path, to: aside.append(to))
    running.close()
    assert not aside and path.stat().st_size > shorter + 1
    assert take() == whole


def test_a_newer_file_is_left_alone(path):
    path.write_bytes(wire.encode([2, "later"]))
    assert take() is None and path.exists()


def test_only_the_latest_are_kept_and_never_one_in_use(path):
    running = Lobbies(pytest.fail)
    lobby = running.take(INES, None)
    os.utime(path, (0, 0))
    for _ in range(lobbies.MOST + 5):
        other = Lobbies(pytest.fail)
        other.save(lobby)
        other.close()
    assert len(list(path.parent.glob("[!.]*"))) == lobbies.MOST + 1 and path.exists()
    running.close()


def test_version_3_of_a_game_s_secrets_says_whose_seats_are_the_laptop_s_own():
    secrets = saved.read(Path(__file__).with_name("secrets-version-3").read_bytes(), saved.Secrets)
    assert (secrets.name, secrets.own, secrets.invited) == ("Ines", (bytes(range(32)),), True)
