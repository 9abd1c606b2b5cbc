"""Decides which value each setting has, when laptops propose different ones. The latest wish wins.

No clock is shared, so each proposal carries a count. A new wish takes a count one higher than any
that the other seated laptops have, and the highest count wins. The other laptops then repeat the
winning value with a count of 0, so that it survives if its proposer goes.

For example, Ada proposes a clock of 30 seconds with count 1, and Bo repeats it with count 0. Ada
sees that, and lowers her own count to 0. If Bo now proposes 60 seconds, his count of 1 wins.
"""

from __future__ import annotations

from typing import Any

from msgspec.structs import replace

from aquarius_lan.fair.log.charter import CharterBody
from aquarius_lan.fair.log.match import Match
from aquarius_lan.net.api.options import Options
from aquarius_lan.net.api.setting_values import Settings
from aquarius_lan.net.api.settings import CLOCK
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
    """Return the laptop whose proposal for this setting wins, or None if no seated laptop has one.

    The highest count wins, and of equal wishes that of the laptop which came last. If all counts
    are 0, the laptop that came first wins, so that a newcomer adopts what the table plays.
    """
    ranks = {
        key: (proposal.count, at if proposal.count else -at)
        for at, key in enumerate(seating.seated)
        if (proposal := proposal_of(seating.bids[key], topic))
    }
    return max(ranks, key=ranks.__getitem__, default=None)


def standing(seating: Seating, topic: str) -> Any:
    """Return the value that this setting has in the draft."""
    by = proposer(seating, topic)
    proposal = proposal_of(seating.bids[by], topic) if by else None
    return proposal.value if proposal else DEFAULTS[topic]


class OwnProposals:
    """This laptop's proposals, which go into its bid."""

    def __init__(self, me: bytes, options: Options) -> None:
        self._me = me
        asked = options.proposals.items()
        self._asked = Proposals(**{topic: Proposal(1, value) for topic, value in asked})
        self.mine = self._asked

    def saved(self) -> SavedProposals:
        return SavedProposals(self._asked, self.mine)

    def restore(self, saved: SavedProposals) -> None:
        """Take back the saved proposals, except for any setting whose flag has changed
        since then.
        """
        for topic in DEFAULTS:
            if getattr(saved.asked, topic) == getattr(self._asked, topic):
                self._set(topic, getattr(saved.standing, topic))

    def carry_on(self, body: CharterBody) -> None:
        """Adopt the settings of a resumed game, as values that we repeat rather than wish for."""
        agreed = agreed_in(body).values.items()
        self.mine = Proposals(**{topic: Proposal(0, value) for topic, value in agreed})

    def keep_clock(self, played: Match) -> None:
        """If the players changed the clock in this game, the next one keeps the new clock."""
        if played.clock != played.charter.body.clock:
            self._set(CLOCK.name, Proposal(0, played.clock))

    def propose(self, seating: Seating, topic: str, value: object) -> None:
        theirs = (proposal_of(bid, topic) for bid in self._others(seating))
        count = max((proposal.count for proposal in theirs if proposal), default=0)
        self._set(topic, Proposal(after(count), value))

    def follow(self, seating: Seating) -> None:
        """Repeat the winning values, and reset the count of our own wish once all others repeat it.

        Counts have an upper limit. If they were never reset, one laptop could send the largest
        count, and nobody could outbid it afterwards.
        """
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
