"""Answers in lines of text to what a player asks: `table`, `moves`, `hand` and the like."""

from __future__ import annotations

from collections.abc import Sequence
from typing import assert_never

from aquarius_lan.engine.cards import WILD, Action
from aquarius_lan.engine.moves import Move, Place
from aquarius_lan.engine.refusal import Refusal, brief
from aquarius_lan.engine.rules import DEFAULT_RULES, RULE_SETS, RuleSet
from aquarius_lan.engine.view import View
from aquarius_lan.net.api.codes import CommandError
from aquarius_lan.ui.cells import cell_name, parse_cell
from aquarius_lan.ui.control.jobs import Progress
from aquarius_lan.ui.control.viewer import Viewer
from aquarius_lan.ui.i18n import _, speaking
from aquarius_lan.ui.parsing.card_words import ACTION_WORDS
from aquarius_lan.ui.parsing.drafts import TypedMove, read_draft
from aquarius_lan.ui.parsing.keyboards import in_latin
from aquarius_lan.ui.parsing.notation import choices, write_move
from aquarius_lan.ui.snapshot import Snapshot, player_names
from aquarius_lan.ui.text import (
    events,
    lobby,
    manual,
    overview,
    questions,
    ring,
    standings,
    verdict,
)
from aquarius_lan.ui.text.cards import card_name
from aquarius_lan.ui.text.moves import would
from aquarius_lan.ui.text.refusals import ScreenError
from aquarius_lan.ui.verbs import conditions
from aquarius_lan.ui.verbs.listing import listing
from aquarius_lan.ui.verbs.verb import Ask, Topic


async def answer(viewer: Viewer, ask: Ask, progress: Progress | None = None) -> list[str]:
    """What the person at the keyboard asked for, in the viewer's language. Raises `Refusal`."""
    snapshot = viewer.snapshot()
    with speaking(viewer.language):
        return await _answer(viewer, snapshot, ask, progress)


def rules_asked(snapshot: Snapshot, ask: Ask) -> RuleSet:
    """The rule set that `rules` names, or else this table's."""
    table = snapshot.lobby or snapshot.game
    return RULE_SETS.get(ask.argument) or (table.rules if table else DEFAULT_RULES)


async def _answer(
    viewer: Viewer, snapshot: Snapshot, ask: Ask, progress: Progress | None
) -> list[str]:
    match ask.topic:
        case Topic.GOAL:
            view = snapshot.seat_view()
            return [overview.goal(view), *filter(None, [ring.others(view, player_names(snapshot))])]
        case Topic.HAND:
            return overview.hand(snapshot.seat_view().hand)
        case Topic.MOVES:
            return _moves(snapshot.seat_view(), player_names(snapshot), ask.argument)
        case Topic.TABLE:
            public = _public(snapshot)
            return [*overview.table(public.table), overview.chains(public)]
        case Topic.CHAINS:
            return questions.chains(_public(snapshot))
        case Topic.LOOK:
            if (cell := parse_cell(in_latin(ask.argument.lower()))) is None:
                raise Refusal(ScreenError.BAD_CELL, word=brief(ask.argument))
            return questions.look(_public(snapshot).table, cell)
        case Topic.LAST:
            return questions.last(_public(snapshot), snapshot.seat, player_names(snapshot))
        case Topic.HINT:
            advice = await viewer.hint()
            return [advice.text, _('To play it, type "{line}".').format(line=advice.line)]
        case Topic.PLAYERS:
            return _players(snapshot)
        case Topic.STANDINGS:
            return standings.report(snapshot.standings, snapshot.night)
        case Topic.LOG:
            checks = verdict.whole(snapshot.judged.report) if snapshot.judged else []
            return [*(line.text for line in viewer.log), *checks] or [
                _("Nothing has happened yet.")
            ]
        case Topic.HELP:
            return _help(snapshot)
        case Topic.RULES:
            rules = rules_asked(snapshot, ask)
            return [line for title, texts in manual.rules(rules) for line in (f"{title}:", *texts)]
        case Topic.EXPORT:
            return [await viewer.export(ask.argument)]
        case Topic.REVIEW:
            coach, seat = await viewer.review(ask.argument, progress=progress)
            how = _('To try a move again, type "retry {number}".')
            return [
                *coach.lines(seat),
                *(how.format(number=s.number) for s in coach.slips(seat)[:1]),
            ]
        case Topic.RETRY if ask.move:
            return [await viewer.attempt(ask.move)]
        case Topic.RETRY:
            await viewer.retry(ask.argument, progress)
            view = (snapshot := viewer.snapshot()).seat_view()
            how = _('Type a move. Or try "table", "moves", "hint", "review".')
            return [snapshot.retrying, overview.chains(view), *overview.hand(view.hand), how]
        case Topic.REPLAY:
            from aquarius_lan.ui.text.course import Course
            from aquarius_lan.ui.text.story import story

            report = snapshot.judged and snapshot.judged.report
            if not report or not (course := Course.of(report)):
                raise Refusal(ScreenError.NO_OPEN_GAME)
            if conditions.can_review(snapshot):
                course = course.with_review(await (await viewer.reviewing()).result(progress))
            return [line for step in story(course) for line in step]
        case Topic.ZOOM:
            raise Refusal(ScreenError.NO_ZOOM)
        case _:
            assert_never(ask.topic)


def _public(snapshot: Snapshot) -> View:
    if snapshot.game is None or snapshot.game.public is None:
        raise Refusal(CommandError.NO_GAME)
    return snapshot.game.public


def _players(snapshot: Snapshot) -> list[str]:
    lines = [events.lobby(snapshot.table, snapshot.lobby)] if snapshot.lobby else []
    if snapshot.game and not snapshot.lobby:
        lines += overview.players(snapshot.game)
    if round_trips := events.round_trips(snapshot):
        lines.append(round_trips)
    if snapshot.waiting and not snapshot.lobby:
        lines.append(lobby.queue(snapshot.waiting))
    if watching := lobby.watching(snapshot):
        lines.append(watching)
    lines += standings.tonight(snapshot.night)
    return lines or [_("Looking for the table.")]


def _help(snapshot: Snapshot) -> list[str]:
    lines = []
    for title, rows in listing(in_lobby=snapshot.lobby is not None):
        lines += [f"{title}:", *(f"  {typed:<24} {does}" for typed, does in rows)]
    return lines


def _moves(view: View, players: Sequence[str], card: str) -> list[str]:
    """A line for each card; or for one card, a line for each move with what it would do."""
    if not card:
        lines = [_moves_of(index, view, players) for index in range(len(view.hand))]
        return [*lines, _('For what each move would do, name a card, as in "moves 1".')]
    draft = read_draft(card, view, players)
    if draft and draft.refusal and draft.problem:
        raise draft.refusal
    if draft is None or draft.card is None:
        raise Refusal(ScreenError.NO_CARD_NAMED)
    if draft.action is Action.MOVE and draft.source is None:
        return [_moves_of(draft.card, view, players)]
    lines = []
    for move in choices(draft, view):
        lines.append(f"{write_move(move, view, players, draft.card)}: {would(move, view, players)}")
        lines += [f"  {course}"] if (course := ring.course(move, players)) else []
    return lines or [_("That card has no legal move.")]


def _moves_of(index: int, view: View, players: Sequence[str]) -> str:
    card = view.hand[index]
    action = Action(card) if card in ACTION_WORDS else None
    moves = choices(TypedMove(card=index, action=action), view)
    if action is Action.MOVE and moves:
        # There can be thousands, so they are told one lifted card at a time.
        example = " ".join(write_move(moves[0], view, players).split()[:2])
        ways = _('choose a card, as in "moves {example}"').format(example=example)
    else:
        ways = ", ".join(dict.fromkeys(_briefly(move, view, players) for move in moves))
    if card == WILD and view.rules.wild_as_action:
        ways += "; " + _('or any action, as in "wild zap n50"')
    return f"{index + 1} {card_name(card)}: " + (ways or _("no legal move"))


def _briefly(move: Move, view: View, players: Sequence[str]) -> str:
    if not isinstance(move, Place):
        return write_move(move, view, players)
    bonus = view.preview(move).bonus
    return cell_name(move.at) + f" (+{bonus})" * bool(bonus)
