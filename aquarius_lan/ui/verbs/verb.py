"""What a row of the table of verbs says, and the requests that a verb can make."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from dataclasses import KW_ONLY, dataclass
from enum import Enum, StrEnum, auto
from functools import cached_property

from aquarius_lan.engine.moves import Move
from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.net.api import commands
from aquarius_lan.net.api.codes import CommandError
from aquarius_lan.ui.snapshot import Arguments, Offer, Snapshot, Stage
from aquarius_lan.ui.text.refusals import ScreenError
from aquarius_lan.ui.verbs.menu import MenuEntry
from aquarius_lan.ui.verbs.parameters import Parameter


class Topic(StrEnum):
    """What a player can ask of their own screen. The value is the word to type."""

    GOAL = auto()
    HINT = auto()
    LOG = auto()
    ZOOM = auto()
    HELP = auto()
    RULES = auto()
    TABLE = auto()
    CHAINS = auto()
    LOOK = auto()
    LAST = auto()
    MOVES = auto()
    HAND = auto()
    PLAYERS = auto()
    STANDINGS = auto()
    REVIEW = auto()
    RETRY = auto()
    REPLAY = auto()
    EXPORT = auto()


@dataclass(frozen=True)
class Ask:
    """A request that the front end answers, because each one shows things in its own way."""

    topic: Topic
    argument: str = ""
    """A rule set for `rules`, a card for `moves`, a cell for `look`, a file for `export`."""
    move: Move | None = None
    """For `retry`: the move that was tried, and is to be judged."""


@dataclass(frozen=True)
class KeepGoal:
    """Keep the goal in view on this screen, or stop doing so."""

    on: bool


@dataclass(frozen=True)
class AddBot:
    level: str | None


@dataclass(frozen=True)
class RematchAt:
    """Play again, with this laptop's bots swapped for those of one level."""

    level: str


@dataclass(frozen=True)
class Invite:
    on: bool
    host: str | None = None


@dataclass(frozen=True)
class Give:
    """The operator agrees to a request: for a seat, a new device, or earlier games."""

    name: str


@dataclass(frozen=True)
class GoTo:
    """Quit this table, and sit down at another."""

    table: str


Request = commands.Command | Ask | KeepGoal | AddBot | RematchAt | Invite | Give | GoTo


class Role(Enum):
    """Who may use a verb. The operator has every role."""

    ANYONE = auto()
    """This includes a television, and a browser that has not joined yet."""
    PERSON = auto()
    """A guest must have joined, but need not have a seat."""
    PLAYER = auto()
    """A guest must have been dealt into the game."""
    OPERATOR = auto()

    def check(self, snapshot: Snapshot) -> None:
        """Raise the `Refusal` for a viewer that does not have this role."""
        if snapshot.operator:
            return
        if self is Role.OPERATOR:
            raise Refusal(ScreenError.OPERATOR_ONLY)
        if self is Role.PLAYER:
            snapshot.dealt_seat()
        elif self is Role.PERSON and not snapshot.seats:
            raise Refusal(CommandError.ONLY_WATCHING)


class HelpSection(Enum):
    LOOKING = auto()
    COMPANY = auto()
    LOBBY = auto()


@dataclass(frozen=True, eq=False)
class Verb:
    """One row of the table.

    `needs` and `who` both refuse a verb and withhold its offer. `when` and `useful` only withhold
    the offer, because the laptop's `Node` decides what fits the moment, and says why not.
    """

    word: str
    """What a person types. It can be two words, as in `bot add`."""
    makes: Callable[..., Request]
    """It is called with the snapshot, and then with the arguments that were given."""
    _: KW_ONLY
    help: str
    """Not yet translated. Neighbours in the table that have the same help share a line of it."""
    section: HelpSection = HelpSection.COMPANY
    takes: tuple[Parameter, ...] = ()
    who: Role = Role.OPERATOR
    """This is checked after `makes`, so a mistake in the line is told first."""
    needs: tuple[Callable[[Snapshot], None], ...] = ()
    """Each raises a `Refusal`. They are checked before the arguments, which may depend on them."""
    when: Collection[Stage] = frozenset(Stage)
    useful: Callable[[Snapshot], object] | None = None
    """A further condition for the offer."""
    choices: Callable[[Snapshot], Sequence[Arguments]] | None = None
    """The arguments that are worth a button just now."""
    menu: Callable[..., MenuEntry | None] | None = None
    """It is called like `makes`, once for each choice, and gives an entry of the page's menu."""
    synonyms: tuple[str, ...] = ()
    costly: bool = False
    """It is heard by the whole table or takes long, so a guest's page may use it less often."""
    key: str = ""
    """Only a verb that shares its word with another needs this, as its `name`."""

    @cached_property
    def name(self) -> str:
        """What `Viewer.do`, an offer and a page call this verb."""
        return self.key or self.word

    @property
    def usage(self) -> str:
        return " ".join(filter(None, [self.word, *(one.shown for one in self.takes)]))

    @cached_property
    def stands_alone(self) -> bool:
        """Whether the verb makes sense with no argument. `help` then shows brackets, or none."""
        return not self.takes or self.takes[0].shown[:1] in ("", "[")

    def check_needs(self, snapshot: Snapshot) -> None:
        for need in self.needs:
            need(snapshot)

    def check_count(self, given: Sequence[object]) -> None:
        """Refuse too many arguments, or too few."""
        if len(given) > len(self.takes):
            raise Refusal(ScreenError.EXTRA_WORD, word=str(given[len(self.takes)]))
        if missing := next((one.example for one in self.takes[len(given) :]), ""):
            raise Refusal(ScreenError.MISSING_WORD, example=f"{self.word} {missing}")

    def request(self, snapshot: Snapshot, arguments: Arguments) -> Request:
        """The arguments may come from a browser, so each is checked here."""
        self.check_needs(snapshot)
        self.check_count(arguments)
        pairs = zip(self.takes, arguments, strict=False)
        return self.makes(snapshot, *(one.accept(value, snapshot) for one, value in pairs))

    def offer(self, snapshot: Snapshot) -> Offer | None:
        if snapshot.stage not in self.when:
            return None
        try:
            self.who.check(snapshot)
            self.check_needs(snapshot)
        except Refusal:
            return None
        if self.useful and not self.useful(snapshot):
            return None
        if self.choices:
            return Offer(self.name, tuple(self.choices(snapshot)))
        return Offer(self.name, ((),) if self.stands_alone else ())
