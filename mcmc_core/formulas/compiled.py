"""A formula's tree, compiled to a log density, its gradient and the places worth a look."""

import numpy as np

from mcmc_core.base import Array
from mcmc_core.formulas.calculus import derivative, roots
from mcmc_core.formulas.crossings import crossings
from mcmc_core.formulas.logs import log_form
from mcmc_core.formulas.tree import VARIABLES, Node, Program


class Compiled:
    def __init__(self, tree: Node, names: tuple[str, ...]) -> None:
        self.names = names
        form = log_form(tree)
        self.value = form.value
        self.log_and_sign = Program([form.log, form.sign])
        leaves = VARIABLES[: len(names)]
        self._slopes = Program([derivative(form.log, leaf) for leaf in leaves])
        self._roots = [Program(roots(form.value, leaf)) for leaf in leaves]
        self._crossings = crossings(form.value, 0, np.zeros(1)) if len(names) == 1 else np.empty(0)

    def log(self, points: Array) -> Array:
        log, sign = self.log_and_sign(points)
        return np.where(np.isfinite(log) & (sign > 0), log, np.full(len(points), -np.inf))

    def gradient(self, points: Array) -> Array:
        slopes = np.empty(points.shape)
        for i, slope in enumerate(self._slopes(points)):
            slopes[:, i] = slope
        return np.where(np.isfinite(slopes), slopes, 0.0)

    def landmarks(self, i: int, points: Array) -> Array:
        """For each point, the values of variable i at which a part of the formula, such as x - 500, is 0."""
        at_zero = np.where(np.arange(len(self.names)) == i, 0.0, points)
        return np.column_stack(np.broadcast_arrays(at_zero[:, i], *self._roots[i](at_zero), *self._crossings))

    def place(self, point: Array) -> str:
        return ", ".join(f"{name} = {value:.6g}" for name, value in zip(self.names, point, strict=True))
