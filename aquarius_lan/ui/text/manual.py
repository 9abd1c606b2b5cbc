"""The rules and the list of typed commands, as a player reads them in the program.

Both are lists of paragraphs, which each front end wraps to its own width.
"""

from __future__ import annotations

from aquarius_lan.engine.cards import ACTIONS, WILD
from aquarius_lan.engine.rules import HAND_SIZE, RULE_SETS, RuleSet
from aquarius_lan.ui.i18n import N_, _
from aquarius_lan.ui.text.cards import action_effect, action_name

Section = tuple[str, list[str]]
"""A heading and its paragraphs."""

_LOBBY = (
    ("ready, unready", N_("agree to start with these players and rules, or take it back")),
    ("name NAME", N_("change your name")),
    ("hair CM [NAME]", N_("give your hair's length: the longest starts")),
    ("bot add [LEVEL]", N_("bring a bot: easy, normal or hard")),
    ("bot remove", N_("send your last bot away")),
    ("also NAME", N_("seat one more person at this laptop")),
    ("rules NAME", N_("propose rulebook, arena, first or kids")),
    ("chain N, move-bonus", N_("propose the chain that wins, or a bonus for Move")),
    ("clock N|off", N_("propose N seconds for a turn")),
    ("first to N|off", N_("propose that N wins take the night")),
    ("strict on|off", N_("safer, but three or four laptops wait for a dropout")),
    ("sit out|in [NAME]", N_("give up your seat in the next game; queue for one")),
)
_MOVES = (
    ("2 p49, 2r p49", N_("place card 2 at p49; the same, turned")),
    ("zap k48", N_("take the card at k48")),
    ("move k48 r46 [r]", N_("move a card; r turns it")),
    ("trade hands NAME", N_("swap hands")),
    ("trade goals NAME|spare1", N_("swap goals")),
    ("rotate goals left|right", N_("pass every goal on")),
    ("shuffle hands|goals", N_("deal them again")),
    ("wild zap k48", N_("play the wild as an action (arena only)")),
    ("pass", N_("only when you have no legal play")),
)
_LOOKING = (
    ("goal, hand", N_("your secret goal; your cards")),
    ("table, moves [CARD]", N_("the cards on the table; your legal moves")),
    ("hint", N_("a good move and its reason; the table is told")),
    ("players, log", N_("who is here, and the score; what has happened")),
    ("standings", N_("tonight's score, and the ratings")),
    ("rules, help, zoom", N_("the rules; this list; the size of the cards")),
)
_COMPANY = (
    ("say TEXT", N_("chat")),
    ("nudge", N_("ring for the player whose turn it is")),
    ("pause, resume", N_("take a break; go on")),
    ("skip [NAME]", N_("vote to go on without someone")),
    ("admit NAME", N_("vote to let someone back")),
    ("invite [off]", N_("offer seats to phones; admit nobody new")),
    ("give NAME", N_("agree to a guest who asks for a bot's seat, or has a new device")),
    ("remove NAME", N_("send a guest away; between games, a stranger too")),
    ("abandon", N_("vote to end the game")),
    ("rematch, replay", N_("after a game: play again; look back")),
    ("export [FILE]", N_("after a game: save it as a web page")),
    ("resign", N_("give up this game, and watch the rest")),
    ("leave [NAME]", N_("go for good; that watcher, or a bot, plays on")),
    ("quit", N_("leave; your seat is kept for you")),
)


def commands(in_lobby: bool) -> list[tuple[str, list[tuple[str, str]]]]:
    """Headings, each with what to type and what it does. What is useful now comes first."""
    groups = [(_("Moves"), _MOVES), (_("Looking"), _LOOKING), (_("At the table"), _COMPANY)]
    groups.insert(0 if in_lobby else len(groups), (_("Between games"), _LOBBY))
    return [(title, [(typed, _(does)) for typed, does in rows]) for title, rows in groups]


def rules(rule_set: RuleSet) -> list[Section]:
    sections = [
        (_("The aim"), _aim(rule_set)),
        (_("A turn"), _turn(rule_set)),
        (_("Actions"), _actions(rule_set)),
        (_("The end"), _end()),
        (_("Rule sets"), _about(rule_set)),
    ]
    return [(title, paragraphs) for title, paragraphs in sections if paragraphs]


def _aim(rule_set: RuleSet) -> list[str]:
    return [
        _(
            "Your secret goal is one of five elements: Earth (E), Air (A), Fire (F), Water (W) or "
            "Space (S). You win when your element has a chain of {length} on the table, whoever "
            "made it."
        ).format(length=rule_set.chain),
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


def _about(rule_set: RuleSet) -> list[str]:
    actions = sum(card in ACTIONS for card in rule_set.deck)
    return [
        _('These rules are "{name}". Element cards: {elements}. Action cards: {actions}.').format(
            name=rule_set.name, elements=len(rule_set.deck) - actions, actions=actions
        ),
        _("The others: {names}.").format(
            names=", ".join(name for name in RULE_SETS if name != rule_set.name)
        ),
        _(
            "Aquarius was designed by Andrew Looney and is published by Looney Labs. This program "
            "is unofficial. Where no source settles a point, such as the exact faces of the cards, "
            "the ruling is ours."
        ),
    ]
