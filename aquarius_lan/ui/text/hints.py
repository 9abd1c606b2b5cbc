"""Advice in words: the reason for a hint, and a slip found after the game."""

from __future__ import annotations

from collections.abc import Sequence

from aquarius_lan.bots.advice import Hint
from aquarius_lan.bots.review import Mark
from aquarius_lan.engine.trace import Trace
from aquarius_lan.engine.view import View
from aquarius_lan.ui.i18n import _
from aquarius_lan.ui.text import codes
from aquarius_lan.ui.text.cards import element_name
from aquarius_lan.ui.text.moves import exactly


def hint(advice: Hint, view: View, players: Sequence[str]) -> str:
    """The move and its reason. Either can give the seat's goal away."""
    move = _("Hint: {move}.").format(move=exactly(advice.move, players, view.table))
    return f"{move} {reason(advice)}"


def reason(advice: Hint) -> str:
    return codes.sentence(advice.reason, advice.details)


def slip(mark: Mark, trace: Trace) -> str:
    """What went wrong, with the threat if there was one, and the better move."""
    players, turn = trace.players, trace.turns[mark.number - 1]
    fields = {
        "player": players[mark.seat],
        "element": element_name(mark.element),
        "better": exactly(mark.better, players, turn.before.table),
    }
    if mark.rival is None:
        return _("{player} missed a win with {element}: {better}.").format(**fields)
    fields["rival"] = players[mark.rival]
    if mark.threat is None:
        return _("That made {rival} win with {element}. Safer: {better}.").format(**fields)
    text = _("That left {rival} a win with {element}: {threat}. Safer: {better}.")
    return text.format(**fields, threat=exactly(mark.threat, players, turn.after.table))
