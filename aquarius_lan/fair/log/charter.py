"""Who plays, and by which rules: the draft, and the charter that it becomes once all have signed.

The game's id is the hash of the draft's bytes, and every later signature covers that id.
"""

from functools import cached_property
from typing import Annotated, ClassVar, Protocol

from msgspec import Meta, Raw

from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.engine.rules import MAX_SEATS, MIN_SEATS, RuleSet
from aquarius_lan.fair.codes import CharterFault
from aquarius_lan.fair.crypto import keys
from aquarius_lan.fair.crypto.keys import Identity
from aquarius_lan.fair.log.agreement import Agreement, Bot, Person
from aquarius_lan.fair.log.versions import V1, V2, Version
from aquarius_lan.fair.names import MAX_NAME_BYTES, clean_name, name_key
from aquarius_lan.fair.wire import MAX_PEERS, Bytes32, Count, Packed, Signature, decode, digest

MAX_HAIR = 10_000
MAX_DRAFT_BYTES = 1 << 14

Name = Annotated[str, Meta(max_length=MAX_NAME_BYTES)]


class Seat(Packed, frozen=True):
    name: Name
    hair: Annotated[float, Meta(ge=0, le=MAX_HAIR)] | None = None
    bot: bool = False


class Member(Packed, frozen=True):
    """One peer. It has one vote, however many seats it carries."""

    key: Bytes32
    box_key: Bytes32
    seats: Annotated[tuple[Seat, ...], Meta(max_length=MAX_SEATS)]


class CharterBody(Packed, frozen=True):
    """A draft of version 1, and what every version has."""

    FORMAT: ClassVar[Version] = V1

    version: Count
    table: Name
    rules: RuleSet
    nonce: Annotated[bytes, Meta(max_length=32)]
    members: Annotated[tuple[Member, ...], Meta(max_length=MAX_PEERS)]

    @property
    def n(self) -> int:
        return len(self.members)

    @property
    def majority(self) -> int:
        return self.n // 2 + 1

    @property
    def agreement(self) -> Agreement | None:
        return None

    @property
    def clock(self) -> int | None:
        return self.agreement.clock if self.agreement else None

    @property
    def quorum(self) -> int:
        """How many heads settle a state. Two strict quorums have a majority in common."""
        strict = self.agreement and self.agreement.strict
        return (self.n + self.majority + 1) // 2 if strict else self.majority

    @property
    def seats(self) -> tuple[Seat, ...]:
        """In the roster's order, which is not the order of turns."""
        return tuple(seat for member in self.members for seat in member.seats)

    def name_of(self, peer: int) -> str:
        """A peer starts with the name of its first seat. `Match.name_of` follows the log."""
        return self.members[peer].seats[0].name

    def check(self) -> None:
        """Refuse a draft that no honest peer would sign."""
        names = [seat.name for seat in self.seats]
        if self.version != self.FORMAT.number:
            raise Refusal(CharterFault.PROTOCOL_VERSION)
        if not MIN_SEATS <= len(names) <= MAX_SEATS or not all(m.seats for m in self.members):
            raise Refusal(CharterFault.SEAT_COUNT)
        if not all(names) or any(name != clean_name(name) for name in [self.table, *names]):
            raise Refusal(CharterFault.UNCLEAN_NAME)
        if len({name_key(name) for name in names}) != len(names):
            raise Refusal(CharterFault.SAME_NAME)
        if (
            len({member.key for member in self.members}) != self.n
            or len({member.box_key for member in self.members}) != self.n
            or not all(keys.can_seal_to(member.box_key) for member in self.members)
        ):
            raise Refusal(CharterFault.BAD_KEYS)


class CharterBody2(CharterBody, frozen=True):
    """A draft of version 2."""

    FORMAT: ClassVar[Version] = V2

    agreed: Agreement

    @property
    def agreement(self) -> Agreement:
        return self.agreed

    def check(self) -> None:
        CharterBody.check(self)
        holders, opener = self.agreement.holders, self.agreement.opener
        if [isinstance(holder, Bot) for holder in holders] != [seat.bot for seat in self.seats]:
            raise Refusal(CharterFault.BAD_HOLDERS)
        laptops = [member.key for member in self.members for _ in member.seats]
        people = [
            (h, key) for h, key in zip(holders, laptops, strict=True) if isinstance(h, Person)
        ]
        if len({person.key for person, _ in people}) != len(people):
            raise Refusal(CharterFault.BAD_HOLDERS)
        if not all(person.sits_at(key) for person, key in people):
            raise Refusal(CharterFault.BAD_HOLDERS)
        if opener is not None and opener >= len(holders):
            raise Refusal(CharterFault.BAD_OPENER)


class Signers(Protocol):
    """Whose signatures count: a `Charter` at the start, and a state's `Roster` from then on."""

    @property
    def game_id(self) -> bytes: ...

    @property
    def body(self) -> CharterBody: ...

    def signed_by(self, peer: int, label: str, data: bytes, signature: bytes) -> bool: ...


class Charter(Packed, frozen=True, dict=True):
    """The draft's bytes, and each member's signature on them in roster order."""

    data: Annotated[bytes, Meta(max_length=MAX_DRAFT_BYTES)]
    signatures: Annotated[tuple[Signature, ...], Meta(max_length=MAX_PEERS)]

    def __post_init__(self) -> None:
        self.body  # noqa: B018  Raises Malformed now, and not at some later use.

    @cached_property
    def body(self) -> CharterBody:
        """Read by its number of fields. `check` holds that against the version that it names."""
        longer = len(decode(self.data, tuple[Raw, ...])) > len(CharterBody.__struct_fields__)
        return decode(self.data, CharterBody2 if longer else CharterBody)

    @property
    def order(self) -> tuple[int, bytes, int, bytes]:
        """Sorts a table's games alike on every laptop. Those of version 1 come first."""
        agreement = self.body.agreement
        return (
            *((agreement.serial, agreement.night, agreement.number) if agreement else (-1, b"", 0)),
            self.game_id,
        )

    @cached_property
    def game_id(self) -> bytes:
        return game_id(self.data)

    def check(self) -> None:
        self.body.check()
        if len(self.signatures) != self.body.n or not all(
            draft_signed(member.key, self.data, signature)
            for member, signature in zip(self.body.members, self.signatures, strict=False)
        ):
            raise Refusal(CharterFault.NOT_SIGNED)

    def signed_by(self, peer: int, label: str, data: bytes, signature: bytes) -> bool:
        members = self.body.members
        return peer < len(members) and keys.verify(members[peer].key, label, data, signature)


def game_id(draft: bytes) -> bytes:
    return digest("game", draft)


def sign_draft(identity: Identity, draft: bytes) -> bytes:
    """Say ready to an encoded `CharterBody`."""
    return identity.sign("ready", draft)


def draft_signed(key: bytes, draft: bytes, signature: bytes) -> bool:
    return keys.verify(key, "ready", draft, signature)
