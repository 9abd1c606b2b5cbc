"""Trying a turn again. A screen is shown that position as if it were the game, so every front
end takes the move in its usual way. The move is judged, and nobody else hears of it.
"""

from __future__ import annotations

from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING

from aquarius_lan.net.api.setting_values import Settings
from aquarius_lan.net.api.status import Availability, GameStatus, PlayerStatus, Waiting, WaitReason
from aquarius_lan.ui.i18n import language
from aquarius_lan.ui.snapshot import Offer, Snapshot
from aquarius_lan.ui.verbs.catalogue import BY_NAME, offers_of
from aquarius_lan.ui.verbs.verb import HelpSection

if TYPE_CHECKING:
    from aquarius_lan.ui.text.coach import Coach


def only_looks(verb: str) -> bool:
    """Whether a verb is about the position that is being tried. Any other is about the table."""
    return BY_NAME[verb].section is HelpSection.LOOKING or verb in ("review", "retry")


class Retry:
    def __init__(self, coach: Coach, number: int) -> None:
        self.coach = coach
        self.number = number
        self.view = view = coach.view(number)
        self._task = cache(lambda _language: coach.task(number))
        holdings = coach.report.holdings
        bots = {one.seat for one in holdings[: len(coach.players)] if one.name is None}
        players = (
            PlayerStatus(name, seat in bots - {view.turn}, False, mine, Availability.HERE)
            for seat, name in enumerate(coach.players)
            for mine in [seat == view.turn]
        )
        self._game = GameStatus(
            game_id=f"{coach.report.game}-{number}",
            settings=Settings.of(rules=view.rules),
            players=tuple(players),
            host="",
            waiting=Waiting(WaitReason.MOVE, (coach.players[view.turn],)),
            public=view,
            views={view.turn: view},
            to_play=view.turn,
            quit_stops_game=False,
            ending=None,
            report=None,
            progress=None,
        )

    def over(self, snapshot: Snapshot) -> Snapshot:
        seat = self.view.turn
        return replace(
            snapshot,
            game=self._game,
            people=(seat,),
            seat=seat,
            awaited=False,
            goal_news=None,
            goal_in_view=True,
            move_pending=False,
            takeable=(),
            retrying=self._task(language()),
            offering=_offers,
        )


def _offers(snapshot: Snapshot) -> dict[str, Offer]:
    offers = offers_of(snapshot).items()
    return {verb: offer for verb, offer in offers if only_looks(verb) or verb == "say"}
