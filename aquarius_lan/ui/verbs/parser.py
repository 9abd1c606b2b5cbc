"""Reads a finished line as a move, or as a verb with its arguments."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from typing import NamedTuple

from aquarius_lan.engine.moves import Move, move_from_json
from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.net.api import commands
from aquarius_lan.net.api.codes import CommandError
from aquarius_lan.ui.cells import parse_cell
from aquarius_lan.ui.errors import nearest
from aquarius_lan.ui.parsing.card_words import card_in_english
from aquarius_lan.ui.parsing.drafts import MOVE_WORDS, is_move, read_draft
from aquarius_lan.ui.parsing.keyboards import in_latin, with_digits
from aquarius_lan.ui.parsing.names import matching, words_of
from aquarius_lan.ui.snapshot import Arguments, Snapshot, player_names
from aquarius_lan.ui.text import codes
from aquarius_lan.ui.text.refusals import Missing, ScreenError
from aquarius_lan.ui.verbs.catalogue import READ_RULES, VERBS
from aquarius_lan.ui.verbs.verb import Verb

WORDS = (*MOVE_WORDS, *dict.fromkeys(verb.word.split()[0] for verb in VERBS))
"""The words with which a line can start."""
_SYNONYMS = {word: verb.word.split()[0] for verb in VERBS for word in verb.synonyms}
_NO_COMMAND = (ScreenError.UNKNOWN_COMMAND, ScreenError.EXTRA_WORD, ScreenError.NO_OTHER_TABLE)
_NOT_UNDERSTOOD = (
    ScreenError.UNKNOWN_PLAYER,
    ScreenError.UNKNOWN_CHOICE,
    CommandError.NO_SUCH_WATCHER,
)
_CARD_VERBS = ("zap", "trade", "rotate", "shuffle", "wild")
_USUAL_CELL = re.compile("[a-z][0-9]{2}")


class Call(NamedTuple):
    verb: Verb
    arguments: Arguments


def is_command(line: str) -> bool:
    """Whether the line starts as a move or a verb."""
    first = "".join(words_of(line.lower())[:1])
    return first in (*WORDS, *_SYNONYMS) or first.startswith("{") or is_move(line)


def is_sentence(line: str, refused: Refusal) -> bool:
    """Whether a refused line may have been meant for the other players.

    A move gone wrong is not, since saying it would give away a card.
    """
    words = words_of(line.lower())
    if is_move(line):
        names_a_card = card_in_english(words)[0].partition("-")[0] in _CARD_VERBS
        has_cell = any(re.search("[0-9]", with_digits(word)) for word in words[1:] if len(word) < 5)
        return not (names_a_card or has_cell) and len("".join(words[1:])) > 3
    if refused.code in _NO_COMMAND:
        has_cell = any(_USUAL_CELL.fullmatch(in_latin(word)) for word in words[1:2])
        return not (has_cell or (len(words) <= 3 and nearest(words[0], _CARD_VERBS)))
    return len(words) > 2 and codes.public_code(refused) in _NOT_UNDERSTOOD


def parse(line: str, snapshot: Snapshot) -> Call | commands.Play | None:
    """Return None for a blank line. Raises `Refusal`."""
    words = words_of(line)
    if not words:
        return None
    if words[0].startswith(("{", "[")) or is_move(line):
        return _play(line, snapshot)
    verb, rest = find_verb(words, snapshot)
    if verb is None:
        raise _unknown(words[0], " ".join(rest))
    verb.check_needs(snapshot)
    texts = _texts(verb, rest)
    verb.check_count(texts)
    pairs = zip(verb.takes, texts, strict=False)
    return Call(verb, tuple(parameter.read(text, snapshot) for parameter, text in pairs))


def find_verb(words: list[str], snapshot: Snapshot) -> tuple[Verb | None, list[str]]:
    """Return the verb with which the words start, and the words that follow it.

    The second word of a verb can be shortened, or left out: `bot` is `bot add`, because that is
    the first of the two in the table.
    """
    first, rest = _SYNONYMS.get(words[0].lower(), words[0].lower()), words[1:]
    if first == READ_RULES.word and not (rest and snapshot.lobby):
        return READ_RULES, rest
    by_second_word = {
        verb.word.partition(" ")[2]: verb for verb in VERBS if verb.name.split()[0] == first
    }
    if rest and len(found := matching(rest[0], list(by_second_word))) == 1:
        return by_second_word[found[0]], rest[1:]
    return next(iter(by_second_word.values()), None), rest


def _texts(verb: Verb, words: list[str]) -> list[str]:
    """Give each parameter one word. The last gets all the rest, because a name can have spaces."""
    if not verb.takes:
        return words
    units = {unit for parameter in verb.takes for unit in parameter.units}
    words, last = [word for word in words if word.lower() not in units], len(verb.takes) - 1
    return [*words[:last], *filter(None, [" ".join(words[last:])])]


def _unknown(word: str, rest: str) -> Refusal:
    if parse_cell(word) or _USUAL_CELL.fullmatch(in_latin(word)):
        return Refusal(ScreenError.UNFINISHED_MOVE, missing=Missing.CARD)
    # A sentence in another script is no slip of the fingers.
    return Refusal(
        ScreenError.UNKNOWN_COMMAND, word=word, known=WORDS if word.isascii() or not rest else ()
    )


def _play(line: str, snapshot: Snapshot) -> commands.Play:
    view, players = snapshot.turn_view(), player_names(snapshot)
    draft = read_draft(line, view, players)
    if draft and draft.refusal:
        raise draft.refusal
    move = draft.move if draft and draft.move else _from_json(line, players)
    view.check(move)
    return commands.Play(view.turn, move)


def _from_json(line: str, players: Sequence[str]) -> Move:
    try:
        data = json.loads(line.strip().lstrip("\ufeff"))
    except (ValueError, RecursionError) as error:
        raise Refusal(ScreenError.BAD_JSON) from error
    return move_from_json(data, players)
