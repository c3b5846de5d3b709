"""One recorded chain on a target, and the views of it that stories and Explore share."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mcmc_core.base import Array, Indices, Target
from mcmc_core.samplers import Kernel, Run, acceptance_probability, run_chains
from mcmc_lab.lesson_kit.estimates import Estimate, estimate_centre, with_plane
from mcmc_lab.lesson_kit.stage import Stage, distributions_of
from mcmc_lab.lesson_kit.views import Draws
from mcmc_lab.scene import Layer


@dataclass(frozen=True, eq=False)
class Chain:
    """The first chain of a run, on its stage. Row t of a record is the step that ends at `path[t + 1]`."""

    stage: Stage
    run: Run

    @staticmethod
    def recorded(kernel: Kernel, start: ArrayLike, steps: int, seed: int) -> "Chain":
        """A run with no burn-in and no tuning."""
        run = run_chains(kernel, draws=steps, chains=1, start=start, seed=seed, records=True)
        return Chain(Stage(kernel.target), run)

    @property
    def target(self) -> Target:
        return self.stage.target

    @cached_property
    def path(self) -> Array:
        return np.asarray(self.run.path[0])

    @cached_property
    def records(self) -> dict[str, NDArray[Any]]:
        return {name: values[0] for name, values in self.run.records.items()}

    @property
    def steps(self) -> Indices:
        """The tick of each step, where a step takes one."""
        return np.arange(1, len(self.path))

    @property
    def first_kept(self) -> int:
        """The first row of `path` after the burn-in."""
        return len(self.run.warmup[0]) + 1

    @property
    def alpha(self) -> Array:
        return acceptance_probability(self.records["log_alpha"])

    def until(self, step: int) -> Self:
        """The same chain, stopped at a step after its burn-in."""
        records = {name: values[:, :step] for name, values in self.run.records.items()}
        draws = self.run.draws[:, : step + 1 - self.first_kept]
        return replace(self, run=replace(self.run, draws=draws, records=records))

    def draws(self, i: int = 0) -> Draws:
        """Those of parameter i."""
        exact = distributions_of(self.target)[i]
        return Draws(self.path[:, i], self.target.names[i], exact, first=self.first_kept)

    def estimate(self, i: int = 0, name: str = "") -> Estimate:
        draws = self.draws(i)
        found = estimate_centre(name or draws.name, draws.kept, distributions_of(self.target)[i])
        return with_plane(found, self.target, self.run.draws[0]) if i == 0 and self.may_miss_a_mode else found

    @property
    def may_miss_a_mode(self) -> bool:
        """False spares the search for modes, where the target is known to have just one."""
        return True

    def footprints(
        self, ticks: Indices | None = None, *, size: float = 1.3, alpha: float = 0.4
    ) -> list[Layer]:
        """A dot on the stage for each point of the path, which is grey in the burn-in."""
        rows, places = np.arange(len(self.path)), self.stage.place(self.path)
        dots = Layer(
            "points", "draws", *places.T, tick=rows if ticks is None else ticks, size=size, alpha=alpha
        )
        kept = rows >= self.first_kept
        return [replace(dots, role="warmup", alpha=0.6).where(~kept), dots.where(kept)]
