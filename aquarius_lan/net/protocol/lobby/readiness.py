"""Records which of this laptop's people accept the draft, and collects the laptops' signatures on
it.

A change to the draft's players or settings clears a person's ready, since they have not seen the
new draft. A wish for a rematch is the exception. After a game the draft changes many times, as
players return or go and those who waited come in, and the wish lasts through those changes.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.fair.crypto.keys import Identity
from aquarius_lan.fair.log.agreement import Holder
from aquarius_lan.fair.log.charter import Charter, CharterBody, Seat, draft_signed, sign_draft
from aquarius_lan.net.api.setting_values import Settings
from aquarius_lan.net.protocol.agreed import agreed_in
from aquarius_lan.net.protocol.lobby.draft import Draft


@dataclass(frozen=True)
class Rematch:
    """A person's lasting consent to play with these settings, and with any of these players."""

    agreed: Settings
    seats: frozenset[tuple[bytes, Seat, Holder | None]]
    """Each accepted seat, with its laptop's key and its holder. A game of version 1 has no holders.
    """
    waited: frozenset[bytes]
    """The tickets of the people who waited through the last game, who are accepted too."""
    with_others: bool
    """Whether the wish was to play with other laptops. It then starts no game if they all go."""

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
    """List a charter's seats, each with its laptop's key and, if the version has them,
    its holder.
    """
    laptops = [member.key for member in body.members for _ in member.seats]
    holders = body.agreement.holders if body.agreement else [None] * len(laptops)
    return list(zip(laptops, body.seats, holders, strict=True))


def _accepted_part(draft: Draft) -> object:
    """Return the part of a draft that a person accepts by saying ready.

    It leaves out the games that come before this one, and its opener. Those can change when a
    missing record arrives, which is no reason to ask everyone again.
    """
    return draft.body.nonce, seats_in(draft.body), agreed_in(draft.body)


class Readiness:
    def __init__(self) -> None:
        self._said: dict[str, Rematch | None] = {}
        """What each ready person accepted, by their seat's id. None means only the present draft.
        """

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
        """Clear the ready of those who have not accepted the new draft, and return
        their seat ids.
        """
        if _accepted_part(old) == _accepted_part(draft):
            return []
        cleared = [seat for seat, said in self._said.items() if not (said and said.covers(draft))]
        self.withdraw(cleared)
        return cleared


class Signatures:
    """The signatures on this lobby's drafts. A draft that every member has signed is a charter."""

    def __init__(self, identity: Identity) -> None:
        self._identity = identity
        self.own: tuple[bytes, bytes] | None = None
        """The id of the draft that we accept now, and our signature on it."""
        self.given: deque[bytes] = deque(maxlen=64)
        """The ids of the drafts that we have signed.

        Another laptop may have collected all the signatures on one just before it changed, and may
        start that game.
        """
        self._tried: Charter | None = None

    def sign(self, draft: Draft) -> None:
        self.own = draft.game, sign_draft(self._identity, draft.data)
        self.given.append(draft.game)

    def of(self, key: bytes, draft: Draft) -> bytes | None:
        """Return that member's signature on the draft, if its bid has one and it is valid."""
        ready = self.own if key == self._identity.key else draft.seating.bids[key].ready
        if ready is None or ready[0] != draft.game:
            return None
        return ready[1] if draft_signed(key, draft.data, ready[1]) else None

    def charter(self, draft: Draft) -> Charter | None:
        """Return the charter if all members have signed and it is valid. Each is returned only
        once.
        """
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
