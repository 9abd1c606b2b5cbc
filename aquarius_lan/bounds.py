"""Ways to bound what a stranger can cost: how often things happen, and how much is remembered."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any

_KEYS_REMEMBERED = 1024


@dataclass(slots=True)
class Allowance:
    """A token bucket: it holds `burst` tokens, and gets `rate` of them back each second."""

    rate: float
    burst: float
    used: float = 0.0
    """How many tokens were missing at the time `at`."""
    at: float = 0.0

    def take(self, now: float, amount: float = 1) -> bool:
        """Take that many tokens if they are there. A refusal costs nothing."""
        used = max(0.0, self.used - (now - self.at) * self.rate) + amount
        if used > self.burst:
            return False
        self.used, self.at = used, now
        return True


class Limiter:
    """Limits how often something may happen, separately for each key, such as for each sender.

    A key may act `burst` times at once, and then once in each `period` of seconds. So with the
    default burst of 1, two acts of one key are always at least a period apart. The period may be a
    function, for a limit that follows the measured speed of the network.

    Keys may come from strangers, so only the ones that were most recently used are remembered.
    """

    def __init__(
        self, clock: Callable[[], float], period: float | Callable[[], float], burst: float = 1
    ) -> None:
        self._clock = clock
        self._period = period
        self._burst = burst
        self._buckets: dict[Hashable, Allowance] = {}

    @property
    def period(self) -> float:
        return self._period() if callable(self._period) else self._period

    def allows(self, key: Hashable = None, amount: float = 1) -> bool:
        """Return whether the key may act now. If it may, the act is counted."""
        return self._bucket(key).take(self._clock(), amount)

    def note(self, key: Hashable = None) -> None:
        """Count an act that happened without asking, so that the key must wait a whole period."""
        bucket = self._bucket(key)
        bucket.used, bucket.at = self._burst, self._clock()

    def wait(self, key: Hashable = None) -> float:
        """Return the seconds until the key may act again, which is 0 if it may act now."""
        bucket = self._bucket(key)
        return max(0.0, (bucket.used + 1 - self._burst) * self.period - (self._clock() - bucket.at))

    def _bucket(self, key: Hashable) -> Allowance:
        bucket = self._buckets.pop(key, None) or Allowance(0, self._burst)
        bucket.rate = 1 / self.period
        self._buckets[key] = bucket
        forget_oldest(self._buckets, keep=_KEYS_REMEMBERED)
        return bucket


def forget_oldest(remembered: dict[Any, Any], keep: int) -> None:
    """Drop the keys that were put in first, until only so many are left."""
    while len(remembered) > keep:
        del remembered[next(iter(remembered))]
