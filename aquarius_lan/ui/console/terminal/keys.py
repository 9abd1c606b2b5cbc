"""What a player can do besides typing: press a key, or click."""

from __future__ import annotations

import math
from dataclasses import dataclass
from enum import StrEnum


class Key(StrEnum):
    """The values are prompt_toolkit's names."""

    ENTER = "c-m"
    TAB = "c-i"
    BACK_TAB = "s-tab"
    UP = "up"
    DOWN = "down"
    LEFT = "left"
    RIGHT = "right"
    SCROLL_UP = "s-up"
    SCROLL_DOWN = "s-down"
    SCROLL_LEFT = "s-left"
    SCROLL_RIGHT = "s-right"
    # The Terminal of macOS sends Shift-Up and Shift-Down as plain arrows.
    CONTROL_P = "c-p"
    CONTROL_N = "c-n"
    PAGE_UP = "pageup"
    PAGE_DOWN = "pagedown"
    HOME = "home"
    END = "end"
    ESCAPE = "escape"
    CLEAR = "c-u"
    TURN = "c-r"
    INTERRUPT = "c-c"
    HELP = "f1"
    GOAL = "f2"
    LOG = "f3"
    ZOOM = "f4"
    HINT = "f5"
    MORE = "f6"


ARROWS = {Key.UP: (0, -1), Key.DOWN: (0, 1), Key.LEFT: (-1, 0), Key.RIGHT: (1, 0)}
SCROLLS = {
    Key.SCROLL_UP: (0, -1),
    Key.SCROLL_DOWN: (0, 1),
    Key.SCROLL_LEFT: (-1, 0),
    Key.SCROLL_RIGHT: (1, 0),
    Key.CONTROL_P: (0, -1),
    Key.CONTROL_N: (0, 1),
    Key.PAGE_UP: (0, -4),
    Key.PAGE_DOWN: (0, 4),
}


@dataclass(frozen=True)
class Write:
    """Put this on the command line. A second click enters it."""

    line: str


@dataclass(frozen=True)
class Run:
    """Enter this command at once."""

    line: str


Click = Write | Run | Key
"""The mouse does nothing that the keyboard cannot."""

DOUBLE_CLICK_SECONDS = 0.5


class DoubleClicks:
    """The second half of a double click would confirm what its first half has only just shown."""

    def __init__(self) -> None:
        self._last = 0, 0, -math.inf

    def single(self, click: Click | None, x: int, y: int, now: float) -> Click | None:
        """None for such a second half. Keys that only scroll or show can be clicked in a row."""
        last_x, last_y, then = self._last
        if now - then < DOUBLE_CLICK_SECONDS and abs(x - last_x) <= 1 and abs(y - last_y) <= 1:
            return click if isinstance(click, Key) and click is not Key.ENTER else None
        self._last = x, y, now
        return click
