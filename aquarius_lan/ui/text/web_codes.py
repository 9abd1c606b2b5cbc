"""What the person at the laptop is told about browsers. No guest's screen gets any of it."""

from __future__ import annotations

from enum import StrEnum, auto

from aquarius_lan.ui.i18n import N_
from aquarius_lan.ui.text.wording import Advised, Wordings


class WebNotice(StrEnum):
    INVITED = auto()  # address (the link)
    INVITATION_OFF = auto()
    OWN_PAGE = auto()  # address (the link)
    PORT_CHANGED = auto()  # port (the old one)
    DEVICE_ASKS = auto()  # name
    GUEST_CALLED = auto()  # player (a guest who is to play, and does not see their page)
    GUESTS_NOT_SAVED = auto()  # path, reason


TOLD: Wordings = {
    WebNotice.INVITED: N_("Friends on this network can play in a browser: {address}"),
    WebNotice.INVITATION_OFF: N_("The link admits nobody new. Those who are here stay."),
    WebNotice.OWN_PAGE: N_("Your seat is in the browser. Keep this link to yourself: {address}"),
    WebNotice.PORT_CHANGED: N_("Port {port} is taken, so pages that are open need the new link."),
    WebNotice.DEVICE_ASKS: Advised(
        N_("A new device asks to be {name}."), N_('To agree, type "give {name}".'), "give", "{name}"
    ),
    WebNotice.GUEST_CALLED: N_("{player}, it is your turn! Your phone seems to be locked."),
    WebNotice.GUESTS_NOT_SAVED: N_("Cannot use {path}: {reason}. Guests will not be remembered."),
}
