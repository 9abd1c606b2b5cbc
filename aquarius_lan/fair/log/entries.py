"""An entry of the log: bytes exactly as their author signed them.

The body stays bytes until the match reads it. So a signed entry with a senseless body is still
an entry, and convicts its author; and nothing is ever encoded anew to be hashed or checked.
"""

from enum import IntEnum
from functools import cached_property
from typing import Annotated, Self

from msgspec import Meta

from aquarius_lan.fair.crypto.keys import Identity
from aquarius_lan.fair.log.charter import Signers
from aquarius_lan.fair.wire import Author, Bytes32, Packed, Signature, decode, digest, encode

MAX_ENTRY_BYTES = 1 << 16


class Kind(IntEnum):
    PLEDGE = 0
    DEAL = 1
    CONFIRM = 2
    MIX = 3
    OPEN = 4
    PLAY = 5
    CLAIM = 6
    DECLINE = 7
    AWAY = 8
    SKIP = 9
    EXPEL = 10
    BACK = 11
    LEAVE = 12
    """A peer steps away, and keeps its seats. Leaving for good is SUCCEED or DEPART."""
    ABANDON = 13
    # From version 2.
    ROUND = 14
    REST = 15
    WAKE = 16
    RESIGN = 17
    HOLD = 18
    SUCCEED = 19
    DEPART = 20
    # From version 3.
    CLOCK = 21
    REMOVE = 22
    CARRY = 23
    TAKE = 24


class _Fields(Packed, frozen=True):
    game: Bytes32
    previous: Bytes32
    author: Author
    kind: Kind
    body: bytes


class Entry(Packed, frozen=True, dict=True):
    data: Annotated[bytes, Meta(max_length=MAX_ENTRY_BYTES)]
    signature: Signature

    def __post_init__(self) -> None:
        self._fields  # noqa: B018  Raises Malformed now, so that no property below ever does.

    @classmethod
    def make(
        cls, identity: Identity, game: bytes, previous: bytes, author: int, kind: Kind, body: object
    ) -> Self:
        data = encode(_Fields(game, previous, author, kind, encode(body)))
        return cls(data, identity.sign("entry", data))

    def signed(self, signers: Signers) -> bool:
        """Whether its author signed it, and as an entry of this game."""
        return (
            self._fields.game == signers.game_id
            and self.kind < signers.body.FORMAT.kinds
            and signers.signed_by(self.author, "entry", self.data, self.signature)
        )

    @cached_property
    def hash(self) -> bytes:
        # With the signature, so that a copy with a spoiled one cannot pose as the entry.
        return digest("entry-hash", self.data, self.signature)

    @cached_property
    def _fields(self) -> _Fields:
        return decode(self.data, _Fields)

    @property
    def previous(self) -> bytes:
        return self._fields.previous

    @property
    def author(self) -> int:
        return self._fields.author

    @property
    def kind(self) -> Kind:
        return self._fields.kind

    @property
    def body(self) -> bytes:
        return self._fields.body

    @property
    def slow(self) -> bool:
        """Whether checking it takes long enough to belong in a worker thread."""
        return self.kind is Kind.MIX
