"""A sentence for each thing that the audit can find in a record."""

from aquarius_lan.fair.codes import CharterFault, FileFault, NoLeave, Offence, Remark, Verdict
from aquarius_lan.ui.i18n import N_
from aquarius_lan.ui.text.wording import Wordings

VERDICT: Wordings = {
    Verdict.VERIFIED: N_("The game was fair."),
    Verdict.PARTIAL: N_("No cheating was found, but not everything could be checked."),
    Verdict.INCOMPLETE: N_("The record stops before the end of the game."),
    Verdict.CHEAT: N_("Someone cheated."),
    Verdict.FORK: N_("The game has two histories, and no one player is to blame."),
    Verdict.INVALID: N_("This record cannot be trusted. Ask another player for their copy."),
}

OFFENCE: Wordings = {
    Offence.SENSELESS_ENTRY: N_("{player} signed an entry that makes no sense."),
    Offence.OUT_OF_PLACE: N_("{player} signed an entry that the game had no place for."),
    Offence.OUT_OF_TURN: N_("{player} played out of turn."),
    Offence.ROGUE_KEY: N_("{player} used another key for the deck than the one promised."),
    Offence.WRONG_KEY_SIZE: N_("{player} used a key of the wrong size for the deck."),
    Offence.BAD_DEAL: N_("{player} gave {victim} a wrong part of the deck's key."),
    Offence.FALSE_CONFIRMATION: N_(
        "{player} accepted a wrong part of the deck's key from {dealer}."
    ),
    Offence.BAD_NUMBER: N_("{player} used a number that no honest program produces."),
    Offence.SHUFFLE_OUT_OF_TURN: N_("{player} shuffled out of turn."),
    Offence.BAD_SHUFFLE: N_("{player} tampered with a shuffle: its proof does not hold."),
    Offence.WRONG_SHARE: N_(
        "{player} tried to open a card with a share that does not belong to it."
    ),
    Offence.LEAKED_SHARE: N_("{player} helped {to} to look at a hidden card."),
    Offence.TOO_FEW_SHARES: N_("{player} opened a card without the help of a majority."),
    Offence.FALSE_OPENING: N_("{player} passed off a card or a goal as another."),
    Offence.NOT_HELD: N_("{player} played a card that was not in their hand."),
    Offence.ILLEGAL_MOVE: N_('{player} made a move that the rules refuse: "{refusal}"'),
    Offence.FALSE_CLAIM: N_("{player} claimed a win without the chain for it."),
    Offence.NO_MAJORITY: N_("{player} acted for the table without a majority."),
    Offence.TWO_VOTES: N_("{player} voted for two different entries in one place."),
    Offence.TWO_HISTORIES: N_("{player} signed two different histories of the game."),
    Offence.FALSE_PASS: N_("{player} passed, but could have played {move}."),
    Offence.FALSE_DECLINE: N_("{player} had won with {goal}, but denied it."),
    Offence.WRONG_SEED: N_("{player} revealed another seed than the one promised."),
    Offence.KEY_NOT_FROM_SEED: N_("{player} used a key that did not come from the promised seed."),
    Offence.SHUFFLE_NOT_FROM_SEED: N_(
        "{player} made a shuffle that did not come from the promised seed."
    ),
}

REMARK: Wordings = {
    Remark.SEED_MISSING: N_("The seed of {player} is missing."),
    Remark.END_UNSIGNED: N_("{player} did not sign the end of the game."),
    Remark.LEFT_EARLY: N_(
        "{player} left before the end, as anyone may, and so owed no seed and no signature."
    ),
    Remark.TOO_FEW_SEEDS: N_(
        "Too few seeds were revealed to open the cards ({seeds} of {needed}), so nobody could "
        "check the passes, or whether a win was denied."
    ),
    Remark.NO_END: N_("The game has no end in this record."),
    Remark.END_UNSETTLED: N_(
        "Too few laptops signed the end of the game for it to count ({signed} of {needed})."
    ),
    Remark.CLAIMED: N_("{player} had made a valid claim to have won."),
    Remark.FORKED: N_("Two different entries were agreed on at this point."),
}

FLAW: Wordings = {
    FileFault.EMPTY_FILE: N_("The file is empty. Ask for another copy of the record."),
    FileFault.NOT_A_RECORD: N_('This is not the record of a game. "{program} games" lists yours.'),
    FileFault.EXPORTED_PAGE: N_(
        "This is an exported web page, which proves nothing. Use the record that it was made from."
    ),
    FileFault.NEWER_RECORD: N_(
        "This record comes from a newer aquarius-lan (format {version}; this one reads {newest}). "
        "Update the program to read it."
    ),
    FileFault.RECORD_TOO_LARGE: N_(
        "The file is too large to be the record of a game. The limit in bytes is {most}."
    ),
    FileFault.CUT_SHORT: N_("The file was cut short, or its game is not finished."),
    FileFault.DAMAGED: N_("The file is damaged at byte {offset}."),
    FileFault.BAD_CHARTER: N_("The players or the rules are not the ones that everybody signed."),
    FileFault.BROKEN_LOG: N_("An entry is out of order, or lacks true signatures."),
    FileFault.FORGED_STATEMENT: N_("A signature in the record is false."),
    FileFault.FALSE_EVIDENCE: N_("The record holds an accusation that proves nothing."),
    FileFault.OTHER_GAME: N_("This is game {game}, not {expected}."),
    FileFault.DIFFERENT_GAMES: N_("These records are of different games: {game} and {other}."),
}

UNFIT: Wordings = {
    CharterFault.BAD_OWNERS: N_("A laptop's owner has not signed for it."),
    CharterFault.BAD_NIGHT: N_("The list of the games before this one makes no sense."),
    CharterFault.BAD_SAME: N_("Two players are said to be one person, without proof."),
    CharterFault.PROTOCOL_VERSION: N_("The game was set up by another version of the program."),
    CharterFault.SEAT_COUNT: N_("The game has too few or too many seats."),
    CharterFault.UNCLEAN_NAME: N_("A name holds characters that are not allowed."),
    CharterFault.SAME_NAME: N_("Two players have the same name."),
    CharterFault.BAD_KEYS: N_("A laptop's keys are unusable."),
    CharterFault.NOT_SIGNED: N_("Not every laptop has agreed to the game."),
    CharterFault.BAD_HOLDERS: N_(
        "A seat is not signed by its player, or one player has two seats."
    ),
    CharterFault.BAD_OPENER: N_("The seat that should open the game does not exist."),
}

NO_LEAVE: Wordings = {
    NoLeave.OLD_GAME: N_(
        "This game was begun by an older version, so its seats cannot be handed on."
    ),
    NoLeave.NOT_PLAYING: N_("A seat can be handed on only while its laptop is in a running game."),
    NoLeave.NOT_YOUR_SEAT: N_("That seat is not yours to hand on."),
    NoLeave.NOT_AGREED: N_("That player has not agreed to take the seat."),
    NoLeave.HAS_PLAYED: N_("That player has had a seat in this game already."),
    NoLeave.NAME_TAKEN: N_("That player needs a name that nobody in this game has had."),
    NoLeave.NOT_A_GUEST: N_("Only a guest can be removed from a game."),
    NoLeave.NOT_AWAY: N_("That player is not away."),
    NoLeave.NOBODY_STAYS: N_("No other laptop is here to play on. Give your place to a watcher."),
    NoLeave.TOO_FEW_STAY: N_(
        "Too few laptops are here to play on. Wait until the others are back."
    ),
    NoLeave.STRICT_TABLE: N_(
        "At this strict table, a bot could play on only if one laptop could see every card. "
        "Give your place to a watcher."
    ),
    NoLeave.SOMEONE_AWAY: N_(
        "A laptop that dealt this game is missing. Without yours too, one laptop could see another "
        "player's cards. Wait for it, skip its players, or give your place to a watcher."
    ),
}
