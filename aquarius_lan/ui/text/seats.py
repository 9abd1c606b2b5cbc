"""Who holds a seat from which turn, which seats share a laptop, and who chose a move."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any

from aquarius_lan.fair.audit.findings import Report
from aquarius_lan.fair.codes import NoLeave
from aquarius_lan.fair.log.match import By
from aquarius_lan.fair.log.roster import Holding, shared_laptops
from aquarius_lan.net.api.status import GameStatus
from aquarius_lan.ui.i18n import N_, _, ngettext
from aquarius_lan.ui.text.phrases import all_of, clean

SeatRemarks = Mapping[int, Sequence[str]]
"""Sentences by turn. Turn 0 is the deal."""

_BY = {
    By.CLOCK: N_("Time was up, so a bot chose."),
    By.STAND_IN: N_("A stand-in bot chose."),
}
# Each as it is told in the game, and then in its verdict.
_PERSON = (
    N_("From turn {number}, {holder} holds the seat of {player}."),
    N_("From turn {number}, {holder} held the seat of {player}."),
)
_OWN = (
    N_("From turn {number}, {holder} plays again."),
    N_("From turn {number}, {holder} played again."),
)
_BOT = (
    N_("From turn {number}, a bot on the laptop of {holder} holds the seat of {player}."),
    N_("From turn {number}, a bot on the laptop of {holder} held the seat of {player}."),
)
_MOVED = (
    N_("From turn {number}, {holder} plays on the laptop of {laptop}."),
    N_("From turn {number}, {holder} played on the laptop of {laptop}."),
)
_SHARED = (
    N_("The laptop of {laptop} holds the cards of {players}."),
    N_("The laptop of {laptop} held the cards of {players}."),
)


def chosen_by(by: By) -> str:
    return _(_BY[by])


def change(holding: Holding, past: bool = False) -> str:
    if holding.moved:
        return _(_MOVED[past]).format(
            number=holding.turn, holder=_holder(holding), laptop=clean(holding.laptop)
        )
    wording = _OWN if holding.name == holding.player else _PERSON if holding.name else _BOT
    return _(wording[past]).format(
        number=holding.turn,
        holder=clean(holding.name or holding.laptop),
        player=clean(holding.player),
    )


def held_by(players: Iterable[str], holdings: Iterable[Holding]) -> list[str]:
    """What to call whoever held each of these seats last. `holdings` come oldest first."""
    latest = {holding.player: holding for holding in holdings}
    return [_holder(latest[player]) if player in latest else player for player in players]


def _holder(holding: Holding) -> str:
    player = clean(holding.player)
    if holding.stand_in:
        return _("{player}'s stand-in").format(player=player)
    if holding.name and holding.name != holding.player:
        return _("{holder} (in {player}'s seat)").format(holder=clean(holding.name), player=player)
    return player


def _sharing(laptop: str, players: Iterable[str], past: bool = False) -> str:
    return _(_SHARED[past]).format(laptop=clean(laptop), players=all_of(map(clean, players)))


def tellings(game: GameStatus) -> list[Callable[[], str]]:
    """What words each change so far, and who shares a laptop now, unless everybody does."""
    holdings = [player.holding for player in game.players if player.holding]
    several = len({holding.laptop for holding in holdings}) > 1
    return [
        *(partial(change, holding) for holding in game.changes),
        *(partial(_sharing, *seats) for seats in shared_laptops(holdings).items() if several),
    ]


def of_game(game: GameStatus) -> list[str]:
    return [words() for words in tellings(game)]


def of_report(report: Report) -> list[str]:
    """Each change, and the seats that ever shared a laptop, unless there was only one."""
    if report.agreement is None:
        return []
    shared = report.shared if len(report.peers) > 1 else {}
    return [
        *(change(holding, past=True) for holding in report.holdings[len(report.players) :]),
        *(_sharing(*seats, past=True) for seats in shared.items()),
    ]


def by_turn(report: Report) -> SeatRemarks:
    """For a replay. A seat that changed hands after the last move is told with that move."""
    notes: defaultdict[int, list[str]] = defaultdict(list)
    if report.agreement is not None:
        dealt, last = len(report.players), len(report.played.history) if report.played else 0
        notes[0] += [_sharing(*seats) for seats in shared_laptops(report.holdings[:dealt]).items()]
        for number, by in report.moved_by.items():
            notes[number].append(chosen_by(by))
        for holding in report.holdings[dealt:]:
            notes[min(holding.turn, last)].append(change(holding))
    for player, number in report.resigned.items():
        notes[number].append(_("{player} has resigned.").format(player=clean(player)))
    return dict(notes)


def quit_warning(no_leave: NoLeave | None, watchers: Sequence[str]) -> str:
    """Where `quit` would stop the others: that, and each way to go that would not."""
    lines = [_("The others cannot go on without you.")]
    if no_leave is None:
        lines.append(_('With "leave", a bot plays on for you.'))
    if no_leave not in (NoLeave.OLD_GAME, NoLeave.NOT_PLAYING) and watchers:
        text = _('With "leave {player}", that watcher takes your place.')
        lines.append(text.format(player=clean(watchers[0])))
    return " ".join(lines)


def stranded(guests: Sequence[str]) -> str:
    """Where `quit` would take the table away from this laptop's guests."""
    return ngettext(
        "{players} plays through this laptop, and will be stranded until you start it again.",
        "{players} play through this laptop, and will be stranded until you start it again.",
        len(guests),
    ).format(players=all_of(map(clean, guests)))


def to_json(holding: Holding) -> dict[str, Any]:
    return {
        "player": holding.player,
        "holder": holding.name,
        "laptop": holding.laptop,
        "turn": holding.turn,
    }
