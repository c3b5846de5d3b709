"""Exercises on Metropolis-Hastings."""

import numpy as np

from mcmc_core.diagnostics import ess_text
from mcmc_core.teaching.catalogue import TARGETS
from mcmc_lab.lesson_kit import Answer, Outcome, Quantity, Question, Settings, Task
from mcmc_lab.lessons.metropolis_hastings.walk import Walk


def _alpha_from_0_to_1() -> float:
    here, there = TARGETS["normal"].build().log_density(np.array([[0.0], [1.0]]))
    return float(np.exp(there - here))


def _mixes_between_modes(settings: Settings, outcome: Outcome[Walk]) -> str | None:
    if settings["target"] != "two-modes":
        return "Choose the target “Two modes”."
    if settings["steps"] > 5000:
        return "A longer run always helps. Do it in 5,000 steps or fewer."
    estimate, run = outcome.estimates[1 if settings["side_by_side"] else 0], outcome.detail.run
    ess, kept = estimate.ess or 0, run.draws.shape[1]
    found = f"The ESS is {ess_text(ess)}"
    if estimate.missed:
        return f"{found}, but the run never reaches {estimate.missed}. Try a longer step."
    if ess > 500:
        return None
    if ess / kept * 4900 > 500:  # as a full run with a short burn-in would be
        advice = "Use all 5,000 steps" if settings["steps"] < 5000 else "Shorten the burn-in"
        return f"{found}. The step suits the target, but only {kept:,} draws are kept. {advice}."
    cause = "too timid to cross the valley often" if run.acceptance > 0.3 else "rejected too often"
    return f"{found}: the proposals are {cause}."


EXERCISES = (
    Quantity(
        id="alpha",
        kind="predict",
        prompt="The target's height at x is exp(−x²/2), and proposals favour neither direction. The "
        "chain is at 0 and "
        "proposes 1. What is the acceptance probability, to two decimals?",
        hint="It is the ratio of the two heights, capped at 1.",
        solution="The heights are exp(−1/2) and 1, and their ratio is 0.61. The move back is uphill, "
        "and is always taken.",
        exact=_alpha_from_0_to_1,
        decimals=2,
        why_wrong="Divide the height at the proposed point by the height at the current one.",
    ),
    Task(
        id="tune",
        kind="try",
        prompt="The target “Two modes” has two peaks, or modes. Visit both, and get an ESS above 500, in "
        "at most 5,000 steps.",
        hint="A step has to be about as long as the gap between the modes.",
        solution="Run 5,000 steps with a step size near 5. Most proposals are then rejected, but those that "
        "pass jump between the modes, which is what counts.",
        fault=_mixes_between_modes,
        solved_by={"target": "two-modes", "size": 5.0, "steps": 5000},
    ),
    Question(
        id="repeat",
        kind="explain",
        prompt="After a rejection the chain records the same point again. Why?",
        answers=(
            Answer(
                "Only to keep the run's length fixed.", "Dropping the repeats changes the histogram itself."
            ),
            Answer("Staying longer at high points is how they get their due share."),
            Answer("To lower the autocorrelation.", "Repeats raise it: they are the price of being right."),
        ),
        hint="Where are proposals rejected most often?",
        solution="Proposals away from a high point are often rejected, so the chain lingers there. That "
        "lingering is part of what makes its visits follow the target. The lesson “Break it” drops "
        "the repeats.",
    ),
)
