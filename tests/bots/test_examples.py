"""The examples of docs/bots.md, as they are printed, and the names that it promises."""

import re
import subprocess
import sys
from pathlib import Path

import aquarius_lan
from aquarius_lan import View
from tests.engine.kit import seeded

PAGE = (Path(__file__).parents[2] / "docs/bots.md").read_text(encoding="utf-8")
IN_PYTHON, OVER_JSON = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)


def output_of(program, *arguments):
    return subprocess.check_output([sys.executable, "-c", program, *arguments], text=True)


def test_the_python_bot_beats_easy():
    assert float(re.fullmatch(r"greedy won (.*) of 50\n", output_of(IN_PYTHON))[1]) > 30


def test_the_json_bot_finishes_a_verified_game():
    assert output_of(OVER_JSON, "--solo").startswith("VERIFIED [")


def named_in(heading):
    table = PAGE.partition(heading)[2].partition("\n\n")[0]
    return re.findall(r"`(\w+)", "".join(re.findall(r"^\| (.*?) \|", table, re.MULTILINE)))


def test_the_public_names_are_those_on_the_page():
    assert sorted(named_in("| Name | Is |")) == sorted(aquarius_lan.__all__)
    assert all(getattr(aquarius_lan, name) for name in aquarius_lan.__all__)
    view, members = seeded().view(0), named_in("| Of a view | Is |")
    assert isinstance(view, View) and len(members) > 10
    assert all(hasattr(view, member) for member in members)
