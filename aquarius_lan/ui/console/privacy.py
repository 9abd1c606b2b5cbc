"""Who is at the keyboard, and which secret of theirs is showing just now.

Players sit side by side. So a goal or a hint is on the screen for a few seconds only, and where
people share a laptop, nobody's hand shows until they say that they have it in front of them.
What is noted here follows from public moves, never from what a goal is.
"""

from __future__ import annotations

from enum import Enum, auto

from aquarius_lan.engine.cards import ELEMENTS
from aquarius_lan.engine.game import goals_after
from aquarius_lan.engine.moves import Move, ShuffleGoals
from aquarius_lan.net import events
from aquarius_lan.ui.console.page import Host, Timer
from aquarius_lan.ui.control.controller import Advice

GOAL_SECONDS = 3
DEAL_SECONDS = 6
HINT_SECONDS = 8
HAND_OVER_SECONDS = 0.4
"""A second Enter in this time is a slip of the last player's finger."""


class News(Enum):
    """About a goal that its player has not looked at yet."""

    DEALT = auto()
    CHANGED = auto()
    SHUFFLED = auto()


class Privacy:
    def __init__(self, host: Host) -> None:
        self.goal = False
        self.hint: Advice | None = None
        self.seat: int | None = None
        """Whose cards are showing."""
        self.awaited: int | None = None
        """Who is to take the laptop."""
        self.armed = False
        self.shows_deal = True
        self._host = host
        self._news: dict[int, News] = {}
        self._timer: Timer | None = None

    @property
    def news(self) -> News | None:
        return None if self.seat is None else self._news.get(self.seat)

    def hear(self, event: events.Event) -> None:
        if isinstance(event, events.Started):
            self.hide()
            self.seat = self.awaited = None
            # Someone who returns to a game did not ask to have their goal shown to the room.
            seats = range(len(event.public.history), len(event.players))
            self._news = dict.fromkeys(seats if self.shows_deal else (), News.DEALT)
            for turn in event.public.history[-len(event.players) :]:
                self._note(turn.move, turn.seat, len(event.players))
        elif isinstance(event, events.Moved):
            self._note(event.move, event.seat, event.after.seats)
            if self.hint or (self.goal and self.news):
                self.hide()

    def _note(self, move: Move, mover: int, seats: int) -> None:
        places = goals_after(tuple(range(len(ELEMENTS))), move, mover, seats)
        shuffled = isinstance(move, ShuffleGoals)
        for seat in range(seats):
            if (shuffled or places[seat] != seat) and self._news.get(seat) is not News.DEALT:
                self._news[seat] = News.SHUFFLED if shuffled else News.CHANGED

    def follow(self, seat: int | None, *, shared: bool) -> None:
        """`seat` is the person whose turn came last."""
        if seat == (self.seat if self.awaited is None else self.awaited):
            return
        self.hide()
        self.seat, self.awaited, self.armed = (None, seat, False) if shared else (seat, None, False)
        if shared:
            self._later(HAND_OVER_SECONDS)

    def take_over(self) -> None:
        if self.armed:
            self.seat, self.awaited = self.awaited, None

    def show_goal(self) -> None:
        self.hide()
        self._later(DEAL_SECONDS if self.news is News.DEALT else GOAL_SECONDS)
        self.goal = True
        if self.seat is not None:
            self._news.pop(self.seat, None)

    def show_hint(self, advice: Advice) -> None:
        self.hide()
        self._later(HINT_SECONDS)
        self.hint = advice

    def hide(self) -> None:
        self.goal, self.hint = False, None

    def _later(self, seconds: float) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = self._host.after(seconds, self._expire)

    def _expire(self) -> None:
        self.armed = True
        self.hide()
