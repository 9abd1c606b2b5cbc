"""The rules as a player reads them, in paragraphs that each front end wraps to its own width."""

from __future__ import annotations

from aquarius_lan.engine.cards import ACTIONS, ELEMENTS, WILD
from aquarius_lan.engine.rules import HAND_SIZE, RULE_SETS, RuleSet
from aquarius_lan.ui.i18n import _
from aquarius_lan.ui.text.cards import action_effect, action_name, element_name, rule_set_name
from aquarius_lan.ui.text.phrases import any_of

Section = tuple[str, list[str]]
"""A heading and its paragraphs."""


def rules(rule_set: RuleSet, typed: bool = True) -> list[Section]:
    """Where people type, elements have their letters, and rule sets their words."""
    sections = [
        (_("The aim"), _aim(rule_set, typed)),
        (_("A turn"), _turn(rule_set)),
        (_("Actions"), _actions(rule_set)),
        (_("The end"), _end()),
        (_("Rule sets"), _about(rule_set, typed)),
    ]
    return [(title, paragraphs) for title, paragraphs in sections if paragraphs]


def _aim(rule_set: RuleSet, typed: bool) -> list[str]:
    elements = any_of(element_name(one) + f" ({one})" * typed for one in ELEMENTS)
    return [
        _(
            "Your secret goal is one of five elements: {elements}. You win when your element has "
            "a chain of {length} on the table, whoever made it."
        ).format(elements=elements, length=rule_set.chain),
        _(
            "A card shows one, two or four panels. A chain is a group of panels of one element "
            "that touch along their edges. It may branch."
        ),
        _(
            "Two to five can play. Everyone gets a goal and {cards} cards, and one card is turned "
            "up. The goals left over are the spares, which nobody sees. The longest hair starts."
        ).format(cards=HAND_SIZE),
    ]


def _turn(rule_set: RuleSet) -> list[str]:
    paragraphs = [
        _("Draw a card, then play one. You pass only if you cannot play any."),
        _(
            "Lay an element card next to another, either way round, so that one of its panels "
            "meets the same element along an edge. Corners do not count, and its other edges "
            "need not match."
        ),
        _("Bonus: a card that connects 2, 3 or 4 different elements draws 1, 2 or 3 more cards."),
    ]
    if WILD in rule_set.deck:
        paragraphs.append(
            _(
                "The wild fits next to any card, and any card fits next to it. It counts as one "
                "panel in the chain of every element. Placing it earns no bonus."
            )
        )
    return paragraphs


def _actions(rule_set: RuleSet) -> list[str]:
    paragraphs = [f"{action_name(action)}: {action_effect(action)}" for action in rule_set.actions]
    if rule_set.wild_as_action:
        paragraphs.append(_("The wild can also be played as any of these actions."))
    if rule_set.move_bonus:
        paragraphs.append(_("House rule: a moved card earns a bonus too."))
    return paragraphs


def _end() -> list[str]:
    return [
        _("Chains are counted after every move, so several players can win together."),
        _(
            "When the pile is empty and everyone has passed in a row, the player whose goal has "
            "the longest chain wins."
        ),
    ]


def _about(rule_set: RuleSet, typed: bool) -> list[str]:
    actions = sum(card in ACTIONS for card in rule_set.deck)
    return [
        _('These rules are "{name}". Element cards: {elements}. Action cards: {actions}.').format(
            name=rule_set_name(rule_set.name, typed),
            elements=len(rule_set.deck) - actions,
            actions=actions,
        ),
        _("The others: {names}.").format(
            names=", ".join(
                rule_set_name(name, typed) for name in RULE_SETS if name != rule_set.name
            )
        ),
        _(
            "Aquarius was designed by Andrew Looney and is published by Looney Labs. This program "
            "is unofficial. Where no source settles a point, such as the exact faces of the cards, "
            "the ruling is ours."
        ),
    ]
