"""The log as one screen shows it: which chat is unread, and which stays in sight."""

from __future__ import annotations

from collections import deque
from itertools import islice

from aquarius_lan.net.api import events
from aquarius_lan.ui.console.widgets.chrome import StyledText, Tone
from aquarius_lan.ui.control.history import LOG_LINES, LogLine
from aquarius_lan.ui.control.viewer import Viewer

_RECENT = 30
_CHAT_STAYS = 12
"""For this many later lines, once it has been read."""
_UNREAD_IN_SIGHT = 2
_TONES = {events.Moved: Tone.TEXT, events.Chatted: Tone.STRONG, events.Started: Tone.DIM}


class ScreenLog:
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
        older = [line for line in pinned if line not in lines]
        return [self.styled(line, line in pinned) for line in (*older, *lines)]
