"""Small signed statements about a log: votes, heads, complaints, motions and seeds.

Each signature covers the game's id, the signer and every field, under a label for its kind. So a
statement means the same whoever forwards it, and nothing in another game.
"""

from enum import IntEnum
from typing import Annotated, ClassVar, Self

from msgspec import Meta
from msgspec.structs import astuple

from aquarius_lan.fair.crypto.keys import Identity
from aquarius_lan.fair.log.charter import Signers
from aquarius_lan.fair.log.entries import Entry
from aquarius_lan.fair.wire import (
    MAX_PEERS,
    Author,
    Bytes32,
    Count,
    Packed,
    PeerIndex,
    Signature,
    encode,
)


class Statement(Packed, frozen=True):
    LABEL: ClassVar[str]
    PEERS_ONLY: ClassVar[bool] = True

    peer: PeerIndex
    signature: Signature

    @classmethod
    def _signed(cls, identity: Identity, game: bytes, peer: int, *fields: object) -> Self:
        return cls(peer, identity.sign(cls.LABEL, encode((game, peer, *fields))), *fields)

    def valid(self, signers: Signers) -> bool:
        if self.PEERS_ONLY and self.peer >= signers.body.n:
            return False
        data = encode((signers.game_id, self.peer, *astuple(self)[2:]))
        return signers.signed_by(self.peer, self.LABEL, data, self.signature)


class Vote(Statement, frozen=True):
    """In this term, I accept the entry with this hash at this index."""

    LABEL = "vote"

    term: Count
    index: Count
    hash: Bytes32

    @classmethod
    def make(
        cls, identity: Identity, game: bytes, peer: int, term: int, index: int, hash: bytes
    ) -> Self:
        return cls._signed(identity, game, peer, term, index, hash)


class Head(Statement, frozen=True):
    """I have committed the log up to this entry. Index 0 is the charter.

    An annex signs heads too, but they count towards no majority.
    """

    LABEL = "head"
    PEERS_ONLY = False

    peer: Author
    index: Count
    hash: Bytes32

    @classmethod
    def make(cls, identity: Identity, game: bytes, peer: int, index: int, hash: bytes) -> Self:
        return cls._signed(identity, game, peer, index, hash)


class Complaint(Statement, frozen=True):
    """The host of this term is not doing its work."""

    LABEL = "complaint"

    term: Count

    @classmethod
    def make(cls, identity: Identity, game: bytes, peer: int, term: int) -> Self:
        return cls._signed(identity, game, peer, term)


class MotionKind(IntEnum):
    AWAY = 0
    SKIP = 1
    EXPEL = 2
    ADMIT = 3
    ABANDON = 4
    # From version 2. Their target is a seat.
    BENCH = 5
    RECALL = 6
    # From version 3.
    CLOCK = 7
    """Its target is the seconds for a turn, or 0 for no clock."""
    TAKE = 8
    """Its target is a seat, and its `previous` is the `Request.subject`."""


class Motion(Statement, frozen=True):
    """I want this done to the target as the very next entry. ABANDON has target 0."""

    LABEL = "motion"

    kind: MotionKind
    target: Count
    previous: Bytes32

    @classmethod
    def make(
        cls,
        identity: Identity,
        game: bytes,
        peer: int,
        kind: MotionKind,
        target: int,
        previous: bytes,
    ) -> Self:
        return cls._signed(identity, game, peer, kind, target, previous)


class Seed(Statement, frozen=True):
    """My seed, revealed because the entry with the hash `end` ended the game."""

    LABEL = "seed"

    end: Bytes32
    seed: Bytes32

    @classmethod
    def make(cls, identity: Identity, game: bytes, peer: int, end: bytes, seed: bytes) -> Self:
        return cls._signed(identity, game, peer, end, seed)


class Commit(Packed, frozen=True):
    """An entry with the votes that gave it its index in the log."""

    index: Count
    entry: Entry
    votes: Annotated[tuple[Vote, ...], Meta(max_length=MAX_PEERS)]

    def valid(self, signers: Signers) -> bool:
        """Whether a majority voted for it in one term. The match judges the entry itself."""
        return (
            len({vote.peer for vote in self.votes}) >= signers.body.majority
            and self.entry.kind < signers.body.FORMAT.kinds
            and len({vote.term for vote in self.votes}) == 1
            and all(vote.index == self.index for vote in self.votes)
            and all(vote.hash == self.entry.hash for vote in self.votes)
            and all(vote.valid(signers) for vote in self.votes)
        )
