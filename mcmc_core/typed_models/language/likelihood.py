"""The log likelihood, reduced to sufficient statistics where the model has them."""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from mcmc_core.base import Array, Indices
from mcmc_core.expressions.distributions import Family
from mcmc_core.expressions.graph import Value, apply, join, log, matmul, square, total, value
from mcmc_core.typed_models.language.binding import Key
from mcmc_core.typed_models.language.expressions import Evaluator, LinearForm
from mcmc_core.typed_models.language.model import Model, Observation


def log_density(family: Family, x: Value, args: Sequence[Value], *, inside: bool = False) -> Value:
    """For each element; −inf where an argument is impossible. `inside`: x is surely in the support."""
    margins = []
    for support, arg in zip(family.arguments.values(), args, strict=True):
        if support != "real" and not arg.known and not arg.positive:
            margins.append(arg)
        is_link = (arg.args[0] if arg.op == "take" else arg).op in ("inv_logit", "Phi")
        if support == "probability" and not is_link:
            margins.append(1 - arg)
    if family.support == "between" and not inside:
        margins += [x - args[0], args[1] - x]
    walls = (apply("require_positive", margin + 1e-300) for margin in margins)
    return sum(walls, family.log_density(x, *args))


def log_likelihood(evaluator: Evaluator) -> Value:
    return sum((_observed(evaluator, line) for line in evaluator.model.observations), value(0.0))


def _observed(evaluator: Evaluator, line: Observation) -> Value:
    if line.family.is_gaussian and (reduced := _normal_from_sums(evaluator, line)):
        return reduced
    model = evaluator.model
    rows, cells = _cells(model, model.needs_of(line.left, *line.args).by_row, line.size)
    x, *args = (evaluator.value(node, rows) for node in (line.left, *line.args))
    return total(log_density(line.family, x, args), np.bincount(cells).astype(float))


def _cells(model: Model, keys: Iterable[Key], size: int) -> tuple[Indices, Indices]:
    """Rows that agree in all these keys form a cell. Gives a row of each cell, and each row's cell."""
    cells = np.zeros(size, dtype=np.intp)
    for key in sorted(keys, reverse=True):  # groups first, which leaves their rows side by side
        codes = np.unique(model.binding.by_row[key], return_inverse=True)[1]
        cells = np.unique(cells * size + codes, return_inverse=True)[1]
    return np.unique(cells, return_index=True)[1], cells


def _normal_from_sums(evaluator: Evaluator, line: Observation) -> Value | None:
    """Squared residuals split into a part between cells, and a part within them that is a linear regression.

    The R of a QR decomposition holds all that the second part needs, however many rows there are.
    """
    model, every = evaluator.model, np.arange(line.size)
    mean, sd = evaluator.form(line.args[0], every), evaluator.value(line.args[1], every)
    rows, cells = _cells(model, mean.rest_by_row, line.size)
    if (sd.width > 1 and not sd.known) or 2 * (len(rows) + len(mean.terms)) > line.size:
        return None
    weights = np.full(line.size, sd.array.ravel() ** -2.0 if sd.known else 1.0)
    response = np.full(line.size, (evaluator.value(line.left, every) - mean.offset).array.ravel())
    table = np.vstack([mean.predictors(line.size), -response])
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
    constant = 0.5 * float(np.log(weights).sum()) - 0.5 * line.size * math.log(2 * math.pi)
    if sd.known:
        return constant - 0.5 * squares
    return constant - 0.5 * squares / square(sd) - line.size * log(sd)


def _combination(mean: LinearForm, matrix: Array) -> Value:
    """(coefficients, 1) times the matrix."""
    return matmul(join(list(mean.terms)), matrix[:-1]) + matrix[-1] if mean.terms else value(matrix[-1])
