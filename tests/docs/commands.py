"""Runs or parses the shell commands that the manual shows."""

import argparse
import contextlib
import importlib
import io
import json
import os
import re
import secrets
import shlex
import shutil
from functools import cache
from pathlib import Path
from unittest import mock

import pytest

import run as run_py
from aquarius_lan.ui.cli import arguments
from aquarius_lan.ui.cli.main import main
from scripts.try_package import WAYS
from tests.docs.kit import ROOT
from tests.ui.kit import RECORDS

CANNOT_RUN = {
    r"uv tool install --python 3.13 (Get-Item ~\Downloads\aquarius_lan-*.whl)": "needs PowerShell",
    "New-Item -Force $PROFILE": "needs PowerShell",
    "Set-ExecutionPolicy -Scope CurrentUser RemoteSigned": "needs Windows",
    "npm run format": "rewrites the checkout",
}
RUN_BY_CI = {
    "python3 run.py test": ".ci/run",
    "npm ci": ".ci/run",
    "bash .ci/run": ".github/workflows/ci.yml",
    'python -m pip install ".[standalone]"': ".github/workflows/ci.yml",
    "python -m scripts.standalone": ".github/workflows/ci.yml",
}
"""These run the tests themselves, or take minutes. The file must have the very same command."""
INSTALLED_BY_SCRIPT = {
    "pip install .": "wheel",
    "pip install git+file:///PATH": "git",
    "pipx install .": "pipx",
    "uv tool install .": "uv",
}
"""Each downloads all the libraries, so it is left to this way of `scripts.try_package`."""
WITH_UV = (
    "uv build --wheel",
    "uv tool install --python 3.13 ~/Downloads/aquarius_lan-*.whl",
    "uv tool update-shell",
    "uv tool uninstall aquarius-lan",
)
"""`test_blocks` runs these in this order, since each needs the one before."""
_PROGRAM = re.compile(r"(aquarius-lan|python -m aquarius_lan|python3 run\.py)( |$)")


def is_run_elsewhere(line):
    if line in RUN_BY_CI:
        return line in (ROOT / RUN_BY_CI[line]).read_text("utf-8")
    if line == "npm run check":  # CI adds a flag.
        return "check" in json.loads((ROOT / "package.json").read_bytes())["scripts"]
    return line in CANNOT_RUN or line in WITH_UV or INSTALLED_BY_SCRIPT.get(line) in WAYS


def words_for_the_program(line):
    """None for a line that starts something else. `run.py` gets to hand its words on itself."""
    if not (start := _PROGRAM.match(line)):
        return None
    words = shlex.split(line[start.end() :].partition(" >")[0])
    if "run.py" not in start[0]:
        return words
    steps = dict.fromkeys(("set_up", "fetch_library", "become"), mock.DEFAULT)
    with mock.patch.multiple(run_py, **steps) as stubs, mock.patch.dict(os.environ):
        run_py.main(words)
    flag, module, *words = stubs["become"].call_args.args
    assert (flag, module) == ("-m", "aquarius_lan")
    return words


def output_of(words):
    printed = io.TextIOWrapper(io.BytesIO(), "utf-8")
    with contextlib.redirect_stdout(printed):
        code = main(words)
    printed.seek(0)
    return code, printed.read()


def run_line(line, folder):
    """Runs it as a person would, and expects what it is there for."""
    if is_run_elsewhere(line):
        return
    words = words_for_the_program(line)
    assert words is not None, f"No test runs this command: {line}"
    asked = arguments.parse(words)
    if asked.command in ("play", "tutorial"):
        _play_in_a_terminal(tuple(words))
        return
    games = Path(os.environ["AQUARIUS_HOME"], "games")
    games.mkdir(exist_ok=True)
    shutil.copy(RECORDS / "cheats-3/VERIFIED-nobody-no-cheat.aquarius", games / "game.aquarius")
    with contextlib.chdir(folder):
        code, printed = output_of(words)
        # The doctor also judges the tables of other tests, which come and go.
        assert printed and (code == 0 or (asked.command == "doctor" and code == 1))
        if written := vars(asked).get("output") or vars(asked).get("report"):
            assert Path(written).stat().st_size


@cache
def _play_in_a_terminal(words):
    """Takes the steps that the guide gives, with a new home folder and a table of our own."""
    pytest.importorskip("pexpect")
    from harness.terminal import Terminal

    asked, table = arguments.parse(words), secrets.token_hex(4)
    words = [table if word == vars(asked).get("table") else word for word in words]
    home = Path(os.environ["AQUARIUS_HOME"], table)
    with Terminal(*words, env={"AQUARIUS_HOME": str(home), "BROWSER": "true"}) as terminal:
        if asked.command == "tutorial":
            terminal.see("Your secret goal is")
        elif asked.browser:
            terminal.child.expect_exact("Your seat is in the browser", timeout=60)
        elif asked.solo:
            terminal.see("YOUR TURN")
        else:
            if asked.password:
                terminal.child.expect("[Pp]assword", timeout=60)
                terminal.enter("moonlight")
            terminal.see("What is your name?")
            terminal.enter("Ada")
            if not asked.table:
                terminal.see("Tables on this network")
                terminal.enter(table)
            terminal.see("LOBBY", "Ada", "Invite phones")


class _Parsed(Exception):
    pass


def parse_for_script(module, words):
    """Gives the words to the script's own parser, and stops it there."""
    if not words:  # Some need libraries that the tests do not.
        assert (ROOT / module.replace(".", "/")).with_suffix(".py").exists()
        return
    script = importlib.import_module(module)

    def parse(parser, *_ignored):
        assert parser.parse_known_args(words)[1] == []
        raise _Parsed

    with mock.patch.object(argparse.ArgumentParser, "parse_args", parse), pytest.raises(_Parsed):
        script.main()
