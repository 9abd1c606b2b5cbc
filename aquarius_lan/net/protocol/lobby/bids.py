"""Decides which of the other laptops' bids count, and identifies a bid by a short hash."""

from __future__ import annotations

from functools import lru_cache

from aquarius_lan.fair import wire
from aquarius_lan.fair.crypto.keys import can_seal_to
from aquarius_lan.fair.log.agreement import Delegate, Owner, Person
from aquarius_lan.fair.names import clean_name, name_key
from aquarius_lan.net.protocol.links.mesh import Mesh
from aquarius_lan.net.protocol.messages import BID_ID_BYTES, MAX_LAPTOPS, Bid, Entrant


def gather(mesh: Mesh, table: str) -> dict[bytes, Bid]:
    """Return the bids that count, by the key of their laptop.

    A bid that could not be part of a valid charter is ignored, so its laptop is treated as a
    watcher. Otherwise one bad bid could stop every game from starting.
    """
    bids = {}
    for remote, heartbeat in mesh.live(in_lobby=True):
        key, bid = remote.key, heartbeat.bid
        if bid is None or (remote.closed and mesh.silence(key) > mesh.waits_for(key).redial):
            continue
        fit = _fit(table, key, bid.table, bid.box_key, bid.entrants, bid.owner)
        if fit and mesh.may_own(remote, bid.box_key):
            bids[key] = bid
    return bids


def bid_id(bid: Bid) -> bytes:
    """Hash the parts of a bid that bear on the draft, so that laptops can compare what
    they heard.
    """
    said = wire.encode((own_part(bid), bid.arrivals, bid.queue, bid.proposals, past_part(bid)))
    return wire.digest("bid", said)[:BID_ID_BYTES]


def own_part(bid: Bid | None) -> tuple[object, ...] | None:
    """Return the parts of a bid that a laptop does not change in answer to other laptops' bids.

    If these change, the laptop itself can be blamed for changing the draft.
    """
    if bid is None:
        return None
    return (
        bid.table,
        bid.box_key,
        bid.entrants,
        bid.owner,
        bid.same,
        bid.nonce,
    )


def past_part(bid: Bid) -> tuple[object, ...]:
    """Return what a bid says of the group and the night. It depends on who is seated."""
    return bid.past, bid.declines


@lru_cache(maxsize=2 * MAX_LAPTOPS)
def _fit(
    our_table: str,
    key: bytes,
    table: str,
    box_key: bytes,
    entrants: tuple[Entrant, ...],
    owner: Owner,
) -> bool:
    return (
        name_key(table) == name_key(our_table)
        and clean_name(clean_name(table)) == clean_name(table)
        and can_seal_to(box_key)
        and owner.name == clean_name(owner.name) != ""
        and (owner.person is None or owner.person.sits_at(key))
        and all(_sound(entrant, key) for entrant in entrants)
    )


def _sound(entrant: Entrant, laptop: bytes) -> bool:
    """Whether the name is clean and, for a person, their key has signed for a seat at
    this laptop.
    """
    seat, holder = entrant.seat, entrant.holder
    if not seat.name or seat.name != clean_name(seat.name):
        return False
    spare = entrant.spare
    if isinstance(holder, Delegate) and not (spare and spare.sits_at(laptop)):
        return False
    return not seat.bot and holder.sits_at(laptop) if isinstance(holder, Person) else seat.bot
