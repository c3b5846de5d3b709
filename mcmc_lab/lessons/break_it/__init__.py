"""Break it: one wrong line, and the distribution that the sampler then settles on."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mcmc_core.diagnostics import RHAT_LIMIT, ess_bulk_and_rhat
from mcmc_core.teaching.broken import distribution_without_hastings, distribution_without_rejections
from mcmc_lab.lesson_kit import (
    Choice,
    Lesson,
    Outcome,
    Scenario,
    Settings,
    Slider,
    Toggle,
    Verdict,
    chosen,
    estimate_mean,
    judge,
    run_length,
)
from mcmc_lab.lesson_kit.states.visits import share_estimates
from mcmc_lab.lessons.break_it import sections
from mcmc_lab.lessons.break_it.cases import CASES
from mcmc_lab.lessons.break_it.exercises import EXERCISES
from mcmc_lab.lessons.break_it.scene import gibbs_scene, patients_scene, states_scene
from mcmc_lab.lessons.break_it.story import story
from mcmc_lab.lessons.break_it.trial import HEAVIEST, PROPOSALS, STATES, Trial, on_patients, try_sampler

CONTROLS = (
    Choice("mistake", "Mistake", "no-hastings", {name: case.label for name, case in CASES.items()}),
    *(
        Toggle(case.switch, case.switch_label, False, place="page", when=chosen("mistake", name))
        for name, case in CASES.items()
    ),
    Choice(
        "proposal",
        "Proposal",
        "lopsided",
        {"gold": "The patients' gold curve"} | {name: label for name, (label, _) in PROPOSALS.items()},
        help="The chance of proposing each value, wherever the chain is.",
        when=chosen("mistake", "no-hastings"),
    ),
    Slider(
        "weight",
        "Weight of C (A has 2, B has 3)",
        5,
        1,
        HEAVIEST,
        place="more",
        when=lambda settings: settings["mistake"] != "stale-gibbs" and not on_patients(settings),
    ),
    Slider("rho", "Correlation", 0.9, -0.95, 0.95, 0.05, when=chosen("mistake", "stale-gibbs")),
    run_length(1500, 5000),
)

SCENARIOS = (
    Scenario(
        "patients",
        "The story's patients",
        {"proposal": "gold", "steps": 5000},
        "Proposals come from the gold curve, which favours low values of p.",
    ),
    Scenario(
        "no-hastings",
        "No Hastings correction",
        {"no_hastings": True},
        "The lightest state is proposed most, and now it is visited most.",
    ),
    Scenario(
        "dropped-rejections",
        "Rejections dropped",
        {"mistake": "dropped-rejections", "drop_rejections": True},
        "Either other state is proposed, and only accepted moves are recorded. The histogram flattens.",
    ),
    Scenario(
        "stale-gibbs",
        "Gibbs on stale values",
        {"mistake": "stale-gibbs", "stale_values": True},
        "The histogram of x is right, and the cloud is round where it should be a ridge.",
    ),
)

_UNSEEN = Verdict(
    False,
    "Do not trust this run: the sampler settles on a wrong answer, though the run is too short to show it.",
)


def run(settings: Settings) -> Outcome[Trial]:
    trial = try_sampler(settings)
    draws: NDArray[Any] = trial.run.draws
    if on_patients(settings):
        scene, names = patients_scene(trial), trial.run.names
        what = "mean is"
        estimates = [estimate_mean("mean of p", draws[..., 0], trial.right[0])]
    elif settings["mistake"] == "stale-gibbs":
        scene, names, x, y = gibbs_scene(trial), trial.run.names, draws[..., 0], draws[..., 1]
        what = "correlation is"
        compared = {"x": (x, 0.0), "x²": (x**2, 1.0), "xy": (x * y, trial.right[0])}
        estimates = [replace(estimate_mean(f"mean of {n}", *pair), rhat=None) for n, pair in compared.items()]
    else:
        scene, states = states_scene(trial, settings["weight"]), draws.astype(np.intp)
        estimates = share_estimates(states[..., 0], STATES, trial.right)
        draws, names, what = states + 1, ("state_row",), "shares are"
    return Outcome(
        scene=scene,
        estimates=estimates,
        draws=draws,
        names=names,
        detail=trial,
        remarks=_remarks(trial, what) if trial.is_broken else [],
        own_verdict=_UNSEEN if trial.is_harmed and judge(estimates).trusted else None,
    )


def _remarks(trial: Trial, what: str) -> list[str]:
    if not trial.is_harmed:
        return ["With these settings the mistake does no harm, so a test on them would miss it."]
    limit = ", ".join(f"{value:.3f}" for value in trial.wrong)
    remarks = [f"However long this sampler runs, its limiting {what} {limit}."]
    if all(ess_bulk_and_rhat(draws)[1] <= RHAT_LIMIT for draws in np.moveaxis(trial.run.draws, 2, 0)):
        remarks.append("The four chains agree with one another, so comparing them would show nothing wrong.")
    return remarks


def _source(settings: Settings) -> list[Any]:
    case = CASES[settings["mistake"]]
    return [case.right.step, case.wrong.step, distribution_without_hastings, distribution_without_rejections]


LESSON = Lesson(
    route="break_it",
    story=story,
    introduction=sections.INTRODUCTION,
    controls=CONTROLS,
    scenarios=SCENARIOS,
    opens_on="patients",
    above=sections.above,
    run=run,
    short_run=lambda settings: {"steps": 500} if settings["steps"] > 2000 else {},
    below=sections.below,
    maths=sections.MATHS,
    source=_source,
    exercises=EXERCISES,
    reading=sections.READING,
)
