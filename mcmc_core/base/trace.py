"""A finished run."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from mcmc_core.base.arrays import Array, Flags
from mcmc_core.base.frames import Tabular, frame


@dataclass(frozen=True, eq=False, kw_only=True)
class Trace(Tabular):
    """Kept `draws` and the `warmup` before them, each `(chain, draw, dim)` as ArviZ lays them out.

    `acceptance` is the share of kept steps that were accepted, and `divergences` the number whose
    trajectory broke down. `diverged` flags those steps, `(chain, draw)`, for samplers that can diverge.
    `max_tree_depth_hits` counts the kept steps in which NUTS was cut off before a U-turn. The evaluation
    counts cover all chains, warm-up included. `derived` names are computed from the others, not sampled.
    """

    names: tuple[str, ...]
    draws: Array
    warmup: Array
    acceptance: float = 1.0
    divergences: int = 0
    diverged: Flags | None = None
    max_tree_depth_hits: int = 0
    density_evaluations: int = 0
    gradient_evaluations: int = 0
    derived: tuple[str, ...] = ()

    def to_frame(self) -> Any:
        """A row for each kept draw. Chains and draws count from 1."""
        chain, draw = np.indices(self.draws.shape[:2]).reshape(2, -1) + 1
        columns = dict(zip(self.names, np.concatenate(self.draws).T, strict=True))
        return frame(columns, {"chain": chain, "draw": draw})
