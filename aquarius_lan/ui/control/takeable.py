"""The seats that a screen offers to ask for. The laptop's `Node` judges each request again."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import takewhile

from aquarius_lan.fair.names import name_key
from aquarius_lan.net.api.status import Availability, GameStatus, OwnSeat, PlayerStatus, Status
from aquarius_lan.ui.snapshot import RUNNING, stage_of


def takeable(status: Status, seats: Sequence[OwnSeat], operator: bool) -> tuple[int, ...]:
    """For a screen whose people have no seat. `status` is the whole laptop's.

    Someone who has held a seat has seen its cards, and can only have that one back. A seat under
    the person's own name comes first.
    """
    game = status.game
    if game is None or stage_of(status) not in RUNNING or not (seats or operator):
        return ()
    name = seats[0].name if seats else status.watching_as or ""
    wanted = name_key(seats[0].seat.name if seats else name)
    elsewhere = [seat for seat, it in enumerate(game.players) if _is_open(it, wanted)]
    elsewhere.sort(key=lambda seat: name_key(game.players[seat].person) != wanted)
    held = _seats_held_by(game, name)
    found = (*elsewhere, *(() if operator else _own_bots(status, game, name)))
    return tuple(seat for seat in found if held <= {seat})


def _is_open(player: PlayerStatus, wanted: str) -> bool:
    if player.mine or player.presence is Availability.RESIGNED or not player.holding:
        return False
    moved_away = player.holding.moved and name_key(player.person) == wanted
    return player.bot or moved_away or player.presence is not Availability.HERE


def _own_bots(status: Status, game: GameStatus, name: str) -> list[int]:
    """Guests get these in the order of the queue, passing over those who have no page open."""
    free = [
        seat
        for seat, player in enumerate(game.players)
        if player.mine and player.bot and player.presence is Availability.HERE
    ]
    awake = {one.name for one in status.seats if one.guest and not one.asleep}
    ahead = takewhile(lambda other: other != name, status.waiting)
    rivals = sum(other in awake and not _seats_held_by(game, other) for other in ahead)
    return free if rivals < len(free) or _seats_held_by(game, name) else []


def _seats_held_by(game: GameStatus, name: str) -> set[int]:
    dealt = {seat for seat, player in enumerate(game.players) if player.name == name}
    return dealt | {change.seat for change in game.changes if change.name == name}
