"""`export`: a game as one web page."""

from argparse import Namespace
from pathlib import Path

from aquarius_lan.fair.codes import Verdict
from aquarius_lan.ui.cli.progress import progress
from aquarius_lan.ui.cli.records import audited, latest, nothing_to_show
from aquarius_lan.ui.errors import SUCCESS
from aquarius_lan.ui.i18n import _
from aquarius_lan.ui.streams import say
from aquarius_lan.ui.text import verdict
from aquarius_lan.ui.web.export.page import render_page
from aquarius_lan.ui.web.export.writing import write_html


def run(args: Namespace) -> int:
    report = audited([latest(finished=True) if args.record is None else args.record], args.plain)
    if report.verdict is Verdict.INVALID or report.game is None:
        raise nothing_to_show(report)
    with progress(_("Judging the moves:"), args.plain) as done:
        page = render_page(report, done)
    say(verdict.headline(report), write_html(page, Path(args.output)))
    return SUCCESS
