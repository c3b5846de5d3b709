"""Each observation's log likelihood at each draw, and from it the score of leaving that observation out."""

import numpy as np

from mcmc_core.base import Array, Trace
from mcmc_core.diagnostics.chains import ess_mean
from mcmc_core.expressions.tree import Node
from mcmc_core.inference.leave_one_out import psis_loo
from mcmc_core.typed_models.discrete import pointwise
from mcmc_core.typed_models.language import Model
from mcmc_core.typed_models.language.checks import known
from mcmc_core.typed_models.language.model import Observation
from mcmc_core.typed_models.predictive.draws import parameters_in, spaced

_MOST_VALUES = 20_000_000  # draws × rows
_MOST_DRAWS = 16_000
_ROWS_FOR_ESS = 20


def log_likelihood(model: Model, line: Observation, draws: Array) -> Array:
    """`(chain, draw, row)`, with discrete unknowns summed out."""
    values = pointwise(model, line, parameters_in(model, draws))
    return np.broadcast_to(values, (len(draws) * draws.shape[1], len(line.rows))).reshape(
        *draws.shape[:2], -1
    )


def leave_one_out(model: Model, line: Observation, trace: Trace) -> Array:
    """Two rows: each observation's log predictive density given the others, and its Pareto k."""
    draws = spaced(trace, min(_MOST_DRAWS, _MOST_VALUES // len(line.rows)))
    by_row = np.moveaxis(log_likelihood(model, line, draws), 2, 0)
    sizes = np.array([ess_mean(chains) for chains in by_row[:: len(by_row) // _ROWS_FOR_ESS + 1]])
    sizes = sizes[np.isfinite(sizes)]
    relative_ess = float(sizes.mean() / by_row[0].size) if sizes.size else 1.0
    scores = np.array([psis_loo(chains.ravel(), relative_ess) for chains in by_row]).T
    # Where an unknown limit lies at a row, no draw shows what would be possible without that row.
    values = np.asarray(known(model, line.left, line.rows))
    for ends, extreme in zip(line.family.ends(line.args), (values.min(), values.max()), strict=True):
        if any(isinstance(end, Node) and model.continuous_in(end) for end in ends):
            scores[1, values == extreme] = np.inf
    return scores
