"""The names that docs/bots.md promises. `tests/docs` runs its examples."""

import re
from pathlib import Path

import aquarius_lan
from aquarius_lan import View
from tests.engine.kit import seeded

PAGE = (Path(__file__).parents[2] / "docs/bots.md").read_text(encoding="utf-8")


def named_in(heading):
    table = PAGE.partition(heading)[2].partition("\n\n")[0]
    return re.findall(r"`(\w+)", "".join(re.findall(r"^\| (.*?) \|", table, re.MULTILINE)))


def test_the_public_names_are_those_on_the_page():
    assert sorted(named_in("| Name | Is |")) == sorted(aquarius_lan.__all__)
    assert all(getattr(aquarius_lan, name) for name in aquarius_lan.__all__)
    view, members = seeded().view(0), named_in("| Of a view | Is |")
    assert isinstance(view, View) and len(members) > 10
    assert all(hasattr(view, member) for member in members)
