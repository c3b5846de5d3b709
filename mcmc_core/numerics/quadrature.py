"""The exact answer for a density in one or two variables, wherever its mass lies and at any scale."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from mcmc_core.base import Array, Distribution, Indices, InputError, Target, Truth
from mcmc_core.numerics.adaptive import LOG_ZERO, Cells, integrate
from mcmc_core.numerics.divergence import DOUBT, REACH, beyond_reach, endless_poles
from mcmc_core.numerics.piecewise import Piecewise
from mcmc_core.numerics.whole_numbers import WholeNumbers

# (i, points) -> values (n, k) of parameter i at which something may happen, given the rest of each point.
Landmarks = Callable[[int, Array], Array]


def _grid(powers_of_four: Array) -> Array:
    """Points either side of 0, up to REACH at the power 50. None is round: sin(πx) is 0 at round ones."""
    distances = REACH * 4.0 ** (np.unique(powers_of_four) - 50)
    return np.concatenate([-distances, [0], distances])


_GRID = _grid(np.arange(-8, 50.1, 0.5))
# For a typed density, which may hold waves or specks at everyday distances.
_FINE_GRID = _grid(np.r_[np.arange(-8, 50.1, 0.5), np.arange(-1, 6, 1 / 64)])
_NESTED_GRID = _grid(np.arange(-8.0, 51))
# Along a slice of a plane the points are fewer. They go further out, so that a heavy tail is not cut short,
# and further in, where the slices of exp(−y(1 + x²)) lie when x is large.
_SLICE_GRID = _grid(np.array([-85.0, -65, -45, -4, -2, -1, 0, 1, 2, 3, *range(4, 16, 2), *range(16, 65, 8)]))


class Tabulated(Piecewise):
    """A distribution found by quadrature. `log_area` is the log of the constant that normalises it.

    A far tail with less than the share `ignore` of a moment has no say in whether it exists.
    Only the first `moments` moments are given: 1 is the mean alone.
    """

    def __init__(self, cells: Cells, ignore: float, moments: int = 2) -> None:
        super().__init__(*cells.pieces())
        self.cells = cells
        self.ignore = ignore
        self.moments = moments
        self.log_area = float(cells.log_areas[0])

    @cached_property
    def mean(self) -> float | None:
        left, right = self._tails(1)
        if left + right == np.inf or self.moments < 1:
            return None
        terms = self.cells.weights * self.cells.x
        mean, noise = terms.sum() + right - left, (self.cells.errors.sum() + 1e-12) * np.abs(terms).sum()
        return float(mean) if abs(mean) > noise else 0.0

    @cached_property
    def sd(self) -> float | None:
        if self.mean is None or self.moments < 2 or (tails := self._tails(2).sum()) == np.inf:
            return None
        return float(np.sqrt((self.cells.weights * (self.cells.x - self.mean) ** 2).sum() + tails))

    def ppf(self, u: Array) -> Array:
        x = super().ppf(u)
        return np.where((u == 0.5) & (np.abs(x) < self._hair), 0.0, x)

    @cached_property
    def _hair(self) -> float:
        """A median this near 0 is 0, and should not be printed as 2.5e-16."""
        return 1e-7 * float(np.abs(super().ppf(np.array([0.25, 0.75]))).min())

    def _tails(self, order: int) -> Array:
        return beyond_reach(self.cells, order, float(self.ppf(np.array(0.5))), ignore=self.ignore)


@dataclass(frozen=True, eq=False, kw_only=True)
class Quadrature(Truth):
    """An exact answer that was found by quadrature or summation. `log_area` normalises the density.

    `from_uniforms` is the inverse transform, one variable at a time, of points `(n, dim)` in the unit square.
    `nodes` gives the points `(n, dim)` that were used, and the share of the mass that each stands for.
    """

    log_area: float
    from_uniforms: Callable[[Array], Array]
    nodes: Callable[[], tuple[Array, Array]]

    @classmethod
    def of(
        cls,
        marginals: Sequence[Distribution],
        covariance: Array | None,
        log_area: float,
        from_uniforms: Callable[[Array], Array],
        nodes: Callable[[], tuple[Array, Array]],
    ) -> "Quadrature":
        def draw(rng: np.random.Generator, n: int) -> Array:
            return from_uniforms(rng.random((n, len(marginals))))

        return cls(marginals, draw, covariance, log_area=log_area, from_uniforms=from_uniforms, nodes=nodes)

    @classmethod
    def of_a_line(
        cls, found: Tabulated | WholeNumbers, nodes: Callable[[], tuple[Array, Array]]
    ) -> "Quadrature":
        return cls.of((found,), Truth.on_a_line(found).covariance, found.log_area, found.ppf, nodes)


class NoMassError(InputError):
    def __init__(self) -> None:
        super().__init__(
            "The density is zero everywhere that was searched. "
            "If its mass lies in a small region, give bounds around it or a start inside it."
        )


def tabulate(
    log_f: Callable[[Array], Array],
    *,
    bounds: Sequence[float] | Array = (-np.inf, np.inf),
    landmarks: Sequence[float] | Array = (),
    name: str = "x",
    tolerance: float = 1e-10,
    budget: int = 20_000,
    grid: Array = _GRID,
    nested: bool = False,
) -> Tabulated:
    """The distribution whose density is proportional to exp(log_f). `landmarks` are places worth a look.

    A `nested` density is itself an integral: it is costly, and too rough far out to show a faint tail.
    """
    edges = _edges(_NESTED_GRID if nested else grid, np.array([landmarks], float), np.asarray(bounds))
    places = np.unique(np.r_[0, landmarks])
    places = places[(np.abs(places) < REACH) & (places > bounds[0]) & (places < bounds[1])]
    if len(places) and len(poles := endless_poles(log_f, places, size_of_zero=1 if nested else 1e-50)):
        raise too_steep(name, poles[np.abs(poles).argmin()])
    cells = integrate(lambda _, x: log_f(x), edges, tolerance=tolerance, passes=250, budget=budget)
    ignore = DOUBT if nested else 0.0
    _check_area(cells, name, ignore)
    return Tabulated(cells, ignore)


def with_start(target: Target, landmarks: Landmarks | None) -> Landmarks:
    """The target's start is worth a look too."""

    def marks(i: int, points: Array) -> Array:
        found = landmarks(i, points) if landmarks else np.empty((len(points), 0))
        return np.column_stack([found, np.full(len(points), target.start[i])]) if target.start else found

    return marks


def quadrature_truth(target: Target, landmarks: Landmarks | None = None) -> Quadrature:
    """Marginals, independent draws and covariance of a target in one or two dimensions."""
    marks = with_start(target, landmarks)
    if target.dim == 2:
        return _plane_truth(target, marks)
    distribution = tabulate(
        lambda x: target.log_density(x[:, None]),
        bounds=target.box[0],
        landmarks=marks(0, np.full((1, 1), np.nan))[0],
        name=target.names[0],
        grid=_FINE_GRID,
    )
    cells = distribution.cells
    return Quadrature.of_a_line(distribution, lambda: (cells.x.reshape(-1, 1), cells.weights.ravel()))


def without_moment(truth: Quadrature, i: int, order: int, name: str, reason: str) -> Quadrature:
    """The same, with no mean (`order` 1) or no sd (`order` 2) for parameter i, and a note of the reason."""
    marginals, marginal = list(truth.marginals), truth.marginals[i]
    if not isinstance(marginal, Tabulated) or (marginal.mean, marginal.sd)[order - 1] is None:
        return truth
    marginals[i] = Tabulated(marginal.cells, marginal.ignore, order - 1)
    doubt = (
        f"No exact {('mean or sd', 'sd')[order - 1]} is given for {name}, and there may be none: {reason}."
    )
    return replace(truth, marginals=marginals, covariance=None, doubts=(*truth.doubts, doubt))


def slices(
    target: Target, marks: Landmarks, i: int, at: Array, grid: Array = _SLICE_GRID, tolerance: float = 1e-6
) -> Cells:
    """A density in the plane along the other parameter, with parameter i held at each value of `at`."""

    def log_f(row: Indices, other: Array) -> Array:
        return target.log_density(np.column_stack((other, at[row]) if i else (at[row], other)))

    places = marks(1 - i, np.column_stack([at, at]))
    edges = _edges(grid, places, target.box[1 - i])
    return integrate(log_f, edges, tolerance=tolerance, passes=50, budget=400 + 3 * places.shape[1])


def check_slices(across: Cells, weights: Array, name: str) -> None:
    """Refuses slices along `name` whose areas are in doubt, if their `weights` count."""
    beyond = (across.weights * (np.abs(across.x) > REACH)).sum(axis=1)
    if weights @ np.add.reduceat(beyond, across.firsts) > DOUBT:
        raise endless(name, "±∞")
    if weights @ np.add.reduceat(across.errors, across.firsts) > DOUBT:
        raise InputError(
            "The density cannot be integrated: along some line it is infinite, or varies too fast. "
            "Smooth it there, or set bounds that leave that part out."
        )


def _plane_truth(target: Target, marks: Landmarks) -> Quadrature:
    """Integrate along slices, and then across them."""
    slice_errors: list[dict[float, float]] = [{}, {}]

    def marginal(i: int) -> Tabulated:
        def log_f(at: Array) -> Array:
            distinct, back = np.unique(at, return_inverse=True)
            cells = slices(target, marks, i, distinct)
            errors = np.add.reduceat(cells.errors, cells.firsts)
            slice_errors[i].update(zip(distinct.tolist(), errors.tolist(), strict=True))
            return cells.log_areas[back]

        places = marks(i, np.full((1, 2), np.nan))[0]
        name, bounds, budget = target.names[i], target.box[i], 500 + 3 * len(places)
        return tabulate(
            log_f, bounds=bounds, landmarks=places, name=name, tolerance=1e-6, budget=budget, nested=True
        )

    first, second = marginal(0), marginal(1)
    counts = first.cells.weights > 1e-30
    x, weights = first.cells.x[counts], first.cells.weights[counts]
    across = slices(target, marks, 0, x)
    check_slices(across, weights, target.names[1])
    covariance = None
    if first.sd is not None and second.sd is not None:
        means = np.add.reduceat((across.weights * across.x).sum(axis=1), across.firsts)
        cross = weights @ ((x - weights @ x) * (means - weights @ means))
        covariance = np.array([[first.sd**2, cross], [cross, second.sd**2]])
    near = second.ppf(np.array([1e-12, 1e-6, 1e-3, *np.linspace(0.05, 0.95, 7), 0.999, 1 - 1e-6, 1 - 1e-12]))

    def from_uniforms(u: Array) -> Array:
        points = u.copy()
        for block in np.array_split(points, -(-len(u) // 2000)):
            block[:, 0] = first.ppf(block[:, 0])
            conditionals = slices(target, marks, 0, block[:, 0], near, 1e-5)
            block[:, 1] = conditionals.quantiles(block[:, 1], np.arange(len(block)))
        return points

    def nodes() -> tuple[Array, Array]:
        cells = slices(target, marks, 0, x)  # again, since they are too many to keep
        points = np.column_stack([x[cells.row].repeat(5), cells.x.ravel()])
        return points, (weights[cells.row, None] * cells.weights).ravel()

    truth = Quadrature.of((first, second), covariance, first.log_area, from_uniforms, nodes)
    for i, found in enumerate((first, second)):
        if order := _first_unsure_moment(found, slice_errors[i]):
            reason = "its tail runs along a ridge that is too thin to integrate"
            truth = without_moment(truth, i, order, target.names[i], reason)
    return truth


def _first_unsure_moment(marginal: Tabulated, slice_errors: dict[float, float]) -> int | None:
    """Slices with next to no mass can still carry a moment, and then they must be accurate too."""
    x, weights = marginal.cells.x.ravel(), marginal.cells.weights.ravel()
    errors = np.array([slice_errors[at] for at in x.tolist()])
    for order in (1, 2):
        terms = weights * np.abs(x - marginal.ppf(np.array(0.5))) ** order
        if terms @ errors > DOUBT * terms.sum():
            return order
    return None


def _edges(grid: Array, landmarks: Array, bounds: Array) -> Array:
    """For each row of landmarks: the grid, and each landmark and bound with a point on either side."""
    finite = bounds[np.isfinite(bounds)]
    marks = np.column_stack([landmarks, np.tile(finite, (len(landmarks), 1))])
    marks = np.where(np.abs(marks) < REACH, marks, grid[0])
    nudge = 1e-12 * np.maximum(np.abs(marks), 1e-3)
    edges = np.column_stack([np.tile(grid, (len(marks), 1)), marks - nudge, marks, marks + nudge])
    return np.sort(np.clip(edges, *bounds), axis=1)


def endless(name: str, side: str) -> InputError:
    return InputError(
        f"The density is not integrable, or only barely: it does not fall fast enough as {name} → {side} "
        f"for its area to be found. Make it decay there, or set bounds on {name}."
    )


def too_steep(name: str, place: float) -> InputError:
    return InputError(
        f"The density is not integrable near {name} = {round(place, 12) + 0.0:.6g}, or only barely: it rises "
        "too steeply there, or varies too fast, for its area to be found. Smooth it, or set bounds that "
        "leave that point out."
    )


def _check_area(cells: Cells, name: str, ignore: float) -> None:
    if cells.log_areas[0] <= LOG_ZERO:
        raise NoMassError
    left, right = beyond_reach(cells, 0, ignore=ignore)
    if max(left, right) > DOUBT:
        raise endless(name, "+∞" if right > DOUBT else "−∞")
    worst = cells.errors.argmax()
    if cells.errors[worst] > DOUBT / 30 or cells.errors.sum() > 10 * DOUBT:
        raise too_steep(name, float(cells.x[worst, 2]))
