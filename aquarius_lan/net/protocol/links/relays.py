"""Relays are messages that travel through other laptops, because the direct link does not work.

A relay is signed by its origin, and counts against the origin's limits rather than the forwarder's.
A relay that exceeds a limit is dropped, but nobody is banned for it. Otherwise a liar could send a
flood through an honest laptop, and get that laptop banned by the others.
"""

from __future__ import annotations

from aquarius_lan.fair import wire
from aquarius_lan.fair.crypto import keys
from aquarius_lan.net.protocol import limits
from aquarius_lan.net.protocol.messages import MAX_LAPTOPS, Relay, Stamp

_WINDOW = 256
_ORIGINS = 4 * MAX_LAPTOPS


class Window:
    """Remembers one sender's latest stamps, so that a repeated message can be recognised.

    To bound its memory it forgets old stamps, and counts any stamp that old as already seen.
    """

    def __init__(self) -> None:
        self._stamps: set[Stamp] = set()
        self._floor: Stamp = (0, 0)

    def __contains__(self, stamp: Stamp) -> bool:
        return stamp <= self._floor or stamp in self._stamps

    def add(self, stamp: Stamp) -> None:
        self._stamps.add(stamp)
        if len(self._stamps) > 2 * _WINDOW:
            ordered = sorted(self._stamps)
            self._floor, self._stamps = ordered[-_WINDOW - 1], set(ordered[-_WINDOW:])


def sign(identity: keys.Identity, stamp: Stamp, targets: tuple[bytes, ...], data: bytes) -> Relay:
    signature = identity.sign("relay", wire.encode((stamp, targets, data)))
    return Relay(identity.key, stamp, targets, data, signature)


def is_relay(data: bytes) -> bool:
    """Tell from the first two bytes, the array's header and its tag, whether a message is a relay.

    Relays have limits of their own, and limits are checked before a message is decoded.
    """
    return data[:2] == bytes([0x91 + len(Relay.__struct_fields__), 4])


class Relays:
    """Accepts each correctly signed relay once, as long as its origin keeps within its limits."""

    def __init__(self) -> None:
        self._seen: dict[bytes, Window] = {}
        self._allowances: dict[tuple[bytes, bytes | None, bool], limits.Traffic] = {}

    def accept(self, relay: Relay, neighbour: bytes, known: bool, player: bool, now: float) -> bool:
        """Return whether to accept a relay that this neighbour has brought.

        `known` and `player` describe the relay's origin. All unknown origins share one allowance,
        since anyone can make up new keys.
        """
        origin = relay.origin
        if origin in self._seen and relay.stamp in self._seen[origin]:
            return False
        # The allowance is charged before the signature is checked. So each neighbour has its own
        # for an origin, and one that forges relays cannot use up what comes through the others.
        way = neighbour, origin if known or player else None, player
        if way not in self._allowances:
            self._allowances[way] = limits.relay_traffic(player)
        signed = wire.encode((relay.stamp, relay.targets, relay.message))
        if not self._allowances[way].take(now, len(signed)):
            return False
        if not keys.verify(origin, "relay", signed, relay.signature):
            return False
        self._seen.setdefault(origin, Window()).add(relay.stamp)
        return True

    def restarted(self, origin: bytes) -> None:
        """Forget this origin's stamps, because it has begun to count them from the start again."""
        self._seen.pop(origin, None)

    def prune(self, known: set[bytes]) -> None:
        """Bound the memory that is spent on laptops which are no longer `known`."""
        strangers = [origin for origin in self._seen if origin not in known]
        for origin in strangers[:-_ORIGINS]:
            del self._seen[origin]
        self._allowances = {
            way: allowance
            for way, allowance in self._allowances.items()
            if way[0] in known and (way[1] is None or way[1] in known)
        }
