"""Stand-ins for a session, which play on the real engine with a dealer who sees every card.

The tutorial needs a stacked deck, and a sealed one cannot be stacked. There is no screen here.
"""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Collection, Sequence

from aquarius_lan.engine.dealer import Dealer
from aquarius_lan.engine.moves import Move
from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.engine.waits import Over
from aquarius_lan.fair.log.charter import Seat
from aquarius_lan.net.api import commands, events
from aquarius_lan.net.api.setting_values import Settings
from aquarius_lan.net.api.status import (
    Availability,
    GameStatus,
    Outcome,
    OwnSeat,
    PlayerStatus,
    Status,
    Waiting,
    WaitReason,
)
from aquarius_lan.ui.i18n import _
from aquarius_lan.ui.text.refusals import ScreenError
from aquarius_lan.ui.tutorial import lessons
from aquarius_lan.ui.tutorial.lessons import LEARNER, LESSONS, Lesson

_GAME = ""
"""A dealt game has no id."""


class DealtSession:
    """People play the seats in `mine`. A subclass makes the other moves, through `play`."""

    address = None
    join_addresses = None

    def __init__(
        self,
        listener: Callable[[events.Event], None],
        dealer: Dealer,
        table: str,
        players: Sequence[str],
        mine: Collection[int],
    ) -> None:
        self.on_change: Callable[[], None] | None = None
        self.dealer = dealer
        self.players = tuple(players)
        self._listener = listener
        self._table = table
        self._mine = mine
        self._closed = asyncio.Event()

    def status(self) -> Status:
        game, names = self.dealer.game, self.players
        ending = None
        if isinstance(game.waiting, Over):
            ending = Outcome(
                tuple(names[seat] for seat in game.waiting.winners), game.waiting.reason
            )
        status = GameStatus(
            game_id=_GAME,
            settings=Settings.of(rules=game.rules),
            players=tuple(
                PlayerStatus(
                    name, seat not in self._mine, False, seat in self._mine, Availability.HERE
                )
                for seat, name in enumerate(names)
            ),
            host="",
            waiting=Waiting(WaitReason.NOTHING)
            if ending
            else Waiting(WaitReason.MOVE, (names[game.turn],)),
            public=self.dealer.view(None),
            views={seat: self.dealer.view(seat) for seat in self._mine},
            to_play=game.turn if game.turn in self._mine and not ending else None,
            quit_stops_game=False,
            ending=ending,
            report=None,
            progress=None,
        )
        seats = (OwnSeat(str(at), Seat(names[at]), names[at], names[at]) for at in self._mine)
        return Status(self._table, None, status, (), seats=tuple(seats))

    def command(self, command: commands.Command) -> None:
        match command:
            case commands.Play(move=move):
                self.play(move)
            case commands.Say(text, seat):
                self._listener(events.Chatted(self.players[seat or 0], text))
            case commands.Quit():
                self._closed.set()
            case commands.TookHint():
                pass
            case _:
                raise Refusal(ScreenError.NOT_IN_TUTORIAL)

    async def run(self) -> None:
        you = tuple(self.players[seat] for seat in self._mine)
        public = self.dealer.view(None)
        self._listener(
            events.Started(_GAME, Settings.of(rules=public.rules), self.players, you, "", public)
        )
        self._go_on()
        await self._closed.wait()
        self._listener(events.Closed())

    def play(self, move: Move) -> None:
        before = self.dealer.view(None)
        self.dealer.play(move)
        seat, after = before.turn, self.dealer.view(None)
        self._listener(events.Moved(before.number, seat, self.players[seat], move, before, after))
        self._go_on()

    def _go_on(self) -> None:
        game, seat = self.status().game, self.dealer.game.turn
        if game and game.ending:
            self._listener(events.Ended(game.ending))
        else:
            mine = seat in self._mine
            view = self.dealer.view(seat if mine else None)
            self._listener(events.TurnBegan(view.number, seat, self.players[seat], mine, view))


class TutorialSession(DealtSession):
    """It takes only the move that the lesson asks for, and answers it after `pace` seconds."""

    def __init__(self, listener: Callable[[events.Event], None], pace: float = 1.0) -> None:
        players = (_("Learner"), lessons.RIVAL_NAME)
        super().__init__(listener, lessons.deal(), _("tutorial"), players, [LEARNER])
        self._pace = pace

    @property
    def number(self) -> int:
        """Of the lesson that is being taught, or has just been, from 1."""
        return len(self.dealer.game.history) // 2 + 1

    @property
    def lesson(self) -> Lesson:
        return LESSONS[self.number - 1]

    def command(self, command: commands.Command) -> None:
        lesson, view = self.lesson, self.dealer.view(LEARNER)
        if isinstance(command, commands.TookHint):
            raise Refusal(ScreenError.LESSON_HAS_NO_HINT, line=lesson.line(view, self.players))
        if isinstance(command, commands.Play) and not lesson.accepts(command.move, view):
            raise Refusal(ScreenError.NOT_THE_LESSON, line=lesson.line(view, self.players))
        super().command(command)
        if isinstance(command, commands.Play) and lesson.reply:
            asyncio.get_running_loop().call_later(self._pace, self.play, lesson.reply)
