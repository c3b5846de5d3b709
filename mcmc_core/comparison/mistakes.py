"""Which common mistake explains draws that are wrong.

Each mistake makes a chain sample another density that can be written down. It is named only if the draws
agree with that density, by the same checks that they failed against the right one.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import product

import numpy as np

from mcmc_core.base import Array, Notice, Target
from mcmc_core.comparison.differences import failed, run_checks
from mcmc_core.comparison.reference import Reference
from mcmc_core.diagnostics import ess_bulk
from mcmc_core.formula import Factor
from mcmc_core.numerics.distributions import Normal
from mcmc_core.numerics.piecewise import Piecewise

# A mistake, and the log of the density that it leads to at each point of the grid.
Candidate = tuple[Notice, Array]

REJECTIONS = Notice(
    "rejections_dropped",
    "Rejected steps were not recorded. After a rejection, the current point must be stored again.",
)
_LEAST_ESS = 100  # with fewer, the draws would fit nearly anything


def likely_mistakes(draws: Array, reference: Reference) -> list[Notice]:
    """Usually one or none. There are more if the draws cannot tell them apart."""
    repeated = (draws[:, 1:] == draws[:, :-1]).any(axis=2)
    is_zero = (draws == 0).all(axis=2)
    if is_zero.mean() > 0.1 and repeated[~is_zero[:, 1:]].sum() < 0.02 * np.count_nonzero(~is_zero):
        return [REJECTIONS]  # an array of zeros, filled in only at the accepted steps
    sizes = [ess_bulk(draws[:, :, i]) for i in range(draws.shape[2])]
    if reference.target is None or reference.target.dim > 2 or not np.min(sizes) >= _LEAST_ESS:
        return []
    with np.errstate(all="ignore"):
        grid = _Grid(draws, reference, reference.target)
        has_repeats = repeated.mean() > 0.02
        if not has_repeats and (found := _best_fits(grid, _without_rejections(grid))):
            return found
        candidates = [
            *_without_jacobian(grid),
            *_without_factor(grid, [factor for factor in reference.priors if factor.is_prior]),
            *(_with_power(grid) if has_repeats else ()),
        ]
        unsure = [factor for factor in reference.priors if not factor.is_prior]
        return _best_fits(grid, iter(candidates)) or _best_fits(grid, _without_factor(grid, unsure))


class _Grid:
    """Cells that cover both the draws and the target, on which any density is quickly normalised."""

    def __init__(self, draws: Array, reference: Reference, target: Target) -> None:
        self.draws, self.target = draws, target
        count = 300 if target.dim == 1 else 28
        levels = (1 - np.cos(np.linspace(0, np.pi, count))) / 2
        self.edges = []
        for i, exact in enumerate(reference.marginals):
            x = draws[:, :, i]
            even = np.linspace(x.min() - 0.3 * np.ptp(x), x.max() + 0.3 * np.ptp(x), count)
            edges = np.r_[np.quantile(x, levels), exact.ppf(np.clip(levels, 1e-9, 1 - 1e-9)), even]
            self.edges.append(np.unique(np.clip(edges, *target.box[i])))
        centres = np.meshgrid(*((edges[1:] + edges[:-1]) / 2 for edges in self.edges), indexing="ij")
        self.shape = centres[0].shape
        self.points = np.column_stack([centre.ravel() for centre in centres])
        self.log_areas = np.log(np.meshgrid(*map(np.diff, self.edges), indexing="ij")).sum(axis=0).ravel()
        self.log_density = target.log_density(self.points)

    def masses(self, log_density: Array) -> Array:
        logs = np.where(np.isfinite(log_density), log_density + self.log_areas, -1e300)
        masses = np.exp(logs - logs.max())
        return np.asarray(masses / masses.sum())

    def reference(self, log_density: Array) -> Reference:
        masses = self.masses(log_density)
        table = masses.reshape(self.shape)
        totals = [table] if table.ndim == 1 else [table.sum(axis=1), table.sum(axis=0)]
        marginals = [Piecewise(e, np.ones(len(e)), m) for e, m in zip(self.edges, totals, strict=True)]
        covariance = np.atleast_2d(np.cov(self.points.T, aweights=masses, ddof=0))
        return Reference(self.target.names, marginals, covariance)


def _best_fits(grid: _Grid, candidates: Iterator[Candidate]) -> list[Notice]:
    """The best that the draws agree with, and any of another kind that fits nearly as well."""
    misfits = []
    for mistake, log_density in candidates:
        checks = run_checks(grid.draws, grid.reference(log_density))
        misfit = sum(check.errors_off**2 for check in checks)
        if np.isfinite(misfit) and not failed(checks):
            misfits.append((misfit, mistake))
    best: dict[str, Notice] = {}
    misfits.sort(key=lambda pair: pair[0])
    for misfit, mistake in misfits:
        if misfit < misfits[0][0] + 25:
            best.setdefault(mistake.code, mistake)
    return list(best.values())


def _without_rejections(grid: _Grid) -> Iterator[Candidate]:
    """The accepted points alone have density π(x) × the chance of accepting a move from x."""
    jumps = np.diff(grid.draws, axis=1).std(axis=(0, 1))
    steps = _even_normals(len(jumps)) * jumps
    for scale in (1.1, 1.5, 2.2, 3.5):  # accepted steps are shorter than proposed ones
        ratios = (grid.target.log_density(grid.points + scale * step) - grid.log_density for step in steps)
        acceptance = sum(np.nan_to_num(np.exp(np.minimum(ratio, 0))) for ratio in ratios)
        yield REJECTIONS, grid.log_density + np.log(acceptance)


def _even_normals(dim: int, count: int = 64) -> Array:
    """Standard normal points in one or two dimensions, spread more evenly than random ones."""
    levels = (np.arange(count) + 0.5) / count
    if dim == 1:
        return Normal().ppf(levels)[:, None]
    angles = np.arange(count) * np.pi * (3 - 5**0.5)  # the golden angle
    return np.asarray(np.sqrt(-2 * np.log(levels))[:, None] * np.c_[np.cos(angles), np.sin(angles)])


def _without_jacobian(grid: _Grid) -> Iterator[Candidate]:
    """A walk on log x that leaves out its Jacobian, or the equal Hastings term, samples π(x)/x."""
    inside = np.isfinite(grid.log_density)
    options = []
    for i, name in enumerate(grid.target.names):
        x, scales = grid.points[:, i], {"": np.zeros(len(grid.points))}
        if _is_excluded(grid, i, np.negative):
            scales[f"log({name})"] = np.log(x)
            if x[inside].max() < 1 and _is_excluded(grid, i, lambda values: 2 - values):
                scales[f"logit({name})"] = np.log(x * (1 - x))
        options.append(scales.items())
    for choice in product(*options):
        if walked := " and ".join(scale for scale, _ in choice if scale):
            log_jacobian = sum(term for _, term in choice)
            for times, fault in ((1, "missing"), (2, "upside down"), (-1, "counted twice")):
                message = f"The Hastings term or Jacobian is {fault}, for a proposal that steps in {walked}."
                yield Notice("hastings_or_jacobian", message), grid.log_density - times * log_jacobian


def _is_excluded(grid: _Grid, i: int, reflect: Callable[[Array], Array]) -> bool:
    """Whether the target is zero at the mirror images of the draws, with parameter i reflected."""
    points = grid.draws.reshape(-1, grid.target.dim)[::20].copy()
    points[:, i] = reflect(points[:, i])
    return bool(np.isfinite(grid.target.log_density(points)).mean() < 0.01)


def _without_factor(grid: _Grid, factors: Sequence[Factor]) -> Iterator[Candidate]:
    for factor in factors:
        what = "The prior" if factor.is_prior else "A part of the density, perhaps the prior,"
        message = f"{what} was left out: the draws fit the target without {factor.text}."
        yield Notice("prior_left_out", message), grid.log_density - factor.log(grid.points)


def _with_power(grid: _Grid) -> Iterator[Candidate]:
    """Accepting with the ratio to the power k samples π^k. The best k matches the draws' mean of log π."""
    logs = grid.target.log_density(grid.draws.reshape(-1, grid.target.dim))
    if not np.isfinite(logs).any():
        return
    wanted, inside = logs[np.isfinite(logs)].mean(), np.isfinite(grid.log_density)
    low, high = 1 / 64, 64.0
    for _ in range(14):
        power = (low * high) ** 0.5
        mean_log = grid.masses(power * grid.log_density)[inside] @ grid.log_density[inside]
        low, high = (power, high) if mean_log < wanted else (low, power)
    if not 0.72 < power < 1.4:  # a power near 1 would explain any small error in the spread
        message = (
            f"The acceptance ratio was raised to a power of about {power:.2g}, "
            "or the log density was multiplied by that."
        )
        yield Notice("ratio_to_a_power", message), power * grid.log_density
