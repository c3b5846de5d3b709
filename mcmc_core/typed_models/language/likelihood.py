"""The log likelihood, reduced to sufficient statistics where the model has them."""

import math
from collections.abc import Iterable

import numpy as np

from mcmc_core.base import Array, Indices
from mcmc_core.expressions.graph import Value, join, log, matmul, square, total, value
from mcmc_core.typed_models.language.binding import Key
from mcmc_core.typed_models.language.densities import line_density
from mcmc_core.typed_models.language.expressions import Evaluator, LinearForm
from mcmc_core.typed_models.language.model import Model, Observation, Term, nodes_of
from mcmc_core.typed_models.language.summed import Summed


def log_likelihood(evaluator: Evaluator) -> Value:
    """All of the log posterior but the priors that hold no discrete unknown, with those summed out."""
    model = evaluator.model
    lines: list[Observation | Term] = [*model.observations, *model.terms]
    plain = (line_total(evaluator, line) for line in lines if not model.is_summed(line))
    return sum(plain, Summed(evaluator).log_density)


def line_total(evaluator: Evaluator, line: Observation | Term) -> Value:
    if (
        isinstance(line, Observation)
        and line.family.is_gaussian
        and (reduced := _normal_from_sums(evaluator, line))
    ):
        return reduced
    model, nodes = evaluator.model, nodes_of(line)
    first, cells = _cells(model, model.needs_of(*nodes).by_row, line.rows)
    values = [evaluator.value(node, line.rows[first]) for node in nodes]
    return total(line_density(line, values), np.bincount(cells).astype(float))


def _cells(model: Model, keys: Iterable[Key], rows: Indices) -> tuple[Indices, Indices]:
    """Rows that agree in all these keys form a cell. Gives a row's place for each, and each row's cell."""
    cells = np.zeros(len(rows), dtype=np.intp)
    for key in sorted(keys, reverse=True):  # groups first, which leaves their rows side by side
        codes = np.unique(model.binding.by_row[key][rows], return_inverse=True)[1]
        cells = np.unique(cells * len(rows) + codes, return_inverse=True)[1]
    return np.unique(cells, return_index=True)[1], cells


def _normal_from_sums(evaluator: Evaluator, line: Observation) -> Value | None:
    """Squared residuals split into a part between cells, and a part within them that is a linear regression.

    The R of a QR decomposition holds all that the second part needs, however many rows there are.
    """
    model, every, size = evaluator.model, line.rows, len(line.rows)
    mean, sd = evaluator.form(line.args[0], every), evaluator.value(line.args[1], every)
    first, cells = _cells(model, mean.rest_by_row, every)
    rows = every[first]
    if (sd.width > 1 and not sd.known) or 2 * (len(rows) + len(mean.terms)) > size:
        return None
    weights = np.full(size, sd.array.ravel() ** -2.0 if sd.known else 1.0)
    response = np.full(size, (evaluator.value(line.left, every) - mean.offset).array.ravel())
    table = np.vstack([mean.predictors(size), -response])
    if not np.isfinite(table * weights).all() or any(coefficient.known for coefficient in mean.terms):
        return None
    cell_weights = np.bincount(cells, weights).astype(float)
    cell_means = np.array([np.bincount(cells, weights * column) for column in table]) / cell_weights
    within = np.asarray(np.linalg.qr(((table - cell_means[:, cells]) * np.sqrt(weights)).T, mode="r")).T

    rest = evaluator.form(line.args[0], rows).rest
    if rest.number == 0:
        residuals = _combination(mean, np.hstack([within, cell_means * np.sqrt(cell_weights)]))
        squares = total(square(residuals), np.ones(len(within) + len(rows)))
    else:
        between = total(square(_combination(mean, cell_means) + rest), cell_weights)
        squares = between + total(square(_combination(mean, within)), np.ones(len(within)))
    constant = 0.5 * float(np.log(weights).sum()) - 0.5 * size * math.log(2 * math.pi)
    if sd.known:
        return constant - 0.5 * squares
    return constant - 0.5 * squares / square(sd) - size * log(sd)


def _combination(mean: LinearForm, matrix: Array) -> Value:
    """(coefficients, 1) times the matrix."""
    return matmul(join(list(mean.terms)), matrix[:-1]) + matrix[-1] if mean.terms else value(matrix[-1])
