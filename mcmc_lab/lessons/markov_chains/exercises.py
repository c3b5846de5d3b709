"""Exercises on Markov chains."""

import numpy as np

from mcmc_lab.lesson_kit import Answer, Outcome, Quantity, Question, Settings, Task
from mcmc_lab.lessons.markov_chains.journey import Journey, read_chain
from mcmc_lab.lessons.markov_chains.presets import WEATHER


def _rain_two_days_after_nice() -> float:
    return float(np.linalg.matrix_power(read_chain(WEATHER).matrix, 2)[1, 0])


def _mostly_in_first_state(settings: Settings, outcome: Outcome[Journey]) -> str | None:
    chain = outcome.detail.chain
    if not chain.irreducible:
        return "Some state cannot reach another. Give every state a way to every other."
    share = chain.stationary[0, 0]
    if abs(share - 0.75) > 0.005:
        advice = "less" if share < 0.75 else "more"
        return f"The first state's long-run share is {share:.3f}. Make the chain leave it {advice} often."
    return None


EXERCISES = (
    Quantity(
        id="two-days",
        kind="predict",
        prompt="In the scenario “Weather”, today is nice. What is the chance of rain the day after tomorrow, "
        "to three decimals?",
        hint="Tomorrow is rain or snow. Follow each path, multiply along it, and add.",
        solution="By way of rain, 1/2 × 1/2; by way of snow, 1/2 × 1/4. The sum is 3/8, or 0.375.",
        exact=_rain_two_days_after_nice,
        decimals=3,
        why_wrong="Add one product for each kind of weather that tomorrow could have.",
    ),
    Task(
        id="three-quarters",
        kind="try",
        prompt="Edit the matrix so that every state can reach every other, and the chain spends 3/4 of the "
        "long run in the first state.",
        hint="Two states are enough. In the long run, the flow out of the first state equals the flow into "
        "it.",
        solution="The first state has three times the visits of the second, so the way back must be three "
        "times as likely as the way out: the rows 0.9, 0.1 and 0.3, 0.7 will do.",
        fault=_mostly_in_first_state,
        solved_by={"matrix": "rain,0.9,0.1\nnice,0.3,0.7"},
    ),
    Question(
        id="periodic",
        kind="explain",
        prompt="In the scenario “Periodic: an urn”, the shares of visits settle, yet a crowd of tokens "
        "released at 0 never does. How can both hold?",
        answers=(
            Answer("The crowd needs more steps.", "It still swings after any number of steps."),
            Answer(
                "The urn has several stationary distributions.",
                "Every state can reach every other, so it has one.",
            ),
            Answer("Visits average over even and odd steps, while the crowd shows one step."),
        ),
        hint="Starting from 0, which states can the chain be in after an even number of steps?",
        solution="Even steps tend to (1/8, 0, 3/4, 0, 1/8) and odd steps to (0, 1/2, 0, 1/2, 0). Neither is "
        "the stationary distribution, but their average is, and counting visits takes that average.",
    ),
)
