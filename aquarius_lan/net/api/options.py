"""What the person who starts a laptop asks of it, mostly through flags."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from aquarius_lan.engine.rules import RuleSet
from aquarius_lan.fair.log.charter import Seat
from aquarius_lan.net.api.settings import (
    RULES,
)


@dataclass(frozen=True)
class Options:
    table: str
    seats: tuple[Seat, ...]
    """The operator's seat first, and then this laptop's other people and bots. A watcher has none.

    The seats get the ids "0", "1" and so on.
    """
    name: str
    """The operator's name. It is used in chat, and to find their unfinished game."""
    proposals: Mapping[str, Any] = field(default_factory=dict)
    """The values that the flags propose, by the name of a setting in `PROPOSED`.

    For a setting that is left out, this laptop accepts whatever the table plays.
    """
    players: int | None = None
    """Once this many seats are taken, the laptop says ready for its own people by itself.

    That holds only for the first game, and not for a rematch.
    """
    solo: bool = False
    """Whether to play without a network. The first game then starts at once."""
    invites: bool = False
    """Whether guests are expected, in which case even a solo table waits in its lobby."""
    password: str | None = None
    auto: bool = False
    """Whether a bot plays the operator's seat. The other laptops are told so."""
    stay: bool = True
    """Whether to stay for a rematch. Otherwise the laptop closes soon after the game's verdict."""
    fresh: bool = False
    """Whether to look for a new game, and leave any unfinished game at this table alone."""
    named: bool = True
    """Whether a flag gave `name`.

    Otherwise it is only the name that was last used on this computer, which another player may have
    changed since.
    """
    keys: Mapping[str, bytes] = field(default_factory=dict, compare=False, repr=False)
    """The secrets of people's lasting keys, by the `name_key` of each person's name.

    A person who is not listed gets a key that lasts only as long as the laptop's own.
    """
    levels: dict[str, str] = field(default_factory=dict, compare=False)
    """Each bot's level, by the bot's name.

    A record of version 1 does not hold the levels. So they are saved beside each game, and this
    dictionary is filled in again when such a game is resumed.
    """

    @property
    def rules(self) -> RuleSet | None:
        """The rules that the flags propose, if they propose any."""
        return self.proposals.get(RULES.name)
