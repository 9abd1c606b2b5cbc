"""The entries that give seats to others: HOLD, SUCCEED and DEPART."""

from dataclasses import replace
from types import NoneType
from typing import TYPE_CHECKING

from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.fair.codes import Invalid, NoLeave, Offence
from aquarius_lan.fair.crypto import keys
from aquarius_lan.fair.log import leaving
from aquarius_lan.fair.log.agreement import STAND_IN, Bot, Person
from aquarius_lan.fair.log.bodies import Hold, Succession, read_body
from aquarius_lan.fair.log.entries import Entry
from aquarius_lan.fair.log.leaving import Departure
from aquarius_lan.fair.log.roster import Holding, Laptop
from aquarius_lan.fair.names import clean_name, name_key

if TYPE_CHECKING:  # no check: only types
    from aquarius_lan.fair.log.match import Match


def departure(match: "Match", peer: int) -> Departure:
    """What plain `leave` by this peer's laptop would do now, or a `Refusal` with a `NoLeave`."""
    _check_may_hand_over(match, peer)
    return leaving.plan(match.roster, match.presence, match.seat_peers, peer)


def check_succession(match: "Match", peer: int, body: Succession) -> None:
    """Raise a `Refusal` with a `NoLeave`, unless this peer's laptop can go to that watcher."""
    hold = body.hold
    _check_seat(match, peer, hold.seat)
    if not body.agreed(match.charter.game_id) or not keys.can_seal_to(body.box_key):
        raise Refusal(NoLeave.NOT_AGREED)
    if not isinstance(hold.holder, Person):
        raise Refusal(NoLeave.NOT_AGREED)
    # Whoever has been in the game may still know a part of the key.
    if match.roster.known & {body.key, body.box_key} or _held_by(match.holdings, hold.holder):
        raise Refusal(NoLeave.HAS_PLAYED)
    _check_person(match, hold.name, hold.holder, body.key)


def check_hold(match: "Match", peer: int, body: Hold) -> None:
    """Raise a `Refusal` with a `NoLeave`, unless this peer can give its seat to that holder."""
    _check_seat(match, peer, body.seat)
    if isinstance(body.holder, Person):
        if _held_by(match.holders, body.holder):
            raise Refusal(NoLeave.HAS_PLAYED)
        _check_person(match, body.name, body.holder, match.roster.laptops[peer].key)
    elif body.name or match.holders[body.seat].name is None:
        raise Refusal(NoLeave.NOT_YOUR_SEAT)


def hold(match: "Match", entry: Entry, trusted: bool) -> "Match":
    body = read_body(entry, Hold)
    try:
        check_hold(match, entry.author, body)
    except Refusal as refusal:
        raise Invalid(Offence.OUT_OF_PLACE) from refusal
    return _seated(match, [_held(match, body)])


def succeed(match: "Match", entry: Entry, trusted: bool) -> "Match":
    body = read_body(entry, Succession)
    try:
        check_succession(match, entry.author, body)
    except Refusal as refusal:
        raise Invalid(Offence.OUT_OF_PLACE) from refusal
    own, roster = match.roster.beside(entry.author), match.roster
    for peer in own:
        roster = roster.handed(peer, Laptop(body.key, body.box_key, body.hold.name))
    match = replace(match, roster=roster)
    others = [old for old in match.holders if old.peer in own and old.seat != body.hold.seat]
    return _seated(match, [_held(match, body.hold), *(_left(match, o, o.peer) for o in others)])


def depart(match: "Match", entry: Entry, trusted: bool) -> "Match":
    read_body(entry, NoneType)
    try:
        plan = departure(match, entry.author)
    except Refusal as refusal:
        raise Invalid(Offence.OUT_OF_PLACE) from refusal
    own, roster = match.roster.beside(entry.author), match.roster
    for peer, heir in plan.heirs:
        roster = roster.handed(peer, roster.laptops[heir])
    gone = frozenset(own).difference(peer for peer, _ in plan.heirs)
    match = replace(match, roster=roster, presence=match.presence.without(gone, plan.closed))
    return _seated(match, [_left(match, o, plan.carrier) for o in match.holders if o.peer in own])


def _check_may_hand_over(match: "Match", peer: int) -> None:
    if match.charter.body.agreement is None:
        raise Refusal(NoLeave.OLD_GAME)
    if not match.begun or match.end or peer not in match.present:
        raise Refusal(NoLeave.NOT_PLAYING)


def _check_seat(match: "Match", peer: int, seat: int) -> None:
    _check_may_hand_over(match, peer)
    if seat not in match.seats_of(peer) or seat in match.presence.resigned:
        raise Refusal(NoLeave.NOT_YOUR_SEAT)


def _check_person(match: "Match", name: str, person: Person, laptop_key: bytes) -> None:
    """No newcomer goes by another's name, or a finding could seem to accuse that other."""
    if not person.sits_at(laptop_key):
        raise Refusal(NoLeave.NOT_AGREED)
    own = {holding.name for holding in _held_by(match.holdings, person)}
    taken = {*match.players, *(holding.name for holding in match.holdings)} - own
    if not name or name != clean_name(name) or name_key(name) in map(name_key, filter(None, taken)):
        raise Refusal(NoLeave.NAME_TAKEN)


def _held_by(holdings: tuple[Holding, ...], person: Person) -> list[Holding]:
    return [h for h in holdings if isinstance(h.holder, Person) and h.holder.key == person.key]


def _held(match: "Match", body: Hold) -> Holding:
    old, bot = match.holders[body.seat], isinstance(body.holder, Bot)
    new = replace(old, name=body.name or None, holder=body.holder, stand_in=bot)
    return _carried(match, new, old.peer)


def _left(match: "Match", old: Holding, peer: int) -> Holding:
    """A seat whose laptop goes. Its bot stays what it is, and its person gets a stand-in."""
    if old.name is not None:
        old = replace(old, name=None, holder=STAND_IN, stand_in=True)
    return _carried(match, old, peer)


def _carried(match: "Match", holding: Holding, peer: int) -> Holding:
    turn = match.game.number if match.game else 1
    return replace(holding, turn=turn, peer=peer, laptop=match.name_of(peer))


def _seated(match: "Match", holdings: list[Holding]) -> "Match":
    """A seat that has resigned stays with whoever gave it up."""
    presence = match.presence
    new = tuple(holding for holding in holdings if holding.seat not in presence.resigned)
    resting = presence.resting.difference(holding.seat for holding in new)
    return replace(
        match, holdings=match.holdings + new, presence=replace(presence, resting=resting)
    )
