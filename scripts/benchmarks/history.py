"""What a long history costs `play`, `verify` and `games`.

Each figure is wall-clock time of a whole process, the median of five runs. `play` is a solo game
that is resumed and left at once. The short history has one finished and one unfinished game. The
long one adds 2,000 finished games, and the pile adds 2,000 unfinished ones of another player. Those
are copies of the samples under other names, which cost as much to list as different games would.

The `rebuild` figures are of one run with no cache, as after an upgrade. Equal files are audited
once, so the `standings` part has what the audits add.

For the `fetch` figures, a laptop waits in the lobby until it is idle. Then another comes with 20
games that it lacks. They are its writes and its processor time for each record, from then until it
has all 20 and is idle again. It does so once with one game of its own, and once with 20,000. Those
are links to one record, which the cache gives ids of their own, and the 20 belong in their middle.
"""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from unittest import mock

import msgspec
import psutil
from msgspec.structs import replace

from aquarius_lan.fair.log import record
from aquarius_lan.fair.log.record import SUFFIX
from aquarius_lan.league.night import REST_SECONDS
from aquarius_lan.league.results import judge
from aquarius_lan.storage import cache, catalogue, history, keys
from harness.fair_table import NAMES, Table, lasting
from harness.players import PATIENCE, Party, Player

GAMES = 2000
RUNS = 5
LONG_HISTORY = 20_000
FETCHED = 20

_TESTS = Path(__file__).parents[2] / "tests"
_FINISHED = _TESTS / "records/sample.aquarius"
_UNFINISHED = _TESTS / "runtime/unfinished/c149a61b2035fa1f-e95baa"
_COMMANDS = {
    "play": ("play", "--solo", "--name", "Mirabel", "--also", "Wren", "--plain"),
    "verify": ("verify",),
    "games": ("games",),
}


def _seconds(home: Path, command: str) -> float:
    began = time.perf_counter()
    subprocess.run(
        [sys.executable, "-m", "aquarius_lan", *_COMMANDS[command]],
        input=b"hand\n",
        stdout=subprocess.DEVNULL,
        env=os.environ | {"AQUARIUS_HOME": str(home)},
        check=True,
    )
    return time.perf_counter() - began


def _medians(home: Path, size: str) -> dict[str, float]:
    figures = {}
    for command in _COMMANDS:
        (home / catalogue.FINISHED / f"{0:016x}-abc{SUFFIX}").touch()  # The latest, for `verify`.
        runs = [_seconds(home, command) for _ in range(RUNS)]
        figures[f"{command}_{size}_s"] = statistics.median(runs)
    return figures


def _old_file(path: Path, data: bytes) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)
    os.utime(path, (time.time() - 2 * REST_SECONDS,) * 2)
    return path


def _fill(home: Path, played: record.Record, games: int) -> None:
    first, result = _old_file(home / "record", record.write(played)), judge(played)
    ids = [os.urandom(32) for _ in range(games)]
    names = [catalogue.stem(game, b"abc") + SUFFIX for game in ids]
    (home / catalogue.FINISHED).mkdir()
    for name in names:
        (home / catalogue.FINISHED / name).hardlink_to(first)
    with mock.patch.dict(os.environ, AQUARIUS_HOME=str(home)):
        results = history.results_cache()
        for serial, (game, name) in enumerate(zip(ids, names, strict=True)):
            order = serial, ids[serial - serial % 10], serial % 10, game
            results.put(catalogue.finished(name), replace(result, order=order))
        results.save()


def _make_member(home: Path, name: str) -> None:
    """Give this home's person the key that they have in the games of a `Table`."""
    secret = lasting(name).secret
    person = keys._Person(keys.VERSION, secret, keys._check(secret), name, own=True)
    _old_file(home / keys.FOLDER / "1.key", msgspec.json.encode(person))


def _until(condition: Callable[[], bool]) -> None:
    deadline = time.monotonic() + PATIENCE
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError("The exchange of records did not end.")
        time.sleep(0.2)


def _spent_once_idle(player: Player) -> tuple[float, int]:
    """Seconds, and bytes. Its sockets are not among those, since they are not written to."""
    process = psutil.Process(player.process.pid)
    _until(lambda: process.cpu_percent(interval=3) < 4)
    return sum(process.cpu_times()[:2]), process.io_counters().write_chars


def fetching() -> dict[str, float]:
    serials = range(LONG_HISTORY // 2, LONG_HISTORY // 2 + FETCHED + 1)
    own, *others = (
        Table(2, seed=serial, serial=serial, night=b"n" * 32).finish().record()
        for serial in serials
    )
    figures = {"fetch_record_kb": statistics.mean(len(record.write(it)) for it in others) / 1000}
    for size, games in (("short", 1), ("long", LONG_HISTORY)):
        with Party(2) as party:
            if party.table != own.charter.body.table:
                return {}  # Without namespaces, a table of this name would meet other parties.
            _fill(party.folder / "home0", own, games)
            for at, name in enumerate(NAMES[:2]):
                _make_member(party.folder / f"home{at}", name)
            names = [f"{catalogue.short_id(it.charter.game_id)}-copy{SUFFIX}" for it in others]
            for name, other in zip(names, others, strict=True):
                _old_file(party.folder / "home1" / catalogue.FINISHED / name, record.write(other))
            seconds, written = _fetch(party, names)
        figures[f"fetch_{size}_cpu_ms"] = 1000 * seconds / FETCHED
        figures[f"fetch_{size}_written_kb"] = written / 1000 / FETCHED
    return figures


def _fetch(party: Party, names: list[str]) -> tuple[float, int]:
    player = party.play(0)
    player.wait("lobby")
    before = _spent_once_idle(player)
    other = party.play(1)
    _until(lambda: all((player.home / catalogue.FINISHED / name).exists() for name in names))
    other.kill()  # Or it would go on asking for the 20,000 games, which are not real.
    after = _spent_once_idle(player)
    return after[0] - before[0], after[1] - before[1]


def measure() -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
        (home / catalogue.FINISHED).mkdir()
        shutil.copy(_FINISHED, home / catalogue.FINISHED / f"{0:016x}-abc{SUFFIX}")
        _seconds(home, "play")
        figures = _medians(home, "short")
        for number in range(1, GAMES + 1):
            shutil.copy(_FINISHED, home / catalogue.FINISHED / f"{number:016x}-abc{SUFFIX}")
        shutil.rmtree(home / cache.FOLDER)
        figures["games_rebuild_s"] = _seconds(home, "games")
        figures |= _medians(home, "history")
        for number in range(GAMES + 1, 2 * GAMES + 1):
            shutil.copytree(_UNFINISHED, home / catalogue.UNFINISHED / f"{number:016x}-abc")
        figures["play_pile_rebuild_s"] = _seconds(home, "play")
        figures |= _medians(home, "pile")
    figures |= fetching()
    return figures | {
        f"{command}_{size}_extra_s": figures[f"{command}_{size}_s"] - figures[f"{command}_short_s"]
        for command in ("play", "verify")
        for size in ("history", "pile")
    }
