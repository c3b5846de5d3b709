"""A finished run."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray

from mcmc_core.base.arrays import Array


@dataclass(frozen=True, eq=False, kw_only=True)
class Trace:
    """Kept `draws` and the `warmup` before them, each `(chain, draw, dim)` as ArviZ lays them out."""

    names: tuple[str, ...]
    draws: Array
    warmup: Array
    start: Array
    # What happened at each step, warm-up first: (chain, step, ...).
    records: Mapping[str, NDArray[Any]]
    density_evaluations: int
    gradient_evaluations: int
