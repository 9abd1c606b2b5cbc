"""Why a phone may not reach the laptop, in the words of every screen and of `doctor`."""

from __future__ import annotations

from collections.abc import Sequence

from aquarius_lan.ui.i18n import _


def heading() -> str:
    return _("If a phone cannot open the link")


def cures() -> list[str]:
    return [
        _("Let this program through the firewall."),
        _("Turn off the phone's mobile data."),
        _("If the Wi-Fi keeps its clients apart, put everybody on a hotspot."),
    ]


def typed_cures(other_hosts: Sequence[str]) -> list[str]:
    """A page has buttons for the other addresses instead."""
    lines = ", ".join(f'"invite {host}"' for host in other_hosts)
    switch = [_("Try another address: {lines}.").format(lines=lines)] if lines else []
    return [*switch, *cures()]
