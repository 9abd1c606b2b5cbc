"""Names a laptop that keeps the lobby from starting a game, although it may look ready itself.

A laptop can do that in two ways. It can keep changing its bid, which clears everyone's ready each
time. Or it can send different bids to different laptops, so that they never sign the same draft. We
only tell the players, who can then remove it.
"""

from __future__ import annotations

from collections.abc import Callable, Collection

from aquarius_lan.net.api.codes import NoticeCode
from aquarius_lan.net.protocol import limits
from aquarius_lan.net.protocol.context import Context
from aquarius_lan.net.protocol.lobby.bids import bid_id, own_part, past_part
from aquarius_lan.net.protocol.lobby.proposals import DEFAULTS, proposal_of, proposer, standing
from aquarius_lan.net.protocol.lobby.seating import Seating
from aquarius_lan.net.protocol.messages import Bid

_REMINDER = 30.0


class Holdups:
    def __init__(self, context: Context, me: bytes, name_of: Callable[[bytes], str | None]) -> None:
        self._context = context
        self._me = me
        self._name_of = name_of
        self._changes = context.limiter(_REMINDER, limits.CLEARED_READIES)
        self._wished: dict[tuple[bytes, str], float] = {}
        """When each laptop was last seen with a wish of its own for each setting."""
        self._disputes: dict[tuple[bytes, bytes], float] = {}
        """For a witness and another laptop, since when the witness has heard that one's bid
        otherwise.
        """
        self._reminders = context.limiter(_REMINDER)

    def note(self, seating: Seating) -> None:
        """Record who wishes for which setting, and who hears other bids than we do, after any
        change.
        """
        now, bids = self._context.now, seating.bids
        patience = self._context.waits.lobby_silence
        self._wished = {key: at for key, at in self._wished.items() if now - at < patience}
        ours = {key: bid_id(bid) for key, bid in bids.items()}
        disputes = {}
        for witness in seating.seated:
            bid = bids[witness]
            for topic in DEFAULTS:
                if (proposal := proposal_of(bid, topic)) and proposal.count:
                    self._wished[witness, topic] = now
            if self._me in seating.seated and witness != self._me:
                theirs = dict(bid.sees)
                for key in (ours.keys() | theirs.keys()) - {witness}:
                    if ours.get(key) != theirs.get(key):
                        disputes[witness, key] = self._disputes.get((witness, key), now)
        self._disputes = disputes

    def blame(self, old: Seating, new: Seating, ready: Collection[bytes]) -> None:
        """Work out which laptops changed the draft, and name any that does so too often.

        `ready` are the laptops that had signed the old draft. A change counts only if it cleared
        the ready of some other laptop.
        """
        changed = {
            key
            for key in {*old.bids, *new.bids}
            if own_part(old.bids.get(key)) != own_part(new.bids.get(key))
        }
        causes = changed & {*old.seated, *new.seated}
        topics = [topic for topic in DEFAULTS if standing(old, topic) != standing(new, topic)]
        for topic in topics:
            if (by := proposer(new, topic)) is not None:
                proposal = proposal_of(new.bids[by], topic)
                wishers = {key for key, about in self._wished if about == topic}
                # A laptop that only repeats a value may be repeating another's wish, which has
                # since been withdrawn. So it is blamed only if no other laptop has wished lately.
                if (proposal and proposal.count) or wishers <= {by}:
                    causes.add(by)
        if not causes and not topics:
            causes = changed or {
                key
                for key, bid in new.bids.items()
                if _reordered(old.bids[key], bid) or past_part(old.bids[key]) != past_part(bid)
            }
        for key in sorted(causes - {self._me}):
            if any(other != key for other in ready):
                excess = not self._changes.allows(key)
                if excess and (name := self._name_of(key)) and self._reminders.allows(key):
                    self._context.tell(NoticeCode.KEEPS_CHANGING, player=name)

    def step(self, seating: Seating) -> None:
        """Tell the players if a seated laptop has long heard other bids than we have.

        Its draft then differs from ours, and each would wait for the other's signature for ever.
        """
        now, patience = self._context.now, 2 * self._context.waits.lobby_silence
        for witness in seating.seated:
            about = [
                key
                for (by, key), since in self._disputes.items()
                if by == witness and now - since > patience
            ]
            if about and self._reminders.allows((witness,)):
                names = (self._name_of(key) for key in about if key != self._me)
                self._context.tell(
                    NoticeCode.HEARD_DIFFERENTLY,
                    player=self._name_of(witness),
                    players=tuple(sorted(filter(None, names))),
                )


def _reordered(old: Bid, new: Bid) -> bool:
    """Whether a laptop has changed its account of who came first.

    People join and drop out of its queue on the word of their own laptops, which is not its doing.
    So only the order of the people who are in both bids is compared.
    """
    before, now = ([one for group in bid.queue for one in group] for bid in (old, new))
    moved = [one for one in before if one in now] != [one for one in now if one in before]
    return moved or old.arrivals != new.arrivals
