"""The controls, and the target that they choose."""

from mcmc_core.base import InputError, Target
from mcmc_core.samplers.starts import scale_of
from mcmc_core.teaching.catalogue import TARGETS
from mcmc_core.teaching.targets import heavy_tails, recoveries
from mcmc_lab.lesson_kit import Choice, Scale, Settings, own_target, run_length

_BUILT_IN = ("normal", "gamma", "two-modes", "correlated", "banana", "funnel", "separated-modes")
_TARGETS = {
    "patients": "Seventy of a hundred recovered",
    **{name: TARGETS[name].label for name in _BUILT_IN},
    "cauchy": "Cauchy (heavy tails)",
    **own_target.OWN_OPTIONS,
}
_OF_THIS_LESSON = {"cauchy": heavy_tails(df=1, dim=1), "patients": recoveries(70, 30)}
STEP_SIZES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 1, 1.5, 2, 3, 5, 10, 20, 50, 100)
BURN_INS = (0, 5, 10, 20, 30, 50, 75, 100, 150, 200, 300, 500, 1000, 2000)
DISTANCES = (1, 2, 3, 5, 8, 12, 20, 30, 50)
_STARTS = {"scattered": "Scattered", "one-side": "All to one side", "together": "All at one point"}


def chosen_target(settings: Settings) -> Target:
    return _OF_THIS_LESSON.get(settings["target"]) or own_target.chosen_target(settings)


def watched_index(settings: Settings, target: Target) -> int:
    return int(settings["watch"] == "y" and target.dim == 2)


def rough_width(settings: Settings) -> float:
    """That of the watched parameter. The step size and the starts' distance are multiples of it."""
    try:
        target = chosen_target(settings)
    except InputError:
        return 1.0
    return float(scale_of(target)[watched_index(settings, target)])


def _has_two_parameters(settings: Settings) -> bool:
    try:
        return chosen_target(settings).dim == 2
    except InputError:
        return False


CONTROLS = (
    Choice("target", "Target π", "normal", _TARGETS),
    *own_target.OWN_CONTROLS,
    Choice("starts", "Starts", "scattered", _STARTS),
    Scale(
        "size",
        "Step size",
        2.0,
        STEP_SIZES,
        rough_width,
        help="In the units of the parameter that is checked.",
    ),
    Scale(
        "burn_in",
        "Burn-in (steps)",
        100,
        BURN_INS,
        help="The first steps of each chain are set aside. Moving this does not change the chains.",
    ),
    run_length(1500, 5000, label="Run length (steps a chain)"),
    Scale(
        "distance",
        "Distance of the furthest start",
        30.0,
        DISTANCES,
        rough_width,
        help="In the units of the parameter that is checked.",
        place="more",
        when=lambda settings: settings["starts"] != "together",
    ),
    Choice(
        "sampler",
        "Sampler",
        "random-walk",
        {"random-walk": "Random walk", "hmc": "Hamiltonian (HMC)"},
        help="HMC, the next lesson's sampler, follows the slope. A divergence is a move that broke down.",
        place="more",
    ),
    Choice(
        "watch",
        "Parameter to check",
        "x",
        {"x": "The first", "y": "The second"},
        place="more",
        when=_has_two_parameters,
    ),
)
