"""Every stored file, damaged in every way: it is set aside with a word, and a game can begin."""

import errno
import os
import shutil
import sys
from collections import deque
from pathlib import Path

import pytest

from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.fair import wire
from aquarius_lan.fair.log import record
from aquarius_lan.net.api.codes import TableError
from aquarius_lan.net.api.system_codes import IoNotice
from aquarius_lan.net.protocol import saved
from aquarius_lan.net.protocol.effects import Append
from aquarius_lan.net.protocol.node import Node
from aquarius_lan.storage import catalogue
from aquarius_lan.storage.store import Store
from tests.runtime.kit import SOLO, UNFINISHED_SAMPLE
from tests.storage.kit import folder, junk, remove

GAME = f"unfinished/{UNFINISHED_SAMPLE.name}"
LOCK = f"unfinished/.{UNFINISHED_SAMPLE.name}.lock"
START_SAMPLE = Path(__file__).with_name("start-version-1")
posix = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such files")


def pipe(path, _patch):
    remove(path)
    os.mkfifo(path)


def loop(path, _patch):
    remove(path)
    path.symlink_to(path.name)


def forbidden(path, patch):
    """Modes do not stop root, so the refusal is made here, for this file alone."""
    path.touch()
    inode, access, opened = path.stat().st_ino, os.access, Path.open

    def barred(other):
        return Path(other) == path and path.exists() and path.stat().st_ino == inode

    def refusing(other, *arguments, **keywords):
        if barred(other):
            raise PermissionError(errno.EACCES, "Permission denied")
        return opened(other, *arguments, **keywords)

    patch.setattr(os, "access", lambda other, mode: not barred(other) and access(other, mode))
    patch.setattr(Path, "open", refusing)


ODD = [pytest.param(harm, marks=posix) for harm in (pipe, loop, forbidden)]


@pytest.fixture
def home():
    shutil.copytree(UNFINISHED_SAMPLE, catalogue.home() / GAME)
    shutil.copy(START_SAMPLE, catalogue.home() / GAME / "start")
    (catalogue.home() / catalogue.FINISHED).mkdir()
    return catalogue.home()


def start():
    """What is resumed, and what is told."""
    told = []
    store = Store(told.append)
    try:
        if resumed := store.resume(SOLO):
            store.save(deque([Append(resumed.record.charter.game_id, b"")]))
        return resumed, told
    finally:
        store.close()


def check(code, resumes):
    resumed, [notice] = start()
    assert (notice.code, resumed is not None) == (code, resumes)
    assert notice.details["path"].endswith(".damaged") and os.path.lexists(notice.details["path"])
    resumed, told = start()
    assert (told, resumed is not None) == ([], resumes)


@pytest.mark.parametrize("harm", [folder, junk, *ODD])
@pytest.mark.parametrize("name", ["secrets", catalogue.RECORD])
def test_a_game_without_its_keys_or_votes_is_set_aside(home, monkeypatch, name, harm):
    harm(home / GAME / name, monkeypatch)
    check(IoNotice.SAVE_SET_ASIDE, resumes=False)


@pytest.mark.parametrize("harm", [folder, junk, *ODD])
@pytest.mark.parametrize("name", ["length", "contacts", "start"])
def test_a_game_goes_on_without_its_other_files(home, monkeypatch, name, harm):
    harm(home / GAME / name, monkeypatch)
    check(IoNotice.FILE_SET_ASIDE, resumes=True)


@pytest.mark.parametrize("harm", [folder, *ODD])
def test_a_game_goes_on_with_a_new_lock(home, monkeypatch, harm):
    harm(home / LOCK, monkeypatch)
    check(IoNotice.FILE_SET_ASIDE, resumes=True)


@pytest.mark.parametrize("harm", [junk, *ODD])
@pytest.mark.parametrize("name", [catalogue.FINISHED, catalogue.UNFINISHED])
def test_what_cannot_serve_as_a_folder_is_set_aside(home, monkeypatch, name, harm):
    harm(home / name, monkeypatch)
    check(IoNotice.FILE_SET_ASIDE, resumes=name == catalogue.FINISHED)


def test_a_file_in_a_games_place_never_replaces_what_was_set_aside_before(home):
    for _twice in range(2):
        junk(home / GAME, None)
        check(IoNotice.SAVE_SET_ASIDE, resumes=False)
    assert len(list(home.glob("unfinished/*.damaged"))) == 2


@posix
def test_another_users_game_is_left_alone(home, monkeypatch):
    forbidden(home / GAME / "secrets", monkeypatch)
    monkeypatch.setattr(os, "geteuid", lambda: home.stat().st_uid + 1)
    assert start() == (None, []) and (home / GAME).is_dir()


@pytest.mark.parametrize("name", ["secrets", "contacts", "start"])
@pytest.mark.parametrize("content", [{"version": 9}, [9, "more"]])
def test_no_file_of_a_newer_versions_game_is_touched(home, name, content):
    start()
    (home / GAME / name).write_bytes(wire.encode(content))
    before = {path: path.read_bytes() for path in (home / GAME).iterdir()}
    assert start() == (None, [])
    assert before == {path: path.read_bytes() for path in (home / GAME).iterdir()}


def test_another_version_takes_one_reader_and_the_first_still_opens(home, monkeypatch):
    first = start()[0].secrets
    monkeypatch.setitem(saved.READERS[saved.Secrets], 3, lambda data: first)
    assert start()[0].secrets == first
    (home / GAME / "secrets").write_bytes(wire.encode([3, "laid out otherwise"]))
    assert start()[0].secrets == first


def test_the_sample_of_a_start_is_read():
    start = saved.read(START_SAMPLE.read_bytes(), saved.Start)
    assert start == saved.Start(1, "Ada", saved.GameChoice(2, None), {"Comet": "hard"})


def test_a_damaged_seed_never_gets_to_make_its_player_look_a_cheat():
    data = bytearray((UNFINISHED_SAMPLE / "secrets").read_bytes())
    data[data.index(b"seed") + 15] ^= 1
    log = record.read((UNFINISHED_SAMPLE / catalogue.RECORD).read_bytes())
    with pytest.raises(Refusal, match=TableError.SAVE_DAMAGED):
        Node(SOLO, os.urandom, 0, saved.Saved(saved.read(bytes(data), saved.Secrets), log))
