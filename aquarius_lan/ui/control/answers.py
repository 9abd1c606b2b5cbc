"""Answers in lines of text to what a player asks: `table`, `moves`, `hand` and the like."""

from __future__ import annotations

from collections.abc import Sequence
from typing import assert_never

from aquarius_lan.engine.cards import WILD, Action
from aquarius_lan.engine.moves import Move, Place
from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.engine.rules import DEFAULT_RULES, RULE_SETS
from aquarius_lan.engine.view import View
from aquarius_lan.net.codes import Refused
from aquarius_lan.net.status import Status
from aquarius_lan.ui.cells import cell_name
from aquarius_lan.ui.control.controller import Controller
from aquarius_lan.ui.errors import Rejected
from aquarius_lan.ui.i18n import _
from aquarius_lan.ui.language.drafts import ACTION_WORDS, Draft, read_draft
from aquarius_lan.ui.language.notation import choices, write_move
from aquarius_lan.ui.language.parser import Ask, Topic, player_names, seat_view
from aquarius_lan.ui.words import codes, events, manual, overview
from aquarius_lan.ui.words.cards import card_name
from aquarius_lan.ui.words.moves import would
from aquarius_lan.ui.words.text import all_of


async def answer(controller: Controller, ask: Ask, seat: int | None) -> list[str]:
    """What the person in this seat asked for. Raises `Rejected`."""
    try:
        return await _answer(controller, ask, seat)
    except Refusal as refused:
        raise Rejected(codes.refusal(refused, controller.players)) from refused


async def _answer(controller: Controller, ask: Ask, seat: int | None) -> list[str]:
    status = controller.status
    match ask.topic:
        case Topic.GOAL:
            return [overview.goal(seat_view(status, seat))]
        case Topic.HAND:
            return overview.hand(seat_view(status, seat).hand)
        case Topic.MOVES:
            return _moves(seat_view(status, seat), player_names(status), ask.argument)
        case Topic.TABLE:
            if status.game is None or status.game.public is None:
                raise Refusal(Refused.NO_GAME)
            return [*overview.table(status.game.public.table), overview.chains(status.game.public)]
        case Topic.HINT:
            advice = await controller.hint(seat)
            return [advice.text, _('To play it, type "{line}".').format(line=advice.line)]
        case Topic.PLAYERS:
            return _players(controller, status)
        case Topic.LOG:
            return [line.text for line in controller.log] or [_("Nothing has happened yet.")]
        case Topic.HELP:
            return _help(status)
        case Topic.RULES:
            table = status.lobby or status.game
            rules = RULE_SETS.get(ask.argument) or (table.rules if table else DEFAULT_RULES)
            return [line for title, texts in manual.rules(rules) for line in (f"{title}:", *texts)]
        case Topic.EXPORT:
            return [await controller.export(ask.argument)]
        case Topic.REPLAY:
            from aquarius_lan.ui.words.story import story

            trace = controller.judged and controller.judged.report.trace
            if not trace:
                raise Rejected(_("That can be done once a game has ended with its cards open."))
            return [line for step in story(trace) for line in step]
        case Topic.ZOOM:
            raise Rejected(_('Only the full screen zooms. Type "table" to list the cards.'))
        case _:
            assert_never(ask.topic)


def _players(controller: Controller, status: Status) -> list[str]:
    lines = [events.lobby(status.table, status.lobby)] if status.lobby else []
    if status.game and not status.lobby:
        lines += overview.players(status.game)
    if status.watchers:
        lines.append(_("Watching: {players}.").format(players=all_of(status.watchers)))
    if controller.score:
        lines.append(overview.score(controller.score))
    return lines or [_("Looking for the table.")]


def _help(status: Status) -> list[str]:
    lines = []
    for title, rows in manual.commands(in_lobby=status.lobby is not None):
        lines += [f"{title}:", *(f"  {typed:<24} {does}" for typed, does in rows)]
    return lines


def _moves(view: View, players: Sequence[str], card: str) -> list[str]:
    """A line for each card; or for one card, a line for each move with what it would do."""
    if not card:
        lines = [_moves_of(index, view, players) for index in range(len(view.hand))]
        return [*lines, _('For what each move would do, name a card, as in "moves 1".')]
    draft = read_draft(card, view, players)
    if draft is None or draft.card is None or draft.problem:
        raise Rejected(
            (draft and draft.problem) or _('Name a card by its number, as in "moves 1".')
        )
    if draft.action is Action.MOVE and draft.source is None:
        return [_moves_of(draft.card, view, players)]
    return [
        f"{write_move(move, view, players, draft.card)}: {would(move, view, players)}"
        for move in choices(draft, view)
    ] or [_("That card has no legal move.")]


def _moves_of(index: int, view: View, players: Sequence[str]) -> str:
    card = view.hand[index]
    action = Action(card) if card in ACTION_WORDS else None
    moves = choices(Draft(card=index, action=action), view)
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
