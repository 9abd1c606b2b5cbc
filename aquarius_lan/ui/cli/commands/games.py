"""`games`: what this laptop has played, and who won how often. A win takes an audit."""

from __future__ import annotations

from argparse import Namespace
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import NamedTuple

from aquarius_lan.engine.waits import Ending
from aquarius_lan.fair.codes import Verdict
from aquarius_lan.fair.log.record import RecordSummary
from aquarius_lan.fair.names import name_key
from aquarius_lan.league.people import WhoIsWho, labels, with_ids
from aquarius_lan.league.results import VOID, Result
from aquarius_lan.league.scorebook import Scorebook
from aquarius_lan.league.standings import Standings
from aquarius_lan.storage import catalogue, history, keys
from aquarius_lan.storage.catalogue import StoredGame
from aquarius_lan.ui.cli.progress import progress
from aquarius_lan.ui.errors import SUCCESS
from aquarius_lan.ui.i18n import _
from aquarius_lan.ui.invocation import program
from aquarius_lan.ui.streams import ascii_only, say, say_json
from aquarius_lan.ui.text import events, past, plot
from aquarius_lan.ui.text.phrases import all_of, clean, short_id
from aquarius_lan.ui.text.standings import label

_PLOT_COLUMNS, _PLOT_ROWS = 2 * past.PLOTTED, 5
_IN_ASCII = str.maketrans("▄█", ".#")


class _Game(NamedTuple):
    stored: StoredGame
    id: str
    table: str | None = None
    """None if the record cannot be read."""
    players: tuple[str, ...] = ()
    result: Result | None = None


def run(args: Namespace) -> int:
    games, audited = _read(args.plain)
    results = _counted(game.result for game in reversed(games) if game.result)
    scored = [(one, result.won(one)) for result in results for one in result.scored]
    played, won = Counter(one.id for one, _won in scored), Counter(o.id for o, it in scored if it)
    players, names = {one.id: one for one, _won in scored}, Standings(labels=labels(results))
    ranked = sorted(players.values(), key=lambda it: (-won[it.id], played[it.id], it.name, it.id))
    if args.json:
        wins = [
            {"player": one.name, "won": won[one.id], "played": played[one.id]} for one in ranked
        ]
        home = str(catalogue.home())
        say_json({"games": [_to_json(game, home) for game in games], "wins": wins})
        return SUCCESS
    if not games:
        say(
            _('No game has been played here yet. Try "{program} play --solo".').format(
                program=program()
            )
        )
    careers = _careers(audited, args.plain)
    lost = {game.game: game.loss for career in careers for game in career}
    say(*(_describe(game, lost.get(game.id)) for game in games))
    if ranked:
        tally = _("{player}: won {won} of {played}")
        rows = ((label(one, names), won[one.id], played[one.id]) for one in ranked)
        say("", *(tally.format(player=who, won=w, played=p) for who, w, p in rows))
    for career in careers:
        say(*_trends(career, args.plain))
    if careers:
        how = _('"{program} review {game}" shows the review of that game.')
        say("", how.format(program=program(), game=careers[0][0].game[:6]))
    if any(g.table is not None and not (g.stored.finished or g.stored.set_aside) for g in games):
        say("", _("To go on with an unfinished game, run its play command again, without --new."))
    return SUCCESS


def _careers(audited: list[history.Audited], plain: bool) -> list[list[past.PastGame]]:
    """The games of each person who has run the program here."""
    if not (owners := keys.owners() if audited else []):
        return []
    from aquarius_lan.ui.control.past import games_of  # The judge is slow to import.

    with progress(_("Judging the moves:"), plain) as report:
        return [career for key in owners if (career := games_of({key.hex()}, report, audited))]


def _trends(career: list[past.PastGame], plain: bool) -> Iterator[str]:
    for trend in past.trends(career):
        yield ""
        yield f"{clean(career[0].name)}: {trend.told if plain else trend.title}"
        if not plain:
            wide = min(4, _PLOT_COLUMNS // len(trend.values))
            values = [it for value in trend.values for it in (*[value] * (wide - 1), trend.low)]
            rows = plot.bars(values, trend.low, trend.high, _PLOT_ROWS)
            labels = (f"{trend.high:g}", *[""] * (_PLOT_ROWS - 2), f"{trend.low:g}")
            rows[-1] += f" {trend.values[-1]:g}"
            for mark, row in zip(labels, rows, strict=True):
                line = f"{mark:>5} | {row}".rstrip()
                yield line.translate(_IN_ASCII) if ascii_only() else line


def _counted(results: Iterable[Result]) -> list[Result]:
    """Give each person one id, if any group has found two keys to be theirs."""
    results = list(results)
    if not any(result.same or result.delegates for result in results):
        return results
    books: defaultdict[str, Scorebook] = defaultdict(Scorebook)
    for result in results:
        books[name_key(result.table)].add([result])
    counted, ids = {result.game: result for result in results}, dict[str, str]()
    for book in books.values():
        for group in book.groups.by_key.values():
            people = WhoIsWho(group)
            counted |= {one.game: one for one in people.counted(group.games.values())}
            ids |= people.ids
    return [with_ids(result, ids) for result in counted.values()]


def _read(plain: bool) -> tuple[list[_Game], list[history.Audited]]:
    stored = catalogue.games()
    with progress(_("Checking the records:"), plain) as report:
        copies: dict[str, list[history.Audited]] = {}
        for one in (audited := history.results(report)):
            copies.setdefault(one[0].short_id, []).append(one)
    running = [game for game in stored if not game.finished]
    with progress(_("Reading the records:"), plain) as report:
        logs = dict(zip(running, history.summaries(running, report), strict=True))
    return [
        _finished(game, copies.get(game.short_id, []))
        if game.finished
        else _unfinished(game, logs[game])
        for game in stored
    ], audited


def _finished(game: StoredGame, copies: list[history.Audited]) -> _Game:
    for copy, result in history.fullest(copies).values():
        players = tuple(entrant.name for entrant in result.entrants)
        return _Game(copy, result.game.hex(), result.table, players, result)
    return _Game(game, game.game)


def _unfinished(game: StoredGame, log: RecordSummary | None) -> _Game:
    return _Game(game, log.game, log.table, log.players) if log else _Game(game, game.game)


def _describe(game: _Game, loss: float | None) -> str:
    when = datetime.fromtimestamp(game.stored.modified)
    start = f"{clean(short_id(game.id))}  {when:%Y-%m-%d %H:%M}  "
    if game.table is None:
        return start + _('Cannot be read. "{program} verify" with its id says why.').format(
            program=program()
        )
    lost = "" if loss is None else f" ({past.loss(loss)})"
    return start + clean(f"{game.table}: {', '.join(game.players)}. {_outcome(game)}") + lost


def _outcome(game: _Game) -> str:
    result = game.result
    if result is None:
        return _("Too damaged to resume.") if game.stored.set_aside else _("Unfinished.")
    if result.convicts:
        caught = _("Caught cheating: {players}.").format(players=all_of(result.cheats))
        return f"{_ending(result)} {caught}" if result.winners else caught
    if result.verdict is Verdict.PARTIAL and result.missing:
        waits = _("Not yet confirmed by {players}.").format(players=all_of(result.missing))
        return f"{_ending(result)} {waits}"
    return _ending(result)


def _ending(result: Result) -> str:
    if result.reason and (result.reason is Ending.ABANDONED or result.winners):
        left = {entrant.name for entrant in result.entrants if not entrant.stayed}
        winners = [
            _("{player}'s seat").format(player=name) if name in left else name
            for name in result.winners
        ]
        return events.ending(winners, result.reason)
    if result.reason and result.verdict is Verdict.PARTIAL:
        return _("The win counts once the winner's laptop has confirmed it.")
    if result.reason or result.verdict in VOID:
        return f"{result.verdict}: " + _("The game does not count.")
    return _("Closed before its end.")


def _to_json(game: _Game, home: str) -> dict[str, object]:
    stored, result = game.stored, game.result
    state = "unreadable" if game.table is None else "finished" if stored.finished else "unfinished"
    return {
        "game": game.id,
        "state": state,
        "time": stored.modified,
        "name": game.table,
        "players": game.players,
        "winners": result.winners if result else (),
        "reason": result and result.reason,
        "verdict": result and result.verdict,
        "record": catalogue.record_of(home, stored.folder, stored.name),
    }
