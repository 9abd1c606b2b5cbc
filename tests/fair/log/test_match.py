"""The match's own rules. What a cheater would try is under tests/cheats."""

import pytest
from msgspec.structs import replace

from aquarius_lan.engine.moves import ShuffleGoals, ShuffleHands, Zap
from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.engine.rules import RULE_SETS, RuleSet
from aquarius_lan.engine.waits import Ending
from aquarius_lan.fair.audit.auditor import audit
from aquarius_lan.fair.codes import Invalid, Offence, Stale, Verdict
from aquarius_lan.fair.log.bodies import TimedPlay, read_body
from aquarius_lan.fair.log.charter import Charter, Seat
from aquarius_lan.fair.log.deck import Opening
from aquarius_lan.fair.log.entries import Entry, Kind
from aquarius_lan.fair.log.match import Match, Step
from aquarius_lan.fair.log.turn_order import draw_lot
from aquarius_lan.fair.log.versions import V1, V2
from aquarius_lan.fair.wire import Malformed, encode
from harness.fair_table import SMALL, Table, draft, identity, judged, table_where

pytestmark = pytest.mark.usefixtures("toy")

ENDLESS = RuleSet("endless", SMALL.deck, chain=12)


@pytest.mark.parametrize("rules", RULE_SETS)
@pytest.mark.parametrize("seats", [2, 3, 4, 5, [["Ada", "Bot"]], [["Ada", "Bot"], ["Cleo"]]])
def test_a_whole_game_verifies(seats, rules):
    table = Table(seats, rules).finish()
    report = audit([table.record()])
    assert (report.verdict, report.findings) == (Verdict.VERIFIED, ())
    assert report.winners == table.match.end.winners != ()


def test_the_set_up_of_version_1_goes_in_roster_order():
    table = Table(2, version=V1).until(Step.OPEN)
    needs = [(state.need.step, state.need.peer) for state in table.states[:-1]]
    steps = (Step.PLEDGE, Step.DEAL, Step.CONFIRM, Step.MIX)
    assert needs == [(step, peer) for step in steps for peer in (0, 1)]
    assert [state.begun for state in table.states] == [False] * 6 + [True] * 3


@pytest.mark.parametrize("part", ["engine", "sealed"])
def test_what_is_not_there_yet_is_out_of_place(part):
    with pytest.raises(Invalid):
        getattr(Table(2, SMALL).match, part)


def test_no_match_starts_from_an_unsigned_charter():
    with pytest.raises(Refusal):
        Match.start(Charter(encode(draft()), ()))


def test_a_match_is_not_changed_by_what_comes_after():
    table = Table(3, SMALL).until(Step.MOVE)
    before, position = table.match, table.match.game.position
    table.finish()
    assert (before.game.position, before.game.history, before.end) == (position, (), None)


def test_forged_and_replayed_entries_are_stale_and_blame_nobody():
    table, other = Table(3, SMALL).until(Step.MOVE), Table(3, SMALL, seed=1).until(Step.MOVE)
    match, entry = table.match, table.next_entry()
    game, author, body = table.charter.game_id, entry.author, read_body(entry, TimedPlay)
    for stale in [
        match.entry,
        other.next_entry(),
        Entry(entry.data, bytes(64)),
        Entry.make(identity(4), game, match.hash, author, Kind.PLAY, body),
        Entry.make(identity(4), game, match.hash, 4, Kind.PLAY, body),
        Entry.make(identity(author), other.charter.game_id, match.hash, author, Kind.PLAY, body),
    ]:
        with pytest.raises(Stale):
            match.after(stale)


def test_bytes_without_an_author_are_no_entry():
    with pytest.raises(Malformed):
        Entry(encode([1, 2]), bytes(64))


@pytest.mark.parametrize("version", [V1, V2], ids=["v1", "v2"])
def test_a_step_takes_no_entry_of_another_kind_or_peer_and_no_other_body(version):
    tables = [
        Table(3, SMALL, version=version).finish(),
        Table(3, ENDLESS, version=version).finish(),
    ]
    examples = {s.entry.kind: s.entry for table in tables for s in table.states[1:]}
    examples[Kind.DECLINE] = tables[0].players[0].sign(tables[0].match, Kind.DECLINE, None)
    for table in tables:
        for state, commit in zip(table.states, table.commits, strict=False):
            true = commit.entry
            author, other = table.players[true.author], table.players[true.author - 1]
            assert judged(state, author.sign(state, true.kind, 7)) is Offence.SENSELESS_ENTRY
            if true.kind not in (Kind.OPEN, Kind.ROUND):
                assert judged(state, with_body(other, state, true.kind, true.body))
            for kind, entry in examples.items():
                if kind is not true.kind and {kind, true.kind} != {Kind.CLAIM, Kind.DECLINE}:
                    offence = judged(state, with_body(author, state, kind, entry.body))
                    early = kind is Kind.CLAIM and true.kind is Kind.PLAY
                    assert offence is (Offence.FALSE_CLAIM if early else Offence.OUT_OF_PLACE)


def with_body(player, state, kind, body):
    data = encode((state.charter.game_id, state.hash, player.peer, kind, body))
    return Entry(data, player.identity.sign("entry", data))


def test_a_decline_carries_nothing():
    table = table_where(lambda table: table.match.need.step is Step.ANSWER)
    assert judged(table.match, table.actor.sign(table.match, Kind.DECLINE, 7))


def test_a_body_has_one_spelling():
    table = Table(3, SMALL).until(Step.MOVE)
    body = table.next_entry().body
    longer = with_body(table.actor, table.match, Kind.PLAY, b"\xdc\x00\x02" + body[1:])
    assert judged(table.match, longer) is Offence.SENSELESS_ENTRY


def test_a_pass_shows_no_card():
    table = Table(3, SMALL).until(Step.MOVE)
    play = replace(read_body(table.next_entry(), TimedPlay), move={"do": "pass"})
    entry = table.actor.sign(table.match, Kind.PLAY, play)
    assert judged(table.match, entry) is Offence.SENSELESS_ENTRY


def test_an_opening_has_exactly_a_majority_of_members_shares_and_a_real_card():
    table = Table(3, SMALL).until(Step.OPEN)
    match, [opening] = table.match, read_body(table.next_entry(), tuple[Opening, ...])
    everyone = tuple(player._share(match, opening.slot) for player in table.players)

    def offence(trusted=False, **change):
        entry = table.actor.sign(match, Kind.OPEN, [replace(opening, **change)])
        return judged(match, entry, trusted)

    assert offence(shares=everyone[1:]) is None
    assert offence(shares=everyone) is Offence.TOO_FEW_SHARES
    assert offence(shares=(everyone[0], replace(everyone[1], peer=4))) is Offence.WRONG_SHARE
    assert offence(card=1000, trusted=True) is Offence.FALSE_OPENING


def test_a_zapped_card_is_played_again_as_itself_without_shares():
    def holds_shown_card(table):
        match = table.match
        return match.need.step is Step.MOVE and any(
            table.view.slot_for(move) in match.deck.shown and not isinstance(move, Zap)
            for move in table.view.legal_moves()
        )

    table = table_where(holds_shown_card, rules=ENDLESS)
    match, view = table.match, table.view
    move = next(move for move in view.legal_moves() if view.slot_for(move) in match.deck.shown)
    play = read_body(table.actor.play(match, move), TimedPlay)

    def offence(**change):
        body = replace(play, opening=replace(play.opening, **change))
        return judged(match, table.actor.sign(match, Kind.PLAY, body))

    assert (play.opening.shares, offence()) == ((), None)
    assert offence(card=play.opening.card ^ 1) is Offence.FALSE_OPENING
    assert offence(shares=(table.actor._share(match, play.opening.slot),)) is Offence.FALSE_OPENING


@pytest.mark.parametrize("action", [ShuffleHands(), ShuffleGoals()])
def test_a_shuffle_in_the_game_is_mixed_by_all_into_new_slots(action):
    table = table_where(lambda t: t.match.need.step is Step.MOVE and action in t.view.legal_moves())
    table.commit(table.actor.play(table.match, action))
    before, slots = table.match, table.match.game.waiting.slots
    table.until(lambda table: table.match.need.step is not Step.MIX)
    assert [commit.entry.author for commit in table.commits[before.index :]] == [0, 1, 2]
    assert len(table.match.deck.slots) == len(before.deck.slots) + len(slots)
    assert not any(table.match.owed(peer) & set(slots) for peer in range(3))


def test_when_the_cards_run_out_all_see_the_players_goals_but_no_spare():
    table = Table(3, ENDLESS).finish()
    asked = table.states[-2]
    goals = asked.game.goals
    assert all(asked.owed(peer) & set(goals) == set(goals[:3]) for peer in range(3))
    assert table.match.end.reason is Ending.CARDS


def test_a_peer_is_owed_its_own_cards_and_goals_and_nothing_else():
    table = Table([["Ada", "Bot"], ["Cleo"], ["Dara"]], "rulebook").finish()
    for state in table.states:
        for peer in range(3):
            own = set(state.need.slots)
            for seat in state.seats_of(peer) if state.game else ():
                own |= {*state.game.hands[seat], state.game.goals[seat]}
            assert state.owed(peer) == (own and own - set(state.deck.shown))


def test_the_longest_hair_starts_and_a_lot_decides_among_equals():
    hairs = {"Ada": 30, "Tobin": None, "Cleo": 30, "Dara": 0}
    body = draft([[Seat(name, hair)] for name, hair in hairs.items()])
    firsts = [draw_lot(body, bytes([key]))[0] for key in range(40)]
    assert {(first.player, first.peer) for first in firsts} == {("Ada", 0), ("Cleo", 2)}
