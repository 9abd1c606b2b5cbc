"""Asking for a name, and checking the answer."""

from __future__ import annotations

from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.fair.names import clean_name, is_too_long
from aquarius_lan.ui.i18n import _
from aquarius_lan.ui.text import codes
from aquarius_lan.ui.text.refusals import ScreenError


def checked_name(typed: str) -> str:
    if is_too_long(typed):
        raise Refusal(ScreenError.NAME_TOO_LONG)
    if not (name := clean_name(typed)):
        raise Refusal(ScreenError.BAD_NAME)
    return name


def too_long(typed: str) -> str:
    """For a question that can be asked again. Empty if the name fits."""
    return codes.sentence(ScreenError.NAME_TOO_LONG) if is_too_long(typed) else ""


def name_question() -> tuple[str, str]:
    why = _('The others see it at the table. It is remembered, and "name" changes it.')
    return _("What is your name?"), why


def name_offer(name: str) -> str:
    return _('Press Enter to be "{name}", or type another name.').format(name=name)
