"""One peer's secrets, and the entries and shares that it makes with them.

Everything follows from the identity, the seed and the log, so a restarted peer needs nothing else
but its shares again. Every entry is tried on the match before it is handed out: an honest peer
must never sign what would convict it.
"""

from collections.abc import Iterable, Sequence
from typing import Self

from aquarius_lan.engine.moves import Move, move_to_json
from aquarius_lan.engine.refusal import MoveError, Refusal
from aquarius_lan.engine.view import View
from aquarius_lan.engine.waits import AwaitAnswer
from aquarius_lan.fair.audit.evidence import state_at
from aquarius_lan.fair.codes import Invalid, Offence, Stale
from aquarius_lan.fair.crypto import shuffle, threshold
from aquarius_lan.fair.crypto.group import ORDER, BadElement
from aquarius_lan.fair.crypto.keys import Identity, seal
from aquarius_lan.fair.crypto.shuffle import Sealed
from aquarius_lan.fair.crypto.threshold import KeyDealer, Share
from aquarius_lan.fair.log import handover, moving
from aquarius_lan.fair.log.bodies import (
    ENACTED_BY,
    Grant,
    Hold,
    PlayBody,
    Request,
    Resolution,
    Succession,
    TimedPlay,
)
from aquarius_lan.fair.log.charter import Charter
from aquarius_lan.fair.log.deck import Opening
from aquarius_lan.fair.log.entries import Entry, Kind
from aquarius_lan.fair.log.evidence import BadShares, Evidence
from aquarius_lan.fair.log.match import SET_UP, End, Match, Step
from aquarius_lan.fair.log.parcels import Parcel, Shares
from aquarius_lan.fair.log.statements import Motion, MotionKind, Seed
from aquarius_lan.fair.wire import Malformed, decode, encode


class Signer:
    def __init__(self, identity: Identity, seed: bytes, charter: Charter, peer: int) -> None:
        self.identity, self.charter, self.peer = identity, charter, peer
        self._seed = seed
        self._dealer = KeyDealer(seed, charter.game_id, peer, charter.body.majority)
        self._part: int | None = None
        self._made: dict[Sealed, Share] = {}
        self._held: dict[int, dict[int, Share]] = {}
        self._opened: dict[int, Opening] = {}

    @classmethod
    def inherit(cls, identity: Identity, match: Match, peer: int, bequest: bytes) -> Self | None:
        """The signer for a peer that the log has given to this laptop, from the leaver's bequest.

        None unless the seed in it is that peer's, since shares from another would convict us.
        """
        seed = identity.unseal(bequest)
        if seed is None or len(seed) != 32 or peer not in match.roster.peers_of(identity.key):
            return None
        player = cls(identity, seed, match.charter, peer)
        if not match.begun or player._dealer.pledge != match.pledges[peer]:
            return None
        return None if None in map(player._dealer.receive, match.deals) else player

    @classmethod
    def annex(cls, identity: Identity, match: Match, number: int) -> Self:
        """The signer of a watcher that has been given a seat. It has no seed, and needs none."""
        return cls(identity, b"", match.charter, number)

    @property
    def is_peer(self) -> bool:
        return self.peer < self.charter.body.n

    def bequest(self, settled: Match) -> bytes | None:
        """The seed, sealed for its heir, once a settled state has handed this peer on."""
        heir = settled.roster.laptops[self.peer]
        if heir.key == self.identity.key or not self.is_peer:
            return None
        return seal(heir.box_key, self._seed, self._seed)

    def duty(self, match: Match) -> Entry | None:
        """The entry that the log needs of this peer and that takes no decision, if it can be made.

        In a round it is this peer's part, which goes to all and is never proposed by itself.
        Raises a `Refusal` that names the `dealer` if a value dealt to this peer is wrong.
        """
        need = match.need
        if need.peer != self.peer and not (need.peer is None and need.step in SET_UP):
            return None
        match need.step:
            case Step.PLEDGE:
                return self.sign(match, Kind.PLEDGE, self._dealer.pledge)
            case Step.DEAL:
                return self.sign(match, Kind.DEAL, self._dealer.deal(match.pledges))
            case Step.CONFIRM:
                self._key_part(match)
                return self.sign(match, Kind.CONFIRM, None)
            case Step.MIX:
                tasks = match.tasks(match.hash, self.peer)
                return self.sign(match, Kind.MIX, [shuffle.make(t, self._seed) for t in tasks])
        asked = match.engine.waiting
        if not isinstance(asked, AwaitAnswer) or not (goal := self._opening(match, asked.slot)):
            return None
        if match.sealed.faces[goal.card] in asked.elements:
            return self.sign(match, Kind.CLAIM, goal)
        return self.sign(match, Kind.DECLINE, None)

    def duty_is_slow(self, match: Match) -> bool:
        """Whether `duty` is a shuffle, which belongs in a worker thread and is safe there."""
        return match.need.step is Step.MIX and match.need.peer == self.peer

    def gather(self, match: Match, entries: Iterable[Entry]) -> Entry | None:
        """The ROUND, once every peer's part is among these. `Invalid` if one of them is wrong."""
        parts = {entry.author: entry for entry in entries if match.is_part(entry)}
        if len(parts) < self.charter.body.n:
            return None
        return self.sign(match, Kind.ROUND, [parts[peer] for peer in sorted(parts)])

    def mix_ahead(self, match: Match, entry: Entry) -> Entry | None:
        """This peer's MIX, if it comes right after another's whose proof is not checked yet.

        It must be kept back until that entry is committed: a shuffle of cards that a cheater chose
        could give its order away. Safe in a worker thread.
        """
        try:
            ahead = match.after(entry, trusted=True)
            whole = [*map(len, ahead.mixing)] == [*map(len, match.mixing)]
            return self.duty(ahead) if whole and self.duty_is_slow(ahead) else None
        except (Stale, Invalid, BadElement):
            return None

    def opening(self, match: Match) -> Entry | None:
        """The OPEN that the log needs, once this peer has the shares for it."""
        openings = [self._opening(match, slot) for slot in match.need.slots]
        return self.sign(match, Kind.OPEN, openings) if openings and all(openings) else None

    def play(self, match: Match, move: Move, *, by_clock: bool = False) -> Entry:
        """A move by this peer's seat whose turn it is, or the engine's `Refusal`."""
        need = match.need
        if need.step is not Step.MOVE:
            raise Refusal(MoveError.GAME_OVER if match.end else MoveError.NOT_NOW)
        if need.peer != self.peer:
            raise Refusal(MoveError.NOT_YOUR_TURN, seat=need.seat)
        view = self.view(match, need.seat)
        view.check(move)
        slot = view.slot_for(move)
        opening = None if slot is None else self._opening(match, slot)
        written, timed = move_to_json(move, match.players), match.version.timed_moves
        body = TimedPlay(written, opening, by_clock) if timed else PlayBody(written, opening)
        entry = self.sign(match, Kind.PLAY, body)
        match.after(entry, trusted=True)
        return entry

    def motion(self, match: Match, kind: MotionKind, target: int = 0) -> Motion:
        return Motion.make(self.identity, self.charter.game_id, self.peer, kind, target, match.hash)

    def enact(self, match: Match, motions: Sequence[Motion]) -> Entry | None:
        """The entry for a majority's like motions, or None if it would not be valid.

        Only the expelled peer itself can enact ADMIT, as its BACK, and only a seat's peer RECALL.
        """
        if not motions:
            return None
        one_each = tuple({motion.peer: motion for motion in motions}.values())
        return self._resolve(match, ENACTED_BY[motions[0].kind], motions[0].target, one_each)

    def back(self, match: Match) -> Entry | None:
        """None if this peer is present already, or was expelled."""
        return self._resolve(match, Kind.BACK, self.peer, ())

    def step_away(self, match: Match) -> Entry | None:
        """Quit and keep the seats. None before the game begins, or if this peer is dormant."""
        return self._resolve(match, Kind.LEAVE, self.peer, ())

    def rest(self, match: Match, seat: int) -> Entry | None:
        """Make one of this peer's seats dormant. None if it cannot, as for the next two."""
        return self._resolve(match, Kind.REST, seat, ())

    def wake(self, match: Match, seat: int) -> Entry | None:
        return self._resolve(match, Kind.WAKE, seat, ())

    def resign(self, match: Match, seat: int) -> Entry | None:
        return self._resolve(match, Kind.RESIGN, seat, ())

    def hand_seat(self, match: Match, hold: Hold) -> Entry:
        """Give a seat to a guest or a bot on this laptop, or raise a `Refusal` with a `NoLeave`."""
        handover.check_hold(match, self.peer, hold)
        return self.sign(match, Kind.HOLD, hold)

    def remove_guest(self, match: Match, hold: Hold) -> Entry:
        """Give a guest's seat to a bot, at no loss to the guest. It refuses as `hand_seat` does."""
        handover.check_removal(match, self.peer, hold)
        return self.sign(match, Kind.REMOVE, hold)

    def carry(self, match: Match, request: Request) -> Entry:
        """Move a person's seat to the laptop that asks, or raise a `Refusal` with a `NoLeave`."""
        moving.after_carry(match, self.peer, request)
        return self.sign(match, Kind.CARRY, request)

    def support(self, match: Match, request: Request) -> Motion:
        """This peer's motion to grant a request, or a `Refusal` with a `NoLeave`."""
        moving.after_take(match, request, set(match.present))
        game, subject = self.charter.game_id, request.subject(match.hash)
        return Motion.make(self.identity, game, self.peer, MotionKind.TAKE, request.seat, subject)

    def grant(self, match: Match, request: Request, motions: Sequence[Motion]) -> Entry | None:
        """The TAKE for a majority's motions from `support`, or None if it would not be valid."""
        one_each = tuple({motion.peer: motion for motion in motions}.values())
        return self._if_valid(match, Kind.TAKE, Grant(request, one_each))

    def hand_peer(self, match: Match, offer: Succession) -> Entry:
        """Leave for good to a watcher, or raise a `Refusal` with a `NoLeave`."""
        handover.check_succession(match, self.peer, offer)
        return self.sign(match, Kind.SUCCEED, offer)

    def depart(self, match: Match) -> Entry:
        """Leave for good to stand-ins, or raise a `Refusal` with a `NoLeave`."""
        handover.departure(match, self.peer)
        return self.sign(match, Kind.DEPART, None)

    def sign(self, match: Match, kind: Kind, body: object) -> Entry:
        return Entry.make(self.identity, self.charter.game_id, match.hash, self.peer, kind, body)

    def reveal(self, end: End) -> Seed:
        """Only for an end that is settled."""
        return Seed.make(self.identity, self.charter.game_id, self.peer, end.hash, self._seed)

    def shares_for(
        self, settled: Match, peer: int, slots: Iterable[int] | None = None
    ) -> Parcel | None:
        """Shares of those slots, by default all, that a peer is owed. None if there are none."""
        owed = settled.owed(peer)
        wanted = sorted(owed if slots is None else owed.intersection(slots))
        if not wanted or not self.is_peer:
            return None
        shares = tuple((slot, self._share(settled, slot)) for slot in wanted)
        signed = Shares.make(self.identity, self.peer, peer, settled, shares)
        box_key = settled.roster.laptops[peer].box_key
        return Parcel(self.peer, peer, settled.index, seal(box_key, encode(signed), self._seed))

    def open_own(self, settled: Match) -> None:
        """Give this peer its own shares of what it is owed."""
        for slot in self.lacking(settled) if self.is_peer else ():
            self._hold(settled, slot, self._share(settled, slot))

    def accept(self, parcel: Parcel, states: Sequence[Match]) -> Evidence | None:
        """Take in a parcel, given this peer's states by index.

        One that is unreadable, unsigned or for a state unknown here is ignored.
        """
        try:
            signed = decode(self.identity.unseal(parcel.sealed) or b"", Shares)
        except Malformed:
            return None
        match = state_at(states, signed.index, signed.hash)
        if match is None or not signed.valid(match.roster):
            return None
        try:
            signed.check(match)
        except Invalid:
            return BadShares(signed)
        if signed.to == self.peer:
            for slot, share in signed.shares:
                if self.is_peer:
                    self._hold(match, slot, self._share(match, slot))
                self._hold(match, slot, share)
        return None

    def lacking(self, match: Match) -> frozenset[int]:
        """The slots that this peer may see and cannot open yet."""
        return match.owed(self.peer).difference(self._opened)

    def withholding(self, match: Match) -> frozenset[int]:
        """The other peers whose share of some lacking slot has not come."""
        others = set(range(self.charter.body.n)) - {self.peer}
        missing = (others.difference(self._held.get(slot, ())) for slot in self.lacking(match))
        return frozenset().union(*missing)

    def view(self, match: Match, seat: int | None) -> View:
        """What one of this peer's seats sees. The engine keeps it from the other seats' cards."""
        faces = match.sealed.faces
        opened = {slot: faces[opening.card] for slot, opening in self._opened.items()}
        return View.of(match.engine, seat, opened)

    def _resolve(
        self, match: Match, kind: Kind, target: int, motions: tuple[Motion, ...]
    ) -> Entry | None:
        return self._if_valid(match, kind, Resolution(target, motions))

    def _if_valid(self, match: Match, kind: Kind, body: object) -> Entry | None:
        entry = self.sign(match, kind, body)
        try:
            match.after(entry)
        except (Invalid, Stale):
            return None
        return entry

    def _key_part(self, match: Match) -> int:
        """x_j"""
        if self._part is None:
            part = 0
            for dealer, deal in enumerate(match.deals):
                value = self._dealer.receive(deal)
                if value is None:
                    raise Refusal(Offence.BAD_DEAL, dealer=dealer)
                part += value
            self._part = part % ORDER
        return self._part

    def _share(self, match: Match, slot: int) -> Share:
        card = match.sealed.slots[slot]
        if card not in self._made:
            part = self._key_part(match)
            self._made[card] = threshold.make_share(self.charter.game_id, self.peer, part, card)
        return self._made[card]

    def _hold(self, match: Match, slot: int, share: Share) -> None:
        held = self._held.setdefault(slot, {})
        held[share.peer] = share
        if slot not in self._opened and len(held) == self.charter.body.majority:
            shares = tuple(held[peer] for peer in sorted(held))
            card = match.sealed.card_in(slot, shares)
            if card is not None:
                self._opened[slot] = Opening(slot, card, shares)

    def _opening(self, match: Match, slot: int) -> Opening | None:
        if slot in match.sealed.shown:
            return Opening(slot, match.sealed.shown[slot], ())
        return self._opened.get(slot)
