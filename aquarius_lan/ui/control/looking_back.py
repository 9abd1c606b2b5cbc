"""What one screen looks back on: a game's review, a turn to try again, its person's games."""

from __future__ import annotations

import asyncio
from typing import TYPE_CHECKING

from aquarius_lan.engine.moves import Move
from aquarius_lan.engine.refusal import Refusal, brief
from aquarius_lan.net.api import events
from aquarius_lan.net.api.status import Status
from aquarius_lan.ui.control.jobs import Job, Progress
from aquarius_lan.ui.control.retry import Retry
from aquarius_lan.ui.control.sight import Sight
from aquarius_lan.ui.i18n import speaking
from aquarius_lan.ui.parsing.keyboards import with_digits
from aquarius_lan.ui.parsing.names import find_player
from aquarius_lan.ui.snapshot import Snapshot, Stage
from aquarius_lan.ui.text.refusals import ScreenError
from aquarius_lan.ui.verbs import conditions

if TYPE_CHECKING:
    from aquarius_lan.ui.text.coach import Coach
    from aquarius_lan.ui.text.past import PastGame


class LookingBack(Sight):
    """The part of a `Viewer` that coaches. Nothing here reaches the table."""

    _retry: Retry | None = None
    _reviewed: tuple[Coach, int] | None = None
    """The review that this screen has opened last, and whose moves it was about."""

    def snapshot(self) -> Snapshot:
        """What the screen shows, which may be a turn that it is trying again."""
        return self._retry.over(self.at_table()) if self._retry else self.at_table()

    def at_table(self) -> Snapshot:
        """How things really stand for this screen."""
        return super().snapshot()

    def player_names(self) -> tuple[str, ...]:
        return self._retry.coach.players if self._retry else super().player_names()

    def hear(self, event: events.Event, status: Status) -> None:
        if isinstance(event, events.Started):
            self._retry = self._reviewed = None
        super().hear(event, status)

    @property
    def has_review(self) -> bool:
        return self._reviewed is not None or conditions.can_review(self.at_table())

    def past_games(self) -> Job[list[PastGame]]:
        """Those that this screen's person was dealt into, and no others."""
        snapshot = self.at_table()
        ids = frozenset([one.key.hex() for one in snapshot.seats if one.key][:1])
        judged = self._hub.judged
        return self._hub.reviews.games_of(
            ids, (judged and judged.report.game, self._hub.status.standings.games)
        )

    async def reviewing(self, game: str = "") -> Job[Coach]:
        """Start on the table's latest game, or on one of `past_games`. Raises `Refusal`."""
        snapshot = self.at_table()
        if snapshot.judged and game in ("", snapshot.judged.report.game):
            if conditions.can_review(snapshot):
                return self._hub.reviews.of_report(snapshot.judged.report)
        elif game:
            if all(game != one.game for one in await self.past_games().result()):
                raise Refusal(ScreenError.NOT_YOUR_GAME)
            return self._hub.reviews.of_stored(game)
        raise Refusal(ScreenError.NO_OPEN_GAME)

    async def review(
        self, player: str = "", game: str = "", progress: Progress | None = None
    ) -> tuple[Coach, int]:
        """Open a review, and give the seat that it is about: that player's, or this screen's."""
        self.stop_retrying()
        if self._reviewed and not (game or self.at_table().judged):
            coach = self._reviewed[0]
        else:
            coach = await (await self.reviewing(game)).result(progress)
        if player:
            seat = coach.players.index(find_player(player, coach.players))
        elif self._reviewed and self._reviewed[0] is coach:
            seat = self._reviewed[1]
        else:
            seat = coach.seat_of([one.key for one in self.at_table().seats])
        self._reviewed = coach, seat
        return self._reviewed

    def open_review(self, coach: Coach, seat: int) -> None:
        """For a screen at no table, which has worked a review out by itself."""
        self._reviewed = coach, seat

    async def retry(self, turn: str = "", progress: Progress | None = None) -> None:
        """Set up a turn of the open review. Without a number, that is the costliest."""
        coach, seat = self._reviewed or await self.review(progress=progress)
        if self.at_table().stage not in (Stage.END, Stage.LOBBY, Stage.SEARCH):
            raise Refusal(ScreenError.GAME_IS_ON)
        numbers = {str(number): number for number in range(1, coach.turns + 1)}
        if not turn and not coach.slips(seat):
            raise Refusal(ScreenError.NOTHING_TO_RETRY)
        number = numbers.get(with_digits(turn)) if turn else coach.slips(seat)[0].number
        if number is None:
            raise Refusal(ScreenError.NO_SUCH_TURN, word=brief(turn), last=coach.turns)
        self._retry = Retry(coach, number)
        self.changed()

    def stop_retrying(self) -> None:
        if self._retry:
            self._retry = None
            self.changed()

    async def attempt(self, move: Move) -> str:
        """Judge a legal move in the turn that is being tried again."""
        if (retry := self._retry) is None:
            raise Refusal(ScreenError.NO_OPEN_GAME)
        with speaking(self.language):
            return await asyncio.to_thread(retry.coach.attempt, retry.number, move)
