"""The entries that move a seat to another laptop: CARRY by its own, and TAKE by a majority.

The new laptop has asked for the seat in a signed `Request`. From then on it gets the shares of that
hand and goal, and signs the seat's moves. No part of the deck's key moves.
"""

from dataclasses import replace

from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.fair.codes import Invalid, NoLeave, Offence
from aquarius_lan.fair.crypto import keys
from aquarius_lan.fair.crypto.keys import Identity
from aquarius_lan.fair.log import handover
from aquarius_lan.fair.log.agreement import Owner, Person
from aquarius_lan.fair.log.bodies import Grant, Request, read_body
from aquarius_lan.fair.log.entries import Entry, Kind
from aquarius_lan.fair.log.handover import HandedOver, MatchState
from aquarius_lan.fair.log.presence import carried
from aquarius_lan.fair.log.roster import Holding, Laptop, Roster
from aquarius_lan.fair.log.statements import MotionKind
from aquarius_lan.fair.wire import MAX_AUTHORS


def request(
    match: MatchState,
    laptop: Identity,
    owner: Owner,
    seat: int,
    name: str = "",
    person: Person | None = None,
) -> Request:
    """Ask for a seat on this laptop: for its own person, unless another is named."""
    holdings = len(_holdings_of(match, seat))
    unsigned = Request(seat, holdings, laptop.key, laptop.box_key, owner, name, person, b"")
    return unsigned.signed_by(laptop, match.charter.game_id)


def after_carry(match: MatchState, peer: int, asked: Request) -> HandedOver:
    """What a CARRY by this peer would do, or a `Refusal` with a `NoLeave`."""
    roster, holding = _moved(match, asked)
    handover.check_seat(match, peer, asked.seat)
    old = match.holders[asked.seat]
    if not isinstance(old.holder, Person) or not handover.held_by((holding,), old.holder):
        raise Refusal(NoLeave.NOT_YOUR_SEAT)
    if roster is not match.roster:  # Only a majority lets a laptop into the game.
        raise Refusal(NoLeave.NOT_AGREED)
    # A guest who is asleep stays so.
    return handover.seated(match, roster, match.presence, [holding], moved=True)._replace(
        presence=match.presence
    )


def after_take(match: MatchState, asked: Request, movers: set[int]) -> HandedOver:
    """What a TAKE on the motions of these peers would do, or a `Refusal` with a `NoLeave`."""
    roster, holding = _moved(match, asked)
    seat, presence = asked.seat, match.presence
    carrier = match.seat_peers[seat]
    away = carrier not in presence.present or seat in presence.resting | presence.benched
    back = any(old.peer in roster.beside(holding.peer) for old in _holdings_of(match, seat))
    if not (away or back or carrier in movers):
        raise Refusal(NoLeave.NOT_AWAY)
    awake = replace(presence, benched=presence.benched - {seat})
    return handover.seated(match, roster, awake, [holding], moved=True)


def carry(match: MatchState, entry: Entry) -> HandedOver:
    asked = read_body(entry, Request)
    try:
        return after_carry(match, entry.author, asked)
    except Refusal as refusal:
        raise Invalid(Offence.OUT_OF_PLACE) from refusal


def take(match: MatchState, entry: Entry) -> HandedOver:
    grant = read_body(entry, Grant)
    asked, motions = grant.request, grant.motions
    subject = asked.subject(entry.previous)
    if not carried(match.roster, motions, MotionKind.TAKE, asked.seat, subject):
        raise Invalid(Offence.NO_MAJORITY)
    try:
        return after_take(match, asked, {motion.peer for motion in motions})
    except Refusal as refusal:
        raise Invalid(Offence.OUT_OF_PLACE) from refusal


def _holdings_of(match: MatchState, seat: int) -> list[Holding]:
    return [holding for holding in match.holdings if holding.seat == seat]


def _moved(match: MatchState, asked: Request) -> tuple[Roster, Holding]:
    if match.charter.body.FORMAT.kinds <= Kind.TAKE:
        raise Refusal(NoLeave.OLD_GAME)
    if not match.begun or match.end:
        raise Refusal(NoLeave.NOT_PLAYING)
    past = _holdings_of(match, asked.seat)
    if not past or asked.seat in match.presence.resigned:
        raise Refusal(NoLeave.NOT_YOUR_SEAT)
    if asked.holdings != len(past) or not asked.agreed(match.charter.game_id):
        raise Refusal(NoLeave.NOT_AGREED)
    roster, number = _receiver(match, asked)
    if number in roster.beside(past[-1].peer):
        raise Refusal(NoLeave.NOT_AGREED)
    name, person = _person(match, asked, past)
    if any(other.seat != asked.seat for other in handover.held_by(match.holders, person)):
        raise Refusal(NoLeave.HAS_PLAYED)
    return roster, replace(past[-1], peer=number, name=name, holder=person, stand_in=False)


def _person(match: MatchState, asked: Request, past: list[Holding]) -> tuple[str, Person]:
    if asked.person:
        handover.check_person(match, asked.name, asked.person, asked.key)
        return asked.name, asked.person
    for old in reversed(past):
        if old.name and isinstance(old.holder, Person) and not asked.name:
            return old.name, old.holder
    raise Refusal(NoLeave.NOT_AGREED)


def _receiver(match: MatchState, asked: Request) -> tuple[Roster, int]:
    """The asking laptop's number. One that is new to the game becomes an annex."""
    roster, owner = match.roster, asked.owner
    for number in roster.peers_of(asked.key):
        if handover.takes_part(match, number):
            return roster, number
    used = roster.known.union(key for one in roster.laptops for key in (one.key, one.box_key))
    if used & {asked.key, asked.box_key} or len(roster.laptops) == MAX_AUTHORS:
        raise Refusal(NoLeave.NOT_PLAYING)
    if not keys.can_seal_to(asked.box_key):
        raise Refusal(NoLeave.NOT_AGREED)
    if owner.person and not owner.person.sits_at(asked.key):
        raise Refusal(NoLeave.NOT_AGREED)
    # Not even its owner's earlier name will do, or two laptops could not be told apart.
    handover.check_name(match, owner.name, None, asked.key)
    annex = Laptop(asked.key, asked.box_key, owner.name, owner.key)
    return replace(roster, laptops=(*roster.laptops, annex)), len(roster.laptops)
