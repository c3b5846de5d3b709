"""The controls, and the target that they choose."""

from functools import cache

from mcmc_core.base import Target
from mcmc_core.catalogue.targets import TARGETS
from mcmc_core.targets import heavy_tails
from mcmc_lab.lessons import own_target
from mcmc_lab.lessons.kit import Choice, Scale, Settings, run_length

_BUILT_IN = ("normal", "gamma", "two-modes", "correlated", "banana", "funnel", "separated-modes")
_TARGETS = {
    **{name: TARGETS[name].label for name in _BUILT_IN},
    "cauchy": "Cauchy (heavy tails)",
    own_target.OWN: own_target.OWN_LABEL,
}
_STARTS = {"scattered": "Scattered", "one-side": "All to one side", "together": "All at one point"}


@cache
def _cauchy() -> Target:
    return heavy_tails(df=1, dim=1)


def chosen_target(settings: Settings) -> Target:
    return _cauchy() if settings["target"] == "cauchy" else own_target.chosen_target(settings)


def _may_have_two_parameters(settings: Settings) -> bool:
    if own_target.is_own(settings):
        return "y" in settings[own_target.FORMULA.key]
    return settings["target"] in _BUILT_IN and TARGETS[settings["target"]].dim == 2


CONTROLS = (
    Choice("target", "Target π", "normal", _TARGETS),
    *own_target.OWN_CONTROLS,
    Choice("starts", "Starts", "scattered", _STARTS),
    Scale(
        "size",
        "Step size",
        2.0,
        (0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 1, 1.5, 2, 3, 5, 10, 20, 50, 100),
        help="In units of the target's rough width.",
    ),
    Scale(
        "burn_in",
        "Burn-in (steps)",
        100,
        (0, 5, 10, 20, 30, 50, 75, 100, 150, 200, 300, 500, 1000, 2000),
        help="The first steps of each chain are set aside. Moving this does not change the chains.",
    ),
    run_length(1500, 5000, label="Run length (steps a chain)"),
    Scale(
        "distance",
        "Distance of the furthest start",
        30.0,
        (1, 2, 3, 5, 8, 12, 20, 30, 50),
        help="In units of the target's rough width.",
        place="more",
        when=lambda settings: settings["starts"] != "together",
    ),
    Choice(
        "sampler",
        "Sampler",
        "random-walk",
        {"random-walk": "Random walk", "hmc": "Hamiltonian (HMC)"},
        help="HMC glides along the target's slope. It reports a divergence when a glide breaks down.",
        place="more",
    ),
    Choice(
        "watch", "Parameter to check", "x", {"x": "x", "y": "y"}, place="more", when=_may_have_two_parameters
    ),
)
