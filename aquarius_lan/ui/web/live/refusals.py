"""Why a page is refused or sent away. A function's name is the code that the page gets."""

from __future__ import annotations

from aquarius_lan.ui.errors import refusal
from aquarius_lan.ui.i18n import _
from aquarius_lan.ui.text.phrases import clean


@refusal
def bad_request(*, cause: str) -> str:
    return _("The request cannot be read: {cause}.").format(cause=clean(cause[:200]))


@refusal
def bad_hello() -> str:
    return _("This page does not fit the program. Reload it.")


@refusal
def stale_turn() -> str:
    return _("That turn is over.")


@refusal
def not_invited() -> str:
    return _("This table admits nobody new. Ask the person at the laptop to invite you.")


@refusal
def removed() -> str:
    return _("The person at the laptop has removed you from the table.")


@refusal
def replaced() -> str:
    return _("Your place has gone to another device.")


@refusal
def closed() -> str:
    return _("The laptop has left the table. This page comes back when the laptop does.")


@refusal
def too_fast() -> str:
    return _("Too many requests. Wait a moment.")


@refusal
def too_many() -> str:
    return _("Too many pages are open at this table. Close one.")


@refusal
def not_a_guest() -> str:
    return _("Only a guest's own page can do that.")
