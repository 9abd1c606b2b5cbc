"""A goal is news to a seat's new person, and not to one who has only changed devices."""

import pytest

from aquarius_lan.fair.log.roster import Holding
from aquarius_lan.net.api import events
from aquarius_lan.ui.control.handover import UnseenGoals


@pytest.mark.parametrize(
    ("names", "news"),
    [(["Mira"], False), (["Wren"], True), (["Wren", "Wren"], False), ([None, "Mira"], True)],
)
def test_a_seat_that_moves(names, news):
    changes = [
        Holding(0, "Mira", turn, 1, "Bo", name, None, moved=True) for turn, name in enumerate(names)
    ]
    goals = UnseenGoals()
    goals.hear(events.SeatChanged(changes[-1], True), changes)
    assert (0 in goals.news) is news
