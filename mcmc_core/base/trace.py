"""A finished run."""

from dataclasses import dataclass

from mcmc_core.base.arrays import Array


@dataclass(frozen=True, eq=False, kw_only=True)
class Trace:
    """Kept `draws` and the `warmup` before them, each `(chain, draw, dim)` as ArviZ lays them out.

    `acceptance` is the share of kept steps that were accepted, and `divergences` the number whose
    trajectory broke down. The evaluation counts cover all chains, warm-up included.
    """

    names: tuple[str, ...]
    draws: Array
    warmup: Array
    acceptance: float = 1.0
    divergences: int = 0
    density_evaluations: int = 0
    gradient_evaluations: int = 0
