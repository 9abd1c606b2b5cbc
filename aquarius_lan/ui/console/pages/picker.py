"""The first screen: choose one of the tables on this network, or open one.

Friends who all just press Enter must end up together. So Enter takes the only open table, or else
the default name, and if it comes before the network has had time to answer, it waits for that.
"""

from __future__ import annotations

import asyncio
from collections.abc import Sequence

from aquarius_lan.engine.cards import ELEMENTS
from aquarius_lan.fair.names import clean_name, name_key
from aquarius_lan.net.api.tables import ListedTable, TablesInSight
from aquarius_lan.ui.console.terminal.canvas import Box, Canvas, width
from aquarius_lan.ui.console.terminal.keys import Key, Run
from aquarius_lan.ui.console.terminal.page import Page, ShellApi
from aquarius_lan.ui.console.terminal.theme import Theme
from aquarius_lan.ui.console.widgets import sprites
from aquarius_lan.ui.console.widgets.chrome import (
    KeyHelp,
    Prompt,
    StyledText,
    Tone,
    draw_header,
    draw_heading,
    draw_lines,
    draw_prompt,
    wrapped,
)
from aquarius_lan.ui.console.widgets.sprites import Zoom
from aquarius_lan.ui.control.choosing import default_choice, is_open, state, unanswered
from aquarius_lan.ui.i18n import _, pgettext
from aquarius_lan.ui.invocation import program
from aquarius_lan.ui.text.naming import too_long

_WIDEST = 76


class Picker(Page):
    def __init__(
        self,
        shell: ShellApi,
        with_password: bool,
        unfinished: str | None,
    ) -> None:
        """`unfinished` is the table of a game that this player can return to."""
        super().__init__(shell)
        self.chosen: str | None = None
        self._watcher: TablesInSight | None = None
        self._watching = asyncio.Event()
        self._with_password = with_password
        self._unfinished = unfinished
        self._listening = True
        self._entered = False

    def watch(self, watcher: TablesInSight) -> None:
        """The page is drawn, and takes keys, before the search has begun."""
        self._watcher = watcher
        self._watching.set()

    async def run(self) -> None:
        await self._settled()
        self._listening = False

    def enter(self, line: str) -> None:
        if too_long(line):
            return
        if name := clean_name(line):
            self.chosen, self.done = name, True
        elif not self._entered:
            self._entered = True
            self.shell.spawn(self._take_obvious())

    def press(self, key: Key) -> bool:
        step = {Key.DOWN: 1, Key.TAB: 1, Key.UP: -1, Key.BACK_TAB: -1}.get(key)
        if step:
            names = [table.name for table in self._tables()]
            if self.line in names:
                self.write(names[(names.index(self.line) + step) % len(names)])
            elif fitting := [n for n in names if name_key(n).startswith(name_key(self.line))]:
                self.write(fitting[min(0, step)])
        elif key is Key.INTERRUPT and not self.line:
            self.close()
        elif key in (Key.ESCAPE, Key.CLEAR, Key.INTERRUPT):
            self.write("")
            self._entered = False
        else:
            return False
        return True

    async def _take_obvious(self) -> None:
        await self._settled()
        if self._entered and not self.line and not self.done:
            self.enter(self._obvious())
        self._entered = False

    async def _settled(self) -> None:
        await self._watching.wait()
        if self._watcher is not None:
            await self._watcher.settled()

    def _tables(self) -> Sequence[ListedTable]:
        return self._watcher.tables() if self._watcher else ()

    def _obvious(self) -> str:
        return default_choice(self._tables(), self._with_password, self._unfinished)

    def draw(self, canvas: Canvas, theme: Theme) -> None:
        draw_header(canvas, theme, "", [])
        wide = min(_WIDEST, canvas.width - 4)
        box = Box((canvas.width - wide) // 2, 2, wide, canvas.height - 5)
        zoom = Zoom.LARGE if wide >= 5 * Zoom.LARGE.width else Zoom.MEDIUM
        left = (canvas.width - 5 * zoom.width) // 2
        for index, element in enumerate(ELEMENTS):
            face = f"{element}/{ELEMENTS[(index + 1) % 5]}"
            sprites.lay(
                canvas, theme, left + index * zoom.width, 2, sprites.card(face, zoom, theme)
            )
        tip = _('New to Aquarius? "{program} tutorial" teaches it in three minutes.').format(
            program=program()
        )
        lines = wrapped(theme, [StyledText(tip, Tone.DIM)], wide)
        draw_lines(canvas, box._replace(y=box.bottom - len(lines)), lines)
        top = box.y + zoom.height + 1
        name = clean_name(self.line) or self._obvious()
        self._draw_list(canvas, theme, Box(box.x, top, wide, box.bottom - len(lines) - top), name)
        keys = [
            KeyHelp("Enter", pgettext("key", "sit down"), Key.ENTER),
            KeyHelp("↑↓", pgettext("key", "choose")),
            KeyHelp("Ctrl-C", pgettext("key", "quit"), Key.INTERRUPT),
        ]
        refused = too_long(self.line)
        remark = StyledText(refused, Tone.BAD) if refused else self._remark(name)
        draw_prompt(canvas, theme, Prompt(self.line, self.cursor, remark, keys))

    def _draw_list(self, canvas: Canvas, theme: Theme, box: Box, name: str) -> None:
        draw_heading(canvas, theme, box, _("Tables on this network"))
        tables = self._tables()
        if not tables:
            text = _("None yet. Press Enter to open one, and your friends will see it here.")
            if self._watcher and self._watcher.unanswered():
                text = unanswered()
            lines = wrapped(
                theme, [StyledText(_("Looking…") if self._listening else text)], box.width
            )
            draw_lines(canvas, box._replace(y=box.y + 1), lines)
            return
        keys = [name_key(table.name) for table in tables]
        at = keys.index(name_key(name)) if name_key(name) in keys else -1
        rows = box.height - 2
        first = max(0, at - rows + 1)
        names = min(24, max(width(table.name) for table in tables)) + 2
        states = max(width(state(table)) for table in tables) + 2
        for y, index in enumerate(range(first, min(len(tables), first + rows)), box.y + 1):
            table = tables[index]
            style = theme.text if is_open(table, self._with_password) else theme.dim
            style = theme.chosen if index == at else style
            row = Box(box.x, y, box.width, 1)
            canvas.fill(row, style)
            canvas.text(box.x, y, ("► " if index == at else "  ") + table.name, style, names)
            canvas.text(box.x + names + 2, y, state(table), style)
            x = box.x + names + 2 + states
            canvas.text(x, y, f"{table.rules}: {', '.join(table.players)}", style, box.right - x)
            canvas.on_click(row, Run(table.name))
        if (more := len(tables) - first - rows) > 0:
            canvas.text(box.x, box.bottom - 1, f"▼{more}", theme.note)

    def _remark(self, name: str) -> StyledText:
        table = next((t for t in self._tables() if name_key(t.name) == name_key(name)), None)
        if self._entered and not self.line:
            text = _("Looking for your friends' table…")
        elif self._unfinished and name_key(name) == name_key(self._unfinished):
            text = _('Enter: return to your game at "{table}". Or type another name.')
        elif table is None:
            text = _('Enter: open the table "{table}". Or type another name.')
        elif table.playing:
            text = _('Enter: watch "{table}", and join its next game.')
        else:
            text = _('Enter: sit down at "{table}". Or type another name.')
        return StyledText(text.format(table=name), Tone.NOTE)
