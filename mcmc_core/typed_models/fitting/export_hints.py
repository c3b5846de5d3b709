"""What Stan and PyMC need to be told, since they do not look for the mode before they sample."""

from dataclasses import dataclass

import numpy as np

from mcmc_core.base import Array
from mcmc_core.expressions.graph import value
from mcmc_core.typed_models.fitting.approximation import fitted_to_edges
from mcmc_core.typed_models.fitting.clock import Clock
from mcmc_core.typed_models.fitting.search import find_modes
from mcmc_core.typed_models.language import Model, Posterior
from mcmc_core.typed_models.language.expressions import Evaluator
from mcmc_core.typed_models.language.syntax import mistake


@dataclass(frozen=True, eq=False)
class ExportHints:
    """`start` holds each parameter, as `(1, size)`, at a point where the posterior is high.

    `non_centred` names the group effects of which the data say less than their prior does.
    """

    start: dict[str, Array]
    non_centred: frozenset[str]


def refuse_new_notation(model: Model) -> None:
    """The exports cannot yet write these."""
    lines = [*model.unknowns, *model.observations]
    new = [line.line for line in lines if line.family and (line.family.base or line.family.at_least)]
    new += [v.line for v in model.unknowns if v.is_discrete or v.is_constrained or v.gaps is not None]
    new += [term.line for term in model.terms] + [s.line for s in model.statements if s.right.op == "cells"]
    if new:
        raise mistake(min(new), "this line cannot be written in Stan or PyMC yet.")


def export_hints(model: Model, max_seconds: float | None = None) -> ExportHints:
    refuse_new_notation(model)
    posterior, clock = Posterior(model), Clock(None, max_seconds)
    with np.errstate(all="ignore"):
        best = find_modes(posterior, np.random.default_rng(0), clock)[0]
        best = fitted_to_edges(best, clock)  # a start on a limit of the support may round past it
        values = best.posterior.by_name(best.mode[None])
        start = {p.name: values[p.name] for p in model.parameters}
        evaluator = Evaluator(model, {name: value(point) for name, point in start.items()})
        non_centred = frozenset(
            p.name
            for p in posterior.standardised
            if p.family
            and p.family.has_location_and_scale
            and np.median(best.posterior.information[p.name] * evaluator.arguments(p)[-1].array ** 2) < 1
        )
    return ExportHints(start, non_centred)
