"""Watching a run: what each step cost, and the detail of the first chain's moves."""

from collections import defaultdict
from collections.abc import Callable
from copy import copy
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mcmc_core.base import Array, Distribution, Target
from mcmc_core.base.target import ValueAndGradient

_ESSENTIAL = ("accepted", "diverged", "hit_max_tree_depth")


class Observer:
    """Counts evaluations where they happen, so no kernel can misreport its cost."""

    def __init__(self, detail_rows: int = 0, *, keeps_records: bool = False) -> None:
        self.keeps_records = keeps_records
        self.tuning = True  # until a loop says otherwise, a kernel gives all that it knows
        self.densities = 0
        self.gradients = 0
        self._steps = 0
        self._marks = [(0, 0, 0)]
        self._room = detail_rows
        self._rows: defaultdict[str, list[dict[str, Any]]] = defaultdict(list)

    @property
    def lean(self) -> bool:
        """Whether nobody will read more of a step's record than its essentials."""
        return not (self.keeps_records or self.tuning)

    def metered(self, target: Target) -> Target:
        """The same target, counting every point at which it is evaluated."""

        def log_density(points: Array) -> Array:
            self.densities += len(points)
            return target.log_density(points)

        def counted_gradient(gradient: Callable[[Array], Array]) -> Callable[[Array], Array]:
            def evaluate(points: Array) -> Array:
                self.gradients += len(points)
                return gradient(points)

            return evaluate

        def counted_both(both: ValueAndGradient) -> ValueAndGradient:
            def evaluate(points: Array) -> tuple[Array, Array]:
                self.densities += len(points)
                self.gradients += len(points)
                return both(points)

            return evaluate

        def counted_conditional(
            conditional: Callable[[int, Array], Distribution],
        ) -> Callable[[int, Array], Distribution]:
            def evaluate(i: int, points: Array) -> Distribution:
                self.densities += len(points)  # a closed form costs about what a density does
                return conditional(i, points)

            return evaluate

        metered = copy(target)  # `replace` would wrap the density in a second check of the bounds
        vars(metered).update(
            log_density=log_density,
            gradient=target.gradient and counted_gradient(target.gradient),
            value_and_gradient=target.value_and_gradient and counted_both(target.value_and_gradient),
            conditional=target.conditional and counted_conditional(target.conditional),
        )
        return metered

    def note(self, kind: str, **columns: NDArray[Any] | float) -> None:
        """Keep a row of detail about the first chain, while there is room."""
        if self._room > 0:
            row = {name: np.array(v[0] if isinstance(v, np.ndarray) else v) for name, v in columns.items()}
            self._rows[kind].append({"step": self._steps, **row})
            self._room -= 1

    def end_step(self, record: dict[str, NDArray[Any]], steps: int = 1) -> dict[str, NDArray[Any]]:
        """Close one step, or a batch of equally costly ones, and give the part of its record to keep."""
        self._steps += steps
        self._marks.append((self._steps, self.densities, self.gradients))
        return {name: record[name] for name in _ESSENTIAL if name in record} if self.lean else record

    def cost(self, gradient_cost: float) -> float:
        """The work so far, in density evaluations."""
        return self.densities + gradient_cost * self.gradients

    def evaluations(self) -> tuple[Array, Array]:
        """Densities and gradients evaluated by the end of each step, over all chains."""
        marked, densities, gradients = np.array(self._marks).T
        steps = np.arange(1, self._steps + 1)
        return np.interp(steps, marked, densities), np.interp(steps, marked, gradients)

    def details(self) -> dict[str, dict[str, NDArray[Any]]]:
        return {
            kind: {name: np.array([row[name] for row in rows]) for name in rows[0]}
            for kind, rows in self._rows.items()
        }
