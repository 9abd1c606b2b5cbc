"""What any build of the program must do on laptop 0 of a party, whose others run this checkout."""

from __future__ import annotations

import json
import re
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from aquarius_lan.ui.web.live.assets import lean
from harness.phone import Phone, fetch
from harness.players import PATIENCE, Party, Player, advance

Program = Sequence[str]
ROOT = Path(__file__).resolve().parents[1]
LAPTOPS = 3
_QUICK = ("--auto", "normal", "--chain", "4")
_NAME = "Tomáš 🙂"


def expect(holds: object, what: str) -> None:
    if not holds:
        raise AssertionError(f"Expected {what}")


def attempt(trial: Callable[..., None], *arguments: object) -> None:
    began = time.monotonic()
    trial(*arguments)
    print(f"{trial.__name__}: passed in {time.monotonic() - began:.0f} s", flush=True)


def mixed_game(party: Party, program: Program) -> None:
    """All find each other by mDNS, at a private table."""
    _verified(_seat(party, program, *_QUICK, "--password", "žába"))


def commands(party: Party, program: Program) -> None:
    """After `mixed_game`, the other commands read its record, and write pages and a report."""
    player = next(player for player in party.players if player.name == _NAME)
    verdict = player.wait("verdict")
    home, game = player.home, verdict["game"]

    def run(*arguments: str) -> str:
        return _run(party, program, home, *arguments)

    expect(run("--version").startswith("aquarius-lan "), "a version")
    expect("VERIFIED" in run("verify", verdict["record"], "--expect", game), "a verdict")
    expect(_NAME in str(json.loads(run("standings", "--json"))), "the name in the standings")
    expect("Tomas" in run("standings", "--ascii"), "the name spelled in ASCII")
    games = json.loads(run("simulate", "--bots", "normal,easy", "--games", "200", "--json"))
    expect(games["games"] == 200, "simulated games")
    expect("--solo" in run("completion", "powershell"), "shell completion")
    run("doctor", "--report", "report.txt")
    expect("pyzmq" in (party.folder / "report.txt").read_text(encoding="utf-8"), "a report")
    for language, letters, command in [("cs", "[ěřů]", "export"), ("uk", "[а-я]{5}", "standings")]:
        run(command, "--output", f"{command}.html", "--lang", language)
        page = (party.folder / f"{command}.html").read_text(encoding="utf-8")
        expect(_NAME in page and re.search(letters, page), f"the page of {command} in {language}")


def restart(party: Party, program: Program) -> None:
    """The program is killed in mid-game, and the same command brings back its seat and hand."""
    players = _seat(party, program, "--chain", "12")
    advance(players, 4)
    game = players[0].wait("start")["game"]
    players[0].kill()
    players[0].start()
    expect(players[0].wait("start")["game"] == game, "the same game after the restart")
    # In step, or the others could end the game before a slow laptop has its seat back.
    advance(players, 3 * LAPTOPS)
    for player in players:
        player.play()
    _verified(players)
    expect(players[0].entered, "moves after the restart")


def invitation(party: Party, program: Program) -> None:
    """A guest gets every file of the page, and plays in Czech against a hard bot."""
    flags = ("--solo", "--web", "--json", "--players", "2", "--auto", "hard", "--chain", "4")
    laptop = party.start(0, "play", *flags, "--name", "Ada", program=program)
    link = laptop.wait("lobby", lambda lobby: lobby["web"])["web"]
    guest = [*party.lan[1].enter, sys.executable, "-m", __name__, link]
    subprocess.run(guest, cwd=ROOT, check=True)
    expect(_NAME in laptop.wait("start")["players"], "the guest in the game")
    _verified([laptop])


def _be_guest(link: str) -> None:
    static = ROOT / "aquarius_lan/ui/web/live/static"
    for file in [*static.glob("*.*"), *static.glob("vendor/*.js")]:
        status, _, body = fetch(link, file.relative_to(static).as_posix())
        text = file.read_text(encoding="utf-8")
        written = text if file.parent.name == "vendor" else lean(text)
        expect(status == 200 and body.decode().split() == written.split(), f"{file.name} as it is")
    phone = Phone(link, language="cs").join(_NAME)
    phone.type("ready")
    phone.play_out()
    expect(any(set(line) & set("řěů") for line in phone.lines), f"Czech in {phone.lines}")


def _seat(party: Party, program: Program, *flags: str) -> list[Player]:
    flags = ("--players", str(LAPTOPS), *flags)
    first = party.play(0, *flags, name=_NAME, program=program)
    return [first, *(party.play(at, *flags) for at in range(1, LAPTOPS))]


def _verified(players: list[Player]) -> None:
    verdicts = [player.wait("verdict") for player in players]
    outcomes = {(verdict["verdict"], verdict["game"]) for verdict in verdicts}
    expect(outcomes == {("VERIFIED", verdicts[0]["game"])}, f"one verified game, not {outcomes}")
    for player in players:
        code = player.process.wait(PATIENCE)
        expect(code == 0 and not player.errors, f"a quiet end, not {code}: {player.errors}")


def _run(party: Party, program: Program, home: Path, *arguments: str) -> str:
    laptop = party.lan[0]
    done = subprocess.run(
        [*laptop.enter, *program, *arguments],
        env=laptop.environment() | {"AQUARIUS_HOME": str(home), "LANGUAGE": "en"},
        cwd=party.folder,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        timeout=PATIENCE,
    )
    expect(done.returncode == 0, f"{arguments} to succeed:\n{done.stdout}{done.stderr}")
    return done.stdout


if __name__ == "__main__":
    _be_guest(sys.argv[1])
