"""The fairness report: the verdict, what was checked and found, and how to check it again."""

from aquarius_lan.fair.audit.findings import Finding, PeerReport, Report
from aquarius_lan.fair.codes import Verdict
from aquarius_lan.ui.i18n import _
from aquarius_lan.ui.text import seats, verdict
from aquarius_lan.ui.text.cards import rules_name
from aquarius_lan.ui.text.course import Course
from aquarius_lan.ui.text.phrases import all_of, clean, short_id
from aquarius_lan.ui.web.export.document import title
from aquarius_lan.ui.web.markup import Node, tag


def fairness(report: Report, course: Course | None) -> Node:
    findings = zip(report.findings, verdict.findings(report), strict=True)
    facts = [
        title(report.table),
        all_of(map(clean, report.players)),
        rules_name(course.rules) if course else "",
    ]
    parts = (
        tag("p.soft", " · ".join(filter(None, facts))),
        _list([_finding(finding, words, course) for finding, words in findings]),
        _list([tag("li", line) for line in (*verdict.checked(report), *seats.of_report(report))]),
        _proof(report),
        _seeds(report) if report.peers else None,
    )
    folded = tag("details", tag("summary", _("How the game was checked")), tag("div.stack", *parts))
    return tag(
        f"section.box.{report.verdict}",
        tag("h2", _("Fairness report")),
        tag("p.verdict", verdict.sentence(report)),
        *([folded] if report.verdict is Verdict.VERIFIED else parts),
        id="fairness",
    )


def _list(items: list[Node]) -> Node | None:
    return tag("ul", *items) if items else None


def _finding(finding: Finding, words: str, course: Course | None) -> Node:
    item = tag("li", words + " ")
    if course and (finding.accuses or finding.turn):
        label, step = _("Show this turn"), course.step_of(finding)
        item.append(tag("button.jump.needs-script", label, type="button", data_go=step))
    return item


def _proof(report: Report) -> Node:
    """For someone who was not there, and believes nobody."""
    expect = tag("span", f"--expect {short_id(report.game)}") if report.game else None
    what = _(
        "Anyone can edit a web page. The record is a small file that ends in .aquarius. It holds "
        "every shuffle and move, signed by the laptop that made it, so any change to it shows."
    )
    source = (
        _("Get the record from the laptop that ran the game.")
        if len(report.peers) == 1
        else _("Get the record from any player: each laptop saved its own.")
    )
    where = _(
        'It lies in the program\'s folder "games", named by the game id. A guest in a browser '
        "can save it at the end of the game."
    )
    program = _(
        "Get the program, aquarius-lan, from someone you trust: the players pass it on as one "
        "file. The check needs no network."
    )
    run = _("In a terminal, run this, with the record's file name in place of RECORD:")
    answer = _("If this page is true, the answer begins:")
    compare = _("A record can be forged whole, so compare the game id with the one you saw.")
    steps = tag(
        "ol",
        tag("li", f"{source} {where}"),
        tag("li", program),
        tag("li", run, tag("code", "aquarius-lan verify RECORD ", expect)),
        tag("li", answer, tag("code", verdict.headline(report))),
    )
    return tag(
        "div.proof",
        tag("h3", _("The record, not this page, is the proof")),
        tag("p", what),
        steps,
        tag("p", compare) if report.game else None,
        tag("dl", *_field(_("Game id"), report.game)) if report.game else None,
    )


def _seeds(report: Report) -> Node:
    why = (
        _(
            "Before the deal, the laptop chose a secret seed for all its shuffles, and wrote a "
            "commitment into the record: a hash that fits that seed alone. The seed is revealed "
            "at the end."
        )
        if len(report.peers) == 1
        else _(
            "Before the deal, each laptop chose a secret seed for all its shuffles, and gave the "
            "others a commitment: a hash that fits that seed alone. Seeds are revealed at the end."
        )
    )
    summary = tag("summary", _("Commitments and seeds"))
    return tag("details", summary, tag("p.soft", why), *map(_peer, report.peers))


def _peer(peer: PeerReport) -> Node:
    return tag(
        "div.peer",
        tag("p", tag("b", all_of(map(clean, peer.players)))),
        tag("dl", *_field(_("Commitment"), peer.commitment), *_field(_("Seed"), peer.seed)),
        _comparison(peer),
    )


def _comparison(peer: PeerReport) -> Node | None:
    if peer.seed is None:
        return None
    if peer.seed_fits:
        return tag("p.fits", _("The seed fits the commitment."))
    return tag("p.offence", _("The seed does not fit the commitment."))


def _field(name: str, digits: str | None) -> tuple[Node, Node]:
    value = tag("code", digits) if digits else _("Not in the record")
    return tag("dt", name), tag("dd", value)
