"""The one loop that runs any kernel: warm up, tuning between blocks, then keep every step."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mcmc_core.base import Array, InputError, Trace
from mcmc_core.samplers.kernel import AdaptationWindow, Block, Kernel
from mcmc_core.samplers.observer import Observer
from mcmc_core.samplers.starts import checked_starts, scattered_starts

_POINTS_A_BLOCK = 8192  # small enough for the processor's cache
_TUNING_BLOCKS = 12  # at least


@dataclass(frozen=True, eq=False, kw_only=True)
class Run(Trace):
    """A trace with its workings. Steps count from 0, warm-up first."""

    start: Array
    # What happened at each step, `(chain, step, ...)`; empty unless asked for.
    records: Mapping[str, NDArray[Any]]
    # Kind of event -> columns, for the first chain; the column "step" says when.
    details: Mapping[str, Mapping[str, NDArray[Any]]]
    # Evaluations made by the end of each step, over all chains.
    densities: Array
    gradients: Array
    # Each kernel that was used, with the step at which it took over.
    kernels: Sequence[tuple[int, Kernel]]

    @property
    def kernel(self) -> Kernel:
        """The kernel that made the kept draws."""
        return self.kernels[-1][1]

    @property
    def path(self) -> Array:
        """The start and every position after it: step t leads from `path[:, t]` to `path[:, t + 1]`."""
        return np.concatenate([self.start[:, None], self.warmup, self.draws], axis=1)


def run_chains(
    kernel: Kernel,
    *,
    draws: int,
    warmup: int = 0,
    chains: int = 4,
    start: ArrayLike | None = None,
    seed: int | np.random.Generator = 0,
    tune: bool = True,
    records: bool = False,
    detail_rows: int = 0,
    gradient_cost: float | None = None,
    progress: Callable[[float], None] | None = None,
    reports: int = 16,
) -> Run:
    """Run `warmup` steps and then `draws` more, in each chain.

    `start` is one point for all `chains`, or one row a chain; without it the starts are scattered.
    With `tune=False` the warm-up is a plain burn-in. `progress` is told the share that is done,
    about `reports` times or more while draws are kept; fewer reports allow longer blocks.
    Given a `gradient_cost`, in density evaluations, `warmup` and `draws` count evaluations a chain in
    place of steps, and each phase ends with the block of steps that reaches its count.
    """
    target = kernel.target
    if reason := kernel.unsuitable(target):
        raise InputError(reason)
    rng = np.random.default_rng(seed)
    observer = Observer(detail_rows)
    kernel = replace(kernel, target=observer.metered(target), observer=observer)
    kernels = [(0, kernel)]
    blocks: list[Block] = []
    accepted = diverged = 0

    with np.errstate(all="ignore"):  # an overflow or a NaN is a rejection, and needs no warning
        first = (
            scattered_starts(target, rng, chains) if start is None else checked_starts(target, start, chains)
        )
        state = kernel.init(first)
        chains, total = len(first), warmup + draws
        longest = max(_POINTS_A_BLOCK // chains, 16)
        positions = np.empty((chains, total + 1, target.dim))
        step, clock, pace, first_kept = 0, 0.0, math.inf if gradient_cost else 1.0, 0
        while clock < total or (draws and step == first_kept):
            warming = clock < warmup
            observer.lean = not (records or (warming and tune))
            if warming and tune:
                length = _tuning_length(clock, warmup, chains, longest)
            else:
                length = min(max(draws // reports, 64), longest, (warmup if warming else total) - clock)
            n = max(1, math.ceil(length / pace))
            state, block = kernel.advance(rng, state, n)
            positions[:, step : step + n] = block.positions.swapaxes(0, 1)
            step += n
            now = max(observer.cost(gradient_cost) / chains, step) if gradient_cost else step
            clock, pace = now, max((now - clock) / n, 1)
            if records:
                blocks.append(block)
            if warming:
                first_kept = step
            else:
                accepted += int(np.count_nonzero(block.records["accepted"]))
                diverged += int(np.count_nonzero(block.records.get("diverged", False)))
            if warming and tune:
                recent = positions[:, step // 2 : step]
                kernel = kernel.tune(AdaptationWindow(block.records, recent, min(clock / warmup, 1)))
                kernels.append((step, kernel))
            if progress:
                progress(min(clock / total, 1))

    densities, gradients = observer.evaluations()
    return Run(
        names=tuple(target.names),
        draws=positions[:, first_kept:step],
        warmup=positions[:, :first_kept],
        acceptance=accepted / max(chains * (step - first_kept), 1),
        divergences=diverged,
        density_evaluations=int(densities[-1]),
        gradient_evaluations=int(gradients[-1]),
        start=first,
        records=_joined(blocks),
        details=observer.details(),
        densities=densities,
        gradients=gradients,
        kernels=kernels,
    )


def _tuning_length(clock: float, warmup: int, chains: int, longest: int) -> float:
    """Warm-up blocks start short, so that wild settings are mended early, and then grow."""
    shortest = max(16 // chains, 2)
    length = max(shortest, min(clock // 3, warmup // _TUNING_BLOCKS, longest))
    return warmup - clock if clock + length + shortest > warmup else length


def _joined(blocks: Sequence[Block]) -> dict[str, NDArray[Any]]:
    names = blocks[0].records if blocks else ()
    return {name: np.concatenate([block.records[name] for block in blocks]).swapaxes(0, 1) for name in names}
