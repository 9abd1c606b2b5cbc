"""Tells the people at this laptop when a finished game is confirmed or convicted afterwards."""

from __future__ import annotations

from aquarius_lan.fair.codes import Verdict
from aquarius_lan.league.results import Result
from aquarius_lan.net.api.codes import NoticeCode
from aquarius_lan.net.protocol.context import Context


def tell_of_change(context: Context, before: Result | None, after: Result) -> None:
    """Give a notice if a game that already had a verdict on this laptop now has a final one."""
    if before is None or not before.conclusive or before.weight >= after.weight:
        return
    game, players = after.game.hex(), tuple(one.name for one in after.entrants)
    if after.verdict is Verdict.VERIFIED:
        context.tell(NoticeCode.GAME_CONFIRMED, game=game, players=players)
    elif after.verdict is Verdict.CHEAT:
        context.tell(NoticeCode.GAME_CONVICTED, game=game, players=after.cheats)
