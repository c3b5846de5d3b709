"""One sampler's repeated runs on a budget of evaluations, scored against the exact answer."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mcmc_core import diagnostics
from mcmc_core.base import Array, Distribution, Indices, Target
from mcmc_core.diagnostics.exact_modes import missed_mode, modes_in_a_plane, modes_on_a_line
from mcmc_core.samplers import Gibbs, run_chains
from mcmc_core.samplers.catalogue import SAMPLERS
from mcmc_lab.lesson_kit import Settings
from mcmc_lab.lesson_kit.stage import distributions_of

RUNS = 16
GRADIENT_COST = 2
WARMUP_SHARE = 0.3
QUANTILES = np.array([0.1, 0.3, 0.5, 0.7, 0.9])
WATCHED = 4  # ESS and R-hat look at this many parameters at most
FEWEST_DRAWS = 10  # a run, below which it has hardly left its start
_BEYOND_CHANCE = 6  # standard errors, from the spread between runs
_LANES = ("first", "second", "third", "fourth")
_LEVELS = np.linspace(0, 1, 201)


@dataclass(frozen=True, eq=False)
class Runner:
    """`path` is `(run, step, watched parameter)` from the start on, and `cost` what each step had cost."""

    name: str
    path: Array
    cost: Indices
    first_kept: int
    # At each checkpoint, (run, parameter × quantile): the share of draws below it, less the exact share.
    checkpoints: Indices
    misses: Array
    means_are_off: bool
    target: Target
    distributions: Sequence[Distribution]  # of the watched parameters
    budget: int
    direct: bool  # Gibbs in one dimension, whose only conditional is the exact answer
    acceptance: float
    divergences: int

    @property
    def label(self) -> str:
        return SAMPLERS[self.name].label

    @property
    def draws(self) -> Array:
        return self.path[:, self.first_kept :]

    @cached_property
    def _ess_and_rhat(self) -> Array:
        """A column for each watched parameter. It is costly, and the error alone does not need it."""
        return np.transpose([diagnostics.ess_bulk_and_rhat(x) for x in np.moveaxis(self.draws, -1, 0)])

    @property
    def ess(self) -> float:
        return float(self._ess_and_rhat[0].min())

    @property
    def efficiency(self) -> float:
        """ESS per 1,000 evaluations."""
        return self.ess * 1000 / (RUNS * self.budget)

    @property
    def rhat(self) -> float:
        return float(self._ess_and_rhat[1].max())

    @cached_property
    def overlooks(self) -> bool:
        """Whether the runs miss a small, far region, which need not move the quantiles."""
        parameters = np.moveaxis(self.draws, -1, 0)
        return (
            self.means_are_off
            or _misses_a_mode(self.draws, self.target)
            or any(map(_leaves_a_gap, parameters, self.distributions, self._ess_and_rhat[0]))
        )

    @property
    def errors(self) -> Array:
        """The root mean square miss at each checkpoint, in percentage points."""
        return np.asarray(100 * np.sqrt(np.mean(self.misses**2, axis=(1, 2))))

    @property
    def error(self) -> float:
        return float(self.errors[-1]) if len(self.checkpoints) else np.nan

    @property
    def squared_errors(self) -> Array:
        """One for each run, at the finish."""
        return np.asarray(np.mean((100 * self.misses[-1]) ** 2, axis=1))

    @property
    def starved(self) -> bool:
        """Whether the budget bought too few draws to judge it by."""
        return len(self.draws[0]) < FEWEST_DRAWS

    @property
    def biased(self) -> bool:
        return not self.starved and (self.overlooks or _one_sided(self.misses[-1], 0.03))


def entrants(settings: Settings) -> list[str]:
    """The samplers that were chosen, each once."""
    return [name for name in dict.fromkeys(settings[lane] for lane in _LANES) if name != "none"]


def watched(target: Target) -> list[int]:
    """The first parameters and the last, which in a hierarchical model is the one that governs the rest."""
    return sorted({*range(min(target.dim, WATCHED - 1)), target.dim - 1})


def enter(name: str, target: Target, budget: int, seed: int) -> Runner:
    """The runs are the chains of one batch: they start apart, and share only their tuning."""
    warmup = round(WARMUP_SHARE * budget)
    kernel = SAMPLERS[name].kernel.on(target)
    run = run_chains(
        kernel, draws=budget - warmup, warmup=warmup, chains=RUNS, seed=seed, gradient_cost=GRADIENT_COST
    )
    cost = np.ceil(np.append(0, run.densities + GRADIENT_COST * run.gradients) / RUNS).astype(np.intp)
    cost = cost[cost <= budget]  # a step that ends past the finish does not count
    first_kept = run.warmup.shape[1] + 1
    draws = run.draws[:, : max(len(cost) - first_kept, 0)]
    counts = np.unique(np.geomspace(1, max(draws.shape[1], 1), 30).round().astype(np.intp))[: draws.shape[1]]
    path = np.concatenate([part[..., watched(target)] for part in (run.start[:, None], run.warmup, draws)], 1)
    distributions = distributions_of(target)
    return Runner(
        name=name,
        path=path[:, : len(cost)],
        cost=cost,
        first_kept=first_kept,
        checkpoints=cost[first_kept + counts - 1],
        misses=_misses(draws, distributions, counts),
        means_are_off=draws.shape[1] >= FEWEST_DRAWS and _means_are_off(draws, distributions),
        target=target,
        distributions=[distributions[i] for i in watched(target)],
        budget=budget,
        direct=isinstance(kernel, Gibbs) and target.dim == 1,
        acceptance=run.acceptance,
        divergences=run.divergences,
    )


def _misses(draws: Array, distributions: Sequence[Distribution], counts: Indices) -> Array:
    if not len(counts):
        return np.empty((0, RUNS, len(distributions) * len(QUANTILES)))
    starts, columns = np.append(0, counts[:-1]), []
    for distribution, series in zip(distributions, np.moveaxis(draws, -1, 0), strict=True):
        below = np.ascontiguousarray(series) <= distribution.ppf(QUANTILES)[:, None, None]
        shares = np.add.reduceat(below, starts, axis=-1, dtype=np.int32).cumsum(axis=-1) / counts
        columns.append(shares.T - QUANTILES)
    return np.concatenate(columns, axis=-1, dtype=np.float32)


def _one_sided(misses: Array, least: float) -> bool:
    """Whether runs `(run, quantity)` miss to the same side, by more than chance and by enough to matter."""
    chance = misses.std(axis=0, ddof=1) / np.sqrt(RUNS)
    return bool(np.any(np.abs(misses.mean(axis=0)) > np.maximum(_BEYOND_CHANCE * chance, least)))


def _means_are_off(draws: Array, distributions: Sequence[Distribution]) -> bool:
    misses = [
        (draws[..., i].mean(axis=1) - distribution.mean) / distribution.sd
        for i, distribution in enumerate(distributions)
        if distribution.mean is not None and distribution.sd is not None
    ]
    return bool(misses) and _one_sided(np.transpose(misses), 0.05)


def _misses_a_mode(draws: Array, target: Target) -> bool:
    modes = modes_on_a_line(distributions_of(target)[0]) if target.dim == 1 else modes_in_a_plane(target)
    return missed_mode(modes, draws) is not None


def _leaves_a_gap(draws: Array, distribution: Distribution, ess: float) -> bool:
    """Whether no run enters a stretch with 1% of the mass or more, where a dozen effective draws belong."""
    below = np.searchsorted(np.sort(draws, axis=None), distribution.ppf(_LEVELS[1:-1]))
    # The levels across an empty stretch all have the same number of draws below them.
    _, repeats = np.unique(np.r_[0, below, draws.size], return_counts=True)
    mass = _LEVELS[repeats.max() - 1]
    return bool(mass >= 0.01 and mass * ess > 12)
