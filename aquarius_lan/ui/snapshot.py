"""All that one screen may show at one moment. A `Viewer` makes it; parsers and screens read it."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import Enum, StrEnum, auto
from functools import cached_property

from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.engine.view import View
from aquarius_lan.net.api.codes import CommandError
from aquarius_lan.net.api.events import Judged
from aquarius_lan.net.api.status import Status, WaitReason
from aquarius_lan.ui.text.refusals import ScreenError

Argument = str | int | float | bool | None
"""One value that a verb is given. None stands for "off"."""
Arguments = tuple[Argument, ...]


class Stage(StrEnum):
    """How far the table has come, as far as this laptop knows."""

    SEARCH = auto()
    """There is neither a lobby nor a game yet."""
    LOBBY = auto()
    DEAL = auto()
    PLAY = auto()
    BREAK = auto()
    END = auto()
    """The game is over. Once it has its verdict, the lobby of the rematch is there too."""


RUNNING = frozenset({Stage.PLAY, Stage.BREAK})
"""The cards have been dealt, and the game has not ended."""


def stage_of(status: Status) -> Stage:
    if (game := status.game) is None:
        return Stage.LOBBY if status.lobby else Stage.SEARCH
    if game.ending or game.report:
        return Stage.END
    if game.public is None:
        return Stage.DEAL
    return Stage.BREAK if game.waiting.what is WaitReason.BREAK else Stage.PLAY


@dataclass(frozen=True)
class Offer:
    """A verb that one viewer can use just now."""

    verb: str
    choices: tuple[Arguments, ...]
    """The arguments for each button that is worth showing. `()` is the verb on its own."""


class GoalNews(Enum):
    """About a goal that its player has not looked at yet."""

    DEALT = auto()
    CHANGED = auto()
    SHUFFLED = auto()


@dataclass(frozen=True, kw_only=True)
class Snapshot(Status):
    """The table for one viewer: `mine`, `seats`, `successors` and `to_play` are its own.

    `game.views` holds one view at most: that of `seat`, while its cards are showing.
    """

    operator: bool = True
    """Whether this is the laptop's own screen."""
    votes: bool = False
    """This screen casts the vote of a laptop that has one. During the set-up, none has."""
    needed: bool = False
    """If this screen ended the program, the game would stop for the players at other laptops."""
    elsewhere: tuple[str, ...] = ()
    """The other open tables that this screen could move to."""
    people: tuple[int, ...] = ()
    """The seats of the people at this screen, in turn order."""
    seat: int | None = None
    """Who has the keyboard: the person whose turn came last. None for a spectator."""
    awaited: bool = False
    """That person's cards show once they take the laptop."""
    goal_news: GoalNews | None = None
    """For the person whose cards are showing."""
    goal_in_view: bool = False
    """Their goal stays on the screen. It never does on a screen that people share."""
    move_pending: bool = False
    """A move of this laptop's is on its way to the others."""
    leaving: bool = False
    """This laptop is handing its peer on, and the program ends once that is done."""
    address: str | None = None
    join_addresses: tuple[str, ...] | None = None
    web: str | None = None
    """The invitation's link, while it admits people."""
    other_hosts: tuple[str, ...] = ()
    """The addresses that the link could hold instead. Only the operator gets these."""
    takeable: tuple[int, ...] = ()
    """The seats that the person at this screen, who has none, could ask for."""
    guests: tuple[str, ...] = ()
    """The names of this laptop's guests. Only the operator, who can remove them, gets these."""
    judged: Judged | None = None
    """The latest game's verdict, once it has one."""
    retrying: str = ""
    """While `game` is only a position that is being tried again, the task in words."""
    offering: Callable[[Snapshot], Mapping[str, Offer]] = field(compare=False, repr=False)
    """Works out `offers` when they are first asked for, because most snapshots never are."""

    @cached_property
    def stage(self) -> Stage:
        return stage_of(self)

    @cached_property
    def offers(self) -> Mapping[str, Offer]:
        """What this viewer can do now, by the name of the verb. A screen only draws them."""
        return self.offering(self)

    def choices(self, verb: str) -> tuple[Arguments, ...]:
        """The choices of that offer. A verb that is not on offer has none."""
        return self.offers[verb].choices if verb in self.offers else ()

    @property
    def score(self) -> Mapping[str, int]:
        """Tonight's wins by name, the leader first. Empty until a game has counted."""
        return self.night.wins

    @property
    def view(self) -> View | None:
        """Of the person at the keyboard, unless their cards are covered."""
        return None if self.game is None or self.seat is None else self.game.views.get(self.seat)

    @property
    def own_names(self) -> set[str]:
        """Those under which the people at this screen speak."""
        players = self.game.players if self.game else ()
        names = {one.name for one in self.seats} | {one.person for one in players if one.mine}
        return names | {self.watching_as} if self.watching_as else names

    @property
    def shared(self) -> bool:
        return len(self.people) > 1

    def plays_by_hand(self, seat: int) -> bool:
        """Whether a person at this screen chooses the seat's moves."""
        return self.game is not None and seat in self.people and not self.game.players[seat].auto

    def dealt_seat(self) -> int:
        """The seat in whose name this screen acts. A person who has resigned still has theirs."""
        if self.seat is not None:
            return self.seat
        game = self.game
        for seat, player in enumerate(game.players if game and game.public else ()):
            if player.mine and not player.bot:
                return seat
        raise Refusal(CommandError.ONLY_WATCHING if game else CommandError.NO_GAME)

    def seat_view(self) -> View:
        """As `view`, but raises the `Refusal` that says why there is none."""
        game = self.game
        if game is None or game.public is None:
            raise Refusal(CommandError.NO_GAME)
        if self.seat is None:
            raise Refusal(CommandError.ONLY_WATCHING)
        if self.view is not None:
            return self.view
        self._check_running()
        if self.awaited:
            raise Refusal(ScreenError.PASS_THE_LAPTOP, player=game.players[self.seat].name)
        raise Refusal(ScreenError.CARDS_COVERED)

    def running_view(self) -> View:
        """As `seat_view`, for what can be done only until the game ends."""
        view = self.seat_view()
        self._check_running()
        return view

    def turn_view(self) -> View:
        """As `seat_view`, for what can be done only on the seat's turn."""
        view = self.running_view()
        view.check_can_move()
        if self.game and self.game.played:
            raise Refusal(CommandError.MOVE_PENDING)
        return view

    def _check_running(self) -> None:
        if self.stage is Stage.END:
            raise Refusal(CommandError.GAME_OVER)


def people_names(status: Status) -> tuple[str, ...]:
    """As `player_names`, but a seat that a person has taken over goes by that person's name."""
    return tuple(one.person for one in status.game.players) if status.game else player_names(status)


def player_names(status: Status) -> tuple[str, ...]:
    """The game's players in turn order, or else those in the lobby."""
    if status.game:
        return tuple(player.name for player in status.game.players)
    return tuple(player.name for player in status.lobby.players) if status.lobby else ()
