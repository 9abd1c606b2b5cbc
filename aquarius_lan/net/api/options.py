"""What a player asks of this laptop's peer when it starts."""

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
    """The player first, then other people and bots at this laptop. A spectator has none.

    Their ids are "0", "1" and so on.
    """
    name: str
    """Who speaks in chat, and whose unfinished game is wanted."""
    proposals: Mapping[str, Any] = field(default_factory=dict)
    """The values that the flags propose, by the name of a setting in `PROPOSED`.

    For a setting that is left out, this laptop accepts whatever the table plays.
    """
    players: int | None = None
    """Say ready for these seats' people, for the first game, once this many seats are taken."""
    solo: bool = False
    """No network. The first game starts at once."""
    invites: bool = False
    """Guests are expected, so even a solo table waits in its lobby."""
    password: str | None = None
    auto: bool = False
    """A bot plays the first seat, which the table is told."""
    stay: bool = True
    """Stay for a rematch. Otherwise the peer closes soon after its verdict."""
    fresh: bool = False
    """Leave any unfinished game at this table alone, and look for a new one."""
    named: bool = True
    """False if `name` is only the last one used, which any player on this laptop can change."""
    keys: Mapping[str, bytes] = field(default_factory=dict, compare=False, repr=False)
    """The secrets of people's lasting keys, by `name_key`. Anyone else gets a key for one run."""
    levels: dict[str, str] = field(default_factory=dict, compare=False)
    """Each bot's level, by its name. A record of version 1 has no levels, so they are saved beside
    each game, and filled in again from a resumed one."""

    @property
    def rules(self) -> RuleSet | None:
        """The rules that the flags propose, if they propose any."""
        return self.proposals.get(RULES.name)
