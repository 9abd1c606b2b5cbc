"""`standings`: one group's score and ratings, from the audits of its records."""

from __future__ import annotations

from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from aquarius_lan.fair.names import name_key
from aquarius_lan.league.groups import Group
from aquarius_lan.league.night import Night, night_of
from aquarius_lan.league.outlook import outlook
from aquarius_lan.league.people import labels
from aquarius_lan.league.results import Result
from aquarius_lan.league.scorebook import Scorebook
from aquarius_lan.league.standings import Standings, standings_of
from aquarius_lan.storage import catalogue, history
from aquarius_lan.ui.cli.progress import progress
from aquarius_lan.ui.errors import SUCCESS, Failure
from aquarius_lan.ui.i18n import _
from aquarius_lan.ui.invocation import program
from aquarius_lan.ui.streams import say, say_json, warn
from aquarius_lan.ui.text import standings as words
from aquarius_lan.ui.text.phrases import all_of, clean


def run(args: Namespace) -> int:
    table = args.table or _last_table()
    book, groups = _read(table, args.plain)
    if args.group > max(len(groups), 1):
        unknown = _("There is no group {number} at this table.").format(number=args.group)
        raise Failure("\n".join([unknown, *_listed(book, groups, None)]))
    group = groups[args.group - 1] if groups else None
    by_name = [one for one in book.in_order() if one.version == 1]
    results = by_name + (book.people(group)[0].counted(group.games.values()) if group else [])
    standings = standings_of(results)
    standings = _with_cheats_marked(standings, results, book)
    night, current = _latest_night(book, group, by_name)
    table = results[-1].table if results else table

    if args.json:
        say_json(words.to_json(standings))
    if args.output is not None:
        from aquarius_lan.ui.web.export.standings_page import render_standings
        from aquarius_lan.ui.web.export.writing import write_html

        page = render_standings(table, standings, night, current)
        (warn if args.json else say)(write_html(page, Path(args.output)))
    elif not args.json and results:
        title = _('Standings at "{table}"').format(table=clean(table))
        say(title, "", *words.report(standings, night, current))
    elif not args.json:
        say(*_no_games(table))
    if len(groups) > 1 and not args.json:
        others = _("Other groups have played at this table. To see one, add its flag:")
        say("", others, *_listed(book, groups, group))
    return SUCCESS


def _read(table: str, plain: bool) -> tuple[Scorebook, list[Group]]:
    """Return the table's results, and its groups. The one that was last played in comes first."""
    key, book = cache(name_key), Scorebook()

    def wanted(other: str) -> bool:
        return key(other) == key(table)

    with progress(_("Checking the records:"), plain) as report:
        audited = history.results(report, wanted)
    finished = {result.game for _copy, result in audited}
    left = [one for one in history.left_unfinished(wanted) if one[1].game not in finished]
    book.add(*history.Known.of(audited + left))
    groups = book.groups.by_key.values()
    return book, sorted(groups, key=lambda it: (book.last_played(it), it.last.order), reverse=True)


def _latest_night(
    book: Scorebook, group: Group | None, by_name: Sequence[Result]
) -> tuple[Night, bool]:
    """Return the score of the last night, and whether that is tonight.

    Games of version 1 name no night, so the recent ones stand for it.
    """
    if group is None:
        return night_of((one for one in by_name if not book.is_old(one.game)), {}), True
    everyone = frozenset(group.members)
    games = outlook(book, group, [everyone], everyone).games
    return book.night(group, games), not all(map(book.is_old, games))


def _with_cheats_marked(
    standings: Standings, results: Sequence[Result], book: Scorebook
) -> Standings:
    """A cheat must not be taken for an honest namesake in another group, either."""
    if not standings.cheats:
        return standings
    others = {one for result in book.results.values() for one in result.entrants if not one.bot}
    names = {name_key(one.name) for one in others if one.id not in standings.labels}
    taken = {one.id for one in standings.cheats if name_key(one.name) in names}
    return replace(standings, labels=labels(results, taken))


def _listed(book: Scorebook, groups: Sequence[Group], shown: Group | None) -> list[str]:
    lines = []
    for number, group in enumerate(groups, 1):
        if group is not shown:
            who = words.members(list(book.people(group)[1].values())) or _("Bots")
            if group.solo and group.last.people:
                who = _("{player} against bots").format(player=who)
            lines.append(f"  --group {number}  {who}")
    return lines


def _last_table() -> str:
    return next(filter(None, map(history.table_of, catalogue.games())), "")


def _no_games(table: str) -> list[str]:
    finished = catalogue.copies(catalogue.FINISHED)
    others = sorted({clean(other) for other in map(history.table_of, finished) if other})
    if not table:
        return [
            _('No game has been played here yet. Try "{program} play --solo".').format(
                program=program()
            )
        ]
    tables = _("This laptop has games of: {tables}.").format(tables=all_of(others))
    return [words.nothing_yet(), *[tables] * bool(others)]
