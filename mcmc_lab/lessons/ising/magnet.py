"""A run of the Ising model, and its pictures."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from mcmc_core.base import Array, Indices
from mcmc_core.teaching.ising import Ising, Spins, draw_spins, energy, exact_energy
from mcmc_lab.lesson_kit.views import Draws
from mcmc_lab.lessons.ising.pictures import grid_panel
from mcmc_lab.scene import Axis, Caption, Layer, Panel, hline

FLIPS = {"single": "Single flips", "cluster": "Cluster flips"}
KERNELS = {"single": Ising.single_flips, "cluster": Ising.cluster_flips}
TEMPERATURES = (1.0, 1.25, 1.5, 1.75, 2.0, 2.1, 2.2, 2.27, 2.35, 2.5, 2.75, 3.0, 3.5, 4.0, 5.0)
CRITICAL = 2.27
_ALL_SHOWN = 500  # sweeps


@dataclass(frozen=True, eq=False)
class Sweeps:
    """The start, and the grid after each sweep, as `(tick, row, column)`."""

    model: Ising
    spins: Spins

    @classmethod
    def run(cls, rng: np.random.Generator, model: Ising, flips: str, start: Spins, sweeps: int) -> "Sweeps":
        grids = [start]
        for _ in range(sweeps):
            grids.append(KERNELS[flips](model, rng, grids[-1]))
        return cls(model, np.array(grids))

    @property
    def last(self) -> int:
        return len(self.spins) - 1

    @property
    def side(self) -> int:
        return int(self.spins.shape[-1])

    @property
    def first(self) -> int:
        """The first fifth is burn-in."""
        return self.last // 5 + 1

    @property
    def shown(self) -> Indices:
        """The ticks whose grids are sent. Late in a long run they are one in four, to keep it light."""
        return np.unique(np.r_[: min(self.last, _ALL_SHOWN), _ALL_SHOWN : self.last : 4, self.last])

    @cached_property
    def energies(self) -> Array:
        return energy(self.spins)

    @cached_property
    def blue(self) -> Array:
        return np.asarray(np.mean(self.spins > 0, axis=(1, 2)))

    @property
    def exact_energy(self) -> float:
        return exact_energy(self.side, self.model.temperature)

    def grid(self, title: str) -> Panel:
        return grid_panel(title, self.spins[self.shown] > 0, self.shown)

    def energy_trace(self, first: int = 1) -> Panel:
        draws = Draws(self.energies, "energy", None, (-2.1, 0.1), first=first, unit="sweep")
        return draws.trace(hline(self.exact_energy, "target", label="exact mean")).titled("Energy per cell")

    def in_words(self) -> Caption:
        words = "Sweep {n}: {blue}% of the cells are blue. The energy is {energy}; its exact mean is {exact}."
        shown = self.shown
        columns = {"n": shown, "blue": np.round(100 * self.blue[shown]), "energy": self.energies[shown]}
        return Caption([words], {**columns, "exact": self.exact_energy}, tick=shown)


def coin_tosses(rng: np.random.Generator, side: int) -> Spins:
    return draw_spins(rng, np.zeros((side, side)))


def blue_trace(blue: Array, first: int = 1, labels: Sequence[str] = ()) -> Panel:
    """`blue` is one run's share of blue cells, or a row for each run."""
    draws = Draws(100 * blue, "% blue", None, (-3, 103), first=first, unit="sweep")
    return draws.trace(hline(50, "target", label="exact mean"), labels=labels).titled("Share of blue cells")


def against_the_list(small: Sweeps) -> Panel:
    """How often a run on 4 × 4 cells has each number of blue ones, beside the sum over every grid."""
    grids, chances = small.model.enumerated(small.side)
    exact = np.bincount(np.sum(grids > 0, axis=(1, 2)), chances)
    counts = np.arange(len(exact))
    draws = Draws(small.blue * counts[-1], "blue cells", None, (-0.5, counts[-1] + 0.5))
    listed = Layer("points", "target", counts, exact, size=4.5, label="exact")
    return Panel(
        "How many cells are blue?",
        Axis("blue cells", -0.6, counts[-1] + 0.6),
        Axis("share of the sweeps", 0, 1.5 * exact.max()),
        [replace(draws.bars(len(exact)), label="the chain"), listed],
        "Bars for the chain's visits to each number of blue cells, and dots for the exact probabilities.",
    )
