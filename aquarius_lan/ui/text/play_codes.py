"""A sentence for each code of the engine, the bots and the network. `codes` fills in the fields.

A code with several sentences has a function that picks one by its details.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from aquarius_lan.bots.advice import Reason
from aquarius_lan.engine.refusal import MoveError
from aquarius_lan.net.api.codes import CommandError, NoticeCode, TableError
from aquarius_lan.net.api.events import Withdrawal
from aquarius_lan.ui.i18n import N_
from aquarius_lan.ui.text.wording import Advised, Wordings, either

_GAME_OVER = N_("The game is over.")
_ONLY_WATCHING = N_("You are watching this game, so you cannot do that.")
_CARDS_NOT_OPEN = N_("Your cards are still being opened. Try again in a moment.")
_NOT_NOW = N_("It is nobody's turn just now. Try again in a moment.")

RULE: Wordings = {
    MoveError.NOT_AN_OBJECT: N_('A move in JSON is an object, such as {{"do": "pass"}}.'),
    MoveError.UNKNOWN_MOVE: N_('There is no move "{do}". Choose from: {known}.'),
    MoveError.MISSING_FIELD: N_('This move needs the field "{field}".'),
    MoveError.EXTRA_FIELD: N_('This move has no field "{field}".'),
    MoveError.BAD_FIELD: N_('The field "{field}" cannot be {value}.'),
    MoveError.UNKNOWN_PLAYER: N_('Nobody here is called "{name}". The players are {players}.'),
    MoveError.GAME_OVER: _GAME_OVER,
    MoveError.NOT_YOUR_TURN: N_("It is not your turn: {seat} is to play."),
    MoveError.NOT_NOW: _NOT_NOW,
    MoveError.NO_SEAT: _ONLY_WATCHING,
    MoveError.CARDS_SEALED: _CARDS_NOT_OPEN,
    MoveError.NOT_IN_HAND: N_("There is no {card} card in your hand."),
    MoveError.WRONG_CARD: N_("That move takes {needed}, not {card}."),
    MoveError.WILD_IS_NO_ACTION: N_("In these rules the wild is an element card, never an action."),
    MoveError.ACTION_NOT_IN_RULES: N_("These rules have no {action}."),
    MoveError.CELL_TAKEN: N_("There is a card at {at} already."),
    MoveError.CELL_EMPTY: N_("There is no card at {at}."),
    MoveError.NO_NEIGHBOUR: N_("No card lies next to {at}. Corners do not count."),
    MoveError.NO_MATCH: either(
        "fits_turned",
        N_("That card fits {at} only the other way round."),
        N_("Nothing at {at} touches {elements}."),
    ),
    MoveError.FIRST_CELL: N_("The table is empty, so the card goes at {at}."),
    MoveError.OTHER_CARD_THERE: N_("The card at {at} is {found}, not {card}."),
    MoveError.NOT_MOVED: N_("That would leave the card at {at} just as it is."),
    MoveError.ONLY_CARD: N_("The only card on the table can only be turned where it lies."),
    MoveError.TRADE_WITH_SELF: N_("You cannot trade with yourself."),
    MoveError.NO_SUCH_SEAT: N_("Nobody sits in that seat."),
    MoveError.NO_SUCH_SPARE: either(
        "spares",
        N_("There is no spare {spare}. The last one is spare {spares}."),
        N_("With five players there is no spare goal."),
    ),
    MoveError.MUST_PLAY: N_("You cannot pass, because you can play {card}."),
    MoveError.NO_CHAIN: N_("The longest chain of {element} is {length}, and a win takes {needed}."),
    MoveError.BAD_CARD: N_("This game has no card {card}."),
    MoveError.BAD_SLOTS: N_("A shuffle did not give back the right cards."),
    MoveError.BAD_SEAT_COUNT: N_("A game takes {least} to {most} players, not {seats}."),
    MoveError.BAD_RULES: N_('The field "{field}" of these rules is unusable.'),
    MoveError.BAD_CHAIN: N_("The chain that wins can be from {least} to {most} long."),
}

REASON: Wordings = {
    Reason.ONLY_MOVE: N_("Nothing else is legal."),
    Reason.WINS: N_("It wins, with {element} at {length}."),
    Reason.NEW_GOAL: N_("Your chain is at {length}, and another goal is likely to do better."),
    Reason.BREAKS: N_("It cuts {element}, maybe a rival's goal, from {before} to {after}."),
    Reason.GROWS: N_("It grows your {element} from {before} to {after}."),
    Reason.BONUS: N_("It earns a bonus (+{cards}), and more cards give you more choice."),
    Reason.NEW_HAND: N_("It gets you a new hand, of {cards}."),
    Reason.TAKES_CARD: N_("You can play {card} again where it helps you more."),
    Reason.BLOCKS: N_("It blocks {element}, maybe a rival's goal, at {length}."),
    Reason.WAITS: N_("It gives little away, and keeps your better cards for later."),
}

REFUSED: Wordings = {
    CommandError.NOT_IN_LOBBY: N_("That can be done only between games."),
    CommandError.NO_GAME: N_("The game has not started yet."),
    CommandError.GAME_OVER: _GAME_OVER,
    CommandError.ONLY_WATCHING: _ONLY_WATCHING,
    CommandError.TOO_FEW_SEATS: Advised(
        N_("A game takes two players."), N_('Wait for a friend, or type "bot add".'), "bot", "add"
    ),
    CommandError.TOO_MANY_SEATS: N_("A table has no more than {most} seats."),
    CommandError.TOO_MANY_PEOPLE: N_("One laptop can bring at most {most} players."),
    CommandError.TABLE_FULL: N_("The table is full. You are in the queue for a seat."),
    CommandError.SITTING_OUT: Advised(
        N_("You are sitting out."), N_('To play, type "sit in".'), "sit", "in"
    ),
    CommandError.BAD_NAME: N_("A name needs at least one visible character."),
    CommandError.NOT_YOUR_TURN: either(
        "player", N_("It is not your turn: {player} is to play."), _NOT_NOW
    ),
    CommandError.CARDS_NOT_OPEN: _CARDS_NOT_OPEN,
    CommandError.MOVE_PENDING: N_("Your last move is still on its way to the others."),
    CommandError.GAME_PAUSED: Advised(
        N_("{player} has paused the game."), N_('Type "resume" to go on.'), "resume"
    ),
    CommandError.GAME_WAITS: N_("Too few are left to play on. Waiting for {players}."),
    CommandError.WOULD_WAIT: Advised(
        N_("Too few would be left without {players}, so the game waits."),
        N_('"abandon" gives the game up.'),
        "abandon",
    ),
    CommandError.HINTS_OFF: N_("Hints are off at this table."),
    CommandError.NOT_PAUSED: N_("Nobody has paused the game."),
    CommandError.NO_SUCH_PLAYER: N_('Nobody here is called "{player}".'),
    CommandError.OWN_SEAT: N_("{player} sits at this laptop."),
    CommandError.NOBODY_AWAY: Advised(
        N_("Nobody is away."), N_('To vote out someone who stalls, type "skip NAME".'), "skip"
    ),
    CommandError.ALREADY_SKIPPED: N_("{player} is being skipped already."),
    CommandError.NOT_EXPELLED: N_("{player} has not been voted out."),
    CommandError.EMPTY_CHAT: N_('Type your message after "say".'),
    CommandError.CHAT_TOO_LONG: N_("That message is too long. The limit in characters is {most}."),
    CommandError.CHAT_TOO_FAST: N_("That is too many messages at once. Wait a moment."),
    CommandError.NO_VOTE: N_("This laptop got its seat during the game, and has no vote in it."),
    CommandError.TWO_LAPTOPS: N_(
        "This table has only two laptops, so there is no majority without that of {players}. "
        "No seat can move until it is back."
    ),
    CommandError.TOO_FEW_VOTERS: N_("Too few laptops are here to move a seat. Missing: {players}."),
    CommandError.HELD_ANOTHER: N_("You have had another seat in this game, and know its cards."),
    CommandError.SEAT_ASKED_FOR: N_(
        "Somebody else at this laptop has just asked for the seat of {player}."
    ),
    CommandError.NO_SUCH_REQUEST: N_('No request for a seat goes by "{name}".'),
    CommandError.SEVERAL_ASK: Advised(
        N_('More than one request goes by "{name}".'),
        N_('Type "give" and the code that is on the right person\'s screen.'),
        "give",
    ),
    CommandError.NOBODY_CLAIMS: N_('No one player has asked for the games of "{player}".'),
    CommandError.OWN_CLAIM: N_("Somebody else who has played with you must agree to that."),
    CommandError.NOT_PLAYED_WITH: N_('You have played with no other "{player}" at this table.'),
    CommandError.BOTH_SEATED: N_("Those games belong to {player}, who has a seat too."),
    CommandError.KEY_MUST_SIGN: Advised(
        N_("{player} has run a laptop here, so that key must sign for itself."),
        N_('On that laptop, sit out and then type "give {name}".'),
        "give",
        "{name}",
    ),
    CommandError.TWO_PEOPLE: N_("{name} is somebody else, because both have played in one game."),
    CommandError.NO_LASTING_KEY: N_("{player} plays with a key for tonight only."),
    CommandError.HAS_RESIGNED: N_("{player} has resigned."),
    CommandError.NO_SUCH_WATCHER: N_(
        'Nobody called "{player}" is watching from a laptop of their own.'
    ),
    CommandError.NO_CARRIER: N_("No other laptop can take your guests."),
    CommandError.LEAVING: N_("Your place is being handed on. Wait a moment."),
    CommandError.NOBODY_TO_NUDGE: N_("The game is not waiting for another person's move."),
    CommandError.NUDGE_TOO_SOON: N_("It has just rung. You can nudge again in {seconds} s."),
}

FATAL: Wordings = {
    TableError.WRONG_PASSWORD: N_(
        'Wrong password for the table "{table}". Check it, and try again.'
    ),
    TableError.NEEDS_PASSWORD: N_(
        'The table "{table}" is private. Add --password to be asked for its password, '
        "or set AQUARIUS_PASSWORD."
    ),
    TableError.HAS_NO_PASSWORD: N_(
        'The table "{table}" has no password. Leave out --password and AQUARIUS_PASSWORD, '
        "or choose another --table."
    ),
    TableError.NEEDS_NEWER_PROGRAM: N_(
        "This table needs a newer aquarius-lan. Install the version that your friends have."
    ),
    TableError.NEEDS_OLDER_PROGRAM: N_(
        "This table runs an older aquarius-lan. Pass your version on to your friends."
    ),
    TableError.REMOVED: N_('The players removed you from "{table}". Choose another with --table.'),
    TableError.SAVE_DAMAGED: N_("The saved game {game} is damaged. Start another with --new."),
}


_WITHDRAWN = {
    Withdrawal.REPLACED: N_("The move of {player} is taken back, because they made another."),
    Withdrawal.TURN_OVER: N_("The move of {player} is taken back, because their turn ended first."),
    Withdrawal.SEAT_CHANGED: N_(
        "The move of {player} is taken back, because their seat changed hands first."
    ),
    Withdrawal.GAME_OVER: N_("The move of {player} is taken back, because the game stopped first."),
    Withdrawal.LOST: N_(
        "The move of {player} is taken back, because the other laptops did not confirm it."
    ),
}


def _withdrawn(details: Mapping[str, Any]) -> str:
    return _WITHDRAWN.get(details.get("cause", ""), _WITHDRAWN[Withdrawal.LOST])


def _seat_asked(details: Mapping[str, Any]) -> str | Advised:
    if not details.get("needed"):
        asks, agree = (
            N_("{player} asks to take over from {name}."),
            N_('To agree, type "give {name}".'),
        )
        if details.get("player") == details.get("name"):
            asks = N_("{player} asks to play again.")
        return Advised(asks, agree, "give", "{name}")
    if details.get("returns"):
        asks = N_(
            "{name} asks to play on from another device, with the code {digits}. "
            "The laptop of {laptop} would see those cards."
        )
    else:
        asks = N_(
            "{player} asks to take over from {name}, with the code {digits}. "
            "The laptop of {laptop} would see those cards."
        )
    agree = N_('If the screen of {player} shows that code, type "give {name}".')
    return Advised(asks, agree, "give", "{name}") if details.get("voter") else asks


TOLD: Wordings = {
    NoticeCode.OTHER_VERSION: either(
        "newer",
        N_("Someone with a newer aquarius-lan tried to join. To play with them, update yours."),
        N_("Someone with an older aquarius-lan tried to join. They must update it to play here."),
    ),
    NoticeCode.READY_CLEARED: N_("The players or the rules have changed, so say ready again."),
    NoticeCode.KEY_IN_USE: N_(
        "Another laptop here has the same key as {player}, so these games count for a new player."
    ),
    NoticeCode.GUESTS_MOVED: N_("The laptop of {name} now holds the cards of {players}."),
    NoticeCode.PLAYER_REMOVED: N_("{by} removed {player} from the table."),
    NoticeCode.WANTS_REMOVE: Advised(
        N_("{player} wants to remove {target} ({votes} of {needed})."),
        N_('Agree with "remove {target}".'),
        "remove",
        "{target}",
    ),
    NoticeCode.KEEPS_CHANGING: Advised(
        N_("{player} keeps changing things, which clears ready."),
        N_('To end it, type "remove {player}".'),
        "remove",
        "{player}",
    ),
    NoticeCode.HEARD_DIFFERENTLY: either(
        "players",
        Advised(
            N_("The game cannot start: {player} says that {players} told them something else."),
            N_('If it lasts, "remove" the one that you do not trust.'),
            "remove",
        ),
        N_("The game cannot start: {player} sees other players or rules than you do."),
    ),
    NoticeCode.ODD_DECK: Advised(
        N_('The rules "{rules}" come with a deck that this program does not know.'),
        N_('Type "rules" and a name to get a usual one.'),
        "rules",
    ),
    NoticeCode.SETUP_FAILED: either(
        "players",
        N_("The deal could not finish without {players}. Back to the lobby."),
        N_("The deal could not finish. Back to the lobby."),
    ),
    NoticeCode.BAD_DEAL: N_("{player} sent a wrong part of the deck's key."),
    NoticeCode.OLD_GAME_SHELVED: N_(
        "The players of your unfinished game {game} are not here, so it is kept for later."
    ),
    NoticeCode.STANDS_STILL: N_(
        "Nobody has played for {minutes} min, so the table is free for another game."
    ),
    NoticeCode.ENDED_MEANWHILE: lambda details: (
        N_("Your game {game} has ended meanwhile. Won by: {players}.")
        if details.get("players")
        else N_("Your game {game} has ended meanwhile, with no winner.")
    ),
    NoticeCode.NIGHT_DISPUTED: N_(
        "The laptops do not agree on tonight's games, so the score starts again."
    ),
    NoticeCode.PAST_UNCHECKED: N_(
        "The next game waits, because this laptop cannot confirm the earlier games that another "
        "one names. To start afresh, all use another --table name."
    ),
    NoticeCode.GAME_CONFIRMED: N_(
        "Game {game} ({players}) is now VERIFIED: every laptop has confirmed it."
    ),
    NoticeCode.GAME_CONVICTED: N_(
        'Game {game} is now CHEAT. Caught cheating: {players}. The command "verify {game}" '
        "shows the proof."
    ),
    NoticeCode.NIGHT_WON: lambda details: (
        N_("{players} win the night together!")
        if len(details.get("players", ())) > 1
        else N_("{players} wins the night!")
    ),
    NoticeCode.SKIPPED: N_("The game goes on without {player}, who can come back at any time."),
    NoticeCode.EXPELLED: Advised(
        N_("{player} was voted out."),
        N_('"admit {player}" votes to let them back.'),
        "admit",
        "{player}",
    ),
    NoticeCode.LEFT: N_("{player} has left."),
    NoticeCode.RESTS: Advised(
        N_("The game goes on without {player}."),
        N_('At this laptop, "admit {player}" brings them back.'),
        "admit",
        "{player}",
    ),
    NoticeCode.RESIGNED: N_("{player} has resigned."),
    NoticeCode.NOT_LEFT: N_("Your seat was not handed on. {refusal}"),
    NoticeCode.TIME_SHORT: N_("{player} has {seconds} s left."),
    NoticeCode.WANTS_SKIP: Advised(
        N_("{player} wants to skip {target} ({votes} of {needed})."),
        N_('Agree with "skip {target}".'),
        "skip",
        "{target}",
    ),
    NoticeCode.WANTS_ADMIT: Advised(
        N_("{player} wants to let {target} back ({votes} of {needed})."),
        N_('Agree with "admit {target}".'),
        "admit",
        "{target}",
    ),
    NoticeCode.WANTS_ABANDON: Advised(
        N_("{player} wants to end the game ({votes} of {needed})."),
        N_('Agree with "abandon".'),
        "abandon",
    ),
    NoticeCode.WANTS_CLOCK: either(
        "seconds",
        Advised(
            N_("{player} wants {seconds} s for a turn ({votes} of {needed})."),
            N_('Agree with "clock {seconds}".'),
            "clock",
            "{seconds}",
        ),
        Advised(
            N_("{player} wants to turn the clock off ({votes} of {needed})."),
            N_('Agree with "clock off".'),
            "clock",
            "off",
        ),
    ),
    NoticeCode.CLOCK_CHANGED: either(
        "seconds", N_("From now on, a turn may take {seconds} s."), N_("The clock is off.")
    ),
    NoticeCode.SEAT_ASKED: _seat_asked,
    NoticeCode.WANTS_GIVE: either(
        "laptop",
        N_("Giving the seat of {name}: {votes} of {needed}. The laptop of {laptop} must agree."),
        N_("Giving the seat of {name}: {votes} of {needed}."),
    ),
    NoticeCode.REQUEST_ENDED: either(
        "back",
        N_("{name} is back, so the request for that seat is cancelled."),
        N_("The request for the seat of {name} has lapsed."),
    ),
    NoticeCode.SEAT_MOVED_AWAY: N_(
        "The seat of {player} has moved to the laptop of {laptop}, and is no longer played here."
    ),
    NoticeCode.CLAIMS: Advised(
        N_("{player} says that they have played here before, as {name}."),
        N_('If you know that to be so, type "give {player}".'),
        "give",
        "{player}",
    ),
    NoticeCode.VOUCHED: N_(
        "{by} vouches for {player}, whose earlier games count from the next one."
    ),
    NoticeCode.KEYS_JOINED: N_("{player} and {name} are one person, from the next game on."),
    NoticeCode.TOOK_HINT: N_("{player} took a hint."),
    NoticeCode.CHANGED_DEVICE: N_("{player} plays on another device from now on."),
    NoticeCode.PLAYS_AUTO: N_("A bot plays for {player}."),
    NoticeCode.WATCHER_CAME: N_("{player} is watching."),
    NoticeCode.MOVE_DROPPED: N_("Your move came too late, and was not played."),
    NoticeCode.MOVE_WITHDRAWN: _withdrawn,
    NoticeCode.SPLIT: N_(
        "The laptops disagree about what was played, so the game ends without a result."
    ),
    NoticeCode.HALTED: N_(
        "The game has stopped, because something is wrong with it. Checking what."
    ),
}
