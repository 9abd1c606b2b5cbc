"""Shares on their way to the one peer that may use them.

They are signed first, so that a wrong one convicts its sender, and then encrypted, so that any
peer can forward them and none can read them.
"""

from typing import Annotated, Self

from msgspec import Meta

from aquarius_lan.engine.rules import MAX_DECK
from aquarius_lan.fair.codes import Invalid, Offence
from aquarius_lan.fair.crypto import group
from aquarius_lan.fair.crypto.keys import Identity
from aquarius_lan.fair.crypto.threshold import Share
from aquarius_lan.fair.log.charter import Signers
from aquarius_lan.fair.log.entries import Kind
from aquarius_lan.fair.log.match import Match
from aquarius_lan.fair.log.statements import Statement
from aquarius_lan.fair.wire import MAX_PEERS, Author, Bytes32, Count, Packed, PeerIndex

MAX_SHARES = MAX_DECK + 5


class Shares(Statement, frozen=True):
    """My shares of these slots, which the peer `to` may see in the state with this hash."""

    LABEL = "shares"

    to: Author
    index: Count
    hash: Bytes32
    shares: Annotated[tuple[tuple[Count, Share], ...], Meta(max_length=MAX_SHARES)]

    @classmethod
    def make(
        cls,
        identity: Identity,
        peer: int,
        to: int,
        match: Match,
        shares: tuple[tuple[int, Share], ...],
    ) -> Self:
        return cls._signed(
            identity, match.charter.game_id, peer, to, match.index, match.hash, shares
        )

    def valid(self, signers: Signers) -> bool:
        has_annexes = signers.body.FORMAT.kinds > Kind.TAKE
        return (has_annexes or self.to < MAX_PEERS) and Statement.valid(self, signers)

    def check(self, match: Match) -> None:
        """Raise `Invalid` unless an honest peer could have sent this in that state."""
        if self.to >= len(match.roster.laptops):
            raise Invalid(Offence.WRONG_SHARE)
        owed = match.owed(self.to)
        for slot, share in self.shares:
            if share.peer != self.peer:
                raise Invalid(Offence.WRONG_SHARE)
            try:
                match.sealed.check_share(slot, share)
            except group.BadElement as error:
                raise Invalid(Offence.BAD_NUMBER) from error
            if slot not in owed:
                raise Invalid(Offence.LEAKED_SHARE, to=match.name_of(self.to))


class Parcel(Packed, frozen=True):
    """Encrypted `Shares`. The open fields are unsigned, so a reader goes by those inside."""

    sender: PeerIndex
    to: Author
    index: Count
    sealed: Annotated[bytes, Meta(max_length=1 << 15)]
