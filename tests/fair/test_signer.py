import pytest
from msgspec.structs import replace

from aquarius_lan.engine.moves import Pass, Place
from aquarius_lan.engine.refusal import MoveError, Refusal
from aquarius_lan.fair.audit.evidence import weigh
from aquarius_lan.fair.codes import Offence
from aquarius_lan.fair.crypto.keys import seal
from aquarius_lan.fair.log.bodies import read_body
from aquarius_lan.fair.log.entries import Entry, Kind
from aquarius_lan.fair.log.evidence import BadShares
from aquarius_lan.fair.log.match import Step
from aquarius_lan.fair.log.parcels import Parcel, Shares
from aquarius_lan.fair.log.versions import V1, V2
from aquarius_lan.fair.signer import Signer
from aquarius_lan.fair.wire import decode, encode
from harness.fair_table import SMALL, Table, identity, table_where
from tests.cheats.plots import deal_badly

pytestmark = pytest.mark.usefixtures("toy")


@pytest.fixture
def table(toy):
    return Table(3, SMALL).until(Step.MOVE)


def restarted(table, peer):
    return Signer(identity(peer), table.seeds[peer], table.charter, peer)


def contents(parcel):
    return decode(identity(parcel.to).unseal(parcel.sealed), Shares)


def posted(shares, to):
    return Parcel(shares.peer, to, shares.index, seal(identity(to).box_key, encode(shares), b""))


def refusal_of(action, *arguments):
    with pytest.raises(Refusal) as refusal:
        action(*arguments)
    return refusal.value


@pytest.mark.parametrize("version", [V1, V2], ids=["v1", "v2"])
def test_a_restarted_peer_signs_the_same_set_up_again(version):
    table = Table(version=version).until(Step.OPEN)
    for state, commit in zip(table.states, table.commits, strict=False):
        duties = [restarted(table, peer).duty(state) for peer in range(3)]
        gathered = commit.entry.kind is Kind.ROUND
        parts = read_body(commit.entry, tuple[Entry, ...]) if gathered else (commit.entry,)
        assert tuple(filter(None, duties)) == parts
        slow = [peer for peer in range(3) if table.players[peer].duty_is_slow(state)]
        assert slow == [commit.entry.author] * commit.entry.slow


def test_a_restarted_peer_sees_its_hand_again_once_a_majority_has_sent_shares(table):
    match, peer, seat = table.match, table.actor.peer, table.match.need.seat
    player, others = restarted(table, peer), {0, 1, 2} - {peer}
    player.open_own(match)
    assert (player.lacking(match), player.withholding(match)) == (match.owed(peer), others)
    assert refusal_of(player.play, match, Pass()).code is MoveError.CARDS_SEALED
    player.accept(table.players[min(others)].shares_for(match, peer), table.states)
    assert (player.lacking(match), player.withholding(match)) == (set(), set())
    assert player.view(match, seat) == table.view


@pytest.mark.parametrize("step", [Step.OPEN, Step.ANSWER])
def test_nothing_is_opened_or_answered_before_its_shares_have_come(step):
    table = table_where(lambda table: table.match.need.step is step)
    player = restarted(table, table.actor.peer)
    assert (player.duty(table.match), player.opening(table.match)) == (None, None)


def test_a_move_is_no_duty_and_no_opening(table):
    assert (table.actor.duty(table.match), table.actor.opening(table.match)) == (None, None)
    assert table.actor.enact(table.match, ()) is None


def test_a_peer_alone_opens_only_what_it_is_owed_and_each_seat_sees_only_its_own():
    table = Table([["Ada", "Bot"]], SMALL).until(Step.MOVE)
    match, [player] = table.match, table.players
    assert not set(player._opened) & {*match.game.goals[2:], *match.game.pile} - {*match.deck.shown}
    for seat in (0, 1):
        seen = set(player.view(match, seat).seen) - set(match.deck.shown)
        assert seen == {*match.game.hands[seat], match.game.goals[seat]}


@pytest.mark.parametrize("version", [V1, V2], ids=["v1", "v2"])
def test_a_bad_dealt_value_is_not_confirmed_and_names_its_dealer(version):
    table = Table(version=version).until(Step.DEAL)
    deal_badly(table, dealer=1, victim=0).until(Step.CONFIRM)
    refusal = refusal_of(table.players[0].duty, table.match)
    assert (refusal.code, refusal.details) == (Offence.BAD_DEAL, {"dealer": 1})


def test_a_move_that_would_convict_its_player_is_refused(table):
    other = table.players[table.actor.peer - 1]
    assert refusal_of(table.actor.play, table.match, Pass()).code is MoveError.MUST_PLAY
    assert refusal_of(other.play, table.match, Pass()).code is MoveError.NOT_YOUR_TURN
    assert refusal_of(other.play, table.states[1], Pass()).code is MoveError.NOT_NOW
    assert refusal_of(other.play, table.finish().match, Pass()).code is MoveError.GAME_OVER


def test_a_bots_move_that_is_legal_here_but_not_as_written_in_the_log_is_refused(table):
    place = next(move for move in table.view.legal_moves() if isinstance(move, Place))
    odd = Place(place.card, tuple(number or False for number in place.at))
    table.view.check(odd)
    assert refusal_of(table.actor.play, table.match, odd).code is Offence.ILLEGAL_MOVE


def test_asking_for_the_pile_anothers_card_or_a_spare_gets_nothing(table):
    match, ada = table.match, table.players[0]
    everything = range(len(match.deck.slots) + 5)
    assert {
        slot for slot, _ in contents(ada.shares_for(match, 1, everything)).shares
    } == match.owed(1)
    assert ada.shares_for(match, 1, set(everything) - match.owed(1)) is None


def test_a_parcel_that_proves_nothing_is_ignored(table):
    parcel = table.players[1].shares_for(table.match, 0)
    shares, ada = contents(parcel), restarted(table, 0)
    for junk, states in [
        (replace(parcel, sealed=parcel.sealed[1:]), table.states),
        (table.players[1].shares_for(table.match, 2), table.states),
        (posted(contents(table.players[1].shares_for(table.match, 2)), 0), table.states),
        (posted(replace(shares, shares=shares.shares[1:]), 0), table.states),
        (parcel, table.states[:-1]),
        (parcel, Table(3, SMALL, seed=1).finish().states),
    ]:
        assert ada.accept(junk, states) is None
        assert ada._opened == {}


def test_signed_nonsense_in_a_parcel_convicts_its_sender(table):
    match = table.match
    slot, share = contents(table.players[1].shares_for(match, 0)).shares[0]
    borrowed = contents(table.players[2].shares_for(match, 0)).shares[0]
    for to, pair in [(4, (slot, share)), (0, (999, share)), (0, borrowed)]:
        shares = Shares.make(identity(1), 1, to, match, (pair,))
        evidence = table.players[0].accept(posted(shares, 0), table.states)
        assert evidence == BadShares(shares)
        [finding] = weigh(evidence, table.states)
        assert (finding.code, finding.player) == (Offence.WRONG_SHARE, "Tobin")
