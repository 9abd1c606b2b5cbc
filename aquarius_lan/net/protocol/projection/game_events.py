"""Turns the changes in one game into events for the screens, each one once and in order."""

from __future__ import annotations

from aquarius_lan.fair.log.entries import Kind
from aquarius_lan.fair.log.match import Match, Step
from aquarius_lan.net.api import events
from aquarius_lan.net.api.codes import NoticeCode
from aquarius_lan.net.api.status import Availability, Waiting, WaitReason
from aquarius_lan.net.protocol import timing
from aquarius_lan.net.protocol.agreed import in_force
from aquarius_lan.net.protocol.context import Context
from aquarius_lan.net.protocol.game.phase import Phase
from aquarius_lan.net.protocol.game.replica import Replica
from aquarius_lan.net.protocol.game.situation import Situation
from aquarius_lan.net.protocol.projection import game_status
from aquarius_lan.net.protocol.projection.early_move import EarlyMove

_RESTED = {
    Kind.SKIP: NoticeCode.SKIPPED,
    Kind.EXPEL: NoticeCode.EXPELLED,
    Kind.LEAVE: NoticeCode.LEFT,
}


class EventProjector:
    """Remembers what it has told about a replica, and emits the difference at each step."""

    def __init__(self, context: Context, replica: Replica, start: int) -> None:
        """Tell the game from the index `start` on.

        Earlier entries are history. A laptop that resumes or joins late is not told them move by
        move.
        """
        self._context = context
        self._replica = replica
        self.early_move = EarlyMove(context, replica)
        self._next = start
        self._started = False
        self._ended = False
        self._turn: tuple[int, int] | None = None
        self._held_up: tuple[int, int] | None = None
        self._term = replica.situation().term
        self._away: set[int] = set()
        self._pause: Waiting | None = None
        self._autos: set[str] = set()
        self._watchers: dict[tuple[bytes, str], float] = {}
        self._arrivals = context.limiter(timing.SLOW)

    def step(self) -> None:
        replica = self._replica
        states, now = replica.states, replica.situation()
        if self._next > len(states) and now.still_for > self._context.waits.setup_silence:
            # `start` came from another laptop's heartbeat. The log has not reached it for so long
            # that the claim must have been a lie.
            self._next = len(states) - 1
        while self._next < len(states):
            self._tell_state(states[self._next], states[max(self._next - 1, 0)], now)
            self._next += 1
        if self._next > len(states):
            return
        state = replica.state
        self.tell_early_move()
        if self._started and now.open_turn is not None:
            self._tell_turn(state, now.open_turn, mine=True)
        if self._term != now.term:
            self._term = now.term
            self._context.emit(events.HostChanged(state.name_of(now.host)))
        if replica.phase is Phase.PLAY:
            self._tell_presence(state, now)
            self._tell_company(state, now)
        self._tell_pause(now.pause)
        self._repeat_turn(state, now)

    def tell_early_move(self) -> None:
        """The only part of `step` that can have news while the log stands still."""
        level = self._started and self._next == len(self._replica.states)
        if level and self.early_move.step() and self._replica.owes_move:
            # The player was told that they had moved, so they must be asked again.
            self._turn = None

    def _repeat_turn(self, state: Match, now: Situation) -> None:
        """Announce our turn again once something that interrupted it is over.

        A break can hold up a turn that has begun, and so can the answer that a returning player
        owes. A move made meanwhile is refused, so a program that plays the seat must be asked
        again.
        """
        if now.open_turn is None or now.on_break:
            self._held_up = self._turn
            return
        if self._held_up == (state.engine.number, now.open_turn) and not now.move_pending:
            self._turn = None
            self._tell_turn(state, now.open_turn, mine=True)
        self._held_up = None

    def _tell_state(self, state: Match, before: Match, now: Situation) -> None:
        view, emit = self._replica.view, self._context.emit
        if not self._started and game_status.on_table(state):
            self._start(state, now)
        elif turn := state.moved:
            player, views = state.players[turn.seat], (view(None, before), view(None, state))
            by, shown = state.moved_by, self.early_move.follow(before, state)
            emit(events.Moved(turn.number, turn.seat, player, turn.move, *views, by, shown))
        elif before.begun:
            self._tell_seats(state, before, now)
            self.early_move.follow(before, state)
        if state.clock != before.clock:
            self._context.tell(NoticeCode.CLOCK_CHANGED, seconds=state.clock or 0)
        need = state.need
        theirs = need.peer not in now.peers_in(state)
        if need.step is Step.MOVE and need.seat is not None and theirs:
            self._tell_turn(state, need.seat, mine=False)
        if not self._ended and (ending := game_status.ending(state)):
            self._ended = True
            emit(events.Ended(ending))

    def _tell_seats(self, state: Match, before: Match, now: Situation) -> None:
        tell = self._context.tell
        for holding in state.holdings[len(before.holdings) :]:
            self._context.emit(events.SeatChanged(holding, holding.peer in now.peers_in(state)))
            ours = now.peers_in(state)
            if (
                holding.moved
                and before.seat_peers[holding.seat] in ours
                and holding.peer not in ours
            ):
                tell(NoticeCode.SEAT_MOVED_AWAY, player=holding.player, laptop=holding.laptop)
            if self._turn and self._turn[1] == holding.seat:
                # The seat's new holder has not been asked to move yet, so the turn is told again.
                self._turn = None
        presence, earlier = state.presence, before.presence
        if state.entry is None or presence == earlier:
            return
        self._tell_presence(state, now)
        for peer in sorted(presence.skipped - earlier.skipped - presence.gone):
            if earlier.skipped.isdisjoint(state.roster.beside(peer)):
                tell(_RESTED[state.entry.kind], player=state.name_of(peer))
        for seat in sorted(presence.benched - earlier.benched):
            silent = (
                state.roster.is_annex(number := state.seat_peers[seat]) and number in now.missing
            )
            tell(NoticeCode.SKIPPED if silent else NoticeCode.EXPELLED, player=state.players[seat])
        for seat in sorted(presence.resting - earlier.resting):
            if state.seat_peers[seat] in now.own_peers:
                tell(NoticeCode.RESTS, player=state.players[seat])
        for seat in sorted(presence.resigned - earlier.resigned):
            tell(NoticeCode.RESIGNED, player=state.players[seat])

    def _start(self, state: Match, now: Situation) -> None:
        self._started = True
        self._context.emit(
            events.Started(
                state.charter.game_id.hex(),
                in_force(state),
                state.players,
                tuple(state.players[seat] for seat in game_status.own_seats(state, now)),
                state.name_of(now.host),
                self._replica.view(None, state),
            )
        )

    def _tell_turn(self, state: Match, seat: int, mine: bool) -> None:
        number = state.engine.number
        if self._turn != (number, seat):
            self._turn = number, seat
            view = self._replica.view(seat if mine else None, state)
            self._context.emit(events.TurnBegan(number, seat, state.players[seat], mine, view))

    def _tell_presence(self, state: Match, now: Situation) -> None:
        """Tell who has gone away or come back.

        Normally that follows the log. Without a majority no such entry can be committed, but a
        screen should still say who is missing, so we then go by whom we can hear.
        """
        outage = now.pause is not None and now.pause.what is WaitReason.MAJORITY
        for holding in sorted(state.holders, key=lambda holding: holding.peer):
            was_away = holding.seat in self._away
            match game_status.availability(state, now, holding):
                case Availability.RESIGNED:
                    away = was_away
                case Availability.SILENT:
                    away = was_away or outage
                case other:
                    away = other is not Availability.HERE
            if away != was_away:
                self._away ^= {holding.seat}
                self._context.emit((events.WentAway if away else events.CameBack)(holding.player))

    def _tell_pause(self, pause: Waiting | None) -> None:
        if pause is not None and (self._pause is None or self._pause.what is not pause.what):
            self._context.emit(events.Paused(pause))
        elif pause is None and self._pause is not None and self._replica.phase.running:
            self._context.emit(events.Resumed())
        self._pause = pause

    def _tell_company(self, state: Match, now: Situation) -> None:
        context = self._context
        for name in map(state.name_of, sorted(now.autos.difference(now.own_peers))):
            if name not in self._autos:
                self._autos.add(name)
                context.tell(NoticeCode.PLAYS_AUTO, player=name)
        self._watchers = {
            who: seen for who, seen in self._watchers.items() if context.now - seen < timing.FORGET
        }
        for key, name in sorted(now.watchers.items()):
            if (key, name) not in self._watchers:
                if self._arrivals.allows():
                    context.tell(NoticeCode.WATCHER_CAME, player=name)
                elif any(known == key for known, _ in self._watchers):
                    # This watcher has changed its name, and we may not announce it just now. We try
                    # again later, or else its chat would seem to come from a stranger.
                    continue
            self._watchers[key, name] = context.now
