"""The entries that give seats to others: HOLD, REMOVE, SUCCEED and DEPART."""

from dataclasses import replace
from types import NoneType
from typing import NamedTuple, Protocol

from aquarius_lan.engine.game import Game
from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.fair.codes import Invalid, NoLeave, Offence
from aquarius_lan.fair.crypto import keys
from aquarius_lan.fair.log import leaving
from aquarius_lan.fair.log.agreement import STAND_IN, Bot, Delegate, Person
from aquarius_lan.fair.log.bodies import Hold, Succession, read_body
from aquarius_lan.fair.log.charter import Charter
from aquarius_lan.fair.log.entries import Entry, Kind
from aquarius_lan.fair.log.leaving import Departure
from aquarius_lan.fair.log.presence import Presence
from aquarius_lan.fair.log.roster import Holding, Laptop, Roster
from aquarius_lan.fair.names import clean_name, likeness


class MatchState(Protocol):
    """What this module reads of a `Match`, which it cannot import because `match` imports it."""

    @property
    def charter(self) -> Charter: ...
    @property
    def roster(self) -> Roster: ...
    @property
    def presence(self) -> Presence: ...
    @property
    def present(self) -> frozenset[int]: ...
    @property
    def begun(self) -> bool: ...
    @property
    def end(self) -> object: ...
    @property
    def game(self) -> Game | None: ...
    @property
    def players(self) -> tuple[str, ...]: ...
    @property
    def holdings(self) -> tuple[Holding, ...]: ...
    @property
    def holders(self) -> tuple[Holding, ...]: ...
    @property
    def seat_peers(self) -> tuple[int, ...]: ...
    def seats_of(self, peer: int) -> tuple[int, ...]: ...


class HandedOver(NamedTuple):
    """The fields of a `Match` after one of these entries."""

    roster: Roster
    presence: Presence
    holdings: tuple[Holding, ...]


def departure(match: MatchState, peer: int) -> Departure:
    """What plain `leave` by this peer's laptop would do now, or a `Refusal` with a `NoLeave`."""
    _check_may_hand_over(match, peer)
    return leaving.plan(match.roster, match.presence, match.seat_peers, peer)


def check_succession(match: MatchState, peer: int, body: Succession) -> None:
    """Raise a `Refusal` with a `NoLeave`, unless this peer's laptop can go to that watcher."""
    hold = body.hold
    check_seat(match, peer, hold.seat)
    if not body.agreed(match.charter.game_id) or not keys.can_seal_to(body.box_key):
        raise Refusal(NoLeave.NOT_AGREED)
    if not isinstance(hold.holder, Person):
        raise Refusal(NoLeave.NOT_AGREED)
    # Whoever has been in the game may still know a part of the key.
    if match.roster.known & {body.key, body.box_key} or held_by(match.holdings, hold.holder):
        raise Refusal(NoLeave.HAS_PLAYED)
    check_person(match, hold.name, hold.holder, body.key)


def check_hold(match: MatchState, peer: int, body: Hold) -> None:
    """Raise a `Refusal` with a `NoLeave`, unless this peer can give its seat to that holder."""
    check_seat(match, peer, body.seat)
    if isinstance(body.holder, Person):
        if held_by(match.holders, body.holder):
            raise Refusal(NoLeave.HAS_PLAYED)
        check_person(match, body.name, body.holder, match.roster.laptops[peer].key)
    elif body.name or match.holders[body.seat].name is None:
        raise Refusal(NoLeave.NOT_YOUR_SEAT)


def check_removal(match: MatchState, peer: int, body: Hold) -> None:
    """As `check_hold`. Whoever runs a laptop is no guest, and cannot dodge a loss this way."""
    if match.charter.body.FORMAT.kinds <= Kind.REMOVE:
        raise Refusal(NoLeave.OLD_GAME)
    check_hold(match, peer, body)
    laptops = (*Roster.of(match.charter).laptops, *match.roster.laptops)
    guest, owners = match.holders[body.seat].holder, {laptop.owner for laptop in laptops}
    if isinstance(body.holder, Person) or not isinstance(guest, Person) or guest.key in owners:
        raise Refusal(NoLeave.NOT_A_GUEST)


def hold(match: MatchState, entry: Entry) -> HandedOver:
    body = read_body(entry, Hold)
    removed = entry.kind is Kind.REMOVE
    try:
        (check_removal if removed else check_hold)(match, entry.author, body)
    except Refusal as refusal:
        raise Invalid(Offence.OUT_OF_PLACE) from refusal
    return seated(match, match.roster, match.presence, [_held(match, body)], removed=removed)


def succeed(match: MatchState, entry: Entry) -> HandedOver:
    body = read_body(entry, Succession)
    try:
        check_succession(match, entry.author, body)
    except Refusal as refusal:
        raise Invalid(Offence.OUT_OF_PLACE) from refusal
    own, roster = match.roster.beside(entry.author), match.roster
    # A delegation lends a key for a seat, and not to answer for a laptop.
    holder = body.hold.holder
    owner = None if isinstance(holder, Bot | Delegate) else holder.key
    for peer in own:
        roster = roster.handed(peer, Laptop(body.key, body.box_key, body.hold.name, owner))
    others = [old for old in match.holders if old.peer in own and old.seat != body.hold.seat]
    changed = [_held(match, body.hold), *(_left(old, old.peer) for old in others)]
    return seated(match, roster, match.presence, changed)


def depart(match: MatchState, entry: Entry) -> HandedOver:
    read_body(entry, NoneType)
    try:
        plan = departure(match, entry.author)
    except Refusal as refusal:
        raise Invalid(Offence.OUT_OF_PLACE) from refusal
    own, roster = match.roster.beside(entry.author), match.roster
    for peer, heir in plan.heirs:
        roster = roster.handed(peer, roster.laptops[heir])
    gone = frozenset(own).difference(peer for peer, _ in plan.heirs)
    changed = [_left(old, plan.carrier) for old in match.holders if old.peer in own]
    return seated(match, roster, match.presence.without(gone, plan.closed), changed)


def takes_part(match: MatchState, number: int) -> bool:
    """Whether this is a present peer, or an annex that has not left."""
    if match.roster.is_annex(number):
        return number not in match.presence.gone
    return number in match.present


def _check_may_hand_over(match: MatchState, peer: int) -> None:
    if match.charter.body.agreement is None:
        raise Refusal(NoLeave.OLD_GAME)
    if not match.begun or match.end or not takes_part(match, peer):
        raise Refusal(NoLeave.NOT_PLAYING)


def check_seat(match: MatchState, peer: int, seat: int) -> None:
    _check_may_hand_over(match, peer)
    if seat not in match.seats_of(peer) or seat in match.presence.resigned:
        raise Refusal(NoLeave.NOT_YOUR_SEAT)


def check_person(match: MatchState, name: str, person: Person, laptop_key: bytes) -> None:
    """No newcomer goes by another's name, or a finding could seem to accuse that other."""
    if not match.charter.body.admits(person, laptop_key):
        raise Refusal(NoLeave.NOT_AGREED)
    check_name(match, name, person.key, laptop_key)


def check_name(match: MatchState, name: str, key: bytes | None, laptop_key: bytes) -> None:
    """Refuse a name like any in this game that was not this person's or this laptop's own."""
    own = {h.name for h in match.holdings if isinstance(h.holder, Person) and h.holder.key == key}
    laptops = {holding.laptop for holding in match.holdings}.difference(
        one.name
        for one in match.roster.laptops
        if one.key == laptop_key or (key and one.owner == key)
    )
    taken = {*match.players, *laptops, *(holding.name for holding in match.holdings)} - own
    if not name or name != clean_name(name) or likeness(name) in map(likeness, filter(None, taken)):
        raise Refusal(NoLeave.NAME_TAKEN)


def held_by(holdings: tuple[Holding, ...], person: Person) -> list[Holding]:
    return [h for h in holdings if isinstance(h.holder, Person) and h.holder.key == person.key]


def _held(match: MatchState, body: Hold) -> Holding:
    old, bot = match.holders[body.seat], isinstance(body.holder, Bot)
    return replace(old, name=body.name or None, holder=body.holder, stand_in=bot)


def _left(old: Holding, peer: int) -> Holding:
    """A seat whose laptop goes. Its bot stays what it is, and its person gets a stand-in."""
    if old.name is not None:
        old = replace(old, name=None, holder=STAND_IN, stand_in=True)
    return replace(old, peer=peer)


def seated(
    match: MatchState,
    roster: Roster,
    presence: Presence,
    changed: list[Holding],
    *,
    removed: bool = False,
    moved: bool = False,
) -> HandedOver:
    """A seat that has resigned stays with whoever gave it up."""
    turn = match.game.number if match.game else 1
    new = tuple(
        replace(
            holding,
            turn=turn,
            laptop=roster.laptops[holding.peer].name,
            removed=removed,
            moved=moved,
        )
        for holding in changed
        if holding.seat not in presence.resigned
    )
    resting = presence.resting.difference(holding.seat for holding in new)
    return HandedOver(roster, replace(presence, resting=resting), match.holdings + new)
