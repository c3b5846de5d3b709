"""Markov chains: a walk with no memory, and where it spends its time."""

import numpy as np

from mcmc_core.markov import distributions_over_time, walk
from mcmc_lab.lesson_kit import (
    Choice,
    Lesson,
    Number,
    Outcome,
    Settings,
    Text,
    Verdict,
    number,
    run_length,
)
from mcmc_lab.lesson_kit.states.grid import LONGEST_TEXT, MAX_ROWS, Cells, Grid, StateChoice, short
from mcmc_lab.lesson_kit.states.layout import places_of, read_places
from mcmc_lab.lesson_kit.states.visits import judged_without_ess, out_of_reach, share_estimates
from mcmc_lab.lessons.markov_chains import sections
from mcmc_lab.lessons.markov_chains.editing import add_state, on_drag, remove_state
from mcmc_lab.lessons.markov_chains.exercises import EXERCISES
from mcmc_lab.lessons.markov_chains.futures import INITIAL_DISTRIBUTIONS, MOST_STEPS
from mcmc_lab.lessons.markov_chains.journey import Journey, travel
from mcmc_lab.lessons.markov_chains.presets import SCENARIOS, WEATHER
from mcmc_lab.lessons.markov_chains.scene import journey_scene
from mcmc_lab.lessons.markov_chains.story import story

CONTROLS = (
    Cells(
        "matrix",
        "Transition matrix P",
        WEATHER,
        LONGEST_TEXT,
        Grid.read_states,
        rows="states",
        add=add_state,
        remove=remove_state,
    ),
    Text("places", "Places of the states", "", 300, read_places, place="page"),
    StateChoice("start", "Start in", 1, 1, MAX_ROWS, of="matrix"),
    run_length(2000),
    Number("n", "Steps ahead, n", 2, 1, MOST_STEPS, place="page"),
    Choice("initial", "Distribution at the start, μ₀", "start", INITIAL_DISTRIBUTIONS, place="page"),
    Number("m", "Steps to reach k, m", 1, 1, MOST_STEPS, place="page"),
    StateChoice("to", "End in", 2, 1, MAX_ROWS, of="matrix", place="page"),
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
    path, distribution, first, names = journey.path, journey.distribution, journey.first, journey.chain.states
    estimates, verdict = judged_without_ess(
        share_estimates(path, names, distribution, first=first, only=np.flatnonzero(distribution))
    )
    return Outcome(
        scene=journey_scene(journey, places_of(settings["places"], len(names))),
        estimates=estimates,
        draws=path[None, first:, None] + 1,
        names=["state_row"],
        detail=journey,
        remarks=_remarks(journey),
        own_verdict=_verdict(journey, verdict),
    )


def _verdict(journey: Journey, on_shares: Verdict) -> Verdict:
    if journey.entered is None:
        return _NOT_SETTLED
    (start, end), names = journey.path[[0, -1]], journey.chain.states
    verdict = _ABSORBED if np.flatnonzero(journey.chain.matrix[end]).tolist() == [end] else on_shares
    if verdict.trusted and (missed := [names[i] for i in out_of_reach(journey.chain.matrix, start)]):
        return Verdict(
            False,
            f"This run covers only part of the chain: no path leads from {names[start]} to "
            f"{' or '.join(missed)}. Add an arrow, or start elsewhere.",
        )
    return verdict


def _remarks(journey: Journey) -> list[str]:
    remarks = []
    if duration := journey.chain.mean_steps[journey.path[0]]:
        remarks.append(f"From this start, the mean time to absorption is {number(duration)} steps.")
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


LESSON = Lesson(
    route="markov_chains",
    story=story,
    introduction=sections.INTRODUCTION,
    controls=CONTROLS,
    scenarios=SCENARIOS,
    above=sections.above,
    opens_on="patients",
    run=run,
    sections=sections.SECTIONS,
    maths=sections.MATHS,
    source=[walk, distributions_over_time],
    exercises=EXERCISES,
    reading=sections.READING,
    on_drag=on_drag,
)
