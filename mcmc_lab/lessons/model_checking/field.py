"""A made-up field trial of fertiliser: the fit, the tables that it simulates, and what a harvest earns."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from mcmc_core.base import Array, InputError
from mcmc_core.diagnostics import ess_mean
from mcmc_core.inference.leave_one_out import psis_loo
from mcmc_core.samplers import Run, run_chains
from mcmc_core.teaching.regression import Regression
from mcmc_lab.lesson_kit import Settings
from mcmc_lab.lesson_kit.typed_values import read_values

MOST_KG, MOST_TONNES, PRICE = 200, 14, 200  # the price is of a tonne
# Simulated from a parabola, with a scatter of 0.45.
YIELDS = "2.8 3.5 4.6 5 5.4 6.4 7.3 7.6 7.2 7.3 7.8 8.3 7.4 8.4 7.9 8.1 8.1 8 8 8 7.1"
CHAINS, BURN_IN = 4, 20
SURPRISING = 0.01  # a share of the simulated tables, on either side
KGS = np.linspace(0, MOST_KG, 41)


class Statistic(NamedTuple):
    label: str
    of: Callable[[Array], Array]


def _bend(y: Array) -> Array:
    left, middle, right = (part.mean(axis=-1) for part in np.array_split(y, 3, axis=-1))
    return np.asarray(middle - (left + right) / 2)


STATISTICS = {
    "bend": Statistic("Bend", _bend),
    "mean": Statistic("Mean yield", lambda y: y.mean(axis=-1)),
    "largest": Statistic("Largest yield", lambda y: y.max(axis=-1)),
    "jump": Statistic("Largest jump", lambda y: np.abs(np.diff(y)).max(axis=-1)),
}


def scaled(kg: Array) -> Array:
    return 2 * kg / MOST_KG - 1


@dataclass(frozen=True, eq=False)
class Fit:
    model: Regression
    run: Run
    seed: int

    @property
    def name(self) -> str:
        return {1: "line", 2: "curve"}.get(self.model.degree, "wiggly")

    @property
    def kg(self) -> Array:
        return (self.model.x + 1) * MOST_KG / 2

    @cached_property
    def tables(self) -> Array:
        """One simulated from each draw, as `(chain, draw, field)`."""
        return self.model.simulate(np.random.default_rng([self.seed, 1]), self.run.draws)

    def p_value(self, statistic: Statistic) -> float:
        """The share of simulated tables in which it is at least as large as in the real one."""
        return float(np.mean(statistic.of(self.tables) >= statistic.of(self.model.y)))

    @cached_property
    def loo(self) -> tuple[Array, Array]:
        """Each field's log predictive density without it, from these draws alone, and its Pareto k."""
        rows = np.moveaxis(self.model.log_likelihood(self.run.draws), -1, 0)
        scores, ks = np.transpose([psis_loo(row.ravel(), ess_mean(np.exp(row)) / row.size) for row in rows])
        return scores, ks

    def profits(self, cost: float, kg: Array = KGS) -> Array:
        """On a hectare, for each draw and each amount. `cost` is that of a kilogram."""
        return PRICE * self.model.curves(self.run.draws, scaled(kg)) - cost * kg

    def exact_profits(self, cost: float, kg: Array = KGS) -> Array:
        return np.asarray(PRICE * self.model.terms(scaled(kg)) @ self.model.centre - cost * kg)


def fit(settings: Settings, degree: int | None = None) -> Fit:
    y = read_values(settings["yields"])
    if not 10 <= len(y) <= 40 or y.min() < 0 or y.max() > MOST_TONNES:
        raise InputError(
            f"Type 10 to 40 yields, each from 0 to {MOST_TONNES}. The page Your own model takes any table."
        )
    model = Regression(np.linspace(-1, 1, len(y)), y, degree or settings["degree"])
    start = np.column_stack([np.zeros((CHAINS, model.degree + 1)), np.geomspace(0.01, 10, CHAINS)])
    steps, seed = settings["steps"], settings["seed"]
    return Fit(
        model,
        run_chains(model.kernel(), draws=steps, warmup=BURN_IN, start=start, seed=seed, tune=False),
        seed,
    )
