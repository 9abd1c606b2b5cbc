"""Decides, as a pure function of the bids, which group and which night the next game belongs to.

Only members' laptops know the past, and each says what it knows in its bid. A newcomer cannot tell
who is a member, so this counts the word of every seated laptop. The members then check the outcome
against their own records before they sign: see `continuity`.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

from aquarius_lan.net.protocol.lobby.seating import Seating
from aquarius_lan.net.protocol.messages import Past


class AgreedPast(NamedTuple):
    group: bytes | None = None
    """None begins a new group."""
    games: tuple[bytes, ...] = ()
    goes_on: bool = False
    opener: int | None = None
    backers: int = 0
    """How many laptops name these games."""
    disputed: bool = False
    """Whether as many laptops name other games. Then none are named, and a new night begins."""


def agreed_past(seating: Seating, among: Collection[bytes] | None = None) -> AgreedPast:
    """With `among`, only those laptops have a say on the night."""
    group = wished_group(seating)
    said = [
        past
        for key in seating.seated
        if (past := seating.bids[key].past) and past.group == group
        if among is None or key in among
    ]
    lists = Counter(past.games for past in said if past.games).most_common(2)
    if not lists:
        return AgreedPast(group)
    games, backers = lists[0]
    if len(set(games)) != len(games) or [count for _, count in lists[1:]] == [backers]:
        return AgreedPast(group, disputed=True)
    backing = [past for past in said if past.games == games]
    votes = Counter(past.goes_on for past in backing)
    if votes[True] <= votes[False]:
        return AgreedPast(group, games, backers=backers)
    return AgreedPast(group, games, True, _opener(backing, len(seating.players)), backers)


def wished_group(seating: Seating) -> bytes | None:
    """Return the group that most laptops wish for, unless as many decline it.

    Of equals, it is the one whose laptop came first.
    """
    bids = [seating.bids[key] for key in seating.seated]
    wishes = Counter(bid.past.group for bid in bids if bid.past and bid.past.wished)
    declined = Counter(group for bid in bids for group in set(bid.declines))
    return next((group for group, count in wishes.most_common() if count > declined[group]), None)


def _opener(said: Sequence[Past], seats: int) -> int | None:
    named = Counter(one.opener for one in said if one.opener is not None and one.opener < seats)
    return next((seat for seat, _ in named.most_common()), None)
