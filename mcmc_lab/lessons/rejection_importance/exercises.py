"""Exercises on rejection and importance sampling."""

import numpy as np

from mcmc_core.direct import Weighted
from mcmc_lab.lesson_kit import Answer, Outcome, Quantity, Question, Settings, Task
from mcmc_lab.lessons.rejection_importance.sample import NEGLIGIBLE, Sample


def _wastes_few_proposals(settings: Settings, outcome: Outcome[Sample]) -> str | None:
    run = outcome.detail
    if (settings["target"], settings["method"]) != ("gamma", "rejection"):
        return "Choose the target “Gamma(3, 1)” and the method “Rejection”."
    if settings["envelope"] < 1 or run.missed > NEGLIGIBLE:
        return "The envelope does not cover the target, so the draws follow the wrong distribution."
    if (share := run.long_run_yield) <= 0.65:
        return f"In the long run only {share:.1%} are accepted. Look for empty room under the envelope."
    return None


EXERCISES = (
    Quantity(
        id="ess",
        kind="predict",
        prompt="Uneven weights are worth (their sum)² / (the sum of their squares) equal ones. What are the "
        "four weights 1, 1, 1 and 9 worth, to one decimal?",
        hint="Their sum is 12. Four equal weights would be worth exactly 4.",
        solution="12² / 84 = 1.7. One heavy weight leaves the other three with little say.",
        exact=lambda: Weighted(np.zeros((4, 1)), np.array([1.0, 1, 1, 9])).ess,
        decimals=1,
        why_wrong="Square the sum, then divide by the sum of the squares.",
    ),
    Task(
        id="fit",
        kind="try",
        prompt="On the target “Gamma(3, 1)”, make rejection accept over 65% of its proposals in the "
        "long run, "
        "with an envelope that still covers.",
        hint="The peak is left of the proposal's centre. “More settings” lets you shift the proposal.",
        solution="Keep the Student t, with the envelope's height at 1 and a shift of −0.5. The closer the "
        "proposal is to the target's shape, the lower the envelope can be, and the less is wasted.",
        fault=_wastes_few_proposals,
        solved_by={"target": "gamma", "method": "rejection", "shift": -0.5},
    ),
    Question(
        id="cover",
        kind="explain",
        prompt="With the envelope below the target's peak, more proposals are accepted. What is the cost?",
        answers=(
            Answer("The draws follow the wrong distribution, however long the run."),
            Answer(
                "Each draw comes to depend on the last.",
                "Each proposal is still made afresh, so they stay independent.",
            ),
            Answer(
                "Only more noise, which a longer run removes.", "The peak is cut off in a run of any length."
            ),
        ),
        hint="Open the scenario “An envelope that does not cover”, and lengthen the run.",
        solution="No point can land above the envelope, so the draws follow the target with its top cut off. "
        "That error does not shrink as the run grows.",
    ),
)
