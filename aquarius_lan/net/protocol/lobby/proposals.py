"""The rules, the clock, strict and the match's length. For each, the latest wish stands."""

from __future__ import annotations

from typing import Any

from msgspec.structs import replace

from aquarius_lan.fair.log.charter import CharterBody
from aquarius_lan.net.api.options import Options
from aquarius_lan.net.api.settings import (
    Settings,
)
from aquarius_lan.net.protocol.agreed import agreed_in
from aquarius_lan.net.protocol.lobby.bids import bid_id
from aquarius_lan.net.protocol.lobby.seating import Seating
from aquarius_lan.net.protocol.messages import Bid, Proposal, Proposals, after
from aquarius_lan.net.protocol.saved_lobby import SavedProposals

DEFAULTS = Settings.of().values
"""The default of each setting that can be proposed. A `topic` below is such a setting's name."""


def proposal_of(bid: Bid, topic: str) -> Proposal[Any] | None:
    proposal: Proposal[Any] | None = getattr(bid.proposals, topic)
    return proposal


def proposer(seating: Seating, topic: str) -> bytes | None:
    """Whose wish stands: the latest, or without one what the first to come plays."""
    ranks = {
        key: (proposal.count, at if proposal.count else -at)
        for at, key in enumerate(seating.seated)
        if (proposal := proposal_of(seating.bids[key], topic))
    }
    return max(ranks, key=ranks.__getitem__, default=None)


def standing(seating: Seating, topic: str) -> Any:
    by = proposer(seating, topic)
    proposal = proposal_of(seating.bids[by], topic) if by else None
    return proposal.value if proposal else DEFAULTS[topic]


class OwnProposals:
    def __init__(self, me: bytes, options: Options) -> None:
        self._me = me
        asked = options.proposals.items()
        self._asked = Proposals(**{topic: Proposal(1, value) for topic, value in asked})
        self.mine = self._asked

    def saved(self) -> SavedProposals:
        return SavedProposals(self._asked, self.mine)

    def restore(self, saved: SavedProposals) -> None:
        """Each setting is as it was, unless its flag has changed since the last run."""
        for topic in DEFAULTS:
            if getattr(saved.asked, topic) == getattr(self._asked, topic):
                self._set(topic, getattr(saved.standing, topic))

    def carry_on(self, body: CharterBody) -> None:
        agreed = agreed_in(body).values.items()
        self.mine = Proposals(**{topic: Proposal(0, value) for topic, value in agreed})

    def propose(self, seating: Seating, topic: str, value: object) -> None:
        theirs = (proposal_of(bid, topic) for bid in self._others(seating))
        count = max((proposal.count for proposal in theirs if proposal), default=0)
        self._set(topic, Proposal(after(count), value))

    def follow(self, seating: Seating) -> None:
        """A wish falls back to a count of 0 once all have it, so no count stays at its limit."""
        me, others = self._me, self._others(seating)
        for topic in DEFAULTS:
            by, mine = proposer(seating, topic), getattr(self.mine, topic)
            wishes = mine is not None and mine.count
            if by is not None and by != me:
                if me in seating.seated or not wishes:
                    self._set(topic, Proposal(0, standing(seating, topic)))
            elif wishes and others and me in seating.bids:
                settled, heard = Proposal(0, mine.value), (me, bid_id(seating.bids[me]))
                if all(proposal_of(one, topic) == settled and heard in one.sees for one in others):
                    self._set(topic, settled)

    def _set(self, topic: str, proposal: Proposal[Any]) -> None:
        self.mine = replace(self.mine, **{topic: proposal})

    def _others(self, seating: Seating) -> list[Bid]:
        return [seating.bids[key] for key in seating.seated if key != self._me]
