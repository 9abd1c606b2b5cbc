import os
import subprocess
import sys
from contextlib import contextmanager

import pytest

from aquarius_lan.ui.cli import launcher
from aquarius_lan.ui.errors import INTERRUPTED

_SHOW = """
import signal, sys
from aquarius_lan.ui.cli import launcher, main

# A test run that was started in the background would pass on that Ctrl-C is ignored.
signal.signal(signal.SIGINT, signal.default_int_handler)

def show(self):
    print("table", self._options.table, "password", self._options.password.encode().hex())
    print("first line", "" if sys.stdin.isatty() else input())
    return 0

launcher.Launcher.run = show
sys.exit(main.main())
"""
"""The program as far as the table, where it shows what it would sit down with."""


@pytest.fixture
def sat(monkeypatch):
    """The options of each sitting."""
    options = []
    monkeypatch.setattr(launcher.Launcher, "run", lambda self: options.append(self._options) or 0)
    return options


@contextmanager
def asked(line, before=""):
    if os.name == "nt":
        pytest.skip("needs a pseudo-terminal")
    import pexpect

    words = ["-c", f'{before} "$0" -c "$1" {line} --name Ann', sys.executable, _SHOW]
    with pexpect.spawn("sh", words, env=os.environ | {"LC_ALL": "C.UTF-8"}) as child:
        child.delaybeforesend = None
        child.expect("Password.*: ")
        yield child


@pytest.mark.parametrize(
    "line", ["play --table friday --password", "watch friday --password", "watch --password friday"]
)
def test_the_flag_alone_asks_and_the_answer_is_not_shown(line):
    with asked(line, before="AQUARIUS_PASSWORD=stale") as child:
        child.sendline(" žába 1".encode())
        output = child.read().decode()
    assert f"table friday password {' žába 1'.encode().hex()}" in output and "žába" not in output


def test_piped_commands_are_not_taken_for_the_answer():
    with asked("play --json --password", before="echo ready |") as child:
        child.sendline("frog")
        output = child.read().decode()
    assert b"frog".hex() in output and "first line ready" in output


@pytest.mark.parametrize(
    ("keys", "code", "message"),
    [
        (b"\n", 2, "The password is empty."),
        (b"\x04", 2, "The password is empty."),
        (b"\xff\n", 2, "Set the terminal to UTF-8."),
        (b"fr\x03", INTERRUPTED, ""),
    ],
)
def test_no_answer_opens_no_table_and_leaves_the_terminal_as_it_was(keys, code, message):
    with asked("play --password", before="exec") as child:
        child.send(keys)
        output = child.read().decode()
        assert child.getecho() and child.wait() == code
    assert message in output and "Traceback" not in output and "first line" not in output


def test_without_a_terminal_the_variable_is_named(command, sat):
    code, output, errors = command("play", "--json", "--password")
    assert (code, output, sat) == (2, "", []) and "AQUARIUS_PASSWORD" in errors


@pytest.mark.parametrize(
    ("line", "variable", "password"),
    [
        ("play", "frog", "frog"),
        ("watch friday", "frog", "frog"),
        ("play --password", "frog", "frog"),
        ("play --password toad", "frog", "toad"),
        ("watch --password toad friday", "frog", "toad"),
        ("play --solo", "frog", None),
        ("play", "", None),
    ],
)
def test_the_variable_gives_way_to_the_flag(command, sat, monkeypatch, line, variable, password):
    monkeypatch.setenv("AQUARIUS_PASSWORD", variable)
    assert command(*line.split())[0] == 0
    assert [options.password for options in sat] == [password]


@pytest.mark.parametrize("line", ["play", "play --solo", "play --password toad", "games"])
def test_no_program_that_we_start_inherits_the_variable(command, sat, monkeypatch, line):
    monkeypatch.setenv("AQUARIUS_PASSWORD", "frog")
    command(*line.split())
    child = [sys.executable, "-c", "import os; print(os.environ.get('AQUARIUS_PASSWORD'))"]
    assert subprocess.check_output(child).strip() == b"None"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("play --solo --password", "--solo uses no network"),
        ("play --password --bots 4 --also Bo", "That makes 6 players"),
        ("watch --password", "needs TABLE"),
        ("watch --password=frog", "needs TABLE"),
    ],
)
def test_wrong_flags_are_refused_before_the_question(command, line, message):
    code, _output, errors = command(*line.split())
    assert code == 2 and message in errors
