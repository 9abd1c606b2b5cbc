"""Installs the package as a user would, outside the checkout, and plays with that copy.

    python -m scripts.try_package wheel git pipx uv checkout

Each way gets a clean folder. The copy plays a solo game and a networked one, in English and in
Czech, and verifies and exports them. It must hold the page's library, which the build fetches.

`git` installs the last commit, with npm hidden. `checkout` clones it and starts `run.py`, at first
while npm is kept offline. The others install a wheel built from the files as they are.
"""

import argparse
import json
import os
import secrets
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from zipfile import ZipFile

from scripts import vendor

ROOT = Path(__file__).resolve().parents[1]
WAYS = ("wheel", "git", "pipx", "uv", "checkout")
BIN = "Scripts" if os.name == "nt" else "bin"
SHIPPED = ("py.typed", "ui/web/export/page.js", "ui/locale/uk/LC_MESSAGES/aquarius_lan.mo")


def run(folder: Path, *command: str | Path, **variables: str) -> str:
    inherited = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    private = {"AQUARIUS_HOME": str(folder / "home"), "AQUARIUS_INTERFACE": "127.0.0.1"}
    done = subprocess.run(
        command,
        cwd=folder,
        env=inherited | private | {"LANGUAGE": "en", "PYTHONUTF8": "1"} | variables,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        timeout=300,
    )
    expect(done.returncode == 0, f"{command} to succeed:\n{done.stdout[-2000:]}{done.stderr}")
    return done.stdout


def expect(holds: bool, what: str) -> None:
    if not holds:
        sys.exit(f"Expected {what}")


def build(folder: Path) -> Path:
    # By way of the source distribution, so that a file missing from either is noticed.
    run(folder, sys.executable, "-m", "build", "--outdir", folder, ROOT)
    return next(folder.glob("*.whl"))


def install(way: str, wheel: Path, folder: Path) -> Path:
    """Returns the installed program."""
    run(folder, sys.executable, "-m", "venv", "env")
    tools, programs = folder / "env" / BIN, str(folder / "programs")
    wanted = {"wheel": wheel, "git": f"git+{ROOT.as_uri()}"}.get(way, way)
    run(folder, tools / "python", "-m", "pip", "install", wanted, PATH=path_without_npm(folder))
    if way == "pipx":
        places = {"PIPX_HOME": str(folder), "PIPX_BIN_DIR": programs, "PIPX_MAN_DIR": programs}
        run(folder, tools / "pipx", "install", wheel, **places)
    elif way == "uv":
        places = {"UV_TOOL_DIR": str(folder / "tools"), "UV_TOOL_BIN_DIR": programs}
        run(folder, tools / "uv", "tool", "install", "--python", sys.executable, wheel, **places)
    return (Path(programs) if way in ("pipx", "uv") else tools) / "aquarius-lan"


def path_without_npm(folder: Path) -> str:
    """Most players have no Node. On Windows it has a folder to itself, and elsewhere it has not."""
    if os.name == "nt":
        return os.pathsep.join(p for p in os.get_exec_path() if not shutil.which("npm", path=p))
    (folder / "path").mkdir()
    for name in ("git", "sh"):
        (folder / "path" / name).symlink_to(shutil.which(name) or name)
    return str(folder / "path")


def has_library(folder: Path) -> bool:
    return any(map(vendor.is_whole, folder.glob(f"**/{vendor.FOLDER}")))


def try_checkout(folder: Path) -> None:
    run(folder, "git", "clone", ROOT, "clone")
    start = (sys.executable, folder / "clone" / "run.py")
    offline = {"npm_config_offline": "true", "npm_config_cache": str(folder / "empty")}
    game = run(folder, *start, "play", "--solo", "--auto", "easy", "--pace", "0", **offline)
    expect("VERIFIED" in game and not has_library(folder), "a game without the page's library")
    run(folder, *start, "--version", PATH=path_without_npm(folder))


def play(program: Path, folder: Path) -> None:
    expect(run(folder, program, "--version").startswith("aquarius-lan "), "a version")
    expect("--solo" in run(folder, program, "completion", "bash"), "shell completion")
    bot = ("play", "--auto", "normal", "--pace", "0")
    expect("VERIFIED" in run(folder, program, *bot, "--solo"), "a solo game to verify")
    czech = run(folder, program, *bot, "--solo", "--lang", "cs")
    expect("VERIFIED" in czech and is_czech(czech), f"a solo game in Czech, not:\n{czech}")

    table = (*bot, "--table", secrets.token_hex(4), "--players", "2")
    with ThreadPoolExecutor() as pool:
        first = pool.submit(run, folder, program, *table, "--name", "Ada", "--json")
        second = pool.submit(run, folder, program, *table, "--name", "Bo", LANGUAGE="cs")
    events = map(json.loads, first.result().splitlines())
    verdict = next(event for event in events if event["event"] == "verdict")
    expect(verdict["verdict"] == "VERIFIED", "a networked game to verify")
    czech = second.result()
    expect(verdict["game"][:16] in czech and is_czech(czech), "the same game in Czech")

    run(folder, program, "verify", verdict["record"], "--expect", verdict["game"])
    run(folder, program, "export", verdict["game"], "--output", "game.html", "--lang", "cs")
    page = (folder / "game.html").read_text(encoding="utf-8")
    expect(verdict["game"][:16] in page and 'lang="cs"' in page, "the game's page in Czech")


def is_czech(text: str) -> bool:
    return "The game was fair" not in text and any(letter in text for letter in "řěů")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("ways", nargs="+", choices=WAYS)
    ways = parser.parse_args().ways
    with tempfile.TemporaryDirectory() as scratch:
        wheel = build(Path(scratch))
        for way in ways:
            folder = Path(scratch, way)
            folder.mkdir()
            if way == "checkout":
                try_checkout(folder)
            else:
                play(install(way, wheel, folder), folder)
            expect(has_library(folder), f"the page's library and its licence by way of {way}")
            print(f"{way}: installed and played, and has the page's library", flush=True)
        with ZipFile(wheel) as contents:
            for name in SHIPPED:
                expect(f"aquarius_lan/{name}" in contents.namelist(), f"{name} in the wheel")


if __name__ == "__main__":
    main()
