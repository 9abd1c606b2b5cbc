"""The words with which a page tells how a game has ended, to one reader."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from aquarius_lan.engine.cards import Element
from aquarius_lan.engine.waits import Ending
from aquarius_lan.net.api.status import GameStatus
from aquarius_lan.ui.i18n import _, pgettext
from aquarius_lan.ui.text import events, verdict
from aquarius_lan.ui.text.cards import element_name
from aquarius_lan.ui.text.phrases import all_of


class Winner(NamedTuple):
    name: str
    goal: Element | None
    reads: bool
    """Whether this is the reader of the page."""


def headline(winners: Sequence[Winner]) -> str:
    others = all_of(one.name for one in winners if not one.reads)
    if not winners:
        return pgettext("page", "Game over")
    if not others:
        return pgettext("page", "You win!")
    if any(one.reads for one in winners):
        return _("You and {names} share the win!").format(names=others)
    if len(winners) > 1:
        return _("{names} share the win").format(names=others)
    return pgettext("page", "{name} wins").format(name=others)


def reasons(winners: Sequence[Winner], game: GameStatus) -> list[str]:
    """Why they have won, and why that earns no point if it does not."""
    ending, public = game.ending, game.public
    if ending is None or (ending.winners and not winners):
        return [_("The game does not count.")]
    if not winners:
        return [events.ending((), ending.reason)]
    points = verdict.no_point(game.report) if game.report else []
    if ending.reason == Ending.RESIGNED:
        return [_("Everyone else has resigned."), *points]
    ran_out = _("The cards ran out, so the longest chain among the players' goals wins.")
    chains = [
        _("Goal: {element}, with a chain of {length}.").format(
            element=element_name(one.goal), length=public.table.longest[one.goal]
        )
        for one in winners
        if public and one.goal
    ]
    return [ran_out] * (ending.reason == Ending.CARDS) + chains + points
