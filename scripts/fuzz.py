"""Fuzz what reads a stranger's input: `python -m scripts.fuzz TARGET [SECONDS]`.

`record`, `message` and `browser` feed bytes to a parser, and need `pip install atheris`. They stop
at the first crash, at an input that takes over 10 s, or at 512 MB of memory, and leave that input
in the current folder. `game` feeds garbled but truly signed games to the audit, the standings and
the pages, and `traffic` feeds garbled messages to running peers. These two stop at the first crash,
and name its seed. The default is ten minutes.
"""

import argparse
import os
import sys
import tempfile
import time
from collections import Counter
from contextlib import nullcontext
from itertools import count
from pathlib import Path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target", choices=["record", "message", "browser", "game", "traffic"])
    parser.add_argument("seconds", nargs="?", type=int, default=600)
    parser.add_argument("--first", type=int, default=0, help="for game and traffic: the first seed")
    parser.add_argument(
        "--real", action="store_true", help="for game and traffic: use the real curve"
    )
    arguments = parser.parse_args()
    if arguments.target in ("game", "traffic"):
        _fuzz_seeds(arguments.target, arguments.seconds, arguments.first, arguments.real)
    else:
        _fuzz_parser(arguments.target, arguments.seconds)


def _fuzz_seeds(name: str, seconds: int, first: int, real: bool) -> None:
    from harness.fuzz_targets import GameTarget, TrafficTarget
    from harness.toy_crypto import toy_crypto

    outcomes: Counter[str] = Counter()
    target = GameTarget() if name == "game" else TrafficTarget()
    end = time.monotonic() + seconds
    with nullcontext() if real else toy_crypto():
        for seed in count(first):
            try:
                outcomes[str(target(seed) or "no record")] += 1
            except Exception as error:
                again = f"python -m scripts.fuzz {name} 0 --first {seed}" + " --real" * real
                error.add_note(f"Seed {seed}. To see it again: {again}")
                raise
            if time.monotonic() >= end:
                break
    print(f"{outcomes.total()} games and no crash: {dict(outcomes.most_common())}")


def _fuzz_parser(name: str, seconds: int) -> None:
    import atheris

    with atheris.instrument_imports(include=["aquarius_lan"]):
        from harness.fuzz_targets import MessageTarget, NewestRecordTarget
        from harness.served import BrowserTarget, Served
        from harness.toy_crypto import toy_crypto

    with (
        toy_crypto(),
        tempfile.TemporaryDirectory() as corpus,
        tempfile.TemporaryDirectory() as home,
    ):
        os.environ["AQUARIUS_HOME"] = home
        targets = {
            "record": NewestRecordTarget,
            "message": MessageTarget,
            # libFuzzer ends the process itself, and the table with it.
            "browser": lambda: BrowserTarget(Served().__enter__()),
        }
        target = targets[name]()
        for number, example in enumerate(target.examples()):
            Path(corpus, str(number)).write_bytes(example)
        limits = ["-max_len=16384", "-timeout=10", "-rss_limit_mb=512", "-print_final_stats=1"]
        atheris.Setup([sys.argv[0], corpus, f"-max_total_time={seconds}", *limits], target)
        atheris.Fuzz()


if __name__ == "__main__":
    main()
