"""Monte Carlo EM: an E-step by simulation, beside exact EM."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mcmc_core.teaching.em import monte_carlo_em
from mcmc_lab.lesson_kit import (
    Choice,
    Estimate,
    Lesson,
    Outcome,
    Scale,
    Scenario,
    Settings,
    Slider,
    Verdict,
    chosen,
    judge,
    number,
)
from mcmc_lab.lessons.monte_carlo_em.exercises import EXERCISES
from mcmc_lab.lessons.monte_carlo_em.runs import PROBLEMS, RUNS, Runs, run_em
from mcmc_lab.lessons.monte_carlo_em.scene import runs_scene
from mcmc_lab.lessons.monte_carlo_em.sections import (
    INTRODUCTION,
    LOGISTIC_RUN,
    MATHS,
    READING,
    SECTIONS,
    about_the_model,
)
from mcmc_lab.lessons.monte_carlo_em.story import story

# An E-step is a Monte Carlo average, so it is held to the same 100 draws as any other estimate.
_FEWEST_DRAWS = 100


CONTROLS = (
    Choice("model", "Model", "linkage", {name: problem.label for name, problem in PROBLEMS.items()}),
    Scale(
        "size",
        "Draws in an E-step, m",
        5,
        (1, 2, 5, 10, 20, 50, 100),
        help="The fixed schedule keeps this m. The growing one starts from it.",
    ),
    Slider("growth", "Growth of m (% an iteration)", 25, 0, 100, 5),
    Scale("steps", "Run length (iterations)", 25, (3, 5, 10, 15, 20, 25, 30, 40, 50)),
    Slider("start_theta", "Start at θ", 0.1, 0.05, 0.95, 0.05, when=chosen("model", "linkage")),
    Slider("start_beta", "Start at β", 2.0, 0, 12, 0.5, when=chosen("model", "random-intercept")),
    Slider(
        "start_sigma", "Start at σ", 2.5, 0.5, 3, 0.25, when=chosen("model", "random-intercept"), place="more"
    ),
)

SCENARIOS = (
    Scenario(
        "never-settles",
        "A fixed m never settles",
        {"growth": 0, "steps": 50},
        "Neither schedule grows now. After 50 iterations both jitter as much as they did after 5.",
    ),
    Scenario(
        "one-draw",
        "A single draw",
        {"size": 1, "growth": 40},
        "Even one draw gets most of the way. Large samples matter only near the top.",
    ),
    Scenario(
        "large",
        "A large fixed m",
        {"size": 100},
        "Twenty times the draws cut the jitter by √20, about 4.5. With a fixed m it still never ends.",
    ),
    Scenario(
        "logistic",
        "A case that needs it",
        LOGISTIC_RUN,
        "This E-step has no formula, so Metropolis-Hastings simulates it. Quadrature checks the answer.",
    ),
    Scenario(
        "early",
        "Stopped too early",
        {"model": "random-intercept", "size": 100, "steps": 3},
        "The runs agree with each other, and all are short of the top. Little noise is not convergence.",
    ),
)


def run(settings: Settings) -> Outcome[Runs]:
    done = run_em(settings)
    problem = done.problem
    fixed, growing = (
        [
            Estimate(f"{symbol} with {schedule.name}", *map(float, values))
            for symbol, *values in zip(
                problem.symbols, schedule.path[-1], schedule.noise, done.top, strict=True
            )
        ]
        for schedule in done.schedules
    )
    remarks = [
        f"Each estimate is the last iterate of one run, and its error is the spread of {RUNS} such runs.",
        f"A run used {done.fixed.sizes.sum():,} draws with fixed m, "
        f"and {done.growing.sizes.sum():,} with growing m.",
    ]
    if done.growing.sizes[-1] == problem.largest:
        remarks.append(f"To keep this page quick, m stops growing at {problem.largest:,}.")
    return Outcome(
        scene=runs_scene(done),
        estimates=[*fixed, *growing],
        draws=np.concatenate([s.simulated.paths for s in done.schedules], axis=2).swapaxes(0, 1),
        names=[f"{name}_{schedule}" for schedule in ("fixed", "growing") for name in problem.names],
        detail=done,
        remarks=remarks,
        own_verdict=_verdict(done, growing),
    )


def _verdict(done: Runs, growing: Sequence[Estimate]) -> Verdict:
    left, noise = float(done.distance(done.exact[-1])), float(np.linalg.norm(done.growing.noise))
    if left > noise:
        gap = f"even exact EM is still {number(left, 2)} from the maximum, which is more than the noise"
        return Verdict(False, f"Too early to trust: {gap}. Run more iterations.")
    first, last = done.growing.sizes[[0, -1]]
    if last == first:
        advice = "More iterations cannot remove that noise unless m grows with them."
        return Verdict(False, f"Not settled: both schedules still jitter about the maximum. {advice}")
    if last < (wanted := max(_FEWEST_DRAWS, 4 * first)):
        grown = f"m has grown only from {first} to {last} draws (aim for {wanted}), so the run still jitters"
        return Verdict(False, f"Too early to trust: {grown}. Run more iterations, or let m grow faster.")
    trusted, text = judge(growing)
    if trusted:
        fixed = float(np.linalg.norm(done.fixed.noise))
        text += f" Growing m leaves a noise of {number(noise, 2)}, where a fixed m leaves {number(fixed, 2)}."
    return Verdict(trusted, text)


def _on_drag(settings: Settings, name: str, value: Any) -> Settings:
    return {"start_beta": value[0], "start_sigma": value[1]} if name == "start" else {name: value}


def _source(settings: Settings) -> Sequence[Any]:
    model = PROBLEMS[settings["model"]].model
    return [monte_carlo_em, model.simulate, model.maximise]


LESSON: Lesson[Runs] = Lesson(
    route="monte_carlo_em",
    story=story,
    introduction=INTRODUCTION,
    controls=CONTROLS,
    scenarios=SCENARIOS,
    above=about_the_model,
    run=run,
    on_drag=_on_drag,
    sections=SECTIONS,
    maths=MATHS,
    source=_source,
    exercises=EXERCISES,
    reading=READING,
)
