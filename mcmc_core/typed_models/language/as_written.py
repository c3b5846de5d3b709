"""The log prior and log likelihood of the parameters as they are written, with no transform."""

import numpy as np

from mcmc_core.base import Array, Target
from mcmc_core.expressions.gradient import gradient
from mcmc_core.expressions.graph import Value, apply, total, value
from mcmc_core.expressions.program import Program
from mcmc_core.typed_models.language.checks import bounds_of
from mcmc_core.typed_models.language.densities import log_density
from mcmc_core.typed_models.language.expressions import Evaluator
from mcmc_core.typed_models.language.likelihood import line_total
from mcmc_core.typed_models.language.model import Model, Observation, Term
from mcmc_core.typed_models.language.posterior import without_nan


class AsWritten:
    """Points are `(n, dim)`, with a column for each of `names`. Both densities keep their constants.

    Discrete unknowns are given, not summed out, and `whole` flags them. Predictions are left out.
    """

    def __init__(self, model: Model) -> None:
        unknowns = [
            v for v in (*model.reported, *model.drawn) if v.family and v.name not in model.predictions
        ]
        self.names = [name for unknown in unknowns for name in unknown.names]
        self.bounds = np.hstack([bounds_of(model, unknown.name) for unknown in unknowns]).T
        sizes = [unknown.size for unknown in unknowns]
        self.whole = np.repeat([unknown.is_discrete for unknown in unknowns], sizes)
        self._cuts = np.cumsum(sizes)[:-1]
        inputs = [Value("input", width=size) for size in sizes]
        evaluator = Evaluator(model, {v.name: x for v, x in zip(unknowns, inputs, strict=True)})
        prior = sum((line_total(evaluator, term) for term in model.terms if not term.reads_data), value(0.0))
        for unknown, x in zip(unknowns, inputs, strict=True):
            assert unknown.family
            lows, highs = evaluator.constraints(unknown)
            margins = [*(x - low for low in lows), *(high - x for high in highs)]
            walls = (apply("require_positive", margin) for margin in margins)
            density = log_density(unknown.family, x, evaluator.arguments(unknown))
            prior += total(sum(walls, density), np.ones(x.width))
        data: list[Observation | Term] = [
            *model.observations,
            *(term for term in model.terms if term.reads_data),
        ]
        likelihood = sum((line_total(evaluator, line) for line in data), value(0.0))
        self._parts = Program(inputs, [prior, likelihood], [1, 1])
        self._gradient = Program(inputs, gradient(prior + likelihood, inputs), sizes)

    def _both(self, points: Array) -> Array:
        with np.errstate(all="ignore"):
            parts = without_nan(self._parts(np.hsplit(points, self._cuts)))
        low, high = self.bounds.T
        is_value = (low <= points) & (points <= high) & (points == np.floor(points))
        inside = np.where(self.whole, is_value, (low < points) & (points < high))
        return np.where(inside.all(axis=1, keepdims=True), parts, -np.inf)

    def log_prior(self, points: Array) -> Array:
        return self._both(points)[:, 0]

    def log_likelihood(self, points: Array) -> Array:
        return self._both(points)[:, 1]

    def log_density(self, points: Array) -> Array:
        return np.asarray(self._both(points).sum(axis=1))

    def gradient(self, points: Array) -> Array:
        with np.errstate(all="ignore"):
            return self._gradient(np.hsplit(points, self._cuts))

    def target(self) -> Target:
        return Target(self.log_density, names=self.names, bounds=self.bounds.tolist(), gradient=self.gradient)
