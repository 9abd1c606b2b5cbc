"""Cheats with the entries of version 2, and the older tricks played at a table of that version."""

import pytest
from msgspec.structs import replace

from aquarius_lan.fair.audit.auditor import audit_files
from aquarius_lan.fair.codes import Offence, Verdict
from aquarius_lan.fair.crypto.threshold import Deal, Pledge
from aquarius_lan.fair.log.agreement import STAND_IN, Bot
from aquarius_lan.fair.log.bodies import (
    Hold,
    PlayBody,
    Resolution,
    Succession,
    TimedPlay,
    read_body,
)
from aquarius_lan.fair.log.charter import Seat
from aquarius_lan.fair.log.entries import Entry, Kind
from aquarius_lan.fair.log.evidence import BadEntry
from aquarius_lan.fair.log.match import Step
from aquarius_lan.fair.log.record import write
from aquarius_lan.fair.log.statements import MotionKind
from aquarius_lan.fair.wire import encode
from harness.fair_table import WATCHERS, Table, identity, person
from harness.toy_crypto import toy_crypto
from tests.cheats.plots import bad_deal
from tests.cheats.tricks import CHEATER, CHEATER_NAME

SEATS = [["Ada"], ["Tobin", Seat("Robot", bot=True)], ["Cleo"]]
CHEATS = {}


def cheat(kind, offence=Offence.OUT_OF_PLACE, step=Step.MOVE, **terms):
    """Register a function that prepares the table, and returns the body that Tobin signs."""

    def register(body):
        CHEATS[body.__name__] = (kind, offence, step, terms, body)

    return register


def assert_convicted(table, offence, **changes):
    report = audit_files([write(table.record(**changes))])
    assert report.verdict is Verdict.CHEAT
    offences = [finding for finding in report.findings if isinstance(finding.code, Offence)]
    assert {finding.laptop or finding.player for finding in offences} == {CHEATER_NAME}
    assert offences[0].code is offence


def tobins(table):
    return table.players[CHEATER]


def honest_play(table):
    table.until(lambda t: t.match.need.step is Step.MOVE and t.match.need.peer == CHEATER)
    return read_body(table.next_entry(), TimedPlay)


def offered(table, **changes):
    """A watcher's true signature on a changed offer."""
    hold = replace(table.offer("Tobin").hold, **changes)
    return Succession.make(identity(WATCHERS[0]), table.charter.game_id, hold)


@cheat(Kind.PLEDGE, Offence.BAD_NUMBER, Step.PLEDGE)
def part_with_an_unusable_mailbox(table):
    return replace(read_body(table.parts()[CHEATER], Pledge), mailbox=bytes(32))


@cheat(Kind.DEAL, Offence.ROGUE_KEY, Step.DEAL)
def part_with_anothers_key(table):
    return read_body(table.parts()[0], Deal)


@cheat(Kind.CONFIRM, step=Step.DEAL)
def part_of_a_later_round(table):
    return None


@cheat(Kind.ROUND, Offence.SENSELESS_ENTRY, Step.PLEDGE)
def round_without_a_peer(table):
    return table.parts()[:2]


@cheat(Kind.ROUND, Offence.SENSELESS_ENTRY, Step.PLEDGE)
def round_in_another_order(table):
    return table.parts()[::-1]


@cheat(Kind.ROUND, Offence.SENSELESS_ENTRY, Step.CONFIRM)
def round_with_a_forged_confirmation(table):
    ada, tobin, cleo = table.parts()
    return Entry(ada.data, tobin.signature), tobin, cleo


@cheat(Kind.ROUND, Offence.SENSELESS_ENTRY, Step.DEAL)
def round_with_a_wrong_part(table):
    ada, _, cleo = table.parts()
    return ada, tobins(table).sign(table.match, Kind.DEAL, read_body(ada, Deal)), cleo


@cheat(Kind.ROUND)
def round_in_mid_game(table):
    return read_body(table.commits[2].entry, tuple[Entry, ...])


@cheat(Kind.PLAY, Offence.SENSELESS_ENTRY)
def blaming_a_clock_that_the_table_lacks(table):
    return replace(honest_play(table), by_clock=True)


@cheat(Kind.PLAY, Offence.SENSELESS_ENTRY, clock=10)
def move_of_version_1(table):
    play = honest_play(table)
    return PlayBody(play.move, play.opening)


@cheat(Kind.REST)
def resting_anothers_seat(table):
    return Resolution(table.seat("Ada"), ())


@cheat(Kind.REST, Offence.NO_MAJORITY)
def benching_a_rival_alone(table):
    seat = table.seat("Ada")
    return Resolution(seat, table.motions(MotionKind.BENCH, seat, [CHEATER]))


@cheat(Kind.REST, Offence.NO_MAJORITY)
def benching_with_motions_about_a_peer(table):
    seat = table.seat("Ada")
    return Resolution(seat, table.motions(MotionKind.SKIP, seat))


@cheat(Kind.WAKE, Offence.NO_MAJORITY)
def leaving_the_bench_unasked(table):
    seat = table.seat("Tobin")
    table.commit(table.players[0].enact(table.match, table.motions(MotionKind.BENCH, seat)))
    return Resolution(seat, ())


@cheat(Kind.WAKE)
def taking_back_a_resignation(table):
    seat = table.seat("Tobin")
    table.commit(tobins(table).rest(table.match, seat))
    table.commit(tobins(table).resign(table.match, seat))
    return Resolution(seat, ())


@cheat(Kind.RESIGN)
def resigning_for_another(table):
    return Resolution(table.seat("Ada"), ())


@cheat(Kind.RESIGN)
def resigning_with_motions(table):
    return Resolution(table.seat("Tobin"), table.motions(MotionKind.ABANDON))


@cheat(Kind.HOLD)
def giving_away_anothers_seat(table):
    return Hold(table.seat("Ada"), "", STAND_IN)


@cheat(Kind.HOLD)
def passing_a_bot_off_as_weaker(table):
    return Hold(table.seat("Robot"), "", Bot("easy"))


@cheat(Kind.HOLD)
def bot_under_a_persons_name(table):
    return Hold(table.seat("Tobin"), "Ada", STAND_IN)


@cheat(Kind.HOLD)
def guest_under_a_rivals_name(table):
    return table.guest("Tobin", "ADA")


@cheat(Kind.HOLD)
def guest_whose_name_steers_a_terminal(table):
    return table.guest("Tobin", "\x1b[2J")


@cheat(Kind.HOLD)
def guest_without_a_name(table):
    return table.guest("Tobin", "")


@cheat(Kind.HOLD)
def lost_game_put_on_anothers_key(table):
    return Hold(table.seat("Tobin"), "Gus", person("Gus", identity(0).key))


@cheat(Kind.HOLD)
def one_person_in_two_seats(table):
    return table.guest("Robot", "Tobin")


@cheat(Kind.HOLD)
def handing_on_a_seat_that_resigned(table):
    table.commit(tobins(table).resign(table.match, table.seat("Tobin")))
    return table.guest("Tobin")


@cheat(Kind.SUCCEED)
def watcher_who_never_agreed(table):
    return replace(table.offer("Tobin"), signature=bytes(64))


@cheat(Kind.SUCCEED)
def watcher_with_the_leavers_mailbox(table):
    return replace(table.offer("Tobin"), box_key=identity(WATCHERS[1]).box_key)


@cheat(Kind.SUCCEED)
def watcher_whom_nothing_can_be_sealed_to(table):
    watcher, hold = identity(WATCHERS[0]), table.offer("Tobin").hold
    signature = watcher.sign("succession", encode((table.charter.game_id, bytes(32), hold)))
    return Succession(watcher.key, bytes(32), hold, signature)


@cheat(Kind.SUCCEED)
def offer_from_another_game(table):
    return Succession.make(identity(WATCHERS[0]), bytes(32), table.offer("Tobin").hold)


@cheat(Kind.SUCCEED)
def key_part_for_a_player_posing_as_a_watcher(table):
    return table.offer("Tobin", "Wanda", 0)


@cheat(Kind.SUCCEED)
def watcher_in_anothers_seat(table):
    return table.offer("Ada")


@cheat(Kind.SUCCEED)
def watcher_who_is_a_bot(table):
    return offered(table, holder=STAND_IN)


@cheat(Kind.SUCCEED)
def watcher_under_a_rivals_name(table):
    return offered(table, name="Cleo")


@cheat(Kind.DEPART, strict=True)
def whole_key_for_a_friend_at_a_strict_table(table):
    return None


@cheat(Kind.DEPART)
def whole_key_for_a_friend_while_a_rival_is_away(table):
    table.resolve(MotionKind.AWAY, 2)


@cheat(Kind.DEPART, Offence.SENSELESS_ENTRY)
def choosing_who_gets_the_key(table):
    return [0]


@cheat(Kind.BACK)
def returning_after_leaving_for_good(table):
    table.depart(CHEATER)
    return Resolution(CHEATER, ())


@pytest.mark.parametrize("name", CHEATS)
@toy_crypto()
def test_a_cheat_with_a_new_entry_convicts_its_signer_alone(name):
    kind, offence, step, terms, prepare = CHEATS[name]
    table = Table(SEATS, **terms).until(step)
    body = prepare(table)
    entry = tobins(table).sign(table.match, kind, body)
    assert_convicted(table, offence, evidence=(BadEntry(entry),))


@toy_crypto()
def test_a_wrong_value_confirmed_in_a_round_is_found_with_the_seeds():
    table = Table().until(Step.DEAL)
    dealer = tobins(table)._dealer
    dealer.receive = lambda deal, honest=dealer.receive: honest(deal) or dealer.value(CHEATER)
    parts = [*table.parts(), bad_deal(tobins(table), table.match, CHEATER)]
    table.commit(table.actor.gather(table.match, parts)).finish()
    assert_convicted(table, Offence.BAD_DEAL)
    assert [f.entry for f in audit_files([write(table.record())]).findings] == [2, 3]
