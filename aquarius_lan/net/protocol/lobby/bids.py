"""Which of the other laptops' bids count."""

from __future__ import annotations

from functools import lru_cache

from aquarius_lan.fair import wire
from aquarius_lan.fair.crypto.keys import can_seal_to
from aquarius_lan.fair.log.agreement import Person
from aquarius_lan.fair.names import clean_name, name_key
from aquarius_lan.net.protocol.links.mesh import Mesh
from aquarius_lan.net.protocol.messages import BID_ID_BYTES, MAX_LAPTOPS, Bid, Entrant


def gather(mesh: Mesh, table: str) -> dict[bytes, Bid]:
    """A laptop whose bid no game could start with is a watcher."""
    bids = {}
    for remote, heartbeat in mesh.live(in_lobby=True):
        key, bid = remote.key, heartbeat.bid
        if bid is None or (remote.closed and mesh.silence(key) > mesh.waits_for(key).redial):
            continue
        if _fit(table, key, bid.table, bid.box_key, bid.entrants) and mesh.may_own(
            remote, bid.box_key
        ):
            bids[key] = bid
    return bids


def bid_id(bid: Bid) -> bytes:
    """Of all that bears on the draft."""
    said = wire.encode((own_part(bid), bid.arrivals, bid.queue, bid.proposals))
    return wire.digest("bid", said)[:BID_ID_BYTES]


def own_part(bid: Bid | None) -> tuple[object, ...] | None:
    """What follows from no other laptop's word."""
    if bid is None:
        return None
    return bid.table, bid.box_key, bid.entrants, bid.nonce, bid.serial, bid.night


@lru_cache(maxsize=2 * MAX_LAPTOPS)
def _fit(
    our_table: str, key: bytes, table: str, box_key: bytes, entrants: tuple[Entrant, ...]
) -> bool:
    return (
        name_key(table) == name_key(our_table)
        and clean_name(clean_name(table)) == clean_name(table)
        and can_seal_to(box_key)
        and all(_sound(entrant, key) for entrant in entrants)
    )


def _sound(entrant: Entrant, laptop: bytes) -> bool:
    seat, holder = entrant.seat, entrant.holder
    if not seat.name or seat.name != clean_name(seat.name):
        return False
    return not seat.bot and holder.sits_at(laptop) if isinstance(holder, Person) else seat.bot
