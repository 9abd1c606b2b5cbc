"""The log of what the hub has seen. It holds nothing secret."""

from __future__ import annotations

from collections.abc import Callable

from aquarius_lan.fair.log.match import By
from aquarius_lan.net.api import events
from aquarius_lan.net.api.codes import NoticeCode
from aquarius_lan.ui.control.visibility import for_guests, tells_of_past
from aquarius_lan.ui.i18n import language
from aquarius_lan.ui.text.wording import Worded

LOG_LINES = 500


def _strikes(event: events.Event) -> bool:
    """What players would miss, because the board and the prompt do not show it."""
    if isinstance(event, events.Moved):
        return event.by is By.CLOCK
    return isinstance(event, events.SeatChanged | events.WentAway | events.CameBack | events.Notice)


class LogLine:
    """A line of the log, which each screen reads in its own language."""

    def __init__(
        self,
        words: Callable[[], str | Worded],
        about: type[events.Event],
        event: events.Event | None = None,
        game: str | None = None,
    ) -> None:
        self.about = about
        """Not the event itself, whose views would keep every past game in memory."""
        self.chat = event if isinstance(event, events.Chatted) else None
        self.for_guests = event is None or for_guests(event)
        self.for_outsiders = self.for_guests and not (event and tells_of_past(event))
        self.striking = event is not None and self.for_guests and _strikes(event)
        """Whether a screen whose log is shut should show the line for a moment all the same."""
        self.corrects = isinstance(event, events.Notice) and event.code is NoticeCode.MOVE_WITHDRAWN
        """Whether it says why a move has vanished. The news that follows must not hide it."""
        self.game = game
        """The id of the game that the line belongs to. A line of the lobby has none."""
        self._words = words
        self._worded: dict[str, Worded] = {}

    @property
    def worded(self) -> Worded:
        if language() not in self._worded:
            words = self._words()
            self._worded[language()] = Worded(words) if isinstance(words, str) else words
        return self._worded[language()]

    @property
    def text(self) -> str:
        return str(self.worded)
