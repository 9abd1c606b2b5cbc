import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from aquarius_lan.engine import rules
from aquarius_lan.ui.cli import arguments
from aquarius_lan.ui.cli.commands.play import options_of
from aquarius_lan.ui.parsing import values
from tests.ui.kit import PROGRAM, run

DOCS = Path(__file__).parents[3] / "docs"


def options(line):
    return options_of(arguments.parse(shlex.split(line)))


@pytest.mark.parametrize("name", arguments.COMMANDS)
def test_help_has_examples_that_parse_and_flags_that_are_documented(command, name):
    code, text, errors = command(name, "--help")
    assert (code, errors) == (0, "")
    examples = text.partition("Examples:\n")[2].splitlines()
    assert examples
    for example in examples:
        assert arguments.parse(example.partition(">")[0].split()[1:]).command == name
    page = (DOCS / "commands.md").read_text(encoding="utf-8")
    assert f"`{name}" in page
    assert [flag for flag in re.findall(r"--[a-z-]+", text) if flag not in page] == []


def test_help_imports_nothing_heavy():
    imported = run("--help", PYTHONPROFILEIMPORTTIME="1").stderr.decode()
    assert "argparse" in imported
    assert not re.search("asyncio|zmq|zeroconf|prompt_toolkit|nacl|msgspec|engine.cards", imported)


def test_the_choices_in_the_help_are_the_engines():
    assert values.SEATS == (rules.MIN_SEATS, rules.MAX_SEATS)


def test_version(command):
    assert re.fullmatch(r"aquarius-lan \d+\.\d+\.\d+\n", command("--version")[1])


def test_no_command_means_play():
    for words in [], ["--solo"], ["--lang", "cs"], ["--name", "list"]:
        assert arguments.parse(words).command == "play"
    assert arguments.parse(["--interface", "127.0.0.1", "list"]).interface == "127.0.0.1"
    assert arguments.parse(["verify", "a", "--json", "b"]).record == ["a", "b"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("verfy", 'Did you mean "verify"?'),
        ("play --tabel x", 'Did you mean "--table"?'),
        ("play friday", 'does not take "friday". See "aquarius-lan play --help".'),
        ("play --name", "--name needs a value."),
        ("play --name '\u200b'", "at least one visible character"),
        ("play --solo=yes", "--solo takes no value."),
        ("play --players 6", '--players: "6" is not a whole number from 2 to 5.'),
        ("play --chain 2", "from 3 to 12"),
        ("play --pace nan", "not a number"),
        ("play --hair -1", "not a number"),
        ("play --auto nromal", 'Did you mean "normal"?'),
        ("play --lang de", "Choose from: en, cs, uk."),
        ("play --password ''", "The password is empty."),
        ("play --bots 4 --also Bo", "That makes 6 players"),
        ("play --solo --bots 0", "Fill 2 seats"),
        ("play --solo --join 127.0.0.1:1", "--solo uses no network"),
        ("watch", "needs TABLE"),
        ("export", "needs --output"),
        ("simulate --bots easy", "Name 2 to 5 bots"),
        ("simulate --bots easy,easy --games 0", "not a whole number"),
        ("verify --expect xyz", "not the start of a game id"),
        ("list --interface nonsense", 'no address "nonsense"'),
    ],
)
def test_wrong_usage_gets_one_line_and_exit_code_2(command, line, message):
    code, output, errors = command(*shlex.split(line))
    assert (code, output, errors.count("\n")) == (2, "", 1)
    assert message in errors


@pytest.mark.parametrize(
    ("line", "bots"),
    [
        ("", [False]),
        ("--bots 2", [False, True, True]),
        ("--solo", [False, True]),
        ("--solo --also Bo", [False, False]),
        ("--solo --also Bo --bots 1", [False, False, True]),
        ("--solo --players 3", [False, True, True]),
    ],
)
def test_the_seats_that_the_flags_bring(line, bots):
    seats = options(f"--name Comet {line}").seats
    assert [seat.bot for seat in seats] == bots
    assert len({seat.name for seat in seats}) == len(seats)


def test_rules_are_proposed_only_when_a_flag_names_them():
    assert options("").rules is None
    proposed = options("--rules KIDS --chain 4 --move-bonus").rules
    assert (proposed.name, proposed.chain, proposed.move_bonus) == ("kids", 4, True)


@pytest.mark.parametrize("shell", ["zsh", "fish", "tcsh", "powershell"])
def test_completion_scripts(command, shell):
    code, script, _errors = command("completion", shell)
    assert code == 0 and "move-bonus" in script


@pytest.mark.skipif(os.name == "nt" or not shutil.which("bash"), reason="needs bash")
def test_bash_completes_a_value(command):
    ask = """
        COMP_WORDS=(aquarius-lan play --rules ar); COMP_CWORD=3
        $(complete -p aquarius-lan | grep -o '_shtab[a-z_]*'); echo "${COMPREPLY[@]}"
    """
    script = command("completion", "bash")[1] + ask
    assert subprocess.run(["bash", "-c", script], capture_output=True).stdout == b"arena\n"


def test_a_closed_pipe_ends_a_command_quietly():
    line = [*PROGRAM, "simulate", "--bots", "easy,easy", "--games", "100000", "--trace"]
    with subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)
