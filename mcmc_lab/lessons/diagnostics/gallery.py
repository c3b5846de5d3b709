"""Every failure side by side, each with the exact answer."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from mcmc_lab.lesson_kit import Estimate, Scenario
from mcmc_lab.lessons.diagnostics.chains import four_chains
from mcmc_lab.lessons.diagnostics.findings import alarms, estimates
from mcmc_lab.lessons.diagnostics.live import histogram_panel
from mcmc_lab.lessons.diagnostics.pictures import trace_plot
from mcmc_lab.lessons.diagnostics.scenarios import FAILURES
from mcmc_lab.lessons.diagnostics.settings import CONTROLS
from mcmc_lab.scene import Panel


@dataclass(frozen=True, eq=False)
class Exhibit:
    scenario: Scenario
    panels: tuple[Panel, Panel]
    estimates: Sequence[Estimate]
    alarms: Sequence[str]


@lru_cache(maxsize=4)
def exhibits(seed: int) -> tuple[Exhibit, ...]:
    return tuple(_exhibit(scenario, seed) for scenario in FAILURES)


def _exhibit(scenario: Scenario, seed: int) -> Exhibit:
    chains = four_chains({**{c.key: c.default for c in CONTROLS}, **scenario.values, "seed": seed})
    found = estimates(chains)
    pictures = trace_plot(chains.kept, chains.name), histogram_panel(chains)
    return Exhibit(scenario, pictures, found, alarms(chains, found))
