"""Why one move was better than another, in a player's words and by what its seat could see."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from aquarius_lan.bots.advice import Reason, explain
from aquarius_lan.bots.judge.moves import Better, Grower
from aquarius_lan.engine.cards import WILD, Element
from aquarius_lan.engine.moves import Move, Pass, Place, card_for
from aquarius_lan.engine.view import View
from aquarius_lan.ui.i18n import _, ngettext
from aquarius_lan.ui.text import hints
from aquarius_lan.ui.text.cards import card_name, element_name

_WITHIN_REACH = 3
"""A chain that lacks no more than this many panels matters more than the mover's own."""


def why_better(view: View, better: Better, played: Move, players: Sequence[str]) -> str:
    """The weightiest difference between the two. It may be read by anyone, so it has no "you"."""
    if isinstance(played, Pass):  # There was another move, so this pass was a cheat.
        return hints.reason(better.hint)
    alike = _("It does as much at once, and leaves better chances for the next turns.")
    return next(_differences(view, better, played, players), alike)


def _differences(view: View, better: Better, played: Move, players: Sequence[str]) -> Iterator[str]:
    hint, other, goal = better.hint, explain(view, played), view.goal
    now, good, bad = view.chains, view.preview(better.move), view.preview(played)
    if hint.reason is Reason.WINS:
        yield hints.reason(hint)
    if goal and hint.reason is Reason.NEW_GOAL:
        text = _("The goal, {element}, was at {length}, and another was likely to do better.")
        if other.reason is Reason.NEW_GOAL:
            text = _("It was more likely to bring a goal with a long chain.")
        yield text.format(element=element_name(goal), length=now[goal])
    if goal and other.reason is Reason.NEW_GOAL:
        text = _("It keeps the goal, {element}, whose chain was at {length}.")
        yield text.format(element=element_name(goal), length=now[goal])

    against = dict(_against(view, better, good.chains, bad.chains, players))
    if hint.details == other.details and better.hinders:
        against.pop(better.hinders.element, None)
    rivals = sorted(against, key=lambda element: -bad.chains[element])
    yield from (against[it] for it in rivals if bad.chains[it] >= view.rules.chain - _WITHIN_REACH)
    if goal and good.chains[goal] > bad.chains[goal]:
        text = _("It has the goal, {element}, at {length} instead of {other}.")
        yield text.format(
            element=element_name(goal), length=good.chains[goal], other=bad.chains[goal]
        )
    if good.bonus > bad.bonus:
        yield _("It earns a bonus (+{cards}), and more cards give more choice.").format(
            cards=good.bonus
        )
    yield from map(against.__getitem__, rivals)
    if (spent := _trump(played)) and spent != _trump(better.move):
        yield _("It keeps {card} for a moment when that does more.").format(card=card_name(spent))
    if hint.reason is Reason.NEW_HAND and other.reason is not Reason.NEW_HAND:
        yield _("It brings a new hand, of {cards}.").format(**hint.details)
    if hint.reason is Reason.TAKES_CARD:
        text = _("It takes {card}, to be played again where it helps more.")
        yield text.format(card=card_name(hint.details["card"]))


def _against(
    view: View,
    better: Better,
    good: Mapping[Element, int],
    bad: Mapping[Element, int],
    players: Sequence[str],
) -> Iterator[tuple[Element, str]]:
    """What the better move does about chains that may be a rival's."""
    held = _("It leaves {element} at {length}, where the move played took it to {other}.")
    hindered = _("It blocks {element} at {length}.")
    if better.hint.reason is Reason.BREAKS:
        hindered = _("It cuts {element} from {before} to {length}.")
    for grower, text in (better.helped, held), (better.hinders, hindered):
        if grower:
            it = grower.element
            lengths = {"before": view.chains[it], "length": good[it], "other": bad[it]}
            yield (
                it,
                _with_grower(text.format(element=element_name(it), **lengths), grower, players),
            )


def _with_grower(told: str, grower: Grower, players: Sequence[str]) -> str:
    if grower.seat is None or grower.times < 2:
        return told
    text = ngettext(
        "{player} had grown it {count} time.", "{player} had grown it {count} times.", grower.times
    )
    return f"{told} {text.format(player=players[grower.seat], count=grower.times)}"


def _trump(move: Move) -> str | None:
    """The action card or the wild that a move uses up."""
    if isinstance(move, Pass) or (isinstance(move, Place) and move.card != WILD):
        return None
    return card_for(move)
