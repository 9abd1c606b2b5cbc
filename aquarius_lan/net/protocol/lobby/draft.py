"""Computes the draft of the next game's charter, as a pure function of the bids in the lobby.

Laptops that see the same bids get the same bytes. So nobody has to lead the lobby, and nothing is
lost when any laptop goes. Each seated laptop's nonce goes into the draft, so that no laptop can be
tricked into signing for a game id that it has used before.
"""

from __future__ import annotations

from dataclasses import dataclass

from aquarius_lan.fair import wire
from aquarius_lan.fair.log import charter
from aquarius_lan.fair.log.agreement import Agreement
from aquarius_lan.fair.log.charter import CharterBody3, Member
from aquarius_lan.fair.log.versions import V3
from aquarius_lan.fair.names import clean_name
from aquarius_lan.net.api.settings import (
    RULES,
)
from aquarius_lan.net.protocol.agreed import IN_AGREEMENT
from aquarius_lan.net.protocol.lobby.claims import with_same
from aquarius_lan.net.protocol.lobby.past import agreed_past
from aquarius_lan.net.protocol.lobby.proposals import standing
from aquarius_lan.net.protocol.lobby.seating import Seating


@dataclass(frozen=True)
class Draft:
    """A charter without signatures. `data` is the encoded `body`, and `game` is the id it would
    have.
    """

    seating: Seating
    body: CharterBody3
    data: bytes
    game: bytes


def draw_up(table: str, seating: Seating) -> Draft:
    roster = sorted(seating.seated)
    bids = [seating.bids[key] for key in roster]
    players = sorted(seating.players, key=lambda one: one.laptop)
    members = tuple(
        Member(key, bid.box_key, tuple(one.seat for one in players if one.laptop == key))
        for key, bid in zip(roster, bids, strict=True)
    )
    nonce = wire.digest("nonce", *(bid.nonce for bid in bids))
    past = agreed_past(seating)
    group = past.group or wire.digest("group", nonce)
    agreement = Agreement(
        holders=tuple(holder for one in players if (holder := one.holder_in(group))),
        owners=tuple(seating.owners[key] for key in roster),
        group=group,
        after=past.games if past.goes_on else (),
        earlier=() if past.goes_on else past.games,
        opener=past.opener,
        **{setting.name: standing(seating, setting.name) for setting in IN_AGREEMENT},
    )
    table = clean_name(seating.bids[seating.seated[0]].table if roster else table)
    body = CharterBody3(V3.number, table, standing(seating, RULES.name), nonce, members, agreement)
    body = with_same(body, bids)
    data = wire.encode(body)
    return Draft(seating, body, data, charter.game_id(data))
