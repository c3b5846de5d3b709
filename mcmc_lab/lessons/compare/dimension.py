"""How each sampler's efficiency falls as a standard normal gains dimensions."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from mcmc_core.diagnostics import ess_tail
from mcmc_core.samplers.catalogue import SAMPLERS
from mcmc_core.teaching.targets import normal_nd
from mcmc_lab.lessons.compare.race import RUNS, Runner, enter
from mcmc_lab.scene import SERIES, Axis, Layer, Panel

DIMENSIONS = (2, 5, 10, 20, 50)
_BUDGET = 4000


@lru_cache(maxsize=len(SAMPLERS))
def efficiencies(name: str) -> tuple[float, ...]:
    """ESS per 1,000 evaluations. One seed serves every visitor, because this is the page's slowest part."""
    return tuple(_efficiency(enter(name, normal_nd(dim), _BUDGET, seed=0)) for dim in DIMENSIONS)


def _efficiency(runner: Runner) -> float:
    """The smaller of bulk and tail, because a chain that hops from side to side inflates the bulk ESS."""
    tail = min(ess_tail(series) for series in np.moveaxis(runner.draws, -1, 0))
    return min(runner.efficiency, tail * 1000 / (RUNS * _BUDGET))


def dimension_panel(names: Sequence[str]) -> Panel:
    curves = np.array([efficiencies(name) for name in names])
    layers = []
    for i, (name, curve, role) in enumerate(zip(names, curves, SERIES, strict=False)):
        layers.append(Layer("line", role, DIMENSIONS, curve, dash=i % 2 == 1, label=SAMPLERS[name].label))
        layers.append(Layer("points", role, DIMENSIONS, curve, size=4))
    return Panel(
        "Efficiency on a standard normal",
        Axis("dimensions", 1.8, 55, log=True),
        Axis("ESS per 1,000 evaluations", np.nanmin(curves) / 2, np.nanmax(curves) * 2, log=True),
        layers,
        "Effective draws per 1,000 evaluations against the number of dimensions, a line for each sampler.",
    )
