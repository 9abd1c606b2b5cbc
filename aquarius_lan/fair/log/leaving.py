"""What a plain `leave` does: which laptop runs the stand-ins, and which parts of the key move.

It follows from the log alone, so a DEPART carries nothing, and no leaver can choose otherwise.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.fair.codes import NoLeave
from aquarius_lan.fair.log.presence import Presence
from aquarius_lan.fair.log.roster import Roster


@dataclass(frozen=True)
class Departure:
    carrier: int
    """The peer that takes the leaver's seats."""
    heirs: tuple[tuple[int, int], ...]
    """Each peer that is handed on with its part of the key, and a peer of its new laptop."""
    closed: frozenset[int]
    """The seats of dormant laptops that can never return, as one laptop could read their cards."""


def plan(roster: Roster, presence: Presence, seat_peers: Sequence[int], leaver: int) -> Departure:
    """For the laptop of a present peer, or a `Refusal` with a `NoLeave`."""
    own = roster.beside(leaver)
    staying = sorted(presence.present.difference(own))
    if not staying:
        raise Refusal(NoLeave.NOBODY_STAYS)
    lacking = max(0, roster.body.quorum - len(staying))
    parts = [peer for peer in own if peer in presence.present][:lacking]
    if len(parts) < lacking:
        raise Refusal(NoLeave.TOO_FEW_STAY)

    def held(heirs: Sequence[int]) -> Counter[bytes]:
        peers = [peer for peer in range(roster.body.n) if peer not in own]
        return Counter(roster.laptops[peer].key for peer in (*peers, *heirs))

    in_play = {
        seat: peer
        for seat, peer in enumerate(seat_peers)
        if seat not in presence.resigned and peer not in own
    }
    away = {
        seat
        for seat, peer in in_play.items()
        if peer in presence.skipped or (roster.is_annex(peer) and seat in presence.benched)
    }
    choices = sorted(product(staying, repeat=lacking), key=lambda heirs: max(held(heirs).values()))
    for heirs in choices:
        [(most, count)] = held(heirs).most_common(1)
        handed = tuple(zip(parts, heirs, strict=True))
        if count < roster.body.majority:
            return Departure(min(staying, key=seat_peers.count), handed, frozenset())
        exposed = {seat for seat, peer in in_play.items() if roster.laptops[peer].key != most}
        if exposed <= away:
            return Departure(
                min(set(roster.peers_of(most)).intersection(staying)), handed, frozenset(exposed)
            )
    if len(staying) >= roster.body.majority:
        raise Refusal(NoLeave.STRICT_TABLE)
    raise Refusal(NoLeave.SOMEONE_AWAY)
