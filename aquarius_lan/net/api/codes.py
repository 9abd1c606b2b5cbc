"""The codes with which a laptop refuses a command, stops, or tells some news.

The front ends put each code into words. A code may come with details, which its description names
in backquotes.
"""

from enum import StrEnum, auto


class CommandError(StrEnum):
    """Why a command was refused. A refused command has changed nothing."""

    NOT_IN_LOBBY = auto()
    NO_GAME = auto()
    GAME_OVER = auto()
    ONLY_WATCHING = auto()
    TOO_FEW_SEATS = auto()
    TOO_MANY_SEATS = auto()
    """A game has no more than `most` seats."""
    TOO_MANY_PEOPLE = auto()
    """One laptop may bring no more than `most` people and bots."""
    TABLE_FULL = auto()
    SITTING_OUT = auto()
    BAD_NAME = auto()
    NOT_YOUR_TURN = auto()
    """It is the turn of `player`, which is None while it is nobody's turn."""
    CARDS_NOT_OPEN = auto()
    MOVE_PENDING = auto()
    GAME_PAUSED = auto()
    """The game is in a break that `player` called."""
    NOT_PAUSED = auto()
    HINTS_OFF = auto()
    GAME_WAITS = auto()
    """Nobody can move until one of `players` is back."""
    WOULD_WAIT = auto()
    """Without `players`, only one seat would be awake, or only bots."""
    NO_SUCH_PLAYER = auto()
    """Nobody here has the name `player`."""
    OWN_SEAT = auto()
    """The command cannot apply to `player`, who sits at this laptop."""
    NOBODY_AWAY = auto()
    ALREADY_SKIPPED = auto()
    """The game already goes on without `player`."""
    NOT_EXPELLED = auto()
    """`player` cannot be let back, since they were not voted out."""
    EMPTY_CHAT = auto()
    CHAT_TOO_LONG = auto()
    """A line of chat may have no more than `most` characters."""
    CHAT_TOO_FAST = auto()
    HAS_RESIGNED = auto()
    """`player` is out of the game for good."""
    NO_SUCH_WATCHER = auto()
    """No watcher who could take over has the name `player`."""
    NO_CARRIER = auto()
    """No other laptop can take this laptop's guests."""
    LEAVING = auto()
    """This laptop is already carrying out a `Leave`."""
    NOBODY_CLAIMS = auto()
    """No single claim is by `player`, or to that name."""
    OWN_CLAIM = auto()
    NOT_PLAYED_WITH = auto()
    """The laptop's owner has played with no other key that had the name `player`."""
    BOTH_SEATED = auto()
    """The key that is claimed is that of `player`, who has a seat too."""
    KEY_MUST_SIGN = auto()
    """`name` claims the games of `player`, who has run a laptop, and so cannot be vouched for."""
    TWO_PEOPLE = auto()
    """The claimant has sat at one table with `name`."""
    NO_LASTING_KEY = auto()
    """This laptop cannot sign for `player`, who plays with a key for tonight only."""
    NO_VOTE = auto()
    """This laptop was given a seat during the game, and no vote came with it."""
    TWO_LAPTOPS = auto()
    """No seat can move, since the table has two laptops and that of `players` is away."""
    TOO_FEW_VOTERS = auto()
    """No seat can move until some of the laptops of `players` are back."""
    HELD_ANOTHER = auto()
    """Whoever asks for a seat has had another in this game."""
    SEAT_ASKED_FOR = auto()
    """Somebody else at this laptop has just asked for the seat of `player`."""
    NO_SUCH_REQUEST = "nobody_asks"
    """No request for a seat goes by `name`. To a script, a device's request is no different."""
    SEVERAL_ASK = auto()
    """More than one request for a seat goes by `name`."""
    NOBODY_TO_NUDGE = auto()
    NUDGE_TOO_SOON = auto()
    """The next nudge is allowed in `seconds` seconds."""


class TableError(StrEnum):
    """Why this laptop cannot sit at the table. Unless noted, the one detail is the
    `table`'s name.
    """

    WRONG_PASSWORD = auto()
    NEEDS_PASSWORD = auto()
    HAS_NO_PASSWORD = auto()
    NEEDS_NEWER_PROGRAM = auto()
    NEEDS_OLDER_PROGRAM = auto()
    REMOVED = auto()
    SAVE_DAMAGED = auto()
    """The saved files of the game whose hex id is `game` cannot be read."""


class NoticeCode(StrEnum):
    """News that is neither a move nor an error."""

    OTHER_VERSION = auto()
    """A laptop with another protocol tried to join. `newer` says whether its version is the newer.
    """
    READY_CLEARED = auto()
    """The draft has changed, so a person at this laptop must say ready again."""
    KEY_IN_USE = auto()
    """Another laptop here has brought the lasting key of `player`, who gets a spare one."""
    GUESTS_MOVED = auto()
    """The guests `players` have moved to the laptop of `name`, which now holds their cards."""
    CLAIMS = auto()
    """`player` says that they have played here before as `name`, with another key."""
    VOUCHED = auto()
    """`by` has agreed to the claim of `player`."""
    KEYS_JOINED = auto()
    """The key that `player` had as `name` has signed their claim."""
    PLAYER_REMOVED = auto()
    """`player` was sent away from the lobby at the wish of `by`."""
    WANTS_REMOVE = auto()
    """`player` wants to send `target` away, which has `votes` of the `needed` votes."""
    KEEPS_CHANGING = auto()
    """`player` changes the draft again and again, which clears everyone else's ready."""
    HEARD_DIFFERENTLY = auto()
    """`player` hears other bids from `players` than we do. That list may be empty."""
    ODD_DECK = auto()
    """Another laptop proposes the rule set named `rules`, with a deck that we do not know."""
    SETUP_FAILED = auto()
    """The deal failed because `players` held it up or left. That list may be empty."""
    BAD_DEAL = auto()
    """`player` dealt this laptop a wrong share of the deck's key."""
    OLD_GAME_SHELVED = auto()
    """The unfinished `game` (a hex id) is kept for later, as others are here and its players not.
    """
    STANDS_STILL = auto()
    """The game that we queued behind has had no play for `minutes` minutes."""
    ENDED_MEANWHILE = auto()
    """Another laptop's record shows that our `game` (a hex id) is over, and that `players` won."""
    NIGHT_DISPUTED = auto()
    """As many laptops name one last game of tonight as another, so a new night begins."""
    PAST_UNCHECKED = auto()
    """We do not sign the draft, because our records do not bear out the games that it names."""
    GAME_CONFIRMED = auto()
    """The finished `game` (a hex id) of `players` lacks nothing any more, and is now VERIFIED."""
    GAME_CONVICTED = auto()
    """What has now come to light of the finished `game` (a hex id) proves that `players` cheated.
    """
    NIGHT_WON = auto()
    """`players` have reached the number of wins that takes the night."""
    SKIPPED = auto()
    """The game goes on without `player`, who can come back at any time."""
    EXPELLED = auto()
    """`player` was voted out, and needs a vote to come back."""
    LEFT = auto()
    """`player` has gone from the game."""
    RESTS = auto()
    """The game goes on without `player`, whom this laptop itself has set aside."""
    RESIGNED = auto()
    """`player` has resigned."""
    NOT_LEFT = auto()
    """A `Leave` or `HandSeat` was accepted but then could not be done. `refusal` says why."""
    TIME_SHORT = auto()
    """`player` has only `seconds` seconds left for the turn."""
    WANTS_SKIP = auto()
    """`player` wants to skip `target`, which has `votes` of the `needed` votes."""
    WANTS_ADMIT = auto()
    """`player` wants to let `target` back, which has `votes` of the `needed` votes."""
    WANTS_ABANDON = auto()
    """`player` wants to end the game, which has `votes` of the `needed` votes."""
    WANTS_CLOCK = auto()
    """`player` wants `seconds` for a turn, or 0 for no clock, with `votes` of the `needed`."""
    SEAT_ASKED = auto()
    """`player` asks for the seat of `name`. `SeatRequest` explains `returns`, `laptop`, `digits`
    and `needed`. `voter` says whether this laptop has a vote.
    """
    WANTS_GIVE = auto()
    """The request for the seat of `name` has `votes` of the `needed` votes.

    Unless `laptop` is empty, it has that bot's seat, and must agree too.
    """
    REQUEST_ENDED = auto()
    """The request for the seat of `name` has lapsed, or is cancelled because they are `back`."""
    SEAT_MOVED_AWAY = auto()
    """The seat of `player` was on this laptop, and is now on that of `laptop`."""
    CLOCK_CHANGED = auto()
    """From now on a turn may take `seconds`. With 0 there is no clock."""
    TOOK_HINT = auto()
    """`player` has asked for a hint."""
    CHANGED_DEVICE = auto()
    """The guest `player` now plays from another browser."""
    PLAYS_AUTO = auto()
    """A bot plays for `player`."""
    WATCHER_CAME = auto()
    """`player` has begun to watch."""
    MOVE_DROPPED = auto()
    """The turn went by before our move was committed, so the move was not played."""
    MOVE_WITHDRAWN = auto()
    """The move of `player` that the screens show was not committed. `cause` is a `Withdrawal`."""
    SPLIT = auto()
    """The laptops have different histories, and none of these has enough support to stand."""
    HALTED = auto()
    """Play has stopped on evidence of cheating or of a fork in the log. The verdict follows."""
