from dataclasses import replace

from aquarius_lan.net.greeting import PROTOCOL_VERSION
from aquarius_lan.net.io.listing import Table
from aquarius_lan.ui.tables import DEFAULT_TABLE, default_choice, describe

OPEN = Table("friday", ("Ann", "Bo"), "arena", False, False, PROTOCOL_VERSION, "10.0.0.1:1")
PRIVATE = replace(OPEN, name="club", players=(), rules="", private=True)
CLOSED = [
    PRIVATE,
    replace(OPEN, name="running", playing=True),
    replace(OPEN, name="full", players=tuple("abcde")),
    replace(OPEN, name="future", version=PROTOCOL_VERSION + 1),
]


def test_enter_takes_the_only_open_table():
    assert default_choice([*CLOSED, OPEN]) == "friday"
    assert default_choice([OPEN, PRIVATE], with_password=True) == "club"


def test_otherwise_it_takes_the_default_name():
    for tables in [], CLOSED, [OPEN, replace(OPEN, name="other")]:
        assert default_choice(tables) == DEFAULT_TABLE


def test_a_table_in_a_line():
    assert describe(OPEN) == "friday (open, arena): Ann, Bo"
    assert describe(replace(PRIVATE, name="\x1b[2Jclub")) == "club (private)"
