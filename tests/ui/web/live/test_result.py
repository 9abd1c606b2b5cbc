"""Each way in which a game can end has words of its own."""

from types import SimpleNamespace as Stub

import pytest

from aquarius_lan.engine.waits import Ending
from aquarius_lan.net.api.status import Outcome
from aquarius_lan.ui.web.live.result import Winner, headline, reasons

YOU, BO, CY = Winner("Ada", "F", True), Winner("Bo", "W", False), Winner("Cy", "E", False)
FIRE = "Goal: Fire, with a chain of 5."


@pytest.mark.parametrize(
    ("winners", "words"),
    [
        ([], "Game over"),
        ([YOU], "You win!"),
        ([BO], "Bo wins"),
        ([BO, YOU], "You and Bo share the win!"),
        ([BO, CY], "Bo and Cy share the win"),
    ],
)
def test_the_headline(winners, words):
    assert headline(winners) == words


@pytest.mark.parametrize(
    ("reason", "words"),
    [
        (Ending.CHAIN, [FIRE]),
        (
            Ending.CARDS,
            ["The cards ran out, so the longest chain among the players' goals wins.", FIRE],
        ),
        (Ending.RESIGNED, ["Everyone else has resigned."]),
    ],
)
def test_the_reasons(reason, words):
    public = Stub(table=Stub(longest={"F": 5}))
    game = Stub(ending=Outcome(("Ada",), reason), public=public, report=None)
    assert reasons([YOU], game) == words
