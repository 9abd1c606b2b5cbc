"""Typed moves, finished or not. The preview and Enter read a line with the same code."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from aquarius_lan.engine.cards import ACTIONS, ELEMENTS, WILD, Action, elements_of, turned
from aquarius_lan.engine.grid import Cell
from aquarius_lan.engine.moves import (
    Move,
    MoveCard,
    Pass,
    Place,
    RotateGoals,
    ShuffleGoals,
    ShuffleHands,
    TradeGoals,
    TradeHands,
    TradeSpare,
    Way,
    Zap,
)
from aquarius_lan.engine.refusal import MoveError, Refusal
from aquarius_lan.engine.view import View
from aquarius_lan.ui.cells import parse_cell
from aquarius_lan.ui.parsing.card_words import (
    ACTION_WORDS,
    card_in_english,
    elements_named,
    spare_in_english,
    way_in_english,
)
from aquarius_lan.ui.parsing.keyboards import in_latin, with_digits
from aquarius_lan.ui.parsing.names import find_player, find_word, matching, words_of
from aquarius_lan.ui.text import codes
from aquarius_lan.ui.text.cards import card_name
from aquarius_lan.ui.text.refusals import Missing, ScreenError

_VERBS = frozenset(words.split()[0] for words in ACTION_WORDS.values())
MOVE_WORDS = (*sorted(_VERBS), "wild", "pass")
_PLACE_WORDS = ("place", "play")
_TURN_WORDS = ("r", "rot", "turned")
_CARD = re.compile(r"([0-9]{1,3})(r|[a-z][0-9]+)?")
_SPARE = re.compile(r"spare ?([0-9]{0,2})")


@dataclass(frozen=True)
class TypedMove:
    """As much of a move as a line gives. It has either `move` or `refusal`."""

    card: int | None = None
    """An index into the hand."""
    action: Action | None = None
    wild: bool = False
    """The action is played with the wild."""
    source: Cell | None = None
    """The card that Move lifts."""
    target: Cell | None = None
    turned: bool = False
    """As typed. `face` also shows a card that was turned for the player."""
    face: str | None = None
    """The card that is placed or moved, as it would lie."""
    move: Move | None = None
    """Finished, and legal once it is this seat's turn."""
    refusal: Refusal | None = None
    """Why the line is no move, or none yet."""

    @property
    def needs(self) -> str | None:
        """What to type next, as a sentence."""
        return codes.refusal(self.refusal) if self.refusal and self._missing else None

    @property
    def problem(self) -> str | None:
        """What is wrong with the line, as a sentence."""
        return codes.refusal(self.refusal) if self.refusal and not self._missing else None

    @property
    def half_a_cell(self) -> bool:
        """The line ends in a column without its row."""
        return self._missing is Missing.ROW

    @property
    def _missing(self) -> object:
        return self.refusal.details.get("missing") if self.refusal else None


def is_move(line: str) -> bool:
    first = "".join(card_in_english(words_of(line.lower())[:1]))
    by_word = first in (*MOVE_WORDS, *_PLACE_WORDS, *ACTIONS)
    return by_word or bool(_CARD.fullmatch(in_latin(first)) or elements_named(first))


def read_draft(line: str, view: View, players: Sequence[str]) -> TypedMove | None:
    """None if the line is not the start of a move. `view` is a seat's own."""
    if not is_move(line):
        return None
    reader = _Reader(words_of(line), view, players)
    try:
        move = reader.read()
        view.preview(move)
    except Refusal as refused:
        return replace(reader.draft, refusal=refused)
    return replace(reader.draft, move=move)


class _Reader:
    """Takes words from the left, and keeps in `draft` all that it has understood."""

    def __init__(self, words: list[str], view: View, players: Sequence[str]) -> None:
        self._words = words
        self._view = view
        self._players = players
        self.draft = TypedMove()

    def read(self) -> Move:
        self._skip(*_PLACE_WORDS)
        if self._skip("pass"):
            return self._finished(Pass())
        self._words = card_in_english(self._words)
        card = self._chosen_card()
        self._words = card_in_english(self._words)
        if self._peek() in _VERBS or self._peek() in ACTIONS:
            return self._action(self._action_words(), card)
        if card is None:
            raise Refusal(ScreenError.UNFINISHED_MOVE, missing=Missing.CARD)
        return self._action(Action(card), card) if card in ACTIONS else self._place(card)

    def _chosen_card(self) -> str | None:
        hand = self._view.hand
        if self._skip("wild"):
            self._hold(WILD)
            return WILD
        if elements := elements_named(self._peek()):
            return self._named_card(elements)
        match = _CARD.fullmatch(in_latin(self._peek()))
        if match is None:
            return None
        self._words[:1] = [match[2]] if match[2] else []
        number = int(match[1])
        if not hand:
            raise Refusal(ScreenError.EMPTY_HAND)
        if not 1 <= number <= len(hand):
            raise Refusal(ScreenError.NO_SUCH_CARD, number=number, last=len(hand))
        self.draft = replace(self.draft, card=number - 1)
        return hand[number - 1]

    def _named_card(self, elements: Sequence[str]) -> str:
        word, hand = self._words.pop(0), self._view.hand
        faces = [card for card in hand if card not in (*ACTIONS, WILD)]
        cards = [card for card in faces if sorted(elements_of(card)) == elements]
        if not cards:
            raise Refusal(
                ScreenError.UNKNOWN_CHOICE, word=word, known=[*dict.fromkeys(map(card_name, hand))]
            )
        if not {cards[0], turned(cards[0])}.issuperset(cards):
            raise Refusal(
                ScreenError.UNFINISHED_MOVE, missing=Missing.CARD
            )  # One name, and two shapes.
        self._hold(cards[0])
        return cards[0]

    def _hold(self, card: str) -> None:
        if card not in self._view.hand:
            raise Refusal(MoveError.NOT_IN_HAND, card=card)
        self.draft = replace(self.draft, card=self._view.hand.index(card))

    def _action_words(self) -> Action:
        verb = self._words.pop(0).lower()
        if verb in ACTIONS:
            return Action(verb)
        nouns = [action.partition("-")[2] for action in Action if action.startswith(verb)]
        if not self._words:
            raise Refusal(ScreenError.UNFINISHED_MOVE, missing=Missing.WORD, choices=nouns)
        if verb == "rotate" and matching(way_in_english(self._peek()), tuple(Way)):
            return Action.ROTATE_GOALS
        return Action(f"{verb}-{find_word(self._words.pop(0), nouns)}")

    def _action(self, action: Action, card: str | None) -> Move:
        wild = card == WILD
        self._check_held(action, card)
        self.draft = replace(self.draft, action=action, wild=wild)
        match action:
            case Action.ZAP:
                at = self._cell(Missing.CARD_TO_ZAP)
                self.draft = replace(self.draft, target=at)
                return self._finished(Zap(at, wild))
            case Action.MOVE:
                return self._move_card(wild)
            case Action.TRADE_HANDS:
                return TradeHands(self._other_seat(Missing.PLAYER), wild)
            case Action.TRADE_GOALS:
                return self._trade_goals(wild)
            case Action.ROTATE_GOALS:
                if not self._words:
                    raise Refusal(ScreenError.UNFINISHED_MOVE, missing=Missing.WAY)
                way = Way(find_word(way_in_english(self._words.pop(0)), tuple(Way)))
                return self._finished(RotateGoals(way, wild))
            case Action.SHUFFLE_GOALS:
                return self._finished(ShuffleGoals(wild))
            case Action.SHUFFLE_HANDS:
                return self._finished(ShuffleHands(wild))

    def _check_held(self, action: Action, card: str | None) -> None:
        rules, hand = self._view.rules, self._view.hand
        if action not in rules.deck:
            raise Refusal(MoveError.ACTION_NOT_IN_RULES, action=action.value)
        if card == WILD:
            if not rules.wild_as_action:
                raise Refusal(MoveError.WILD_IS_NO_ACTION)
        elif card is not None:
            if card != action:
                raise Refusal(MoveError.WRONG_CARD, card=card, needed=action.value)
        elif action not in hand and WILD in hand and rules.wild_as_action:
            raise Refusal(ScreenError.ONLY_AS_WILD, card=action, words=ACTION_WORDS[action])
        else:
            self._hold(action.value)

    def _place(self, card: str) -> Move:
        face, at = self._lay(card, Missing.CELL)
        return self._either_way(Place(face, at))

    def _move_card(self, wild: bool) -> Move:
        source = self._cell(Missing.CARD_TO_MOVE)
        if source not in self._view.table:
            raise Refusal(MoveError.CELL_EMPTY, at=source)
        self.draft = replace(self.draft, source=source)
        face, at = self._lay(self._view.table[source], Missing.DESTINATION)
        return self._either_way(MoveCard(source, face, at, wild))

    def _lay(self, card: str, missing: Missing) -> tuple[str, Cell]:
        """Reads `p49`, with an `r` on either side of it."""
        turn = any(word.lower() in _TURN_WORDS for word in self._words)
        self._words = [word for word in self._words if word.lower() not in _TURN_WORDS]
        face = turned(card) if turn else card
        self.draft = replace(self.draft, turned=turn, face=face)
        at = self._cell(missing)
        self.draft = replace(self.draft, target=at)
        return face, at

    def _either_way(self, move: Place | MoveCard) -> Move:
        """Turn a card that fits only the other way round, unless the player chose its way."""
        self._finished(move)
        try:
            self._view.preview(move)
        except Refusal as refused:
            if self.draft.turned or not (
                refused.details.get("fits_turned") or refused.code is MoveError.NOT_MOVED
            ):
                raise
            move = replace(move, card=turned(move.card))
            self.draft = replace(self.draft, face=move.card)
        return move

    def _trade_goals(self, wild: bool) -> Move:
        typed = " ".join(self._words).lower()
        spare = _SPARE.fullmatch(with_digits(spare_in_english(typed.removeprefix("with "))))
        if spare is None or typed in map(str.lower, self._players):
            return TradeGoals(self._other_seat(Missing.PLAYER_OR_SPARE), wild)
        if not spare[1] and len(ELEMENTS) - self._view.seats > 1:
            raise Refusal(ScreenError.UNFINISHED_MOVE, missing=Missing.SPARE)
        return TradeSpare(int(spare[1] or 1), wild)

    def _other_seat(self, missing: Missing) -> int:
        if not matching(" ".join(self._words), self._players):
            self._skip("with")
        if not self._words:
            raise Refusal(ScreenError.UNFINISHED_MOVE, missing=missing)
        typed = " ".join(self._words)
        others = [name for seat, name in enumerate(self._players) if seat != self._view.seat]
        if not matching(typed, others) and matching(typed, self._players):
            raise Refusal(MoveError.TRADE_WITH_SELF)
        return self._players.index(find_player(typed, others))

    def _cell(self, missing: Missing) -> Cell:
        self._skip("at", "to", "from")
        if not self._words:
            raise Refusal(ScreenError.UNFINISHED_MOVE, missing=missing)
        word = self._words.pop(0)
        cell = parse_cell(in_latin(word))
        if cell is not None:
            return cell
        if not self._words and parse_cell(in_latin(word) + "0"):
            raise Refusal(ScreenError.UNFINISHED_MOVE, missing=Missing.ROW)
        raise Refusal(ScreenError.BAD_CELL, word=word)

    def _finished(self, move: Move) -> Move:
        if self._words:
            raise Refusal(ScreenError.EXTRA_WORD, word=self._words[0])
        return move

    def _peek(self) -> str:
        return self._words[0].lower() if self._words else ""

    def _skip(self, *words: str) -> bool:
        found = self._peek() in words
        del self._words[:found]
        return found
