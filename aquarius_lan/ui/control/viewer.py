"""One screen's way to the table. Secrecy between the people of one laptop is enforced here."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Iterator, Reversible
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING, assert_never

from aquarius_lan import bots
from aquarius_lan.engine.moves import Move
from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.net.api import commands, events
from aquarius_lan.net.api.codes import CommandError
from aquarius_lan.net.api.status import GameStatus, LobbyStatus, Status, WaitReason
from aquarius_lan.ui.control import leaving, visibility
from aquarius_lan.ui.control.autoplay import must_pass
from aquarius_lan.ui.control.autoplay_options import AutoplayOptions, new_bot
from aquarius_lan.ui.control.handover import Cards, HandOver, UnseenGoals
from aquarius_lan.ui.control.history import LogLine
from aquarius_lan.ui.errors import Failure
from aquarius_lan.ui.i18n import speaking
from aquarius_lan.ui.parsing.notation import write_move
from aquarius_lan.ui.parsing.parser import AddBot, Ask, Give, Invite, parse
from aquarius_lan.ui.snapshot import Snapshot, player_names
from aquarius_lan.ui.text import hints
from aquarius_lan.ui.text import seats as seat_words
from aquarius_lan.ui.text.phrases import short_id
from aquarius_lan.ui.text.refusals import ScreenError

if TYPE_CHECKING:
    from aquarius_lan.ui.control.hub import Hub


@dataclass(frozen=True)
class WordedHint:
    """A hint. All of it can give the goal away."""

    move: Move
    line: str
    """What to type for it."""
    text: str


class Viewer:
    """`Hub.viewer` makes one. Whatever it refuses raises `Refusal`, and changes nothing.

    It calls its listeners, and words its answers, in its own `language`. A front end that words
    anything else does so inside `speaking(viewer.language)`.
    """

    def __init__(
        self, hub: Hub, language: str, operator: bool, hands_over: bool, seat_id: str | None
    ) -> None:
        self.seat_id = seat_id
        self.language = language
        self.operator = operator
        """Only the person at the laptop can end the program, write a file or cast its vote."""
        self.listeners: list[Callable[[events.Event], None]] = []
        """Each is told of every event, as far as this viewer may see it, and not yet worded."""
        self.on_change: Callable[[], None] | None = None
        """Called whenever there may be something new to draw."""
        self._hub = hub
        self._hand_over = HandOver(hands_over)
        self._goals = UnseenGoals()
        self._warned: commands.Command | None = None
        """What the last line asked for, if it must be typed again."""

    # What it shows.

    @property
    def log(self) -> Reversible[LogLine]:
        log = self._hub.log
        return log if self.operator else [line for line in log if line.for_guests]

    @property
    def autoplay_options(self) -> AutoplayOptions:
        return self._hub.autoplay_options

    def snapshot(self) -> Snapshot:
        return self._snapshot(self._hub.status)

    def player_names(self) -> tuple[str, ...]:
        """As of `snapshot`, which takes longer."""
        return player_names(self._hub.status)

    def must_pass(self, seat: int) -> bool:
        """Whether a seat of this viewer's has no legal play. The whole table is about to see so."""
        game = self._hub.status.game
        return game is not None and seat in self._people(game) and must_pass(game.views[seat])

    def _snapshot(self, status: Status) -> Snapshot:
        hub, game = self._hub, status.game
        lobby = self._lobby(status.lobby) if status.lobby else None
        people, seats = self._people(game), hub.viewer_seats.seats_of(self)
        turn = game.public.turn if game and game.public else 0
        seat, cards = self._hand_over.state(people, turn)
        showing = seat if cards is Cards.OPEN else None
        visible = None
        if game:
            leave = leaving.outlook(game, seat, self.operator)
            visible = visibility.game_for(game, self._held(game), showing, leave)
        return Snapshot(
            table=status.table,
            lobby=lobby,
            game=visible,
            watchers=status.watchers,
            watching_as=status.watching_as if self.operator else None,
            seats=seats,
            waiting=status.waiting,
            people=people,
            seat=seat,
            awaited=cards is Cards.AWAITED and not (game and (game.ending or game.report)),
            goal_news=None if showing is None else self._goals.news.get(showing),
            move_pending=game is not None and _move_pending(game),
            leaving=hub.leaving,
            address=hub.address,
            join_addresses=hub.join_addresses,
            web=hub.invitations.link,
            takeable=() if self.operator or people else leaving.takeable(status, seats),
            guests=tuple(one.name for one in status.seats if one.guest and self.operator),
            levels={one.name: one.level for one in seats if lobby and one.level},
            night=status.night,
            standings=status.standings,
            judged=visibility.verdict_for(hub.judged, self.operator) if hub.judged else None,
        )

    def _lobby(self, lobby: LobbyStatus) -> LobbyStatus:
        return visibility.lobby_for(
            lobby, [one.id for one in self._hub.viewer_seats.seats_of(self)]
        )

    def _held(self, game: GameStatus) -> list[int]:
        holds = self._hub.viewer_seats.holds
        return [seat for seat, p in enumerate(game.players) if holds(self, p)]

    def _people(self, game: GameStatus | None) -> tuple[int, ...]:
        if game is None or game.public is None:
            return ()
        holds, players = self._hub.viewer_seats.holds, game.players
        return tuple(seat for seat in leaving.people_of(game) if holds(self, players[seat]))

    # What it does.

    async def run(self) -> None:
        """Runs the table until the peer closes. Raises the `Refusal` of one that cannot start."""
        self._check_operator()
        await self._hub.run()

    def take_over(self) -> None:
        """The awaited person says that the laptop is in front of them."""
        snapshot = self.snapshot()
        if snapshot.awaited and snapshot.seat is not None:
            self._hand_over.open(snapshot.seat)

    def saw_goal(self) -> None:
        """The person whose cards are showing has been shown their goal, or told of its change."""
        if (view := self.snapshot().view) and view.seat is not None:
            self._goals.news.pop(view.seat, None)

    def submit(self, line: str, sure: bool = False) -> Ask | None:
        """Carry out a typed line, or hand back what only the front end can show.

        Unless `sure`, a line must be typed twice if it stops the game, or could hit another person.
        """
        warned, self._warned, snapshot = self._warned, None, self.snapshot()
        request = parse(line, snapshot)
        if request is None or isinstance(request, Ask):
            return request
        if isinstance(request, Invite | Give):
            self._invite(request)
            return None
        if isinstance(request, AddBot):
            self._add_bot(request.level or self.autoplay_options.level)
            return None
        with self._hiding_paths():
            command = self._allowed(request, snapshot)
            if not sure and command != warned and (warning := self._warning(command, snapshot)):
                self._warned = command
                raise warning
            self._hub.command(self, command)
        return None

    def _warning(self, command: commands.Command, snapshot: Snapshot) -> Refusal | None:
        if isinstance(command, commands.Quit) and self.quit_warning():
            return Refusal(ScreenError.QUIT_STOPS_GAME, warning=self.quit_warning)
        return leaving.warning(command, snapshot)

    def successors(self) -> tuple[str, ...]:
        """The watchers that `leave NAME` could hand this laptop's place to."""
        status = self._hub.status
        alone = self.operator and status.game and len(leaving.people_of(status.game)) == 1
        return status.successors if alone and self.snapshot().people else ()

    def command(self, command: commands.Command) -> None:
        snapshot = self.snapshot()
        with self._hiding_paths():
            self._hub.command(self, self._allowed(command, snapshot))

    def quit_stops_game(self) -> bool:
        """Whether it would for the players at other laptops."""
        game = self._hub.status.game
        if game is None or not self.operator:
            return False
        return game.quit_stops_game and not all(player.mine for player in game.players)

    def quit_warning(self) -> str:
        """Whom `quit` would stop, and the ways to go that would not. Empty if it stops nobody."""
        snapshot, warnings = self.snapshot(), []
        if snapshot.guests:
            warnings.append(seat_words.stranded(snapshot.guests))
        if snapshot.game and self.quit_stops_game():
            warnings.append(seat_words.quit_warning(snapshot.game.leave.refusal, self.successors()))
        return " ".join(warnings)

    def quit(self) -> None:
        """Leave without asking. The game can be resumed."""
        self.command(commands.Quit())

    async def hint(self) -> WordedHint:
        """Tells the table, then thinks. Only on the turn of the person at the keyboard."""
        snapshot = self.snapshot()
        players = player_names(snapshot)
        view = snapshot.turn_view()
        self.command(commands.TookHint(view.turn))
        hint = await asyncio.to_thread(bots.hint, view, Random())
        with speaking(self.language):
            text = hints.hint(hint, view, players)
        return WordedHint(hint.move, write_move(hint.move, view, players), text)

    async def export(self, file: str = "") -> str:
        """Write the latest game's page. Returns where, in a sentence."""
        from aquarius_lan.ui.web.export.writing import write_page

        self._check_operator()
        if self._hub.judged is None:
            raise Refusal(ScreenError.NO_FINISHED_GAME)
        report = self._hub.judged.report
        path = Path(file.strip("\"'") or f"aquarius-{short_id(report.game or '')}.html")
        try:
            with speaking(self.language):
                return await asyncio.to_thread(write_page, report, path)
        except Failure as failure:
            raise Refusal(ScreenError.NOT_EXPORTED, reason=str(failure)) from failure

    def record(self) -> bytes | None:
        """The latest game's, if it was saved. Reading it blocks."""
        judged = self._hub.judged
        with suppress(OSError):
            return judged.record.read_bytes() if judged and judged.record else None
        return None

    def take_seat(self, seat: int, secret: bytes) -> None:
        """A guest takes over from a bot, once the operator has agreed. `secret` is their key's."""
        snapshot = self.snapshot()
        if seat not in snapshot.takeable:
            raise Refusal(ScreenError.NOT_TAKEABLE)
        with self._hiding_paths():
            self._hub.command(self, commands.HandSeat(seat, snapshot.seats[0].name, secret))

    def _invite(self, request: Invite | Give) -> None:
        self._check_operator()
        site = self._hub.invitations.site()
        if isinstance(request, Invite):
            site.invite(request.on)
        else:
            site.give(request.name)

    @contextmanager
    def _hiding_paths(self) -> Iterator[None]:
        """A guest is not told the names of the laptop's files."""
        try:
            yield
        except Refusal as refused:
            if "path" in refused.details and not self.operator:
                raise Refusal(ScreenError.LAPTOP_TROUBLE) from None
            raise

    def _add_bot(self, level: str) -> None:
        self._check_operator()
        status = self._hub.status
        others = [player.name for player in status.lobby.players] if status.lobby else []
        bot = new_bot([*(one.seat.name for one in status.seats), *others])
        self.command(commands.AddSeat(bot, level=level))

    def _allowed(self, command: commands.Command, snapshot: Snapshot) -> commands.Command:
        """The command as this viewer may give it. What is not listed takes the operator."""
        match command:
            case commands.Play(seat) | commands.TookHint(seat):
                if snapshot.seat_view().seat != seat:
                    raise Refusal(ScreenError.NOT_YOUR_SEAT)
                if isinstance(command, commands.Play) and not snapshot.plays_by_hand(seat):
                    raise Refusal(ScreenError.BOT_PLAYS_SEAT)
            case commands.Say(text, seat) if seat not in snapshot.people:
                # With no seat, the peer would speak under the name of the laptop's first player.
                named = self.operator or snapshot.seats
                return commands.Say(text, None if named else _guest_seat(snapshot))
            case commands.Say() | commands.Ready():
                pass
            case commands.Pause() | commands.Nudge():
                caller = snapshot.seat if self.operator else _guest_seat(snapshot)
                return replace(command, seat=caller)
            case commands.Resume() if not self.operator:
                _guest_seat(snapshot)
            case commands.Leave():
                status, seat_left = self._hub.status, snapshot.seat
                return leaving.command_for(command, status, seat_left, self.operator)
            case commands.Resign(seat) | commands.Attend(seat) | commands.HandSeat(seat, None):
                if seat not in snapshot.people:
                    raise Refusal(ScreenError.NOT_YOUR_SEAT)
            case _ if isinstance(command, commands.SeatCommand):
                pass  # `ViewerSeats` keeps it to this viewer's seats.
            case _:
                self._check_operator()
        return command

    def _check_operator(self) -> None:
        if not self.operator:
            raise Refusal(ScreenError.OPERATOR_ONLY)

    # What the table tells it.

    def hear(self, event: events.Event, status: Status) -> None:
        self._hand_over.hear(event, self._people(status.game))
        self._goals.hear(event)
        if not (self.operator or visibility.for_guests(event)):
            return
        visible = self._visible(event, status)
        with speaking(self.language):
            for listener in self.listeners:
                listener(visible)

    def changed(self) -> None:
        if self.on_change:
            with speaking(self.language):
                self.on_change()

    def _visible(self, event: events.Event, status: Status) -> events.Event:
        match event:
            case events.LobbyChanged(lobby):
                return events.LobbyChanged(self._lobby(lobby))
            case events.TurnBegan(mine=False):
                return visibility.game_event_for(event, None)
            case events.Started() | events.TurnBegan():
                return visibility.game_event_for(event, self._snapshot(status).game)
            case events.SeatChanged(holding, mine):
                held = mine and bool(status.game and holding.seat in self._held(status.game))
                return events.SeatChanged(holding, held)
            case events.Judged():
                return visibility.verdict_for(event, self.operator)
            case (
                events.Moved()
                | events.Nudged()
                | events.HostChanged()
                | events.WentAway()
                | events.CameBack()
                | events.Paused()
                | events.Resumed()
                | events.Chatted()
                | events.Ended()
                | events.Notice()
                | events.Closed()
            ):
                return event
            case _:
                assert_never(event)


def _guest_seat(snapshot: Snapshot) -> int:
    """A guest who has resigned still speaks under that seat's name."""
    if snapshot.seat is not None:
        return snapshot.seat
    game = snapshot.game
    for seat, player in enumerate(game.players if game and game.public else ()):
        if player.mine and not player.bot:
            return seat
    raise Refusal(CommandError.ONLY_WATCHING if game else CommandError.NO_GAME)


def _move_pending(game: GameStatus) -> bool:
    sent = game.to_play is None and any(view.can_move for view in game.views.values())
    return sent and game.waiting.what is WaitReason.MOVE
