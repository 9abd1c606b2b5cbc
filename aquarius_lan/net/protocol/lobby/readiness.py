"""Which of this laptop's people accept the draft.

Any change to the draft clears that. Only a wish for a rematch stands, while the players return
from the last game or leave, and those who waited come in.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.fair.crypto.keys import Identity
from aquarius_lan.fair.log.agreement import Holder
from aquarius_lan.fair.log.charter import Charter, CharterBody, Seat, draft_signed, sign_draft
from aquarius_lan.net.api.settings import (
    Settings,
)
from aquarius_lan.net.protocol.agreed import agreed_in
from aquarius_lan.net.protocol.lobby.draft import Draft


@dataclass(frozen=True)
class Rematch:
    """A person's standing consent: to these terms, with any of these players."""

    agreed: Settings
    seats: frozenset[tuple[bytes, Seat, Holder | None]]
    """By their laptop's key. A game of version 1 knew no holders."""
    waited: frozenset[bytes]
    """The tickets of those who are due to come in."""
    with_others: bool
    """Then it is no wish to play on alone against one's own bots."""

    @classmethod
    def of(
        cls, played: CharterBody, draft: Draft, waited: Iterable[bytes], with_others: bool
    ) -> Rematch:
        seats = frozenset((*seats_in(played), *seats_in(draft.body)))
        return cls(agreed_in(draft.body), seats, frozenset(waited), with_others)

    def covers(self, draft: Draft) -> bool:
        return agreed_in(draft.body) == self.agreed and all(
            one.ticket in self.waited
            or not self.seats.isdisjoint((one.laptop, one.seat, it) for it in (one.holder, None))
            for one in draft.seating.players
        )


def seats_in(body: CharterBody) -> list[tuple[bytes, Seat, Holder | None]]:
    """Each with its laptop's key, and its holder if the version has them."""
    laptops = [member.key for member in body.members for _ in member.seats]
    holders = body.agreement.holders if body.agreement else [None] * len(laptops)
    return list(zip(laptops, body.seats, holders, strict=True))


def _accepted_part(draft: Draft) -> object:
    """All but the game's place in the night, which moves when a missing record arrives."""
    return draft.body.nonce, seats_in(draft.body), agreed_in(draft.body)


class Readiness:
    def __init__(self) -> None:
        self._said: dict[str, Rematch | None] = {}
        """By seat id. None is for the present draft alone."""

    def say(self, seats: Iterable[str], rematch: Rematch | None) -> None:
        self._said |= dict.fromkeys(seats, rematch)

    def withdraw(self, seats: Collection[str]) -> None:
        self._said = {seat: said for seat, said in self._said.items() if seat not in seats}

    def accepts(self, seat: str, has_company: bool) -> bool:
        if seat not in self._said:
            return False
        rematch = self._said[seat]
        return rematch is None or has_company or not rematch.with_others

    def redrafted(self, old: Draft, draft: Draft) -> list[str]:
        """Returns the seats that are no longer ready."""
        if _accepted_part(old) == _accepted_part(draft):
            return []
        cleared = [seat for seat, said in self._said.items() if not (said and said.covers(draft))]
        self.withdraw(cleared)
        return cleared


class Signatures:
    def __init__(self, identity: Identity) -> None:
        self._identity = identity
        self.own: tuple[bytes, bytes] | None = None
        """The id of the draft that we accept now, and our signature on it."""
        self.given: deque[bytes] = deque(maxlen=64)
        """The drafts that we have signed. Others may still start one that has since changed."""
        self._tried: Charter | None = None

    def sign(self, draft: Draft) -> None:
        self.own = draft.game, sign_draft(self._identity, draft.data)
        self.given.append(draft.game)

    def of(self, key: bytes, draft: Draft) -> bytes | None:
        """That member's, if it is true."""
        ready = self.own if key == self._identity.key else draft.seating.bids[key].ready
        if ready is None or ready[0] != draft.game:
            return None
        return ready[1] if draft_signed(key, draft.data, ready[1]) else None

    def charter(self, draft: Draft) -> Charter | None:
        """Gives each only once."""
        if self.own is None:
            return None
        signatures = [self.of(member.key, draft) for member in draft.body.members]
        charter = Charter(draft.data, tuple(filter(None, signatures)))
        if None in signatures or charter == self._tried:
            return None
        self._tried = charter
        try:
            charter.check()
        except Refusal:
            return None
        return charter
