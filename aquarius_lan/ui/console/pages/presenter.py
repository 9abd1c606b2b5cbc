"""Follows the viewer: which screen there is to show, for whom, and when to ring the bell."""

from __future__ import annotations

from collections import deque
from dataclasses import replace
from functools import partial
from itertools import islice

from aquarius_lan.engine.view import View
from aquarius_lan.net.api import events
from aquarius_lan.ui.console.pages.ending import EndScreen, report_lines
from aquarius_lan.ui.console.pages.lobby import LobbyScreen, draw_waiting
from aquarius_lan.ui.console.pages.move_entry import MoveEntry
from aquarius_lan.ui.console.pages.playing import PlayScreen, common_keys
from aquarius_lan.ui.console.pages.privacy import Privacy
from aquarius_lan.ui.console.terminal.canvas import Box, Canvas
from aquarius_lan.ui.console.terminal.keys import Key
from aquarius_lan.ui.console.terminal.page import ShellApi
from aquarius_lan.ui.console.terminal.theme import Theme
from aquarius_lan.ui.console.widgets.board import Camera
from aquarius_lan.ui.console.widgets.chrome import KeyHelp, StyledText, Tone
from aquarius_lan.ui.control.history import LOG_LINES, LogLine
from aquarius_lan.ui.control.viewer import Viewer
from aquarius_lan.ui.i18n import _, pgettext
from aquarius_lan.ui.snapshot import RUNNING, GoalNews, Snapshot, Stage, player_names
from aquarius_lan.ui.text import ring
from aquarius_lan.ui.text.events import rings, waiting

Screen = LobbyScreen | PlayScreen | EndScreen | None
"""None while the table is being found, or the deck sealed."""

_RING_SECONDS = 3


_RECENT = 30
_CHAT_STAYS = 12
"""For this many later lines, once it has been read."""
_UNREAD_IN_SIGHT = 2
_TONES = {events.Moved: Tone.TEXT, events.Chatted: Tone.STRONG, events.Started: Tone.DIM}


class ScreenLog:
    """The log as one screen shows it: which chat is unread, and which stays in sight."""

    def __init__(self, viewer: Viewer) -> None:
        self.unread: deque[LogLine] = deque(maxlen=LOG_LINES)
        self._viewer = viewer

    def hear(self, chat: events.Chatted) -> None:
        """Whoever answers has read what went before."""
        if chat.player in self._viewer.snapshot().own_names:
            self.unread.clear()
        else:
            self.unread.append(next(reversed(self._viewer.log)))

    def player_acted(self) -> None:
        """They have looked at the screen, which is enough if it held all that was unread."""
        if len(self.unread) <= _UNREAD_IN_SIGHT:
            self.unread.clear()

    def styled(self, line: LogLine, pinned: bool = False) -> StyledText:
        mark = "■ " if line.chat and line in self.unread else ""
        return StyledText(mark + line.text, _TONES.get(line.about, Tone.NOTE), pinned)

    def recent(self) -> list[StyledText]:
        lines = [*islice(reversed(self._viewer.log), _RECENT)][::-1]
        chat = [line for line in lines[-_CHAT_STAYS:] if line.chat]
        pinned = [*self.unread][-_UNREAD_IN_SIGHT:] or chat[-1:]
        pinned += [line for line in lines[-_CHAT_STAYS:] if line.corrects][-1:]
        older = [line for line in pinned if line not in lines]
        return [self.styled(line, line in pinned) for line in (*older, *lines)]


def _keyboard(snapshot: Snapshot) -> tuple[int | None, bool, bool]:
    """Who has it, and how."""
    return snapshot.seat, snapshot.awaited, snapshot.view is None


class Presenter:
    def __init__(self, shell: ShellApi, viewer: Viewer) -> None:
        self.snapshot = viewer.snapshot()
        self.privacy = Privacy(shell)
        self.camera = Camera()
        self.log = ScreenLog(viewer)
        self.shows_deal = True
        """A goal shows by itself when it is dealt."""
        self.gathering = False
        """The player has turned from the last game's end to the lobby of the next."""
        self.all_options = False
        """The lobby shows the rare settings too."""
        self._shell = shell
        self._viewer = viewer
        self._open_tables = viewer.open_tables()
        self._plan: MoveEntry | None = None
        self._rung: tuple[str, int] | None = None
        self._turned_ring = 0
        self._last_of_game: LogLine | None = None
        """The log's line with which the game ended."""

    def hear(self, event: events.Event) -> None:
        privacy = self.privacy
        if isinstance(event, events.Started):
            privacy.hide()
            self.camera = Camera(self.camera.zoom)
            self._turned_ring, self._last_of_game = 0, None
        elif isinstance(event, events.Moved) and privacy.hint:
            privacy.hide()
        elif isinstance(event, events.Chatted):
            self.log.hear(event)
        elif rings(event, self.my_turn):
            self._shell.ring()
        if isinstance(event, events.Moved) and ring.action_of(event.move):
            self._turned_ring = event.number
            self._shell.after(_RING_SECONDS, partial(self._put_ring_away, event.number))
        elif isinstance(event, events.Ended | events.Judged) and self._last_of_game is None:
            self._last_of_game = next(reversed(self._viewer.log), None)

    def _put_ring_away(self, number: int) -> None:
        if self._turned_ring == number:
            self._turned_ring = 0

    def refresh(self) -> None:
        before, privacy = self.snapshot, self.privacy
        now = self.snapshot = self._viewer.snapshot()
        self.gathering = self.gathering and now.lobby is not None
        if _keyboard(now) != _keyboard(before):
            privacy.hide()
            if now.awaited:
                privacy.await_player()
        view = self.view
        if view and view.goal and now.goal_news is GoalNews.DEALT:
            self.show_goal()
            privacy.goal = self.shows_deal
        elif privacy.goal and now.goal_news:
            privacy.hide()
        game = self.snapshot.game
        if (
            game
            and game.public
            and self.my_turn
            and self._rung != (game.game_id, game.public.number)
        ):
            self._rung = game.game_id, game.public.number
            self._shell.ring()

    def show_goal(self) -> None:
        self.privacy.show_goal(self.snapshot.goal_news)
        self._viewer.saw_goal()
        self.snapshot = self._viewer.snapshot()

    @property
    def my_turn(self) -> bool:
        game = self.snapshot.game
        if game is None or game.public is None:
            return False
        return PlayScreen(self.snapshot, game, game.public, None, self.privacy).my_turn

    @property
    def view(self) -> View | None:
        """Of the person at the keyboard, while the game runs."""
        return self.snapshot.view if self.snapshot.stage in RUNNING else None

    def plan(self, line: str) -> MoveEntry | None:
        view, plan = self.view, self._plan
        if view is None:
            return None
        if plan is None or plan.line != line or plan.view is not view:
            plan = self._plan = MoveEntry(line, view, player_names(self.snapshot))
        return plan

    def screen(self, line: str) -> Screen:
        if (tables := self._viewer.open_tables()) != self._open_tables:
            # The hub does not know of other tables, so it reports no change when they come and go.
            self._open_tables, self.snapshot = tables, self._viewer.snapshot()
        snapshot = self.snapshot
        game, lobby = snapshot.game, snapshot.lobby
        if lobby and not snapshot.retrying and (snapshot.stage is Stage.LOBBY or self.gathering):
            return LobbyScreen(snapshot, lobby, self.all_options)
        if game and snapshot.stage is Stage.END:
            last = islice(reversed(self._viewer.log), 1)
            news = [self.log.styled(one) for one in last if one is not self._last_of_game]
            return EndScreen(snapshot, game, news)
        if game and game.public:
            plan = self.plan(line)
            return PlayScreen(snapshot, game, game.public, plan, self.privacy, self._turned_ring)
        return None

    def whole_log(self) -> list[StyledText]:
        judged = self.snapshot.judged
        report = report_lines(judged.report, judged.record) if judged else []
        return [*map(self.log.styled, self._viewer.log), *report]

    def draw(self, canvas: Canvas, theme: Theme, box: Box, line: str) -> None:
        screen = self.screen(line)
        log = [] if self.snapshot.retrying else self.log.recent()
        if isinstance(screen, PlayScreen):
            screen.draw(canvas, theme, box, log, self.camera)
        elif isinstance(screen, EndScreen):
            screen.draw(canvas, theme, box, self.camera, line)
        elif isinstance(screen, LobbyScreen):
            screen.draw(canvas, theme, box, log, line)
        else:
            draw_waiting(canvas, theme, box, self.snapshot.table, self.snapshot.game, log)

    def remark(self, screen: Screen) -> StyledText:
        """What stands beside an empty command line."""
        if screen:
            return screen.remark()
        game = self.snapshot.game
        return StyledText(
            str(waiting(game.waiting)) if game else _("Looking for the table."), Tone.DIM
        )

    def keys(self, screen: Screen) -> list[KeyHelp]:
        keys = self._keys(screen)
        if not self.log.unread:
            return keys
        # Translators: beside F3, with the number of chat lines.
        text = pgettext("key", "unread: {count}").format(count=len(self.log.unread))
        return [replace(key, does=f"■ {text}") if key.click is Key.LOG else key for key in keys]

    def _keys(self, screen: Screen) -> list[KeyHelp]:
        if isinstance(screen, PlayScreen):
            return screen.keys()
        keys = [
            KeyHelp("F1", pgettext("key", "help"), Key.HELP),
            KeyHelp("F3", pgettext("key", "log"), Key.LOG),
        ]
        if screen and screen.buttons():
            keys.insert(0, KeyHelp("Tab", pgettext("key", "next"), Key.TAB))
        if isinstance(screen, LobbyScreen) and screen.lobby.own_seats:
            more = pgettext("key", "more options")
            does = pgettext("key", "fewer options") if self.all_options else more
            keys.insert(1, KeyHelp("F6", does, Key.MORE))
        if isinstance(screen, EndScreen) and "review" in self.snapshot.offers:
            keys.insert(0, KeyHelp("F5", pgettext("key", "review"), Key.HINT))
        if self.snapshot.lobby and self.snapshot.game:
            back = pgettext("key", "last game") if self.gathering else pgettext("key", "lobby")
            keys.append(KeyHelp("Esc", back, Key.ESCAPE))
        return [*keys, *common_keys()]
