import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from aquarius_lan.storage import cache, catalogue, history, unfinished
from tests.runtime.kit import SOLO, UNFINISHED_SAMPLE
from tests.storage.kit import FINISHED_SAMPLE, folder, junk


@pytest.fixture(autouse=True)
def records():
    home = catalogue.home()
    (home / catalogue.FINISHED).mkdir()
    for number in range(3):
        shutil.copytree(UNFINISHED_SAMPLE, home / catalogue.UNFINISHED / f"{number + 3:016x}-abc")
    names = (home / catalogue.FINISHED / f"{number:016x}-abc.aquarius" for number in range(3))
    return [shutil.copy(FINISHED_SAMPLE, name) for name in names]


@pytest.fixture
def opened(monkeypatch):
    """The files that are read, but for the cache's own."""
    paths, read = [], catalogue.read_bytes

    def noting(path, *most):
        if path.parent.name != cache.FOLDER:
            paths.append(path)
        return read(path, *most)

    monkeypatch.setattr(catalogue, "read_bytes", noting)
    return paths


def listing():
    return history.summaries(catalogue.games(), lambda done: None)


def test_only_a_record_that_has_changed_is_read_again(records, opened):
    first = listing()
    assert len(opened) == 6 and all(first)
    opened.clear()
    assert listing() == first and not opened
    records[0].write_bytes(b"x")
    records[1].unlink()
    assert [bool(summary) for summary in listing()] == [False, True, True, True, True]
    assert opened == [records[0]]


def test_finding_a_game_opens_no_other(records, opened):
    assert len(unfinished.sought(SOLO)) == 3 and not set(opened) & set(records)
    opened.clear()
    assert not unfinished.sought(replace(SOLO, name="Wren"))
    assert [game.path for game in catalogue.find(f"{1:016x}")] == [records[1]]
    assert len(catalogue.games()) == 6 and not opened


def another_winner(path, _patch):
    path.write_bytes(path.read_bytes().replace(b"Robot", b"Robin"))


@pytest.mark.parametrize(
    ("name", "harm"),
    [("summaries-1", another_winner), ("summaries-1", junk), ("summaries-1", folder), ("", junk)],
)
def test_a_damaged_cache_is_rebuilt(opened, name, harm):
    first = listing()
    harm(catalogue.home() / cache.FOLDER / name, None)
    opened.clear()
    assert listing() == first and listing() == first
    assert len(opened) == 6


def test_many_can_write_one_cache_at_once():
    def rewrite(_):
        names = cache.Cache("names-1", str, lambda game: game.name)
        games = catalogue.games()
        assert [names.get(game) for game in games] == [game.name for game in games]
        names.keep_only(games[:3])
        names.save()

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(rewrite, range(20)))
    assert [path.name for path in (catalogue.home() / cache.FOLDER).iterdir()] == ["names-1"]
    kept = cache.Cache("names-1", str, lambda game: "lost")
    assert [kept.get(game) == game.name for game in catalogue.games()] == [True] * 3 + [False] * 3


def names():
    return cache.Cache("names-1", str, lambda game: game.name)


def test_a_write_cut_short_anywhere_costs_only_its_own_entry():
    first, second, third = catalogue.games()[:3]
    path, kept = catalogue.home() / cache.FOLDER / "names-1", names()
    sizes = []
    for game in (first, second):
        kept.get(game)
        kept.save()
        sizes.append(path.stat().st_size)
    data = path.read_bytes()
    for size in range(*sizes):
        path.write_bytes(data[:size])
        assert names().names == [first.name]
    kept = names()
    kept.get(third)
    kept.save()
    assert names().names == [first.name, third.name]


def test_an_entry_that_keeps_changing_does_not_grow_the_file_for_ever():
    game, path = catalogue.games()[0], catalogue.home() / cache.FOLDER / "names-1"
    sizes = []
    for run in range(200):
        kept = names()
        kept.put(game, f"{run:03}")
        kept.save()
        sizes.append(path.stat().st_size)
    assert max(sizes[100:]) == max(sizes[:100]) and names().peek(game) == "199"


def test_a_cache_that_is_deleted_meanwhile_comes_back_whole():
    kept, games = names(), catalogue.games()
    for game in games:
        shutil.rmtree(catalogue.home() / cache.FOLDER, ignore_errors=True)
        kept.get(game)
        kept.save()
    assert len(names().names) == len(games)
