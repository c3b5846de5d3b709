"""Who is told how far a fit has got. A listener that raises an exception stops the fit.

A result fits again when its `sensitivity` or `comparison` is first read, long after `fit` has returned. So
the listener belongs to the code that is waiting, and not to the result.
"""

import math
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar

from mcmc_core.base import Array

Progress = Callable[[float], None]

_listener: ContextVar[Progress] = ContextVar("listener", default=lambda share: None)


def report(share: float) -> None:
    _listener.get()(share)


@contextmanager
def reporting_to(progress: Progress | None) -> Iterator[None]:
    """Within the block, `progress` is told the share done, often. None keeps the present listener."""
    token = _listener.set(progress or _listener.get())
    try:
        yield
    finally:
        _listener.reset(token)


def stage(turn: int, stages: int) -> AbstractContextManager[None]:
    """The block is one of several equal parts of the work, counting from 0."""
    whole = _listener.get()
    return reporting_to(lambda share: whole((turn + share) / stages))


def counted(log_density: Callable[[Array], Array], expected: int) -> Callable[[Array], Array]:
    """The same function, which reports after each call. The share nears 1 as the points pass `expected`."""
    done = 0

    def reporting(points: Array) -> Array:
        nonlocal done
        done += len(points)
        report(math.tanh(done / expected))
        return log_density(points)

    return reporting
