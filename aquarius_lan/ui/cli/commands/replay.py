"""`replay`: a game turn by turn, with all cards open that can be."""

from __future__ import annotations

import sys
from argparse import Namespace
from typing import Any

from aquarius_lan.engine.trace import Trace
from aquarius_lan.fair.audit.findings import Report
from aquarius_lan.fair.codes import Verdict
from aquarius_lan.ui.cli.progress import progress
from aquarius_lan.ui.cli.records import audited, latest, nothing_to_show
from aquarius_lan.ui.cli.screen import display_of
from aquarius_lan.ui.errors import SUCCESS
from aquarius_lan.ui.i18n import _
from aquarius_lan.ui.streams import say, say_json, warn
from aquarius_lan.ui.text import seats, verdict
from aquarius_lan.ui.text.course import Course
from aquarius_lan.ui.text.story import open_cards, story


def run(args: Namespace) -> int:
    report = audited([latest(finished=True) if args.record is None else args.record], args.plain)
    if args.json and report.trace:
        say_json(_to_json(report.trace, report))
    elif not args.json and (course := Course.of(report)):
        _show(course, args)
    if report.trace is None:
        raise nothing_to_show(report)
    if report.verdict is not Verdict.VERIFIED:
        warn(verdict.in_brief(report))
    return SUCCESS


def _show(course: Course, args: Namespace) -> None:
    if display := display_of(args):
        from aquarius_lan.ui.console.pages.replay import run as show

        show(course, display)
        return
    with progress(_("Judging the moves:"), args.plain) as done:
        course = course.reviewed(done)
    if sys.stdin.isatty() and sys.stdout.isatty():
        _step_through(course)
    else:
        say(*(line for step in story(course) for line in step))


def _to_json(trace: Trace, report: Report) -> dict[str, Any]:
    game = trace.to_json()
    for turn in game["turns"]:
        if by := report.moved_by.get(turn["number"]):
            turn["by"] = by
    return game | {"seats": [seats.to_json(holding) for holding in report.holdings]}


def _step_through(course: Course) -> None:
    steps, at = story(course), course.cheat or 0
    keys = _('Enter: next turn. Or type "back", a turn\'s number, "mark", "table" or "quit".')
    say(*steps[0], *(steps[at] if at else ()), keys)
    for line in sys.stdin:
        word = line.strip("\ufeff \t\r\n").lower()
        if word and "quit".startswith(word):
            return
        if word and "table".startswith(word):
            say(*open_cards(course.steps[at].layout, course.players))
            continue
        if not word:
            at += 1
        elif "back".startswith(word):
            at = max(at - 1, 0)
        elif "mark".startswith(word):
            if not course.slips:
                say(course.no_slips())
                continue
            at = min(course.slips, key=lambda number: (number <= at, number))
        elif word.isdecimal() and len(word) < 6:
            at = min(int(word), len(steps) - 1)
        else:
            say(keys)
            continue
        if at == len(steps):
            return
        say(*steps[at])
