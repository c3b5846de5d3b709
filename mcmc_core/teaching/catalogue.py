"""The built-in targets, by id."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from mcmc_core.base import Target
from mcmc_core.dose_response.logistic_grid import drug_target
from mcmc_core.teaching import targets
from mcmc_core.teaching.pumps import pump_target


@dataclass(frozen=True)
class TargetEntry:
    """`dim` lets a picker filter the targets without building them."""

    label: str
    dim: int
    build: Callable[[], Target]


TARGETS = {
    "patients": TargetEntry("The patients' posterior", 1, cache(targets.recoveries)),
    "drug-and-care": TargetEntry("The drug and the care", 2, cache(targets.DrugAndCare().target)),
    "normal": TargetEntry("Normal", 1, cache(targets.normal)),
    "gamma": TargetEntry("Gamma(3, 1)", 1, cache(targets.gamma)),
    "two-modes": TargetEntry("Two modes", 1, cache(targets.two_modes)),
    "correlated": TargetEntry("Correlated normal", 2, cache(targets.correlated)),
    "banana": TargetEntry("Banana", 2, cache(targets.banana)),
    "ring": TargetEntry("Ring", 2, cache(targets.ring)),
    "funnel": TargetEntry("Funnel", 2, cache(targets.funnel)),
    "separated-modes": TargetEntry("Well-separated modes", 2, cache(targets.separated_modes)),
    "heavy-tails": TargetEntry("Heavy tails", 2, cache(targets.heavy_tails)),
    "normal-nd": TargetEntry("Normal in many dimensions", 10, cache(targets.normal_nd)),
    "drug": TargetEntry("Drug posterior", 2, cache(drug_target)),
    "pumps": TargetEntry("Pump failures", 11, cache(pump_target)),
}
