"""Shows a move as soon as it has passed its check, which is two trips before its commit.

Only the screens follow this. Shares, turns and the log wait for the commit, so a move that does not
get one can be taken back with nothing lost.
"""

from __future__ import annotations

from dataclasses import replace

from aquarius_lan.engine.history import Turn
from aquarius_lan.fair.log.match import Match
from aquarius_lan.net.api import events
from aquarius_lan.net.api.codes import NoticeCode
from aquarius_lan.net.api.events import Withdrawal
from aquarius_lan.net.protocol.context import Context
from aquarius_lan.net.protocol.game.replica import Replica


class EarlyMove:
    """Holds the move that the screens show ahead of the log, and says when it is taken back.

    The first valid move of a turn stays, even if its author sends another. Otherwise a cheat could
    flood the screens with changes of mind.
    """

    def __init__(self, context: Context, replica: Replica) -> None:
        self._context = context
        self._replica = replica
        self.shown: events.Played | None = None
        self._valid_at = 0.0
        """When we last held an entry with that move which could be committed next."""

    def step(self) -> bool:
        """Follow the moves that wait for their commit. Return whether one was taken back."""
        replica, context = self._replica, self._context
        waiting = replica.uncommitted_moves()
        if self.shown is None and not waiting:
            return False
        if not replica.phase.running:
            return self.withdraw(Withdrawal.GAME_OVER)
        if any(self._shows(state.moved) for state in waiting):
            self._valid_at = context.now
            return False
        # Any other entry voids a move's signature, and its author then signs it again. We allow
        # time for that, unless the author is this laptop and has given the move up.
        overdue = context.now - self._valid_at > context.waits.commit
        withdrawn = (overdue or replica.owes_move) and self.withdraw(Withdrawal.LOST)
        if self.shown is None and waiting:
            self._show(replica.state, waiting[0])
        return withdrawn

    def follow(self, before: Match, state: Match) -> bool:
        """Take note of a commit, and return whether it has made the move that was shown."""
        if state.moved is None:
            if self.shown and (why := _overtaken(self.shown.seat, before, state)):
                self.withdraw(why)
            return False
        if not self._shows(state.moved):
            self.withdraw(Withdrawal.REPLACED)
            # At a small table, one step can both check a move and commit it.
            if self._replica.witnessed(state):
                self._show(before, state)
        shown, self.shown = self.shown, None
        return shown is not None

    def withdraw(self, why: Withdrawal) -> bool:
        """Take the move back if one is shown, and return whether one was."""
        shown, self.shown = self.shown, None
        if shown is not None:
            self._context.tell(NoticeCode.MOVE_WITHDRAWN, player=shown.player, cause=why)
        return shown is not None

    def _shows(self, turn: Turn | None) -> bool:
        shown = self.shown
        return bool(shown and turn and (turn.seat, turn.move) == (shown.seat, shown.move))

    def _show(self, before: Match, state: Match) -> None:
        turn = state.engine.history[-1]
        view = self._replica.view(None, before)
        after = replace(
            view,
            position=turn.after,
            discards=state.engine.discards,
            history=(*view.history, turn),
        )
        player = state.players[turn.seat]
        self.shown = events.Played(
            turn.number, turn.seat, player, turn.move, view, after, state.moved_by
        )
        self._valid_at = self._context.now
        self._context.emit(self.shown)


def _overtaken(seat: int, before: Match, state: Match) -> Withdrawal | None:
    """Return why this seat can no longer make its move after another entry, if it cannot."""
    if state.end:
        return Withdrawal.GAME_OVER
    if state.engine.turn != seat or seat in state.engine.dormant:
        return Withdrawal.TURN_OVER
    return Withdrawal.SEAT_CHANGED if state.holders[seat] != before.holders[seat] else None
