"""What `leave` means for one screen. It ends the program only if no other person plays on it."""

from __future__ import annotations

from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.fair.codes import NoLeave
from aquarius_lan.net.api import commands
from aquarius_lan.net.api.status import Availability, GameStatus, LeaveStatus, Status
from aquarius_lan.ui.snapshot import RUNNING, Snapshot, stage_of
from aquarius_lan.ui.text.refusals import ScreenError


def people_of(game: GameStatus) -> list[int]:
    """The seats that are `mine`, and that a person still plays."""
    return [
        seat
        for seat, player in enumerate(game.players)
        if player.mine and not player.bot and player.presence is not Availability.RESIGNED
    ]


def others_stay(status: Status, seat: int | None, operator: bool) -> bool:
    """Whether the program must go on for other people. Guests can go to another laptop instead."""
    if not operator or status.game is None:
        return not operator
    players, guests = status.game.players, {one.player for one in status.seats if one.guest}
    if not status.carrying.possible and not all(player.mine for player in players):
        guests = set()  # The game needs this laptop for its guests, and a bot plays on for `seat`.
    return any(at != seat and players[at].name not in guests for at in people_of(status.game))


def outlook(status: Status, game: GameStatus, seat: int | None, operator: bool) -> LeaveStatus:
    """For the person in `seat`. `status` and its `game` are the whole laptop's."""
    if game.leave.refusal in (NoLeave.OLD_GAME, NoLeave.NOT_PLAYING):
        return game.leave
    if not others_stay(status, seat, operator):
        return game.leave
    return LeaveStatus(NoLeave.NOT_YOUR_SEAT if seat is None else None)


def command_for(
    leave: commands.Leave, status: Status, seat: int | None, operator: bool
) -> commands.Command:
    """Return the command for the person in `seat`. `status` is the whole laptop's."""
    game, lobby = status.game, status.lobby
    with_guests = commands.Leave(leave.watcher, guests=True) if status.carrying.possible else None
    if game is None or stage_of(status) not in RUNNING:
        if leave.watcher is not None or not (operator or lobby):
            raise Refusal(NoLeave.NOT_PLAYING)
        if not operator:
            return commands.RemoveSeat()
        own = sum(not (one.seat.bot or one.guest) for one in status.seats)
        if (own or (len(people_of(game)) if game else 0)) > 1:
            raise Refusal(ScreenError.OTHERS_PLAY_HERE)
        return with_guests or commands.Quit()
    if others_stay(status, seat, operator):
        if seat is None and operator:
            raise Refusal(ScreenError.OTHERS_PLAY_HERE)
        if seat is None:
            return commands.RemoveSeat()  # A guest who waits gives up their position in the queue.
        if leave.watcher is not None:
            raise Refusal(ScreenError.SEAT_STAYS_HERE)
        return commands.HandSeat(seat)
    if with_guests:
        return with_guests
    mine = [player.mine for player in game.players]
    # A watcher has no peer to hand on, and the last laptop has nobody to play on for.
    if leave.watcher is None and (all(mine) or not any(mine)):
        return commands.Quit()
    if any(at != seat for at in people_of(game)):
        raise Refusal(ScreenError.SEAT_STAYS_HERE)
    return leave


def stranding(command: commands.Command, snapshot: Snapshot) -> Refusal | None:
    """The warning for a `leave` that ends the program although its guests have nowhere to go."""
    ends = isinstance(command, commands.Quit | commands.Leave)
    if ends and snapshot.guests and not (isinstance(command, commands.Leave) and command.guests):
        return Refusal(ScreenError.LEAVE_STOPS_GUESTS, players=snapshot.guests)
    return None


def warning(command: commands.Command, snapshot: Snapshot) -> Refusal | None:
    """Why a typed line that cannot be taken back must be typed again, if it must."""
    game = snapshot.game
    match command:
        case commands.Leave(None) if game and game.leave.closes:
            return Refusal(ScreenError.LEAVE_SHUTS_OUT, players=game.leave.closes)
        case commands.HandSeat(seat) if game and snapshot.shared:
            return Refusal(ScreenError.WHO_LEAVES, player=game.players[seat].person)
        case commands.Resign(seat) if game and snapshot.shared:
            return Refusal(ScreenError.WHO_RESIGNS, player=game.players[seat].person)
    return None
