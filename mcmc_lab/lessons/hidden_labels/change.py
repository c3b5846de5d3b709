"""The year in which coal mines became safer: the run, and its pictures. A tick is one sweep."""

from dataclasses import dataclass

import numpy as np

from mcmc_core.base import Array
from mcmc_core.samplers import Run, run_chains
from mcmc_core.teaching.change_point import DISASTERS, FIRST_YEAR, ChangePoint
from mcmc_lab.lesson_kit import Settings
from mcmc_lab.lesson_kit.layers import frames
from mcmc_lab.lesson_kit.panels import shown_ticks
from mcmc_lab.lesson_kit.views import Draws
from mcmc_lab.lessons.hidden_labels.groups import BURN_IN
from mcmc_lab.scene import Axis, Caption, Layer, Panel

SOURCE = "Data: Jarrett (1979), British explosions that killed ten or more."


@dataclass(frozen=True, eq=False)
class Change:
    model: ChangePoint
    run: Run

    @property
    def first_years(self) -> Array:
        """Of the new rate, at each sweep."""
        return FIRST_YEAR + self.run.path[0, :, 2]

    @property
    def last(self) -> int:
        return len(self.first_years) - 1

    @property
    def axis(self) -> Axis:
        """In decades from 1850, so that years are written without a comma."""
        end = (len(self.model.counts) + 1) / 10
        return Axis("year", 0, end, names=[str(FIRST_YEAR - 1 + 10 * i) for i in range(int(end) + 1)])

    def record(self) -> Panel:
        ticks, axis, counts = shown_ticks(self.last), self.axis, self.model.counts
        before, after, k = self.run.path[0, ticks].T
        x = np.column_stack([0 * k, k + 0.5, k + 0.5, 0 * k + len(counts) + 1]) / 10
        y = np.column_stack([before, before, after, after])
        layers = [
            Layer("bars", "ink", (1 + np.arange(len(counts))) / 10, counts, alpha=0.35, width=0.08),
            frames("paths", "proposal", x, y, ticks, size=3, label="present guess"),
        ]
        description = "A bar for each year's disasters, and a line with one step: the rates before and after."
        return Panel(
            "Coal-mining disasters in each year", axis, Axis("disasters", 0, 6.5), layers, description
        )

    def pile(self) -> Panel:
        at, exact = (self.model.ks + 1) / 10, 10 * self.model.exact_chances
        draws = Draws(
            (self.run.path[0, :, 2] + 1) / 10, "year", limits=(at[0] - 0.05, at[-1] + 0.05), first=BURN_IN + 1
        )
        marks = Layer("points", "target", at, exact, symbol="diamond", size=3, label="exact").where(
            exact > 0.02
        )
        return Panel(
            "The first year of the new rate",
            self.axis,
            Axis("", 0, 1.4 * exact.max(), hidden=True),
            [draws.bars(len(at)), marks],
            "The share of draws for each year.",
        )

    def in_words(self) -> Caption:
        ticks = shown_ticks(self.last)
        before, after, _ = self.run.path[0, ticks].T
        columns = {
            "before": before,
            "after": after,
            "year": [f"{year:.0f}" for year in self.first_years[ticks]],
        }
        words = "The rate is {before:2} a year, and from {year} on it is {after:2}."
        return Caption([words], columns, tick=ticks, lines=[(0, 1)])


def find_change(settings: Settings) -> Change:
    model = ChangePoint(DISASTERS[: settings["years"]])
    start = [[1.0, 1.0, round(0.75 * len(model.counts))]]
    run = run_chains(
        model.kernel(),
        draws=settings["steps"],
        warmup=BURN_IN,
        start=start,
        seed=settings["seed"],
        tune=False,
    )
    return Change(model, run)
