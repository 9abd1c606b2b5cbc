"""What every replay tells: the draws, the slips, and where a cheat stopped the game."""

import pytest

from aquarius_lan.engine.legal import legal_moves
from aquarius_lan.engine.rules import RULE_SETS
from aquarius_lan.fair.audit.auditor import audit, audit_files
from aquarius_lan.fair.log.bodies import TimedPlay
from aquarius_lan.fair.log.entries import Kind
from aquarius_lan.fair.log.evidence import BadEntry
from aquarius_lan.fair.log.match import Step
from aquarius_lan.ui.text import moves, verdict
from aquarius_lan.ui.text.cards import card_name
from aquarius_lan.ui.text.course import Course, offences
from aquarius_lan.ui.text.story import story
from aquarius_lan.ui.web.export.page import render_page
from harness.fair_table import Table
from harness.toy_crypto import toy_crypto
from tests.bots.kit import any_move, traces
from tests.ui.kit import RECORDS
from tests.ui.web.export.games import random_game, report_of

KEPT = {path.stem.removeprefix("CHEAT-Tobin-"): path for path in RECORDS.glob("cheats/CHEAT-*")}
TRIED = {
    "illegal-move": "What was tried: play Wild at x59.",
    "card-shown-as-another": "What was tried: play Wild at n49.",
    "goal-shown-as-another": "What was tried: to win with Space.",
}


def check_the_cheat_is_shown(report):
    named = [found for found in offences(report) if found.turn]
    course = Course.of(report)
    told = ["\n".join(lines) for lines in story(course)]
    for found in named:
        assert verdict.deed(found, report) in told[found.turn]
    first = next(iter(offences(report))).turn or 0  # A cheat in the deal has no turn.
    assert course.cheat == first
    assert f'value="{first}"' in render_page(report)
    void = "does not count." if report.reason else "The game stopped here."
    assert told[-1].endswith("wins!" if report.settled_winners else void)
    return told[course.cheat]


@pytest.mark.parametrize("name", TRIED)
def test_a_cheats_replay_opens_at_what_was_tried(name):
    assert TRIED[name] in check_the_cheat_is_shown(audit_files([KEPT[name].read_bytes()]))


@pytest.mark.extended
def test_every_kept_record_that_names_a_turn_shows_it():
    reports = [audit_files([path.read_bytes()]) for path in KEPT.values()]
    named = [report for report in reports if any(found.turn for found in report.findings)]
    assert len(named) >= 22
    for report in named:
        check_the_cheat_is_shown(report)


@pytest.mark.parametrize(
    ("move", "tried", "drawn"),
    [
        ({"do": "place", "card": "F", "at": [3, 3]}, "play Fire at r53", True),
        ({"do": "place", "card": "F", "at": [40, 40]}, "play Fire at", False),
        ({"do": "zap", "at": [3, 3]}, "take ? from r53", True),
        ({"do": "move", "from": [3, 3], "card": "F", "at": [4, 3]}, "move r53 to s53", True),
        ({"do": "trade-goals", "spare": 5}, "trade goals with spare 5", True),
        ({"do": "dance"}, None, False),
    ],
)
def test_in_version_2_any_refused_move_is_shown(move, tried, drawn):
    with toy_crypto():
        table = Table().until(lambda t: t.match.need.step is Step.MOVE and t.view.number > 2)
        entry = table.actor.sign(table.match, Kind.PLAY, TimedPlay(move, None, False))
        report = audit([table.record(evidence=(BadEntry(entry),))])
    told = check_the_cheat_is_shown(report)
    assert f"What was tried: {tried}" in told if tried else "What was tried" not in told
    last = Course.of(report).steps[-1]
    assert (last.number, bool(last.tried), len(last.drawn)) == (3, drawn, 1)


def test_every_card_that_leaves_the_pile_is_told():
    trace = random_game(lambda game: any(turn.bonus for turn in game.turns))
    course, pile = Course.of(report_of(trace)), trace.start.pile
    drawn = [card for step in course.steps for card in step.drawn]
    assert (*drawn, *trace.turns[-1].after.pile) == pile
    for step, lines in zip(course.steps, story(course), strict=True):
        assert all(card_name(card) in lines[0] for card in step.drawn)


def test_no_two_legal_moves_have_the_same_exact_words():
    for trace in traces([any_move] * 3, 3, rules=RULE_SETS["arena"]):
        for turn in trace.turns[:12]:
            table, hand = (
                turn.before.table,
                (*turn.before.hands[turn.seat], "*", "zap", "E|A", "E-A"),
            )
            legal = legal_moves(trace.rules, table, hand, turn.seat, 3)
            assert len({moves.exactly(move, trace.players, table) for move in legal}) == len(legal)


def test_the_slips_are_the_reviews_and_lie_on_the_position_before_the_move():
    trace = random_game(chain=4)
    course = Course.of(report_of(trace)).reviewed()
    slips = [slip for seat in range(3) for slip in course.coach.slips(seat)]
    assert slips and sorted(slip.number for slip in slips) == list(course.slips)
    for slip in slips:
        step = course.slips[slip.number]
        assert step.layout.table == trace.turns[slip.number - 1].before.table
        assert step.better == slip.better.move
        assert step.lines[-1].text.endswith(course.coach.advice(slip))


def test_bots_and_new_holders_are_named_from_their_turn():
    course = Course.of(audit_files([(RECORDS / "sample-2.aquarius").read_bytes()]))
    tobin, robot = map(course.players.index, ("Tobin", "Robot"))
    assert [course.holder(tobin, step) for step in course.steps[3:5]] == [None, "→ Wanda"]
    assert course.holder(robot, course.steps[0]) == "bot"
