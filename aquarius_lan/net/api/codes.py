"""Why the peer refuses a command, stops, or has something to tell. The UI words these."""

from enum import StrEnum, auto


class CommandError(StrEnum):
    """A command that changed nothing. Comments name the details."""

    NOT_IN_LOBBY = auto()
    NO_GAME = auto()
    GAME_OVER = auto()
    ONLY_WATCHING = auto()
    TOO_FEW_SEATS = auto()
    TOO_MANY_SEATS = auto()  # most
    TOO_MANY_PEOPLE = auto()  # most (at one laptop)
    TABLE_FULL = auto()
    SITTING_OUT = auto()
    BAD_NAME = auto()
    NOT_YOUR_TURN = auto()  # player (whose turn it is; None while nobody's)
    CARDS_NOT_OPEN = auto()
    MOVE_PENDING = auto()
    GAME_PAUSED = auto()  # player (who called the break)
    NOT_PAUSED = auto()
    NO_SUCH_PLAYER = auto()  # player
    OWN_SEAT = auto()  # player
    NOBODY_AWAY = auto()
    ALREADY_SKIPPED = auto()  # player
    NOT_EXPELLED = auto()  # player
    EMPTY_CHAT = auto()
    CHAT_TOO_LONG = auto()  # most (characters)
    CHAT_TOO_FAST = auto()
    HAS_RESIGNED = auto()  # player
    NO_SUCH_WATCHER = auto()  # player
    LEAVING = auto()  # a `Leave` is under way
    NOBODY_TO_NUDGE = auto()
    NUDGE_TOO_SOON = auto()  # seconds (until the next one)


class TableError(StrEnum):
    """Why this peer cannot sit at the table."""

    WRONG_PASSWORD = auto()  # table
    NEEDS_PASSWORD = auto()  # table
    HAS_NO_PASSWORD = auto()  # table
    NEEDS_NEWER_PROGRAM = auto()  # table
    NEEDS_OLDER_PROGRAM = auto()  # table
    REMOVED = auto()  # table
    SAVE_DAMAGED = auto()  # game (hex)


class NoticeCode(StrEnum):
    """News that is neither a move nor an error."""

    OTHER_VERSION = auto()  # newer (bool): a laptop with another version tried this table
    READY_CLEARED = auto()
    KEY_IN_USE = auto()  # player: another laptop here has brought their lasting key
    PLAYER_REMOVED = auto()  # player, by
    WANTS_REMOVE = auto()  # player, target, votes, needed
    KEEPS_CHANGING = auto()  # player (whose changes clear the others' ready again and again)
    HEARD_DIFFERENTLY = auto()  # player, players (whom it hears otherwise than we; may be empty)
    ODD_DECK = auto()  # rules (a name): another laptop proposes it with a deck that we do not know
    SETUP_FAILED = auto()  # players (who held it up or left; may be empty)
    BAD_DEAL = auto()  # player (who dealt this peer a wrong key share)
    OLD_GAME_SHELVED = auto()  # game (hex): its players are not here, but others are
    STANDS_STILL = auto()  # minutes: the game that we queued behind has had no play for so long
    ENDED_MEANWHILE = auto()  # game (hex), players: its winners, by another laptop's record
    NIGHT_WON = auto()  # players
    SKIPPED = auto()  # player
    EXPELLED = auto()  # player
    LEFT = auto()  # player
    RESTS = auto()  # player (a seat that this laptop itself has set aside)
    RESIGNED = auto()  # player
    NOT_LEFT = auto()  # refusal: a `Leave` or `HandSeat` was taken, and then could not be done
    TIME_SHORT = auto()  # player, seconds
    WANTS_SKIP = auto()  # player, target, votes, needed
    WANTS_ADMIT = auto()  # player, target, votes, needed
    WANTS_ABANDON = auto()  # player, votes, needed
    TOOK_HINT = auto()  # player
    CHANGED_DEVICE = auto()  # player
    PLAYS_AUTO = auto()  # player
    WATCHER_CAME = auto()  # player
    MOVE_DROPPED = auto()  # the turn went by before the move was committed
    SPLIT = auto()  # the laptops have different histories, and none has enough behind it
    HALTED = auto()  # evidence of cheating or a fork; the verdict follows
