"""Which screen holds which of this laptop's seats. A viewer's commands reach only its own."""

from __future__ import annotations

import secrets
from collections import Counter
from dataclasses import replace
from typing import Protocol

from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.fair.names import name_key
from aquarius_lan.net.api import commands
from aquarius_lan.net.api.codes import CommandError
from aquarius_lan.net.api.reception import seat_id_of
from aquarius_lan.net.api.status import Availability, OwnSeat, PlayerStatus
from aquarius_lan.ui.control.session import SessionLike
from aquarius_lan.ui.text.refusals import ScreenError

FIRST_SEAT = "0"
"""The id of whoever runs the program, also if they only watch."""
GUEST_BREAKS = 3
"""How many breaks one guest may call in a game. A laptop that calls too many can be voted out."""


class SeatUser(Protocol):
    seat_id: str | None
    """The id of a guest's seat. None for the operator, and for a screen that only watches."""

    @property
    def operator(self) -> bool: ...


class People(Protocol):
    """Keeps the lasting keys of those who share the operator's screen."""

    def sit_down(self, seat_id: str, name: str) -> bytes:
        """Returns that person's secret."""

    def rename(self, seat_id: str, name: str) -> None: ...

    def get_up(self, seat_id: str) -> None: ...


class ViewerSeats:
    def __init__(self, session: SessionLike, people: People | None) -> None:
        self._session = session
        self._people = people
        self._breaks: Counter[tuple[str, int | None]] = Counter()
        """How many breaks each guest has called, by game and seat."""

    def holds(self, user: SeatUser, player: PlayerStatus) -> bool:
        """Whether that seat of the game is this screen's.

        A person's seat is only ever that of the screen that brought them. So a seat whose person
        this laptop does not know is shown to nobody.
        """
        if player.mine and player.bot:
            return user.operator
        if player.mine and player.holding and not self._seats:
            # This laptop came to watch. It asked for the seat, or is named after it as an heir.
            holding = player.holding
            return user.operator and (holding.moved or holding.name == holding.laptop)
        return player.mine and any(one.player == player.name for one in self.seats_of(user))

    def is_guest(self, name: str) -> bool:
        return any(one.player == name and one.guest for one in self._seats)

    def seats_of(self, user: SeatUser) -> tuple[OwnSeat, ...]:
        if user.operator:
            return tuple(one for one in self._seats if not one.guest)
        return tuple(one for one in self._seats if one.guest and one.id == user.seat_id)

    def obey(self, user: SeatUser, command: commands.Command) -> bool:
        """Returns False for a command that is not about this laptop's people."""
        match command:
            case commands.AddSeat():
                self._add(user, command)
            case commands.ChangeSeat(seat_id, seat):
                self._check_free(seat.name, self._own(user, seat_id).id)
                self._session.command(command)
                if self._people:
                    self._people.rename(seat_id, seat.name)
            case commands.RenameWatcher(name):
                self._session.command(command)
                if self._people:
                    self._people.rename(FIRST_SEAT, name)
            case commands.RemoveSeat(seat_id):
                self._remove(self._own(user, seat_id))
            case commands.SitOut(seat_id) | commands.MarkAsleep(seat_id) | commands.Claim(seat_id):
                self._session.command(replace(command, id=self._own(user, seat_id).id))
            case commands.TakeSeat(id=seat_id) if self._seats or not user.operator:
                self._session.command(replace(command, id=self._own(user, seat_id).id))
            case commands.Ready() if not user.operator:
                self._own(user, None)
                held = tuple(one.id for one in self.seats_of(user))
                self._session.command(replace(command, ids=held))
            case commands.Say(text, None) if self.seats_of(user):
                self._session.command(commands.Say(text, id=self._own(user, None).id))
            case commands.Pause() if not user.operator:
                self._call_break(command)
            case commands.HandSeat(seat, None):
                self._go_home(command, seat)
            case _:
                return False
        return True

    @property
    def _seats(self) -> tuple[OwnSeat, ...]:
        return self._session.status().seats

    def _own(self, user: SeatUser, seat_id: str | None) -> OwnSeat:
        """None is the viewer's first."""
        held = self.seats_of(user)
        for one in held:
            if seat_id in (None, one.id):
                return one
        raise Refusal(ScreenError.NOT_YOUR_SEAT) if held else Refusal(CommandError.ONLY_WATCHING)

    def _check_free(self, name: str, seat_id: str) -> None:
        for one in self._seats:
            if one.id != seat_id and name_key(one.seat.name) == name_key(name):
                raise Refusal(ScreenError.NAME_TAKEN, name=name)

    def _add(self, user: SeatUser, wish: commands.AddSeat) -> None:
        """A secret always leads to the same seat."""
        guest, secret = not user.operator, wish.secret
        seat_id = seat_id_of(secret) if secret else secrets.token_hex(8)
        if guest and (wish.seat.bot or any(one.id != seat_id for one in self.seats_of(user))):
            raise Refusal(ScreenError.OPERATOR_ONLY)
        self._check_free(wish.seat.name, seat_id)
        people = None if guest or secret or wish.seat.bot else self._people
        if people:
            secret = people.sit_down(seat_id, wish.seat.name)
        try:
            self._session.command(replace(wish, id=seat_id, secret=secret, guest=guest))
        except Refusal:
            if people:
                people.get_up(seat_id)
            raise
        if guest:
            user.seat_id = seat_id

    def _call_break(self, command: commands.Pause) -> None:
        game = self._session.status().game
        caller = game.game_id if game else "", command.seat
        if self._breaks[caller] >= GUEST_BREAKS:
            raise Refusal(ScreenError.TOO_MANY_BREAKS, most=GUEST_BREAKS)
        self._session.command(command)
        self._breaks[caller] += 1

    def _remove(self, own: OwnSeat) -> None:
        status = self._session.status()
        players = status.game.players if status.game and not status.lobby else ()
        if any(it.name == own.player and it.presence != Availability.RESIGNED for it in players):
            raise Refusal(CommandError.NOT_IN_LOBBY)
        self._session.command(commands.RemoveSeat(own.id))
        if self._people:
            self._people.get_up(own.id)

    def _go_home(self, command: commands.HandSeat, seat: int) -> None:
        """Whoever leaves a game is not dealt into the next."""
        game = self._session.status().game
        name = game.players[seat].name if game else None
        leavers = [one for one in self._seats if name and one.player == name]
        self._session.command(command)
        for one in leavers:
            self._session.command(commands.SitOut(one.id))
