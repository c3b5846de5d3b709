"""What Stan and PyMC need to be told, since they do not look for the mode before they sample."""

from dataclasses import dataclass

import numpy as np

from mcmc_core.base import Array
from mcmc_core.typed_models.discrete import completed
from mcmc_core.typed_models.fitting.approximation import fitted_to_edges
from mcmc_core.typed_models.fitting.clock import Clock
from mcmc_core.typed_models.fitting.search import find_modes
from mcmc_core.typed_models.language import Model, Posterior
from mcmc_core.typed_models.language.expressions import evaluator_at


@dataclass(frozen=True, eq=False)
class ExportHints:
    """`start` holds each unknown, as `(1, size)`, at a point where the posterior is high.

    `non_centred` names the group effects of which the data say less than their prior does.
    """

    start: dict[str, Array]
    non_centred: frozenset[str]


def export_hints(model: Model, max_seconds: float | None = None) -> ExportHints:
    rng, start, non_centred = np.random.default_rng(0), {}, frozenset[str]()
    with np.errstate(all="ignore"):
        if model.parameters:
            posterior, clock = Posterior(model), Clock(None, max_seconds)
            # A start on a limit of the support may round past it.
            best = fitted_to_edges(find_modes(posterior, rng, clock)[0], clock)
            values = best.posterior.by_name(best.mode[None])
            start = {p.name: values[p.name] for p in model.parameters}
            evaluator = evaluator_at(model, start)
            non_centred = frozenset(
                p.name
                for p in posterior.standardised
                if p.family
                and p.family.has_location_and_scale
                and not (p.is_constrained or model.is_summed(p) or p.name in _limiting(model))
                and np.median(best.posterior.information[p.name] * evaluator.arguments(p)[-1].array ** 2) < 1
            )
        start = completed(model, start, rng, 1)
    return ExportHints({unknown.name: start[unknown.name] for unknown in model.unknowns}, non_centred)


def _limiting(model: Model) -> frozenset[str]:
    """Stan's declarations can name these only if they are sampled as written."""
    truncated = [v for v in model.unknowns if v.family and v.family.base]
    limits = [
        *(node for v in model.unknowns for node in (*v.above, *v.below)),
        *(n for v in truncated for n in v.args[-2:]),
    ]
    return model.needs_of(*limits).parameters
