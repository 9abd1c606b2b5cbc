import os
import shutil
import time

from aquarius_lan.fair.log import record
from aquarius_lan.league.judging import judge
from aquarius_lan.league.night import REST_SECONDS
from aquarius_lan.storage import catalogue, history, unfinished
from aquarius_lan.storage.archive import Archive
from harness.fair_table import Table
from tests.net.io.kit import SOLO, UNFINISHED_SAMPLE


def keep(archive, serial=0, age=0, night=b"n" * 32, **changes):
    played = Table(2, seed=serial, serial=serial, night=night).finish().record(**changes)
    result = judge(played)
    assert archive.keep(record.write(played), result, age)
    return result


def reopened(table="Friday", private=False):
    archive = Archive(table, private)
    assert not archive.open_all()
    return archive


def test_a_start_reads_only_tonight_and_audits_nothing(monkeypatch):
    archive = Archive("friday", private=False)
    old, new = keep(archive, 0, REST_SECONDS + 60, b"o" * 32), keep(archive, 1)
    monkeypatch.setattr(history, "audit", None)
    restarted = Archive("FRIDAY", private=False)
    restarted.open_tonight()
    assert restarted.known() == ([new], [])
    assert not restarted.open_all() and restarted.known() == ([new, old], [old.game])
    assert reopened("monday").known() == ([], [])


def test_without_a_cache_the_newest_is_audited_first():
    results = [keep(Archive("friday", False), serial) for serial in range(2)]
    shutil.rmtree(catalogue.home() / "cache")
    archive = Archive("friday", private=False)
    left = archive.open_all()
    assert [one.serial for one in left] == [1, 0] and archive.known() == ([], [])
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
