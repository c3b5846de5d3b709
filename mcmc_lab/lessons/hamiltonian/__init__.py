"""Hamiltonian Monte Carlo: a puck on the surface −log π, and NUTS."""

from dataclasses import replace
from typing import Any

from mcmc_core.samplers.hmc import Hamiltonian
from mcmc_core.samplers.integrator import energy, leapfrog
from mcmc_core.samplers.nuts import NoUTurn
from mcmc_core.samplers.termination import is_turning
from mcmc_lab.lesson_kit import (
    Choice,
    Lesson,
    Outcome,
    Scale,
    Scenario,
    Settings,
    Slider,
    Toggle,
    Verdict,
    chosen,
    run_length,
)
from mcmc_lab.lesson_kit.close_up import close_up_scene
from mcmc_lab.lesson_kit.own_target import is_own, target_controls
from mcmc_lab.lesson_kit.starts import DRAWN_START, dropped_start, start_on_stage
from mcmc_lab.lessons.hamiltonian.exercises import EXERCISES
from mcmc_lab.lessons.hamiltonian.pictures import IDEAS, doublings, trajectories
from mcmc_lab.lessons.hamiltonian.puck import MAX_NUTS_GRADIENTS, START_SLIDERS, Glide, glide
from mcmc_lab.lessons.hamiltonian.sections import INTRODUCTION, MATHS, READING, SECTIONS
from mcmc_lab.lessons.hamiltonian.story import story

_TARGETS = ("normal", "two-modes", "correlated", "banana", "ring", "funnel")
_STEP_SIZES = (0.02, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 1, 1.2, 1.5, 2, 3)
_SAMPLERS = {"hmc": "HMC", "nuts": "NUTS"}
_MASSES = {"identity": "The identity", "diagonal": "Learnt, diagonal", "dense": "Learnt, dense"}


CONTROLS = (
    *target_controls(_TARGETS, "correlated"),
    Choice("sampler", "Sampler", "hmc", _SAMPLERS, help="NUTS chooses the number of leapfrog steps itself."),
    Scale(
        "step_size",
        "Step size ε",
        0.15,
        _STEP_SIZES,
        help="The time that one leapfrog step covers. Longer steps go further, until they diverge.",
    ),
    Slider("leapfrog", "Leapfrog steps", 16, 1, 40, when=chosen("sampler", "hmc")),
    Choice(
        "mass",
        "Mass matrix",
        "identity",
        _MASSES,
        help="A short warm-up learns it. A diagonal one fits the widths; a dense one, the correlation too.",
    ),
    run_length(500, 1000),
    Toggle(
        "jitter",
        "Jitter the trajectory's length",
        False,
        place="more",
        help=f"Vary the step size and HMC's number of steps at random, by up to {Hamiltonian.jitter:.0%}.",
    ),
    *START_SLIDERS,
    DRAWN_START,
)

SCENARIOS = (
    Scenario(
        "one-step",
        "One leapfrog step",
        {"leapfrog": 1},
        "With a new flick after every step, the puck forgets its direction and staggers like a random walk.",
    ),
    Scenario(
        "divergence",
        "Steps too long",
        {"target": "banana", "step_size": 0.4, "leapfrog": 8, "start_y": 1.0},
        "In the banana's narrow arms the steps overshoot, and the energy error explodes.",
    ),
    Scenario(
        "orbit",
        "Once round and back",
        {"target": "normal", "step_size": 0.25, "leapfrog": 25},
        "Each trajectory is one whole swing, and ends where it began. All are accepted, and none helps.",
    ),
    Scenario(
        "u-turn",
        "NUTS finds the length",
        {"sampler": "nuts", "step_size": 0.25, "steps": 1000},
        "The trajectory doubles until it turns back, so there is no number of steps to choose.",
    ),
    Scenario(
        "mass",
        "A mass matrix that fits",
        {"mass": "dense", "step_size": 0.8, "leapfrog": 2},
        "To this puck the ridge is a round bowl. Two long steps do the work of sixteen.",
    ),
    Scenario(
        "funnel",
        "A funnel's neck",
        {"target": "funnel", "sampler": "nuts", "step_size": 0.6, "start_x": 0.5},
        "A step that suits the mouth is too long for the neck. Divergences mark where the chain turns back.",
    ),
    Scenario(
        "ring",
        "Round a ring",
        {"target": "ring", "step_size": 0.2, "leapfrog": 30, "start_x": -3.0, "start_y": 0.0},
        "The gradient steers the puck round a bend that no straight jump could follow.",
    ),
)


def run(settings: Settings) -> Outcome[Glide]:
    made, name = glide(settings), settings["sampler"]
    mechanism = (trajectories if name == "hmc" else doublings)(made)
    scene = close_up_scene(made, mechanism, _SAMPLERS[name], IDEAS[name])
    stage = replace(scene.panels[0], handles=[start_on_stage(made, settings, START_SLIDERS)])
    return Outcome(
        scene=replace(scene, panels=[stage, *scene.panels[1:]]),
        estimates=[made.estimate(i) for i in range(made.target.dim)],
        draws=made.run.draws,
        names=made.target.names,
        detail=made,
        remarks=_remarks(made, settings),
        own_verdict=_divergence_verdict(made),
    )


def _divergence_verdict(made: Glide) -> Verdict | None:
    """Divergences overrule the other checks, which can pass while a narrow region goes unvisited."""
    if not made.run.divergences:
        return None
    return Verdict(
        False,
        f"Do not trust this run: {made.run.divergences:,} of its {made.run.draws.shape[1]:,} trajectories "
        "diverged. They met a wall, or a region too narrow for this step size. Try a smaller one.",
    )


def _remarks(made: Glide, settings: Settings) -> list[str]:
    steps = made.run.path.shape[1] - 1
    remarks = [
        f"The chain moved in {made.run.acceptance:.0%} of its steps. Gradients for each step: "
        f"{made.gradients_a_step:.3g}."
    ]
    if made.run.max_tree_depth_hits:
        remarks.append(f"Trees reached their maximum depth in {made.run.max_tree_depth_hits} of the steps.")
    if steps < settings["steps"]:
        remarks.append(f"The run stopped after {steps} steps, on passing {MAX_NUTS_GRADIENTS:,} gradients.")
    if is_own(settings) and settings["mass"] == "identity":
        remarks.append("If your target is much wider or narrower than 1, choose a learnt mass matrix.")
    return remarks


def _source(settings: Settings) -> list[Any]:
    if settings["sampler"] == "hmc":
        return [Hamiltonian.step, leapfrog, energy]
    return [NoUTurn.step, leapfrog, is_turning]


LESSON = Lesson(
    route="hamiltonian",
    story=story,
    introduction=INTRODUCTION,
    controls=CONTROLS,
    scenarios=SCENARIOS,
    run=run,
    short_run=lambda settings: {"steps": 50} if settings["steps"] > 100 else {},
    sections=SECTIONS,
    maths=MATHS,
    source=_source,
    exercises=EXERCISES,
    reading=READING,
    on_drag=lambda settings, name, point: dropped_start(settings, point, START_SLIDERS),
)
