"""From the learner's settings to one chain of HMC or NUTS, with nothing tuned behind their back."""

from dataclasses import dataclass

import numpy as np

from mcmc_core.base import Array, Target
from mcmc_core.samplers import Chains, Run, run_chains
from mcmc_core.samplers.gradient_kernel import GradientKernel
from mcmc_core.samplers.hmc import Hamiltonian
from mcmc_core.samplers.metric import DiagonalMetric, Metric
from mcmc_core.samplers.nuts import NoUTurn
from mcmc_core.teaching.catalogue import TARGETS
from mcmc_lab.lesson_kit import Settings, Slider
from mcmc_lab.lesson_kit.chain import Chain
from mcmc_lab.lesson_kit.own_target import chosen_target, is_own
from mcmc_lab.lesson_kit.stage import Stage
from mcmc_lab.lesson_kit.starts import chosen_start

BURN_IN = 10
MAX_NUTS_GRADIENTS = 20_000  # bounds the time of a run, and the size of its picture
_DETAIL_ROWS = 100_000


def _has_y(settings: Settings) -> bool:
    return not is_own(settings) and TARGETS[settings["target"]].dim == 2


START_SLIDERS = (
    Slider("start_x", "Start at x", -1.5, -10, 10, 0.1, place="more", when=lambda s: not is_own(s)),
    Slider("start_y", "Start at y", -1.0, -10, 10, 0.1, place="more", when=_has_y),
)


@dataclass(frozen=True, eq=False)
class Glide(Chain):
    """`kernel` made the run, and is kept apart from it so that using it again adds nothing to the counts."""

    kernel: GradientKernel

    @property
    def gradients_a_step(self) -> float:
        return float(self.records["n_leapfrog"].mean())


def identity(target: Target) -> Metric:
    return DiagonalMetric(np.ones(target.dim))


def fixed_hmc(target: Target, metric: Metric, step_size: float, n_leapfrog: int) -> Hamiltonian:
    return Hamiltonian(target, step_size, metric, trajectory_length=step_size * n_leapfrog, jitter=0.0)


def learnt_metric(target: Target, settings: Settings) -> Metric:
    """What a short warm-up of other chains finds."""
    first = Hamiltonian.on(target)
    kernel = Hamiltonian(target, first.step_size, first.metric, mass_matrix=settings["mass"])
    tuned = run_chains(kernel, draws=0, warmup=60, chains=16, seed=settings["seed"]).kernel
    assert isinstance(tuned, Hamiltonian)
    return tuned.metric


def glide(settings: Settings) -> Glide:
    target = chosen_target(settings)
    metric = identity(target) if settings["mass"] == "identity" else learnt_metric(target, settings)
    step_size, jitter = settings["step_size"], Hamiltonian.jitter * settings["jitter"]
    kernel: GradientKernel = NoUTurn(target, step_size, metric, jitter=jitter)
    if settings["sampler"] == "hmc":
        length = step_size * settings["leapfrog"]
        kernel = Hamiltonian(target, step_size, metric, trajectory_length=length, jitter=jitter)
    start = chosen_start(target, settings, START_SLIDERS)
    run = recorded(kernel, start, settings["steps"], settings["seed"], burn_in=BURN_IN)
    return Glide(Stage(target, start), run, kernel)


def recorded(
    kernel: GradientKernel, start: Array, steps: int, seed: int | np.random.Generator, *, burn_in: int = 0
) -> Run:
    """One untuned chain with all its records. Deep NUTS trees may end it early."""
    chain = Chains(kernel, chains=1, start=start, seed=seed, records=True, detail_rows=_DETAIL_ROWS)
    chain.warm_up(burn_in, tune=False)
    for _ in chain.draw_blocks(steps, 10):
        if isinstance(kernel, NoUTurn) and chain.observer.gradients > MAX_NUTS_GRADIENTS:
            break
    return chain.run()
