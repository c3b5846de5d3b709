"""Progress and the time limit, both looked at whenever the density is evaluated."""

import math
import time
from collections.abc import Callable
from typing import TypeVar

from mcmc_core.base import Array, InputError

Result = TypeVar("Result")

_INTERVAL = 0.2  # seconds between reports
_GRACE = 1.25  # the run stops tidily at its limit, and is broken off at this multiple of it


class Clock:
    """Counts this thread's CPU time, so that a busy server does not cut a visitor's fit short."""

    def __init__(self, progress: Callable[[float], None] | None, max_seconds: float | None) -> None:
        self._progress, self._limit = progress, max_seconds or math.inf
        self._began, self._next_report, self._share = time.thread_time(), 0.0, 0.0

    @property
    def seconds(self) -> float:
        return time.thread_time() - self._began

    def is_up(self) -> bool:
        return self.seconds > self._limit

    def too_slow(self) -> InputError:
        return InputError(
            f"The fit was stopped at its limit of {self._limit:g} seconds, before it had usable draws. "
            "Use fewer rows or a simpler model, or run it with mcmc-lab model, which has no time limit."
        )

    def tick(self) -> None:
        if time.monotonic() >= self._next_report:
            self._next_report = time.monotonic() + _INTERVAL
            if self._progress:
                self._progress(max(self._share, min(self.seconds / self._limit, 0.99)))
            if self.seconds > _GRACE * self._limit:
                raise self.too_slow()

    def watching(self, function: Callable[[Array], Result]) -> Callable[[Array], Result]:
        def watched(points: Array) -> Result:
            self.tick()
            return function(points)

        return watched

    def stage(self, weight: float) -> Callable[[float], None]:
        """Takes the progress of one stage of the fit, which is given this share of what is left."""
        before = self._share

        def advance(share: float) -> None:
            self._share = max(self._share, before + (0.99 - before) * weight * share)
            self.tick()

        return advance

    def finish(self) -> None:
        if self._progress:
            self._progress(1.0)
