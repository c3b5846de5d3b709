"""Exercises on Hamiltonian Monte Carlo."""

import numpy as np

from mcmc_core.diagnostics import ess_text
from mcmc_core.samplers.integrator import leapfrog
from mcmc_core.teaching.targets import normal
from mcmc_lab.lesson_kit import Answer, Outcome, Quantity, Question, Settings, Task
from mcmc_lab.lessons.hamiltonian.puck import Glide, fixed_hmc, identity


def _position_after_one_step() -> float:
    target = normal()
    kernel = fixed_hmc(target, identity(target), 0.4, 1)
    start = kernel.init(np.array([[1.0]])).with_momentum(np.array([[1.0]]))
    return float(leapfrog(kernel.transform, kernel.metric, start, kernel.step_size).point[0, 0])


def _cheap_and_good(settings: Settings, outcome: Outcome[Glide]) -> str | None:
    if settings["target"] != "correlated":
        return "Choose the target “Correlated normal”."
    if (longest := int(outcome.detail.run.records["n_leapfrog"].max())) > 3:
        return f"The longest trajectory has {longest} leapfrog steps. Bring that down to 3."
    ess, draws = np.min([estimate.ess or 0 for estimate in outcome.estimates]), outcome.draws.shape[1]
    return None if ess >= 0.6 * draws else f"The ESS is {ess_text(ess)}, short of 60% of the {draws:,} draws."


def _no_divergences(settings: Settings, outcome: Outcome[Glide]) -> str | None:
    if settings["target"] != "banana":
        return "Choose the scenario “Steps too long”, which is on the banana."
    return None if outcome.verdict.trusted else outcome.verdict.text


EXERCISES = (
    Quantity(
        id="leapfrog",
        kind="predict",
        prompt="On a standard normal, the gradient at x is −x. A puck is at x = 1 with momentum 1. Where is "
        "it after one leapfrog step of size 0.4? Give two decimals.",
        hint="First add half a step of the gradient to the momentum. Then move a whole step at that speed.",
        solution="The momentum becomes 1 − 0.2 × 1 = 0.8, so the puck moves to 1 + 0.4 × 0.8 = 1.32.",
        exact=_position_after_one_step,
        decimals=2,
        why_wrong="The momentum changes before the puck moves, and by only half a step.",
    ),
    Task(
        id="divergences",
        kind="try",
        prompt="Open the scenario “Steps too long”, and change the settings until the run can be trusted.",
        hint="Shorter steps stop the divergences. Take more of them, so that the puck goes as far.",
        solution="A step size of 0.1 with 30 leapfrog steps, for 1,000 steps. The trajectory is about as "
        "long as before, but now follows the narrow arms.",
        fault=_no_divergences,
        solved_by={"target": "banana", "step_size": 0.1, "leapfrog": 30, "steps": 1000, "start_y": 1.0},
    ),
    Task(
        id="cheap",
        kind="try",
        prompt="On “Correlated normal”, get an ESS of at least 60% of the draws for both x and y, with at "
        "most 3 leapfrog steps in each trajectory.",
        hint="The ridge's narrow width limits the step size. What would make the ridge round?",
        solution="A learnt, dense mass matrix, with three leapfrog steps of size 0.6. A diagonal one cannot "
        "help, because the ridge does not lie along an axis.",
        fault=_cheap_and_good,
        solved_by={"mass": "dense", "step_size": 0.6, "leapfrog": 3},
    ),
    Question(
        id="orbit",
        kind="explain",
        prompt="In “Once round and back”, nearly every proposal is accepted, yet the ESS is tiny. Why?",
        hint="Step through a few trajectories, and see where each one ends.",
        solution="In a normal's bowl every swing takes the same time, 6.28, however hard the flick. These "
        "trajectories last 25 × 0.25 = 6.25. A shorter trajectory corrects it, and so does jitter or NUTS.",
        answers=(
            Answer("The steps are too short to go anywhere.", "The puck crosses the whole bowl each time."),
            Answer("The energy error is too large.", "Then proposals would be rejected, and few are."),
            Answer("Each trajectory ends almost where it began."),
        ),
    ),
)
