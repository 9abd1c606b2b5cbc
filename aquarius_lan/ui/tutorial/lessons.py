"""The tutorial's script: one stacked game, with a lesson for each of the learner's turns.

There is no screen here, so the line-by-line mode teaches from the same script. Each player draws
the very card that it is about to play, which keeps the script true whatever happens to the hands.
"""

from __future__ import annotations

from dataclasses import dataclass

from aquarius_lan.engine.cards import Element
from aquarius_lan.engine.dealer import Dealer
from aquarius_lan.engine.moves import (
    ActionMove,
    Move,
    MoveCard,
    Place,
    RotateGoals,
    ShuffleGoals,
    ShuffleHands,
    TradeGoals,
    TradeHands,
    TradeSpare,
    Way,
    Zap,
    card_for,
)
from aquarius_lan.engine.rules import RuleSet
from aquarius_lan.engine.view import View
from aquarius_lan.ui.cells import cell_name
from aquarius_lan.ui.i18n import N_, _
from aquarius_lan.ui.invocation import program
from aquarius_lan.ui.parsing.notation import write_move

LEARNER, RIVAL = 0, 1
RIVAL_NAME = "Robin"


@dataclass(frozen=True)
class Lesson:
    title: str
    idea: str
    """What there is to learn, on any screen."""
    keys: str
    """How to make the move with the full screen's keys."""
    move: Place | ActionMove
    reply: Place | ActionMove | None
    bonus: int = 0

    def line(self, view: View, players: tuple[str, ...]) -> str:
        """The typed command that makes this lesson's move."""
        return write_move(self.move, view, players)

    def parts(self, view: View, players: tuple[str, ...], *, keys: bool) -> tuple[str, str]:
        """What to learn, and what to do. `view` is the learner's, on this lesson's turn."""
        task = _(self.keys) if keys and self.keys else _('Type "{line}" and press Enter.')
        cell = cell_name(self.move.at) if isinstance(self.move, Place | Zap | MoveCard) else ""
        task = task.format(line=self.line(view, players), cell=cell, card=len(view.hand))
        return _(self.idea).format(rival=players[RIVAL]), task

    def text(self, view: View, players: tuple[str, ...], *, keys: bool) -> str:
        return " ".join(self.parts(view, players, keys=keys))

    def accepts(self, move: Move, view: View) -> bool:
        """The last lesson takes any move that wins."""
        if self.reply is None:
            return view.preview(move).chains[Element.FIRE] >= view.rules.chain
        return move == self.move


LESSONS = (
    Lesson(
        N_("Placing"),
        N_(
            "Your secret goal is Fire: join 7 Fire panels, and you win. Each turn you draw a "
            "card and play one, so that a panel touches one of its own element."
        ),
        N_("Type {card} to choose your Fire card, press Tab until it is at {cell}, then Enter."),
        Place("F", (-1, 0)),
        Place("W", (1, 0)),
    ),
    Lesson(
        N_("Turning"),
        N_("A card can lie either way round. Lay this one with its Fire on the right."),
        N_("Type {card}, go to {cell} with the arrows, turn it with Ctrl-R, then Enter."),
        Place("A|F", (-1, -1)),
        Place("E-W", (1, -1)),
    ),
    Lesson(
        N_("The bonus"),
        N_("A card that connects two different elements earns an extra card. Three earn two."),
        N_("Play card {card} at {cell}, which is marked +1. You can click them, too."),
        Place("F|E", (0, -1)),
        Place("W", (1, 1)),
        bonus=1,
    ),
    Lesson(
        N_("Chains"),
        N_(
            "Panels of one element that touch form a chain, which may branch. Everybody sees "
            "the chains, but not whose goal each one is."
        ),
        N_("Choose card {card}, go to {cell}, and see Fire grow from 4 to 5. Then Enter."),
        Place("F-S", (-1, 1)),
        Place("W|F", (2, 0)),
    ),
    Lesson(
        N_("Zap"),
        N_(
            "{rival} keeps playing Water, which is at 5. Zap takes any card from the table into "
            "your hand. Cut that chain in the middle."
        ),
        N_("Type {card}, go to {cell} with the arrows, then Enter."),
        Zap((1, 0)),
        Place("W-A", (0, 1)),
    ),
    Lesson(
        N_("Move"),
        N_("Move lifts any card, and lays it where it fits. Bring that stray Fire to your chain."),
        "",
        MoveCard((2, 0), "W|F", (-2, 0)),
        TradeGoals(LEARNER),
    ),
    Lesson(
        N_("Shuffle Goals"),
        N_(
            "{rival} has taken your goal, and is one panel from winning! Shuffle Goals deals all "
            "five goals again: the two that are held, and the three spares."
        ),
        "",
        ShuffleGoals(),
        Place("S", (-1, 2)),
    ),
    Lesson(
        N_("Rotate Goals"),
        N_(
            'That was close. You can always check your goal by typing "goal". Rotate Goals '
            "passes each goal one place round the ring of players and spares."
        ),
        "",
        RotateGoals(Way.LEFT),
        Place("A", (0, 2)),
    ),
    Lesson(
        N_("Trade Hands"),
        N_("Trade Hands swaps your cards for another player's. It pays when theirs are more."),
        "",
        TradeHands(RIVAL),
        Place("E", (1, -2)),
    ),
    Lesson(
        N_("Shuffle Hands"),
        N_("Shuffle Hands mixes everybody's cards and deals them out again, starting with you."),
        "",
        ShuffleHands(),
        Place("W|S", (2, 1)),
    ),
    Lesson(
        N_("Trade Goals"),
        N_(
            "Trade Goals swaps your goal with a player's or a spare. In a real game you would "
            "have to guess, but here is a secret: Fire is spare 3."
        ),
        "",
        TradeSpare(3),
        Place("S-A", (2, 2)),
    ),
    Lesson(
        N_("Winning"),
        N_("Fire is yours again, and its chain is at 6. One more panel wins."),
        N_("Choose card {card}, and find a cell that makes it 7."),
        Place("F", (-1, -2)),
        None,
    ),
)

_HANDS = ("E|A", "A-S", "S/E", "E-S", "A", "S|A")
"""Dealt one at a time. None of them is a card that a lesson needs, either way round."""
_FIRST_CARD = "F|W"
_BONUS_CARD = "E\\A"
_NEVER_DRAWN = ("E", "A", "S", "W") * 2


def deal() -> Dealer:
    """The game before its first lesson."""
    deck = [*_HANDS, _FIRST_CARD]
    for lesson in LESSONS:
        card = card_for(lesson.move)
        # The card of the lesson on turning comes the other way round.
        deck += [card[::-1] if lesson is LESSONS[1] else card, *[_BONUS_CARD] * lesson.bonus]
        deck += [card_for(lesson.reply)] if lesson.reply else []
    deck += _NEVER_DRAWN
    return Dealer(RuleSet("tutorial", tuple(deck)), 2, list.reverse, deck, tuple("FWAES"))


def farewell() -> str:
    return _(
        "That is all of it. Play against a bot with: {program} play --solo\n"
        "To play with friends, everybody on the same network starts the game: {program}"
    ).format(program=program())
