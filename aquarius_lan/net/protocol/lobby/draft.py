"""Computes the draft of the next game's charter, as a pure function of the bids in the lobby.

Laptops that see the same bids get the same bytes. So nobody has to lead the lobby, and nothing is
lost when any laptop goes. Each seated laptop's nonce goes into the draft, so that no laptop can be
tricked into signing for a game id that it has used before.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from aquarius_lan.fair import wire
from aquarius_lan.fair.log import charter
from aquarius_lan.fair.log.agreement import Agreement
from aquarius_lan.fair.log.charter import CharterBody3, Member
from aquarius_lan.fair.log.turn_order import next_opener
from aquarius_lan.fair.log.versions import V3
from aquarius_lan.fair.names import clean_name
from aquarius_lan.league.scorebook import NextGame
from aquarius_lan.net.api.settings import (
    RULES,
)
from aquarius_lan.net.protocol.agreed import IN_AGREEMENT
from aquarius_lan.net.protocol.lobby.claims import with_same
from aquarius_lan.net.protocol.lobby.proposals import standing
from aquarius_lan.net.protocol.lobby.seating import Seating
from aquarius_lan.net.protocol.messages import NightSoFar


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
    night = choose_night(bid.night for bid in bids)
    agreement = Agreement(
        holders=tuple(one.holder for one in players if one.holder),
        owners=tuple(seating.owners[key] for key in roster),
        group=night.id if night else nonce,
        opener=next_opener([one.seat.name for one in players], night.openers if night else ()),
        **{setting.name: standing(seating, setting.name) for setting in IN_AGREEMENT},
    )
    table = clean_name(seating.bids[seating.seated[0]].table if roster else table)
    body = CharterBody3(V3.number, table, standing(seating, RULES.name), nonce, members, agreement)
    body = with_same(body, bids)
    data = wire.encode(body)
    return Draft(seating, body, data, charter.game_id(data))


def choose_night(nights: Iterable[NightSoFar | None]) -> NightSoFar | None:
    """Choose the night that the next game belongs to, or None to begin a new one.

    It is the night that most laptops are in. Some may have missed a game, so of their accounts of
    that night we take the one that has come furthest.
    """
    known = [night for night in nights if night is not None]
    laptops = Counter(night.id for night in known)
    return max(
        known,
        key=lambda night: (laptops[night.id], night.games, len(night.openers), night.id),
        default=None,
    )


def night_before(next_game: NextGame) -> NightSoFar | None:
    """Describe the night so far for our bid. None asks for a new night."""
    night = next_game.night
    return NightSoFar(night, next_game.number, next_game.opened) if night else None
