"""Whose cards show on a screen that people share, and whose goal has changed unseen.

All of it follows from public moves, never from what a card or a goal is.
"""

from __future__ import annotations

from collections.abc import Sequence
from enum import Enum, auto
from itertools import takewhile

from aquarius_lan.engine.cards import ELEMENTS
from aquarius_lan.engine.game import goals_after
from aquarius_lan.engine.moves import Move, ShuffleGoals
from aquarius_lan.fair.log.roster import Holding
from aquarius_lan.net.api import events
from aquarius_lan.ui.snapshot import GoalNews


class Cards(Enum):
    AWAITED = auto()
    """Covered until their owner takes the laptop."""
    OPEN = auto()
    COVERED = auto()
    """Their owner has moved, and nobody at this screen is to play yet."""


class HandOver:
    """A hand opens when its owner takes the laptop, and is covered once they have moved."""

    def __init__(self, covers: bool) -> None:
        self._covers = covers
        self._seat: int | None = None
        self._cards = Cards.AWAITED

    def state(self, people: Sequence[int], turn: int) -> tuple[int | None, Cards]:
        """Who has the keyboard, and whether their cards show. `turn` is who is to play."""
        if self._seat in people:
            seat, cards = self._seat, self._cards
        else:
            seat, cards = turn if turn in people else next(iter(people), None), Cards.AWAITED
        return seat, cards if self._covers and len(people) > 1 else Cards.OPEN

    def hear(self, event: events.Event, people: Sequence[int]) -> None:
        match event:
            case events.Started():
                self.restart()
            case events.TurnBegan(seat=seat) if seat in people:
                if seat != self._seat or self._cards is Cards.COVERED:
                    self._seat, self._cards = seat, Cards.AWAITED
            case events.Played(seat=seat) | events.Moved(seat=seat, shown=False) if seat in people:
                self._seat, self._cards = seat, Cards.COVERED
            case events.Ended():
                self._cards = Cards.COVERED

    def restart(self) -> None:
        """Cover all, and await whoever is to play."""
        self._seat = None

    def open(self, seat: int) -> None:
        self._seat, self._cards = seat, Cards.OPEN


def _same_person(holding: Holding, changes: Sequence[Holding]) -> bool:
    """Whether the seat has only moved to another device, with the person who knows its goal."""
    before = takewhile(lambda one: one != holding, changes)
    names = [holding.player, *(one.name for one in before if one.seat == holding.seat)]
    return holding.moved and holding.name == names[-1]


class UnseenGoals:
    def __init__(self) -> None:
        self.news: dict[int, GoalNews] = {}
        """By seat."""

    def hear(self, event: events.Event, changes: Sequence[Holding]) -> None:
        """`changes` are the game's changes of holder or laptop so far."""
        if isinstance(event, events.Started):
            history, seats = event.public.history, len(event.players)
            # Someone who returns to a game did not ask to have their goal shown to the room.
            self.news = dict.fromkeys(range(len(history), seats), GoalNews.DEALT)
            for turn in history[-seats:]:
                self._note(turn.move, turn.seat, seats)
        elif isinstance(event, events.Moved):
            self._note(event.move, event.seat, event.after.seats)
        elif isinstance(event, events.SeatChanged) and not _same_person(event.holding, changes):
            self.news[event.holding.seat] = GoalNews.DEALT

    def _note(self, move: Move, mover: int, seats: int) -> None:
        places = goals_after(tuple(range(len(ELEMENTS))), move, mover, seats)
        shuffled = isinstance(move, ShuffleGoals)
        for seat in range(seats):
            if (shuffled or places[seat] != seat) and self.news.get(seat) is not GoalNews.DEALT:
                self.news[seat] = GoalNews.SHUFFLED if shuffled else GoalNews.CHANGED
