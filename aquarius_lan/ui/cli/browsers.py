"""`--web` and `--browser`, and the guests of a program that was started again."""

from __future__ import annotations

import os
import sys
import threading
from argparse import Namespace
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING

from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.net.api.network import Network
from aquarius_lan.net.api.options import Options
from aquarius_lan.net.api.status import Status
from aquarius_lan.storage import catalogue
from aquarius_lan.ui.cli import own_name
from aquarius_lan.ui.control.hub import Hub
from aquarius_lan.ui.control.viewer import Viewer
from aquarius_lan.ui.errors import Failure
from aquarius_lan.ui.text import codes

if TYPE_CHECKING:
    from aquarius_lan.ui.web.live.site import Site


def offer(hub: Hub, operator: Viewer, args: Namespace, options: Options, network: Network) -> None:
    @cache
    def site() -> Site:
        from aquarius_lan.ui.web.live.site import Reach, Site

        return Site(hub, Reach(lambda: _hosts(network), network.interface, args.web), options)

    def begin() -> None:
        if args.web is None and not args.browser and not _had_guests(hub.status, options):
            return
        try:
            site().begin(by_flag=args.web is not None)
            if args.browser:
                unnamed = own_name.is_wanted(args)
                newcomer = options.solo and not options.invites and not _has_played()
                _open(site().serve_operator(unnamed, operator.open_tables, newcomer))
        except Refusal as refused:
            raise Failure(codes.refusal(refused)) from None
        hub.invitations.site()

    hub.invitations.build, hub.invitations.on_start = site, begin


def _has_played() -> bool:
    with suppress(OSError):
        return any(game.finished for game in catalogue.games())
    return True


def _had_guests(status: Status, options: Options) -> bool:
    from aquarius_lan.storage import guests

    if any(one.guest for one in status.seats):
        return True
    if status.reception:
        return status.reception.open or bool(status.reception.televisions)
    # Whatever is wrong with the file is told when somebody is invited.
    with suppress(OSError, ValueError):
        book = guests.load()
        old = book.old_invitation(status.table, (options.name, status.seats[0].seat.name))
        return old is not None and bool(book.reception_of(old, options.fresh).guests)
    return False


def _hosts(network: Network) -> tuple[str, ...]:
    from aquarius_lan.runtime.transport.interfaces import check_interface, for_browsers

    check_interface(network.interface)
    return for_browsers(network.interface)


def _open(link: str) -> None:
    """With no desktop, Python would start a text browser over the log."""
    import webbrowser

    desktop = any(map(os.environ.get, ("BROWSER", "DISPLAY", "WAYLAND_DISPLAY")))
    if desktop or sys.platform in ("win32", "darwin"):
        threading.Thread(target=webbrowser.open, args=(link,), daemon=True).start()
