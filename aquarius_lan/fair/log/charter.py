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
from aquarius_lan.fair.log.agreement import (
    Agreement,
    Agreement2,
    Bot,
    Delegate,
    Name,
    Owner,
    Person,
    Same,
)
from aquarius_lan.fair.log.versions import V1, V2, V3, Version
from aquarius_lan.fair.names import clean_name, likeness
from aquarius_lan.fair.wire import MAX_PEERS, Bytes32, Count, Packed, Signature, decode, digest

MAX_HAIR = 10_000
MAX_DRAFT_BYTES = 1 << 14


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
    def agreement(self) -> Agreement | Agreement2 | None:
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

    @property
    def group(self) -> bytes | None:
        return None

    def owner_of(self, peer: int) -> Owner:
        """Before version 3 a charter names no owners, and a peer's first seat stands for one."""
        first = sum(len(member.seats) for member in self.members[:peer])
        holder = self.agreement.holders[first] if self.agreement else None
        return Owner(self.seats[first].name, holder if isinstance(holder, Person) else None)

    def name_of(self, peer: int) -> str:
        """A peer starts with its owner's name. `Match.name_of` follows the log."""
        return self.owner_of(peer).name

    def admits(self, person: Person, laptop_key: bytes) -> bool:
        """Whether this person has agreed to sit at that laptop in a game like this one."""
        if isinstance(person, Delegate) and not (self.group and person.group in (None, self.group)):
            return False
        return person.sits_at(laptop_key)

    def check(self) -> None:
        """Refuse a draft that no honest peer would sign."""
        names = [seat.name for seat in self.seats]
        if self.version != self.FORMAT.number:
            raise Refusal(CharterFault.PROTOCOL_VERSION)
        if not MIN_SEATS <= len(names) <= MAX_SEATS or not all(m.seats for m in self.members):
            raise Refusal(CharterFault.SEAT_COUNT)
        if not all(names) or any(name != clean_name(name) for name in [self.table, *names]):
            raise Refusal(CharterFault.UNCLEAN_NAME)
        if len({likeness(name) for name in names}) != len(names):
            raise Refusal(CharterFault.SAME_NAME)
        if (
            len({member.key for member in self.members}) != self.n
            or len({member.box_key for member in self.members}) != self.n
            or not all(keys.can_seal_to(member.box_key) for member in self.members)
        ):
            raise Refusal(CharterFault.BAD_KEYS)
        if self.agreement:
            self._check_holders(self.agreement)

    def _check_holders(self, agreement: Agreement | Agreement2) -> None:
        holders, opener = agreement.holders, agreement.opener
        if [isinstance(holder, Bot) for holder in holders] != [seat.bot for seat in self.seats]:
            raise Refusal(CharterFault.BAD_HOLDERS)
        laptops = [member.key for member in self.members for _ in member.seats]
        people = [
            (h, key) for h, key in zip(holders, laptops, strict=True) if isinstance(h, Person)
        ]
        if len({person.key for person, _ in people}) != len(people):
            raise Refusal(CharterFault.BAD_HOLDERS)
        if not all(self.admits(person, key) for person, key in people):
            raise Refusal(CharterFault.BAD_HOLDERS)
        if opener is not None and opener >= len(holders):
            raise Refusal(CharterFault.BAD_OPENER)


class CharterBody2(CharterBody, frozen=True):
    """A draft of version 2."""

    FORMAT: ClassVar[Version] = V2

    agreed: Agreement2

    @property
    def agreement(self) -> Agreement2:
        return self.agreed


class CharterBody3(CharterBody, frozen=True):
    """A draft of version 3."""

    FORMAT: ClassVar[Version] = V3

    agreed: Agreement

    @property
    def agreement(self) -> Agreement:
        return self.agreed

    @property
    def group(self) -> bytes:
        return self.agreed.group

    def owner_of(self, peer: int) -> Owner:
        return self.agreed.owners[peer]

    def check(self) -> None:
        CharterBody.check(self)
        self._check_owners()
        named = self.agreed.after + self.agreed.earlier
        if len(set(named)) != len(named) or (self.agreed.after and self.agreed.earlier):
            raise Refusal(CharterFault.BAD_NIGHT)
        if not all(map(self.supports, self.agreed.same)):
            raise Refusal(CharterFault.BAD_SAME)

    def supports(self, same: Same) -> bool:
        """Whether this statement may stand in this charter."""
        seated = {holder.key for holder in self.agreed.holders if isinstance(holder, Person)}
        owners = {owner.key for owner in self.agreed.owners}
        return (
            same.key in seated
            and same.other not in seated
            and (not same.vouched or same.witness in owners)
            and same.signed()
        )

    def _check_owners(self) -> None:
        """No laptop goes by a name from another, or a finding could seem to accuse that one."""
        owners = self.agreed.owners
        if len(owners) != self.n:
            raise Refusal(CharterFault.BAD_OWNERS)
        taken: set[str] = set()
        for owner, member in zip(owners, self.members, strict=True):
            if not owner.name or owner.name != clean_name(owner.name):
                raise Refusal(CharterFault.UNCLEAN_NAME)
            if owner.person and not owner.person.sits_at(member.key):
                raise Refusal(CharterFault.BAD_OWNERS)
            names = {likeness(one.name) for one in member.seats} | {likeness(owner.name)}
            if names & taken:
                raise Refusal(CharterFault.SAME_NAME)
            taken |= names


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
        """Read by its shape. `check` holds that against the version that it names."""
        fields = decode(self.data, tuple[Raw, ...])
        if len(fields) <= len(CharterBody.__struct_fields__):
            return decode(self.data, CharterBody)
        newest = decode(bytes(fields[0]), int) == V3.number
        return decode(self.data, CharterBody3 if newest else CharterBody2)

    @property
    def order(self) -> tuple[int, bytes, int, bytes]:
        """Sorts a table's games of versions 1 and 2 alike on every laptop.

        Later games come after them. Among those, only their lists of earlier games give an order.
        """
        match self.body.agreement:
            case Agreement2() as old:
                return old.serial, old.night, old.number, self.game_id
            case Agreement() as new:
                return 1 << 32, new.group, 0, self.game_id
        return -1, b"", 0, self.game_id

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
