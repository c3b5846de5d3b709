"""Draws from anyone's sampler, compared with the exact answer. R-hat cannot see a wrong target; this can."""

from collections.abc import Sequence

from numpy.typing import ArrayLike

from mcmc_core import diagnostics
from mcmc_core.base import Target, Trace
from mcmc_core.diagnostics.summary import as_trace
from mcmc_core.draw_checking.reference import Reference, reference_for
from mcmc_core.draw_checking.verdict import Comparison, compare

__all__ = ["Comparison", "Reference", "compare", "reference_for", "summarise"]


def summarise(
    draws: Trace | ArrayLike, *, names: Sequence[str] | None = None, target: Target | None = None
) -> diagnostics.Summary:
    """Estimates, Monte Carlo error, bulk and tail ESS and R-hat for every parameter, with warnings.

    `draws` is a `Trace`, or an array `(chain, draw, parameter)` from any sampler, without warm-up. One
    parameter may come as `(chain, draw)`, and one chain of it as `(draw,)`. `names` default to the
    trace's, or to the target's, or to `x`, or to `x1`, `x2`, ...

    Given a `target`, the draws are also compared with its exact answer, parameter by name. The result
    then has `exact`, `verdict`, `suspects` and `likely_mistakes` as well.
    """
    if target is None:
        return diagnostics.summarise(draws, names=names)
    trace, reference = as_trace(draws, names), reference_for(target)
    if names is None and not isinstance(draws, Trace) and len(trace.names) == target.dim:
        trace = as_trace(trace, target.names)
    return compare(trace, reference)
