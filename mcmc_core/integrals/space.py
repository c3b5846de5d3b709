"""The variables and bounds that an integral's formulas share, and exact integrals over them."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mcmc_core.base import Array, Flags, InputError, Target
from mcmc_core.base.wording import listed
from mcmc_core.expressions.tree import Node
from mcmc_core.formulas.compiled import Compiled
from mcmc_core.formulas.parser import parse, variables
from mcmc_core.formulas.target import checked_whole, exact_answer, within_bounds
from mcmc_core.numerics.quadrature import Quadrature, Tabulated

_NEGLIGIBLE = 1e-10  # of the mass


@contextmanager
def in_the(part: str) -> Iterator[None]:
    """There are several formulas, so an error names the one at fault."""
    try:
        yield
    except InputError as error:
        raise InputError(f"In the {part}: {error}") from None


@dataclass(frozen=True, eq=False)
class Density:
    """A formula that is never negative, divided by its area."""

    tree: Node
    unnormalised: Target
    truth: Quadrature

    def log(self, points: Array) -> Array:
        return self.unnormalised.log_density(points) - self.truth.log_area

    @property
    def error(self) -> float:
        """The most that the area is likely to be out, as a share of it."""
        marginal = self.truth.marginals[0]
        if not isinstance(marginal, Tabulated):
            return 0.0
        # A pole at 0 that still holds mass so close in holds more beyond the last cell.
        distances, weights = np.abs(marginal.cells.x), marginal.cells.weights
        innermost = distances < 1e-50 * np.abs(marginal.ppf(np.array([0.25, 0.75]))).max()
        return float(marginal.cells.errors.sum() + 3 * weights[innermost].sum())

    @cached_property
    def nodes(self) -> tuple[Array, Array]:
        """Points that follow the density closely, and the share of its mass at each."""
        points, weights = self.truth.nodes()
        counts = (weights > 1e-30) & np.isfinite(self.log(points))
        return points[counts], weights[counts]

    def where(self, holds: Callable[[Array], Flags]) -> Array | None:
        """A typical point at which something `holds`, unless such points have next to no mass."""
        points, weights = self.nodes
        # It must hold on both sides, since a lone point or an edge has no mass.
        nudge = 1e-9 * np.array([1, 3])[: points.shape[1]] * (np.abs(points) + 1e-9)
        weights = weights * (holds(points - nudge) & holds(points + nudge))
        through = weights.cumsum()
        return points[np.searchsorted(through, through[-1] / 2)] if through[-1] > _NEGLIGIBLE else None


@dataclass(frozen=True, eq=False)
class Space:
    names: tuple[str, ...]
    whole: Collection[str]
    bounds: Sequence[tuple[float, float]] | None

    @classmethod
    def of(
        cls, formula: str, bounds: Sequence[tuple[float, float]] | None, whole: Collection[str]
    ) -> "Space":
        names = variables(formula)
        flags = Compiled(parse(formula), names, checked_whole(whole, names)).whole
        return cls(names, [name for name, flag in zip(names, flags, strict=True) if flag], bounds)

    def read(self, formula: str) -> Node:
        if strangers := [name for name in variables(formula, may_be_constant=True) if name not in self.names]:
            raise InputError(f"{strangers[0]} is not a variable here. Write it in {listed(self.names)}.")
        tree = parse(formula, self.names)
        for name, is_whole in zip(self.names, self.compiled(tree).whole, strict=True):
            if is_whole and name not in self.whole:
                raise InputError(f"{name} stands for a count here, but elsewhere it is continuous.")
        return tree

    def compiled(self, tree: Node) -> Compiled:
        return Compiled(tree, self.names, self.whole)

    def density(self, tree: Node) -> Density:
        compiled = self.compiled(tree)
        target = within_bounds(compiled, self.bounds)
        return Density(tree, target, exact_answer(compiled, target))

    def log_area(self, tree: Node) -> float:
        """It is infinite if the integral diverges, or is too near to that to be found."""
        try:
            return self.density(tree).truth.log_area
        except InputError:
            return np.inf


class SignedFormula:
    """A formula of any sign. At a lone point where it is undefined, it counts as 0."""

    def __init__(self, space: Space, tree: Node) -> None:
        self.compiled = space.compiled(tree)

    def __call__(self, points: Array) -> Array:
        log, sign = self.log_and_sign(points)
        with np.errstate(over="ignore", invalid="ignore"):
            return np.where(np.isfinite(log) & np.isfinite(sign), sign * np.exp(log), 0.0)

    def log_and_sign(self, points: Array) -> list[Array]:
        return list(np.broadcast_arrays(*self.compiled.log_and_sign(points), points[:, 0])[:2])

    def is_undefined(self, points: Array) -> Flags:
        log, sign = self.log_and_sign(points)
        return np.asarray(~(log < np.inf) | (np.isnan(sign) & (log > -np.inf)))

    def place(self, point: Array) -> str:
        return self.compiled.place(np.array([float(f"{value:.3g}") for value in point]))

    def undefined_at(self, point: Array) -> InputError:
        return InputError(
            f"The formula is undefined or infinite at {self.place(point)}. Set bounds that leave that out, "
            "or multiply it by a condition that is false there."
        )
