"""What a player asks of this laptop's peer when it starts."""

from __future__ import annotations

from dataclasses import dataclass

from aquarius_lan.engine.rules import RuleSet
from aquarius_lan.fair.genesis import Seat


@dataclass(frozen=True)
class Options:
    table: str
    seats: tuple[Seat, ...]
    """The player first, then other people and bots at this laptop. A spectator has none."""
    name: str
    """Who speaks in chat, and whose unfinished game this is."""
    rules: RuleSet | None = None
    """An explicit proposal. None accepts whatever the table plays."""
    players: int | None = None
    """Say ready for the first game once this many seats are taken."""
    solo: bool = False
    """No network. The first game starts at once."""
    password: str | None = None
    auto: bool = False
    """A bot plays the first seat, which the table is told."""
    stay: bool = True
    """Stay for a rematch. Otherwise the peer closes soon after its verdict."""
    fresh: bool = False
    """Leave any unfinished game at this table alone, and look for a new one."""
