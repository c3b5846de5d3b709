"""The answer that draws are compared with: quadrature where it reaches, and otherwise a long run."""

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Literal, NamedTuple

import numpy as np

from mcmc_core.base import Array, Distribution, InputError, Target, Trace, Truth
from mcmc_core.diagnostics import ess_text, summarise
from mcmc_core.diagnostics.exact_modes import missed_mode, modes_in_a_plane, modes_on_a_line
from mcmc_core.draw_checking.rounding import is_whole
from mcmc_core.formulas import Factor, FormulaTarget, possible_priors
from mcmc_core.inference.sampling import sample
from mcmc_core.numerics.piecewise import Piecewise
from mcmc_core.numerics.quadrature import Tabulated, quadrature_truth
from mcmc_core.numerics.summation import summed_truth
from mcmc_core.numerics.whole_numbers import WholeNumbers

LONG_RUN_DRAWS = 40_000
_LEAST_ESS = 1000
_MOST_RHAT = 1.02
_MOST_DIVERGENT = 0.005
ONLY_CONDITIONALS = (
    "Neither quadrature nor a long run of MCMC Lab's own sampler gave an answer to compare with. Only the "
    "full conditionals are checked, which needs a column for every unknown and cannot show a missed mode."
)

Method = Literal["quadrature", "long_run", "conditionals"]


class Inverse(NamedTuple):
    """A name that is defined from one `parameter` alone: its ascending `values` at points on a `grid`."""

    parameter: str
    values: Array
    grid: Array


@dataclass(frozen=True, eq=False)
class Reference:
    """A marginal for each name. `ess` is infinite for quadrature, and `notes` say where it came from.

    `target` gives the full conditionals. They are all that there is to check if `names` is empty.
    `priors`, the parts of the target that may be its prior, serve to name a likely mistake.
    `defined` is the reference for the names that a model defines from its parameters.
    """

    names: Sequence[str]
    marginals: Sequence[Distribution]
    covariance: Array | None
    _: KW_ONLY
    ess: float = math.inf
    notes: Sequence[str] = ()
    target: Target | None = None
    priors: Sequence[Factor] = ()
    defined: "Reference | None" = None
    inverses: Mapping[str, Inverse] = field(default_factory=dict)

    @property
    def parameters(self) -> Sequence[str]:
        return self.target.names if self.target else self.names

    @property
    def method(self) -> Method:
        return "conditionals" if not self.names else "quadrature" if self.ess == math.inf else "long_run"

    @property
    def continuous(self) -> list[tuple[int, str, Distribution]]:
        """Each name that is not a whole number, with its place and its marginal."""
        each = enumerate(zip(self.names, self.marginals, strict=True))
        return [(i, name, exact) for i, (name, exact) in each if not isinstance(exact, WholeNumbers)]

    @property
    def moments(self) -> dict[str, int]:
        """How many of the mean and the sd exist, for each name where quadrature could tell."""
        return {
            name: (marginal.mean is not None) + (marginal.sd is not None)
            for name, marginal in zip(self.names, self.marginals, strict=True)
            if self.method == "quadrature" and not (isinstance(marginal, Tabulated) and marginal.moments < 2)
        }

    def missed_mode(self, draws: Array) -> tuple[str, float] | None:
        """A mode of the exact answer that none of `draws` has reached: its description, and its mass."""
        if self.method != "quadrature":
            return None
        target = self.target
        if target and not any(target.whole) and (mode := missed_mode(modes_in_a_plane(target), draws)):
            return mode.described(self.names), mode.mass
        for i, marginal in enumerate(self.marginals):
            if mode := missed_mode(modes_on_a_line(marginal), draws[..., i]):
                return mode.described([self.names[i]]), mode.mass
        return None

    def of(self, names: Sequence[str]) -> "Reference":
        """The same for some of its parameters."""
        if list(names) == list(self.names):
            return self
        kept = [self.names.index(name) for name in names]
        covariance = None if self.covariance is None else self.covariance[np.ix_(kept, kept)]
        return Reference(names, [self.marginals[i] for i in kept], covariance, ess=self.ess, notes=self.notes)


def reference_for(target: Target) -> Reference:
    if not isinstance(target, Target):
        raise InputError("target must be a Target. For a formula, use target_from_formula.")
    if target.truth is not None:
        priors = possible_priors(target.formula) if isinstance(target, FormulaTarget) else []
        return from_quadrature(target, target.truth, priors)
    trace = sample(target, sampler="nuts" if target.gradient else "adaptive", draws=LONG_RUN_DRAWS, chains=8)
    return from_long_run(trace, target)


def from_quadrature(target: Target, truth: Truth, priors: Sequence[Factor]) -> Reference:
    return Reference(
        target.names, truth.marginals, truth.covariance, notes=truth.doubts, target=target, priors=priors
    )


def from_long_run(
    trace: Trace, target: Target, priors: Sequence[Factor] = (), *, integrate: bool = True
) -> Reference:
    """For a `target` in one or two parameters, the run only shows the quadrature where to look."""
    points = trace.draws.reshape(-1, len(trace.names))
    if integrate and target.dim <= 2:
        places = np.quantile(points, [0.01, 0.5, 0.99], axis=0).T
        with suppress(InputError):  # the run itself is then the reference
            exact = summed_truth if any(target.whole) else quadrature_truth
            truth = exact(target, lambda i, at: np.tile(places[i], (len(at), 1)))
            return from_quadrature(replace(target, truth=truth), truth, priors)
    run = from_draws(trace)
    if not run.names:
        return replace(run, notes=[ONLY_CONDITIONALS], target=target)
    note = (
        "Quadrature cannot reach this target, so the reference is a long run of MCMC Lab's own sampler "
        f"({len(points):,} draws, ESS {ess_text(run.ess)} or more). Its own error is allowed for."
    )
    if trace.divergences:
        note += f" {trace.divergences:,} of its steps diverged, so it may itself be biased."
    return replace(run, notes=[note], target=target, priors=priors)


def from_draws(trace: Trace) -> Reference:
    """It has no names if the run cannot be trusted."""
    points, summary = trace.draws.reshape(-1, len(trace.names)), summarise(trace)
    has_converged = summary.least_ess >= _LEAST_ESS and summary.highest_rhat <= _MOST_RHAT
    if not has_converged or trace.divergences > _MOST_DIVERGENT * len(points):
        return Reference((), (), None)
    moments = [stats.moments for stats in summary.parameters.values()]
    marginals = [
        _counted(x) if is_whole(x) else Sampled(x, n) for x, n in zip(points.T, moments, strict=True)
    ]
    covariance = np.atleast_2d(np.cov(points.T)) if min(moments) == 2 else None
    return Reference(trace.names, marginals, covariance, ess=summary.least_ess)


def _counted(draws: Array) -> WholeNumbers:
    """A value that was never drawn, on either side of each one that was, keeps its share in its place."""
    seen, counts = np.unique(draws, return_counts=True)
    values = np.unique([seen - 1, seen, seen + 1])
    log_counts = np.full(len(values), -np.inf)
    log_counts[np.searchsorted(values, seen)] = np.log(counts)
    return WholeNumbers(values, log_counts)


class Sampled(Piecewise):
    """The distribution of many draws, as a histogram whose bars narrow towards the tails."""

    def __init__(self, draws: Array, moments: int) -> None:
        levels = (1 - np.cos(np.linspace(0, np.pi, 201))) / 2
        super().__init__(np.quantile(draws, levels), np.ones(len(levels)), np.diff(levels))
        self._mean = float(draws.mean()) if moments >= 1 else None
        self._sd = float(draws.std(ddof=1)) if moments == 2 else None

    @property
    def mean(self) -> float | None:
        return self._mean

    @property
    def sd(self) -> float | None:
        return self._sd
