"""The one place that touches the terminal. It shows a page, and passes keys and clicks to it.

prompt_toolkit brings raw mode, key and mouse decoding, line editing and output, on Linux, macOS
and Windows. Its windows and controls are left out: a page's canvas goes straight to its screen,
which is several times faster.
"""

from __future__ import annotations

import asyncio
import os
import re
import signal
import sys
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Coroutine, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from functools import partial
from typing import Any, TextIO, TypeVar, cast

from prompt_toolkit.application import Application
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.data_structures import Point
from prompt_toolkit.document import Document
from prompt_toolkit.filters import Condition
from prompt_toolkit.key_binding import KeyBindings, KeyPress, KeyPressEvent
from prompt_toolkit.keys import Keys
from prompt_toolkit.layout import BufferControl, Layout, Window
from prompt_toolkit.layout.mouse_handlers import MouseHandler, MouseHandlers
from prompt_toolkit.layout.screen import Screen, WritePosition
from prompt_toolkit.mouse_events import MouseButton, MouseEvent, MouseEventType, MouseModifier
from prompt_toolkit.output import ColorDepth, create_output

from aquarius_lan.ui import windows_console
from aquarius_lan.ui.console.terminal.canvas import Canvas, clip
from aquarius_lan.ui.console.terminal.display import Display
from aquarius_lan.ui.console.terminal.editor import EDITING, HISTORY, LineEditor, editor_bindings
from aquarius_lan.ui.console.terminal.keys import Click, DoubleClicks, Key
from aquarius_lan.ui.console.terminal.page import Page, Timer, render
from aquarius_lan.ui.console.terminal.rows import Rows
from aquarius_lan.ui.console.terminal.theme import choose_theme, stand_ins
from aquarius_lan.ui.outlet import Outlet
from aquarius_lan.ui.streams import to_ascii

P = TypeVar("P", bound=Page)

_COLOURS = {ColorDepth.DEPTH_1_BIT: 2, ColorDepth.DEPTH_4_BIT: 16}
_PUSH_TITLE, _POP_TITLE = "\x1b[22;0t", "\x1b[23;0t"
_LONGEST_LINE = 2000
_ESCAPE_SECONDS = 0.03
_UNREAD_BYTES = 4096


class _CanvasWindow(Window):
    """It holds the focus for the line editor, and draws the page instead of the line."""

    def __init__(self, buffer: Buffer, paint: Callable[[Screen, MouseHandlers, int, int], None]):
        super().__init__(BufferControl(buffer))
        self._paint = paint

    def write_to_screen(
        self,
        screen: Screen,
        mouse_handlers: MouseHandlers,
        write_position: WritePosition,
        parent_style: str,
        erase_bg: bool,
        z_index: int | None,
    ) -> None:
        self._paint(screen, mouse_handlers, write_position.width, write_position.height)


class _PacedApplication(Application[None]):
    """Draws nothing while the terminal is behind, and then only what is so by then."""

    outlet: Outlet
    _put_off = False

    def invalidate(self) -> None:
        if self.outlet.backlog <= _UNREAD_BYTES:
            super().invalidate()
        elif self.is_running and not self._put_off:
            self._put_off = True
            self.create_background_task(self._draw_later())

    async def _draw_later(self) -> None:
        await self.outlet.taken()
        self._put_off = False
        self.invalidate()


class Shell:
    def __init__(self, display: Display) -> None:
        self._outlet = Outlet(sys.stdout, self._stop)
        output = create_output(cast(TextIO, self._outlet))
        colours = _COLOURS.get(output.get_default_color_depth(), 256)
        self._theme = choose_theme(
            os.environ,
            ascii=display.ascii,
            most_colours=colours,
            small_font=windows_console.has_own_window(),
        )
        self._root: Page | None = None
        self._work: set[asyncio.Task[None]] = set()
        self._canvas = Canvas(0, 0, "")
        self._title = ""
        self._gone = False
        self._failure: Exception | None = None
        self._changed = asyncio.Event()
        self._clicks = DoubleClicks()
        self._recalled_by: list[KeyPress] | None = None
        self._buffer = LineEditor(
            multiline=False, on_text_changed=self._edited, on_cursor_position_changed=self._edited
        )
        self._window = _CanvasWindow(self._buffer, self._paint)
        true_colour = os.environ.get("COLORTERM") in ("truecolor", "24bit") and colours == 256
        self._app = _PacedApplication(
            Layout(self._window),
            key_bindings=self._bindings(),
            full_screen=True,
            mouse_support=display.mouse,
            color_depth=ColorDepth.TRUE_COLOR if true_colour else None,
            include_default_pygments_style=False,
            erase_when_done=True,
            max_render_postpone_time=None,
            output=output,
        )
        self._app.outlet = self._outlet
        self._app.ttimeoutlen = _ESCAPE_SECONDS
        self._app.timeoutlen = 0  # Alt and its key have arrived together by then.
        self._rows = Rows(self._app.color_depth, stand_ins(self._theme))

    @property
    def _page(self) -> Page | None:
        return self._root.front() if self._root else None

    def redraw(self) -> None:
        self._sync_line()
        self._changed.set()
        self._app.invalidate()

    def ring(self) -> None:
        if not self._gone:
            with suppress(OSError):
                self._app.output.bell()

    def after(self, seconds: float, call: Callable[[], None]) -> Timer:
        def fire() -> None:
            with self._calling():
                call()

        return asyncio.get_running_loop().call_later(seconds, fire)

    def spawn(self, work: Coroutine[Any, Any, None]) -> None:
        def finish(task: asyncio.Task[None]) -> None:
            self._work.discard(task)
            if not task.cancelled():
                with self._calling():
                    task.result()

        task = asyncio.create_task(work)
        task.add_done_callback(finish)
        self._work.add(task)

    async def present(self, page: Page) -> None:
        """Put a page on the screen, and wait until it has been drawn."""
        self._root = page
        with self._calling():
            drawn = self._app.render_counter
        while self._app.render_counter == drawn and not self._gone:
            await self._outlet.taken(but_for=_UNREAD_BYTES)
            await asyncio.sleep(0)

    async def show(self, page: Page) -> None:
        """Run a page until it is done. Once the terminal is gone, it is told to close."""
        await self.present(page)
        running = asyncio.create_task(page.run())
        running.add_done_callback(lambda _: self.redraw())
        told = False
        try:
            while not page.done:
                self._changed.clear()
                await asyncio.sleep(0)
                if running.done():
                    running.result()
                if self._gone and not told:
                    told = True
                    page.close()
                if not page.done:
                    await self._changed.wait()
        finally:
            running.cancel()
            await asyncio.wait([running])
        if self._failure:
            raise self._failure

    @asynccontextmanager
    async def running(self) -> AsyncIterator[Shell]:
        """Take over the terminal, and give it back as it was, whatever happens."""
        # prompt_toolkit has Windows obey escapes only during a flush. The outlet writes later.
        with windows_console.obeying_escapes(self._outlet.fileno()):
            async with self._running():
                yield self

    @asynccontextmanager
    async def _running(self) -> AsyncIterator[None]:
        loop = asyncio.get_running_loop()
        # Another task's traceback would be painted over, so it waits for the normal screen.
        postponed: list[dict[str, Any]] = []
        handler = loop.get_exception_handler()
        loop.set_exception_handler(lambda _, context: postponed.append(context))
        started = asyncio.Event()
        task = asyncio.create_task(self._run(started))
        try:
            await started.wait()
            with self._leaving_on_signals(loop):
                yield
        finally:
            self._stop()
            for work in self._work:
                work.cancel()
            await task
            await self._outlet.taken()
            loop.set_exception_handler(handler)
            for context in postponed:
                if not isinstance(context.get("exception"), OSError):
                    loop.call_exception_handler(context)

    async def _run(self, started: asyncio.Event) -> None:
        output = self._app.output
        try:
            # Both mean that the terminal has been closed.
            with suppress(EOFError, OSError):
                if sys.platform != "win32":
                    output.write_raw(_PUSH_TITLE)
                await self._app.run_async(pre_run=started.set, set_exception_handler=False)
        finally:
            started.set()
            self._stop()
            with suppress(OSError):
                output.clear_title()
                if sys.platform != "win32":
                    output.write_raw(_POP_TITLE)
                output.flush()
            self._outlet.close()

    def _stop(self) -> None:
        self._gone = True
        self._changed.set()
        if self._app.future and not self._app.future.done():
            self._app.exit()

    @contextmanager
    def _leaving_on_signals(self, loop: asyncio.AbstractEventLoop) -> Iterator[None]:
        # Windows ends a program whose window closes. Each move is on disk by then.
        if sys.platform == "win32":
            yield
        else:
            for number in (signal.SIGHUP, signal.SIGTERM):
                loop.add_signal_handler(number, self._stop)
            try:
                yield
            finally:
                for number in (signal.SIGHUP, signal.SIGTERM):
                    loop.remove_signal_handler(number)

    @contextmanager
    def _calling(self, *, redraw: bool = True) -> Iterator[None]:
        """Around every call to the page: stop if it fails, so that the terminal is restored."""
        try:
            yield
        except Exception as error:  # noqa: BLE001 - `show` raises it once the table has been left.
            self._failure = error
            self._stop()
        if redraw:
            self.redraw()

    def _sync_line(self) -> None:
        page = self._page
        if page and (page.line, page.cursor) != (self._buffer.text, self._buffer.cursor_position):
            # Undo must not bring back what the page has taken off the screen.
            self._buffer.reset(Document(page.line, page.cursor))

    def _paint(self, screen: Screen, handlers: MouseHandlers, width: int, height: int) -> None:
        if self._page is None:
            return
        self._buffer.load_history_if_not_yet_loaded()
        with self._calling(redraw=False):
            self._canvas = render(self._page, self._theme, width, height)
            self._set_title(self._page.title())
        self._rows.copy(self._canvas, screen, self._app.renderer.last_rendered_screen)
        anywhere: defaultdict[int, MouseHandler] = defaultdict(lambda: self._mouse)
        handlers.mouse_handlers.update(dict.fromkeys(range(height), anywhere))
        screen.width, screen.height = width, height
        screen.set_cursor_position(self._window, Point(*self._canvas.cursor))
        screen.show_cursor = True

    def _set_title(self, title: str) -> None:
        if title != self._title:
            self._title = title
            title = clip(title, 100)
            self._app.output.set_title(to_ascii(title) if self._theme.ascii else title)

    def _edited(self, buffer: Buffer) -> None:
        page, line = self._page, buffer.text[:_LONGEST_LINE]
        cursor = min(buffer.cursor_position, len(line))
        if page and (page.line, page.cursor) != (line, cursor):
            with self._calling():
                page.edited(line, cursor)

    def _handle(self, click: Click) -> bool:
        with self._calling():
            return self._page is not None and self._page.handle(click)
        return True

    def _mouse(self, event: MouseEvent) -> Any:
        sideways = bool(event.modifiers & {MouseModifier.SHIFT, MouseModifier.ALT})
        click: Click | None = None
        match event.event_type:
            case MouseEventType.SCROLL_UP:
                click = Key.SCROLL_LEFT if sideways else Key.SCROLL_UP
            case MouseEventType.SCROLL_DOWN:
                click = Key.SCROLL_RIGHT if sideways else Key.SCROLL_DOWN
            case MouseEventType.MOUSE_DOWN if event.button is MouseButton.RIGHT:
                click = Key.TURN
            case MouseEventType.MOUSE_DOWN:
                click = self._canvas.click_at(*event.position)
                click = self._clicks.single(click, *event.position, time.monotonic())
        if click is None:
            # The mouse has only moved, which is not worth a redraw.
            return NotImplemented
        self._handle(click)
        return None

    def _press(self, key: Key, event: KeyPressEvent) -> None:
        if key is Key.ENTER and self._page and self._page.may_recall():
            self._buffer.append_to_history()
        if (self._recalls(key, event) or not self._handle(key)) and key in EDITING:
            self._recalled_by = event.key_sequence if key in HISTORY else None
            EDITING[key].call(event)

    def _recalls(self, key: Key, event: KeyPressEvent) -> bool:
        """Ctrl-P on an empty line begins a walk through the history, and any other key ends it."""
        if key is Key.CONTROL_P and self._page and not self._page.line:
            return self._page.may_recall()
        return key in HISTORY and event.previous_key_sequence is self._recalled_by

    def _line_feed(self, event: KeyPressEvent) -> None:
        """CRLF is one Enter."""
        if [press.key for press in event.previous_key_sequence] != [Keys.ControlM]:
            self._press(Key.ENTER, event)

    def _paste(self, event: KeyPressEvent) -> None:
        *lines, rest = re.split(r"[\r\n]+", event.data.lstrip("\r\n"))
        if self._page and self._page.runs_pasted(lines):
            for line in lines:
                self._buffer.insert_text(line)
                self._press(Key.ENTER, event)
            lines = []
        self._buffer.insert_text(" ".join(filter(None, [*lines, rest])).replace("\t", " "))

    def _bindings(self) -> KeyBindings:
        empty = Condition(lambda: not self._buffer.text)
        bindings = editor_bindings(partial(self._press, Key.ESCAPE), empty)
        for key in Key:
            if key is not Key.ESCAPE:
                bindings.add(key.value, eager=True)(partial(self._press, key))
        bindings.add(Keys.SIGINT)(partial(self._press, Key.INTERRUPT))
        bindings.add(Keys.ControlJ)(self._line_feed)
        bindings.add(Keys.BracketedPaste)(self._paste)
        bindings.add(Keys.ControlD, filter=empty)(lambda _: self._stop())
        return bindings


def show_alone(make: Callable[[Shell], P], display: Display) -> P:
    """A whole program of one page."""

    async def main() -> P:
        async with Shell(display).running() as shell:
            await shell.show(page := make(shell))
        return page

    return asyncio.run(main())
