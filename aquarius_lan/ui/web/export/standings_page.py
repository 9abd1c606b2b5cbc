"""A table's standings as a web page. It has no script."""

from collections.abc import Mapping, Sequence

from aquarius_lan.league.night import Night
from aquarius_lan.league.ratings import START
from aquarius_lan.league.standings import Player, Standings, places
from aquarius_lan.ui.i18n import _
from aquarius_lan.ui.text import standings as words
from aquarius_lan.ui.web.export.document import asset, document, title
from aquarius_lan.ui.web.export.rating_chart import rating_chart
from aquarius_lan.ui.web.markup import Node, tag

_PLOTTED_BOTS = 2
_MOST_PIPS = 12


def render_standings(table: str, standings: Standings, night: Night, current: bool) -> str:
    plotted = [*words.rivals(standings), *standings.bots[:_PLOTTED_BOTS]]
    kinds = {one.id: f"line{at}" + ".bot" * one.bot for at, one in enumerate(plotted)}
    total = _("All time: {games}.").format(games=words.game_count(standings))
    header = tag(
        "header",
        tag("h1", title(table)),
        tag("p.soft", total if standings.games else words.nothing_yet()),
    )
    figures = tag(
        "div.stack",
        _night(night, current) if night.wins else None,
        _ranking(_("People"), standings.people, standings, kinds),
        _ranking(_("Bots"), standings.bots, standings, kinds),
    )
    pictures = tag(
        "div.stack",
        _plot(plotted, standings, kinds) if plotted and standings.ratings else None,
        _head_to_head(standings, kinds),
    )
    method = _(
        "Everyone starts at {start}. A win never lowers a rating, and a loss never raises one. "
        "Only games that have been audited count."
    )
    notes = tag("p.soft", " ".join([method.format(start=START), *words.notes(standings)]))
    main = tag("main", tag("div.stack", figures, pictures, id="standings"), notes)
    return document(table, header, main, asset("standings.css"))


def _night(night: Night, current: bool) -> Node:
    most = max(night.first_to or 0, *night.wins.values())
    rows = (
        tag(
            "tr" + ".champion" * (name in night.champions),
            tag("th", tag("bdi", words.scorer(name, night)), scope="row"),
            tag("td.pips", *_pips(won, most), aria_hidden="true"),
            tag("td.figure", str(won)),
        )
        for name, won in night.wins.items()
    )
    target = words.target(night)
    return tag(
        "section.box",
        tag("h2", words.night_title(current)),
        tag("p.crown" if night.champions else "p.soft", target) if target else None,
        tag("table", tag("tbody", *rows)),
        id="night",
    )


def _pips(won: int, most: int) -> list[Node]:
    return [tag("i" + ".lit" * (win < won)) for win in range(most if most <= _MOST_PIPS else 0)]


def _name(player: Player, standings: Standings, kinds: Mapping[str, str]) -> list[Node]:
    return [
        tag(f"i.key.{kinds.get(player.id, 'none')}"),
        tag("bdi", words.label(player, standings)),
    ]


def _ranking(
    heading: str, players: Sequence[Player], standings: Standings, kinds: Mapping[str, str]
) -> Node | None:
    if not players:
        return None
    head = tag("tr", tag("td", colspan=2), *(tag("th", h, scope="col") for h in words.headings()))
    rows = (
        tag(
            "tr",
            tag("td.place", str(place)),
            tag("th", *_name(one, standings, kinds), scope="row"),
            tag("td.figure", words.rating(one)),
            tag("td", str(one.won)),
            tag("td", str(one.played)),
        )
        for place, one in zip(places(players), players, strict=True)
    )
    table = tag("table", tag("thead", head), tag("tbody", *rows))
    return tag("section.box", tag("h2", heading), table)


def _plot(players: Sequence[Player], standings: Standings, kinds: Mapping[str, str]) -> Node:
    chart = rating_chart(
        [(kinds[one.id], standings.course(one)) for one in players], standings.games
    )
    legend = (tag("li", *_name(one, standings, kinds)) for one in players)
    return tag(
        "section.box",
        tag("h2", _("Ratings, game by game")),
        tag("div.felt", chart, tag("ul.legend", *legend)),
    )


def _head_to_head(standings: Standings, kinds: Mapping[str, str]) -> Node | None:
    rivals = words.rivals(standings)
    if len(rivals) < 2:
        return None

    def cell(one: Player, other: Player) -> Node:
        won, lost = standings.duel(one, other)
        kind = ".ahead" if won > lost else ".behind" if won < lost else ""
        return tag(f"td{kind}", f"{won}:{lost}" if won or lost else "" if one is other else "–")

    names = (tag("th", tag("bdi", words.label(one, standings)), scope="col") for one in rivals)
    rows = (
        tag(
            "tr",
            tag("th", *_name(one, standings, kinds), scope="row"),
            *(cell(one, other) for other in rivals),
        )
        for one in rivals
    )
    table = tag("table.duels", tag("thead", tag("tr", tag("td"), *names)), tag("tbody", *rows))
    return tag(
        "section.box",
        tag("h2", _("Head to head")),
        tag("p.soft", _("Each row's wins and losses, in games that one of the two won.")),
        tag("div.wide", table, tabindex=0),
    )
