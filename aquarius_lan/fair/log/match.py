"""A game as its log has it so far: a pure state machine that takes one entry at a time.

Playing, catching up, watching, resuming and auditing all go through `Match.after`. Whether an entry
is valid depends on nothing but the log that it names, so every peer and every later reader judges
it alike, and an invalid entry is proof against its author.

A match never changes. `after` works on a draft of its own, so it is safe in any thread.
"""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum, auto
from functools import cached_property, partial
from types import NoneType
from typing import Self

from aquarius_lan.engine.game import Game
from aquarius_lan.engine.history import Turn
from aquarius_lan.engine.moves import Pass, move_from_json
from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.engine.waits import (
    AwaitAnswer,
    AwaitFirstCard,
    AwaitGoals,
    AwaitMove,
    AwaitShuffle,
    Ending,
    Over,
)
from aquarius_lan.fair.codes import Invalid, Offence, Stale
from aquarius_lan.fair.crypto import group, keys, shuffle
from aquarius_lan.fair.crypto.shuffle import Shuffle, Task
from aquarius_lan.fair.crypto.threshold import Deal, Pledge, key_pledge
from aquarius_lan.fair.log import handover, moving
from aquarius_lan.fair.log.agreement import MAX_CLOCK, MIN_CLOCK
from aquarius_lan.fair.log.bodies import ENACTED_BY, PlayBody, Resolution, TimedPlay, read_body
from aquarius_lan.fair.log.charter import Charter
from aquarius_lan.fair.log.deck import Batches, Deck, Opening
from aquarius_lan.fair.log.entries import Entry, Kind
from aquarius_lan.fair.log.presence import Presence, carried
from aquarius_lan.fair.log.roster import Holding, Roster
from aquarius_lan.fair.log.statements import MotionKind
from aquarius_lan.fair.log.turn_order import as_chartered, draw_lot, rest_seats
from aquarius_lan.fair.log.versions import Version
from aquarius_lan.fair.wire import digest


class Step(StrEnum):
    PLEDGE = auto()
    DEAL = auto()
    CONFIRM = auto()
    MIX = auto()
    OPEN = auto()
    MOVE = auto()
    ANSWER = auto()
    RETURN = auto()
    """Every seat is dormant, or too few peers are present to finish a shuffle."""
    NOTHING = auto()


SET_UP = {Step.PLEDGE: Kind.PLEDGE, Step.DEAL: Kind.DEAL, Step.CONFIRM: Kind.CONFIRM}
"""The three rounds that make the joint key, in order, and what each peer signs in them."""


class By(StrEnum):
    """What made a move that the seat's person did not choose."""

    CLOCK = "clock"
    STAND_IN = "stand-in"


@dataclass(frozen=True)
class Need:
    """What the log waits for. Any peer may OPEN, and a round waits for every peer's part."""

    step: Step
    peer: int | None = None
    seat: int | None = None
    slots: tuple[int, ...] = ()
    """The slots that all must see."""


@dataclass(frozen=True)
class End:
    index: int
    hash: bytes
    winners: tuple[str, ...]
    reason: Ending


@dataclass(frozen=True)
class Match:
    charter: Charter
    index: int
    hash: bytes
    presence: Presence
    roster: Roster
    entry: Entry | None = None
    """The last entry."""
    moved: Turn | None = None
    """The move that the last entry made, if it was a PLAY."""
    moved_by: By | None = None
    pledges: tuple[Pledge, ...] = ()
    deals: tuple[Deal, ...] = ()
    confirmed: int = 0
    deck: Deck | None = None
    players: tuple[str, ...] = ()
    """Names by seat, that is in turn order. Empty until the game has begun."""
    holdings: tuple[Holding, ...] = ()
    """Every seat as it began, and then each change of hands."""
    mixing: Batches = ()
    """What the next MIX takes in. Empty while no shuffle is under way."""
    mixed: frozenset[int] = frozenset()
    game: Game | None = None
    """There once the deck is shuffled. For reading only."""
    end: End | None = None
    clock: int | None = None
    """The seconds for a turn, as the charter or the last CLOCK has them."""

    @classmethod
    def start(cls, charter: Charter) -> Self:
        """The state at index 0, or the charter's `Refusal`."""
        charter.check()
        presence = Presence(frozenset(range(charter.body.n)))
        return cls(
            charter, 0, charter.game_id, presence, Roster.of(charter), clock=charter.body.clock
        )

    def after(self, entry: Entry, *, trusted: bool = False) -> "Match":
        """The next state. Raises `Stale` or `Invalid`.

        `trusted` skips the proofs, for an entry that this peer made itself or has checked before.
        """
        if not self._is_next(entry) or self.is_part(entry):
            raise Stale
        draft = replace(
            self, index=self.index + 1, hash=entry.hash, entry=entry, moved=None, moved_by=None
        )
        if self.game:
            draft = replace(draft, game=self.game.copy())
        try:
            # A copy, since the draft may remember what it needed before its game moved on.
            return replace(
                _apply_consequences(_RULES.get(entry.kind, _attend)(draft, entry, trusted))
            )
        except group.BadElement as error:
            raise Invalid(Offence.BAD_NUMBER) from error

    def is_part(self, entry: Entry) -> bool:
        """Whether this is a peer's part of the next ROUND. Raises `Invalid` for a wrong one.

        A part is signed like an entry, but enters the log only inside its round.
        """
        if not self.version.rounds or entry.kind not in SET_UP.values() or not self._is_next(entry):
            return False
        _RULES[entry.kind](self, entry, False)
        return True

    def _is_next(self, entry: Entry) -> bool:
        return entry.previous == self.hash and entry.signed(self.roster)

    @property
    def version(self) -> Version:
        return self.charter.body.FORMAT

    @cached_property
    def holders(self) -> tuple[Holding, ...]:
        """By seat, who holds it now."""
        return tuple({holding.seat: holding for holding in self.holdings}.values())

    @property
    def lineup(self) -> tuple[Holding, ...]:
        """`holders`, or the seats in the roster's order until the lot is drawn."""
        return self.holders or as_chartered(self.charter.body)

    @cached_property
    def seat_peers(self) -> tuple[int, ...]:
        return tuple(holding.peer for holding in self.holders)

    def name_of(self, peer: int) -> str:
        """The name of the laptop that acts for a peer now."""
        return self.roster.laptops[peer].name

    def settled_by(self, signed: Collection[int]) -> bool:
        """Whether heads of these peers, at or after this state, let its shares and seeds go."""
        peers = [peer for peer in signed if peer < self.charter.body.n]
        return len(peers) >= self.charter.body.quorum and self.present.issubset(signed)

    @property
    def begun(self) -> bool:
        return self.deck is not None

    @property
    def present(self) -> frozenset[int]:
        return self.presence.present

    @property
    def skipped(self) -> frozenset[int]:
        """The peers whose seats are dormant, the expelled included."""
        return self.presence.skipped

    @property
    def expelled(self) -> frozenset[int]:
        return self.presence.expelled

    @cached_property
    def need(self) -> Need:
        n = self.charter.body.n
        counts = len(self.pledges), len(self.deals), self.confirmed
        for step, done in zip(SET_UP, counts, strict=True):
            if done < n:
                return Need(step, None if self.version.rounds else done)
        if self.end:
            return Need(Step.NOTHING)
        if self.mixing:
            waiting = self.present - self.mixed
            return Need(Step.MIX, min(waiting)) if waiting else Need(Step.RETURN)
        match self.engine.waiting:
            case AwaitFirstCard(slot):
                return Need(Step.OPEN, slots=(slot,))
            case AwaitGoals(slots):
                return Need(Step.OPEN, slots=slots)
            case AwaitMove(seat):
                return Need(Step.MOVE, self.seat_peers[seat], seat)
            case AwaitAnswer(seat):
                return Need(Step.ANSWER, self.seat_peers[seat], seat)
        return Need(Step.RETURN)

    @property
    def engine(self) -> Game:
        """`game`, for those who know that the cards have been dealt."""
        if self.game is None:
            raise Invalid(Offence.OUT_OF_PLACE)
        return self.game

    @property
    def sealed(self) -> Deck:
        """`deck`, for those who know that the game has begun."""
        if self.deck is None:
            raise Invalid(Offence.OUT_OF_PLACE)
        return self.deck

    def seats_of(self, peer: int) -> tuple[int, ...]:
        return tuple(seat for seat, owner in enumerate(self.seat_peers) if owner == peer)

    def owed(self, peer: int) -> frozenset[int]:
        """The sealed slots that a peer may see in this state."""
        if self.game is None:
            return frozenset()
        slots = set(self.need.slots)
        for seat in self.seats_of(peer):
            slots.update(self.game.hands[seat], [self.game.goals[seat]])
        return frozenset(slots.difference(self.sealed.shown))

    def allows(self, kind: MotionKind, target: int) -> bool:
        """Whether a majority's motions for this would make a valid entry now.

        A TAKE depends on its request too, so `moving.after_take` judges that.
        """
        if not self.begun or ENACTED_BY[kind] >= self.version.kinds:
            return False
        if kind is MotionKind.CLOCK:
            fits = target == 0 or MIN_CLOCK <= target <= MAX_CLOCK
            return fits and not self.end and target != (self.clock or 0)
        about_seat = kind in (MotionKind.BENCH, MotionKind.RECALL)
        targets = len(self.players) if about_seat else self.charter.body.n
        return target < targets and self.presence.allows(kind, target, over=self.end is not None)

    def tasks(self, previous: bytes, author: int) -> list[Task]:
        """What a MIX by this author after the entry `previous` must shuffle."""
        return [
            Task(
                digest("mix", self.charter.game_id, previous, author, number),
                self.sealed.key,
                batch,
            )
            for number, batch in enumerate(self.mixing)
        ]


def _expect(match: Match, entry: Entry, step: Step, offence: Offence = Offence.OUT_OF_TURN) -> Need:
    need = match.need
    if need.step is not step:
        raise Invalid(Offence.OUT_OF_PLACE)
    if need.peer not in (None, entry.author):
        raise Invalid(offence)
    return need


def _commit(match: Match, entry: Entry, trusted: bool) -> Match:
    _expect(match, entry, Step.PLEDGE)
    pledge = read_body(entry, Pledge)
    if not keys.can_seal_to(pledge.mailbox):
        raise Invalid(Offence.BAD_NUMBER)
    return replace(match, pledges=(*match.pledges, pledge))


def _deal(match: Match, entry: Entry, trusted: bool) -> Match:
    _expect(match, entry, Step.DEAL)
    deal, body = read_body(entry, Deal), match.charter.body
    if len(deal.coefficients) != body.majority or len(deal.values) != body.n:
        raise Invalid(Offence.WRONG_KEY_SIZE)
    pledged = match.pledges[entry.author].key
    if key_pledge(match.charter.game_id, entry.author, deal.coefficients) != pledged:
        raise Invalid(Offence.ROGUE_KEY)
    if not all(map(group.is_point, deal.coefficients)):
        raise Invalid(Offence.BAD_NUMBER)
    return replace(match, deals=(*match.deals, deal))


def _confirm(match: Match, entry: Entry, trusted: bool) -> Match:
    _expect(match, entry, Step.CONFIRM)
    read_body(entry, NoneType)
    match = replace(match, confirmed=match.confirmed + 1)
    if match.confirmed < match.charter.body.n:
        return match
    deck = Deck.dealt(match.charter, match.deals)
    holdings = draw_lot(match.charter.body, deck.key)
    players = tuple(holding.player for holding in holdings)
    return replace(match, deck=deck, players=players, holdings=holdings, mixing=deck.unshuffled())


def _round(match: Match, entry: Entry, trusted: bool) -> Match:
    """Whoever gathers the parts must have checked them, so a wrong one is their offence too."""
    kind = SET_UP.get(match.need.step)
    if kind is None:
        raise Invalid(Offence.OUT_OF_PLACE)
    parts = read_body(entry, tuple[Entry, ...])
    wanted = [(peer, kind, entry.previous) for peer in range(match.charter.body.n)]
    if [(part.author, part.kind, part.previous) for part in parts] != wanted:
        raise Invalid(Offence.SENSELESS_ENTRY)
    if not all(part.signed(match.roster) for part in parts):
        raise Invalid(Offence.SENSELESS_ENTRY)
    try:
        for part in parts:
            match = _RULES[kind](match, part, trusted)
    except Invalid as invalid:
        raise Invalid(Offence.SENSELESS_ENTRY) from invalid
    return match


def _mix(match: Match, entry: Entry, trusted: bool) -> Match:
    _expect(match, entry, Step.MIX, Offence.SHUFFLE_OUT_OF_TURN)
    shuffles = read_body(entry, tuple[Shuffle, ...])
    tasks = match.tasks(entry.previous, entry.author)
    if len(shuffles) != len(tasks):
        raise Invalid(Offence.BAD_SHUFFLE)
    if not trusted and not all(map(shuffle.holds, tasks, shuffles)):
        raise Invalid(Offence.BAD_SHUFFLE)
    outputs = tuple(one.outputs for one in shuffles)
    return replace(match, mixing=outputs, mixed=match.mixed | {entry.author})


def _open(match: Match, entry: Entry, trusted: bool) -> Match:
    need = _expect(match, entry, Step.OPEN)
    openings = read_body(entry, tuple[Opening, ...])
    match, faces = _show(match, openings, need.slots, trusted)
    if isinstance(match.engine.waiting, AwaitFirstCard):
        match.engine.turn_up(faces[0])
    else:
        match.engine.open_goals(faces, passed_only=match.version.winners_have_passed)
    return match


def _play(match: Match, entry: Entry, trusted: bool) -> Match:
    _expect(match, entry, Step.MOVE)
    play, game = (
        read_body(entry, TimedPlay if match.version.timed_moves else PlayBody),
        match.engine,
    )
    by = By.STAND_IN if match.holders[game.turn].stand_in else None
    if isinstance(play, TimedPlay) and play.by_clock:
        if not match.clock:
            raise Invalid(Offence.SENSELESS_ENTRY)
        by = by or By.CLOCK
    slot = face = None
    if play.opening:
        slot = play.opening.slot
        if slot not in game.hands[game.turn]:
            raise Invalid(Offence.NOT_HELD)
        match, [face] = _show(match, [play.opening], [slot], trusted)
    try:
        move = move_from_json(play.move, match.players)
        game.play(game.turn, move, slot, face)
    except Refusal as refusal:
        raise Invalid(Offence.ILLEGAL_MOVE, refusal=refusal) from refusal
    if isinstance(move, Pass) and play.opening:
        raise Invalid(Offence.SENSELESS_ENTRY)
    return replace(match, moved=game.history[-1], moved_by=by)


def _answer(match: Match, entry: Entry, trusted: bool) -> Match:
    need, game = match.need, match.engine
    if entry.kind is Kind.CLAIM and need.step is Step.MOVE:
        raise Invalid(Offence.FALSE_CLAIM)
    seat = _expect(match, entry, Step.ANSWER).seat or 0
    goal = None
    if entry.kind is Kind.CLAIM:
        match, [goal] = _show(match, [read_body(entry, Opening)], [game.goals[seat]], trusted)
    else:
        read_body(entry, NoneType)
    try:
        game.answer(seat, goal)
    except Refusal as refusal:
        raise Invalid(Offence.FALSE_CLAIM) from refusal
    return match


def _show(
    match: Match, openings: Sequence[Opening], slots: Sequence[int], trusted: bool
) -> tuple[Match, list[str]]:
    if [opening.slot for opening in openings] != list(slots):
        raise Invalid(Offence.FALSE_OPENING)
    deck = match.sealed
    for opening in openings:
        deck = deck.show(opening, trusted)
    return replace(match, deck=deck), [deck.faces[opening.card] for opening in openings]


def _hand_over(
    rule: Callable[[Match, Entry], handover.HandedOver], match: Match, entry: Entry, trusted: bool
) -> Match:
    roster, presence, holdings = rule(match, entry)
    return replace(match, roster=roster, presence=presence, holdings=holdings)


def _attend(match: Match, entry: Entry, trusted: bool) -> Match:
    """Every entry about absence, and ABANDON."""
    if not match.begun:
        raise Invalid(Offence.OUT_OF_PLACE)
    resolution = read_body(entry, Resolution)
    presence = match.presence.after(match.roster, entry, resolution, over=match.end is not None)
    match = replace(match, presence=presence)
    return _abandon(match) if entry.kind is Kind.ABANDON else match


def _attend_seat(match: Match, entry: Entry, trusted: bool) -> Match:
    """REST, WAKE and RESIGN."""
    body = read_body(entry, Resolution)
    if match.end or body.target >= len(match.players):
        raise Invalid(Offence.OUT_OF_PLACE)
    carrier = match.seat_peers[body.target]
    return replace(match, presence=match.presence.after_seat(match.roster, entry, body, carrier))


def _set_clock(match: Match, entry: Entry, trusted: bool) -> Match:
    body = read_body(entry, Resolution)
    if not match.allows(MotionKind.CLOCK, body.target):
        raise Invalid(Offence.OUT_OF_PLACE)
    if not carried(match.roster, body.motions, MotionKind.CLOCK, body.target, entry.previous):
        raise Invalid(Offence.NO_MAJORITY)
    return replace(match, clock=body.target or None)


def _abandon(match: Match) -> Match:
    if match.game:
        match.game.abandon()
    return replace(match, mixing=(), end=End(match.index, match.hash, (), Ending.ABANDONED))


def _apply_consequences(match: Match) -> Match:
    """Carry out all that follows from an entry by itself."""
    if match.end:
        return match
    majority = match.charter.body.majority
    if match.mixing and match.present <= match.mixed and len(match.mixed) >= majority:
        match = _finish_shuffle(match)
    game = match.game
    if game:
        rest_seats(game, match.presence.dormant(match.seat_peers), match.version)
    waiting = game.waiting if game else None
    left = set(range(len(match.players))) - match.presence.resigned
    if len(left) == 1 and match.version.last_seat_wins:
        if game:
            game.concede(*left)
        waiting = game.waiting if game else Over((*left,), Ending.RESIGNED)
    match waiting:
        case Over(seats, reason):
            winners = tuple(match.players[seat] for seat in seats)
            return replace(match, mixing=(), end=End(match.index, match.hash, winners, reason))
        case _ if match.begun and not left:
            return _abandon(match)
        case AwaitShuffle(slots) if not match.mixing:
            return replace(match, mixing=(tuple(match.sealed.slots[slot] for slot in slots),))
    return match


def _finish_shuffle(match: Match) -> Match:
    deck, slots = match.sealed.extended(match.mixing)
    game = match.game
    if game:
        game.shuffled(slots[0])
    else:
        rules, seats = match.charter.body.rules, len(match.players)
        game = Game(rules, seats, slots[0], slots[1], one_draw=match.version.one_draw)
    return replace(match, deck=deck, game=game, mixing=(), mixed=frozenset())


_RULES: dict[Kind, Callable[[Match, Entry, bool], Match]] = {
    Kind.PLEDGE: _commit,
    Kind.DEAL: _deal,
    Kind.CONFIRM: _confirm,
    Kind.MIX: _mix,
    Kind.OPEN: _open,
    Kind.PLAY: _play,
    Kind.CLAIM: _answer,
    Kind.DECLINE: _answer,
    Kind.ROUND: _round,
    Kind.REST: _attend_seat,
    Kind.WAKE: _attend_seat,
    Kind.RESIGN: _attend_seat,
    Kind.HOLD: partial(_hand_over, handover.hold),
    Kind.SUCCEED: partial(_hand_over, handover.succeed),
    Kind.DEPART: partial(_hand_over, handover.depart),
    Kind.CLOCK: _set_clock,
    Kind.REMOVE: partial(_hand_over, handover.hold),
    Kind.CARRY: partial(_hand_over, moving.carry),
    Kind.TAKE: partial(_hand_over, moving.take),
}
