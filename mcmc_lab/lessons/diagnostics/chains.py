"""Four chains on the chosen target, and many repeats of that run."""

from dataclasses import dataclass, replace

import numpy as np

from mcmc_core.base import Array, Distribution, InputError, Target
from mcmc_core.samplers import Kernel, Metropolis, NormalStep, Run, run_chains
from mcmc_core.samplers.hmc import Hamiltonian
from mcmc_core.samplers.starts import centre_of, scale_of
from mcmc_lab.lesson_kit import Settings
from mcmc_lab.lesson_kit.stage import distributions_of
from mcmc_lab.lessons.diagnostics.settings import chosen_target, watched_index

CHAINS = 4
LEAST_KEPT = 20
_LEAPFROG_STEPS = 4
# Shares of the distance. They are lopsided, as real starts are, so that their biases do not cancel.
_OFFSETS = {"scattered": (-0.5, 0.3, 0.7, 1), "one-side": (0.7, 0.8, 0.9, 1), "together": (0, 0, 0, 0)}


@dataclass(frozen=True, eq=False)
class Chains:
    """A run, seen through the one parameter that is being watched."""

    settings: Settings
    target: Target
    run: Run
    watched: int

    @property
    def name(self) -> str:
        return self.target.names[self.watched]

    @property
    def distribution(self) -> Distribution:
        return distributions_of(self.target)[self.watched]

    @property
    def first(self) -> int:
        """The first tick that is kept. Tick 0 is the start."""
        return int(self.run.warmup.shape[1]) + 1

    @property
    def path(self) -> Array:
        return self.run.path[:, :, self.watched]

    @property
    def kept(self) -> Array:
        return self.run.draws[:, :, self.watched]


def four_chains(settings: Settings) -> Chains:
    target = chosen_target(settings)
    return Chains(settings, target, _run(settings, target, 1), watched_index(settings, target))


def repeated(chains: Chains, times: int) -> Array:
    """The watched parameter's kept draws in fresh runs with the same settings: `(run, chain, draw)`."""
    draws = _run(chains.settings, chains.target, times).draws[:, :, chains.watched]
    return draws.reshape(times, CHAINS, -1)


def _run(settings: Settings, target: Target, times: int) -> Run:
    steps, burn_in = settings["steps"], settings["burn_in"]
    if steps - burn_in < LEAST_KEPT:
        raise InputError(
            f"A burn-in of {burn_in:,} steps leaves fewer than {LEAST_KEPT} of the run's {steps:,}. "
            "Shorten the burn-in, or lengthen the run."
        )
    return run_chains(
        _kernel(target, settings["sampler"], settings["size"]),
        draws=steps - burn_in,
        warmup=burn_in,
        tune=False,
        start=np.tile(starts_of(target, settings["starts"], settings["distance"]), (times, 1)),
        seed=settings["seed"],
        records=times == 1 and settings["sampler"] == "hmc",
    )


def _kernel(target: Target, sampler: str, size: float) -> Kernel:
    if sampler == "hmc":
        return replace(Hamiltonian.on(target), step_size=size, trajectory_length=size * _LEAPFROG_STEPS)
    return Metropolis(target, NormalStep(size * scale_of(target)))


def starts_of(target: Target, pattern: str, distance: float) -> Array:
    """Points in a row through the target's own start. One outside the support is moved closer."""
    centre = centre_of(target)
    offsets = distance * np.outer(_OFFSETS[pattern], scale_of(target))
    for _ in range(60):
        outside = ~np.isfinite(target.log_density(centre + offsets))
        if not outside.any():
            return centre + offsets
        offsets[outside] /= 2
    return np.tile(centre, (CHAINS, 1))
