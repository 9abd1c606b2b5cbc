"""Faces, the edges that their panels own, and turning."""

from itertools import product

import pytest

from aquarius_lan.engine.cards import ELEMENTS, FACES, Action, elements_of, panels, turned
from aquarius_lan.engine.grid import CELLS, NOWHERE, REACH, site_of
from tests.engine import reference
from tests.engine.kit import fits

# For each half of each edge: the neighbour's cell, and its quarter that lies against that half.
HALVES = {
    "top": ((0, -1), (2, 3)),
    "right": ((1, 0), (0, 2)),
    "bottom": ((0, 1), (0, 1)),
    "left": ((-1, 0), (1, 3)),
}


def owners(face, side):
    """The elements on an edge, in reading order, found by what connects to each half of it."""
    cell, quarters = HALVES[side]
    found = ""
    for quarter, element in product(quarters, "EAFWS"):
        probes = [probe for probe in FACES if len(probe) == 4 and probe[quarter] == element]
        if all(fits({(0, 0): face}, probe, cell) for probe in probes):
            found += element
    return found


def test_the_five_elements_are_earth_air_fire_water_and_space():
    assert [element.name for element in ELEMENTS] == ["EARTH", "AIR", "FIRE", "WATER", "SPACE"]
    assert "".join(ELEMENTS) == "EAFWS"


def test_there_are_seven_actions():
    trades = {"trade-hands", "trade-goals"}
    assert set(Action) == {"zap", "move", "shuffle-hands", "rotate-goals", "shuffle-goals"} | trades


@pytest.mark.parametrize(
    ("face", "top", "right", "bottom", "left"),
    [
        pytest.param("E", "EE", "EE", "EE", "EE", id="one panel"),
        pytest.param("E|A", "EA", "AA", "EA", "EE", id="left half, right half"),
        pytest.param("E-A", "EE", "EA", "AA", "EA", id="top half, bottom half"),
        pytest.param("E/A", "EE", "AA", "AA", "EE", id="left and top, right and bottom"),
        pytest.param("E\\A", "AA", "AA", "EE", "EE", id="left and bottom, right and top"),
        pytest.param("EAFW", "EA", "AW", "FW", "EF", id="quarters in reading order"),
    ],
)
def test_each_panel_owns_its_edges(face, top, right, bottom, left):
    assert [owners(face, side) for side in HALVES] == [top, right, bottom, left]


def test_the_wild_is_one_panel_of_all_five_elements():
    assert [panel.element for panel in panels("*")] == [None]
    assert elements_of("*") == ELEMENTS
    assert {owners("*", side) for side in HALVES} == {"EAFWS" * 2}


def test_panels_are_drawn_where_they_lie():
    for face in FACES.keys() - {"*"}:
        drawn = [(p.element, {(2 * x, 2 * y) for x, y in p.corners}) for p in panels(face)]
        assert drawn == [(element, set(corners)) for element, corners in reference.panels(face)]


def test_a_letter_goes_in_the_middle_of_its_panel():
    assert [panel.centre for panel in panels("E|A")] == [(0.25, 0.5), (0.75, 0.5)]


def test_turning_a_card_reverses_its_string():
    faces = ["E", "E|A", "E-A", "E/A", "E\\A", "EAFW", "*"]
    assert [*map(turned, faces)] == ["E", "A|E", "A-E", "A/E", "A\\E", "WFAE", "*"]


def test_the_reversed_string_is_the_picture_turned_by_180_degrees():
    for face in FACES:
        spun = {p.element: {(1 - x, 1 - y) for x, y in p.corners} for p in panels(face)}
        assert spun == {p.element: set(p.corners) for p in panels(turned(face))}


def test_no_other_turn_exists():
    assert all(set(FACES[face].ways) == {face, face[::-1]} for face in FACES)


def test_an_action_looks_the_same_either_way():
    assert [*map(turned, Action)] == [*Action]


def test_every_cell_within_reach_has_a_site_of_its_own():
    numbers = [*range(-12, 13), -REACH, REACH]
    assert all(CELLS[site_of(cell)] == cell for cell in product(numbers, numbers))


def test_cells_beyond_reach_share_one_site():
    assert {site_of(cell) for cell in [(REACH + 1, 0), (0, -REACH - 1), (10**30, 1)]} == {NOWHERE}
