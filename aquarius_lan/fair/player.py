"""One peer's secrets, and the entries and shares that it makes with them.

Everything follows from the identity, the seed and the log, so a restarted peer needs nothing else
but its shares again. Every entry is tried on the match before it is handed out: an honest peer
must never sign what would convict it.
"""

from collections.abc import Iterable, Sequence

from aquarius_lan.engine.moves import Move, move_to_json
from aquarius_lan.engine.refusal import Refusal, Rule
from aquarius_lan.engine.view import View
from aquarius_lan.engine.waits import AwaitAnswer
from aquarius_lan.fair import shuffle, threshold
from aquarius_lan.fair.bodies import ENACTED_BY, Play, Resolution
from aquarius_lan.fair.codes import Deed, Invalid
from aquarius_lan.fair.deck import Opening
from aquarius_lan.fair.entries import Entry, Kind
from aquarius_lan.fair.evidence import BadShares, Evidence, state_at
from aquarius_lan.fair.genesis import Charter
from aquarius_lan.fair.group import ORDER
from aquarius_lan.fair.keys import Identity, seal
from aquarius_lan.fair.match import End, Match, Step
from aquarius_lan.fair.parcels import Parcel, Shares
from aquarius_lan.fair.shuffle import Sealed
from aquarius_lan.fair.statements import Motion, MotionKind, Seed
from aquarius_lan.fair.threshold import Dealer, Share
from aquarius_lan.fair.wire import Malformed, decode, encode


class Player:
    def __init__(self, identity: Identity, seed: bytes, charter: Charter, peer: int) -> None:
        self.identity, self.charter, self.peer = identity, charter, peer
        self._seed = seed
        self._dealer = Dealer(seed, charter.game, peer, charter.genesis.majority)
        self._part: int | None = None
        self._made: dict[Sealed, Share] = {}
        self._held: dict[int, dict[int, Share]] = {}
        self._opened: dict[int, Opening] = {}

    def duty(self, match: Match) -> Entry | None:
        """The entry that the log needs of this peer and that takes no decision, if it can be made.

        Raises a `Refusal` that names the `dealer` if a value dealt to this peer is wrong.
        """
        need = match.need
        if need.peer != self.peer:
            return None
        match need.step:
            case Step.COMMIT:
                return self.sign(match, Kind.COMMIT, self._dealer.pledge)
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

    def opening(self, match: Match) -> Entry | None:
        """The OPEN that the log needs, once this peer has the shares for it."""
        openings = [self._opening(match, slot) for slot in match.need.slots]
        return self.sign(match, Kind.OPEN, openings) if openings and all(openings) else None

    def play(self, match: Match, move: Move) -> Entry:
        """A move by this peer's seat whose turn it is, or the engine's `Refusal`."""
        need = match.need
        if need.step is not Step.MOVE:
            raise Refusal(Rule.GAME_OVER if match.end else Rule.NOT_NOW)
        if need.peer != self.peer:
            raise Refusal(Rule.NOT_YOUR_TURN, seat=need.seat)
        view = self.view(match, need.seat)
        view.check(move)
        slot = view.slot_for(move)
        opening = None if slot is None else self._opening(match, slot)
        entry = self.sign(match, Kind.PLAY, Play(move_to_json(move, match.players), opening))
        match.after(entry, trusted=True)
        return entry

    def motion(self, match: Match, kind: MotionKind, target: int = 0) -> Motion:
        return Motion.make(self.identity, self.charter.game, self.peer, kind, target, match.hash)

    def enact(self, match: Match, motions: Sequence[Motion]) -> Entry | None:
        """The entry for a majority's like motions, or None if it would not be valid.

        Only the expelled peer itself can enact ADMIT, as its BACK.
        """
        if not motions:
            return None
        one_each = tuple({motion.peer: motion for motion in motions}.values())
        return self._resolve(match, ENACTED_BY[motions[0].kind], motions[0].target, one_each)

    def back(self, match: Match) -> Entry | None:
        """None if this peer is present already, or was expelled."""
        return self._resolve(match, Kind.BACK, self.peer, ())

    def leave(self, match: Match) -> Entry | None:
        """None if the game has not begun, or this peer is dormant already."""
        return self._resolve(match, Kind.LEAVE, self.peer, ())

    def sign(self, match: Match, kind: Kind, body: object) -> Entry:
        return Entry.make(self.identity, self.charter.game, match.hash, self.peer, kind, body)

    def reveal(self, end: End) -> Seed:
        """Only for an end that is settled."""
        return Seed.make(self.identity, self.charter.game, self.peer, end.hash, self._seed)

    def shares_for(
        self, settled: Match, peer: int, slots: Iterable[int] | None = None
    ) -> Parcel | None:
        """Shares of those slots, by default all, that a peer is owed. None if there are none."""
        owed = settled.owed(peer)
        wanted = sorted(owed if slots is None else owed.intersection(slots))
        if not wanted:
            return None
        shares = tuple((slot, self._share(settled, slot)) for slot in wanted)
        signed = Shares.make(self.identity, self.peer, peer, settled, shares)
        box_key = self.charter.genesis.members[peer].box_key
        return Parcel(self.peer, peer, settled.index, seal(box_key, encode(signed), self._seed))

    def open_own(self, settled: Match) -> None:
        """Give this peer its own shares of what it is owed."""
        for slot in self.lacking(settled):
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
        if match is None or not signed.valid(self.charter):
            return None
        try:
            signed.check(match)
        except Invalid:
            return BadShares(signed)
        if signed.to == self.peer:
            for slot, share in signed.shares:
                self._hold(match, slot, self._share(match, slot))
                self._hold(match, slot, share)
        return None

    def lacking(self, match: Match) -> frozenset[int]:
        """The slots that this peer may see and cannot open yet."""
        return match.owed(self.peer).difference(self._opened)

    def withholding(self, match: Match) -> frozenset[int]:
        """The other peers whose share of some lacking slot has not come."""
        others = set(range(self.charter.genesis.n)) - {self.peer}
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
        entry = self.sign(match, kind, Resolution(target, motions))
        try:
            match.after(entry)
        except Invalid:
            return None
        return entry

    def _key_part(self, match: Match) -> int:
        """x_j"""
        if self._part is None:
            part = 0
            for dealer, deal in enumerate(match.deals):
                value = self._dealer.receive(deal)
                if value is None:
                    raise Refusal(Deed.BAD_DEAL, dealer=dealer)
                part += value
            self._part = part % ORDER
        return self._part

    def _share(self, match: Match, slot: int) -> Share:
        card = match.sealed.slots[slot]
        if card not in self._made:
            part = self._key_part(match)
            self._made[card] = threshold.make_share(self.charter.game, self.peer, part, card)
        return self._made[card]

    def _hold(self, match: Match, slot: int, share: Share) -> None:
        held = self._held.setdefault(slot, {})
        held[share.peer] = share
        if slot not in self._opened and len(held) == self.charter.genesis.majority:
            shares = tuple(held[peer] for peer in sorted(held))
            card = match.sealed.card_in(slot, shares)
            if card is not None:
                self._opened[slot] = Opening(slot, card, shares)

    def _opening(self, match: Match, slot: int) -> Opening | None:
        if slot in match.sealed.shown:
            return Opening(slot, match.sealed.shown[slot], ())
        return self._opened.get(slot)
