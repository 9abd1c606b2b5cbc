"""The names of elements, actions, cards and rule sets."""

from __future__ import annotations

from collections.abc import Mapping

from aquarius_lan.engine.cards import ACTIONS, WILD, Action, Element, elements_of
from aquarius_lan.engine.rules import RuleSet
from aquarius_lan.ui.i18n import N_, _, pgettext

_SHAPES = {
    "|": N_("{first} left, {second} right"),
    "-": N_("{first} top, {second} bottom"),
    "/": N_("{first} left and top, {second} right and bottom"),
    "\\": N_("{first} left and bottom, {second} right and top"),
}
_EFFECTS = {
    Action.ZAP: N_("Take any card from the table into your hand."),
    Action.MOVE: N_("Move a card on the table to where it fits, or turn it where it lies."),
    Action.TRADE_HANDS: N_("Swap hands with another player."),
    Action.TRADE_GOALS: N_("Swap goals with another player or with a spare."),
    Action.SHUFFLE_HANDS: N_("Shuffle all hands together, and deal them out, yourself first."),
    Action.ROTATE_GOALS: N_("Pass every goal, spares too, one place left or right."),
    Action.SHUFFLE_GOALS: N_("Shuffle all five goals, and deal them again."),
}


def element_name(element: str) -> str:
    return {
        Element.EARTH: pgettext("element", "Earth"),
        Element.AIR: pgettext("element", "Air"),
        Element.FIRE: pgettext("element", "Fire"),
        Element.WATER: pgettext("element", "Water"),
        Element.SPACE: pgettext("element", "Space"),
    }[Element(element)]


def action_name(action: str) -> str:
    return {
        # Translators: an action's name stands on a card: at most two words of 7 letters. A replay
        # may show only its initials, which must differ from the other actions'.
        Action.ZAP: pgettext("action", "Zap"),
        Action.MOVE: pgettext("action", "Move"),
        Action.TRADE_HANDS: pgettext("action", "Trade Hands"),
        Action.TRADE_GOALS: pgettext("action", "Trade Goals"),
        Action.SHUFFLE_HANDS: pgettext("action", "Shuffle Hands"),
        Action.ROTATE_GOALS: pgettext("action", "Rotate Goals"),
        Action.SHUFFLE_GOALS: pgettext("action", "Shuffle Goals"),
    }[Action(action)]


def action_effect(action: str) -> str:
    return _(_EFFECTS[Action(action)])


def card_name(card: str) -> str:
    """Short: `Fire/Water`."""
    if card in ACTIONS:
        return action_name(card)
    if card == WILD:
        return pgettext("card", "Wild")
    return "/".join(map(element_name, elements_of(card)))


def card_shape(card: str) -> str:
    """For someone who cannot see the card: `Fire left, Water right`."""
    if card in ACTIONS or len(card) == 1:
        return card_name(card)
    names = [element_name(element) for element in elements_of(card)]
    if len(names) == 2:
        return _(_SHAPES[card[1]]).format(first=names[0], second=names[1])
    return _("{first} and {second} above, {third} and {fourth} below").format(
        first=names[0], second=names[1], third=names[2], fourth=names[3]
    )


def chain_lengths(chains: Mapping[Element, int]) -> str:
    return ", ".join(f"{element_name(element)} {length}" for element, length in chains.items())


def rule_set_name(word: str, typed: bool = False) -> str:
    """What people call a rule set. Where they type, its word follows: `Online game (arena)`."""
    name = {
        "rulebook": pgettext("rule set", "Standard game"),
        "arena": pgettext("rule set", "Online game"),
        "first": pgettext("rule set", "1998 edition"),
        "kids": pgettext("rule set", "Children's game"),
    }.get(word)
    return f"{name} ({word})" if name and typed else name or word


def rules_name(rules: RuleSet) -> str:
    """The rule set with its house rules: `Online game, a chain of 5 wins`."""
    parts = [rule_set_name(rules.name), _("a chain of {length} wins").format(length=rules.chain)]
    return ", ".join(parts + [_("Move earns a bonus")] * rules.move_bonus)
