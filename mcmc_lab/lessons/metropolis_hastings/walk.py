"""From the learner's settings to a run of the Metropolis-Hastings kernel."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from mcmc_core.base import Array, Distribution, InputError
from mcmc_core.samplers import (
    IndependentDraw,
    Metropolis,
    MultiplicativeStep,
    NormalStep,
    StudentSource,
    UniformStep,
)
from mcmc_core.samplers.proposals import Proposal, WholeStep
from mcmc_lab.lesson_kit import Settings, Slider, chosen, patients
from mcmc_lab.lesson_kit.chain import Chain
from mcmc_lab.lesson_kit.moves import recorded_run
from mcmc_lab.lesson_kit.own_target import chosen_target, is_own, is_typed
from mcmc_lab.lesson_kit.stage import Stage, distributions_of
from mcmc_lab.lesson_kit.starts import chosen_start

PROPOSALS = {
    "normal": "Normal step",
    "uniform": "Uniform step",
    "multiplicative": "Multiplicative (asymmetric)",
    "independent": "Independent (asymmetric)",
}
SYMMETRIC = ("normal", "uniform")
STEP_SIZES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 1, 1.5, 2, 2.5, 3, 4, 5, 7, 10, 20, 50, 100)


@dataclass(frozen=True, eq=False)
class Walk(Chain):
    """Its target is multiplied by the learner's constant."""

    settings: Settings
    proposal: str
    step_size: Array  # one for each coordinate

    @property
    def medians(self) -> Array:
        return _medians(distributions_of(self.target))

    @property
    def size_in_words(self) -> str:
        return " and ".join(dict.fromkeys(f"{size:.3g}" for size in self.step_size))

    def heights(self, log_density: Array) -> Array:
        """π̃, unless a typed formula takes it out of a float's reach: then it is 1 where the chain ends."""
        last = self.target.log_density(self.path[-1:])[0]
        return np.exp(
            np.minimum(log_density - (last if is_typed(self.settings) and abs(last) > 200 else 0), 700)
        )

    def place(self, points: Array) -> Array:
        """Points `(n, dim)` in the plane, or on the curve of π̃."""
        if self.stage.on_line:
            points = np.column_stack([points, self.heights(self.target.log_density(points))])
        return np.nan_to_num(points)


def take_walk(settings: Settings) -> Walk:
    plain = chosen_target(settings)
    log_constant, marginals = np.log(settings["constant"]), distributions_of(plain)
    if settings["target"] == "patients":
        log_constant -= patients.LOG_PEAK  # so that the heights are the story's
    step_size = step_unit(settings) * np.array([settings[key] for key in size_keys(settings)])
    # The plain density already keeps to its bounds.
    target = replace(plain, log_density=lambda points: plain.log_density(points) + log_constant, bounds=None)
    kernel = Metropolis(target, _proposal(settings["proposal"], step_size, marginals, plain.whole))
    run = recorded_run(kernel, chosen_start(plain, settings, start_sliders(settings)), settings)
    return Walk(Stage(target, run.start[0]), run, settings, settings["proposal"], step_size)


def dimension(settings: Settings) -> int:
    with suppress(InputError):  # the run reports a faulty formula
        return chosen_target(settings).dim
    return 1


def size_keys(settings: Settings) -> list[str]:
    """The control that sets each coordinate's step size."""
    return ["size", "size_y" if settings["two_sizes"] else "size"][: dimension(settings)]


def step_unit(settings: Settings) -> float:
    """A formula may be of any scale, so the slider's stops move by the power of ten that suits it."""
    if (is_typed(settings) or settings["target"] == "patients") and settings["proposal"] != "multiplicative":
        with suppress(InputError):
            return float(10.0 ** round(np.log10(min(chosen_target(settings).scale or [1]))))
    return 1.0


START_P = Slider("start_p", "Start at p", 0.4, 0.02, 0.98, 0.02, when=chosen("target", "patients"))
START_X = Slider(
    "start_x", "Start at x", 3.0, -20, 20, 0.1, when=lambda s: not (is_own(s) or START_P.when(s))
)
START_Y = Slider(
    "start_y",
    "Start at y",
    -2.0,
    -20,
    20,
    0.1,
    place="more",
    when=lambda s: not is_own(s) and dimension(s) == 2,
)


def start_sliders(settings: Settings) -> tuple[Slider, ...]:
    return (START_P,) if START_P.when(settings) else (START_X, START_Y)


def _medians(marginals: Sequence[Distribution]) -> Array:
    return np.array([marginal.ppf(np.array([0.5]))[0] for marginal in marginals])


def _proposal(
    name: str, step_size: Array, marginals: Sequence[Distribution], whole: Sequence[bool]
) -> Proposal:
    if name in SYMMETRIC:
        step = UniformStep(step_size) if name == "uniform" else NormalStep(step_size)
        return WholeStep(step, whole) if any(whole) else step
    if any(whole):
        raise InputError("On whole numbers, choose a normal or a uniform step. It is then rounded.")
    if name == "independent":
        return IndependentDraw(StudentSource(_medians(marginals), np.diag(step_size), df=np.inf))
    if any(marginal.cdf(np.zeros(1))[0] > 1e-9 for marginal in marginals):
        raise InputError(
            "A multiplicative step never changes sign, so it cannot reach all of this target. "
            "Choose a positive target, such as Gamma(3, 1), or another proposal."
        )
    return MultiplicativeStep(step_size)
