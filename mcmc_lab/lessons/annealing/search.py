"""A few chains that search for the order of least cost, and the picture of their costs."""

from dataclasses import dataclass

import numpy as np

from mcmc_core.base import Array, Indices
from mcmc_core.teaching.annealing import Cost, anneal
from mcmc_lab.lesson_kit import Estimate
from mcmc_lab.scene import SERIES, Axis, Layer, Panel, hline, padded

CHAINS, HOT, COLD, STEPS = 4, 15.0, 1.0, 10_000


@dataclass(frozen=True, eq=False)
class Search:
    """The start and each step, as `(tick, chain, ...)`. The pictures follow the chain that ends lowest."""

    orders: Indices
    costs: Array
    temperatures: Array

    @classmethod
    def run(cls, rng: np.random.Generator, cost: Cost, moves: Indices, temperatures: Array) -> "Search":
        start = np.array([rng.permutation(moves.shape[1]) for _ in range(CHAINS)])
        return cls(*anneal(rng, cost, moves, start, temperatures), np.r_[temperatures[0], temperatures])

    @property
    def last(self) -> int:
        return len(self.costs) - 1

    @property
    def best(self) -> int:
        return int(self.costs[-1].argmin())

    @property
    def answer(self) -> Indices:
        return np.array(self.orders[-1, self.best])

    @property
    def cost(self) -> float:
        return float(self.costs[-1, self.best])

    def shown(self, count: int) -> Indices:
        """About `count` ticks to send, closer together early on, when things change fast."""
        return np.unique(np.round(self.last * np.linspace(0, 1, count) ** 2).astype(np.intp))

    def trace(self, name: str, exact: float | None, label: str) -> Panel:
        """The cost, called `name`, beside any `exact` one, which `label` describes."""
        ticks = self.shown(200)
        lines = [
            Layer("line", "warmup", ticks, costs, tick=ticks, size=1, label="other chains")
            for costs in np.delete(self.costs[ticks], self.best, axis=1).T
        ]
        ours = Layer("line", SERIES[0], ticks, self.costs[ticks, self.best], tick=ticks, label="this chain")
        truth = [] if exact is None else [hline(exact, "target", label=label)]
        x, y = Axis("step", 0, self.last), Axis(name, *padded(self.costs, exact or self.cost))
        return Panel(
            name.capitalize(), x, y, [*lines, ours, *truth], f"The {name} of each chain at each step."
        )

    def estimate(self, name: str, exact: float | None) -> Estimate:
        ends = self.costs[-1].round(9)  # equal costs may have been added up in different orders
        error = float(ends.std(ddof=1) / np.sqrt(CHAINS))
        return Estimate(f"final {name}, averaged over {CHAINS} chains", float(ends.mean()), error, exact)


def cooling(hot: float = HOT, cold: float = COLD, steps: int = STEPS) -> Array:
    """The temperature falls by the same factor at every step."""
    return np.geomspace(hot, cold, steps)
