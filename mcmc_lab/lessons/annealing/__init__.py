"""Simulated annealing: breaking a substitution cipher, and planning a round trip."""

from typing import Any

import numpy as np

from mcmc_core.teaching.annealing import anneal, reversals, swaps, trip_length
from mcmc_core.teaching.cipher import chance_after_two, reading_cost
from mcmc_lab.lesson_kit import (
    Choice,
    Lesson,
    Number,
    Outcome,
    Scale,
    Scenario,
    Settings,
    Slider,
    Text,
    chosen,
    run_length,
)
from mcmc_lab.lessons.annealing.exercises import EXERCISES
from mcmc_lab.lessons.annealing.message import LONGEST, MESSAGE, SHORT_MESSAGE, Secret
from mcmc_lab.lessons.annealing.search import CHAINS, COLD, HOT, STEPS, Search, cooling
from mcmc_lab.lessons.annealing.sections import INTRODUCTION, MATHS, READING, english, message_box
from mcmc_lab.lessons.annealing.story import story
from mcmc_lab.lessons.annealing.trip import MOST_LISTED, MOST_TOWNS, Trip
from mcmc_lab.scene import Scene, laid_out

_TEMPERATURES = (0.1, 0.2, 0.5, 1, 2, 3, 5, 7, 10, 15, 20, 30, 50)
_MOST_STEPS, _FRAMES = 20_000, 200
_PROBLEMS = {"cipher": "Read your message", "short": "Read a very short one", "trip": "Plan a round trip"}
_is_cipher = chosen("problem", "cipher", "short")

CONTROLS = (
    Choice("problem", "Problem", "cipher", _PROBLEMS),
    Text("message", "Your message", MESSAGE, 2 * LONGEST, place="page", multiline=True, private=True),
    Slider(
        "towns",
        "Towns",
        MOST_LISTED,
        5,
        MOST_TOWNS,
        when=chosen("problem", "trip"),
        help=f"Up to {MOST_LISTED}, every route is tried too.",
    ),
    Scale("hot", "First temperature", HOT, _TEMPERATURES, help="A hot chain accepts large rises in cost."),
    Scale("cold", "Last temperature", COLD, _TEMPERATURES, help="A cold chain accepts almost none."),
    run_length(STEPS, _MOST_STEPS),
    Number(
        "stop",
        "Stop early, at step",
        _MOST_STEPS,
        50,
        _MOST_STEPS,
        50,
        place="more",
        help="The cooling keeps the pace of the whole run.",
    ),
)

SCENARIOS = (
    Scenario(
        "cold",
        "Too cold",
        {"hot": 0.1, "cold": 0.1},
        "The chains go only downhill. A line that ends above the dashed one is a chain stuck at a wrong key.",
    ),
    Scenario("hot", "Too hot", {"hot": 30.0, "cold": 30.0}, "Right letters come, and are lost again."),
    Scenario(
        "short",
        "A short message",
        {"problem": "short", "cold": 0.1},
        "With so few letters, a wrong reading looks more like English than the true one.",
    ),
    Scenario(
        "few-towns",
        "Nine towns",
        {"problem": "trip", "steps": 1000},
        "The pale band is the shortest route, found by trying every one.",
    ),
    Scenario(
        "many-towns",
        "Fifty towns",
        {"problem": "trip", "towns": MOST_TOWNS},
        "The tangle comes undone as the chain cools. Nothing here can say whether a shorter route exists.",
    ),
)


def run(settings: Settings) -> Outcome[Search]:
    rng = np.random.default_rng(settings["seed"])
    message = SHORT_MESSAGE if settings["problem"] == "short" else settings["message"]
    problem = Secret.of(rng, message) if _is_cipher(settings) else Trip(settings["towns"])
    temperatures = cooling(settings["hot"], settings["cold"], settings["steps"])[: settings["stop"]]
    search = problem.search(rng, temperatures)
    picture, trace, words = problem.followed(search, _FRAMES)
    remarks = [f"The picture follows the chain that ends lowest of the {CHAINS}."]
    if isinstance(problem, Secret):
        panels = laid_out([picture, problem.cipher_panel(), trace], (7, 2), (5, 1), (5, 1))
        estimate = search.estimate("cost", problem.true_cost)
        remarks.append("“Exact” is the cost of the true message.")
    else:
        panels, estimate = [picture, trace], search.estimate("length", problem.exact)
    return Outcome(
        scene=Scene(search.last, panels, [words]),
        estimates=[estimate],
        draws=search.costs[1:].T[..., None],
        names=["cost"],
        detail=search,
        remarks=remarks,
        own_verdict=problem.verdict(search),
    )


def _source(settings: Settings) -> list[Any]:
    return [
        anneal,
        *([reading_cost, chance_after_two, swaps] if _is_cipher(settings) else [trip_length, reversals]),
    ]


LESSON = Lesson(
    route="annealing",
    story=story,
    introduction=INTRODUCTION,
    controls=CONTROLS,
    scenarios=SCENARIOS,
    above=message_box,
    run=run,
    short_run=lambda settings: {"stop": 500} if min(settings["steps"], settings["stop"]) > 1000 else {},
    sections=[english],
    maths=MATHS,
    source=_source,
    exercises=EXERCISES,
    reading=READING,
)
