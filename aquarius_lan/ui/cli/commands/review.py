"""`review`: each player's chances after every turn, and what each move gave away."""

from __future__ import annotations

import sys
from argparse import Namespace

from aquarius_lan.fair.codes import Verdict
from aquarius_lan.storage import keys
from aquarius_lan.ui.cli.progress import progress
from aquarius_lan.ui.cli.records import audited, latest, nothing_to_show
from aquarius_lan.ui.cli.screen import display_of
from aquarius_lan.ui.errors import SUCCESS
from aquarius_lan.ui.i18n import _
from aquarius_lan.ui.streams import say, say_json, warn
from aquarius_lan.ui.text import verdict
from aquarius_lan.ui.text.coach import Coach


def run(args: Namespace) -> int:
    report = audited([latest(finished=True) if args.record is None else args.record], args.plain)
    if report.trace is None:
        raise nothing_to_show(report)
    with progress(_("Judging the moves:"), args.plain) as done:
        coach = Coach.of(report, done)
    if args.json:
        say_json(coach.review.to_json())
    else:
        _show(coach, args)
    if report.verdict is not Verdict.VERIFIED:
        warn(verdict.in_brief(report))
    return SUCCESS


def _show(coach: Coach, args: Namespace) -> None:
    seat = coach.seat_of(keys.owners())
    if display := display_of(args):
        from aquarius_lan.ui.console.pages.review_alone import run as show

        show(coach, seat, display)
    elif sys.stdin.isatty() and sys.stdout.isatty():
        from aquarius_lan import loop
        from aquarius_lan.ui.lines.review import read_out

        loop.run(read_out(coach, seat))
    else:
        say(*coach.lines(seat))
        for other in range(len(coach.players)):
            say(*["", *coach.lines(other)] * (other != seat))
