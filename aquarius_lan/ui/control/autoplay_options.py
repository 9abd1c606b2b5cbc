"""What a laptop does unasked. Light to import, unlike `autoplay`."""

from __future__ import annotations

from dataclasses import dataclass, field


@dataclass(frozen=True)
class AutoplayOptions:
    """What this laptop does without being told."""

    level: str = "normal"
    """Of a bot that was given none of its own."""
    auto: str | None = None
    """The level of the bot that plays the first seat."""
    pace: float = 1.0
    passes: bool = True
    """Make a forced pass for a person at the laptop. A guest's is always made."""
    levels: dict[str, str] = field(default_factory=dict)
    """Of the bots, by the names that they asked for. Shared with `Options`, to be saved."""
