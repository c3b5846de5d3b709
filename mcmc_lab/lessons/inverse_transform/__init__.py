"""Inverse transform: X = F⁻¹(U)."""

from mcmc_core.direct import inverse_transform
from mcmc_core.numerics.mixture import NormalMixture
from mcmc_core.numerics.whole_numbers import WholeNumbers
from mcmc_core.teaching.distributions import Cauchy, Exponential, Triangular
from mcmc_lab.lesson_kit import (
    Choice,
    Lesson,
    Outcome,
    Scenario,
    Settings,
    Slider,
    chosen,
    estimate_centre,
    run_length,
)
from mcmc_lab.lesson_kit.own_function import FUNCTION, with_own_function
from mcmc_lab.lesson_kit.own_target import DRAWN, OWN, OWN_CONTROLS, WEIGHTED, WHOLE_CONTROLS
from mcmc_lab.lessons.inverse_transform.distributions import DISTRIBUTIONS, Inversion, invert, log_density
from mcmc_lab.lessons.inverse_transform.exercises import EXERCISES
from mcmc_lab.lessons.inverse_transform.scene import inversion_scene
from mcmc_lab.lessons.inverse_transform.sections import INTRODUCTION, MATHS, READING, SECTIONS
from mcmc_lab.lessons.inverse_transform.story import story

CONTROLS = (
    Choice("target", "Distribution", "exponential", DISTRIBUTIONS),
    *OWN_CONTROLS,
    *WHOLE_CONTROLS,
    Slider("peak", "Peak at", 0.3, 0.05, 0.95, 0.05, when=chosen("target", "triangular")),
    Slider(
        "tail",
        "The tail starts at",
        10,
        -30,
        30,
        help="The standard normal is cut to the interval from here to one unit above.",
        when=chosen("target", "tail"),
    ),
    run_length(1000, label="Number of draws"),
    FUNCTION,
)

SCENARIOS = (
    Scenario(
        "patients",
        "The story's patients",
        {"target": "patients"},
        "The CDF is steepest near 0.7, so most draws of p land there.",
    ),
    Scenario(
        "exponential",
        "A formula for F⁻¹",
        {},
        "The exponential's CDF can be read backwards by algebra alone.",
    ),
    Scenario(
        "mixture",
        "No formula for F⁻¹",
        {"target": "two-modes"},
        "F(x) = u is solved numerically. Across the valley F is nearly flat, so few draws land there.",
    ),
    Scenario(
        "no-mean",
        "Tails too heavy for a mean",
        {"target": "cauchy"},
        "A u near 0 or 1 flies off the picture. No average would settle, so we compare the median.",
    ),
    Scenario(
        "far-tail",
        "A far tail",
        {"target": "tail"},
        "One normal draw in 10²³ lands this far out. The inverse transform gets one from every u.",
    ),
    Scenario(
        "gap",
        "A flat stretch",
        {"target": "gap"},
        "Over the gap F does not rise, so no u can stop there.",
    ),
    Scenario(
        "die",
        "A discrete distribution",
        {"target": "die"},
        "F is a staircase. Each face catches a share of u equal to the height of its step.",
    ),
    Scenario(
        "weights",
        "Your own discrete distribution",
        {"target": WEIGHTED},
        "Type any weights. Each becomes a step of the CDF.",
    ),
    Scenario(
        "own",
        "Your own formula",
        {"target": OWN},
        "Type any density in one variable. Its CDF is found by numerical integration.",
    ),
    Scenario(
        "drawn",
        "Draw your own",
        {"target": DRAWN},
        "Sketch any density. Every hill that you draw becomes a steep stretch of the CDF.",
    ),
)


def run(settings: Settings) -> Outcome[Inversion]:
    inversion = invert(settings)
    draws = inversion.x.astype(int) if inversion.is_discrete else inversion.x
    outcome = Outcome(
        scene=inversion_scene(inversion),
        estimates=[estimate_centre(inversion.name, inversion.x, inversion.distribution, independent=True)],
        draws=draws[None, :, None],
        names=[inversion.name],
        detail=inversion,
        remarks=[
            "Each draw uses a fresh u, so it owes nothing to the one before. Two pictures show that. The "
            "trace, which plots the draws in order, has no pattern. The autocorrelation, which measures how "
            "alike two draws are, is 0 but for noise, except between a draw and itself."
        ],
    )
    return with_own_function(
        outcome, settings, inversion.distribution, log_density(settings, inversion.distribution)
    )


LESSON = Lesson(
    route="inverse_transform",
    story=story,
    introduction=INTRODUCTION,
    controls=CONTROLS,
    scenarios=SCENARIOS,
    opens_on="patients",
    run=run,
    sections=SECTIONS,
    maths=MATHS,
    source=[
        inverse_transform,
        Exponential.ppf,
        Cauchy.ppf,
        Triangular.ppf,
        WholeNumbers.ppf,
        NormalMixture.ppf,
    ],
    exercises=EXERCISES,
    reading=READING,
)
