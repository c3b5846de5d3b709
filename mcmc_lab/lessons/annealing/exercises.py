"""Exercises on simulated annealing."""

import math

from mcmc_lab.lesson_kit import Answer, Outcome, Quantity, Question, Settings, Task
from mcmc_lab.lessons.annealing.search import Search
from mcmc_lab.lessons.annealing.trip import MOST_TOWNS

_GOAL = 1200  # kilometres


def _short_trip(settings: Settings, outcome: Outcome[Search]) -> str | None:
    if settings["problem"] != "trip" or settings["towns"] != MOST_TOWNS:
        return f"Choose the round trip, with {MOST_TOWNS} towns."
    length = outcome.detail.cost
    return None if length < _GOAL else f"The best chain ends on a trip of {length:,.1f} km."


EXERCISES = (
    Quantity(
        id="uphill",
        kind="predict",
        prompt="A swap would raise the cost by 6. At temperature 5, what is the chance that it is accepted? "
        "Give two decimals.",
        hint="The chance is exp(−rise / temperature).",
        solution="exp(−6 / 5) = 0.30. At temperature 1 it would be about one in 400.",
        exact=lambda: math.exp(-6 / 5),
        decimals=2,
        why_wrong="Divide the rise by the temperature first, and mind the minus sign.",
    ),
    Task(
        id="trip",
        kind="try",
        prompt=f"Find a round trip through {MOST_TOWNS} towns that is shorter than {_GOAL:,} km.",
        hint="The chain needs time at the temperatures where the length is still falling.",
        solution="Cool from 15 to 1 over 20,000 steps. A quicker cooling freezes detours into the route.",
        fault=_short_trip,
        solved_by={"problem": "trip", "towns": MOST_TOWNS, "steps": 20_000},
    ),
    Question(
        id="model",
        kind="explain",
        prompt="In “A short message”, the chain's reading is wrong, yet costs less than the true one. What "
        "would help?",
        hint="Compare the chain's cost with the dashed line. What is the search looking for?",
        solution="The search has done its job. With so few letters, the lowest cost is not at the true key. "
        "Only more evidence, or a better model of English, can change that.",
        answers=(
            Answer(
                "Slower cooling.", "That finds low costs more surely, and the true key's is not the lowest."
            ),
            Answer("More chains.", "The best of them would still cost less than the truth."),
            Answer("A longer message in the same cipher."),
        ),
    ),
)
