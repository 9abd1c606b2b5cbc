"""How long the program takes to answer `--help`.

Wall-clock time of the whole process, `python -m aquarius_lan --help`, from its start to its exit:
the median of 21 runs, after one that fills the caches. An empty Python process is timed likewise.
"""

import statistics
import subprocess
import sys
import time

RUNS = 21


def _median_seconds(*arguments: str) -> float:
    seconds = []
    for _run in range(1 + RUNS):
        began = time.perf_counter()
        subprocess.run([sys.executable, *arguments], stdout=subprocess.DEVNULL, check=True)
        seconds.append(time.perf_counter() - began)
    return statistics.median(seconds[1:])


def measure() -> dict[str, float]:
    return {
        "help_s": _median_seconds("-m", "aquarius_lan", "--help"),
        "play_help_s": _median_seconds("-m", "aquarius_lan", "play", "--help"),
        "empty_python_s": _median_seconds("-c", "pass"),
    }
