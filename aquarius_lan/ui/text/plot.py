"""A row of numbers as a picture in characters."""

from __future__ import annotations

from collections.abc import Sequence


def bars(values: Sequence[float], low: float, high: float, rows: int) -> list[str]:
    """One column for each value, in half rows. The top row comes first."""
    halves = [round(2 * rows * (value - low) / (high - low)) for value in values]
    return [
        "".join(" ▄█"[max(0, min(2, half - 2 * row))] for half in halves)
        for row in reversed(range(rows))
    ]


def stretched(values: Sequence[float], columns: int) -> list[float]:
    """The values at so many even steps, from the first to the last."""
    return [values[index_at(column, len(values), columns)] for column in range(columns)]


def index_at(column: int, count: int, columns: int) -> int:
    return round(column * (count - 1) / max(1, columns - 1))
