"""Tonight's score and the all-time standings, in words and in columns."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations

from aquarius_lan.league.night import Night
from aquarius_lan.league.people import Label
from aquarius_lan.league.ratings import PROVISIONAL_GAMES
from aquarius_lan.league.results import Participant
from aquarius_lan.league.standings import Player, Standings, places
from aquarius_lan.net.api.codes import NoticeCode
from aquarius_lan.net.api.settings import FIRST_TO
from aquarius_lan.net.api.status import GroupStatus, LobbyStatus
from aquarius_lan.ui.i18n import _, ngettext, pgettext
from aquarius_lan.ui.text import codes
from aquarius_lan.ui.text.phrases import all_of, clean
from aquarius_lan.ui.text.settings import first_to

LEADERS = 3
RIVALS = 8
"""Head-to-head is among this many people: those who have played most."""
_NAME_COLUMNS = 26
_MEMBERS_NAMED = 6


def worded(label: Label) -> str:
    """A player's name, and what tells them from a namesake. Every screen calls them this."""
    name = clean(label.name)
    if label.level:
        return f"{name} ({_bot_kind(label.level)})"
    if label.by_name:
        return _("{player} (by name)").format(player=name)
    if label.first_with:
        others = all_of(map(clean, label.first_with))
        return _("{player} (first game with {others})").format(player=name, others=others)
    if label.number:
        return _("{player} (no. {number} to join)").format(player=name, number=label.number)
    return name


def scorer(name: str, night: Night) -> str:
    return worded(night.labels.get(name) or Label(name))


def score(night: Night) -> str:
    wins = ", ".join(f"{scorer(name, night)} {won}" for name, won in night.wins.items())
    return _("Score: {score}.").format(score=wins)


def target(night: Night) -> str:
    """Who has won the night, or what that takes. Empty if it is no match."""
    if night.champions:
        champions = tuple(scorer(name, night) for name in night.champions)
        return codes.sentence(NoticeCode.NIGHT_WON, {"players": champions})
    return first_to(night.first_to) if night.first_to else ""


def next_match(night: Night, lobby: LobbyStatus | None) -> str:
    """What follows a match that has been won, while the table keeps a target."""
    if not (night.champions and lobby and lobby.settings[FIRST_TO]):
        return ""
    return _("The next game begins a new match.")


def tonight(night: Night) -> list[str]:
    changed = _("The rules were changed during this match.") if night.rules_changed else ""
    return list(filter(None, [score(night), target(night), changed])) if night.wins else []


def members(labels: Sequence[Label]) -> str:
    names, more = list(map(worded, labels[:_MEMBERS_NAMED])), len(labels) - _MEMBERS_NAMED
    others = ngettext("{count} other", "{count} others", more).format(count=more)
    return all_of([*names, others] if more > 0 else names)


def next_game(group: GroupStatus | None) -> str:
    """Whose history the lobby's game will belong to, and who will get to see that."""
    if group is None:
        return ""
    if group.new:
        return _("This game begins a new group, with a score of its own.")
    if not group.members:
        return _(
            "This game counts for a group that has played before. Whoever is dealt in joins it, "
            "and gets its records and its score."
        )
    lines = [
        _("This game counts for the group of {players}.").format(players=members(group.members))
    ]
    if group.newcomers:
        joining = _("Joining it, and getting its records: {players}.")
        lines.append(joining.format(players=all_of(map(clean, group.newcomers))))
    if group.rules_differ:
        lines.append(_("The rules are not those of this match's last game."))
    return " ".join(lines)


def leaders(standings: Standings) -> str:
    """The top of the table in one line. Empty until a person has played."""
    top = ", ".join(f"{label(one, standings)} {rating(one)}" for one in standings.people[:LEADERS])
    return top and _("Best ratings: {players}.").format(players=top)


def _bot_kind(level: str) -> str:
    """Another program may have levels that this one does not know."""
    kinds = {
        "easy": _("easy bot"),
        "novice": _("novice bot"),
        "casual": _("casual bot"),
        "normal": _("normal bot"),
        "sharp": _("sharp bot"),
        "hard": _("hard bot"),
    }
    return kinds.get(level, _("bot"))


def label(player: Participant, standings: Standings) -> str:
    if player.bot:
        return worded(Label(player.name, level=player.level))
    return worded(standings.labels.get(player.id) or Label(player.name))


def rating(player: Player) -> str:
    return f"{player.rating}?" if player.provisional else str(player.rating)


def provisional(standings: Standings) -> list[str]:
    note = _("A rating with ? is provisional: it rests on fewer than {count} games.")
    marked = any(one.provisional for one in standings.players)
    return [note.format(count=PROVISIONAL_GAMES)] if marked else []


def night_title(current: bool) -> str:
    return _("Tonight") if current else _("The latest night")


def game_count(standings: Standings) -> str:
    return ngettext("{count} game", "{count} games", standings.games).format(count=standings.games)


def headings() -> list[str]:
    return [pgettext("column", "Rating"), pgettext("column", "Won"), pgettext("column", "Played")]


def nothing_yet() -> str:
    return _("No game has counted at this table yet.")


def notes(standings: Standings) -> list[str]:
    lines = provisional(standings)
    if standings.void:
        lines.append(
            _("Void games, which count for nothing: {count}.").format(count=standings.void)
        )
    if standings.cheats:
        cheats = all_of(label(one, standings) for one in standings.cheats)
        lines.append(_("Caught cheating: {players}.").format(players=cheats))
    if standings.walk_outs:
        left = (f"{worded(standings.labels[who])} {n}" for who, n in standings.walk_outs.items())
        lines.append(_("Games left unfinished: {players}.").format(players=", ".join(left)))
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
    parts.append([total if standings.games else nothing_yet(), *notes(standings)])
    return [line for part in parts for line in ("", *part)][1:]


def _duels(standings: Standings) -> Iterator[str]:
    for one, other in combinations(rivals(standings), 2):
        won, lost = standings.duel(one, other)
        if won or lost:
            yield f"{label(one, standings)} {won} : {lost} {label(other, standings)}"


def _table(title: str, players: Sequence[Player], standings: Standings) -> list[str]:
    from wcwidth import wcswidth

    rows = [[f"{title}:", *headings()]] + [
        [f"{place:>3}. {label(one, standings)}", rating(one), str(one.won), str(one.played)]
        for place, one in zip(places(players), players, strict=True)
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
            "place": place,
        }
        for place, one in zip(places(standings.players), standings.players, strict=True)
    ]
    return {"games": standings.games, "players": players}
