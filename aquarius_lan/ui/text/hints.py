"""A hint and its reason in words."""

from __future__ import annotations

from collections.abc import Sequence

from aquarius_lan.bots.advice import Hint
from aquarius_lan.engine.view import View
from aquarius_lan.ui.i18n import _
from aquarius_lan.ui.text import codes
from aquarius_lan.ui.text.moves import exactly


def hint(advice: Hint, view: View, players: Sequence[str]) -> str:
    """The move and its reason. Either can give the seat's goal away."""
    move = _("Hint: {move}.").format(move=exactly(advice.move, players, view.table))
    return f"{move} {reason(advice)}"


def reason(advice: Hint) -> str:
    return codes.sentence(advice.reason, advice.details)
