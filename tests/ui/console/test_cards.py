"""Every card's edge shows, and the table and the hand use the room that they have."""

import re

import pytest

from aquarius_lan.engine.board import Board
from aquarius_lan.engine.cards import ACTIONS, FACES, Action
from aquarius_lan.ui.console.terminal.canvas import Box, Canvas
from aquarius_lan.ui.console.terminal.theme import LINES, RICH
from aquarius_lan.ui.console.widgets import sprites
from aquarius_lan.ui.console.widgets.board import Camera, Marks, draw_board
from aquarius_lan.ui.console.widgets.hand import Hand, draw_hand, strips
from aquarius_lan.ui.console.widgets.sprites import Zoom
from aquarius_lan.ui.i18n import speaking
from harness.stage import staged
from tests.ui.console.unplugged import THEMES, Unplugged

COLOURED = [name for name, theme in THEMES.items() if not theme.lines]
HAND = (
    "rotate-goals",
    "trade-goals",
    "shuffle-hands",
    "zap",
    "F|W",
    "E/A",
    "SEAF",
    "W-S",
    "*",
    "E",
)


def colour(glyph, edge):
    """At the top or the foot of a character's cell."""
    char, style = glyph
    inked = char in ("▀" if edge == "top" else "▁▂▃▄▅▆▇")
    return re.findall(r"fg:(\S+)" if inked else r"bg:(\S+)", style)[-1]


@pytest.mark.parametrize("mode", COLOURED)
@pytest.mark.parametrize("zoom", Zoom)
def test_felt_parts_a_card_from_the_next_all_along_its_edges(zoom, mode):
    theme = THEMES[mode]
    for face in *FACES, *ACTIONS, None:
        rows = sprites.any_card(face, zoom, theme)
        assert (len(rows[0]), len(rows)) == (zoom.width, zoom.height)
        assert {row[-1] for row in rows} == {(" ", theme.text)}
        row, edge = (rows[-1], "foot") if zoom.flat else (rows[0], "top")
        assert {colour(glyph, edge) for glyph in row} == {theme.felt}, face


@pytest.mark.parametrize("mode", THEMES)
@pytest.mark.parametrize("zoom", Zoom)
def test_every_panel_keeps_its_letter(zoom, mode):
    for face in FACES:
        drawn = "".join(char for row in sprites.card(face, zoom, THEMES[mode]) for char, _ in row)
        assert set(re.findall("[A-Z*]", face)) <= set(drawn)


def test_without_colour_only_the_edges_are_lines():
    table = Board.of({(0, 0): "EAFW", (1, 0): "A|S", (0, 1): "F/W"})
    canvas = Canvas(22, 8, "")
    draw_board(canvas, LINES, Box(0, 0, 22, 8), table, Marks(stage=table), Camera(Zoom.MEDIUM))
    assert [line[3:].rstrip() for line in canvas.lines()[1:]] == [
        "┌────────┬────────┐",
        "│ E  : A │ A  : S │",
        "│ F  : W │    :   │",
        "├────────┼────────┘",
        "│ F   ╱  │   ·",
        "│ ╱    W │",
        "└────────┘",
    ]


@pytest.mark.parametrize("language", ["en", "cs", "uk"])
@pytest.mark.parametrize("room", [17, 20, 60, 80])
def test_no_action_in_a_hand_is_cut_or_runs_into_the_next(room, language):
    hand = Hand([action.value for action in Action])
    with speaking(language):
        canvas = Canvas(room, 2 * strips(hand, RICH, room), RICH.text)
        draw_hand(canvas, RICH, Box(0, 0, room, canvas.height), hand)
        wanted = [word for action in ACTIONS for word in sprites.action_words(action)]
    on_paper = "\n".join(
        "".join(char if RICH.paper in style else "|" for char, style in row) for row in canvas.rows
    ).replace("▂", " ")
    assert sorted(re.findall(r"\| *([^| \n]+) *(?=\||$)", on_paper, re.M)) == sorted(wanted)


@pytest.mark.parametrize("mode", THEMES)
def test_forty_cards_and_a_hand_of_ten_are_all_in_sight_at_80x24(mode):
    screen = Unplugged.dealt(staged((8, 5), HAND, seats=3))
    assert len(screen.session.dealer.game.table) == 40
    text = screen.text(THEMES[mode])
    assert not re.search("[◄►▲▼][0-9]", text)
    assert "Shuffle" in text and "Hands" in text


@pytest.mark.parametrize(
    ("cards", "room", "zoom"),
    [
        ((1, 1), (56, 18), Zoom.LARGE),
        ((4, 4), (56, 18), Zoom.MEDIUM),
        ((6, 4), (56, 18), Zoom.COMPACT),
        ((9, 4), (56, 18), Zoom.SLIM),
        ((6, 7), (56, 18), Zoom.SMALL),
        ((9, 7), (56, 18), Zoom.TINY),
        ((6, 5), (90, 29), Zoom.BIG),
        ((7, 5), (167, 49), Zoom.HUGE),
    ],
)
def test_the_table_takes_the_largest_cards_that_leave_its_border_in_sight(cards, room, zoom):
    extent = Box(-1, -1, cards[0] + 2, cards[1] + 2)
    assert Camera().aim(extent, Box(0, 0, *room), None, ())[0] is zoom
