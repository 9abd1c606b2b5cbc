"""`doctor`: tests the network and the terminal, and ends with what to try."""

from __future__ import annotations

import os
import shutil
import sys
from argparse import Namespace
from pathlib import Path

from aquarius_lan import loop
from aquarius_lan.runtime.discovery.doctor import examine
from aquarius_lan.runtime.transport.interfaces import for_browsers
from aquarius_lan.ui import streams
from aquarius_lan.ui.bug_report import write_report
from aquarius_lan.ui.cli.network import network_of
from aquarius_lan.ui.cli.progress import note
from aquarius_lan.ui.errors import ANSWER_IS_NO, SUCCESS
from aquarius_lan.ui.i18n import _, pgettext
from aquarius_lan.ui.streams import say
from aquarius_lan.ui.text import codes, invitation

_SMALLEST = (80, 24)


def run(args: Namespace) -> int:
    note(_("Testing the network. This takes a few seconds."))
    network = network_of(args)
    checkup = loop.run(examine(network))
    lines = [_("Network")]
    for finding in checkup.findings:
        lines.append(_result(finding.problem, codes.sentence(finding.code, finding.details)))
    advice = [codes.sentence(code) for code in checkup.advice]
    lines += ["", _("Terminal")]
    for fact, cure in _terminal():
        lines.append(_result(cure is not None, fact))
        advice += [cure] if cure else []
    lines += ["", invitation.heading()]
    lines += [f"  {cure}" for cure in invitation.typed_cures(for_browsers(network.interface)[1:])]
    lines += ["", _("What to try")]
    advice = advice or [_('All is well. Run "aquarius-lan" on every laptop.')]
    lines += [f"  {number}. {text}" for number, text in enumerate(advice, 1)]
    say(*lines)
    if args.report is not None:
        say("", write_report(lines, Path(args.report)))
    return SUCCESS if checkup.healthy else ANSWER_IS_NO


def _result(problem: bool, text: str) -> str:
    marks = [pgettext("check", "ok"), pgettext("check", "PROBLEM")]
    return f"  {marks[problem]:<{max(map(len, marks))}}  {text}"


def _terminal() -> list[tuple[str, str | None]]:
    """What is so, each with its cure if it needs one. The game can be played in any case."""
    if not sys.stdout.isatty():
        return [(_("The output is not a terminal, so a game would be shown line by line."), None)]
    if not streams.is_capable(sys.stdout):
        return [
            (
                _("This terminal cannot move its cursor, so a game is shown line by line."),
                _("For the full screen, use another terminal, or set TERM=xterm-256color."),
            )
        ]
    columns, rows = shutil.get_terminal_size()
    size = _("The window is {columns} by {rows}.").format(columns=columns, rows=rows)
    small = columns < _SMALLEST[0] or rows < _SMALLEST[1]
    enlarge = _("Enlarge the window to at least {columns} by {rows}.")
    facts = [(size, enlarge.format(columns=_SMALLEST[0], rows=_SMALLEST[1]) if small else None)]
    if streams.ascii_only():
        facts.append((_("Cards are drawn in ASCII."), _("Set the terminal to UTF-8.")))
    else:
        facts.append((_("The terminal takes UTF-8."), None))
    if os.environ.get("NO_COLOR"):
        facts.append((_("NO_COLOR is set, so cards are drawn with lines."), None))
    return facts
