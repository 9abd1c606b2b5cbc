"""One game as a web page."""

from collections.abc import Callable

from aquarius_lan.fair.audit.findings import Report
from aquarius_lan.fair.codes import Verdict
from aquarius_lan.ui.i18n import _
from aquarius_lan.ui.text import verdict
from aquarius_lan.ui.text.course import Course, offences
from aquarius_lan.ui.web import art
from aquarius_lan.ui.web.export.board import BoardPicture
from aquarius_lan.ui.web.export.document import asset, document, title
from aquarius_lan.ui.web.export.fairness import fairness
from aquarius_lan.ui.web.export.frames import Frames
from aquarius_lan.ui.web.export.replay import Replay
from aquarius_lan.ui.web.markup import Node, tag


def render_page(report: Report, progress: Callable[[float], None] | None = None) -> str:
    """The page for an audit of any verdict, in the current language. Save it as UTF-8."""
    style, script, replay = art.palette() + asset("game.css"), None, None
    if course := Course.of(report):
        course = course.reviewed(progress)
        frames = Frames(course)
        board = BoardPicture.of(frames)
        style += board.css()
        script = asset("page.js")
        replay = Replay(course, frames, board).draw()
    main = tag("main", replay, fairness(report, course))
    return document(report.table, _header(report, course), main, style, script)


def _header(report: Report, course: Course | None) -> Node:
    """Who won and with what, and the verdict. If something is wrong, that comes first."""
    judged, won = verdict.sentence(report), verdict.outcome(report)
    goals = course.steps[-1].chains if course else ()
    medals = (
        tag("svg.medal", tag("use", href=f"#goal-{goal}"), viewBox="0 0 48 48", aria_hidden="true")
        for goal in goals
    )
    if won and report.verdict in (Verdict.VERIFIED, Verdict.PARTIAL):
        sign = "✓ " * (report.verdict is Verdict.VERIFIED)
        first = tag("h1", won), tag("a.judged", sign + judged, href="#fairness")
        details = course.won_with() if course else []
    else:
        first = tag("h1.verdict", judged), tag("a.judged", _("Fairness report"), href="#fairness")
        details = [verdict.finding(offence, report) for offence in offences(report)[:1]]
        details += [won] if won else []
    return tag(
        f"header.result.{report.verdict}",
        *medals,
        tag("div", *first, *(tag("p", words) for words in details)),
        tag("p.soft.title", title(report.table)),
    )
