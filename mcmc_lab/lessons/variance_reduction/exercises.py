"""Exercises on variance reduction."""

import math

from mcmc_lab.lesson_kit import Answer, Outcome, Quantity, Question, Settings, Task, number
from mcmc_lab.lessons.variance_reduction.examples import FLOOD, tilted
from mcmc_lab.lessons.variance_reduction.scene import Trial


def _sees_a_rarer_flood(settings: Settings, outcome: Outcome[Trial]) -> str | None:
    found = outcome.detail.found
    if not math.isclose(found.exact, math.erfc(6 / math.sqrt(2)) / 2, rel_tol=1e-4):
        return (
            f"The exact value here is {number(found.exact)}, which is not that of x > 6 under dnorm(x, 0, 1)."
        )
    if "importance" not in found.methods or (error := found.methods["importance"].se) is None:
        return "Importance sampling has no error bar yet. Type a proposal that often lands above 6."
    if error >= 0.05 * found.exact:
        return f"The error is still {error / found.exact:.1%} of the chance."
    return None


EXERCISES = (
    Quantity(
        id="correlation",
        kind="predict",
        prompt="A control variate has a correlation of 0.95 with the function. How many plain draws is each "
        "of its draws worth, to one decimal?",
        hint="The best multiple of the control leaves a share 1 − r² of the variance, for a correlation r.",
        solution="1 / (1 − 0.95²) = 10.3. A correlation of 0.5 would give only a third more.",
        exact=lambda: 1 / (1 - 0.95**2),
        decimals=1,
        why_wrong="Square the correlation first. The worth is 1 over the share of the variance that is left.",
    ),
    Task(
        id="rarer",
        kind="try",
        prompt="Estimate the chance of `x > 6` under `dnorm(x, 0, 1)` by importance sampling, with a Monte "
        "Carlo error below 5% of the chance.",
        hint="Start from the scenario “The story's flood”. Move the proposal with the line, and add draws.",
        solution="`dnorm(x, 6, 1)` does it with 5,000 draws. `(x>6)*exp(-6*x)` has nearly the shape of the "
        "tail itself, and does it with 100.",
        fault=_sees_a_rarer_flood,
        solved_by={**FLOOD, "function": "x > 6", "proposal": tilted(6), "steps": 5000},
    ),
    Question(
        id="unseen",
        kind="explain",
        prompt="None of 10,000 plain draws was a flood, so their standard deviation is 0. Why is “0 ± 0” "
        "a bad answer?",
        answers=(
            Answer(
                "Plain draws are biased downwards.",
                "On average they are right. A rare run sees far too much.",
            ),
            Answer("An error bar knows only what the draws have seen."),
            Answer("Mirrored pairs should have been used.", "The mirror of an ordinary day is ordinary too."),
        ),
        hint="The error is estimated from the same draws as the answer.",
        solution="Draws that miss the event also miss its variance. All that they show is that the chance is "
        "probably below 3 in 10,000.",
    ),
)
