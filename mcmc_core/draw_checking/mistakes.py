"""Which common mistake explains draws that are wrong.

Each mistake makes a chain sample another density that can be written down. It is named only if the draws
agree with that density, by the same checks that they failed against the right one.
"""

from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np

from mcmc_core.base import Array, Notice, Target
from mcmc_core.diagnostics import ess_bulk
from mcmc_core.draw_checking.differences import failed, run_checks
from mcmc_core.draw_checking.reference import Reference
from mcmc_core.draw_checking.scales import Scale, scales_for
from mcmc_core.formulas import Factor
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
    target = reference.target
    if target is None or target.dim > 2 or any(target.whole) or not np.min(sizes) >= _LEAST_ESS:
        return []
    with np.errstate(all="ignore"):
        grid = _Grid(draws, reference, target)
        # Draws that never repeat did not come from an acceptance ratio.
        scales = scales_for(draws, target) if repeated.mean() > 0.02 else []
        powers = [_with_power(grid, scale) for scale in scales]
        candidates = [
            *_without_jacobian(grid, scales),
            *_without_factor(grid, [factor for factor in reference.priors if factor.is_prior]),
            *chain(*powers),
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


def _without_jacobian(grid: _Grid, scales: Sequence[Scale]) -> Iterator[Candidate]:
    """A walk on log x that leaves out its Jacobian, or the equal Hastings term, samples π(x)/x."""
    for scale in scales:
        if walked := scale.describe(grid.target.names):
            for times, fault in ((1, "missing"), (2, "upside down"), (-1, "counted twice")):
                message = f"The Hastings term or Jacobian is {fault}, for a proposal that steps in {walked}."
                log_density = grid.log_density - times * scale.log_jacobian(grid.points)
                yield Notice("hastings_or_jacobian", message), log_density


def _without_factor(grid: _Grid, factors: Sequence[Factor]) -> Iterator[Candidate]:
    for factor in factors:
        what = "The prior" if factor.is_prior else "A part of the density, perhaps the prior,"
        message = f"{what} was left out: the draws fit the target without {factor.text}."
        yield Notice("prior_left_out", message), grid.log_density - factor.log(grid.points)


def _with_power(grid: _Grid, scale: Scale) -> Iterator[Candidate]:
    """Accepting with the ratio to the power k samples π^k on the scale of the steps.

    The most likely k is the one under which log π has the same mean as it has over the draws.
    """
    points = grid.draws.reshape(-1, grid.target.dim)
    points = points[:: 1 + len(points) // 20_000]
    logs = grid.target.log_density(points) + scale.log_jacobian(points)
    if not np.isfinite(logs).any():
        return
    log_jacobian = scale.log_jacobian(grid.points)
    log_density = grid.log_density + log_jacobian
    wanted, inside = logs[np.isfinite(logs)].mean(), np.isfinite(log_density)
    low, high = 1 / 64, 64.0
    for _ in range(14):
        power = (low * high) ** 0.5
        mean_log = grid.masses(power * log_density - log_jacobian)[inside] @ log_density[inside]
        low, high = (power, high) if mean_log < wanted else (low, power)
    if not 0.72 < power < 1.4:  # a power near 1 would explain any small error in the spread
        rounded = round(2 * power) / 2 if power > 1 else float(f"{power:.1g}")
        message = (
            f"The acceptance ratio was raised to a power of about {rounded:g}, "
            "or the log density was multiplied by that."
        )
        yield Notice("ratio_to_a_power", message), power * log_density - log_jacobian
