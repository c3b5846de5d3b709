"""The question that runs through the core path: seven of ten patients recovered. What should we believe?

Every value of p, the chance of recovery, is equally plausible beforehand, so the posterior is Beta(8, 4).
"""

from collections.abc import Sequence

import numpy as np

from mcmc_core.base import Array, Target, Truth
from mcmc_core.numerics.distributions import Beta
from mcmc_lab.scene import Axis, Layer, Panel

RECOVERED, NOT_RECOVERED = 7, 3
POSTERIOR = Beta(RECOVERED + 1, NOT_RECOVERED + 1)
P_AXIS = Axis("chance of recovery, p", 0, 1)
GRID = np.linspace(0, 1, 101)
TARGET = Target(
    lambda points: RECOVERED * np.log(points[:, 0]) + NOT_RECOVERED * np.log1p(-points[:, 0]),
    names=["p"],
    bounds=[(0, 1)],
    truth=Truth([POSTERIOR], lambda rng, n: POSTERIOR.ppf(rng.random((n, 1)))),
)


def height(p: Array) -> Array:
    """p⁷(1 − p)³, scaled so that its peak, at p = 0.7, is 1. It is 0 outside 0 to 1."""
    peak = np.array([[RECOVERED / (RECOVERED + NOT_RECOVERED)]])
    return np.exp(TARGET.log_density(np.reshape(p, (-1, 1))) - TARGET.log_density(peak)).reshape(np.shape(p))


def pile_panel(
    draws: Array, tick: Array, *, title: str = "The pile of draws", more: Sequence[Layer] = ()
) -> Panel:
    """A histogram that gains each of `draws` at its `tick`, under the exact posterior."""
    layers = [
        Layer("histogram", "draws", draws, tick=tick, edges=np.linspace(0, 1, 31), label="draws"),
        Layer("line", "target", GRID, POSTERIOR.pdf(GRID), size=2.5, label="exact posterior"),
        *more,
    ]
    description = "The draws so far, as bars that should come to fill the exact posterior's curve."
    return Panel(title, P_AXIS, Axis("", 0, 4.2, hidden=True), layers, description)
