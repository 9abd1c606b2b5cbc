import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from aquarius_lan.ui.cells import cell_name, parse_cell


@pytest.mark.parametrize(
    ("cell", "name"),
    [
        ((0, 0), "n50"),
        ((1, -1), "p49"),
        ((-2, -2), "k48"),
        ((-11, 0), "a50"),
        ((-12, 0), "-a50"),
        ((-13, 0), "-b50"),
        ((11, 0), "z50"),
        ((12, 0), "aa50"),
        ((13, -53), "ab-3"),
    ],
)
def test_names(cell, name):
    assert cell_name(cell) == name
    assert parse_cell(name.upper()) == cell


@settings(derandomize=True, deadline=None)
@given(st.tuples(st.integers(-(10**6), 10**6), st.integers(-(10**6), 10**6)))
def test_every_cell_has_a_name_of_its_own(cell):
    assert parse_cell(cell_name(cell)) == cell


@pytest.mark.parametrize("name", ["", "n", "50", "o50", "l50", "n5x", "n５０", "n" + "9" * 5000])
def test_other_words_are_no_cells(name):
    assert parse_cell(name) is None
