"""Lets one person's two keys become one row of the standings.

It takes three steps, each of which shows in a bid. Dana, who was Ines's guest last week and now has
a laptop, claims the name under which she played then. Ines, who has played with that key, vouches
for her. Dana's laptop signs the voucher too, and the resulting `Same` goes into the next charter.
Until then, Dana learns nothing of past games, not even whether that name has played.

The key of someone who runs a laptop is never vouched for, and must be its own witness. It does that
from its own laptop's bid, or directly if it is kept in the same home as the newer key.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import zip_longest

from msgspec.structs import replace

from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.fair.crypto.keys import Identity
from aquarius_lan.fair.log.agreement import MAX_SAME, Same
from aquarius_lan.fair.log.charter import CharterBody, CharterBody3
from aquarius_lan.fair.names import clean_name, name_key
from aquarius_lan.league.results import Alias
from aquarius_lan.net.api.codes import CommandError, NoticeCode
from aquarius_lan.net.api.events import Notice
from aquarius_lan.net.protocol import timing
from aquarius_lan.net.protocol.context import Context
from aquarius_lan.net.protocol.lobby.seating import Attendee, Seating
from aquarius_lan.net.protocol.messages import Bid, Entrant, Voucher


class Claims:
    """What this laptop's people claim, and what its owner vouches for. A restart forgets both."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._own: dict[bytes, tuple[Identity, str]] = {}
        """By key, each of our people who claims a name, with that name."""
        self._proven: dict[bytes, Same] = {}
        """By key, the statements for which this laptop had both secrets."""
        self.vouchers: tuple[Voucher, ...] = ()
        self.same: tuple[Same, ...] = ()
        self._told: set[tuple[NoticeCode, str, str]] = set()
        self._news = context.limiter(timing.SLOW)

    def claim(self, seating: Seating, person: Identity, name: str, other: Identity | None) -> None:
        """`other` is the key of that name, if this person has it at hand."""
        if not clean_name(name):
            raise Refusal(CommandError.BAD_NAME)
        if other and other.key != person.key:
            _check_unseated(seating, other.key)
            games = self._context.scorebook.results.values()
            if any({person.key, other.key} <= set(game.people) for game in games):
                raise Refusal(CommandError.TWO_PEOPLE, name=name)
            self._proven[person.key] = Same.make(person, other.key, other)
        else:
            self._proven.pop(person.key, None)
        self._own[person.key] = person, clean_name(name)

    @property
    def signed(self) -> object:
        """All that we have signed on a command. When it changes, our bid must be made again."""
        return self.vouchers, tuple(self._proven.values())

    def marked(self, entrants: tuple[Entrant, ...]) -> tuple[Entrant, ...]:
        """Return our entrants, each with the name that they claim."""
        own = (self._own.get(getattr(one.holder, "key", b"")) for one in entrants)
        return tuple(
            replace(one, claims=claim[1]) if claim else one
            for one, claim in zip(entrants, own, strict=True)
        )

    def vouch(self, seating: Seating, owner: Identity, name: str) -> None:
        """Agree to the claim of the person with this name, or else to the one claim to it."""
        claims = claims_in(seating)
        meant = [one for one in claims if name_key(one.name) == name_key(name)]
        meant = meant or [one for one in claims if name_key(claims[one]) == name_key(name)]
        if len(meant) != 1 or (key := meant[0].person) is None:
            raise Refusal(CommandError.NOBODY_CLAIMS, player=name)
        if key == owner.key:
            raise Refusal(CommandError.OWN_CLAIM)
        other = self._earlier_key(owner.key, meant[0], claims[meant[0]])
        _check_unseated(seating, other)
        if other != owner.key and all(
            seating.owners[one].key != owner.key for one in seating.seated
        ):
            raise Refusal(CommandError.SITTING_OUT)
        voucher = Voucher(key, other, Same.witness_signature(key, other, owner))
        self.vouchers = (voucher, *(one for one in self.vouchers if one.key != key))[:MAX_SAME]

    def step(self, seating: Seating) -> None:
        """Sign the vouchers that are meant for our people, and tell of what is new."""
        same = (*self._proven.values(), *self._countersigned(seating))
        self.same = tuple(one for one in same if one.signed())[:MAX_SAME]
        owners = {owner.key: owner.name for owner in seating.owners.values()}
        news = set()
        for one, name in claims_in(seating).items():
            if (answer := self._answer(seating, one)) is None:
                news.add((NoticeCode.CLAIMS, one.name, name))
            elif not answer.vouched:
                news.add((NoticeCode.KEYS_JOINED, one.name, name))
            elif answer.witness in owners:
                news.add((NoticeCode.VOUCHED, one.name, owners[answer.witness]))
        for code, player, name in sorted(news - self._told):
            if self._news.allows((code, player)):
                detail = "by" if code is NoticeCode.VOUCHED else "name"
                self._context.emit(Notice(code, {"player": player, detail: name}))
        self._told = news

    def unanswered(self, seating: Seating) -> tuple[tuple[str, str], ...]:
        """Return who claims which name, for each claim that nobody has vouched for yet."""
        claims = claims_in(seating).items()
        return tuple((one.name, name) for one, name in claims if not self._answer(seating, one))

    def answered(self, seating: Seating) -> tuple[str, ...]:
        return tuple(one.name for one in claims_in(seating) if self._answer(seating, one))

    def played(self, body: CharterBody) -> None:
        """Forget the claims that this game's charter has settled."""
        settled = {one.key for one in body.agreed.same} if isinstance(body, CharterBody3) else set()
        self._own = {key: own for key, own in self._own.items() if key not in settled}
        self._proven = {key: one for key, one in self._proven.items() if key not in settled}
        self.vouchers = tuple(one for one in self.vouchers if one.key not in settled)
        self.same = tuple(one for one in self.same if one.key not in settled)

    def _countersigned(self, seating: Seating) -> Iterator[Same]:
        for laptop, witness in seating.owners.items():
            for voucher in seating.bids[laptop].vouchers:
                # Only a laptop with a seat is in the charter, and so can vouch for another's key.
                counts = laptop in seating.seated or voucher.other == witness.key
                if counts and witness.key and (own := self._own.get(voucher.key)):
                    yield Same.countersigned(own[0], voucher.other, witness.key, voucher.witnessed)

    def _answer(self, seating: Seating, claimant: Attendee) -> Same | None:
        offered = (*self.same, *seating.bids[claimant.laptop].same)
        return next((one for one in offered if one.key == claimant.person and one.signed()), None)

    def _earlier_key(self, owner: bytes, claimant: Attendee, name: str) -> bytes:
        """Return the key that has played most often with our owner under this name.

        Only keys for which the standings would take our owner's word come into question.
        """
        book, key = self._context.scorebook, claimant.person or b""
        games: Counter[bytes] = Counter()
        refusal = Refusal(CommandError.NOT_PLAYED_WITH, player=name)
        for group in book.groups.of_person(owner):
            people, _ = book.people(group)
            bearers = Counter(
                bytes.fromhex(one.id)
                for result in group.games.values()
                if not people.keys_of(owner).isdisjoint((*result.people, *result.owners))
                for one in result.entrants
                if not one.bot and name_key(one.name) == name_key(name)
            )
            for other in sorted(bearers.keys() - people.keys_of(key)):
                if people.accepts(Alias(key, other, owner)):
                    games[other] += bearers[other]
                elif people.accepts(Alias(key, other, other)):
                    refusal = Refusal(CommandError.KEY_MUST_SIGN, player=name, name=claimant.name)
                else:
                    refusal = Refusal(CommandError.TWO_PEOPLE, name=name)
        if not games:
            raise refusal
        return max(sorted(games), key=games.__getitem__)


def _check_unseated(seating: Seating, key: bytes) -> None:
    if playing := next((one for one in seating.players if one.person == key), None):
        raise Refusal(CommandError.BOTH_SEATED, player=playing.name)


def claims_in(seating: Seating) -> dict[Attendee, str]:
    """Return the name that each seated person claims."""
    return {
        one: name
        for one in seating.players
        for entrant in seating.bids[one.laptop].entrants
        if one.person and entrant.holder == one.holder and (name := clean_name(entrant.claims))
    }


def with_same(body: CharterBody3, bids: Iterable[Bid]) -> CharterBody3:
    """Add the bids' statements that may stand. The laptops take turns, so none crowds one out."""
    offered = (one for turn in zip_longest(*(bid.same for bid in bids)) for one in turn if one)
    same = tuple(filter(body.supports, dict.fromkeys(offered)))[:MAX_SAME]
    return replace(body, agreed=replace(body.agreed, same=same))
