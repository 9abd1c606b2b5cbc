"""`review`: each player's chances after every turn, and what each move gave away."""

from __future__ import annotations

from argparse import Namespace

from aquarius_lan.bots.judge.review import Review, review
from aquarius_lan.fair.codes import Verdict
from aquarius_lan.ui.cli.progress import progress
from aquarius_lan.ui.cli.records import audited, latest, nothing_to_show
from aquarius_lan.ui.errors import SUCCESS
from aquarius_lan.ui.i18n import _
from aquarius_lan.ui.streams import say, say_json, warn
from aquarius_lan.ui.text import verdict
from aquarius_lan.ui.text.phrases import clean


def run(args: Namespace) -> int:
    report = audited([latest(finished=True) if args.record is None else args.record], args.plain)
    if report.trace is None:
        raise nothing_to_show(report)
    with progress(_("Judging the moves:"), args.plain) as done:
        reviewed = review(report.trace, done)
    if args.json:
        say_json(reviewed.to_json())
    else:
        _show(reviewed)
    if report.verdict is not Verdict.VERIFIED:
        warn(verdict.in_brief(report))
    return SUCCESS


def _show(reviewed: Review) -> None:
    for turn in reviewed.turns:
        player = clean(reviewed.players[turn.seat])
        say(f"{turn.number}. {player}: {turn.chances[turn.seat]:.0%} (-{turn.loss:.0%})")
