"""The ring of goals shows what a seat knows, and a neighbour nothing."""

import asyncio
from dataclasses import replace

import pytest

from aquarius_lan.engine.moves import RotateGoals, Way
from aquarius_lan.ui.console.terminal.keys import Key
from aquarius_lan.ui.control.answers import answer
from aquarius_lan.ui.text import ring
from aquarius_lan.ui.verbs.verb import Ask, Topic
from harness.stage import NAMES, staged
from tests.ui.console.unplugged import THEMES, Unplugged
from tests.ui.kit import dealt

HAND = ("rotate-goals", "trade-goals", "shuffle-goals", "F|W")
TITLE = "The ring of goals"


def table(goals="FWAES", mine=(0,)):
    return Unplugged.dealt(staged((3, 2), HAND, 3, goals), mine)


def rows(screen):
    lines = screen.canvas().lines()
    top = next(y for y, line in enumerate(lines) if TITLE in line)
    return [" ".join(line[5:54].replace("─", " ").split()) for line in lines[top + 1 : top + 7]]


def test_a_rotation_shows_its_way_and_then_where_the_old_goal_went():
    screen = table()
    assert TITLE not in screen.text()
    screen.page.write("rotate right")
    assert rows(screen)[:5] == [
        "Mirabel Tobin Quill",
        "┌ known ◄ ? ◄ ? ◄ ┐",
        "│ Rotate Goals │",
        "└ ► ? ► ? ┘",
        "spare 2 spare 1",
    ]
    screen.page.enter("rotate left")
    screen.page.write("")
    assert rows(screen)[1] == "┌ ► known ► known ► ? ┐"
    screen.page.press(Key.GOAL)
    assert rows(screen)[1::4] == ["┌ ► Space ► Fire ► ? ┐", "Your goal is Space."]
    screen.let_time_pass()
    assert TITLE not in screen.text()
    screen.page.press(Key.GOAL)
    assert "Fire (Tobin)" in screen.text(size=(120, 40))


def test_a_click_on_a_place_names_it_for_a_trade():
    screen = table()
    screen.page.write("trade goals ")
    canvas = screen.canvas()
    y = next(y for y, line in enumerate(canvas.lines()) if "spare 2" in line)
    screen.page.handle(canvas.click_at(canvas.lines()[y].index("spare 2"), y))
    assert rows(screen)[2] == "│ Mirabel ◄ ► spare 2 │"


@pytest.mark.parametrize("line", ["rotate left", "trade goals Quill", "shuffle goals"])
def test_the_ring_is_the_same_whatever_the_goals(line):
    screens = table("FWAES"), table("SEFAW")
    for screen in screens:
        screen.page.enter("goal off")
    for step in ("write", "enter"):
        for screen in screens:
            getattr(screen.page, step)(line)
            assert TITLE in screen.text()
        for theme in THEMES.values():
            for size in (60, 20), (120, 40):
                assert screens[0].canvas(theme, size).rows == screens[1].canvas(theme, size).rows


def test_a_watcher_sees_the_ring_turn_and_knows_no_goal():
    screen = table(mine=())
    screen.session.play(RotateGoals(Way.LEFT))
    assert " ".join(rows(screen)).count("?") == 5 and "F2" not in screen.text()


def test_four_goals_seen_give_the_fifth():
    dealer = dealt(["rotate-goals", "E", "E", "E"])
    view = dealer.view(0)
    assert ring.known(view) == ("F", None, None, None, None)
    seen = dict(zip(view.position.goals, "FWAES", strict=True))
    for count, known in (3, ("F", "W", "A", None, None)), (4, tuple("FWAES")):
        assert ring.known(replace(view, seen=dict(list(seen.items())[:count]))) == known


def test_a_rotation_in_words_goes_round_the_spares():
    assert ring.course(RotateGoals(Way.RIGHT), NAMES[:3]).endswith(
        "Mirabel, spare 2, spare 1, Quill, Tobin, Mirabel."
    )


def test_asking_for_the_goal_or_a_rotations_moves_tells_the_ring_in_words():
    screen = table()

    def told(*asked):
        return " ".join(asyncio.run(answer(screen.viewer, Ask(*asked))))

    assert told(Topic.GOAL) == "Your goal is Fire."
    assert "Mirabel, Tobin, Quill, spare 1, spare 2, Mirabel." in told(Topic.MOVES, "1")
    screen.page.enter("trade goals spare 1")
    assert told(Topic.GOAL) == "Your goal is Earth. Other goals that you know: Fire (spare 1)."
