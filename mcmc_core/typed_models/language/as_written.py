"""The log prior and log likelihood of the parameters as they are written, with no transform."""

import numpy as np

from mcmc_core.base import Array, Target
from mcmc_core.expressions.gradient import gradient
from mcmc_core.expressions.graph import Value, total, value
from mcmc_core.expressions.program import Program
from mcmc_core.typed_models.language.checks import bounds_of
from mcmc_core.typed_models.language.expressions import Evaluator
from mcmc_core.typed_models.language.likelihood import log_density, log_likelihood
from mcmc_core.typed_models.language.model import Model
from mcmc_core.typed_models.language.posterior import without_nan


class AsWritten:
    """Points are `(n, dim)`, with a column for each of `names`. Both densities keep their constants."""

    def __init__(self, model: Model) -> None:
        parameters = [variable for variable in model.reported if variable.family]
        self.names = [name for parameter in parameters for name in parameter.names]
        self.bounds = np.hstack([bounds_of(model, parameter.name) for parameter in parameters]).T
        sizes = [parameter.size for parameter in parameters]
        self._cuts = np.cumsum(sizes)[:-1]
        inputs = [Value("input", width=size) for size in sizes]
        evaluator = Evaluator(model, {p.name: x for p, x in zip(parameters, inputs, strict=True)})
        prior = value(0.0)
        for parameter, x in zip(parameters, inputs, strict=True):
            assert parameter.family
            prior += total(log_density(parameter.family, x, evaluator.arguments(parameter)), np.ones(x.width))
        likelihood = log_likelihood(evaluator)
        self._parts = Program(inputs, [prior, likelihood], [1, 1])
        self._gradient = Program(inputs, gradient(prior + likelihood, inputs), sizes)

    def _both(self, points: Array) -> Array:
        with np.errstate(all="ignore"):
            parts = without_nan(self._parts(np.hsplit(points, self._cuts)))
        inside = ((points > self.bounds[:, 0]) & (points < self.bounds[:, 1])).all(axis=1, keepdims=True)
        return np.where(inside, parts, -np.inf)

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
