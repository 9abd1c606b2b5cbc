"""What `standings` takes for a table with 2,000 games.

Each figure is wall-clock time of a whole process. `standings_first_per_game_s` is from one run with
no cache, over 20 different whole games of four, each of which it audits. For the others the home
also holds 2,000 files, and a cache that gives each the result of a different game of four in one
group, as a first run would have left it. They are medians of five runs.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from unittest.mock import patch

from aquarius_lan.fair.log import record
from aquarius_lan.storage import catalogue, history
from harness.fair_table import Table
from harness.results import season

GAMES = 2000
AUDITED = 20
RUNS = 5


def _seconds(*arguments: str) -> float:
    began = time.perf_counter()
    command = [sys.executable, "-m", "aquarius_lan", *arguments]
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - began


def _store(game: bytes, data: bytes) -> catalogue.StoredGame:
    name = catalogue.stem(game, b"abc") + record.SUFFIX
    (catalogue.home() / catalogue.FINISHED / name).write_bytes(data)
    return catalogue.finished(name)


def measure() -> dict[str, float]:
    with tempfile.TemporaryDirectory() as home, patch.dict(os.environ, AQUARIUS_HOME=home):
        Path(home, catalogue.FINISHED).mkdir()
        for seed in range(AUDITED):
            played = Table(4, "rulebook", seed).finish().record()
            _store(played.charter.game_id, data := record.write(played))
        figures = {"standings_first_per_game_s": _seconds("standings") / AUDITED}
        cache = history.results_cache()
        for result in season(GAMES):
            cache.put(_store(result.game, data), result)
        cache.save()
        for name, arguments in {
            "standings_s": ("standings",),
            "standings_page_s": ("standings", "--output", f"{home}/page.html"),
            "games_audited_s": ("games",),
        }.items():
            figures[name] = statistics.median(_seconds(*arguments) for _ in range(RUNS))
    return figures
