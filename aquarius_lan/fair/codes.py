"""Everything that this package can refuse or find. The UI words these; comments name the details.

The values appear in tests' file names and in the format's documentation, so they stay as they are.
"""

from enum import StrEnum, auto

from aquarius_lan.engine.refusal import Refusal


class Verdict(StrEnum):
    VERIFIED = "VERIFIED"
    PARTIAL = "PARTIAL"
    INCOMPLETE = "INCOMPLETE"
    CHEAT = "CHEAT"
    FORK = "FORK"
    INVALID = "INVALID"


class Offence(StrEnum):
    """What a player is proven to have done. A finding with one of these names the player."""

    SENSELESS_ENTRY = auto()  # signed an entry that cannot be read
    OUT_OF_PLACE = auto()  # signed an entry that the game had no place for
    OUT_OF_TURN = auto()  # moved, answered or dealt in another's turn
    ROGUE_KEY = auto()  # dealt another key than the one committed to
    WRONG_KEY_SIZE = auto()  # dealt a key with too many or too few parts
    BAD_DEAL = auto()  # victim: dealt that player a wrong part of the key
    FALSE_CONFIRMATION = auto()  # dealer: confirmed a wrong part of the key from that player
    BAD_NUMBER = auto()  # used a point outside the group, or an oversized scalar
    SHUFFLE_OUT_OF_TURN = auto()
    BAD_SHUFFLE = auto()  # the shuffle's proof fails: cards were changed, or the proof copied
    WRONG_SHARE = auto()  # sent or used a share that does not belong to the card
    LEAKED_SHARE = auto()  # to: helped that player to open a card that was not theirs to see
    TOO_FEW_SHARES = auto()  # opened a card without shares from a majority
    FALSE_OPENING = auto()  # showed a card or a goal as another
    NOT_HELD = auto()  # played a card that was not in their hand
    ILLEGAL_MOVE = auto()  # refusal (the engine's)
    FALSE_CLAIM = auto()  # claimed a win that their goal had not reached
    NO_MAJORITY = auto()  # acted for the table without a majority's signed motions
    TWO_VOTES = auto()  # voted for two entries at one index
    TWO_HISTORIES = auto()  # signed two different histories of the game
    FALSE_PASS = auto()  # move (the engine's: one that was legal), table (the board then)
    FALSE_DECLINE = auto()  # goal (the engine's element): declined a win
    WRONG_SEED = auto()  # revealed another seed than the one committed to
    KEY_NOT_FROM_SEED = auto()
    SHUFFLE_NOT_FROM_SEED = auto()


class Remark(StrEnum):
    """A finding that accuses nobody, even where it names a player."""

    SEED_MISSING = auto()  # the player's seed is not in the record
    END_UNSIGNED = auto()  # the player did not sign the end
    LEFT_EARLY = auto()  # the player's laptop left in good order, and owed no seed or signature
    TOO_FEW_SEEDS = auto()  # seeds, needed: so passes and declines are unchecked
    NO_END = auto()
    END_UNSETTLED = auto()  # signed, needed: too few laptops signed the end for it to count
    CLAIMED = auto()  # the player had made a valid claim when the log stopped
    FORKED = auto()  # two different entries were committed at this finding's entry


class FileFault(StrEnum):
    """What is wrong with a file. No player is to blame."""

    # No verdict: these are raised as refusals.
    EMPTY_FILE = auto()
    NOT_A_RECORD = auto()
    EXPORTED_PAGE = auto()
    NEWER_RECORD = auto()  # version, newest (the one that this program reads)
    RECORD_TOO_LARGE = auto()  # most (bytes)
    # INCOMPLETE.
    CUT_SHORT = auto()  # the file lacks its closing frame: cut, or its game still runs
    # INVALID.
    DAMAGED = auto()  # offset (bytes)
    BAD_CHARTER = auto()  # the roster or the rules are not what every player signed
    BROKEN_LOG = auto()  # this finding's entry is out of order, or lacks true signatures
    FORGED_STATEMENT = auto()  # a head or a seed has a false signature
    FALSE_EVIDENCE = auto()  # an accusation proves nothing
    OTHER_GAME = auto()  # expected, game (hex)
    DIFFERENT_GAMES = auto()  # game, other (hex): the records are not of one game


class CharterFault(StrEnum):
    """Why a draft cannot become a charter."""

    PROTOCOL_VERSION = auto()
    SEAT_COUNT = auto()
    UNCLEAN_NAME = auto()
    SAME_NAME = auto()
    BAD_KEYS = auto()
    NOT_SIGNED = auto()
    BAD_HOLDERS = auto()
    BAD_OPENER = auto()
    BAD_OWNERS = auto()
    BAD_NIGHT = auto()
    BAD_SAME = auto()


class NoLeave(StrEnum):
    """Why a seat cannot change hands now."""

    OLD_GAME = auto()  # the game's version has no entry for it
    NOT_PLAYING = auto()  # the game has not begun or is over, or the laptop is not present
    NOT_YOUR_SEAT = auto()  # it is another laptop's, has resigned, or is a bot's already
    NOT_AGREED = auto()  # the newcomer's signatures or keys do not hold
    HAS_PLAYED = auto()  # the newcomer holds a seat, or as a watcher has held one
    NAME_TAKEN = auto()
    NOT_A_GUEST = auto()  # the seat's person runs a laptop, and cannot be removed
    NOT_AWAY = auto()  # the seat is being played, and its laptop has not agreed
    NOBODY_STAYS = auto()  # no other laptop is present
    TOO_FEW_STAY = auto()  # even with the leaver's parts of the key, too few are present
    STRICT_TABLE = auto()  # the strict quorum would give one laptop a majority of the key
    SOMEONE_AWAY = auto()  # one laptop could open the cards of one that is away, not dormant


class Invalid(Refusal):
    """Signed bytes that convict their signer. The code is an `Offence`."""


class Stale(Exception):
    """An entry that is not for this state, or not truly signed. Nobody is to blame."""
