"""Tonight's score and the all-time standings, in words and in columns."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations

from aquarius_lan.league.night import Night
from aquarius_lan.league.standings import Player, Standings
from aquarius_lan.net.api.codes import NoticeCode
from aquarius_lan.ui.i18n import _, ngettext, pgettext
from aquarius_lan.ui.text import codes
from aquarius_lan.ui.text.phrases import all_of, clean
from aquarius_lan.ui.text.settings import first_to

LEADERS = 3
RIVALS = 8
"""Head-to-head is among this many people: those who have played most."""
_NAME_COLUMNS = 26


def score(night: Night) -> str:
    wins = ", ".join(f"{clean(name)} {won}" for name, won in night.wins.items())
    return _("Score: {score}.").format(score=wins)


def target(night: Night) -> str:
    """Who has won the night, or what that takes. Empty if it is no match."""
    if night.champions:
        return codes.sentence(NoticeCode.NIGHT_WON, {"players": night.champions})
    return first_to(night.first_to) if night.first_to else ""


def tonight(night: Night) -> list[str]:
    return list(filter(None, [score(night), target(night)])) if night.wins else []


def leaders(standings: Standings) -> str:
    """The top of the table in one line. Empty until a person has played."""
    top = ", ".join(f"{label(one, standings)} {one.rating}" for one in standings.people[:LEADERS])
    return top and _("Best ratings: {players}.").format(players=top)


def label(player: Player, standings: Standings) -> str:
    """The name, and what tells the player from a namesake."""
    name = clean(player.name)
    if player.bot:
        return f"{name} ({player.level})" if player.level else name
    twins = [one for one in standings.people if one.name == player.name and one is not player]
    if twins and player.by_name:
        return _("{player} (by name)").format(player=name)
    return f"{name} #{player.id[:4]}" if any(not twin.by_name for twin in twins) else name


def night_title(current: bool) -> str:
    return _("Tonight") if current else _("The latest night")


def game_count(standings: Standings) -> str:
    return ngettext("{count} game", "{count} games", standings.games).format(count=standings.games)


def headings() -> list[str]:
    return [pgettext("column", "Rating"), pgettext("column", "Won"), pgettext("column", "Played")]


def nothing_yet() -> str:
    return _("No game has counted at this table yet.")


def left_out(standings: Standings) -> list[str]:
    lines = []
    if standings.void:
        lines.append(
            _("Void games, which count for nothing: {count}.").format(count=standings.void)
        )
    if standings.cheats:
        cheats = all_of(map(clean, standings.cheats))
        lines.append(_("Caught cheating: {players}.").format(players=cheats))
    return lines


def rivals(standings: Standings) -> list[Player]:
    regulars = sorted(standings.people, key=lambda player: -player.played)[:RIVALS]
    return [player for player in standings.people if player in regulars]


def report(standings: Standings, night: Night, current: bool = True) -> list[str]:
    """Parts with an empty line between them."""
    parts = [[f"{night_title(current)}:", *_indented(tonight(night))]] if night.wins else []
    for title, players in (_("People"), standings.people), (_("Bots"), standings.bots):
        if players:
            parts.append(_table(title, players, standings))
    if duels := list(_duels(standings)):
        parts.append([_("Head to head") + ":", *_indented(duels)])
    total = _("All time: {games}.").format(games=game_count(standings))
    parts.append([total if standings.games else nothing_yet(), *left_out(standings)])
    return [line for part in parts for line in ("", *part)][1:]


def _duels(standings: Standings) -> Iterator[str]:
    for one, other in combinations(rivals(standings), 2):
        won, lost = standings.duel(one, other)
        if won or lost:
            yield f"{label(one, standings)} {won} : {lost} {label(other, standings)}"


def _table(title: str, players: Sequence[Player], standings: Standings) -> list[str]:
    from wcwidth import wcswidth

    rows = [[f"{title}:", *headings()]] + [
        [f"{place:>3}. {label(one, standings)}", str(one.rating), str(one.won), str(one.played)]
        for place, one in enumerate(players, 1)
    ]
    names = max(_NAME_COLUMNS, *(wcswidth(row[0]) for row in rows))
    widths = [len(heading) + 2 for heading in headings()]
    return [
        name + " " * (names - wcswidth(name)) + "".join(map(str.rjust, figures, widths))
        for name, *figures in rows
    ]


def _indented(lines: Sequence[str]) -> list[str]:
    return [f"  {line}" for line in lines]


def to_json(standings: Standings) -> dict[str, object]:
    players = [
        {
            "player": one.name,
            "id": one.id,
            "bot": one.bot,
            "rating": one.rating,
            "won": one.won,
            "played": one.played,
        }
        for one in standings.players
    ]
    return {"games": standings.games, "players": players}
