"""`chains`, `look` and `last` tell the truth about the board."""

from random import Random

from aquarius_lan.engine.board import Board
from aquarius_lan.engine.cards import ELEMENTS, FACES
from aquarius_lan.engine.dealer import Dealer
from aquarius_lan.engine.grid import site_of
from aquarius_lan.engine.rules import RULE_SETS
from aquarius_lan.ui.cells import parse_cell
from aquarius_lan.ui.text import questions
from aquarius_lan.ui.text.cards import element_name

NAMES = ("Ada", "Bo", "Cy")


def after(turns):
    rng = Random(3)
    dealer = Dealer(RULE_SETS["kids"], 3, rng.shuffle)
    for _ in range(turns):
        dealer.play_any(rng.random())
    return dealer.view(0)


def test_a_chain_can_grow_exactly_where_some_card_would_lengthen_it():
    view = after(10)
    board, lines = view.table, questions.chains(view)
    for element in ELEMENTS:
        (line,) = (one for one in lines if one.startswith(element_name(element)))
        told = line.partition("grow at ")[2].rstrip(".").split(", ")
        assert set(map(parse_cell, told)) - {None} == {
            at
            for at in board.open_cells
            for face in FACES
            if board.placed(face, site_of(at)).longest[element] > board.longest[element] > 0
        }


def test_look_tells_a_card_an_empty_cell_and_one_far_away():
    board = Board.of({(0, 0): "F|W", (1, 0): "W"})
    assert questions.look(board, (0, 0)) == [
        "n50: Fire left, Water right.",
        "Its chains: Fire 1, Water 2.",
        "Above, n49 is empty.",
        "To the right, p50: Water.",
        "Below, n51 is empty.",
        "To the left, m50 is empty.",
    ]
    assert questions.look(board, (-1, 0))[:2] == ["m50 is empty.", "It touches Fire."]
    assert all(line.endswith("is empty.") for line in questions.look(board, (0, 10**20)))


def test_last_starts_after_the_askers_own_move():
    view = after(6)
    first, second, third = (NAMES[turn.seat] for turn in view.history[-3:])

    def movers(seat):
        words = (line.split()[0] for line in questions.last(view, seat, NAMES))
        return [word for word in words if word in NAMES]

    assert movers(NAMES.index(first)) == [second, third]
    assert movers(NAMES.index(third)) == []
    assert movers(None) == [first, second, third]
