"""The names that players give to cells: the first card lies at `n50`, and names never shift.

Columns run from `a` to `z`, on to the right as `aa`, `ab`, and to the left as `-a`, `-b`. Rows
count down the screen.
"""

from __future__ import annotations

import re
from functools import lru_cache

LETTERS = "abcdefghjkmnpqrstuvwxyz"
"""Without i, l and o, which look like digits."""
_FIRST_COLUMN = LETTERS.index("n")
_FIRST_ROW = 50
_NAME = re.compile(rf"(-?)([{LETTERS}]{{1,16}})(-?[0-9]{{1,24}})")


def column_name(x: int) -> str:
    index = x + _FIRST_COLUMN
    return _letters(index + 1) if index >= 0 else "-" + _letters(-index)


def row_name(y: int) -> str:
    return str(y + _FIRST_ROW)


@lru_cache(maxsize=512)
def cell_name(cell: tuple[int, int]) -> str:
    return column_name(cell[0]) + row_name(cell[1])


def parse_cell(name: str) -> tuple[int, int] | None:
    """The cell of this name, in either letter case. None if it is no cell's name."""
    match = _NAME.fullmatch(name.lower())
    if match is None:
        return None
    left, letters, row = match.groups()
    number = 0
    for letter in letters:
        number = number * len(LETTERS) + LETTERS.index(letter) + 1
    index = -number if left else number - 1
    return index - _FIRST_COLUMN, int(row) - _FIRST_ROW


def _letters(number: int) -> str:
    """Count as a spreadsheet's columns do: 1 is `a`, and `aa` follows `z`."""
    name = ""
    while number:
        number, digit = divmod(number - 1, len(LETTERS))
        name = LETTERS[digit] + name
    return name
