"""The answer that draws are compared with: quadrature where it reaches, and otherwise a long run."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass, replace
from typing import Literal

import numpy as np

from mcmc_core.base import Array, Distribution, InputError, Target, Trace, Truth
from mcmc_core.diagnostics import ess_text, summarise
from mcmc_core.diagnostics.exact_modes import missed_mode, modes_in_a_plane, modes_on_a_line
from mcmc_core.formulas import Factor, FormulaTarget, possible_priors
from mcmc_core.inference.sampling import sample
from mcmc_core.numerics.piecewise import Piecewise
from mcmc_core.numerics.quadrature import Tabulated, quadrature_truth

LONG_RUN_DRAWS = 40_000
_LEAST_ESS = 1000


@dataclass(frozen=True, eq=False)
class Reference:
    """A marginal for each name. `ess` is infinite for quadrature, and `notes` say where it came from.

    `target` and `priors`, the parts of it that may be its prior, serve to name a likely mistake.
    """

    names: Sequence[str]
    marginals: Sequence[Distribution]
    covariance: Array | None
    _: KW_ONLY
    ess: float = math.inf
    notes: Sequence[str] = ()
    target: Target | None = None
    priors: Sequence[Factor] = ()

    @property
    def method(self) -> Literal["quadrature", "long_run"]:
        return "quadrature" if self.ess == math.inf else "long_run"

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
        if self.target and (mode := missed_mode(modes_in_a_plane(self.target), draws)):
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
            truth = quadrature_truth(target, lambda i, at: np.tile(places[i], (len(at), 1)))
            return from_quadrature(replace(target, truth=truth), truth, priors)
    summary = summarise(trace)
    ess = float(np.min([(stats.ess_bulk, stats.ess_tail) for stats in summary.parameters.values()]))
    if not ess >= _LEAST_ESS:
        raise InputError(
            "There is no exact answer to compare with: quadrature cannot reach this target, and a long run "
            f"of MCMC Lab's own sampler did not reach an ESS of {_LEAST_ESS:,}. Try reparameterising it."
        )
    note = (
        "Quadrature cannot reach this target, so the reference is a long run of MCMC Lab's own sampler "
        f"({len(points):,} draws, ESS {ess_text(ess)} or more). Its own error is allowed for."
    )
    if trace.divergences:
        note += f" {trace.divergences:,} of its steps diverged, so it may itself be biased."
    moments = [stats.moments for stats in summary.parameters.values()]
    marginals = [Sampled(column, n) for column, n in zip(points.T, moments, strict=True)]
    covariance = np.atleast_2d(np.cov(points.T)) if min(moments) == 2 else None
    return Reference(trace.names, marginals, covariance, ess=ess, notes=[note], target=target, priors=priors)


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
