"""A distribution to sample, and what is known about it exactly."""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Protocol

import numpy as np

from mcmc_core.base.arrays import Array


class Law(Protocol):
    """A normalised distribution on the line. `mean` and `sd` are None where they do not exist."""

    @property
    def mean(self) -> float | None: ...
    @property
    def sd(self) -> float | None: ...
    def pdf(self, x: Array) -> Array: ...
    def cdf(self, x: Array) -> Array: ...
    def ppf(self, u: Array) -> Array: ...


@dataclass(frozen=True, eq=False)
class Truth:
    """The exact answer: one marginal law a parameter, and independent draws `(rng, n) -> (n, dim)`."""

    marginals: Sequence[Law]
    draw: Callable[[np.random.Generator, int], Array]
    covariance: Array | None = None


@dataclass(frozen=True, eq=False)
class Target:
    """A log density up to a constant, batched: points `(n, dim)` give values `(n,)`.

    It is −inf outside `bounds`. `start` is a point inside the support, and `scale` a rough width of
    each parameter, from which samplers begin tuning.
    """

    log_density: Callable[[Array], Array]
    _: KW_ONLY
    names: Sequence[str] = ("x",)
    bounds: Sequence[tuple[float, float]] | None = None
    start: Sequence[float] | None = None
    scale: Sequence[float] | None = None
    gradient: Callable[[Array], Array] | None = None
    # (i, points) -> the laws of parameter i given the rest of each point, batched along the points.
    conditional: Callable[[int, Array], Law] | None = None
    truth: Truth | None = None

    @property
    def dim(self) -> int:
        return len(self.names)
