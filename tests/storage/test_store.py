import errno
import os
import shutil
import stat
import sys
from collections import deque
from dataclasses import replace
from pathlib import Path

import pytest

from aquarius_lan.fair import wire
from aquarius_lan.fair.log import record
from aquarius_lan.fair.log.charter import Seat
from aquarius_lan.net.api.options import Options
from aquarius_lan.net.api.system_codes import IoNotice
from aquarius_lan.net.protocol.effects import Append, Create
from aquarius_lan.net.protocol.node import Node
from aquarius_lan.storage import catalogue, disk
from aquarius_lan.storage.store import Store
from tests.runtime.kit import SOLO, UNFINISHED_SAMPLE
from tests.storage.kit import FINISHED_SAMPLE

HEIR_SAMPLE = Path(__file__).with_name("heir-version-2")


@pytest.fixture
def folder():
    """The sample of an unfinished game, in this test's home."""
    return shutil.copytree(
        UNFINISHED_SAMPLE, catalogue.home() / "unfinished" / UNFINISHED_SAMPLE.name
    )


@pytest.fixture
def told():
    return []


@pytest.fixture
def new_store(told):
    stores = []
    yield lambda: stores.append(Store(lambda notice: told.append(notice.code))) or stores[-1]
    for store in stores:
        store.close()


def note(data):
    return record.frame(record.Note(data))


def edit(path, change):
    path.write_bytes(change(path.read_bytes()))


def created(store):
    """The sample's game, saved anew."""
    data = (UNFINISHED_SAMPLE / catalogue.RECORD).read_bytes()
    game = record.read(data).charter.game_id
    store.save(deque([Create(game, (UNFINISHED_SAMPLE / "secrets").read_bytes(), data)]))
    return game, data


def test_only_the_same_player_returns_to_a_game(folder, new_store):
    for other in [{"name": "Tobin"}, {"solo": False}, {"fresh": True}, {"seats": ()}]:
        assert new_store().resume(replace(SOLO, **other)) is None
    assert new_store().resume(replace(SOLO, name="ADA")).secrets.name == "Ada"


@pytest.mark.parametrize("seats", [(), (Seat("Mira"),)])
def test_the_sample_of_a_watcher_who_took_a_place_returns_to_it(new_store, seats):
    shutil.copytree(HEIR_SAMPLE, catalogue.home() / "unfinished")
    options = Options("friday", seats, "Mira")
    saved = new_store().resume(options)
    assert (saved.secrets.version, saved.secrets.seed) == (2, None)
    players = Node(options, os.urandom, 0, saved).status().game.players
    assert [player.person for player in players if player.mine] == ["Mira"]


def test_the_latest_game_that_nobody_else_has_open_is_resumed(folder, new_store):
    older = shutil.copytree(folder, folder.with_name(folder.name[:-6] + "000000"))
    edit(older / catalogue.RECORD, lambda data: data + note(b"older"))
    os.utime(older / catalogue.RECORD, (1, 1))
    first = new_store()
    assert first.resume(SOLO).record.notes[-1].data != b"older"
    assert new_store().resume(SOLO).record.notes[-1].data == b"older"
    assert new_store().resume(SOLO) is None
    first.close()
    assert new_store().resume(SOLO) is not None


@pytest.mark.parametrize("tail", [note(b"a vote")[:-1], b"\xa9", bytes(4096), b"junk\n" * 9])
def test_a_torn_or_garbage_tail_is_cut_off(folder, new_store, told, tail):
    whole = (folder / catalogue.RECORD).read_bytes()
    edit(folder / catalogue.RECORD, lambda data: data + tail)
    store = new_store()
    store.save(deque([Append(store.resume(SOLO).record.charter.game_id, note(b"next"))]))
    assert (folder / catalogue.RECORD).read_bytes() == whole + note(b"next")
    assert told == [IoNotice.SAVE_REPAIRED]


@pytest.mark.parametrize(
    ("name", "change"),
    [
        (catalogue.RECORD, None),
        (catalogue.RECORD, lambda data: b""),
        (catalogue.RECORD, lambda data: data[: len(data) // 2]),
        (catalogue.RECORD, lambda data: data[:3000] + bytes(9) + data[3009:]),
        ("secrets", None),
        ("secrets", lambda data: data[:-3]),
    ],
    ids=["no-record", "empty", "halved", "holed", "no-secrets", "cut-secrets"],
)
def test_lost_votes_are_told_once_and_trap_nobody(folder, new_store, told, name, change):
    edit(folder / name, change) if change else (folder / name).unlink()
    files = {path.name for path in folder.iterdir()}
    assert new_store().resume(SOLO) is None and new_store().resume(SOLO) is None
    assert told == [IoNotice.SAVE_SET_ASIDE]
    assert {path.name for path in folder.with_suffix(".damaged").iterdir()} == files


@pytest.mark.parametrize(
    ("name", "data"),
    [
        (catalogue.RECORD, record.header(record.VERSION + 1)),
        ("secrets", wire.encode({"version": 4})),
    ],
)
def test_a_newer_versions_game_is_left_alone(folder, new_store, told, name, data):
    (folder / name).write_bytes(data)
    assert new_store().resume(SOLO) is None
    assert folder.exists() and not told


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such modes")
def test_only_the_owner_can_read_a_running_games_files(new_store):
    created(new_store())
    paths = list(catalogue.home().rglob("*"))
    assert "secrets" in {path.name for path in paths}
    assert not [path for path in paths if stat.S_IMODE(path.stat().st_mode) & 0o077]


def test_a_batch_costs_one_flush_and_a_failed_one_is_written_anew(new_store, monkeypatch):
    store, flushes = new_store(), []
    game, data = created(store)
    writes = deque([Append(game, note(b"one")), Append(game, note(b"two"))])

    def fail_once(descriptor):
        flushes.append(descriptor)
        if len(flushes) == 1:
            raise OSError(errno.EIO, "Input/output error")

    monkeypatch.setattr(disk, "sync", fail_once)
    with pytest.raises(OSError):
        store.save(writes)
    store.save(writes)
    assert catalogue.games()[0].path.read_bytes() == data + note(b"one") + note(b"two")
    assert len(flushes) == 2 and not writes


def test_publishing_leaves_the_record_and_no_secret(new_store):
    ada, tobin = new_store(), new_store()
    game, data = created(ada)
    created(tobin)
    path, _ = ada.publish(game, data)
    assert [(g.game, g.finished, g.path) for g in catalogue.games()] == [(game.hex(), True, path)]
    paths = {path, tobin.publish(game, data)[0], ada.publish(game, data)[0]}
    assert {path for path in catalogue.home().rglob("*") if path.is_file()} == paths
    assert len(paths) == 2


def test_games_are_listed_newest_first_and_found_by_the_start_of_their_id(folder, new_store):
    data = FINISHED_SAMPLE.read_bytes()
    game = record.read(data).charter.game_id
    os.utime(new_store().publish(game, data)[0], (1, 1))
    assert [stored.finished for stored in catalogue.games()] == [False, True]
    for start in (game.hex()[:6].upper(), game.hex()):
        assert [stored.game for stored in catalogue.find(start)] == [game.hex()]
    assert catalogue.find(game.hex()[:20] + "z") == []
