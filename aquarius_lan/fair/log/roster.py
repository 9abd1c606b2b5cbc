"""Which laptop acts for each peer, and who holds each seat, as the log has it so far.

A peer is what the charter lists: one vote and one part of the key. In version 2 a laptop that
leaves can hand its peer on, so one laptop may come to act for several peers. In version 3 a
watcher can be given a seat. It is then an annex: it has a number after the peers', under which it
signs entries and heads and gets shares, but it has no vote and no part of the key.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Self

from aquarius_lan.fair.crypto import keys
from aquarius_lan.fair.log.agreement import Holder
from aquarius_lan.fair.log.charter import Charter, CharterBody


@dataclass(frozen=True)
class Laptop:
    key: bytes
    box_key: bytes
    name: str
    """Its owner's."""
    owner: bytes | None = None
    """Its owner's lasting key, to which a conviction belongs."""


@dataclass(frozen=True)
class Holding:
    """Who holds a seat from some turn on, and on which laptop."""

    seat: int
    player: str
    """The seat's name, which stays."""
    turn: int
    peer: int
    laptop: str
    name: str | None
    """The person's, or None for a bot."""
    holder: Holder | None
    """None in version 1, which knows neither keys nor levels."""
    stand_in: bool = False
    """Whether this is a bot that plays on for a person."""
    removed: bool = False
    """Whether this stand-in came because the laptop removed its guest, who then takes no loss."""
    moved: bool = False
    """Whether a CARRY or a TAKE brought the seat here. Its holder may be the same as before."""

    @property
    def answerable(self) -> str:
        """Whom a finding names. A stand-in's offences are its laptop's, never the leaver's."""
        return self.name or (self.laptop if self.stand_in else self.player)


def shared_laptops(holdings: Iterable[Holding]) -> dict[str, tuple[str, ...]]:
    """For each laptop that has several seats among these, their names."""
    seats: dict[str, dict[str, None]] = {}
    for holding in holdings:
        seats.setdefault(holding.laptop, {})[holding.player] = None
    return {laptop: tuple(names) for laptop, names in seats.items() if len(names) > 1}


@dataclass(frozen=True)
class Roster:
    """Whose signatures count in one state. Until a peer changes hands, as the charter says."""

    game_id: bytes
    body: CharterBody
    laptops: tuple[Laptop, ...]
    """By peer, and then the annexes."""
    known: frozenset[bytes]
    """The signing keys and X25519 keys of every laptop that has acted for a peer."""

    @classmethod
    def of(cls, charter: Charter) -> Self:
        members = charter.body.members
        owners = map(charter.body.owner_of, range(len(members)))
        laptops = tuple(
            Laptop(member.key, member.box_key, owner.name, owner.key)
            for member, owner in zip(members, owners, strict=True)
        )
        known = frozenset(key for member in members for key in (member.key, member.box_key))
        return cls(charter.game_id, charter.body, laptops, known)

    def signed_by(self, peer: int, label: str, data: bytes, signature: bytes) -> bool:
        laptops = self.laptops
        return peer < len(laptops) and keys.verify(laptops[peer].key, label, data, signature)

    def peers_of(self, key: bytes) -> tuple[int, ...]:
        """The peers that the laptop with this signing key acts for."""
        return tuple(peer for peer, laptop in enumerate(self.laptops) if laptop.key == key)

    def beside(self, peer: int) -> tuple[int, ...]:
        """All peers of this peer's laptop, itself included."""
        return self.peers_of(self.laptops[peer].key)

    def is_annex(self, number: int) -> bool:
        return self.body.n <= number < len(self.laptops)

    def handed(self, peer: int, heir: Laptop) -> Self:
        laptops = (*self.laptops[:peer], heir, *self.laptops[peer + 1 :])
        return replace(self, laptops=laptops, known=self.known | {heir.key, heir.box_key})
