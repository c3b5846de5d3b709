"""The one loop that runs any kernel: warm up, tuning between blocks, then keep every step."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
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
_EARLY_WARMUP = 0.3  # the share of the warm-up in which a kernel may cut its trajectories short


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


class Chains:
    """A run in progress: `warm_up` once, then `draw` as often as needed, and ask for the `run` at any time.

    The arguments are those of `run_chains`. `clock` counts the steps made, or with a `gradient_cost`
    the evaluations that a chain has made.
    """

    def __init__(
        self,
        kernel: Kernel,
        *,
        chains: int = 4,
        start: ArrayLike | None = None,
        seed: int | np.random.Generator = 0,
        records: bool = False,
        detail_rows: int = 0,
        gradient_cost: float | None = None,
    ) -> None:
        target = kernel.target
        if reason := kernel.unsuitable(target):
            raise InputError(reason)
        self._rng = np.random.default_rng(seed)
        self.observer = Observer(detail_rows, keeps_records=records)
        self.kernel = replace(kernel, target=self.observer.metered(target), observer=self.observer)
        with np.errstate(all="ignore"):
            if start is None:
                self.start = scattered_starts(target, self._rng, chains)
            else:
                self.start = checked_starts(target, start, chains)
            self._state = self.kernel.init(self.start)
        self.clock, self.steps, self.warmup_steps = 0.0, 0, 0
        self.divergences = 0  # among the kept steps
        self._gradient_cost = gradient_cost
        self._pace = math.inf if gradient_cost else 1.0  # how far one step moves the clock
        self._longest = max(_POINTS_A_BLOCK // len(self.start), 16)
        self._kernels = [(0, self.kernel)]
        self._positions = np.empty((len(self.start), 0, target.dim))
        self._warmup_records: list[Mapping[str, NDArray[Any]]] = []
        self._kept_records: list[Mapping[str, NDArray[Any]]] = []

    @property
    def draws(self) -> Array:
        return self._positions[:, self.warmup_steps : self.steps]

    def warm_up(self, length: int, *, tune: bool = True) -> None:
        for _ in self.warmup_blocks(length, tune=tune):
            pass

    def draw(self, length: int) -> None:
        for _ in self.draw_blocks(self.clock + length, length):
            pass

    def warmup_blocks(self, length: int, *, tune: bool = True, block: float = math.inf) -> Iterator[None]:
        """Warm up, pausing after each block so that the caller can report progress, or stop."""
        gradients: list[Array] = []
        while self.clock < length:
            kernel, size = self.kernel, min(block, self._longest, length - self.clock)
            if tune:
                size = _tuning_length(self.clock, length, len(self.start), min(block, self._longest))
                if self.clock < _EARLY_WARMUP * length:
                    kernel = kernel.for_early_warmup()
            made = self._advance(kernel, size, tuning=tune)
            self.warmup_steps = self.steps
            if self.observer.keeps_records:
                self._warmup_records.append(made.records)
            if tune:
                recent = self._positions[:, self.steps // 2 : self.steps]
                if made.gradients is not None:
                    gradients = [*gradients, *made.gradients][-recent.shape[1] :]
                progress = min(self.clock / length, 1)
                window = AdaptationWindow(
                    made.records, recent, progress, np.stack(gradients, axis=1) if gradients else None
                )
                with np.errstate(all="ignore"):
                    self.kernel = self.kernel.tune(window)
                self._kernels.append((self.steps, self.kernel))
            yield

    def draw_blocks(self, until: float, block: float) -> Iterator[None]:
        """Keep draws until the clock reaches `until`, pausing after each block."""
        while self.clock < until:
            made = self._advance(self.kernel, min(block, self._longest, until - self.clock), tuning=False)
            self._kept_records.append(made.records)
            self.divergences += int(np.count_nonzero(made.records.get("diverged", False)))
            yield

    def reserve(self, steps: int) -> None:
        """Make room for this many steps in all, which saves copying a long run as it grows."""
        chains, room, dim = self._positions.shape
        if steps > room:
            made, self._positions = self._positions[:, : self.steps], np.empty((chains, steps, dim))
            self._positions[:, : self.steps] = made

    def run(self) -> Run:
        kept = _joined(self._kept_records, ("accepted", "diverged", "hit_max_tree_depth"))
        densities, gradients = self.observer.evaluations()
        return Run(
            names=tuple(self.kernel.target.names),
            draws=self.draws,
            warmup=self._positions[:, : self.warmup_steps],
            acceptance=float(kept["accepted"].mean()) if kept else 0.0,
            divergences=self.divergences,
            diverged=kept.get("diverged"),
            max_tree_depth_hits=int(np.count_nonzero(kept.get("hit_max_tree_depth", False))),
            density_evaluations=self.observer.densities,
            gradient_evaluations=self.observer.gradients,
            start=self.start,
            records=_joined(self._warmup_records + self._kept_records) if self.observer.keeps_records else {},
            details=self.observer.details(),
            densities=densities,
            gradients=gradients,
            kernels=list(self._kernels),
        )

    def _advance(self, kernel: Kernel, length: float, *, tuning: bool) -> Block:
        n = max(1, math.ceil(length / self._pace))
        self.observer.tuning = tuning
        with np.errstate(all="ignore"):  # an overflow or a NaN is a rejection, and needs no warning
            self._state, block = kernel.advance(self._rng, self._state, n)
        if self.steps + n > self._positions.shape[1]:
            self.reserve(self.steps * 3 // 2 + n)
        self._positions[:, self.steps : self.steps + n] = block.positions.swapaxes(0, 1)
        self.steps += n
        now: float = self.steps
        if self._gradient_cost:
            now = max(self.observer.cost(self._gradient_cost) / len(self.start), now)
        self.clock, self._pace = now, max((now - self.clock) / n, 1)
        return block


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
    running = Chains(
        kernel,
        chains=chains,
        start=start,
        seed=seed,
        records=records,
        detail_rows=detail_rows,
        gradient_cost=gradient_cost,
    )
    total, block = warmup + draws, max(draws // reports, 64)
    running.reserve(total + 1)

    def blocks() -> Iterator[None]:
        yield from running.warmup_blocks(warmup, tune=tune, block=math.inf if tune else block)
        if draws:  # at least one, even if a costly warm-up has overrun the whole budget
            yield from running.draw_blocks(max(total, running.clock + 1), block)

    for _ in blocks():
        if progress:
            progress(min(running.clock / total, 1))
    return running.run()


def _tuning_length(clock: float, warmup: int, chains: int, longest: float) -> float:
    """Warm-up blocks start short, so that wild settings are corrected early, and then grow."""
    shortest = max(16 // chains, 2)
    length = max(shortest, min(clock // 3, warmup // _TUNING_BLOCKS, longest))
    return warmup - clock if clock + length + shortest > warmup else length


def _joined(
    blocks: Sequence[Mapping[str, NDArray[Any]]], only: Sequence[str] | None = None
) -> dict[str, NDArray[Any]]:
    names = [name for name in (blocks[0] if blocks else ()) if only is None or name in only]
    return {name: np.concatenate([block[name] for block in blocks]).swapaxes(0, 1) for name in names}
