"""What one screen is shown. Secrecy between the people of one laptop is enforced here."""

from __future__ import annotations

from collections.abc import Callable, Reversible, Sequence
from dataclasses import replace
from typing import assert_never

from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.fair.names import name_key
from aquarius_lan.net.api import events
from aquarius_lan.net.api.status import GameStatus, LobbyStatus, Status, WaitReason
from aquarius_lan.ui.control import leaving, visibility
from aquarius_lan.ui.control.autoplay import must_pass
from aquarius_lan.ui.control.autoplay_options import AutoplayOptions
from aquarius_lan.ui.control.handover import Cards, HandOver, UnseenGoals
from aquarius_lan.ui.control.history import LogLine
from aquarius_lan.ui.control.hub import Hub
from aquarius_lan.ui.control.takeable import takeable
from aquarius_lan.ui.i18n import language as current_language
from aquarius_lan.ui.i18n import speaking
from aquarius_lan.ui.snapshot import Snapshot, Stage, people_names, player_names, stage_of
from aquarius_lan.ui.text.refusals import ScreenError
from aquarius_lan.ui.verbs.catalogue import offers_of


class Sight:
    """The half of a `Viewer` that only looks.

    It calls its listeners, and words its answers, in its own `language`. A front end that words
    anything else does so inside `speaking(viewer.language)`.
    """

    def __init__(
        self,
        hub: Hub,
        seat_id: str | None = None,
        language: str | None = None,
        *,
        operator: bool = False,
        hands_over: bool = True,
        outsider: bool = False,
        keeps_score: bool = False,
    ) -> None:
        """The operator's screen holds the seats of this laptop that are not guests'.

        A guest's screen holds the seat with `seat_id`, or the one that it adds later. Until then
        it only watches. Without `hands_over`, a shared screen covers no cards between its people.

        An `outsider` is a screen that anyone with the invitation can open. It is shown the game
        that it has seen running, and nothing else of the past until its guest is in the group.
        One that `keeps_score` is also shown tonight's score, once that game has ended.
        """
        self.seat_id = seat_id
        self.language = language or current_language()
        self.operator = operator
        """Only the person at the laptop can end the program, write a file or cast its vote."""
        self.listeners: list[Callable[[events.Event], None]] = []
        """Each is told of every event, as far as this viewer may see it, and not yet worded."""
        self.on_change: Callable[[], None] | None = None
        """Called whenever there may be something new to draw."""
        self.open_tables: Callable[[], Sequence[str]] = tuple
        """Names the open tables on the network. A front end that looks for them sets this."""
        self._hub = hub
        self._outsider = outsider
        self._keeps_score = keeps_score
        self._watched: str | None = None
        """The id of the latest game that an outsider has seen before its end."""
        self._hand_over = HandOver(hands_over)
        self._goals = UnseenGoals()
        self._goal_wishes: dict[str, bool] = {}
        """By a person's name, whether they have asked to keep their goal in view, or not to."""
        hub.attach(self)

    @property
    def log(self) -> Reversible[LogLine]:
        log = self._hub.log
        if self.operator:
            return log
        if self._knows_past(self._hub.status):
            return [line for line in log if line.for_guests]
        return [line for line in log if line.for_outsiders and line.game in (None, self._watched)]

    @property
    def autoplay_options(self) -> AutoplayOptions:
        return self._hub.autoplay_options

    def snapshot(self) -> Snapshot:
        return self._snapshot(self._hub.status)

    @property
    def has_seat(self) -> bool:
        """Whether `snapshot`, which takes longer, would list any."""
        return bool(self._hub.viewer_seats.seats_of(self))

    def player_names(self) -> tuple[str, ...]:
        """As of `snapshot`, which takes longer."""
        return player_names(self._hub.status)

    def must_pass(self, seat: int) -> bool:
        """Whether a seat of this viewer's has no legal play. The whole table is about to see so."""
        game = self._hub.status.game
        return game is not None and seat in self._people(game) and must_pass(game.views[seat])

    def _knows_past(self, status: Status) -> bool:
        """Whether this screen may be shown the score, and games that it did not watch."""
        if not self._outsider:
            return True
        if status.game and stage_of(status) is not Stage.END:
            self._watched = status.game.game_id
        return any(one.member for one in self._hub.viewer_seats.seats_of(self))

    def _snapshot(self, status: Status) -> Snapshot:
        hub, judged = self._hub, self._hub.judged
        if not self._knows_past(status):
            night, status = status.night, visibility.for_outsider(status, self._watched)
            if self._keeps_score and stage_of(status) is Stage.END:
                status = replace(status, night=night)
            judged = judged if judged and judged.report.game == self._watched else None
        game = status.game
        lobby = self._lobby(status.lobby) if status.lobby else None
        people, seats = self._people(game), hub.viewer_seats.seats_of(self)
        turn = game.public.turn if game and game.public else 0
        seat, cards = self._hand_over.state(people, turn)
        showing = seat if cards is Cards.OPEN else None
        visible = None
        if game:
            leave = leaving.outlook(status, game, seat, self.operator)
            askers = {one.id for one in seats} if seats or not self.operator else {None}
            visible = visibility.game_for(game, self._held(game), showing, leave, askers)
        asking = visible is not None and any(request.mine for request in visible.requests)
        players = game.players if game else ()
        stops_game = game is not None and game.quit_stops_game
        # Only a laptop on which no other person plays can be handed on to a watcher.
        alone = people and not leaving.others_stay(status, seat, self.operator)
        return Snapshot(
            table=status.table,
            lobby=lobby,
            game=visible,
            watchers=status.watchers,
            watching_as=status.watching_as if self.operator else None,
            seats=seats,
            waiting=status.waiting,
            successors=status.successors if alone else (),
            offering=offers_of,
            operator=self.operator,
            votes=self.operator and game is not None and game.votes,
            needed=self.operator and stops_game and not all(one.mine for one in players),
            elsewhere=self._elsewhere(status),
            people=people,
            seat=seat,
            awaited=cards is Cards.AWAITED and stage_of(status) is not Stage.END,
            goal_news=None if showing is None else self._goals.news.get(showing),
            goal_in_view=showing is not None and self._keeps_goal(game, showing),
            move_pending=game is not None and _move_pending(game),
            leaving=hub.leaving,
            address=hub.address,
            join_addresses=hub.join_addresses,
            web=hub.invitations.link,
            other_hosts=hub.invitations.other_hosts if self.operator else (),
            takeable=() if people or asking else takeable(status, seats, self.operator),
            guests=tuple(one.name for one in status.seats if one.guest and self.operator),
            group=status.group,
            night=status.night,
            standings=status.standings,
            judged=visibility.verdict_for(judged, self.operator) if judged else None,
        )

    def _elsewhere(self, status: Status) -> tuple[str, ...]:
        tables = self.open_tables() if status.lobby else ()
        return tuple(name for name in tables if name_key(name) != name_key(status.table))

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

    def _keeps_goal(self, game: GameStatus | None, seat: int) -> bool:
        """Unasked, only against bots. A person whose seat a bot has taken may still be near."""
        if game is None or self._people(game) != (seat,):
            return False
        alone = not game.changes and sum(not player.bot for player in game.players) == 1
        return self._goal_wishes.get(game.players[seat].person, alone)

    def _keep_goal(self, on: bool) -> None:
        snapshot = self.snapshot()
        if snapshot.shared:
            raise Refusal(ScreenError.SHARED_SCREEN)
        snapshot.running_view()
        self._goal_wishes[people_names(snapshot)[snapshot.dealt_seat()]] = on
        self.changed()

    def take_over(self) -> None:
        """The awaited person says that the laptop is in front of them."""
        snapshot = self.snapshot()
        if snapshot.awaited and snapshot.seat is not None:
            self._hand_over.open(snapshot.seat)

    def saw_goal(self) -> None:
        """The person whose cards are showing has been shown their goal, or told of its change."""
        if (view := self.snapshot().view) and view.seat is not None:
            self._goals.news.pop(view.seat, None)

    # What the hub tells it.

    def hear(self, event: events.Event, status: Status) -> None:
        self._hand_over.hear(event, self._people(status.game))
        if isinstance(event, events.Moved) and self._keeps_goal(status.game, event.seat):
            self._goals.news.pop(event.seat, None)
        self._goals.hear(event, status.game.changes if status.game else ())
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
                # The status calls an heir's seat its own only once the key's part has arrived too.
                player = status.game and replace(status.game.players[holding.seat], mine=mine)
                held = bool(player and self._hub.viewer_seats.holds(self, player))
                return events.SeatChanged(holding, held)
            case events.Judged():
                return visibility.verdict_for(event, self.operator)
            case (
                events.Played()
                | events.Moved()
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


def _move_pending(game: GameStatus) -> bool:
    sent = game.to_play is None and any(view.can_move for view in game.views.values())
    return sent and game.waiting.what is WaitReason.MOVE
