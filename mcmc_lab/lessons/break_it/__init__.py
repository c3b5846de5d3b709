"""Break it: one wrong line, and the distribution that the sampler then settles on."""

from collections.abc import Callable

import numpy as np

from mcmc_core.diagnostics import RHAT_LIMIT
from mcmc_lab.lessons.break_it.cases import CASES
from mcmc_lab.lessons.break_it.exercises import EXERCISES
from mcmc_lab.lessons.break_it.scene import gibbs_scene, states_scene
from mcmc_lab.lessons.break_it.trial import PROPOSALS, STATES, Trial, try_sampler
from mcmc_lab.lessons.kit import (
    Choice,
    Estimate,
    Lesson,
    Outcome,
    Scenario,
    Settings,
    Slider,
    Toggle,
    estimate_mean,
    run_length,
)
from mcmc_lab.lessons.states.visits import share_estimates


def _for(*mistakes: str) -> Callable[[Settings], bool]:
    return lambda settings: settings["mistake"] in mistakes


CONTROLS = (
    Choice("mistake", "Mistake", "no-hastings", {name: case.label for name, case in CASES.items()}),
    *(
        Toggle(case.switch, case.switch_label, False, place="page", when=_for(name))
        for name, case in CASES.items()
    ),
    Choice(
        "proposal",
        "Proposal q",
        "lopsided",
        {name: label for name, (label, _) in PROPOSALS.items()},
        help="The chance of proposing each state, wherever the chain is.",
        when=_for("no-hastings"),
    ),
    Slider(
        "weight",
        "Weight of C (A has 2, B has 3)",
        5,
        1,
        12,
        place="more",
        when=_for("no-hastings", "dropped-rejections"),
    ),
    Slider("rho", "Correlation ρ", 0.9, -0.95, 0.95, 0.05, when=_for("stale-gibbs")),
    run_length(1500, 5000),
)

SCENARIOS = (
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


def run(settings: Settings) -> Outcome[Trial]:
    trial = try_sampler(settings)
    draws, names = trial.run.draws, list(trial.run.names)
    if settings["mistake"] == "stale-gibbs":
        scene, x, y = gibbs_scene(trial), draws[..., 0], draws[..., 1]
        estimates = [
            estimate_mean("mean of x", x, 0.0),
            estimate_mean("mean of x²", x**2, 1.0),
            estimate_mean("mean of xy", x * y, trial.right[0]),
        ]
    else:
        scene, states = states_scene(trial), draws[..., 0].astype(np.intp)
        estimates = share_estimates(states, STATES, trial.right)
        draws, names = np.floor(draws) + 1, ["state_row"]
    remarks = _remarks(trial, estimates) if trial.is_broken else []
    return Outcome(scene=scene, estimates=estimates, draws=draws, names=names, detail=trial, remarks=remarks)


def _remarks(trial: Trial, estimates: list[Estimate]) -> list[str]:
    if np.allclose(trial.wrong, trial.right):
        return ["With these settings the mistake does no harm, so a test on them would miss it."]
    limit = ", ".join(f"{value:.3f}" for value in trial.wrong)
    what = "shares are" if len(trial.wrong) > 1 else "correlation is"
    remarks = [f"However long this sampler runs, its limiting {what} {limit}."]
    if all(e.rhat is not None and e.rhat <= RHAT_LIMIT for e in estimates):
        remarks.append("R-hat sees nothing wrong: the four chains agree with one another.")
    return remarks


LESSON = Lesson(route="break_it", controls=CONTROLS, run=run, scenarios=SCENARIOS, exercises=EXERCISES)
