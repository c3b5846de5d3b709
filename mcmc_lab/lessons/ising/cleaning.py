"""Cleaning a noisy picture, with the Ising model as its prior."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mcmc_core.base import Array, Flags
from mcmc_core.teaching.ising import Ising, Spins, chessboard, field_of
from mcmc_lab.lesson_kit import Verdict
from mcmc_lab.lesson_kit.panels import keyframes
from mcmc_lab.lessons.ising.magnet import Sweeps
from mcmc_lab.lessons.ising.pictures import SIDE, cat, grid_panel
from mcmc_lab.scene import Caption, Panel, Scene, laid_out

NOISE, PRIOR_TEMPERATURE = 0.25, 1.25


@dataclass(frozen=True, eq=False)
class Cleaning:
    """A chain on the posterior, which sees the noisy picture and never the `clean` one."""

    clean: Flags
    chain: Sweeps

    @property
    def noisy(self) -> Flags:
        return np.asarray(self.chain.model.field) > 0

    @property
    def noise(self) -> float:
        return float(np.mean(self.noisy != self.clean))

    @cached_property
    def wrong(self) -> Array:
        """The share of wrong cells at each tick."""
        return np.asarray(np.mean((self.chain.spins > 0) != self.clean, axis=(1, 2)))

    def average(self, tick: int) -> Array:
        """How often each cell has been blue, leaving out the first fifth of the run so far."""
        return np.asarray(np.mean(self.chain.spins[min(tick, tick // 5 + 1) : tick + 1] > 0, axis=0))

    @property
    def wrong_by_vote(self) -> float:
        return float(np.mean((self.average(self.chain.last) > 0.5) != self.clean))

    def noisy_panel(self) -> Panel:
        return grid_panel("With noise", self.noisy)

    def average_panel(self) -> Panel:
        ticks = keyframes(0, self.chain.last, 24)
        return grid_panel("The average of the draws", np.array([*map(self.average, ticks)]), ticks)

    def in_words(self) -> Caption:
        shown, words = (
            self.chain.shown,
            "Noise made {noisy:2}% of the cells wrong. In this draw, {now:2}% are.",
        )
        return Caption([words], {"noisy": 100 * self.noise, "now": 100 * self.wrong[shown]}, tick=shown)

    def verdict(self) -> Verdict:
        before, after = self.noise, self.wrong_by_vote
        counted = (
            f"Noise made {before:.1%} of the cells wrong. When each takes its commoner colour in the draws, "
            f"{after:.1%} are wrong."
        )
        if after <= before / 2:
            return Verdict(True, counted)
        causes = (
            "A hot prior leaves the noise in, a cold one wipes out thin lines, and heavy noise hides all."
        )
        return Verdict(False, f"This run does not even halve the noise. {counted} {causes}")


def observe(rng: np.random.Generator, clean: Flags, noise: float, temperature: float) -> tuple[Spins, Ising]:
    """The picture with noise, and the posterior given it."""
    seen = np.where(clean ^ (rng.random(clean.shape) < noise), 1, -1).astype(np.int8)
    return seen, Ising(temperature, field_of(seen, noise))


def cleaned_slowly(
    temperature: float = PRIOR_TEMPERATURE, ticks: int = 120, start: Spins | None = None
) -> Cleaning:
    """The cat, with only some cells redrawn at each tick: whole sweeps would clean it too fast to watch."""
    rng = np.random.default_rng(1)
    seen, posterior = observe(rng, cat(), NOISE, temperature)
    grids = [seen if start is None else start]
    for tick, share in enumerate(np.geomspace(0.04, 1, ticks)):
        chosen = (chessboard(SIDE) == tick % 2) & (rng.random(seen.shape) < share)
        grids.append(posterior.redraw(rng, grids[-1], chosen))
    return Cleaning(cat(), Sweeps(posterior, np.array(grids)))


def emerging_picture() -> Scene:
    """For the start page, in words that need no lesson."""
    made = cleaned_slowly()
    panels = [made.noisy_panel().titled("A noisy picture"), made.chain.grid("What MCMC finds in it")]
    return Scene(made.chain.last, laid_out(panels, (6, 1), (6, 1)), [made.in_words()])
