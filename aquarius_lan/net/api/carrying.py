"""What the browsers' server must know while guests move from one laptop to another.

A laptop's *door* is the address at which it serves browsers, or would serve them if it had guests.
"""

from __future__ import annotations

from dataclasses import dataclass, field

from aquarius_lan.net.api.address import Address


@dataclass(frozen=True)
class Door:
    laptop: bytes
    """The key of another laptop at this table."""
    address: Address


@dataclass(frozen=True)
class CarriedGuest:
    """A guest whom another laptop has handed to this one."""

    name: str
    secret: bytes = field(repr=False)
    """Of the key that this laptop has made for them. Their seat's id follows from it."""
    token: str = field(repr=False)
    """The digest of the referral with which their page will come."""
    lent: bool
    """Whether they still play under the key that stayed behind, so that ours has no rating."""


@dataclass(frozen=True)
class Carrying:
    doors: tuple[Door, ...] = ()
    """Those of the other laptops. It is empty unless this laptop has guests."""
    possible: bool = False
    """Whether another laptop could take this one's guests now."""
    guests_nearby: bool = False
    """Whether another laptop has guests, whose pages should know this laptop's door."""
    expecting: bool = False
    """Whether a laptop that is leaving waits for this one to start its server."""
    arrivals: tuple[CarriedGuest, ...] = ()
    handed_on: tuple[str, ...] = ()
    """The seat ids of the guests who have gone to another laptop."""
