"""Markov chains: a walk with no memory, and where it spends its time."""

import numpy as np

from mcmc_lab.lessons.kit import Choice, Lesson, Number, Outcome, Settings, Slider, Text, Verdict, run_length
from mcmc_lab.lessons.markov_chains.exercises import EXERCISES
from mcmc_lab.lessons.markov_chains.futures import INITIAL_DISTRIBUTIONS, MOST_STEPS
from mcmc_lab.lessons.markov_chains.journey import Journey, read_chain, travel
from mcmc_lab.lessons.markov_chains.presets import SCENARIOS, WEATHER
from mcmc_lab.lessons.markov_chains.scene import journey_scene
from mcmc_lab.lessons.states.grid import LONGEST_TEXT, MAX_ROWS, short
from mcmc_lab.lessons.states.visits import share_estimates

CONTROLS = (
    Text("matrix", "Transition matrix P", WEATHER, LONGEST_TEXT, read_chain, place="page"),
    Number("start", "Start in", 1, 1, MAX_ROWS, place="page"),
    run_length(2000),
    Slider("n", "Steps ahead, n", 2, 1, MOST_STEPS, place="page"),
    Choice("initial", "Distribution at the start, μ₀", "start", INITIAL_DISTRIBUTIONS, place="page"),
    Slider("m", "Steps to reach k, m", 1, 1, MOST_STEPS, place="page"),
    Number("to", "End in", 2, 1, MAX_ROWS, place="page"),
)

_NOT_SETTLED = Verdict(
    False,
    "Too early to trust: the chain is still in states that it will one day leave for good. Run it longer.",
)
_ABSORBED = Verdict(
    True,
    "The chain stays in this state for good, so its share is exactly 1 and there is no error to measure.",
)


def run(settings: Settings) -> Outcome[Journey]:
    journey = travel(settings)
    path, distribution, first = journey.path, journey.distribution, journey.first
    return Outcome(
        scene=journey_scene(journey),
        estimates=share_estimates(
            path, journey.chain.states, distribution, first=first, only=np.flatnonzero(distribution)
        ),
        draws=(path[None, first:, None] + 1).astype(float),
        names=["state_row"],
        detail=journey,
        remarks=_remarks(journey),
        own_verdict=_own_verdict(journey),
    )


def _own_verdict(journey: Journey) -> Verdict | None:
    if journey.entered is None:
        return _NOT_SETTLED
    state = journey.path[-1]
    return _ABSORBED if np.flatnonzero(journey.chain.matrix[state]).tolist() == [state] else None


def _remarks(journey: Journey) -> list[str]:
    remarks = []
    if journey.entered:
        remarks.append(
            f"At step {journey.entered:,} the chain entered a closed class, a set of states that it never "
            "leaves. Visits are counted from there."
        )
    if journey.entered is not None and len(journey.chain.stationary) > 1:
        ends = journey.chain.absorption
        chance = short(ends[journey.path[0]] @ ends[journey.path[-1]])
        remarks.append(
            f"The exact shares are those of this closed class, one of {len(journey.chain.stationary)}. "
            f"From this start, the chance of ending in it is {chance}."
        )
    return remarks


LESSON = Lesson(route="markov_chains", controls=CONTROLS, run=run, scenarios=SCENARIOS, exercises=EXERCISES)
