"""What a running program has once, however many screens show it."""

from __future__ import annotations

from collections import deque
from functools import cached_property
from typing import TYPE_CHECKING, Protocol

from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.net.api import commands, events
from aquarius_lan.net.api.codes import NoticeCode
from aquarius_lan.net.api.status import Status
from aquarius_lan.ui.control.autoplay import Autoplay
from aquarius_lan.ui.control.autoplay_options import AutoplayOptions
from aquarius_lan.ui.control.history import LOG_LINES, LogLine
from aquarius_lan.ui.control.invitations import Invitations
from aquarius_lan.ui.control.session import Connect
from aquarius_lan.ui.control.tasks import until_first
from aquarius_lan.ui.control.viewer_seats import People, SeatUser, ViewerSeats
from aquarius_lan.ui.snapshot import player_names
from aquarius_lan.ui.text import seats as seat_words
from aquarius_lan.ui.text.events import telling

if TYPE_CHECKING:
    from aquarius_lan.ui.control.reviews import Reviews


class Attached(Protocol):
    """What the hub knows of a viewer."""

    def hear(self, event: events.Event, status: Status) -> None: ...

    def changed(self) -> None: ...


class Hub:
    """It knows every secret of this laptop's seats, so a front end gets a viewer and never this."""

    def __init__(
        self, connect: Connect, autoplay_options: AutoplayOptions, people: People | None = None
    ) -> None:
        self.log: deque[LogLine] = deque(maxlen=LOG_LINES)
        self.judged: events.Judged | None = None
        """The latest game's verdict and record, once it has them."""
        self.error: Refusal | None = None
        """Why the session closed, if the player did not ask it to."""
        self.leaving = False
        """Whether this laptop hands its peer on, or has."""
        self.next_table: str | None = None
        """The table that the operator has chosen with `go`, on any of their screens."""
        self.autoplay_options = autoplay_options
        self._session = connect(self._hear)
        self._session.on_change = self._changed
        self.viewer_seats = ViewerSeats(self._session, people)
        self.bots = Autoplay(self._session, autoplay_options, self.viewer_seats.is_guest)
        self.invitations = Invitations()
        self._viewers: list[Attached] = []
        self._quitting = False

    def attach(self, viewer: Attached) -> None:
        """Each new viewer calls this, and is then told of every event."""
        self._viewers.append(viewer)

    def close(self, viewer: Attached) -> None:
        """Tell a screen no more. A guest's seat stays hidden from all the other screens."""
        self._viewers.remove(viewer)

    @cached_property
    def reviews(self) -> Reviews:
        from aquarius_lan.ui.control.reviews import Reviews  # Only the end of a game needs it.

        return Reviews()

    @property
    def status(self) -> Status:
        return self._session.status()

    @property
    def address(self) -> str | None:
        return self._session.address

    @property
    def join_addresses(self) -> tuple[str, ...] | None:
        return self._session.join_addresses

    async def run(self) -> None:
        """Run until the session closes. Raises the `Refusal` of one that cannot start."""
        await until_first(self._session.run(), self.bots.run(), self.invitations.run())

    def command(self, viewer: SeatUser, command: commands.Command) -> None:
        """The viewer has checked that it may. Raises a `Refusal`."""
        if isinstance(command, commands.Quit):
            self._quit()
            return
        if isinstance(command, commands.Remove) and (guest := self._guest_named(command.player)):
            self.invitations.sent_away(guest)
            command = commands.RemoveSeat(guest)
            self._session.command(command)
        elif not self.viewer_seats.obey(viewer, command):
            self._session.command(command)
        self.leaving |= isinstance(command, commands.Leave)
        if name := self._renamed_watcher(command):
            self.tell(events.Notice(NoticeCode.WATCHER_CAME, {"player": name}))
        self._changed()

    def _guest_named(self, name: str) -> str | None:
        """The id of that guest's seat."""
        return next((one.id for one in self.status.seats if one.guest and one.name == name), None)

    def _renamed_watcher(self, command: commands.Command) -> str | None:
        """The name that the table now knows them by. A lobby would show it by itself."""
        if isinstance(command, commands.RenameWatcher):
            return self.status.watching_as
        if isinstance(command, commands.ChangeSeat) and not self.status.lobby:
            return next((one.name for one in self.status.seats if one.id == command.id), None)
        return None

    def tell(self, notice: events.Notice) -> None:
        """Pass on news that does not come from the session."""
        self._pass_on(notice, self.status)

    def _quit(self) -> None:
        if not self._quitting:
            self._quitting = True
            self._session.command(commands.Quit())

    def _hear(self, event: events.Event) -> None:
        self._start_invitations()
        status = self.status
        match event:
            case events.LobbyChanged(lobby):
                self.bots.seated(lobby)
            case events.Started():
                self.judged = None
            case events.Judged():
                self.judged = event
                # The game has ended before our peer was handed on. Guests must still move first.
                if self.leaving and not any(one.guest for one in status.seats):
                    self._quit()
            case events.Notice(code) if code is NoticeCode.NOT_LEFT:
                self.leaving = False
            case events.Closed(error):
                self.error, self._quitting = error, True
        self._pass_on(event, status)

    def _pass_on(self, event: events.Event, status: Status) -> None:
        in_lobby = status.lobby and isinstance(event, events.Chatted | events.Notice)
        game = None if in_lobby else status.game.game_id if status.game else ""
        if words := telling(event, player_names(status), status.game):
            self.log.append(LogLine(words, type(event), event, game))
        if isinstance(event, events.Started) and status.game:
            tellings = seat_words.tellings(status.game)
            self.log.extend(LogLine(words, events.SeatChanged, game=game) for words in tellings)
        for viewer in tuple(self._viewers):
            viewer.hear(event, status)
        self._changed()

    def _start_invitations(self) -> None:
        """Before any screen is told of the table, so that its first sight of it has the link."""
        if self.status.lobby or self.status.game:
            self.invitations.start()

    def _changed(self) -> None:
        self._start_invitations()
        self.invitations.follow(self.status.carrying)
        self.bots.wake()
        for viewer in tuple(self._viewers):
            viewer.changed()
