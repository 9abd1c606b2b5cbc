"""Every cheat that one peer can try with its own entries, shares and seed.

A trick is shown each state, and returns what its peer signs there instead of the honest entry, or
None. The same tricks run at a table with no network and inside a peer among real ones.
"""

from collections.abc import Callable
from dataclasses import dataclass

from msgspec.structs import replace

from aquarius_lan.engine.moves import Pass, Place
from aquarius_lan.fair.codes import Offence
from aquarius_lan.fair.crypto import group, shuffle
from aquarius_lan.fair.crypto.keys import seal
from aquarius_lan.fair.crypto.shuffle import Sealed, Shuffle, Witness
from aquarius_lan.fair.crypto.threshold import Deal, KeyDealer, Pledge, key_pledge
from aquarius_lan.fair.log.bodies import PlayBody, Resolution, TimedPlay, read_body
from aquarius_lan.fair.log.deck import Opening
from aquarius_lan.fair.log.entries import Kind
from aquarius_lan.fair.log.match import Step
from aquarius_lan.fair.log.parcels import Parcel, Shares
from aquarius_lan.fair.log.statements import MotionKind, Seed
from aquarius_lan.fair.signer import Signer
from aquarius_lan.fair.wire import digest, encode
from tests.fair.forgery import outside, oversized

CHEATER, CHEATER_NAME = 1, "Tobin"
OTHER_SEED = digest("another seed")


@dataclass(frozen=True)
class Trick:
    name: str
    offence: Offence
    at_once: bool
    """Whether it is caught when it is tried. Otherwise it takes the seeds."""
    entry: Callable | None = None
    shares: Callable | None = None
    seed: bytes | None = None


TRICKS: dict[str, Trick] = {}


def trick(offence, *steps, own=True, at_once=True, part="entry", seed=None):
    """Register a trick for these steps, when the log waits for the cheater (or for another)."""

    def register(function):
        def tried(me, match):
            need = match.need
            if need.step in steps and (need.peer is None or (need.peer == me.peer) == own):
                return function(me, match)
            return None

        name = function.__name__.replace("_", "-")
        TRICKS[name] = Trick(
            name, offence, at_once, seed=seed, **{part: tried if steps else function}
        )
        return function

    return register


class TooEarly(Exception):
    """The trick needs a part of this round that has not come yet."""


class Cheater(Signer):
    """A player with one trick, who is honest in all else."""

    overheard = ()
    """The others' parts of the set-up's rounds."""

    @classmethod
    def corrupt(cls, player, trick):
        """Turn a player in place, since a running peer has handed it to its parts."""
        player.__class__ = cls
        player.trick, player.seed, player.dealer = trick, player._seed, player._dealer
        return player

    def crooked(self, match):
        return self.trick.entry(self, match) if self.trick.entry else None

    def shares_for(self, settled, peer, slots=None):
        owed = sorted(settled.owed(peer))
        if not self.trick.shares or not owed or peer == self.peer:
            return super().shares_for(settled, peer, slots)
        shares = self.trick.shares(self, settled, [(s, self.share(settled, s)) for s in owed])
        signed = Shares.make(self.identity, self.peer, peer, settled, tuple(shares))
        box_key = self.charter.body.members[peer].box_key
        return Parcel(self.peer, peer, settled.index, seal(box_key, encode(signed), self.seed))

    def reveal(self, end):
        seed = self.trick.seed or self.seed
        return Seed.make(self.identity, self.charter.game_id, self.peer, end.hash, seed)

    def share(self, match, slot):
        return self._share(match, slot)

    def open(self, match, slot):
        return self._opening(match, slot)

    def honest_play(self, match):
        """The body of a legal move with a card that is still sealed, if there is one yet."""
        view = self.view(match, match.need.seat)
        for move in view.legal_moves():
            if isinstance(move, Place) and view.slot_for(move) not in match.deck.shown:
                body = TimedPlay if match.version.timed_moves else PlayBody
                return read_body(self.play(match, move), body)
        return None

    def first_peers(self, match, logged, expected):
        """The first peer's pledge or deal: from the log, or in version 2 from the open round."""
        if logged:
            return logged[0]
        for part in self.overheard:
            if (part.author, part.previous) == (0, match.hash):
                return read_body(part, expected)
        raise TooEarly

    def sign_play(self, match, move, opening):
        timed = match.version.timed_moves
        body = TimedPlay(move, opening, False) if timed else PlayBody(move, opening)
        return self.sign(match, Kind.PLAY, body)

    def other_dealer(self, size=None):
        size = size or self.charter.body.majority
        return KeyDealer(OTHER_SEED, self.charter.game_id, self.peer, size)


# The joint key.


def _pledge_and_deal(me, match, coefficients):
    if match.need.step is Step.PLEDGE:
        key = key_pledge(me.charter.game_id, me.peer, coefficients)
        return me.sign(match, Kind.PLEDGE, replace(me.dealer.pledge, key=key))
    deal = me.dealer.deal(match.pledges)
    return me.sign(match, Kind.DEAL, replace(deal, coefficients=coefficients))


@trick(Offence.ROGUE_KEY, Step.DEAL)
def rogue_key(me, match):
    """Cancel the key that was dealt before, so that the joint key is the cheater's own."""
    deal = me.dealer.deal(match.pledges)
    rogue = group.subtract(
        deal.coefficients[0], me.first_peers(match, match.deals, Deal).coefficients[0]
    )
    return me.sign(match, Kind.DEAL, replace(deal, coefficients=(rogue, *deal.coefficients[1:])))


@trick(Offence.ROGUE_KEY, Step.DEAL)
def seed_chosen_late(me, match):
    return me.sign(match, Kind.DEAL, me.other_dealer().deal(match.pledges))


@trick(Offence.ROGUE_KEY, Step.PLEDGE, Step.DEAL)
def copied_commitment(me, match):
    if match.need.step is Step.PLEDGE:
        return me.sign(match, Kind.PLEDGE, me.first_peers(match, match.pledges, Pledge))
    return me.sign(match, Kind.DEAL, me.first_peers(match, match.deals, Deal))


@trick(Offence.WRONG_KEY_SIZE, Step.PLEDGE, Step.DEAL)
def long_polynomial(me, match):
    """One more coefficient, and a majority could no longer open the cards without the cheater."""
    return _pledge_and_deal(me, match, (*me.dealer.coefficients, group.base(7)))


@trick(Offence.WRONG_KEY_SIZE, Step.PLEDGE, Step.DEAL)
def short_polynomial(me, match):
    return _pledge_and_deal(me, match, me.dealer.coefficients[:-1])


@trick(Offence.WRONG_KEY_SIZE, Step.DEAL)
def value_left_out(me, match):
    return me.sign(match, Kind.DEAL, me.dealer.deal(match.pledges[:-1]))


@trick(Offence.BAD_NUMBER, Step.PLEDGE, Step.DEAL)
def key_outside_group(me, match):
    first, *rest = me.dealer.coefficients
    return _pledge_and_deal(me, match, (outside(first), *rest))


@trick(Offence.BAD_NUMBER, Step.PLEDGE)
def unusable_mailbox(me, match):
    """Encrypting to this key fails, which would make the honest dealers look stuck."""
    return me.sign(match, Kind.PLEDGE, replace(me.dealer.pledge, mailbox=bytes(32)))


@trick(Offence.KEY_NOT_FROM_SEED, Step.PLEDGE, at_once=False, seed=OTHER_SEED)
def key_not_from_seed(me, match):
    """The revealed seed fits its commitment, but would be of no use in opening the cards."""
    seed = me.other_dealer().pledge.seed
    return me.sign(match, Kind.PLEDGE, replace(me.dealer.pledge, seed=seed))


TRICKS["another-seed"] = Trick("another-seed", Offence.WRONG_SEED, False, seed=OTHER_SEED)


# Shuffles.


def _mix(me, match, outputs=None, proof=None):
    """A MIX whose first batch has other outputs, proven as well as can be, or a changed proof."""
    first, *rest = match.tasks(match.hash, me.peer)
    secrets = Witness(me.seed, first)
    cards = list(shuffle.reseal(first, secrets))
    made = shuffle.prove(first, secrets, tuple(outputs(cards) if outputs else cards))
    shuffles = [proof(made) if proof else made, *(shuffle.make(task, me.seed) for task in rest)]
    return me.sign(match, Kind.MIX, shuffles)


@trick(Offence.BAD_SHUFFLE, Step.MIX)
def stacked_deck(me, match):
    """Seal the whole deck anew, in an order of the cheater's choice."""
    return _mix(me, match, outputs=lambda cards: match.deck.unshuffled()[0])


@trick(Offence.BAD_SHUFFLE, Step.MIX)
def doubled_card(me, match):
    return _mix(me, match, outputs=lambda cards: [cards[1], *cards[1:]])


@trick(Offence.BAD_SHUFFLE, Step.MIX)
def dropped_card(me, match):
    return _mix(me, match, proof=lambda made: replace(made, outputs=made.outputs[1:]))


@trick(Offence.BAD_SHUFFLE, Step.MIX)
def planted_card(me, match):
    wild = match.deck.unshuffled()[0][match.deck.faces.index("*")]
    return _mix(me, match, outputs=lambda cards: [wild, *cards[1:]])


@trick(Offence.BAD_SHUFFLE, Step.MIX)
def goals_left_out(me, match):
    return me.sign(match, Kind.MIX, read_body(me.duty(match), tuple[Shuffle, ...])[:1])


@trick(Offence.BAD_SHUFFLE, Step.MIX)
def copied_proof(me, match):
    return me.sign(match, Kind.MIX, read_body(match.entry, tuple[Shuffle, ...]))


@trick(Offence.BAD_SHUFFLE, Step.MIX)
def cards_changed_in_mid_game(me, match):
    """Use Shuffle Hands or Shuffle Goals to slip in a card from the pile."""
    if match.game is None or not match.game.pile:
        return None
    return _mix(me, match, outputs=lambda cards: [match.deck.slots[match.game.pile[0]], *cards[1:]])


@trick(Offence.BAD_NUMBER, Step.MIX)
def marked_card(me, match):
    """A part of small order would survive later shuffles, and so mark the card."""

    def mark(made):
        first, *rest = made.outputs
        return replace(made, outputs=(Sealed(first.a, outside(first.b)), *rest))

    return _mix(me, match, proof=mark)


@trick(Offence.BAD_NUMBER, Step.MIX)
def oversized_scalar(me, match):
    return _mix(me, match, proof=lambda made: replace(made, v=(oversized(made.v[0]), *made.v[1:])))


@trick(Offence.SHUFFLE_OUT_OF_TURN, Step.MIX, own=False)
def skipped_shuffler(me, match):
    return _mix(me, match)


@trick(Offence.SHUFFLE_NOT_FROM_SEED, Step.MIX, at_once=False)
def shuffle_not_from_seed(me, match):
    tasks = match.tasks(match.hash, me.peer)
    return me.sign(match, Kind.MIX, [shuffle.make(task, OTHER_SEED) for task in tasks])


# Shares, outside the log.


@trick(Offence.WRONG_SHARE, part="shares")
def wrong_share(me, match, shares):
    return [(slot, replace(share, point=group.base(5))) for slot, share in shares]


@trick(Offence.WRONG_SHARE, part="shares")
def share_of_another_slot(me, match, shares):
    return [(slot, me.share(match, match.game.pile[-1])) for slot, _ in shares]


@trick(Offence.BAD_NUMBER, part="shares")
def share_outside_group(me, match, shares):
    return [(slot, replace(share, point=outside(share.point))) for slot, share in shares]


@trick(Offence.LEAKED_SHARE, part="shares")
def leaked_share(me, match, shares):
    """Offer another player a look at the pile."""
    return [*shares, (match.game.pile[-1], me.share(match, match.game.pile[-1]))]


# Moves.


def _play(me, match, move=None, opening=None):
    play = me.honest_play(match)
    if play is None:
        return None
    changed = opening(play.opening) if opening else play.opening
    return me.sign_play(match, {**play.move, **(move or {})}, changed)


@trick(Offence.FALSE_OPENING, Step.MOVE)
def card_shown_as_another(me, match):
    wild = match.deck.faces.index("*")
    entry = _play(me, match, {"card": "*"}, lambda opening: replace(opening, card=wild))
    return entry if "*" not in me.view(match, match.need.seat).hand else None


@trick(Offence.TOO_FEW_SHARES, Step.MOVE)
def repeated_share(me, match):
    return _play(me, match, opening=lambda o: replace(o, shares=o.shares[:1] * len(o.shares)))


@trick(Offence.TOO_FEW_SHARES, Step.MOVE)
def share_left_out(me, match):
    return _play(me, match, opening=lambda opening: replace(opening, shares=opening.shares[1:]))


@trick(Offence.WRONG_SHARE, Step.MOVE)
def opening_of_another_slot(me, match):
    def moved(opening):
        hand = match.game.hands[match.need.seat]
        return replace(opening, slot=next(slot for slot in hand if slot != opening.slot))

    return _play(me, match, opening=moved)


@trick(Offence.NOT_HELD, Step.MOVE)
def card_played_twice(me, match):
    seat, game = match.need.seat, match.game
    held = {slot for turn in game.history for slot in turn.before.hands[seat]}
    for slot in sorted(held.intersection(match.deck.shown).difference(game.hands[seat])):
        return _play(me, match, opening=lambda _, slot=slot: me.open(match, slot))
    return None


@trick(Offence.NOT_HELD, Step.MOVE)
def card_from_the_table(me, match):
    slot, card = next(iter(match.deck.shown.items()))
    return _play(me, match, opening=lambda _: Opening(slot, card, ()))


@trick(Offence.ILLEGAL_MOVE, Step.MOVE)
def illegal_move(me, match):
    return _play(me, match, {"at": [9, 9]})


@trick(Offence.ILLEGAL_MOVE, Step.MOVE)
def move_without_a_card(me, match):
    return _play(me, match, opening=lambda _: None)


@trick(Offence.OUT_OF_TURN, Step.MOVE, own=False)
def out_of_turn(me, match):
    return me.sign_play(match, {"do": "pass"}, None)


@trick(Offence.OUT_OF_PLACE, Step.MOVE)
def shuffle_without_the_card(me, match):
    return me.sign(match, Kind.MIX, [])


@trick(Offence.SENSELESS_ENTRY, Step.MOVE)
def senseless_entry(me, match):
    return me.sign(match, Kind.PLAY, "I win")


@trick(Offence.FALSE_PASS, Step.MOVE, at_once=False)
def false_pass(me, match):
    if any(isinstance(turn.move, Pass) for turn in match.game.history):
        return None
    return me.honest_play(match) and me.sign_play(match, {"do": "pass"}, None)


# Winning.


def _goal(me, match):
    """The cheater's goal opened, and whether it has won."""
    goal = me.open(match, match.game.goals[match.need.seat])
    face = goal and match.deck.faces[goal.card]
    return goal, goal and match.game.table.longest[face] >= match.game.rules.chain


@trick(Offence.FALSE_CLAIM, Step.MOVE)
def claim_with_no_chain(me, match):
    goal, _ = _goal(me, match)
    return goal and me.sign(match, Kind.CLAIM, goal)


@trick(Offence.FALSE_CLAIM, Step.ANSWER)
def claim_of_anothers_chain(me, match):
    goal, won = _goal(me, match)
    return me.sign(match, Kind.CLAIM, goal) if goal and not won else None


@trick(Offence.FALSE_OPENING, Step.ANSWER)
def goal_shown_as_another(me, match):
    goal, won = _goal(me, match)
    card = len(match.game.rules.deck) + "EAFWS".index(match.game.waiting.elements[0])
    return me.sign(match, Kind.CLAIM, replace(goal, card=card)) if goal and not won else None


@trick(Offence.FALSE_OPENING, Step.ANSWER)
def card_shown_as_goal(me, match):
    """A single's face is written just as its element's goal is."""
    for slot, card in match.deck.shown.items():
        if match.deck.faces[card] in match.game.waiting.elements:
            return me.sign(match, Kind.CLAIM, Opening(slot, card, ()))
    return None


@trick(Offence.FALSE_DECLINE, Step.ANSWER, at_once=False)
def declined_win(me, match):
    return me.sign(match, Kind.DECLINE, None) if _goal(me, match)[1] else None


@trick(Offence.FALSE_OPENING, Step.OPEN)
def first_card_shown_as_another(me, match):
    opening = me.open(match, match.need.slots[0])
    return opening and me.sign(match, Kind.OPEN, [replace(opening, card=opening.card ^ 1)])


# Absence.


@trick(Offence.NO_MAJORITY, Step.MOVE)
def rival_voted_away_alone(me, match):
    motions = (me.motion(match, MotionKind.EXPEL, 0),) * me.charter.body.majority
    return me.sign(match, Kind.EXPEL, Resolution(0, motions))


@trick(Offence.NO_MAJORITY, Step.MOVE)
def faked_end(me, match):
    """End the game in the others' names, to collect their seeds."""
    own = me.motion(match, MotionKind.ABANDON)
    motions = tuple(replace(own, peer=peer) for peer in range(me.charter.body.n))
    return me.sign(match, Kind.ABANDON, Resolution(0, motions))


@trick(Offence.OUT_OF_PLACE, Step.MOVE)
def leaving_for_another(me, match):
    return me.sign(match, Kind.LEAVE, Resolution(0, ()))
