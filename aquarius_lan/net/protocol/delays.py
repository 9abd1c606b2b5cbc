"""Measures how slow the path to each laptop is, so that timeouts can grow on a bad network.

Each heartbeat echoes the last heartbeat heard from every other laptop, and says how long ago that
arrived. From an echo of our own heartbeat we get a round trip, which we smooth as RFC 6298 does. A
link that loses packets also falls silent now and then, while TCP sends them again. Such lulls are
rare and long, and an average would hide them, so the longest recent one is kept as well.

The result is the slack: how much longer than on a good link an answer may take. A laptop can
pretend to be slow, and nothing tells that from really being slow. So the slack has a cap.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from aquarius_lan.net.protocol import timing
from aquarius_lan.net.protocol.messages import ECHO_KEY_BYTES, MAX_LAPTOPS, Echo, Stamp
from aquarius_lan.net.protocol.timing import Waits

MOST_SLACK = 10.0
_GOOD_LINK = 0.25
"""The constants in `timing` already allow for this many seconds, so only more counts as slack."""
_UNMEASURED = 1.0
_USUAL_GAP = timing.HEARTBEAT + 0.1
_LULL_HALF_LIFE = 20.0
_REMEMBERED_BEATS = 512


@dataclass(slots=True)
class _Path:
    """The measurements of the path to one laptop."""

    stamp: Stamp
    heard: float
    round_trip: float | None = None
    variation: float = 0.0
    sample: float | None = None
    lull: float = 0.0
    waits: Waits = Waits(_UNMEASURED - _GOOD_LINK)  # noqa: RUF009  `Waits` is immutable.

    def note_gap(self, gap: float) -> None:
        """Note the time between two heartbeats. An earlier lull fades as time passes."""
        # A long outage says little about the link's speed. So a gap counts only up to the time for
        # which we would have waited anyway.
        lull = min(gap, self.waits.host_silence) - _USUAL_GAP
        self.lull = max(lull, self.lull * 0.5 ** (gap / _LULL_HALF_LIFE))

    def smooth(self) -> None:
        """Work the newest round trip into the average, and compute the waits again.

        When several heartbeats arrive at once, only the last is used. The earlier ones were held up
        by a lull, which `note_gap` has already counted.
        """
        sample, self.sample = self.sample, None
        if sample is not None and self.round_trip is None:
            self.round_trip, self.variation = sample, sample / 2
        elif sample is not None and self.round_trip is not None:
            self.variation += (abs(sample - self.round_trip) - self.variation) / 4
            self.round_trip += (sample - self.round_trip) / 8
        if self.round_trip is not None:
            delay = self.round_trip + max(4 * self.variation, self.lull)
            self.waits = Waits(min(max(delay - _GOOD_LINK, 0.0), MOST_SLACK))


class Delays:
    """The measured paths to all laptops, and the waits that follow from them."""

    def __init__(self) -> None:
        self.waits = Waits()
        """The waits for anything that needs the whole table. They follow its slowest laptop."""
        self._paths: dict[bytes, _Path] = {}
        self._sent: deque[tuple[Stamp, float]] = deque(maxlen=_REMEMBERED_BEATS)

    def waits_for(self, key: bytes) -> Waits:
        path = self._paths.get(key)
        return self.waits if path is None else path.waits

    def is_poor(self, key: bytes) -> bool:
        """Whether the path to this laptop has been measured to be slow, or to lose packets."""
        path = self._paths.get(key)
        return path is not None and path.round_trip is not None and path.waits.slack > 0

    def round_trip(self, key: bytes) -> float | None:
        path = self._paths.get(key)
        return None if path is None else path.round_trip

    def echoes(self, stamp: Stamp, now: float) -> tuple[Echo, ...]:
        """Return the echoes for our heartbeat with this stamp, and remember that it is sent now."""
        self._sent.appendleft((stamp, now))
        return tuple(
            Echo(key[:ECHO_KEY_BYTES], path.stamp, int((now - path.heard) * 1000))
            for key, path in self._paths.items()
            if now - path.heard < path.waits.away_silence
        )[:MAX_LAPTOPS]

    def hear(self, key: bytes, stamp: Stamp, echoes: Iterable[Echo], me: bytes, now: float) -> None:
        """Take the measurements from a heartbeat of the laptop with this key."""
        path = self._paths.setdefault(key, _Path(stamp, now))
        if stamp[0] == path.stamp[0]:
            # The gap before the first heartbeat of a restarted laptop says nothing about the link.
            path.note_gap(now - path.heard)
        path.stamp, path.heard = stamp, now
        if echo := next((echo for echo in echoes if me.startswith(echo.key)), None):
            sent = next((at for stamp, at in self._sent if stamp == echo.stamp), None)
            if sent is not None:
                path.sample = max(now - sent - echo.held / 1000, 0.0)
                if path.round_trip is None:
                    path.smooth()

    def review(self, known: Collection[bytes], needed: Collection[bytes], now: float) -> None:
        """Update all waits, and forget the laptops that are no longer `known`.

        The node calls this on every tick. Only the `needed` laptops count towards the table's
        waits, so that a slow watcher does not slow a game down.
        """
        self._paths = {key: path for key, path in self._paths.items() if key in known}
        for path in self._paths.values():
            path.smooth()
        slacks = [
            path.waits.slack
            for key, path in self._paths.items()
            if key in needed and now - path.heard < path.waits.away_silence
        ]
        if slacks:
            # If every laptop is silent, our own link is the likely cause. We then keep the waits
            # that we had, since that link has not become any faster.
            self.waits = Waits(max(slacks))
