"""Exercises on Gibbs sampling."""

import numpy as np

from mcmc_core.diagnostics import ess_text
from mcmc_core.teaching.normal_blocks import sweep_autocorrelation
from mcmc_lab.lesson_kit import Answer, Outcome, Quantity, Question, Settings, Task
from mcmc_lab.lessons.gibbs.sweeps import Sweeps, is_correlated


def _mixes_on_the_ridge(settings: Settings, outcome: Outcome[Sweeps]) -> str | None:
    if not is_correlated(settings) or settings["rho"] < 0.98:
        return "Choose the correlated normal, with ρ at 0.98 or more."
    ess = outcome.estimates[0].ess
    if ess is not None and ess > 500:
        return None
    cause = (
        "The run is too short" if outcome.detail.blocked else "Moves along the axes cannot travel this ridge"
    )
    return f"The ESS is only {ess_text(ess)}. {cause}."


EXERCISES = (
    Quantity(
        id="lag-one",
        kind="predict",
        prompt="Two standard normals, x and y, have the correlation ρ = 0.9, and are redrawn in "
        "turn. What is the autocorrelation of x after one sweep, to two decimals?",
        hint="The new y has mean ρ x. The new x then has mean ρ y.",
        solution="x passes on a share ρ of itself to y, and y a share ρ back to x: ρ² = 0.81. Set the "
        "slider to 0.9, and read the bar at lag 1.",
        exact=lambda: float(sweep_autocorrelation(0.9, np.array(1), random_scan=False)),
        decimals=2,
        why_wrong="The old x reaches the new one through y, so ρ acts twice.",
    ),
    Task(
        id="ridge",
        kind="try",
        prompt="On the correlated normal with the correlation ρ at 0.98 or more, get an ESS above 500 for x.",
        hint="Neither order of updates can do it, even in the longest run. Change what is drawn at once.",
        solution="Draw x and y as one block. The draws are then independent, so 1,000 sweeps are worth "
        "about 1,000 draws. One coordinate at a time, they are worth about 20.",
        fault=_mixes_on_the_ridge,
        solved_by={"rho": 0.98, "blocked": True},
    ),
    Question(
        id="never-rejects",
        kind="explain",
        prompt="Gibbs sampling never rejects a move. Why can it still be slow?",
        answers=(
            Answer(
                "Without rejections it only approximates the target.",
                "It is exact: the acceptance probability works out to 1, so no test is needed.",
            ),
            Answer(
                "It needs a step size, which may be badly tuned.",
                "It has none. The conditional sets the step.",
            ),
            Answer("With the other coordinates held, each one may have very little room to move."),
        ),
        hint="Play the scenario “A narrow ridge”, and look at the width of each conditional.",
        solution="At a correlation of 0.99, x has a standard deviation of only 0.14 once y is held. "
        "The ridge is several units long, "
        "and a random walk with such steps needs about a hundred sweeps to travel it.",
    ),
)
