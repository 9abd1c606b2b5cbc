"""All that the logic knows of the outside: time and randomness come in, and effects go out."""

from __future__ import annotations

from collections.abc import Callable
from enum import StrEnum
from typing import TypeVar, Unpack

from aquarius_lan.bounds import Limiter
from aquarius_lan.engine.details import Details
from aquarius_lan.league.scorebook import Scorebook
from aquarius_lan.net.api.events import Notice
from aquarius_lan.net.protocol import limits, timing
from aquarius_lan.net.protocol.delays import Delays
from aquarius_lan.net.protocol.effects import Effect, Work

T = TypeVar("T")


class Context:
    """Every part of one node shares this object, so that a test can control them all through it."""

    def __init__(self, entropy: Callable[[int], bytes], clock: float) -> None:
        self.entropy = entropy
        self.now = 0.0
        """The seconds for which this laptop has been running, not counting any time that it slept.

        If sleep were counted, a laptop whose lid is opened would think that all the others had
        fallen silent.
        """
        self.delays = Delays()
        self.scorebook = Scorebook()
        self._clock = clock
        self._effects: list[Effect] = []

    @property
    def waits(self) -> timing.Waits:
        return self.delays.waits

    def advance(self, clock: float) -> None:
        """Move `now` on to match this reading of the real clock. A long gap counts only in part."""
        self.now += min(max(clock - self._clock, 0.0), timing.LONGEST_STEP)
        self._clock = clock

    def limiter(self, period: float, burst: float = 1) -> Limiter:
        """Make a rate limiter that runs on this laptop's time."""
        return Limiter(lambda: self.now, period, burst)

    def per_second(self, rate: float) -> Limiter:
        """Make a limiter that gives each key this rate, with a burst of some seconds of it."""
        return self.limiter(1 / rate, rate * limits.BURST_SECONDS)

    def retries(self, exchanges: int = 1) -> Limiter:
        """Make a limiter that lets a message be sent again only once its answer is overdue.

        On a slow link, a copy that is sent any sooner only queues behind the first. `exchanges` is
        how many round trips the answer needs.
        """
        return Limiter(lambda: self.now, lambda: exchanges * self.waits.retry)

    def emit(self, effect: Effect) -> None:
        self._effects.append(effect)

    def tell(self, code: StrEnum, **details: Unpack[Details]) -> None:
        self.emit(Notice(code, details))

    def work(self, job: Callable[[], T], then: Callable[[T], None]) -> None:
        """Run a long computation on another thread, and then call `then` with its result on this
        one.

        The job runs while the node goes on, so it must not change any state. Only `then` may do
        that.
        """

        def run() -> Callable[[], None]:
            result = job()
            return lambda: then(result)

        self.emit(Work(run))

    @property
    def has_effects(self) -> bool:
        return bool(self._effects)

    def drain(self) -> list[Effect]:
        effects, self._effects = self._effects, []
        return effects


class Gauge:
    """How far a job has come, from 0 to 1. It is the one thing that a job may write
    while it runs.
    """

    def __init__(self) -> None:
        self.value = 0.0

    def set(self, value: float) -> None:
        self.value = value
