"""The question that runs through the core path: seven of ten patients recovered. What should we believe?

Every value of p, the chance of recovery, is equally plausible beforehand, so the posterior is Beta(8, 4).
"""

from collections.abc import Sequence

import numpy as np

from mcmc_core.base import Array
from mcmc_core.teaching.distributions import Beta
from mcmc_core.teaching.targets import recoveries
from mcmc_lab.lesson_kit.views import Draws
from mcmc_lab.scene import Axis, Layer, Panel

RECOVERED, NOT_RECOVERED = 7, 3
POSTERIOR = Beta(RECOVERED + 1, NOT_RECOVERED + 1)
TARGET = recoveries(RECOVERED, NOT_RECOVERED)
LOG_PEAK = float(TARGET.log_density(np.array([[RECOVERED / (RECOVERED + NOT_RECOVERED)]]))[0])
P_AXIS = Axis("chance of recovery, p", 0, 1)
DENSITY_AXIS = Axis("", 0, 4.2, hidden=True)
# The axis of a running estimate.
COUNTING_DRAWS = {"label": "number of draws", "low": 1, "log": True, "grow": False}
GRID = np.linspace(0, 1, 101)
EXACT_POSTERIOR = Layer("line", "target", GRID, POSTERIOR.pdf(GRID), size=2.5, label="exact posterior")


def height(p: Array) -> Array:
    """p⁷(1 − p)³, scaled so that its peak, at p = 0.7, is 1. It is 0 outside 0 to 1."""
    return np.exp(TARGET.log_density(np.reshape(p, (-1, 1))) - LOG_PEAK).reshape(np.shape(p))


def draws_of(path: Array) -> Draws:
    """Of p, from one chain or several."""
    return Draws(path, "p", POSTERIOR, (0, 1))


def independent_draws(p: Array) -> Draws:
    return Draws.independent(p, "p", POSTERIOR, (0, 1))


def height_panel(layers: Sequence[Layer], title: str = "What we believe about p") -> Panel:
    return Panel(title, P_AXIS, Axis("height", 0, 1.25), layers, "The posterior's height at each value of p.")


def pile_panel(draws: Draws, *more: Layer) -> Panel:
    description = "The draws so far, as bars that should come to fill the exact posterior's curve."
    return Panel(
        "The pile of draws", P_AXIS, DENSITY_AXIS, [draws.bars(30), EXACT_POSTERIOR, *more], description
    )


def average_panel(draws: Draws, title: str) -> Panel:
    return draws.running(title, (0.4, 0.9)).with_x(**COUNTING_DRAWS)
