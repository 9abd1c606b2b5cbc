"""What a browser may cost the laptop. docs/browser.md states these to users."""

from __future__ import annotations

import time
from dataclasses import dataclass

from aquarius_lan.bounds import Limiter

CONNECTIONS = 128
"""macOS gives a program 256 files, and the other laptops need some."""
CONNECTIONS_PER_ADDRESS = 48
PAGES = 48
PAGES_PER_ADDRESS = 24
PAGES_PER_GUEST = 4

HEAD_BYTES = 16_384
REQUEST_BYTES = 4096
UNREAD_BYTES = 1 << 20

OPEN_SECONDS = 20.0
"""For a whole HTTP exchange, and again for a page's hello."""
SEND_SECONDS = 15.0
BEAT_SECONDS = 5.0
PING_SECONDS = 10.0


@dataclass(frozen=True)
class Rate:
    per_second: float
    burst: int


REQUESTS = Rate(20, 60)
"""Of one page."""
TYPED = Rate(1, 20)
TALK = Rate(0.25, 4)
"""Chat and hints. The laptop has one allowance at the table, which no guest may use up."""
JOINS = Rate(0.5, 24)
"""From one address, since a new token costs nothing."""
HTTP = Rate(50, 400)
WRONG_LINKS = Rate(0.2, 10)
BYTES = Rate(32_768, 262_144)


class BrowserLimiter(Limiter):
    """Holds each caller to one of the rates above, in real time."""

    def __init__(self, rate: Rate) -> None:
        super().__init__(time.monotonic, 1 / rate.per_second, rate.burst)
