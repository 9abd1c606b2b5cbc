"""Cheats with the entries and the charter of version 3.

Each returns the bytes of a record, and is named as the plots are. `OFFENCES` has what it proves.
"""

from msgspec.structs import replace

from aquarius_lan.engine.moves import Pass
from aquarius_lan.engine.rules import RuleSet
from aquarius_lan.fair.codes import CharterFault, Offence
from aquarius_lan.fair.log.agreement import STAND_IN, Delegate, Owner, Same
from aquarius_lan.fair.log.bodies import Grant, Hold, Resolution, TimedPlay, read_body
from aquarius_lan.fair.log.entries import Kind
from aquarius_lan.fair.log.evidence import BadEntry, BadShares
from aquarius_lan.fair.log.match import Step
from aquarius_lan.fair.log.parcels import Shares
from aquarius_lan.fair.log.record import Record, write
from aquarius_lan.fair.log.statements import Head, Motion, MotionKind
from harness.fair_table import SMALL, WATCHERS, Table, draft, identity, lasting, person, signed

SEATS = [["Ada", "Gus"], ["Tobin", "Gwen"], ["Cleo"]]
LONG = RuleSet("long", SMALL.deck, chain=12)
ADA, TOBIN, CLEO, WANDA = 0, 1, 2, WATCHERS[0]
CHEATS, OFFENCES, UNFIT = {}, {}, {}


def register(verdict, function, make, offence=None):
    name = f"{verdict}-{function.__name__.replace('_', '-')}"
    CHEATS[name], OFFENCES[name] = make, offence


def entry(kind, offence=Offence.OUT_OF_PLACE, **terms):
    """For a function that prepares the table, and returns the body that Tobin signs."""

    def make(prepare):
        table = Table(SEATS, LONG, **terms).until(Step.MOVE)
        body = prepare(table)
        crooked = table.players[TOBIN].sign(table.match, kind, body)
        return write(table.record(evidence=(BadEntry(crooked),)))

    return lambda prepare: register("CHEAT-Tobin", prepare, lambda: make(prepare), offence)


def plot(verdict, offence=None):
    return lambda make: register(verdict, make, lambda: write(make()), offence)


def granted(table, asked, movers=(ADA, TOBIN), supported=None):
    """The motions are truly signed, whether or not an honest laptop would have signed them."""
    subject, game = (supported or asked).subject(table.match.hash), table.charter.game_id
    fields = MotionKind.TAKE, asked.seat, subject
    return Grant(asked, tuple(Motion.make(identity(one), game, one, *fields) for one in movers))


def cleo_away(table):
    return table.resolve(MotionKind.AWAY, CLEO)


def on_an_annex():
    return cleo_away(Table(SEATS, LONG).until(Step.MOVE)).take("Cleo", WANDA)


def until_turn_of(table, name):
    def reached(table):
        need = table.match.need
        mine = need.step is Step.MOVE and need.seat == table.seat(name)
        return mine and Pass() not in table.view.legal_moves()

    return table.until(reached)


@entry(Kind.CLOCK, Offence.NO_MAJORITY)
def clock_set_alone(table):
    return Resolution(5, table.motions(MotionKind.CLOCK, 5, (TOBIN, TOBIN)))


@entry(Kind.CLOCK, Offence.NO_MAJORITY)
def clock_shorter_than_voted(table):
    return Resolution(5, table.motions(MotionKind.CLOCK, 60))


@entry(Kind.CLOCK)
def clock_of_one_second(table):
    return Resolution(1, table.motions(MotionKind.CLOCK, 1))


@entry(Kind.PLAY, Offence.SENSELESS_ENTRY, clock=30)
def move_blamed_on_a_stopped_clock(table):
    until_turn_of(table.resolve(MotionKind.CLOCK, 0), "Tobin")
    return replace(read_body(table.next_entry(), TimedPlay), by_clock=True)


@entry(Kind.REMOVE)
def removing_himself_to_dodge_a_loss(table):
    return Hold(table.seat("Tobin"), "", STAND_IN)


@entry(Kind.REMOVE)
def removing_anothers_guest(table):
    return Hold(table.seat("Gus"), "", STAND_IN)


@entry(Kind.REMOVE)
def removal_that_seats_a_friend(table):
    return table.guest("Gwen", "Hana")


@entry(Kind.CARRY)
def carrying_off_anothers_guest(table):
    return table.request("Gus", TOBIN)


@entry(Kind.CARRY)
def guest_forced_on_another_laptop(table):
    asked = table.request("Gwen", ADA)
    return asked.signed_by(identity(TOBIN), table.charter.game_id)


@entry(Kind.CARRY)
def guest_swapped_on_the_way(table):
    return table.request("Gwen", ADA, "Hana", person("Hana", identity(ADA).key))


@entry(Kind.CARRY)
def delegation_for_another_group(table):
    lent = Delegate.grant(lasting("Gwen"), identity(ADA).key, bytes(32))
    return table.request("Gwen", ADA, "Gwen", lent)


@entry(Kind.CARRY)
def request_used_twice(table):
    asked = table.request("Gwen", ADA)
    table.carry("Gwen", ADA).carry("Gwen", TOBIN)
    return asked


@entry(Kind.CARRY)
def watcher_let_in_without_a_vote(table):
    return table.request("Gwen", WANDA)


@entry(Kind.PLAY, Offence.OUT_OF_TURN)
def move_for_a_seat_that_has_moved(table):
    until_turn_of(table.carry("Gwen", ADA), "Gwen")
    return read_body(table.next_entry(), TimedPlay)


@entry(Kind.TAKE, Offence.NO_MAJORITY)
def seat_taken_alone(table):
    return granted(cleo_away(table), table.request("Cleo", TOBIN), (TOBIN, TOBIN))


@entry(Kind.TAKE, Offence.NO_MAJORITY)
def votes_for_another_laptop(table):
    cleo_away(table)
    return granted(table, table.request("Cleo", TOBIN), supported=table.request("Cleo", WANDA))


@entry(Kind.TAKE, Offence.NO_MAJORITY)
def annex_counted_as_a_vote(table):
    asked = cleo_away(table).take("Cleo", WANDA).request("Cleo", TOBIN)
    grant = granted(table, asked, (TOBIN,))
    return Grant(asked, (*grant.motions, table.players[3].support(table.match, asked)))


@entry(Kind.TAKE)
def seat_taken_from_one_who_is_here(table):
    return granted(table, table.request("Cleo", TOBIN))


@entry(Kind.TAKE)
def annex_under_anothers_name(table):
    return granted(cleo_away(table), table.request("Cleo", WANDA, owner="ADA"))


@entry(Kind.TAKE)
def annex_that_answers_with_anothers_key(table):
    asked = cleo_away(table).request("Cleo", WANDA)
    asked = replace(asked, owner=Owner("Wanda", person("Ada", identity(ADA).key)))
    return granted(table, asked.signed_by(identity(WANDA), table.charter.game_id))


@plot("CHEAT-Tobin", Offence.LEAKED_SHARE)
def shares_for_the_laptop_that_lost_the_seat():
    table = on_an_annex()
    match, tobin = table.match, table.players[TOBIN]
    slot = match.game.goals[table.seat("Cleo")]
    shares = Shares.make(tobin.identity, TOBIN, CLEO, match, ((slot, tobin._share(match, slot)),))
    return table.record(evidence=(BadShares(shares),))


@plot("CHEAT-Wanda", Offence.FALSE_PASS)
def false_pass_on_an_annex():
    table = until_turn_of(on_an_annex(), "Cleo")
    passed = table.actor.sign(table.match, Kind.PLAY, TimedPlay({"do": "pass"}, None, False))
    return table.commit(passed).resolve(MotionKind.ABANDON).record()


@plot("PARTIAL-Wanda")
def end_not_signed_by_an_annex():
    table = on_an_annex().resolve(MotionKind.ABANDON)
    return table.record(heads=tuple(map(table.head, range(table.n))))


@plot("INVALID-nobody")
def entry_committed_by_an_annexs_vote():
    table = on_an_annex()
    table.commit(table.next_entry(), voters=(TOBIN, 3))
    return table.record()


@plot("INVALID-nobody")
def head_of_an_annex_that_never_was():
    table = Table().until(Step.MOVE)
    head = Head.make(identity(WANDA), table.charter.game_id, 3, 0, table.charter.game_id)
    return table.record(heads=(head,))


def charter(fault):
    """For a function that returns terms which no laptop may sign."""

    def add(terms):
        UNFIT[terms.__name__] = terms, fault
        register("INVALID-nobody", terms, lambda: write(Record(signed(draft(SEATS, **terms())))))

    return add


def with_owner(owner):
    ada, _, cleo = draft(SEATS).agreement.owners
    return {"owners": (ada, owner, cleo)}


def same(seated, other, witness):
    return Same.make(lasting(seated), lasting(other).key, lasting(witness))


@charter(CharterFault.BAD_OWNERS)
def laptop_that_answers_with_anothers_key():
    return with_owner(Owner("Tobin", person("Ada", identity(ADA).key)))


@charter(CharterFault.BAD_OWNERS)
def laptop_left_out_of_the_owners():
    return {"owners": draft(SEATS).agreement.owners[:2]}


@charter(CharterFault.SAME_NAME)
def laptop_named_for_anothers_guest():
    return with_owner(Owner("GUS", None))


@charter(CharterFault.BAD_HOLDERS)
def guest_seated_in_another_group():
    *others, _ = draft(SEATS).agreement.holders
    return {"holders": (*others, Delegate.grant(lasting("Cleo"), identity(CLEO).key, bytes(32)))}


@charter(CharterFault.BAD_NIGHT)
def game_counted_twice():
    return {"after": (bytes(32), bytes(32))}


@charter(CharterFault.BAD_NIGHT)
def night_that_begins_and_goes_on():
    return {"after": (bytes(32),), "earlier": (bytes([1]) * 32,)}


@charter(CharterFault.BAD_SAME)
def rating_claimed_on_a_strangers_word():
    return {"same": (same("Gwen", "Champion", "Stranger"),)}


@charter(CharterFault.BAD_SAME)
def two_seats_made_one_person():
    return {"same": (same("Gwen", "Gus", "Tobin"),)}


@charter(CharterFault.BAD_SAME)
def losses_pinned_on_a_seated_player():
    return {"same": (replace(same("Tobin", "Loser", "Loser"), key=lasting("Ada").key),)}
