import pytest

from aquarius_lan.engine.board import Board
from aquarius_lan.engine.moves import (
    MoveCard,
    Pass,
    Place,
    RotateGoals,
    ShuffleGoals,
    ShuffleHands,
    TradeGoals,
    TradeHands,
    TradeSpare,
    Way,
    Zap,
)
from aquarius_lan.ui.text import events, moves
from aquarius_lan.ui.text.cards import card_shape
from tests.ui.kit import PLAYERS, dealt

TABLE = Board.of({(0, 0): "E|A"})


@pytest.mark.parametrize(
    ("move", "text"),
    [
        (Place("A/F", (1, 0)), "Ann played Air/Fire at p50."),
        (Zap((0, 0), True), "Ann zapped Earth/Air from n50, and now holds it. That was the wild."),
        (MoveCard((0, 0), "A|E", (0, 0)), "Ann turned Air/Earth at n50."),
        (MoveCard((0, 0), "E|A", (0, 2)), "Ann moved Earth/Air from n50 to n52."),
        (TradeHands(2), "Ann traded hands with Žofie."),
        (TradeGoals(3), "Ann traded goals with Оля."),
        (TradeSpare(1), "Ann traded goals with spare 1."),
        (RotateGoals(Way.LEFT), "Ann rotated the goals left: each went to the next place."),
        (RotateGoals(Way.RIGHT), "Ann rotated the goals right: each went to the place before."),
        (ShuffleGoals(), "Ann shuffled the goals: all five are dealt again."),
        (ShuffleHands(), "Ann shuffled the hands: all their cards are dealt again."),
        (Pass(), "Ann passed."),
    ],
)
def test_every_move_shows_what_it_did(move, text):
    assert moves.played(move, 0, PLAYERS, TABLE) == text
    assert "{" not in moves.proposal(move, PLAYERS, TABLE)


def test_a_bonus_is_told_before_and_after():
    view, move = dealt(["E|A", "E", "E", "E"]).view(0), Place("E|A", (0, 1))
    assert moves.would(move, view, PLAYERS) == "joins Earth and Air, draw 1 extra"
    assert moves.played(move, 0, PLAYERS, TABLE, bonus=2).endswith("Bonus: 2 cards.")
    assert moves.chain_changes(TABLE, view.preview(move).table) == "Chains now: Earth 2, Air 2."


def test_a_card_is_described_as_it_lies():
    assert card_shape("E\\A") == "Earth left and bottom, Air right and top"
    assert card_shape("EAFW") == "Earth and Air above, Fire and Water below"


def test_endings():
    assert events.ending(["Ann", "Bo"], "chain") == "Ann and Bo win together!"
    assert events.ending(["Ann"], "cards").startswith("The cards ran out. Ann wins")
    assert events.ending([], "abandoned") == "The game was abandoned."
