"""The phases that a game passes through on this laptop."""

from enum import Enum, auto


class Phase(Enum):
    """How far a game has come. `Endgame.phase` is the only code that decides this."""

    SET_UP = auto()
    """The peers are making the deck's joint key."""
    PLAY = auto()
    """The game is being played. This lasts from the first shuffle until the end is settled."""
    REVEAL = auto()
    """The peers are revealing their seeds. The audit comes next."""
    HALTED = auto()
    """We hold proof of a cheat or a fork, so play has stopped. The audit comes next."""
    JUDGED = auto()
    """The audit has given its verdict."""
    GIVING_UP = auto()
    """This laptop has closed the game by itself and revealed nothing. The audit comes next."""
    GIVEN_UP = auto()
    """The audit of a game that this laptop closed by itself has given its verdict."""

    @property
    def running(self) -> bool:
        """Whether this laptop still helps to add entries to the log."""
        return self is Phase.PLAY or self is Phase.SET_UP

    @property
    def done(self) -> bool:
        """Whether the audit has given a verdict."""
        return self is Phase.JUDGED or self is Phase.GIVEN_UP

    @property
    def alone(self) -> bool:
        """Whether this laptop closed the game without the agreement of the others."""
        return self is Phase.GIVING_UP or self is Phase.GIVEN_UP
