"""Every fenced block of the manual is run, or compared with the program.

Commands and their output need no entry here. Any other block fails until `CHECKS` has one for it.
"""

import contextlib
import json
import os
import re
import shutil
import subprocess
import sys
import textwrap
import tomllib
from functools import cache

import pytest

from aquarius_lan import RULE_SETS, Place, Refusal
from aquarius_lan.engine.moves import move_from_json, move_to_json
from aquarius_lan.ui.errors import Failure
from tests.docs import commands
from tests.docs.kit import PAGES, ROOT, Page
from tests.ui.kit import dealt

BLOCKS = [block for page in PAGES for block in page.blocks]
PACKAGE = ROOT / "aquarius_lan"


def lines_of(block):
    return [line.partition(" #")[0].strip() for line in block.text.splitlines()]


def check(block, folder):
    if block.language in ("sh", "powershell"):
        for line in lines_of(block):
            commands.run_line(line, folder)
    elif block.language == "console":
        prints_what_is_shown(block.text)
    else:
        assert str(block) in CHECKS, "No test runs or compares this block."
        CHECKS[str(block)](block.text)


def prints_what_is_shown(text):
    """An ellipsis stands for anything, and long lines may be wrapped."""
    line, _, shown = text.removeprefix("$ ").partition("\n")
    with contextlib.chdir(ROOT):
        _, printed = commands.output_of(commands.words_for_the_program(line))
    pattern = ".*".join(map(re.escape, " ".join(shown.split()).split("…")))
    assert re.fullmatch(pattern, " ".join(printed.split())), printed


def output_of(program, *words):
    return subprocess.check_output([sys.executable, "-c", program, *words], text=True)


def the_bot_beats_easy(text):
    assert float(re.fullmatch(r"greedy won (.*) of 50\n", output_of(text))[1]) > 30


def the_bot_finishes_a_verified_game(text):
    assert output_of(text, "--solo").startswith("VERIFIED [")


def the_moves_are_written_so(text):
    players = "Ada", "Tobin"
    shown = list(map(json.loads, text.splitlines()))
    assert [move_to_json(move_from_json(one, players), players) for one in shown] == shown


def the_faces_are_in_the_deck_and_drawn_as_spelt(text):
    names, *rows = text.splitlines()
    deck = RULE_SETS["rulebook"].deck
    for face, box in zip(names.split(), re.finditer(r"\+\S+", rows[0]), strict=True):
        drawn = "".join(re.findall(r"[A-Z*]", "".join(row[slice(*box.span())] for row in rows)))
        letters = re.sub(r"[^A-Z*]", "", face)
        # The first panel of this kind of triangle is the lower one.
        assert drawn == (letters[::-1] if "\\" in face else letters)
        assert face in deck or face[::-1] in deck


def only_the_first_pair_matches(text):
    _, upper, _, lower, *_ = (re.findall("[A-Z]", row) for row in text.splitlines())
    one, beside_it, other, beside_that = map("-".join, zip(upper, lower, strict=True))
    for lying, laid, matches in (one, beside_it, True), (other, beside_that, False):
        view = dealt([laid] * 4, first=lying).view(0)
        assert (Place(laid, (1, 0)) in view.legal_moves()) == matches


def the_map_has_the_layers_in_the_order_that_is_enforced(text):
    contracts = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["importlinter"]
    layers = contracts["contracts"][0]["layers"]
    rank = {name: at for at, layer in enumerate(layers) for name in layer.split(" | ")}
    ranks, parent = [], PACKAGE
    for row in re.findall(r"(?m)^ *[a-z].*", text):
        names = [name.replace(".", "/") for name in re.findall(r"[a-z.]+", row[:40])]
        if not row.startswith(" "):
            parent = PACKAGE / names[0]
            ranks.append(rank[names[0].partition("/")[0]])
        assert all((PACKAGE / name).is_dir() or (parent / name).is_dir() for name in names), row
    assert ranks and ranks == sorted(ranks)


def the_row_is_in_the_catalogue(text):
    catalogue = (PACKAGE / "ui/verbs/catalogue.py").read_text("utf-8")
    assert textwrap.indent(text, "    ").rstrip() in catalogue


@cache
def cryptography():
    return "".join(path.read_text("utf-8") for path in (PACKAGE / "fair").rglob("*.py"))


def the_equations_hash_under_the_programs_labels(text):
    """`tests/fair/log/test_vectors.py` works the equations themselves out, in a second reader."""
    labels = re.findall(r'\bHs?\(("[\w-]+")', text)
    if labels:
        assert [label for label in labels if label not in cryptography()] == []
    else:
        the_key_is_made_up_so(text)


def the_key_is_made_up_so(text):
    """Peers 0 and 2 of three must get the secret back by the formula for λ."""
    product = re.search(r"λ_j = Π (\S.*?\))  ", text)[1].replace("−", "-")
    point = re.search(r"x_j = Σ_m f_m\((.*?)\)", text)[1]
    parts = {j: 7 + 4 * eval(point, {"j": j}) for j in (0, 2)}
    assert sum(eval(product, {"j": j, "m": 2 - j}) * parts[j] for j in parts) == 7


_RECORD = "docs/internals/record-format.md"
CHECKS = {
    "docs/bots.md#Your own bot in Python": the_bot_beats_easy,
    "docs/bots.md#Your own bot in any language": the_bot_finishes_a_verified_game,
    "docs/json.md#Values": the_moves_are_written_so,
    "docs/guide/rules.md#The cards": the_faces_are_in_the_deck_and_drawn_as_spelt,
    "docs/guide/rules.md#Your turn": only_the_first_pair_matches,
    "docs/architecture.md#The parts": the_map_has_the_layers_in_the_order_that_is_enforced,
    "docs/internals/development.md#Adding a verb": the_row_is_in_the_catalogue,
    f"{_RECORD}#The joint key": the_equations_hash_under_the_programs_labels,
    f"{_RECORD}#Shuffles": the_equations_hash_under_the_programs_labels,
    f"{_RECORD}#Openings": the_equations_hash_under_the_programs_labels,
}


@pytest.mark.parametrize("block", BLOCKS, ids=str)
def test_the_block_is_true(block, tmp_path):
    check(block, tmp_path)


@pytest.mark.parametrize(
    ("true", "false"),
    [
        ("run.py tutorial", "run.py lesson"),
        ("--level easy", "--level gentle"),
        ("export --output game.html", "export 000000 --output game.html"),
        ("uv build --wheel", "uv make --wheel"),
        ("bash .ci/run", "bash .ci/all"),
        ("(Entry 14 of the log.)", "(Entry 15 of the log.)"),
        ('"accuses": true', '"accuses": false'),
        ('"way": "right"', '"way": "RIGHT", "twice": true'),
        ("|A |F |", "|F |A |"),
        ("|  E  |  A  |", "|  E  |  E  |"),
        ("discovery → transport", "discovery → sockets  "),
        ("who=Role.PLAYER", "who=Role.ANYONE"),
        ('H("seed-pledge"', 'H("seed-promise"'),
        ("(m + 1)/(m − j)", "(m + 1)/(j − m)"),
    ],
)
def test_a_falsified_block_fails(true, false, tmp_path):
    block = next(block for block in BLOCKS if true in block.text)
    with pytest.raises((AssertionError, Failure, Refusal)):
        check(block._replace(text=block.text.replace(true, false)), tmp_path)


@pytest.mark.parametrize("fenced", ["```\nhello\n```", "  ~~~text\n  hi\n  ~~~", "```sh\nls\n```"])
def test_a_block_without_a_check_fails(fenced, tmp_path):
    [block] = Page("new.md", f"# New\n\n{fenced}\n").blocks
    with pytest.raises(AssertionError, match="No test runs"):
        check(block, tmp_path)


def test_no_check_or_excuse_is_left_over():
    assert CHECKS.keys() <= set(map(str, BLOCKS))
    shown = {line for block in BLOCKS for line in lines_of(block)}
    shown.update(span for page in PAGES for span in page.spans)
    lists = commands.CANNOT_RUN, commands.RUN_BY_CI, commands.INSTALLED_BY_SCRIPT, commands.WITH_UV
    assert [line for one in lists for line in one if line not in shown] == []


@pytest.mark.extended
@pytest.mark.skipif(os.name == "nt", reason="The commands are for a POSIX shell.")
def test_a_friend_installs_the_package_with_uv(tmp_path):
    uv = pytest.importorskip("uv").find_uv_bin()
    variables = {name: value for name, value in os.environ.items() if not name.startswith("XDG_")}
    variables.pop("PYTHONPATH", None)
    variables |= {
        "HOME": str(tmp_path),
        "SHELL": "/bin/bash",
        "PATH": os.pathsep.join([os.path.dirname(uv), os.environ["PATH"]]),  # noqa: PTH120
    }

    def shell(line):
        return subprocess.check_output(line, shell=True, cwd=ROOT, env=variables, text=True)

    build, install, update_shell, uninstall = commands.WITH_UV
    shell(f"{build} --out-dir ~/Downloads")
    # This Python stands in for the one that uv would download.
    shell(install.replace("3.13", sys.executable))
    shell(update_shell)
    assert ".local/bin" in (tmp_path / ".bashrc").read_text()
    version = shell("~/.local/bin/aquarius-lan --version").split()[-1]
    assert list(tmp_path.glob(f"Downloads/aquarius_lan-{version}-*.whl"))
    shell(uninstall)
    assert not shutil.which("aquarius-lan", path=tmp_path / ".local/bin")
