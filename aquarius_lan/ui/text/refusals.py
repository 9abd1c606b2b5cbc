"""The codes of the front ends' own refusals, and their words.

`--json` and the page get these codes, so renaming one breaks a promise.
"""

from __future__ import annotations

from collections.abc import Mapping
from enum import StrEnum, auto
from functools import partial
from typing import Any

from aquarius_lan.ui.errors import did_you_mean
from aquarius_lan.ui.i18n import N_, _
from aquarius_lan.ui.text.phrases import any_of, clean, quoted
from aquarius_lan.ui.text.wording import Advice, Advised, Worded, Wordings


class ScreenError(StrEnum):
    """Why a screen refuses what a person asks. Comments name the details."""

    # A line that cannot be read.
    UNKNOWN_COMMAND = auto()  # word, known
    UNKNOWN_PLAYER = auto()  # word, known
    UNKNOWN_CHOICE = auto()  # word, known
    AMBIGUOUS = auto()  # word, choices
    EXTRA_WORD = auto()  # word
    MISSING_WORD = auto()  # example
    BAD_JSON = auto()
    SHARED_SCREEN = auto()
    BAD_CELL = auto()  # word
    BAD_NUMBER = auto()  # text, most
    BAD_WHOLE_NUMBER = auto()  # text, least, most
    BAD_NAME = auto()
    NAME_TOO_LONG = auto()

    # A move that is being put together.
    UNFINISHED_MOVE = auto()  # missing, choices
    EMPTY_HAND = auto()
    NO_SUCH_CARD = auto()  # number, last
    ONLY_AS_WILD = auto()  # card, words
    NO_CARD_NAMED = auto()
    NO_LEGAL_PLAY = auto()
    NOTHING_TO_TURN = auto()
    SAME_WHEN_TURNED = auto()
    FITS_ONE_WAY = auto()

    # Not by this person, or not now.
    OPERATOR_ONLY = auto()
    ONLY_WITH_SEAT = auto()
    NOT_TAKEABLE = auto()
    TOO_MANY_BREAKS = auto()  # most
    LAPTOP_TROUBLE = auto()
    NOT_YOUR_SEAT = auto()
    NAME_TAKEN = auto()  # name
    BOT_PLAYS_SEAT = auto()
    PASS_THE_LAPTOP = auto()  # player
    CARDS_COVERED = auto()
    QUIT_STOPS_GAME = auto()  # warning
    OTHERS_PLAY_HERE = auto()
    SEAT_STAYS_HERE = auto()
    LEAVE_SHUTS_OUT = auto()  # players
    LEAVE_STOPS_GUESTS = auto()  # players
    WHO_LEAVES = auto()  # player
    WHO_RESIGNS = auto()  # player
    NO_OWN_BOT = auto()
    NO_OTHER_TABLE = auto()
    NO_FINISHED_GAME = auto()
    NO_OPEN_GAME = auto()
    NOT_EXPORTED = auto()  # reason
    NO_ZOOM = auto()
    NO_MARKED_TURN = auto()
    NO_SUCH_TURN = auto()  # word, last
    NOTHING_TO_RETRY = auto()
    NOT_YOUR_GAME = auto()
    GAME_IS_ON = auto()

    # Inviting browsers.
    NO_SUCH_GUEST = auto()  # name
    NOBODY_ASKS = auto()  # name
    TWO_ASK = auto()  # name
    NOT_OWN_ADDRESS = auto()  # address, choices
    CANNOT_INVITE = auto()  # port, reason
    LINK_LOCAL = auto()
    NO_NETWORK = auto()
    NO_LIBRARY = auto()

    # The tutorial.
    NOT_IN_TUTORIAL = auto()
    LESSON_HAS_NO_HINT = auto()  # line
    NOT_THE_LESSON = auto()  # line


class PageError(StrEnum):
    """Why a page in a browser is refused or sent away. Comments name the details."""

    BAD_REQUEST = auto()  # cause
    BAD_HELLO = auto()
    STALE_TURN = auto()
    NOT_INVITED = auto()
    REMOVED = auto()
    REPLACED = auto()
    CLOSED = auto()
    TOO_FAST = auto()
    TOO_MANY = auto()
    NOT_A_GUEST = auto()


class Missing(StrEnum):
    """What a move that is right so far needs next."""

    CARD = auto()
    CELL = auto()
    ROW = auto()
    CARD_TO_ZAP = auto()
    CARD_TO_MOVE = auto()
    DESTINATION = auto()
    PLAYER = auto()
    PLAYER_OR_SPARE = auto()
    SPARE = auto()
    WAY = auto()
    WORD = auto()


_MISSING = {
    Missing.CARD: N_('Type the number of a card, then a cell, as in "2 p49".'),
    Missing.CELL: N_("Choose a cell for this card."),
    Missing.ROW: N_('Add the number of the row, as in "p49".'),
    Missing.CARD_TO_ZAP: N_("Choose the card to take from the table."),
    Missing.CARD_TO_MOVE: N_("Choose the card to move."),
    Missing.DESTINATION: N_("Choose where it goes."),
    Missing.PLAYER: N_("Name the player to trade with."),
    Missing.PLAYER_OR_SPARE: N_('Name the player to trade with, or a spare, as in "spare1".'),
    Missing.SPARE: N_("Add the number of the spare."),
    Missing.WAY: N_('Type "left" (to the next player) or "right".'),
    Missing.WORD: N_("Next, type one of: {choices}."),
}


def _unknown_command(details: Mapping[str, Any]) -> Worded:
    problem = _('There is no command "{word}".').format(word=quoted(details["word"]))
    if guess := did_you_mean(details["word"], details["known"], ""):
        return Worded(f"{problem} {guess}")
    return Worded(problem, Advice("help", _('Type "help" to see them all.')))


def _with_choices(pattern: str, details: Mapping[str, Any]) -> Worded:
    word, known = details["word"], details["known"]
    choices = _("Choose from: {choices}.").format(choices=", ".join(known)) if known else ""
    problem = _(pattern).format(word=quoted(word))
    return Worded(f"{problem} {did_you_mean(word, known, choices)}".rstrip())


def _ambiguous(details: Mapping[str, Any]) -> Worded:
    text = _('"{word}" could be {choices}. Type more of it.')
    return Worded(text.format(word=quoted(details["word"]), choices=any_of(details["choices"])))


def _with_typed_name(pattern: str, details: Mapping[str, Any]) -> Worded:
    """A name that somebody typed can have any length, so the sentence repeats only its start."""
    return Worded(_(pattern).format(name=quoted(details["name"])))


def _quit_stops_game(details: Mapping[str, Any]) -> Worded:
    return Worded(details["warning"](), Advice("quit", _('Type "quit" again to leave.')))


def _bad_request(details: Mapping[str, Any]) -> Worded:
    text = _("The request cannot be read: {cause}.")
    return Worded(text.format(cause=clean(details["cause"][:200])))


SCREEN: Wordings = {
    ScreenError.UNKNOWN_COMMAND: _unknown_command,
    ScreenError.UNKNOWN_PLAYER: partial(_with_choices, N_('Nobody here is called "{word}".')),
    ScreenError.UNKNOWN_CHOICE: partial(_with_choices, N_('"{word}" is not a choice here.')),
    ScreenError.AMBIGUOUS: _ambiguous,
    ScreenError.EXTRA_WORD: N_('"{word}" is one word too many.'),
    ScreenError.MISSING_WORD: N_('Something is missing. Type it as in "{example}".'),
    ScreenError.SHARED_SCREEN: N_("People share this screen, so no goal can stay in view."),
    ScreenError.BAD_JSON: N_("That line is not valid JSON. Send one whole move a line."),
    ScreenError.BAD_CELL: N_('"{word}" is not a cell. A cell is a column and a row, as in "p49".'),
    ScreenError.BAD_NUMBER: N_('"{text}" is not a number from 0 to {most}.'),
    ScreenError.BAD_WHOLE_NUMBER: N_('"{text}" is not a whole number from {least} to {most}.'),
    ScreenError.BAD_NAME: N_("A name needs at least one visible character."),
    ScreenError.NAME_TOO_LONG: N_(
        "That name is too long. It can have 96 plain letters, or 48 accented or Cyrillic ones."
    ),
    ScreenError.UNFINISHED_MOVE: lambda details: _MISSING[details["missing"]],
    ScreenError.EMPTY_HAND: N_("Your hand is empty."),
    ScreenError.NO_SUCH_CARD: N_("You have no card {number}. Your last is card {last}."),
    ScreenError.ONLY_AS_WILD: N_('You hold no {card}, but "wild {words}" plays your wild as one.'),
    ScreenError.NO_CARD_NAMED: N_('Name a card by its number, as in "moves 1".'),
    ScreenError.NO_LEGAL_PLAY: N_("This card has no legal play now."),
    ScreenError.NOTHING_TO_TURN: N_("Choose a card first, then turn it."),
    ScreenError.SAME_WHEN_TURNED: N_("This card is the same either way round."),
    ScreenError.FITS_ONE_WAY: N_("Here it fits only this way round."),
    ScreenError.OPERATOR_ONLY: N_("Only the person at the laptop can do that."),
    ScreenError.ONLY_WITH_SEAT: N_(
        'Only a laptop that plays can invite. Start with "{program} play".'
    ),
    ScreenError.NOT_TAKEABLE: N_("A bot's seat on this laptop goes to the next in the queue."),
    ScreenError.TOO_MANY_BREAKS: N_(
        "A guest can call only {most} breaks in a game. Ask the person at the laptop."
    ),
    ScreenError.LAPTOP_TROUBLE: N_("The laptop cannot do that now. Its own screen says why."),
    ScreenError.NOT_YOUR_SEAT: N_("That seat is not yours."),
    ScreenError.NAME_TAKEN: partial(
        _with_typed_name, N_('Someone here is called "{name}" already.')
    ),
    ScreenError.BOT_PLAYS_SEAT: N_("A bot plays your seat. Start without --auto to play yourself."),
    ScreenError.PASS_THE_LAPTOP: N_("Pass the laptop to {player}, then press Enter."),
    ScreenError.CARDS_COVERED: N_("The cards are covered until the next turn at this laptop."),
    ScreenError.QUIT_STOPS_GAME: _quit_stops_game,
    ScreenError.OTHERS_PLAY_HERE: N_(
        'Other people play on this laptop. "quit" ends the program for them too.'
    ),
    ScreenError.SEAT_STAYS_HERE: Advised(
        N_("Your seat cannot move to another laptop while other people use this one."),
        N_('With "leave" alone, a bot plays on for you.'),
        "leave",
    ),
    ScreenError.LEAVE_STOPS_GUESTS: Advised(
        N_("No other laptop can take your guests, so the game will stop for {players}."),
        N_('Type "leave" again to go.'),
        "leave",
    ),
    ScreenError.LEAVE_SHUTS_OUT: Advised(
        N_("After that, {players} could never come back to this game."),
        N_('Type "leave" again to go.'),
        "leave",
    ),
    ScreenError.WHO_LEAVES: Advised(
        N_("A bot would play on for {player}."),
        N_('Type it again to agree, or "leave NAME" for another person at this laptop.'),
        "leave",
    ),
    ScreenError.WHO_RESIGNS: Advised(
        N_("{player} would be out of this game."),
        N_('Type it again to agree, or "resign NAME" for another person at this laptop.'),
        "resign",
    ),
    ScreenError.NO_OWN_BOT: N_("This laptop has brought no bot."),
    ScreenError.NO_OTHER_TABLE: N_("No other open table is in sight."),
    ScreenError.NO_FINISHED_GAME: N_("That can be done once a game has ended."),
    ScreenError.NO_OPEN_GAME: N_("That can be done once a game has ended with its cards open."),
    ScreenError.NOT_EXPORTED: lambda details: Worded(details["reason"]),
    ScreenError.NO_ZOOM: Advised(
        N_("Only the full screen zooms."), N_('Type "table" to list the cards.'), "table"
    ),
    ScreenError.NO_MARKED_TURN: N_("No turn is marked: no move gave much away."),
    ScreenError.NO_SUCH_TURN: N_('"{word}" is not a turn of that game, which had {last}.'),
    ScreenError.NOTHING_TO_RETRY: N_('No move gave much away. Name any turn, as in "retry 1".'),
    ScreenError.NOT_YOUR_GAME: N_("This laptop has no such game of yours."),
    ScreenError.GAME_IS_ON: N_("A game is on. Try that move again when it is over."),
    ScreenError.NO_SUCH_GUEST: partial(
        _with_typed_name, N_('No guest of this laptop is called "{name}".')
    ),
    ScreenError.NOBODY_ASKS: partial(
        _with_typed_name,
        N_('No device asks to be "{name}". Open the link on it, and type that name.'),
    ),
    ScreenError.TWO_ASK: partial(
        _with_typed_name,
        N_('More than one device asked to be "{name}". Have the right one ask again.'),
    ),
    ScreenError.NOT_OWN_ADDRESS: N_(
        "The invitation cannot hold {address}. Choose from: {choices}."
    ),
    ScreenError.CANNOT_INVITE: N_(
        "Cannot offer seats on port {port}: {reason}. Choose another with --web PORT."
    ),
    ScreenError.NO_LIBRARY: N_(
        "This copy was built without TweetNaCl.js, which seals the cards of a browser. Install it "
        "again while you are connected to the internet."
    ),
    ScreenError.LINK_LOCAL: N_(
        "This laptop has only a link-local IPv6 address, which browsers cannot open. To "
        "invite phones, join a router's Wi-Fi or a hotspot."
    ),
    ScreenError.NO_NETWORK: N_('No phone can reach this laptop. "{program} doctor" tells why.'),
    ScreenError.NOT_IN_TUTORIAL: N_("That command is for a real game."),
    ScreenError.LESSON_HAS_NO_HINT: N_('Type "{line}" and press Enter.'),
    ScreenError.NOT_THE_LESSON: N_('That is legal, but this lesson asks for "{line}".'),
}

PAGE: Wordings = {
    PageError.BAD_REQUEST: _bad_request,
    PageError.BAD_HELLO: N_("This page does not fit the program. Reload it."),
    PageError.STALE_TURN: N_("That turn is over."),
    PageError.NOT_INVITED: N_(
        "This table admits nobody new. Ask the person at the laptop to invite you."
    ),
    PageError.REMOVED: N_("The person at the laptop has removed you from the table."),
    PageError.REPLACED: N_("Your place has gone to another device."),
    PageError.CLOSED: N_(
        "The laptop has left the table. This page comes back when the laptop does."
    ),
    PageError.TOO_FAST: N_("Too many requests. Wait a moment."),
    PageError.TOO_MANY: N_("This table is open in too many tabs. Tap to use this one."),
    PageError.NOT_A_GUEST: N_("Only a guest's own page can do that."),
}
