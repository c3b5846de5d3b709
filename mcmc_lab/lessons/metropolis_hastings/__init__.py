"""Metropolis-Hastings: propose, then accept or stay."""

from mcmc_core.catalogue.targets import TARGETS
from mcmc_core.samplers import IndependentDraw, Metropolis, MultiplicativeStep, NormalStep, UniformStep
from mcmc_lab.lessons.kit import (
    Choice,
    Lesson,
    Outcome,
    Scale,
    Scenario,
    Settings,
    Slider,
    Toggle,
    estimate_centre,
    run_length,
)
from mcmc_lab.lessons.kit.moves import BURN_IN
from mcmc_lab.lessons.metropolis_hastings.exercises import EXERCISES
from mcmc_lab.lessons.metropolis_hastings.scene import side_by_side_scene, walk_scene
from mcmc_lab.lessons.metropolis_hastings.sections import INTRODUCTION, MATHS, READING, SECTIONS
from mcmc_lab.lessons.metropolis_hastings.story import story
from mcmc_lab.lessons.metropolis_hastings.walk import PROPOSALS, Walk, take_walk
from mcmc_lab.lessons.own_target import is_own, target_controls

_TARGETS = ("normal", "gamma", "two-modes", "correlated", "banana")
_SIZES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 1, 1.5, 2, 2.5, 3, 4, 5, 7, 10, 20, 50, 100)
_APART = 25  # the factor between the step sizes that are shown side by side


CONTROLS = (
    *target_controls(_TARGETS, "normal"),
    Choice("proposal", "Proposal q", "normal", PROPOSALS, help="How the next point is suggested."),
    Scale(
        "size",
        "Step size",
        2.5,
        _SIZES,
        help="The proposal's standard deviation: of log x if it is multiplicative. "
        "For a uniform step, half its width.",
    ),
    Slider("start_x", "Start at x", 3.0, -20, 20, 0.5, when=lambda settings: not is_own(settings)),
    BURN_IN,
    run_length(2000),
    Slider(
        "start_y",
        "Start at y",
        -2.0,
        -20,
        20,
        0.5,
        place="more",
        when=lambda settings: not is_own(settings) and TARGETS[settings["target"]].dim == 2,
    ),
    Scale("constant", "Multiply the target by", 1.0, (0.001, 0.1, 1, 10, 1000, 1e6), place="page"),
    Toggle("side_by_side", "Three step sizes side by side", False, place="page"),
)

SCENARIOS = (
    Scenario(
        "side-by-side",
        "Too small, about right, too large",
        {"side_by_side": True},
        "The same target and start, with three step sizes. Compare the effective sample sizes below.",
    ),
    Scenario(
        "small", "Steps too small", {"size": 0.1}, "Nearly all moves are accepted, yet the chain crawls."
    ),
    Scenario(
        "large", "Steps too large", {"size": 50.0}, "Most proposals miss, so the trace is flat for long."
    ),
    Scenario(
        "far-start",
        "A far start",
        {"start_x": 20.0, "size": 0.5, "burn_in": 0},
        "The walk in from the start pulls the estimate up. Raise the burn-in to set it aside.",
    ),
    Scenario(
        "trapped",
        "Trapped in one mode",
        {"target": "two-modes", "size": 0.1},
        "Downhill moves are allowed, but a deep valley can hold a chain for longer than the run.",
    ),
    Scenario(
        "hastings",
        "A lopsided proposal",
        {"target": "gamma", "proposal": "multiplicative", "size": 1.5},
        "Going and coming back are not equally likely. The Hastings term, q(x|y) / q(y|x), makes up for it.",
    ),
    Scenario(
        "independent",
        "A proposal that ignores x",
        {"target": "two-modes", "proposal": "independent"},
        "q stays put, and proposes its own middle most often. The Hastings term marks those points down.",
    ),
    Scenario(
        "constant",
        "Multiply the target by 1,000",
        {"constant": 1000.0},
        "Only the heights have changed. Every α, every move and the estimate are as they were.",
    ),
    Scenario(
        "banana",
        "Two dimensions",
        {"target": "banana", "size": 1.0, "steps": 5000},
        "The same rule, on a curved ridge that no one step size suits.",
    ),
)


def run(settings: Settings) -> Outcome[Walk]:
    walk = take_walk(settings)
    if settings["side_by_side"]:
        sizes = settings["size"] / _APART, settings["size"] * _APART
        small, large = (take_walk({**settings, "size": size}) for size in sizes)
        scene = side_by_side_scene([small, walk, large])
        estimates = [
            estimate_centre(f"x with step {other.size:.3g}", other.run.draws[..., 0], other.distributions[0])
            for other in (small, walk, large)
        ]
        remarks = []
    else:
        scene = walk_scene(walk)
        estimates = [
            estimate_centre(name, walk.run.draws[..., i], walk.distributions[i])
            for i, name in enumerate(walk.run.names)
        ]
        remarks = [f"After the burn-in, {walk.run.acceptance:.0%} of the proposals were accepted."]
    if walk.size != settings["size"]:
        remarks.append(f"To suit your formula's scale, the step size stands for steps of {walk.size:.3g}.")
    return Outcome(
        scene=scene,
        estimates=estimates,
        draws=walk.run.draws,
        names=walk.run.names,
        detail=walk,
        remarks=remarks,
    )


LESSON = Lesson(
    route="metropolis_hastings",
    story=story,
    introduction=INTRODUCTION,
    controls=CONTROLS,
    scenarios=SCENARIOS,
    run=run,
    sections=SECTIONS,
    maths=MATHS,
    source=[Metropolis.step, NormalStep, UniformStep, MultiplicativeStep, IndependentDraw],
    exercises=EXERCISES,
    reading=READING,
)
