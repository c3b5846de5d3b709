"""A distribution to sample, and what is known about it exactly."""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Protocol

import numpy as np

from mcmc_core.base.arrays import Array
from mcmc_core.base.errors import InputError

ValueAndGradient = Callable[[Array], tuple[Array, Array]]


class Distribution(Protocol):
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
    """The exact answer: each parameter's marginal, and independent draws `(rng, n) -> (n, dim)`.

    `doubts` are sentences on each mean or sd that is left out because it could not be computed.
    """

    marginals: Sequence[Distribution]
    draw: Callable[[np.random.Generator, int], Array]
    covariance: Array | None = None
    doubts: Sequence[str] = ()

    @classmethod
    def on_a_line(cls, distribution: Distribution) -> "Truth":
        covariance = None if distribution.sd is None else np.array([[distribution.sd**2]])
        return cls((distribution,), lambda rng, n: distribution.ppf(rng.random((n, 1))), covariance)


@dataclass(frozen=True, eq=False)
class Target:
    """A log density up to a constant, batched: points `(n, dim)` give values `(n,)`.

    `names`, `bounds`, `start` and `scale` each hold one entry a parameter, and any of them sets the
    dimension. `bounds` are open intervals `(low, high)`: outside them the log density is −inf, and
    the function given is not called. `start` is a point inside the support, and `scale` a rough width
    of each parameter, from which samplers begin tuning. `gradient` maps `(n, dim)` to `(n, dim)`.
    `value_and_gradient`, `conditional`, `truth`, `whole` and `box` are private, and may change.
    """

    log_density: Callable[[Array], Array]
    _: KW_ONLY
    names: Sequence[str] = ()
    bounds: Sequence[tuple[float, float]] | None = None
    start: Sequence[float] | None = None
    scale: Sequence[float] | None = None
    gradient: Callable[[Array], Array] | None = None
    # Both in one pass, where that is cheaper. It stands in for a missing `gradient`.
    value_and_gradient: ValueAndGradient | None = None
    # (i, points) -> the distributions of parameter i given the rest of each point, batched along the points.
    conditional: Callable[[int, Array], Distribution] | None = None
    truth: Truth | None = None
    # Flags the parameters that are whole numbers. Between them, the density is that of the nearest one.
    whole: Sequence[bool] = ()

    def __post_init__(self) -> None:
        for field in ("log_density", "gradient", "value_and_gradient", "conditional"):
            given = getattr(self, field)
            if not callable(given) and (given is not None or field == "log_density"):
                raise InputError(f"{field} must be a function, not {type(given).__name__}.")
        if self.gradient is None and (both := self.value_and_gradient):
            object.__setattr__(self, "gradient", lambda points: both(points)[1])
        start = _numbers("start", self.start, (), "[0.0, 1.5]")
        scale = _numbers("scale", self.scale, (), "[1.0, 0.1]")
        bounds = _numbers("bounds", self.bounds, (2,), "[(0, math.inf), (-1, 1)]")
        sizes = {"start": start, "scale": scale, "bounds": bounds}
        names = _names(self.names, {field: len(rows) for field, rows in sizes.items() if rows is not None})
        object.__setattr__(self, "names", names)
        if scale is not None:
            if not np.all(np.isfinite(scale) & (scale > 0)):
                raise InputError("Every scale must be a finite number above 0.")
            object.__setattr__(self, "scale", tuple(scale.tolist()))
        if bounds is not None:
            if not np.all(bounds[:, 0] < bounds[:, 1]):
                raise InputError("Each lower bound must be a number below its upper bound.")
            object.__setattr__(self, "bounds", tuple(map(tuple, bounds.tolist())))
            if np.isfinite(bounds).any():
                object.__setattr__(self, "log_density", _confined(self.log_density, *bounds.T))
                if self.value_and_gradient:
                    confined = _both_confined(self.value_and_gradient, *bounds.T)
                    object.__setattr__(self, "value_and_gradient", confined)
        if start is not None:
            for name, value, (low, high) in zip(names, start, self.box, strict=True):
                if not low < value < high:
                    raise InputError(
                        f"The start {name} = {value:g} is outside the support: "
                        f"choose a value strictly between {low:g} and {high:g}."
                    )
            object.__setattr__(self, "start", tuple(start.tolist()))

    @property
    def dim(self) -> int:
        return len(self.names)

    def rounded(self, points: Array) -> Array:
        """Points `(..., dim)`, with each whole parameter at the nearest whole number."""
        return np.where(self.whole, np.rint(points) + 0.0, points) if any(self.whole) else points

    @property
    def box(self) -> Array:
        """The bounds as an array `(dim, 2)`, infinite where there are none."""
        return np.array(self.bounds or [(-np.inf, np.inf)] * self.dim)


def _numbers(field: str, given: object, entry_shape: tuple[int, ...], example: str) -> Array | None:
    if given is None:
        return None
    error = InputError(f"{field} must hold one entry for each parameter, such as {example} for two.")
    try:
        numbers = np.array(given, dtype=float, ndmin=1 + len(entry_shape))
    except (TypeError, ValueError):
        raise error from None
    if numbers.shape[1:] != entry_shape or not numbers.size:
        raise error
    return numbers


def _names(given: Sequence[str], sizes: dict[str, int]) -> tuple[str, ...]:
    if isinstance(given, str) or not np.iterable(given) or not all(isinstance(n, str) and n for n in given):
        raise InputError('names must be a list of names, such as ["mu", "sigma"].')
    if len(set(given)) < len(given):
        raise InputError("Two parameters have the same name: give each its own.")
    if len(given):
        sizes = {"names": len(given), **sizes}
    if len(set(sizes.values())) > 1:
        counts = ", ".join(f"{field} has {size}" for field, size in sizes.items())
        raise InputError(f"Give one entry for each parameter everywhere: {counts}.")
    dim = max(sizes.values(), default=1)
    return tuple(given) or (("x", "y")[:dim] if dim <= 2 else tuple(f"x{i + 1}" for i in range(dim)))


def _confined(log_density: Callable[[Array], Array], low: Array, high: Array) -> Callable[[Array], Array]:
    def confined(points: Array) -> Array:
        within = (points > low) & (points < high)
        if within.all():
            return log_density(points)
        inside = within.all(axis=1)
        values = np.full(len(points), -np.inf)
        if inside.any():
            values[inside] = log_density(points[inside])
        return values

    return confined


def _both_confined(both: ValueAndGradient, low: Array, high: Array) -> ValueAndGradient:
    def confined(points: Array) -> tuple[Array, Array]:
        inside = ((points > low) & (points < high)).all(axis=1)
        if inside.all():
            return both(points)
        values, gradients = np.full(len(points), -np.inf), np.zeros(points.shape)
        if inside.any():
            values[inside], gradients[inside] = both(points[inside])
        return values, gradients

    return confined
