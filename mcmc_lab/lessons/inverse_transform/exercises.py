"""Exercises on the inverse transform."""

import numpy as np

from mcmc_core.teaching.distributions import Exponential
from mcmc_lab.lesson_kit import Answer, Outcome, Quantity, Question, Settings, Task, number
from mcmc_lab.lesson_kit.own_target import OWN, is_typed
from mcmc_lab.lessons.inverse_transform.distributions import Inversion


def _is_precise(settings: Settings, outcome: Outcome[Inversion]) -> str | None:
    if settings["target"] != "exponential":
        return "Choose the distribution “Exponential”."
    if (error := outcome.estimates[0].mcse) >= 0.02:
        return f"With {settings['steps']:,} draws the error is still {number(error, 2)}."
    return None


def _is_positive_with_mean_4(settings: Settings, outcome: Outcome[Inversion]) -> str | None:
    distribution = outcome.detail.distribution
    if not is_typed(settings):
        return "Choose the distribution “Your own formula”."
    if (negative := distribution.cdf(np.zeros(1))[0]) > 1e-12:
        return (
            f"A share {number(negative, 2)} of its area lies below 0. Multiply by a condition such as (x>0)."
        )
    if distribution.mean is None:
        return "Its tail is so heavy that it has no mean."
    if abs(distribution.mean - 4) >= 0.005:
        return f"Its exact mean is {number(distribution.mean, 4)}, not 4."
    return None


EXERCISES = (
    Quantity(
        id="invert",
        kind="predict",
        prompt="The exponential distribution has the CDF F(x) = 1 − exp(−x). Which x does u = 0.9 give, to "
        "two decimals?",
        hint="Solve 1 − exp(−x) = 0.9.",
        solution="exp(−x) = 0.1, so x = ln 10 = 2.30. Nine draws in ten fall below it.",
        exact=lambda: float(Exponential().ppf(np.array(0.9))),
        decimals=2,
        why_wrong="Go from u to x, not from x to u, and use the natural log.",
    ),
    Task(
        id="precision",
        kind="try",
        prompt="For the distribution “Exponential”, bring the Monte Carlo error of the mean below 0.02.",
        hint="With n independent draws, the error is the standard deviation, here 1, divided by √n.",
        solution="1/√n < 0.02 needs n above 2,500. Halving an error always takes four times the draws.",
        fault=_is_precise,
        solved_by={"target": "exponential", "steps": 5000},
    ),
    Task(
        id="design",
        kind="try",
        prompt="Type your own formula for a density that is zero below 0 and has a mean of 4.",
        hint="Start from `(x>0)*exp(-x)`, whose mean is 1, and stretch it.",
        solution="`(x>0)*exp(-x/4)` is one. So are `(x>0)*x^3*exp(-x)` and `0<x<8`.",
        fault=_is_positive_with_mean_4,
        solved_by={"target": OWN, "formula": "(x>0)*exp(-x/4)"},
    ),
    Question(
        id="steep",
        kind="explain",
        prompt="The values of u are spread evenly. Why do the values of x crowd together in places?",
        answers=(
            Answer("Draws in unlikely places are thrown away.", "Every u gives one x, and all are kept."),
            Answer(
                "They crowd where the CDF is highest.",
                "It is highest in the right tail, where draws are rare.",
            ),
            Answer("Where the CDF is steep, a wide range of u lands on a narrow range of x."),
        ),
        hint="Open “Why it works”, and follow two neighbouring lines.",
        solution="An interval of x catches a share of u equal to the CDF's rise across it. The CDF's "
        "slope is "
        "the density, so the draws pile up in proportion to the density.",
    ),
)
