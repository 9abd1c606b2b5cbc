import json
import shutil
import stat
import sys
from pathlib import Path

import pytest

from aquarius_lan.storage import catalogue, disk
from aquarius_lan.storage.keys import Keyring
from tests.storage.kit import disk_full

SAMPLE = Path(__file__).with_name("people-version-1")


@pytest.fixture
def program():
    """Starts one more program on this home."""
    started = []

    def start(on_damage=pytest.fail):
        started.append(Keyring(on_damage))
        return started[-1]

    yield start
    for keyring in started:
        keyring.close()


def evening(own, *friends, on_damage=pytest.fail):
    keyring = Keyring(on_damage)
    keys = keyring.sit_down(own, friends)
    keyring.close()
    return [keys[name.lower()] for name in (own, *friends)]


def folder():
    return catalogue.home() / "people"


def test_each_person_keeps_their_key_in_a_private_file():
    ada, bo = evening("Ada", "Bo")
    assert ada != bo and evening("BO", "ada") == [bo, ada]
    if sys.platform != "win32":
        assert {stat.S_IMODE(path.stat().st_mode) for path in folder().glob("*.key")} == {0o600}


def renamed(old, new):
    keyring = Keyring(pytest.fail)
    keyring.rename(keyring.sit_down(old)[old.lower()], new)
    keyring.close()


def test_a_friend_who_borrows_the_laptop_does_not_get_its_owners_key():
    ada = evening("Ada")
    assert evening("Bob") != ada == evening("Ada")


def test_a_former_name_leads_to_the_same_person_and_renames_nobody():
    ines, bo = evening("Ines") + evening("Bo")
    renamed("Ines", "Ada")
    assert evening("Ines") + evening("Ada") + evening("Bo") == [ines, ines, bo]
    assert len(list(folder().glob("*.key"))) == 2


def test_a_name_leads_to_whoever_took_it_last_until_they_give_it_up():
    mistake, ada = evening("Adele"), evening("Ada")
    renamed("Ada", "Adele")
    assert evening("Adele") == ada
    renamed("Adele", "Ada")
    assert evening("Adele") == mistake


def test_programs_that_share_a_home_are_told_apart_then_and_later(program):
    running = [program() for _ in range(3)]
    keys = [one.sit_down(name)[name] for one, name in zip(running, ["a", "b", "a"], strict=True)]
    assert len(set(keys)) == 3
    for one in running:
        one.close()
    assert evening("b") + evening("a") == [keys[1], keys[0]]
    assert evening("newcomer")[0] not in keys


def test_a_friend_who_is_renamed_or_gets_up_comes_back_with_their_key(program):
    keyring = program()
    keyring.sit_down("Ada")
    bo = keyring.friend("Bo")
    keyring.rename(bo, "Bob")
    assert keyring.friend("Bo") != bo
    keyring.get_up(bo)
    assert keyring.friend("Bob") == bo


def test_the_sample_of_version_1_opens_unchanged():
    shutil.copytree(SAMPLE, folder())
    assert evening("Ada", "Žofie") == [bytes(range(32)), bytes(range(32, 64))]
    for sample in SAMPLE.iterdir():
        assert (folder() / sample.name).read_bytes() == sample.read_bytes()


@pytest.mark.parametrize(
    "damage",
    [lambda _: b"", lambda it: it[:40], lambda it: it.replace(b"AAEC", b"AAED"), lambda _: b"\xff"],
)
def test_a_damaged_key_is_set_aside_and_the_others_are_kept(damage):
    shutil.copytree(SAMPLE, folder())
    data = damage((SAMPLE / "1.key").read_bytes())
    (folder() / "1.key").write_bytes(data)
    told = []
    ada, friend = evening("Ada", "Žofie", on_damage=told.append)
    assert [path.read_bytes() for path in told] == [data]
    assert friend == bytes(range(32, 64)) and evening("Ada") == [ada] != [bytes(range(32))]


def test_a_newer_versions_key_is_left_alone():
    folder().mkdir(parents=True)
    newer = json.dumps({"version": 2, "name": "Ada"})
    (folder() / "1.key").write_text(newer)
    assert evening("Ada") == evening("Ada")
    assert (folder() / "1.key").read_text() == newer


def test_a_home_that_cannot_be_written_still_gives_keys(monkeypatch, tmp_path):
    (tmp_path / "file").touch()
    monkeypatch.setenv("AQUARIUS_HOME", str(tmp_path / "file" / "home"))
    assert len(set(evening("Ada", "Bo"))) == 2


def test_a_key_that_could_not_be_saved_is_saved_once_the_disk_allows(program, monkeypatch):
    keyring = program()
    with monkeypatch.context() as patch:
        patch.setattr(disk, "make_folder", disk_full)
        keys = keyring.sit_down("Ada", ["Bo"])
        keyring.rename(keys["ada"], "Adele")
        keyring.get_up(keys["bo"])
        assert keyring.friend("Bo") == keys["bo"]
    keyring.close()
    assert evening("Adele", "Bo") == [keys["ada"], keys["bo"]]


def test_a_lock_that_cannot_be_used_costs_no_key():
    (folder() / ".1.key.lock").mkdir(parents=True)
    assert evening("Ada") == evening("Ada")
