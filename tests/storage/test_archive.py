import os
import shutil
import time

import pytest
from msgspec.structs import replace

from aquarius_lan.fair.log import record
from aquarius_lan.league.night import REST_SECONDS
from aquarius_lan.league.results import judge
from aquarius_lan.storage import catalogue, disk, history, unfinished
from aquarius_lan.storage.archive import Archive
from harness.fair_table import Table
from tests.runtime.kit import SOLO, UNFINISHED_SAMPLE


def keep(archive, serial=0, age=0, night=b"n" * 32, **changes):
    played = Table(2, seed=serial, serial=serial, night=night).finish().record(**changes)
    result = judge(played)
    assert archive.keep(record.write(played), result, age)
    return result


def reopened(table="Friday", private=False):
    archive = Archive(table, private)
    assert not archive.open_all()
    return archive


def test_a_start_audits_nothing_again_and_knows_which_games_are_old(monkeypatch):
    archive = Archive("friday", private=False)
    old, new = keep(archive, 0, REST_SECONDS + 60, b"o" * 32), keep(archive, 1)
    monkeypatch.setattr(history, "audit", None)
    known = reopened("FRIDAY").known()
    assert set(known.results) == {old, new} and known.old == [old.game]
    assert reopened("monday").known() == ([], [], {})


def test_without_a_cache_the_newest_is_audited_first():
    results = [keep(Archive("friday", False), serial, 9 - serial) for serial in range(2)]
    shutil.rmtree(catalogue.home() / "cache")
    archive = Archive("friday", private=False)
    left = archive.open_all()
    assert [one.result.order[0] for one in left] == [1, 0] and not archive.known().results
    archive.audit(one.copy for one in left)
    assert set(reopened().known()[0]) == set(results)


def test_a_private_tables_games_go_only_to_private_tables():
    secret, public = keep(Archive("friday", True), 0), keep(Archive("friday", False), 1)
    assert not reopened().shares(secret.game) and reopened().shares(public.game)
    assert reopened(private=True).shares(secret.game)


def test_a_fuller_copy_stands_beside_our_own_and_keeps_its_date():
    partial = keep(Archive("friday", False), seeds=())
    path = catalogue.handed_over(catalogue.short_id(partial.game))
    own = path.rename(path.with_name(catalogue.stem(partial.game, b"abc") + record.SUFFIX))
    os.utime(own, (time.time() - 5000,) * 2)
    archive, before = Archive("friday", False), own.read_bytes()
    archive.audit(one.copy for one in archive.open_all())
    whole = keep(archive)
    data, age = archive.read(whole.game, 1 << 20)
    assert own.read_bytes() == before and catalogue.games()[0].path == path
    assert data == path.read_bytes() and age > 4000 and archive.known()[0] == [whole]
    assert archive.read(whole.game, len(data) - 1) is None


def test_a_game_whose_end_was_handed_over_is_not_resumed():
    shutil.copytree(UNFINISHED_SAMPLE, catalogue.home() / "unfinished" / UNFINISHED_SAMPLE.name)
    ((copy, _claim),) = unfinished.sought(SOLO)
    catalogue.handed_over(copy.short_id).parent.mkdir()
    catalogue.handed_over(copy.short_id).touch()
    assert not unfinished.sought(SOLO)


@pytest.fixture
def invent(monkeypatch):
    """Keeps a game that was never played, which is quick. Nothing may audit it."""
    played = judge(Table(2, seed=0).finish().record())
    monkeypatch.setattr(history, "audit", None)
    monkeypatch.setattr(disk, "sync", lambda _: None)
    monkeypatch.setattr(disk, "sync_folder", lambda _: None)

    def invent(archive, serial, age=0, night=b"n"):
        result = replace(played, order=(serial, night * 32, 0, serial.to_bytes(2) * 16))
        assert archive.keep(b"record", result, age)
        return result

    return invent


@pytest.mark.parametrize("age", [0, 2 * REST_SECONDS])
def test_a_record_costs_as_many_bytes_in_a_long_history_as_in_a_short_one(invent, monkeypatch, age):
    written, write = [], disk.write_all
    monkeypatch.setattr(disk, "write_all", lambda *what: (written.append(what[1]), write(*what)))
    archive, costs = reopened(), []
    for serial in range(300, 500):
        written.clear()
        invent(archive, serial, age)
        costs.append(sum(map(len, written)))
    assert 0 < max(costs) < 1.2 * costs[0]
    assert len(reopened().known()[0]) == 200


def test_two_programs_in_one_home_keep_each_others_results(invent):
    one, other = reopened(), reopened()
    for serial in range(4):
        invent((one, other)[serial % 2], serial)
    assert len(reopened().known()[0]) == 4
