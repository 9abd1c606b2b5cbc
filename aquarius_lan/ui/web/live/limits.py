"""What a browser may cost the laptop. docs/internals/browser.md states these."""

from __future__ import annotations

import time
from dataclasses import dataclass

from aquarius_lan.bounds import Limiter

CONNECTIONS = 128
"""macOS gives a program 256 files, and the other laptops need some."""
CONNECTIONS_PER_ADDRESS = 48
PAGES = 48
PAGES_PER_ADDRESS = 24
PAGES_PER_BROWSER = 4
"""A browser opens six connections to one host. Each page holds one, and two are left to ask by."""

HEAD_BYTES = 16_384
BODY_BYTES = 65_536
UNPARSED_BYTES = 262_144
REQUEST_BYTES = 4096

OPEN_SECONDS = 20.0
"""For a request's head, and again for its body."""
SEND_SECONDS = 15.0
BEAT_SECONDS = 5.0
SILENT_SECONDS = 15.0
"""For a page's hello, and for its answer to each beat."""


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
"""From one address. What an open page posts counts against its own rates instead."""
BYTES = Rate(32_768, 262_144)


class BrowserLimiter(Limiter):
    """Holds each caller to one of the rates above, in real time."""

    def __init__(self, rate: Rate) -> None:
        super().__init__(time.monotonic, 1 / rate.per_second, rate.burst)
