import os
import shutil
import time
from dataclasses import replace as changed

import pytest
from msgspec.structs import replace

from aquarius_lan.fair.codes import Verdict
from aquarius_lan.fair.log import record
from aquarius_lan.league.night import REST_SECONDS
from aquarius_lan.league.results import judge
from aquarius_lan.net.protocol.effects import Held, KeepRecord
from aquarius_lan.storage import catalogue, disk, history, unconfirmed, unfinished
from aquarius_lan.storage.archive import Archive
from aquarius_lan.storage.store import Store
from harness.fair_table import Table
from tests.runtime.kit import SOLO, UNFINISHED_SAMPLE


def store(archive, data, result, age=0, confirmed=()):
    held = Held(archive.read(result.game).records, age)
    return archive.keep(KeepRecord(data, result, held, print, confirmed))


def own(played, peer=b"abc", age=5000):
    """Save a record as that of a game which was played here."""
    name = catalogue.stem(played.charter.game_id, peer) + record.SUFFIX
    path = catalogue.home() / catalogue.FINISHED / name
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(record.write(played))
    os.utime(path, (time.time() - age,) * 2)
    return path


def halves():
    whole = Table(2).finish().record()
    return whole, *(changed(whole, seeds=(seed,)) for seed in whole.seeds)


def keep(archive, serial=0, age=0, night=b"n" * 32, **changes):
    played = Table(2, seed=serial, serial=serial, night=night).finish().record(**changes)
    result = judge(played)
    assert store(archive, record.write(played), result, age)
    return result


def reopened(table="Friday"):
    archive = Archive(table)
    assert not archive.open_all()
    return archive


def test_a_start_audits_nothing_again_and_knows_which_games_are_old(monkeypatch):
    archive = Archive("friday")
    old, new = keep(archive, 0, REST_SECONDS + 60, b"o" * 32), keep(archive, 1)
    monkeypatch.setattr(history, "audit", None)
    known = reopened("FRIDAY").known()
    assert set(known.results) == {old, new} and known.old == [old.game]
    assert reopened("monday").known() == ([], [], {})
    assert set(reopened("monday").elsewhere()) == {old, new}


def test_without_a_cache_the_newest_is_audited_first():
    results = [keep(Archive("friday"), serial, 9 - serial) for serial in range(2)]
    shutil.rmtree(catalogue.home() / "cache")
    archive = Archive("friday")
    left = archive.open_all()
    assert [one.result.order[0] for one in left] == [1, 0] and not archive.known().results
    archive.audit(one.copy for one in left)
    assert set(reopened().known()[0]) == set(results)


def test_a_merged_record_goes_into_our_own_file_which_keeps_its_date():
    whole, half, _ = halves()
    path, archive = own(half), Archive("friday")
    assert store(archive, record.write(whole), judge(whole))
    held = archive.read(whole.charter.game_id)
    assert held.records == (path.read_bytes(),) == (record.write(whole),) and held.age > 4000
    assert reopened().known().results == [judge(whole)]


def test_a_file_that_changed_meanwhile_or_cannot_be_read_is_not_written_over():
    whole, half, other = halves()
    path, archive = own(half), Archive("friday")
    held = archive.read(whole.charter.game_id)
    own(other)
    assert not archive.keep(KeepRecord(record.write(whole), judge(whole), held, print))
    assert path.read_bytes() == record.write(other)
    path.write_bytes(b"damaged")
    assert store(archive, record.write(whole), judge(whole))
    assert path.read_bytes() == b"damaged" and archive.known().results == [judge(whole)]


def test_two_records_of_a_game_in_one_home_count_as_their_merger():
    whole, half, other = halves()
    own(half), own(other, b"xyz")
    assert {result for _, result in history.results(lambda _: None)} == {judge(whole)}
    shutil.rmtree(catalogue.home() / "cache")
    archive = Archive("friday")
    archive.audit(one.copy for one in archive.open_all())
    assert archive.known().results == [judge(whole)]


def test_publishing_again_adds_to_the_record():
    whole, half, other = halves()
    laptop = Store(print)
    laptop.publish(whole.charter.game_id, record.write(half))
    path, unchanged = laptop.publish(whole.charter.game_id, record.write(other))
    assert not unchanged and judge(record.read(path.read_bytes())).verdict is Verdict.VERIFIED


def test_retired_secrets_are_never_resumed_and_go_once_the_seed_is_in_the_record():
    shutil.copytree(UNFINISHED_SAMPLE, catalogue.home() / "unfinished" / UNFINISHED_SAMPLE.name)
    [game] = unconfirmed.games()
    [saved] = Store(print).retire(game)
    assert Store(print).resume(SOLO) is None and unconfirmed.games() == {game}
    data, result = record.write(saved.record), judge(saved.record)
    assert store(Archive("solo"), data, result) and unconfirmed.games() == {game}
    assert store(Archive("solo"), data, result, confirmed=(saved.secrets.identity,))
    assert not unconfirmed.games()
    assert [one.fetched for one in catalogue.copies(catalogue.FINISHED)] == [False]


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
        assert store(archive, b"record", result, age)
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
