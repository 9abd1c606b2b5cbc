"""Asks which way of stopping is meant, and says what each would do."""

from __future__ import annotations

from collections.abc import Callable

from aquarius_lan.ui.console.terminal.canvas import Box, Canvas, width
from aquarius_lan.ui.console.terminal.keys import Key, Write
from aquarius_lan.ui.console.widgets.chrome import KeyHelp, StyledText, Tone
from aquarius_lan.ui.console.widgets.reader import Reader
from aquarius_lan.ui.i18n import _, pgettext
from aquarius_lan.ui.snapshot import Snapshot
from aquarius_lan.ui.verbs.catalogue import menu_of
from aquarius_lan.ui.verbs.parameters import written


class LeavingReader(Reader):
    """Each way is headed by what to type for it. A click or Tab puts that on the command line."""

    def __init__(self, snapshot: Callable[[], Snapshot]) -> None:
        super().__init__(_("Leave…"), self._text)
        self._snapshot = snapshot

    def ways(self) -> dict[str, tuple[str, str]]:
        """The heading and the consequences of each, by its line."""
        ways = {}
        for verb, arguments, entry in menu_of(self._snapshot()):
            if entry.stops:
                line = " ".join([verb.word, *map(written, arguments)])
                ways[line] = f"{line}: {entry.label}", " ".join(entry.consequences)
        return ways

    def _text(self) -> list[StyledText]:
        return [
            said
            for heading, told in self.ways().values()
            for said in (StyledText(heading, Tone.NOTE), StyledText(told, Tone.DIM), StyledText(""))
        ]

    def mark_row(self, canvas: Canvas, row: Box, text: str) -> None:
        for line, (heading, _told) in self.ways().items():
            if text == heading:
                canvas.on_click(row._replace(width=width(text)), Write(line))

    @staticmethod
    def keys() -> list[KeyHelp]:
        return [
            KeyHelp("Esc", pgettext("key", "stay"), Key.ESCAPE),
            KeyHelp("Tab", pgettext("key", "next"), Key.TAB),
            KeyHelp("^C", pgettext("key", "quit"), Key.INTERRUPT),
        ]
