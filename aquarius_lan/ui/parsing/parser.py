"""From a finished line to what it asks for: a command for the peer, or something to show."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum, auto
from typing import TypeVar

from aquarius_lan.bots import LEVELS
from aquarius_lan.engine.moves import Move, move_from_json
from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.engine.rules import RULE_SETS
from aquarius_lan.fair.log.charter import Seat
from aquarius_lan.net.api import commands
from aquarius_lan.net.api.codes import CommandError
from aquarius_lan.net.api.settings import (
    CLOCK,
    FIRST_TO,
    RULES,
    STRICT,
)
from aquarius_lan.net.api.status import LobbyStatus, OwnSeat
from aquarius_lan.ui.cells import parse_cell
from aquarius_lan.ui.errors import nearest
from aquarius_lan.ui.parsing import values
from aquarius_lan.ui.parsing.card_words import card_in_english
from aquarius_lan.ui.parsing.drafts import MOVE_WORDS, is_move, read_draft
from aquarius_lan.ui.parsing.keyboards import in_latin, with_digits
from aquarius_lan.ui.parsing.names import find_player, find_word, matching, words_of
from aquarius_lan.ui.snapshot import Snapshot, player_names
from aquarius_lan.ui.text import codes
from aquarius_lan.ui.text.refusals import Missing, ScreenError

T = TypeVar("T")


class Topic(StrEnum):
    """What a player can ask of their own screen. The value is the word to type."""

    GOAL = auto()
    HINT = auto()
    LOG = auto()
    ZOOM = auto()
    HELP = auto()
    RULES = auto()
    TABLE = auto()
    MOVES = auto()
    HAND = auto()
    PLAYERS = auto()
    STANDINGS = auto()
    REPLAY = auto()
    EXPORT = auto()


@dataclass(frozen=True)
class Ask:
    topic: Topic
    argument: str = ""
    """A rule set for `rules`, a card for `moves`, a file for `export`."""


@dataclass(frozen=True)
class AddBot:
    level: str | None


@dataclass(frozen=True)
class Invite:
    on: bool


@dataclass(frozen=True)
class Give:
    """A guest's place goes to the new device that asks for it."""

    name: str


Request = commands.Command | Ask | AddBot | Invite | Give

_BARE: dict[str, commands.Command] = {
    "ready": commands.Ready(),
    "unready": commands.Ready(False),
    "rematch": commands.Ready(),
    "nudge": commands.Nudge(),
    "pause": commands.Pause(),
    "resume": commands.Resume(),
    "abandon": commands.Abandon(),
    "quit": commands.Quit(),
}
LOBBY_WORDS = ("name", "hair", "also", "bot", "remove", "chain", "move-bonus")
TERM_WORDS = ("clock", "strict", "first")
_WITH_TEXT = ("sit", "say", "skip", "admit", "invite", "give", "resign", "leave")
WORDS = (*MOVE_WORDS, *_BARE, *map(str, Topic), *LOBBY_WORDS, *TERM_WORDS, *_WITH_TEXT)
_SYNONYMS = {"?": "help", "exit": "quit", "chat": "say", "score": "players", "bots": "bot"}
_NOT_UNDERSTOOD = (
    ScreenError.UNKNOWN_PLAYER,
    ScreenError.UNKNOWN_CHOICE,
    CommandError.NO_SUCH_WATCHER,
)
_CARD_VERBS = ("zap", "trade", "rotate", "shuffle", "wild")
_USUAL_CELL = re.compile("[a-z][0-9]{2}")


def is_command(line: str) -> bool:
    """Whether it starts as one."""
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
    if refused.code in (ScreenError.UNKNOWN_COMMAND, ScreenError.EXTRA_WORD):
        has_cell = any(_USUAL_CELL.fullmatch(in_latin(word)) for word in words[1:2])
        return not (has_cell or (len(words) <= 3 and nearest(words[0], _CARD_VERBS)))
    return len(words) > 2 and codes.public_code(refused) in _NOT_UNDERSTOOD


def parse(line: str, snapshot: Snapshot) -> Request | None:
    """None for a blank line. Raises `Refusal`."""
    words = words_of(line)
    if not words:
        return None
    rest = " ".join(words[1:])
    word = _SYNONYMS.get(words[0].lower(), words[0].lower())
    if word.startswith(("{", "[")) or is_move(line):
        return _play(line, snapshot)
    if word == "say":
        return commands.Say(rest, snapshot.seat if snapshot.game and not snapshot.lobby else None)
    if word == "skip":
        return commands.Skip(_seat_named(rest, snapshot) if rest else None)
    if word == "invite":
        return Invite(not rest or find_word(rest, ("on", "off")) == "on")
    if word == "give":
        return Give(_given(rest, "give NAME"))
    if word == "admit":
        return commands.Admit(_seat_named(_given(rest, "admit NAME"), snapshot))
    if word == "resign":
        return _resign(rest, snapshot)
    if word == "leave":
        return _leave(rest, snapshot)
    if word == "sit":
        return _sit(words[1:], snapshot.seats)
    if word == "name":
        return _rename(rest, snapshot)
    if word == "remove" and snapshot.guests and not snapshot.lobby:
        return _remove_in_game(_given(rest, "remove NAME"), snapshot)
    if word in TERM_WORDS:
        return _term(word, words[1:])
    if word in LOBBY_WORDS or (word == Topic.RULES and rest and snapshot.lobby):
        if snapshot.lobby is None:
            raise Refusal(CommandError.NOT_IN_LOBBY)
        others = (*snapshot.watchers, *snapshot.waiting, *snapshot.guests)
        return _in_lobby(word, words[1:], snapshot.lobby, others)
    if word in (Topic.MOVES, Topic.EXPORT, Topic.HELP):
        return Ask(Topic(word), rest)
    if word == Topic.RULES and rest:
        return Ask(Topic.RULES, find_word(rest, tuple(RULE_SETS)))
    if word not in WORDS:
        raise _unknown(words[0], rest)
    if rest:
        raise Refusal(ScreenError.EXTRA_WORD, word=words[1])
    return _BARE.get(word) or Ask(Topic(word))


def _unknown(word: str, rest: str) -> Refusal:
    if parse_cell(word) or _USUAL_CELL.fullmatch(in_latin(word)):
        return Refusal(ScreenError.UNFINISHED_MOVE, missing=Missing.CARD)
    # A sentence in another script is no slip of the fingers.
    return Refusal(
        ScreenError.UNKNOWN_COMMAND, word=word, known=WORDS if word.isascii() or not rest else ()
    )


def _seat_named(typed: str, snapshot: Snapshot) -> str:
    """A seat answers to its own name, and to that of whoever has taken it over."""
    players = snapshot.game.players if snapshot.game else ()
    seats = {name: name for name in player_names(snapshot)} | {p.person: p.name for p in players}
    return seats[find_player(typed, list(seats))]


def _people(snapshot: Snapshot) -> dict[str, int]:
    """The seats at this screen, by the names of their people."""
    game = snapshot.game
    return {game.players[seat].person: seat for seat in snapshot.people} if game else {}


def _resign(name: str, snapshot: Snapshot) -> commands.Resign:
    if snapshot.seat is None:
        dealt = snapshot.game and snapshot.game.public
        raise Refusal(CommandError.ONLY_WATCHING if dealt else CommandError.NO_GAME)
    people = _people(snapshot)
    return commands.Resign(people[find_player(name, list(people))] if name else snapshot.seat)


def _leave(name: str, snapshot: Snapshot) -> commands.Command:
    """The name is a watcher's. Where people share a screen, it can also say which of them goes."""
    if not name:
        return commands.Leave()
    people = _people(snapshot) if snapshot.shared else {}
    names = [*snapshot.watchers, *people]
    if not matching(name, names):
        raise Refusal(CommandError.NO_SUCH_WATCHER, player=name)
    found = find_player(name, names)
    return commands.HandSeat(people[found]) if found in people else commands.Leave(found)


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


def _in_lobby(word: str, words: list[str], lobby: LobbyStatus, watchers: Sequence[str]) -> Request:
    rest, rules, seats = " ".join(words), lobby.rules, lobby.own_seats
    if word == "remove":
        names = [*(one.name for one in lobby.players), *(one.name for one in seats), *watchers]
        return _remove(find_player(_given(rest, "remove NAME"), list(dict.fromkeys(names))), lobby)
    if not seats:
        raise Refusal(CommandError.ONLY_WATCHING)
    match word:
        case "also":
            return commands.AddSeat(Seat(_value(values.name, _given(rest, "also NAME"))))
        case "hair":
            return _hair(words, lobby)
        case "bot":
            return _bot(words, lobby)
        case "rules":
            chosen = RULE_SETS[find_word(rest, tuple(RULE_SETS))]
            rules = replace(chosen, chain=rules.chain, move_bonus=rules.move_bonus)
        case "chain":
            length = _value(values.whole(*values.CHAINS), _given(rest, "chain 5"))
            rules = replace(rules, chain=length)
        case "move-bonus":
            on = find_word(rest, ("on", "off")) == "on" if rest else not rules.move_bonus
            rules = replace(rules, move_bonus=on)
    return commands.ProposeSetting(RULES, rules)


def _rename(typed: str, snapshot: Snapshot) -> commands.Command:
    """At any time, but for a player of the running game, whose name is in its record."""
    seats = snapshot.lobby.own_seats if snapshot.lobby else snapshot.seats
    if not snapshot.lobby and (snapshot.people or any(one.player for one in seats[:1])):
        raise Refusal(CommandError.NOT_IN_LOBBY)
    if not (seats or snapshot.watching_as):
        raise Refusal(CommandError.ONLY_WATCHING)
    name = _value(values.name, _given(typed, "name NAME"))
    if not seats:
        return commands.RenameWatcher(name)
    return commands.ChangeSeat(seats[0].id, Seat(name, seats[0].seat.hair))


def _hair(words: list[str], lobby: LobbyStatus) -> commands.ChangeSeat:
    words = [word for word in words if word.lower() not in values.CENTIMETRES]
    length, *who = words or [_given("", "hair 30")]
    hair = _value(values.amount(values.LONGEST_HAIR, *values.CENTIMETRES), length)
    own = _own(who, lobby.own_seats)
    return commands.ChangeSeat(own.id, Seat(own.seat.name, hair, own.seat.bot))


def _own(name: list[str], seats: Sequence[OwnSeat]) -> OwnSeat:
    """Without a name, the first."""
    by_name = {one.name: one for one in seats}
    return by_name[find_player(" ".join(name), list(by_name))] if name else seats[0]


def _sit(words: list[str], seats: Sequence[OwnSeat]) -> commands.SitOut:
    way, *who = words or [_given("", "sit out")]
    out = find_word(way, ("out", "in")) == "out"
    if not seats:
        raise Refusal(CommandError.ONLY_WATCHING)
    return commands.SitOut(_own(who, [one for one in seats if not one.seat.bot]).id, out)


def _term(word: str, words: list[str]) -> commands.Command:
    if word == "first" and words and words[0].lower() == "to":
        words = words[1:]
    example = {"clock": "clock 30", "strict": "strict on", "first": "first to 3"}[word]
    text = _given(" ".join(words), example)
    if word == "strict":
        return commands.ProposeSetting(STRICT, find_word(text, ("on", "off")) == "on")
    off = text.lower() == "off"
    if word == "clock":
        return commands.ProposeSetting(CLOCK, None if off else _value(values.clock, text))
    return commands.ProposeSetting(
        FIRST_TO, None if off else _value(values.whole(*values.WINS), text)
    )


def _bot(words: list[str], lobby: LobbyStatus) -> Request:
    first = find_word(words[0], ("add", "remove", *LEVELS)) if words else "add"
    rest = " ".join(words[1:])
    if first == "add":
        return AddBot(find_word(rest, LEVELS) if rest else None)
    if first != "remove":
        if rest:
            raise Refusal(ScreenError.EXTRA_WORD, word=words[1])
        return AddBot(first)
    bots = [one.name for one in lobby.own_seats if one.seat.bot]
    if not bots:
        raise Refusal(ScreenError.NO_OWN_BOT)
    return _remove(find_player(rest, bots) if rest else bots[-1], lobby)


def _remove(name: str, lobby: LobbyStatus) -> Request:
    """A bot or a friend at this laptop simply gets up. Anyone else is sent away by the peer."""
    own = (commands.RemoveSeat(one.id) for one in lobby.own_seats[1:] if one.name == name)
    return next(own, commands.Remove(name))


def _remove_in_game(typed: str, snapshot: Snapshot) -> commands.Remove:
    """Only a guest can be removed now. All names count, so that a prefix hits nobody by mistake."""
    players = [player.person for player in snapshot.game.players] if snapshot.game else []
    names = dict.fromkeys([*snapshot.guests, *players, *snapshot.watchers])
    return commands.Remove(find_player(typed, list(names)))


def _given(text: str, example: str) -> str:
    if not text:
        raise Refusal(ScreenError.MISSING_WORD, example=example)
    return text


def _value(read: Callable[[str], T], text: str) -> T:
    try:
        return read(text)
    except values.BadValue as error:
        raise error.why from None
