"""A formula's tree, compiled to a log density, its gradient and the places worth a look."""

from collections.abc import Collection

import numpy as np

from mcmc_core.base import Array, InputError
from mcmc_core.expressions.gradient import derivative
from mcmc_core.expressions.program import Program
from mcmc_core.expressions.tree import Node
from mcmc_core.formulas.crossings import crossings, is_pinned, roots
from mcmc_core.formulas.densities import VARIABLES, counted
from mcmc_core.formulas.logs import log_form
from mcmc_core.formulas.lowering import INPUTS, at_points


class Compiled:
    def __init__(self, tree: Node, names: tuple[str, ...], whole: Collection[str] = ()) -> None:
        """Variables that the tree counts with are whole numbers, as are those named in `whole`."""
        self.names = names
        self.whole = tuple(
            op in counted(tree) or name in whole for name, op in zip(names, VARIABLES, strict=False)
        )
        form = log_form(tree)
        self.value = form.value
        self.program = Program(INPUTS, [form.log, form.sign])
        inputs = INPUTS[: len(names)]
        for name, variable, is_whole in zip(names, inputs, self.whole, strict=True):
            if not is_whole and is_pinned(form.value, variable):
                raise InputError(
                    f"{name} is continuous, so any one value has no chance. Compare it with < or >, "
                    "or make it a whole number."
                )
        self._slopes = Program(INPUTS, [derivative(form.log, variable) for variable in inputs])
        self._roots = [Program(INPUTS, roots(form.value, variable)) for variable in inputs]
        self._crossings = crossings(form.value, 0, np.zeros(1)) if len(names) == 1 else np.empty(0)

    def log_and_sign(self, points: Array) -> list[Array]:
        return at_points(
            self.program, np.where(self.whole, np.rint(points), points) if any(self.whole) else points
        )

    def log(self, points: Array) -> Array:
        log, sign = self.log_and_sign(points)
        return np.where(np.isfinite(log) & (sign > 0), log, np.full(len(points), -np.inf))

    def gradient(self, points: Array) -> Array:
        slopes = np.empty(points.shape)
        for i, slope in enumerate(at_points(self._slopes, points)):
            slopes[:, i] = slope
        return np.where(np.isfinite(slopes), slopes, 0.0)

    def landmarks(self, i: int, points: Array) -> Array:
        """For each point, the values of variable i at which a part of the formula, such as x - 500, is 0."""
        at_zero = np.where(np.arange(len(self.names)) == i, 0.0, points)
        places = at_points(self._roots[i], at_zero)
        return np.column_stack(np.broadcast_arrays(at_zero[:, i], *places, *self._crossings))

    def place(self, point: Array) -> str:
        return ", ".join(f"{name} = {value:.6g}" for name, value in zip(self.names, point, strict=True))
