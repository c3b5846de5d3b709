"""The question that runs through the core path: seven of ten patients recovered. What should we believe?

Every value of p, the chance of recovery, is equally plausible beforehand, so the posterior is Beta(8, 4).
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mcmc_core.base import Array, Target
from mcmc_core.direct import Proposals, rejection_sample
from mcmc_core.teaching.distributions import Beta, Uniform
from mcmc_core.teaching.targets import recoveries
from mcmc_lab.lesson_kit.views import Draws
from mcmc_lab.scene import Axis, Layer, Panel

RECOVERED, NOT_RECOVERED = 7, 3
POSTERIOR = Beta(RECOVERED + 1, NOT_RECOVERED + 1)
TARGET = recoveries(RECOVERED, NOT_RECOVERED)
LOG_PEAK = float(TARGET.log_density(np.array([[RECOVERED / (RECOVERED + NOT_RECOVERED)]]))[0])
FLAT = Uniform(0.0, 1.0)
P_AXIS = Axis("chance of recovery, p", 0, 1)
DENSITY_AXIS = Axis("", 0, 4.2, hidden=True)
GRID = np.linspace(0, 1, 101)
EXACT_POSTERIOR = Layer("line", "target", GRID, POSTERIOR.pdf(GRID), size=2.5, label="exact posterior")


def height(p: Array) -> Array:
    """p⁷(1 − p)³, scaled so that its peak, at p = 0.7, is 1. It is 0 outside 0 to 1."""
    return np.exp(TARGET.log_density(np.reshape(p, (-1, 1))) - LOG_PEAK).reshape(np.shape(p))


def draws_of(path: Array) -> Draws:
    """Of p, from one chain or several."""
    return Draws(path, "p", POSTERIOR, (0, 1))


def height_panel(layers: Sequence[Layer], title: str = "What we believe about p") -> Panel:
    return Panel(title, P_AXIS, Axis("height", 0, 1.25), layers, "The posterior's height at each value of p.")


def pile_panel(draws: Draws, *more: Layer) -> Panel:
    description = "The draws so far, as bars that should come to fill the exact posterior's curve."
    return Panel(
        "The pile of draws", P_AXIS, DENSITY_AXIS, [draws.bars(30), EXACT_POSTERIOR, *more], description
    )


def treatments(unknowns: int) -> Target:
    """Several treatments, each with its own p and our patients' data."""
    return Target(
        lambda points: TARGET.log_density(points.reshape(-1, 1)).reshape(points.shape).sum(axis=1),
        bounds=[(0, 1)] * unknowns,
    )


def proposed_blindly(unknowns: int, n: int, seed: int) -> Proposals:
    """Rejection sampling of the `treatments`, under the lowest flat envelope."""
    return rejection_sample(treatments(unknowns), FLAT, unknowns * LOG_PEAK, np.random.default_rng(seed), n)


@dataclass(frozen=True)
class LeansLow:
    """Proposals for p with a density in proportion to (1 − p) to the power `lean`."""

    lean: float

    def draw(self, rng: np.random.Generator, n: int) -> Array:
        return rng.beta(1, 1 + self.lean, (n, 1))

    def log_density(self, points: Array) -> Array:
        return np.asarray(self.lean * np.log1p(-points[:, 0]))

    def pdf(self, p: Array | float) -> Array:
        return np.asarray((1 + self.lean) * (1 - p) ** self.lean)

    @property
    def layer(self) -> Layer:
        return Layer("line", "proposal", GRID, self.pdf(GRID), size=2.5, label="proposals")

    @property
    def wrong_limit(self) -> Beta:
        """Without the Hastings term, a chain settles on the posterior times the proposal."""
        return Beta(POSTERIOR.a, POSTERIOR.b + self.lean)
