"""The catalogue of all codes. It turns a code and its details into the player's language."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from enum import StrEnum
from typing import Any

from aquarius_lan.engine.cards import ACTIONS, FACES
from aquarius_lan.engine.moves import Move, MoveCard, Pass, Place, Zap, card_for
from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.ui.cells import cell_name
from aquarius_lan.ui.i18n import _
from aquarius_lan.ui.invocation import program
from aquarius_lan.ui.text import audit_codes, play_codes, refusals, system_codes, web_codes
from aquarius_lan.ui.text.cards import card_name, element_name
from aquarius_lan.ui.text.phrases import all_of, any_of, clean, quoted, short_id
from aquarius_lan.ui.text.wording import Advice, Worded

# By type first: members of two `StrEnum`s are equal whenever their values are.
WORDINGS = {
    type(next(iter(table))): table
    for table in (
        play_codes.RULE,
        play_codes.REASON,
        play_codes.REFUSED,
        play_codes.FATAL,
        play_codes.TOLD,
        system_codes.FAILED,
        system_codes.TROUBLE,
        system_codes.DIAGNOSIS,
        system_codes.ADVICE,
        web_codes.TOLD,
        refusals.SCREEN,
        refusals.PAGE,
        audit_codes.VERDICT,
        audit_codes.OFFENCE,
        audit_codes.REMARK,
        audit_codes.FLAW,
        audit_codes.UNFIT,
        audit_codes.NO_LEAVE,
    )
}


def worded(
    code: StrEnum, details: Mapping[str, Any] | None = None, players: Sequence[str] = ()
) -> Worded:
    """`players` are the names in turn order, for details that hold a seat."""
    details = details or {}
    wording = WORDINGS[type(code)][code]
    chosen = wording(details) if callable(wording) else wording
    if isinstance(chosen, Worded):
        return chosen
    fields = _Fields(details, players)
    if isinstance(chosen, str):
        return Worded(_(chosen).format_map(fields))
    advice = Advice(
        chosen.verb, _(chosen.advice).format_map(fields), chosen.argument.format_map(fields)
    )
    return Worded(_(chosen.message).format_map(fields), advice)


def sentence(
    code: StrEnum, details: Mapping[str, Any] | None = None, players: Sequence[str] = ()
) -> str:
    """The message and then its advice, for a screen where people type."""
    return str(worded(code, details, players))


def refusal(refused: Refusal, players: Sequence[str] = ()) -> str:
    return sentence(refused.code, refused.details, players)


def public_code(refused: Refusal) -> str:
    """The code that `--json` and a page get.

    The engine spells its codes with hyphens and the rest with underscores. A script should see
    one code for one fault, whichever layer noticed it.
    """
    return refused.code.replace("-", "_")


class _Fields:
    """Words each detail by its name, and only if the sentence uses it."""

    def __init__(self, details: Mapping[str, Any], players: Sequence[str]) -> None:
        self._details = details
        self._players = players

    def __getitem__(self, name: str) -> str:
        match name, self._details.get(name):
            case "program", None:
                return program()
            case _, None:
                return "?"
            case "word", word:
                return quoted(word)
            case "at", cell:
                return cell_name(cell)
            case "card" | "found" | "needed" | "action", card if card in FACES or card in ACTIONS:
                return card_name(card)
            case "element" | "goal", element:
                return element_name(element)
            case "elements", elements:
                return any_of(map(element_name, elements))
            case "seat", seat if 0 <= seat < len(self._players):
                return clean(self._players[seat])
            case "players", names:
                return all_of(map(clean, names))
            case "game" | "other", game:
                return short_id(game)
            case "refusal", refused:
                return refusal(refused, self._players)
            case "move", move:
                return _missed(move)
            case _, list() | tuple() as items:
                return clean(", ".join(map(str, items)))
        return clean(str(self._details[name]))


def _missed(move: Move) -> str:
    """What someone could have played: `Fire at p49`."""
    if isinstance(move, Pass):
        return _("pass")
    card = card_name(card_for(move))
    if isinstance(move, Place | Zap | MoveCard):
        at = move.source if isinstance(move, MoveCard) else move.at
        return _("{card} at {at}").format(card=card, at=cell_name(at))
    return card
