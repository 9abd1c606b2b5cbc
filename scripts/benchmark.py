"""Measures every speed and memory figure in docs/performance.md, and holds it to its target.

    python -m scripts.benchmark [--peers FOLDER] [PART ...]

Run it on an idle Linux machine. Each part's method is at the top of its file in
scripts/benchmarks. FOLDER holds the programs that time other systems: `engines.py`, and
`boardgame-io/latency.js`. The exit code is 1 if a target is missed.
"""

import argparse
import compileall
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

import aquarius_lan
from scripts.benchmarks import (
    console,
    crowd,
    engine,
    following,
    gathering,
    guests,
    history,
    latency,
    memory,
    pages,
    poor_wifi,
    recovery,
    review,
    standings,
    startup,
    trips,
    verify,
)

AT_MOST = {
    "move_p50_ratio": 5,
    "wifi_shown_p50_ratio": 1,
    "wifi_shown_p95_ratio": 1,
    "table_three_s": 0.7,
    "table_three_at_once_s": 0.7,
    "first_turn_five_s": 2,
    "set_up_trips": 40,
    "move_trips": 3.4,
    "next_hand_trips": 5.5,
    "verify_five_s": 1,
    "verify_long_time_ratio": 10,
    "verify_long_memory_ratio": 10,
    "review_calibration_points": 5,
    "review_brier_ratio": 0.99,
    "review_five_normal_most_s": 3,
    "review_five_easy_most_s": 3,
    "review_command_s": 3,
    "games_history_s": 1,
    "games_audited_s": 1,
    "standings_s": 1,
    "standings_page_s": 1,
    "fetch_long_written_kb": 50,
    "play_history_extra_s": 0.1,
    "play_pile_extra_s": 0.1,
    "verify_history_extra_s": 0.1,
    "verify_pile_extra_s": 0.1,
    "help_s": 0.1,
    "peer_five_mb": 70,
    "console_peak_mb": 70,
    "guests_move_p95_ms": 50,
    "guests_peak_mb": 80,
    "page_lobby_ms": 1000,
    "pages_back_s": 3,
    "page_first_turn_kb": 110,
    "page_tap_p95_ms": 100,
    "page_move_p95_ms": 50,
    "console_growth_mb": 1,
    "list_twenty_s": 2,
    "new_host_kill_s": 1,
    "new_host_silent_s": 3,
    "restart_s": 3,
    "poor_first_turn_s": 20,
    "poor_move_s": 2.5,
    "poor_shown_s": 1,
    "poor_failed_deals": 0,
    "poor_new_hosts": 1,
    "idle_cpu_percent": 2,
    "key_p95_ms": 16,
    "key_while_bot_thinks_p95_ms": 16,
    "first_screen_s": 0.5,
    "first_screen_solo_s": 0.5,
}
AT_LEAST = {
    "engine_chess_ratio": 2.5,
    "loss_least_step_points": 0.1,
    "poor_verified": poor_wifi.GAMES,
    "tables_right": crowd.TABLES,
    "tables_listed": crowd.TABLES,
}


def parts(peers: Path | None) -> dict[str, Callable[[], dict[str, float]]]:
    return {
        "engine": partial(engine.measure, peers),
        "latency": partial(latency.measure, peers),
        "gathering": gathering.measure,
        "trips": trips.measure,
        "recovery": recovery.measure,
        "poor_wifi": poor_wifi.measure,
        "verify": verify.measure,
        "review": review.measure,
        "history": history.measure,
        "standings": standings.measure,
        "startup": startup.measure,
        "console": console.measure,
        "guests": guests.measure,
        "pages": pages.measure,
        "following": following.measure,
        "memory": memory.measure,
        "crowd": crowd.measure,
    }


def report(name: str, value: float) -> bool:
    """Print a figure. Returns False if it misses its target."""
    met = AT_LEAST.get(name, value) <= value <= AT_MOST.get(name, value)
    target = AT_LEAST.get(name, AT_MOST.get(name))
    verdict = f"  {'met' if met else 'MISSED'}: {target}" if target is not None else ""
    print(f"  {name:<36}{value:>12.3f}{verdict}", flush=True)
    return met


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(parts(None)))
    parser.add_argument("--peers", type=Path, metavar="FOLDER")
    args = parser.parse_args()
    known = parts(args.peers)
    if unknown := set(args.parts) - known.keys():
        parser.error(f"no such part: {', '.join(unknown)}")
    compileall.compile_dir(Path(aquarius_lan.__file__).parent, quiet=1)  # As installing does.
    met = []
    for part in args.parts or known:
        print(part, flush=True)
        met += [report(name, value) for name, value in known[part]().items()]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
