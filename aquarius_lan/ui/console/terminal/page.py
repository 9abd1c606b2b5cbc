"""What the shell shows: a page draws itself and answers keys, and knows no terminal."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Coroutine, Sequence
from typing import Any, Protocol

from aquarius_lan.ui.console.terminal.canvas import Box, Canvas, wrap
from aquarius_lan.ui.console.terminal.keys import Click, Key, Run, Write
from aquarius_lan.ui.console.terminal.theme import Theme
from aquarius_lan.ui.i18n import _

LEAST_WIDTH, LEAST_HEIGHT = 60, 20


class Timer(Protocol):
    def cancel(self) -> None: ...


class ShellApi(Protocol):
    """What a page can ask of the shell."""

    def redraw(self) -> None: ...

    def ring(self) -> None: ...

    def after(self, seconds: float, call: Callable[[], None]) -> Timer:
        """Call this later, and then redraw."""

    def spawn(self, work: Coroutine[Any, Any, None]) -> None:
        """Do this in the background, and then redraw."""


class Page(ABC):
    def __init__(self, shell: ShellApi) -> None:
        self.shell = shell
        self.line = ""
        """The command line. The shell's editor and the page both write it."""
        self.cursor = 0
        self.problem = ""
        """Why the last line was refused. It stands until the next key."""
        self.done = False

    @abstractmethod
    def draw(self, canvas: Canvas, theme: Theme) -> None: ...

    @abstractmethod
    def enter(self, line: str) -> None: ...

    @abstractmethod
    def press(self, key: Key) -> bool:
        """Returns False to leave the key to the line editor."""

    async def run(self) -> None:  # noqa: B027 - most pages have nothing to do.
        """Whatever the page does by itself while it is shown."""

    def front(self) -> Page:
        """The page that is in sight: this one, or one that it has opened."""
        return self

    def title(self) -> str:
        return "Aquarius"

    def close(self) -> None:
        """The player wants out, or the terminal is gone."""
        self.done = True

    def may_recall(self) -> bool:
        """Whether the line, once entered, can be brought back from the history."""
        return False

    def runs_pasted(self, lines: Sequence[str]) -> bool:
        """Whether each of these is entered. Otherwise they become one line, which waits."""
        return False

    def write(self, line: str) -> None:
        self.line, self.cursor = line, len(line)

    def edited(self, line: str, cursor: int) -> None:
        """The player has typed, or moved the cursor."""
        self.line, self.cursor, self.problem = line, cursor, ""

    def handle(self, click: Click) -> bool:
        """Answer a key or a click. Returns False to leave a key to the line editor."""
        self.problem = ""
        match click:
            case Key.ENTER:
                self.enter(self.line)
            case Run(line):
                self.enter(line)
            case Write(line) if line == self.line and not line.endswith(" "):
                self.enter(line)
            case Write(line):
                self.write(line)
            case Key():
                return self.press(click)
        return True


def render(page: Page, theme: Theme, width: int, height: int) -> Canvas:
    canvas = Canvas(width, height, theme.text)
    if width >= LEAST_WIDTH and height >= LEAST_HEIGHT:
        page.draw(canvas, theme)
        return canvas
    text = _(
        "This window is too small: it has {width}x{height} characters, and needs "
        "{least_width}x{least_height}. Make it larger, or its font smaller."
    ).format(width=width, height=height, least_width=LEAST_WIDTH, least_height=LEAST_HEIGHT)
    lines = wrap(text, max(3, width - 2))
    for y, line in enumerate(lines, max(0, (height - len(lines)) // 2)):
        canvas.centre(Box(0, 0, width, height), y, line, theme.note)
    return canvas
