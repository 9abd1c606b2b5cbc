"""Builds the stand-alone program for this system, and plays with it.

    python -m pip install '.[standalone]'
    python -m scripts.standalone            on Windows, macOS or Linux
    python -m scripts.standalone --wine     on Linux for Windows; see scripts.windows

A program that passes is left in dist/: aquarius-lan.exe, or else a zip file, since a bare program
would lose its permission to run on the way to a friend. Its size and start-up are printed.
"""

import argparse
import os
import platform
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from importlib.util import find_spec
from pathlib import Path

import psutil

from harness import trials
from harness.players import PATIENCE, Party
from harness.trials import ROOT, Program, attempt, expect
from harness.wine import UNAVAILABLE, Unavailable, Wine
from scripts import vendor

NAME = "aquarius-lan"
STARTS = 7


def build(python: Program, folder: Path) -> Path:
    places = ("--workpath", str(folder / "work"), "--distpath", str(folder / "built"))
    recipe = str(ROOT / "scripts" / "standalone.spec")
    command = [*python, "-m", "PyInstaller", "--log-level", "WARN", *places, recipe]
    subprocess.run(command, stdin=subprocess.DEVNULL, cwd=folder, check=True)
    return next((folder / "built").iterdir())


def start_up(party: Party, program: Program) -> None:
    """From the command to a solo game's first event, which includes unpacking."""
    seconds = []
    for _ in range(STARTS):
        player = party.start(0, "play", "--solo", "--json", program=program)
        seconds.append(player.wait("lobby start")["time"] - player.started)
        player.type("quit")
        player.process.wait(PATIENCE)
    print(f"A solo game starts in {statistics.median(seconds):.2f} s, the median of {STARTS}.")


def double_click(party: Party, program: Program) -> None:
    """A Linux desktop gives no terminal, so the program opens one, and an error stays in it."""
    from harness.terminal import Terminal

    # In place of a terminal that would need a screen, this takes the emulated one.
    opener = party.folder / "xdg-terminal-exec"
    opener.write_text('#!/bin/sh\nexec "$@" <&3 >&3 2>&3\n', encoding="utf-8")
    opener.chmod(0o700)
    detached = ("sh", "-c", 'exec "$@" 3<&0 </dev/null >/dev/null 2>&1', "-")
    desktop = _home(party) | {"DISPLAY": ":none", "PATH": f"{party.folder}:{os.environ['PATH']}"}
    clicked = (*party.lan[0].enter, *detached, *program)
    with Terminal(program=clicked, env=desktop) as screen:
        screen.see("aquarius", "Enter")
        screen.child.sendeof()
        screen.wait()
    _expect_error_stays(clicked, desktop)


def windows_double_click(party: Party, program: Program) -> None:
    """Alone on its console, the program keeps an error there. Under a shell it does not wait."""
    from harness.terminal import Terminal

    *wine, file = (*party.lan[0].enter, *program)
    with Terminal(program=(*wine, file), env=_home(party)) as screen:
        screen.child.expect_exact(b"quit", PATIENCE)  # The foot of the list of tables.
    _expect_error_stays((*wine, file), _home(party), under_wine=True)
    shell = (*wine, "cmd", "/c", os.path.relpath(file).replace("/", "\\"))
    with Terminal("nonsense", program=shell, env=_home(party)) as screen:
        expect(screen.wait() == 2, "no wait under a shell")


def _expect_error_stays(program: Program, variables: dict[str, str], under_wine=False) -> None:
    from harness.terminal import ENTER, Terminal

    def shown() -> str:
        # Wine's console breaks escape sequences at the line's end, which no emulator can follow.
        return screen.output.decode(errors="replace") if under_wine else screen.text

    with Terminal(program=program, env=variables | {"AQUARIUS_INTERFACE": "nonsense"}) as screen:
        deadline = time.monotonic() + PATIENCE
        while "Press Enter to close" not in shown() and time.monotonic() < deadline:
            screen.feed(screen.read(0.1))
        expect("nonsense" in shown() and screen.child.isalive(), f"an error:\n{shown()}")
        screen.send(ENTER)
        expect(screen.wait() == 2, "the error's exit code")


def _home(party: Party) -> dict[str, str]:
    """With a name, which a first start would stop to ask for."""
    home, interface = party.folder / "clicked", party.lan[0].address
    home.mkdir(exist_ok=True)
    (home / "settings.json").write_text('{"version": 1, "name": "Ada"}', encoding="utf-8")
    return {"AQUARIUS_HOME": str(home), "AQUARIUS_INTERFACE": interface, "LANGUAGE": "en"}


@contextmanager
def _ending_children(party: Party) -> Iterator[None]:
    """The file unpacks itself and runs a second process, which killing the first would leave."""
    try:
        yield
    finally:
        for player in party.players:
            if player.process.poll() is None:
                with suppress(psutil.Error):
                    for child in psutil.Process(player.process.pid).children(recursive=True):
                        child.kill()


def deliver(built: Path, folder: Path) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    if built.suffix == ".exe":
        return Path(shutil.copy(built, folder))
    system = "macos" if sys.platform == "darwin" else sys.platform
    packed = folder / f"{NAME}-{system}-{platform.machine()}.zip"
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write(built, NAME)
    return packed


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--wine", action="store_true")
    parser.add_argument("--output", type=Path, default=ROOT / "dist", metavar="FOLDER")
    arguments = parser.parse_args()
    if not arguments.wine and not find_spec("PyInstaller"):
        parser.error("PyInstaller is missing. Run: python -m pip install '.[standalone]'")
    try:
        vendor.fetch()
    except vendor.NotFetched as error:
        parser.exit(1, f"Nothing was built. {vendor.explain(error)}\n")
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        party = stack.enter_context(Party(trials.LAPTOPS))
        stack.enter_context(_ending_children(party))
        if arguments.wine:
            wine = Wine()
            try:
                wine.set_up()
            except Unavailable as lack:
                print(f"Nothing was built. {lack}", file=sys.stderr)
                return UNAVAILABLE
            stack.enter_context(wine.serving(party.lan[0]))
            built = build((*party.lan[0].enter, *wine.python), folder)
            program = (*wine.command, str(built))
        else:
            built = build((sys.executable,), folder)
            program = (str(built),)
        for trial in (trials.mixed_game, trials.commands, trials.invitation, start_up):
            attempt(trial, party, program)
        if sys.platform == "linux":
            attempt(windows_double_click if arguments.wine else double_click, party, program)
        delivered = deliver(built, arguments.output)
    print(f"{delivered}: {delivered.stat().st_size / 1e6:.1f} MB")
    return 0


if __name__ == "__main__":
    sys.exit(main())
