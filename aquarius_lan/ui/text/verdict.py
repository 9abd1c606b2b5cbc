"""The audit's report in a player's words: the verdict, the findings, and what was checked."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from aquarius_lan.fair.audit.findings import Finding, Report
from aquarius_lan.fair.codes import Offence, Remark, Verdict
from aquarius_lan.fair.log.agreement import Agreement
from aquarius_lan.league.results import has_stayed
from aquarius_lan.ui.i18n import _
from aquarius_lan.ui.text import codes, events, overview, seats
from aquarius_lan.ui.text.phrases import all_of, clean

_FAIR = (Verdict.VERIFIED, Verdict.PARTIAL)


def headline(report: Report) -> str:
    """`VERIFIED: The game was fair.` The first word is the same in every language."""
    return f"{report.verdict.value}: {sentence(report)}"


def sentence(report: Report) -> str:
    """What the verdict means. A game that waits for a laptop says which."""
    if not _waits(report):
        return codes.sentence(report.verdict)
    text = (
        _("Nothing was found wrong. The laptops of {players} have not confirmed the game yet.")
        if len(report.missing) > 1
        else _("Nothing was found wrong. The laptop of {players} has not confirmed the game yet.")
    )
    return text.format(players=all_of(map(clean, report.missing)))


def winners(report: Report) -> tuple[str, ...]:
    """The winners to show. A cheat takes away no other laptop's settled win."""
    return report.winners if report.verdict in _FAIR else report.settled_winners


def _waits(report: Report) -> bool:
    return report.verdict is Verdict.PARTIAL and bool(report.missing)


def no_point(report: Report) -> list[str]:
    """Why a winner gets no point in the score, or none yet."""
    dealt, changes = report.holdings[: len(report.players)], report.holdings[len(report.players) :]
    text = _("The seat of {player} changed hands during the game, so its win earns no point.")
    handed = [it.player for it in dealt if not has_stayed(it, changes)]
    lines = [text.format(player=clean(name)) for name in winners(report) if name in handed]
    waiting = [name for name in report.winners if name not in (*report.settled_winners, *handed)]
    if waiting and _waits(report):
        text = _("The win of {players} counts once their laptop has confirmed the game.")
        lines.append(text.format(players=all_of(map(clean, waiting))))
    return lines


def _outlook(report: Report) -> list[str]:
    """Whether the result counts, and what will become of a game that waits for a laptop."""
    lines = no_point(report)
    if not _waits(report):
        return lines
    if report.winners and not lines:
        lines.append(_("The result already counts."))
    # Earlier releases kept no seed, so nothing can be promised of their games.
    if isinstance(report.agreement, Agreement):
        lines.append(_("The game is confirmed by itself when the laptops next meet."))
    return lines


def deed(found: Finding, report: Report) -> str:
    """`Tobin passed, but could have played Fire at p49.`"""
    text = codes.sentence(found.code, {**found.details, "player": found.player}, report.players)
    if found.laptop:
        text = _("{text} The laptop of {laptop} signed for that seat.").format(
            text=text, laptop=clean(found.laptop)
        )
    return text


def finding(found: Finding, report: Report) -> str:
    """`Turn 14: Tobin passed, but could have played Fire at p49.` Every offence says when."""
    if found.turn:
        when = _("Turn {number}: {text}")
    elif after_the_end(found):
        when = _("After the game: {text}")
    else:
        when = _("Before the first turn: {text}") if found.accuses else "{text}"
    return when.format(number=found.turn, text=deed(found, report))


def after_the_end(found: Finding) -> bool:
    return found.code is Offence.WRONG_SEED


def findings(report: Report) -> list[str]:
    """Each with its place in the log, for whoever wants to look it up."""
    return [
        finding(found, report)
        if found.entry is None
        else _("{text} (Entry {entry} of the log.)").format(
            text=finding(found, report), entry=found.entry
        )
        for found in report.findings
    ]


def checked(report: Report) -> list[str]:
    """What was found right. Nothing for a verdict that these lines might seem to excuse."""
    if report.verdict not in _FAIR:
        return []
    done = report.checked
    revealed = [*dict.fromkeys(peer.players[0] for peer in report.peers if peer.seed is not None)]
    seeds = (
        _("Each seed matches the commitment made before the deal: {players}.")
        if len(report.peers) > 1
        else _("The seed matches the commitment made before the deal.")
    )
    lines = [
        seeds.format(players=all_of(revealed)) if revealed else "",
        _("Each shuffle is proven ({proven}), and redone from its seed ({redone}).").format(
            proven=done.shuffles, redone=done.shuffles_redone
        ),
        _("Each secret goal is the one that was dealt ({count}), and no win was denied.").format(
            count=done.goals
        )
        if done.goals
        else "",
        _("Each move was legal, with a card from the player's own hand ({count}).").format(
            count=done.moves
        ),
        _("Each pass was forced ({count}).").format(count=done.passes) if done.passes else "",
        _(
            "One laptop ran this game, and its program held every card. So the check shows that "
            "the rules were kept, but not that nobody looked."
        )
        if len(report.peers) == 1
        else "",
    ]
    return [line for line in lines if line]


def explanation(report: Report) -> list[str]:
    """The verdict, then why."""
    lines = *_outlook(report), *findings(report), *checked(report), *seats.of_report(report)
    return [headline(report), *(f"  {line}" for line in lines)]


def whole(report: Report) -> list[str]:
    """What a screen keeps folded away after a game: also the winning cells and the game's id."""
    lines = explanation(report)
    if trace := report.trace:
        last = trace.turns[-1].after if trace.turns else trace.start
        lines += [overview.chain_cells(last.table, last.goals[seat]) for seat in trace.winners]
    return lines + game_facts(report)[:1]


def summary(report: Report) -> list[str]:
    """For the end of a game: the verdict, whatever was amiss, and who took over a seat."""
    told = {Remark.LEFT_EARLY}
    if _waits(report):
        told |= {Remark.SEED_MISSING, Remark.END_UNSIGNED, Remark.TOO_FEW_SEEDS}
    amiss = [finding(found, report) for found in report.findings if found.code not in told]
    changes = report.holdings[len(report.players) :]
    lines = *_outlook(report), *amiss, *(seats.change(h, past=True) for h in changes)
    return [headline(report), *(f"  {line}" for line in lines)]


def game_facts(report: Report) -> list[str]:
    """Which game this is, and how it ended, if that end stands."""
    if report.game is None:
        return []
    lines = [_("Game {game}").format(game=report.game)]
    if report.players:
        lines.append(_("Players: {players}.").format(players=clean(", ".join(report.players))))
    return [*lines, *filter(None, [outcome(report)])]


def outcome(report: Report) -> str | None:
    """`Ada wins!`, if the end stands."""
    if report.reason and (report.verdict in _FAIR or report.settled_winners):
        names = seats.held_by(map(clean, winners(report)), report.holdings)
        return events.ending(names, report.reason)
    return None


def in_brief(report: Report) -> str:
    """The verdict's word, and its first reason."""
    if not report.findings or _waits(report):
        return headline(report)
    return f"{report.verdict.value}: {finding(report.findings[0], report)}"


def record_line(path: Path) -> str:
    return _("The record is saved as {path}").format(path=clean(str(path)))


def to_json(report: Report) -> dict[str, Any]:
    return {
        "verdict": report.verdict.value,
        "game": report.game,
        "players": list(report.players),
        "winners": list(report.winners),
        "findings": [
            {
                "player": found.player,
                "entry": found.entry,
                "message": finding(found, report),
                "accuses": found.accuses,
            }
            for found in report.findings
        ],
        "missing": list(report.missing),
        "seats": [seats.to_json(holding) for holding in report.holdings],
        "shared": [
            {"laptop": laptop, "players": list(names)} for laptop, names in report.shared.items()
        ],
    }
