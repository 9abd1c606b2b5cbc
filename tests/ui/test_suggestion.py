"""The bots' characters, and the level that is suggested after a solo game."""

import pytest

from aquarius_lan.bots import LEVELS
from aquarius_lan.league.standings import SoloGame
from aquarius_lan.ui.characters import CHARACTERS, new_bot
from aquarius_lan.ui.suggestion import fitting_level


def test_every_level_has_a_name_and_faces_of_its_own():
    assert tuple(CHARACTERS) == LEVELS
    assert all(len(set(parts)) == len(LEVELS) for parts in zip(*CHARACTERS.values(), strict=True))


@pytest.mark.parametrize("level", LEVELS)
def test_one_key_tells_bots_of_one_level_apart(level):
    names = []
    for _ in range(5):
        names.append(new_bot(level, names).name)
    assert names[0] == CHARACTERS[level].name and len({name[0] for name in names}) == 5


@pytest.mark.parametrize(
    ("results", "level"),
    [
        ("+normal", "normal"),
        ("-normal", "normal"),
        ("+normal +normal", "sharp"),
        ("-normal -normal", "casual"),
        ("-normal -normal -casual", "novice"),
        ("+casual -casual +casual -casual", "casual"),
        ("-easy -easy -easy", "easy"),
        ("+hard +hard +hard", "hard"),
        # One win in five is a fair share at a table of five.
        ("-sharp,sharp,sharp,sharp " * 3, "sharp"),
    ],
)
def test_the_level_follows_recent_results(results, level):
    games = [SoloGame(b"", tuple(one[1:].split(",")), one[0] == "+") for one in results.split()]
    assert fitting_level(games) == level
