"""From a typed formula to a Target, with its exact answer."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np

from mcmc_core.base import Array, Distribution, InputError, Target, Truth
from mcmc_core.formulas.compiled import Compiled
from mcmc_core.formulas.crossings import jumps
from mcmc_core.formulas.densities import VARIABLES
from mcmc_core.formulas.far_checks import checked_far_out
from mcmc_core.formulas.parser import parse, variables
from mcmc_core.numerics.divergence import REACH
from mcmc_core.numerics.quadrature import Quadrature, quadrature_truth
from mcmc_core.numerics.summation import summed_truth

# Operations on single numbers that the search may spend: a few seconds.
_MAX_WORK = 330_000_000
_BLOCK = 16_384
_MOST_JUMPS = {1: 3000, 2: 120}  # for each variable, in each dimension


@dataclass(frozen=True, eq=False, kw_only=True)
class FormulaTarget(Target):
    formula: str


def target_from_formula(
    formula: str,
    *,
    bounds: Sequence[tuple[float, float]] | None = None,
    start: Sequence[float] | None = None,
    whole: Collection[str] = (),
) -> Target:
    """A target from an unnormalised density in one or two variables, such as `"exp(-x^4 + 3*x^2)"`.

    Its mass is searched for, and its `truth` found by quadrature. `bounds`, a pair `(low, high)` for
    each variable, cut the density off. `start`, a value for each variable, is where chains begin, and
    shows the search where to look. Where the formula is undefined, the density is zero. A formula
    that is mistyped, negative, zero everywhere or not integrable raises `InputError`.

    A variable that stands for a count, as in `"dpois(k, 3)"`, takes only whole numbers, and so does any
    that is named in `whole`. Its bounds are included.
    """
    names = variables(formula)
    density = Compiled(parse(formula), names, checked_whole(whole, names))
    try:
        return _target(formula, density, bounds, start)
    except InputError as error:
        if len(density.names) == 1 or density.names == VARIABLES:
            raise
        raise InputError(
            f"{error} The formula was read as having two variables, {' and '.join(density.names)}: "
            "if one is a constant or a typing slip, replace it."
        ) from None


def checked_whole(whole: Collection[str], names: Sequence[str]) -> Collection[str]:
    if isinstance(whole, str) or not np.iterable(whole) or not all(name in names for name in whole):
        raise InputError(f"List the whole-number variables by name. The variables are: {', '.join(names)}.")
    return whole


def within_bounds(density: Compiled, bounds: Sequence[tuple[float, float]] | None) -> Target:
    """The density with no exact answer yet. A whole variable's bounds move out by a half, to include them."""
    box = Target(density.log, names=density.names, bounds=bounds).box
    if np.any(np.isfinite(box) & (np.abs(box) >= REACH)):
        raise InputError(f"Keep each bound within ±{REACH:g}, or write inf for no bound.")
    halves = np.column_stack([np.ceil(box[:, 0]) - 0.5, np.floor(box[:, 1]) + 0.5])
    box = np.where(np.array(density.whole)[:, None], halves, box)
    if np.any(box[:, 0] == box[:, 1]):
        raise InputError("No whole number lies within these bounds.")
    return Target(density.log, names=density.names, bounds=box.tolist(), whole=density.whole)


def exact_answer(density: Compiled, target: Target) -> Quadrature:
    """Raises `InputError` for a density that is negative somewhere, zero everywhere or not integrable."""
    truth = _searched(density, target, [np.empty(0)] * target.dim)
    edges = [
        np.empty(0) if is_whole else jumps(density.value, i, rough, target.box[i], _MOST_JUMPS[target.dim])
        for i, (rough, is_whole) in enumerate(zip(truth.marginals, density.whole, strict=True))
    ]
    if any(map(len, edges)):
        truth = _searched(density, target, edges)
    return checked_far_out(density, truth, target.box)


def _searched(density: Compiled, target: Target, edges: Sequence[Array]) -> Quadrature:
    def landmarks(i: int, points: Array) -> Array:
        return np.column_stack([density.landmarks(i, points), np.tile(edges[i], (len(points), 1))])

    search = _Search(density)
    watched = replace(target, log_density=search.log_size)
    try:
        return (summed_truth if any(target.whole) else quadrature_truth)(watched, landmarks)
    finally:
        search.close()  # "It is negative" is the more useful thing to hear, whatever else went wrong.


def _target(
    formula: str,
    density: Compiled,
    bounds: Sequence[tuple[float, float]] | None,
    start: Sequence[float] | None,
) -> Target:
    target = replace(within_bounds(density, bounds), start=start)
    if target.start and target.log_density(np.array([target.start]))[0] == -np.inf:
        raise InputError(
            f"The density is not positive and finite at the start, {density.place(np.array(target.start))}. "
            "Choose a start inside its support, or give none."
        )
    truth = exact_answer(density, target)
    quartiles = np.array([distribution.ppf(np.array([0.25, 0.75])) for distribution in truth.marginals])
    return FormulaTarget(
        density.log,
        formula=formula,
        names=density.names,
        bounds=[
            target.box[i].tolist() if density.whole[i] else _support(density, i, distribution, target.box[i])
            for i, distribution in enumerate(truth.marginals)
        ],
        start=target.rounded(np.array(target.start or _typical_point(target, truth))).tolist(),
        scale=np.maximum(np.diff(quartiles)[:, 0] / 1.349, np.where(density.whole, 1, 1e-300)).tolist(),
        gradient=None if any(density.whole) else density.gradient,
        conditional=(lambda i, points: truth.marginals[0]) if target.dim == 1 else None,
        truth=truth,
        whole=density.whole,
    )


class _Search:
    """Watches the quadrature's search for negative values, and stops it when it has cost too much."""

    def __init__(self, density: Compiled) -> None:
        self.density = density
        self.open = True
        self.work = 0
        self.highest = -np.inf
        self.negatives = [np.empty((0, len(density.names)))]

    def log_size(self, points: Array) -> Array:
        if not self.open:
            return self.density.log(points)
        self.work += (len(points) + 3000) * (self.density.program.calls + 60)
        if self.work > _MAX_WORK:
            raise InputError("The formula is too intricate to integrate. Simplify it, or give bounds.")
        return np.concatenate([self._look(points[i : i + _BLOCK]) for i in range(0, len(points), _BLOCK)])

    def _look(self, points: Array) -> Array:
        log, sign, _ = np.broadcast_arrays(*self.density.log_and_sign(points), points[:, 0])
        log = np.where(np.isfinite(log) & (np.abs(sign) > 0), log, -np.inf)
        self.highest = max(self.highest, log.max())
        negative = points[(sign < 0) & (log > -np.inf)]
        self.negatives.append(negative[:: 1 + len(negative) // 500])
        return log

    def close(self) -> None:
        points = np.concatenate(self.negatives)
        self.open, self.negatives = False, []
        # Rounding can dip below zero beside a root. A true negative is large, or holds up nearby.
        log, _ = self.density.log_and_sign(points)
        left, right = (self.density.log_and_sign(points * nudge)[1] < 0 for nudge in (0.99, 1.01))
        points = points[np.broadcast_to((log > self.highest - 20) | (left & right), len(points))]
        if len(points):
            plainest = points[np.abs(np.log(np.abs(points) + 1e-3)).sum(axis=1).argmin()]
            rounded = [plainest.round(digits) + 0.0 for digits in range(4)]
            plainest = next((p for p in rounded if self.density.log_and_sign(p[None])[1] < 0), plainest)
            raise InputError(
                f"The formula is negative at {self.density.place(plainest)}, and a density cannot be. "
                "Type the density, not its log; or cut that part off, with bounds or with a condition "
                f"such as ({self.density.names[0]}>0)."
            ) from None


def _support(density: Compiled, i: int, distribution: Distribution, bounds: Array) -> tuple[float, float]:
    """Draw the bounds in to a landmark where the mass ends, such as the 0 of (x>0)."""
    marks = density.landmarks(i, np.full((1, len(density.names)), np.nan))[0]
    marks = marks[np.isfinite(marks)] + 0.0
    first, last = distribution.ppf(np.array([1e-12, 1 - 1e-12]))
    slack = 1e-3 * (last - first)
    low = marks[
        (distribution.cdf(marks) < 1e-12) & (marks > first - slack) & (distribution.pdf(marks - slack) == 0)
    ]
    high = marks[
        (distribution.cdf(marks) > 1 - 1e-12)
        & (marks < last + slack)
        & (distribution.pdf(marks + slack) == 0)
    ]
    return float(low.max(initial=bounds[0])), float(high.min(initial=bounds[1]))


def _typical_point(target: Target, truth: Truth) -> list[float]:
    """A point of high density. The very highest may be a pole, or the neck of a funnel."""
    draws = truth.draw(np.random.default_rng(0), 40)
    return list(draws[np.argsort(target.log_density(draws))[-12]])
