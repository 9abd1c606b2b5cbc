"""The front ends' own refusals. A function's name is the code, and its parameters the details.

Calling one gives a `Rejected` to raise. Its body runs only when someone reads the sentence, in
that reader's language. `--json` prints the code, so renaming a function breaks a promise.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from enum import StrEnum, auto

from aquarius_lan.ui.errors import Failure, did_you_mean, refusal
from aquarius_lan.ui.i18n import N_, _
from aquarius_lan.ui.text.cards import card_name
from aquarius_lan.ui.text.phrases import all_of, any_of, quoted

# A line that cannot be read.


@refusal
def unknown_command(*, word: str, known: Sequence[str]) -> str:
    problem = _('There is no command "{word}".').format(word=quoted(word))
    advice = did_you_mean(word, known, _('Type "help" to see them all.'))
    return f"{problem} {advice}"


@refusal
def unknown_player(*, word: str, known: Sequence[str]) -> str:
    return _with_choices(_('Nobody here is called "{word}".'), word, known)


@refusal
def unknown_choice(*, word: str, known: Sequence[str]) -> str:
    return _with_choices(_('"{word}" is not a choice here.'), word, known)


def _with_choices(problem: str, word: str, known: Sequence[str]) -> str:
    advice = _("Choose from: {choices}.").format(choices=", ".join(known)) if known else ""
    return f"{problem.format(word=quoted(word))} {did_you_mean(word, known, advice)}".rstrip()


@refusal
def ambiguous(*, word: str, choices: Sequence[str]) -> str:
    return _('"{word}" could be {choices}. Type more of it.').format(
        word=quoted(word), choices=any_of(choices)
    )


@refusal
def extra_word(*, word: str) -> str:
    return _('"{word}" is one word too many.').format(word=quoted(word))


@refusal
def missing_word(*, example: str) -> str:
    return _('Something is missing. Type it as in "{example}".').format(example=example)


@refusal
def bad_json() -> str:
    return _("That line is not valid JSON. Send one whole move a line.")


@refusal
def bad_cell(*, word: str) -> str:
    return _('"{word}" is not a cell. A cell is a column and a row, as in "p49".').format(
        word=quoted(word)
    )


@refusal
def bad_number(*, text: str, most: int) -> str:
    return _('"{text}" is not a number from 0 to {most}.').format(text=text, most=most)


@refusal
def bad_whole_number(*, text: str, least: int, most: int) -> str:
    return _('"{text}" is not a whole number from {least} to {most}.').format(
        text=text, least=least, most=most
    )


@refusal
def bad_name() -> str:
    return _("A name needs at least one visible character.")


# A move that is being put together.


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


@refusal
def unfinished_move(*, missing: Missing, choices: Sequence[str] = ()) -> str:
    return _(_MISSING[missing]).format(choices=", ".join(choices))


@refusal
def empty_hand() -> str:
    return _("Your hand is empty.")


@refusal
def no_such_card(*, number: int, last: int) -> str:
    return _("You have no card {number}. Your last is card {last}.").format(
        number=number, last=last
    )


@refusal
def only_as_wild(*, card: str, words: str) -> str:
    return _('You hold no {card}, but "wild {words}" plays your wild as one.').format(
        card=card_name(card), words=words
    )


@refusal
def no_card_named() -> str:
    return _('Name a card by its number, as in "moves 1".')


@refusal
def no_legal_play() -> str:
    return _("This card has no legal play now.")


@refusal
def nothing_to_turn() -> str:
    return _("Choose a card first, then turn it.")


@refusal
def same_when_turned() -> str:
    return _("This card is the same either way round.")


@refusal
def fits_one_way() -> str:
    return _("Here it fits only this way round.")


# Not by this person, or not now.


@refusal
def operator_only() -> str:
    return _("Only the person at the laptop can do that.")


@refusal
def only_with_seat() -> str:
    return _('Only a laptop that plays can invite. Start with "aquarius-lan play".')


@refusal
def not_takeable() -> str:
    return _("Only a seat that a bot plays on this laptop can be taken, by the next in the queue.")


@refusal
def too_many_breaks(*, most: int) -> str:
    text = _("A guest can call only {most} breaks in a game. Ask the person at the laptop.")
    return text.format(most=most)


@refusal
def laptop_trouble() -> str:
    return _("The laptop cannot do that now. Its own screen says why.")


@refusal
def not_your_seat() -> str:
    return _("That seat is not yours.")


@refusal
def name_taken(*, name: str) -> str:
    return _('Someone here is called "{name}" already.').format(name=quoted(name))


@refusal
def bot_plays_seat() -> str:
    return _("A bot plays your seat. Start without --auto to play yourself.")


@refusal
def pass_the_laptop(*, player: str) -> str:
    return _("Pass the laptop to {player}, then press Enter.").format(player=player)


@refusal
def cards_covered() -> str:
    return _("The cards are covered until the next turn at this laptop.")


@refusal
def quit_stops_game(*, warning: Callable[[], str]) -> str:
    return warning() + " " + _('Type "quit" again to leave.')


@refusal
def others_play_here() -> str:
    return _('Other people play on this laptop. "quit" ends the program for them too.')


@refusal
def seat_stays_here() -> str:
    return _(
        "Your seat cannot move to another laptop while other people use this one. "
        'With "leave" alone, a bot plays on for you.'
    )


@refusal
def leave_shuts_out(*, players: Sequence[str]) -> str:
    return _(
        'After that, {players} could never come back to this game. Type "leave" again to go.'
    ).format(players=all_of(players))


@refusal
def who_leaves(*, player: str) -> str:
    return _(
        'A bot would play on for {player}. Type it again to agree, or "leave NAME" for another '
        "person at this laptop."
    ).format(player=player)


@refusal
def who_resigns(*, player: str) -> str:
    return _(
        '{player} would be out of this game. Type it again to agree, or "resign NAME" for another '
        "person at this laptop."
    ).format(player=player)


@refusal
def no_own_bot() -> str:
    return _("This laptop has brought no bot.")


@refusal
def no_finished_game() -> str:
    return _("That can be done once a game has ended.")


@refusal
def no_open_game() -> str:
    return _("That can be done once a game has ended with its cards open.")


@refusal
def not_exported(*, failure: Failure) -> str:
    return str(failure)


@refusal
def no_zoom() -> str:
    return _('Only the full screen zooms. Type "table" to list the cards.')


@refusal
def no_marked_turn() -> str:
    return _("No turn is marked: nobody missed a win or gave one away.")


# Inviting browsers.


@refusal
def no_such_guest(*, name: str) -> str:
    return _('No guest of this laptop is called "{name}".').format(name=quoted(name))


@refusal
def nobody_asks(*, name: str) -> str:
    return _('No device asks to be "{name}". Open the link on it, and type that name.').format(
        name=quoted(name)
    )


@refusal
def two_ask(*, name: str) -> str:
    return _('More than one device asked to be "{name}". Have the right one ask again.').format(
        name=quoted(name)
    )


@refusal
def cannot_invite(*, port: int, reason: str) -> str:
    return _("Cannot offer seats on port {port}: {reason}. Choose another with --web PORT.").format(
        port=port, reason=reason
    )


@refusal
def link_local() -> str:
    return _(
        "This laptop has only a link-local IPv6 address, which browsers cannot open. "
        "To invite phones, join a router's Wi-Fi or a hotspot."
    )


@refusal
def no_network() -> str:
    return _('No phone can reach this laptop. "aquarius-lan doctor" tells why.')


# The tutorial.


@refusal
def not_in_tutorial() -> str:
    return _("That command is for a real game.")


@refusal
def lesson_has_no_hint(*, line: str) -> str:
    return _('Type "{line}" and press Enter.').format(line=line)


@refusal
def not_the_lesson(*, line: str) -> str:
    return _('That is legal, but this lesson asks for "{line}".').format(line=line)
