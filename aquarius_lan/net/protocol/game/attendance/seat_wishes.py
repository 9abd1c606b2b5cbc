"""What this laptop may do with its own seats without a vote: rest, wake, resign or hand them on."""

from __future__ import annotations

from contextlib import suppress

from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.fair.log.bodies import Hold, Request
from aquarius_lan.fair.log.entries import Entry
from aquarius_lan.fair.log.match import Match
from aquarius_lan.net.api.codes import NoticeCode
from aquarius_lan.net.protocol.game.attendance import rivals
from aquarius_lan.net.protocol.game.channel import GameChannel


class SeatWishes:
    """Remembers each wish about a seat until the log shows that it has come true.

    An entry is valid for only one head, so it is signed again whenever another gets in first.
    """

    def __init__(self, channel: GameChannel) -> None:
        self._channel = channel
        self._here: dict[int, bool] = {}
        self._resigning: set[int] = set()
        self._holds: dict[int, tuple[Hold, bool]] = {}
        """By seat, its next holder, and whether the last one was removed."""
        self._carries: dict[int, Request] = {}

    def attend(self, seat: int, here: bool) -> None:
        self._here[seat] = here

    def resign(self, seat: int) -> None:
        self._resigning.add(seat)

    def hand(self, hold: Hold, removed: bool) -> None:
        self._holds[hold.seat] = hold, removed
        self._here.pop(hold.seat, None)

    def carry(self, request: Request | None) -> None:
        """Wish to move a seat to the laptop that asks for it. None takes all such wishes back."""
        self._carries = self._carries | {request.seat: request} if request else {}

    def entry(self, state: Match) -> Entry | None:
        for seat in sorted({*self._resigning, *self._holds, *self._here, *self._carries}):
            if state.seat_peers[seat] in self._channel.authors and (
                entry := self._entry_for(state, seat)
            ):
                return entry
            self._resigning.discard(seat)
            self._carries.pop(seat, None)
            self._here.pop(seat, None)
            self._holds.pop(seat, None)
        return None

    def _entry_for(self, state: Match, seat: int) -> Entry | None:
        signer = self._channel.signers[state.seat_peers[seat]]
        if seat in self._holds:
            hold, removed = self._holds[seat]
            # An older game cannot say that a guest was removed, and only changes the holder.
            with suppress(Refusal):
                if removed:
                    return signer.remove_guest(state, hold)
            try:
                return signer.hand_seat(state, hold)
            except Refusal as refusal:
                del self._holds[seat]
                if state.holders[seat].holder != hold.holder:
                    self._channel.context.tell(NoticeCode.NOT_LEFT, refusal=refusal)
        if seat in self._resigning:
            return signer.resign(state, seat)
        if seat in self._carries:
            with suppress(Refusal):
                return signer.carry(state, self._carries[seat])
        if self._here.get(seat):
            return signer.wake(state, seat)
        if seat in self._here and not rivals.needs_seats(state, [seat]):
            return signer.rest(state, seat)
        return None
