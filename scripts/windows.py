"""Runs the program as a Windows program, under Wine. For Linux on x86-64.

    python -m scripts.windows              the trials below, and the tests that touch the system
    python -m scripts.windows --short      the console, a mixed game and an invitation
    python -m scripts.windows --set-up     only installs
    python -m scripts.windows -- WORDS     Windows' python.exe, as in `-- -m pytest tests/storage`

It needs Wine, which it installs if it is root on Debian, and micromamba, which fetches Python for
Windows. About 1 GB is kept in ~/.cache/aquarius-lan-wine, or in $AQUARIUS_WINE. Exit code 3 means
that something is missing, and a sentence says what. On a busy machine Wine is many times slower.
"""

import argparse
import subprocess
import sys
import time

from harness import trials
from harness.players import PATIENCE, Party
from harness.terminal import CTRL_U, ENTER, Terminal
from harness.trials import ROOT, Program, attempt, expect
from harness.wine import UNAVAILABLE, Unavailable, Wine
from harness.wine_terminal import WineTerminal
from scripts import vendor

TESTS = (
    "tests/test_loop.py",
    "tests/storage",
    "tests/runtime",
    "tests/ui/cli",
    "tests/ui/lines",
    "tests/ui/web/live",
    "tests/ui/test_i18n.py",
    "tests/ui/test_outlet.py",
    "tests/ui/test_streams.py",
    "tests/fair/log/test_vectors.py",
    "tests/cheats/test_kept_records.py",
)
"""Those of files, sockets, threads, pipes and compiled libraries. The rest is the same anywhere."""
SOLO = ("play", "--solo", "--name", "Ada", "--pace", "0")


def console(party: Party, python: Program) -> None:
    """Typing arrives whole, every glyph is in Consolas, and the console is given back."""
    with _console(party, python, "typing", *SOLO) as screen:
        screen.see("Your goal is")
        screen.send(ENTER)
        screen.lose("Your goal is")
        screen.enter("say Tomáš 🙂 Оля")
        screen.until(lambda: "Tomáš 🙂 Оля" in screen.lines[-3])
        screen.send(CTRL_U + "quit" + ENTER)
        expect(screen.wait() == 0, "a quiet end")
    expect(b"\x1b[?1049l" in screen.output, "the normal screen at the end")
    _expect_small_font(screen)


def blocked_console(party: Party, python: Program) -> None:
    """Selecting text blocks a Windows console's writes. The bots must play on meanwhile."""
    with _console(party, python, "blocked", *SOLO, "--auto", "normal") as screen:
        deadline = time.monotonic() + PATIENCE
        while not any(party.folder.glob("blocked/games/*.aquarius")):
            expect(time.monotonic() < deadline, "the game to end while nothing was read")
            time.sleep(0.1)
        screen.see("VERIFIED")
    _expect_small_font(screen)


def plain_console(party: Party, python: Program) -> None:
    """`--plain` reads and writes Wine's console itself."""
    program = (*party.lan[0].enter, *python, "-m", "aquarius_lan")
    with Terminal(*SOLO, "--plain", program=program, env=_home(party, "plain")) as screen:
        screen.child.expect_exact(b"goal", PATIENCE)
        screen.child.waitnoecho(PATIENCE)  # Wine takes over the keyboard only at the first read.
        screen.send("say Tomáš Оля" + ENTER + "quit" + ENTER)
        expect(screen.wait() == 0, "a quiet end")
    expect("<Ada> Tomáš Оля" in screen.text, f"the chat on:\n{screen.text}")


def run_python(party: Party, python: Program, *words: str) -> int:
    laptop = party.lan[0]
    environment = laptop.environment() | _home(party, "python")
    return subprocess.call([*laptop.enter, *python, *words], cwd=ROOT, env=environment)


def tests(party: Party, python: Program) -> None:
    words = ("-m", "pytest", "-q", "-p", "no:cacheprovider", "--durations", "5", *TESTS)
    expect(run_python(party, python, *words) == 0, "the tests to pass")


def _home(party: Party, name: str) -> dict[str, str]:
    interface = party.lan[0].address
    return {"AQUARIUS_HOME": str(party.folder / name), "AQUARIUS_INTERFACE": interface}


def _console(party: Party, python: Program, name: str, *arguments: str) -> WineTerminal:
    entered, fifo = (*party.lan[0].enter, *python), party.folder / f"{name}.fifo"
    return WineTerminal(entered, fifo, *arguments, env=_home(party, name) | {"LANGUAGE": "en"})


def _expect_small_font(screen: Terminal) -> None:
    lacking = set(screen.output.decode()) & set("▁▂▃▅▆▇▏★")
    expect(not lacking, f"no {lacking}, which Consolas lacks")


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--short", action="store_true")
    parser.add_argument("--set-up", action="store_true")
    parser.add_argument("words", nargs="*")
    arguments = parser.parse_args()
    wine = Wine()
    try:
        attempt(wine.set_up)
    except Unavailable as lack:
        print(f"Nothing was run for Windows. {lack}", file=sys.stderr)
        return UNAVAILABLE
    if arguments.set_up:
        return 0
    vendor.fetch()  # The code comes from the checkout.
    program = (*wine.python, "-m", "aquarius_lan")
    with Party(trials.LAPTOPS) as party, wine.serving(party.lan[0]):
        if arguments.words:
            return run_python(party, wine.python, *arguments.words)
        attempt(console, party, wine.python)
        attempt(trials.mixed_game, party, program)
        attempt(trials.invitation, party, program)
        if not arguments.short:
            attempt(trials.commands, party, program)
            attempt(trials.restart, party, program)
            for trial in (blocked_console, plain_console, tests):
                attempt(trial, party, wine.python)
    return 0


if __name__ == "__main__":
    sys.exit(main())
