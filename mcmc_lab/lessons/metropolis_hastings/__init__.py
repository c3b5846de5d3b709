"""Metropolis-Hastings: propose, then accept or stay."""

import numpy as np

from mcmc_core.samplers import IndependentDraw, Metropolis, MultiplicativeStep, NormalStep, UniformStep
from mcmc_core.samplers.proposals import WholeStep
from mcmc_lab.lesson_kit import (
    Choice,
    Lesson,
    Outcome,
    Scale,
    Scenario,
    Settings,
    Toggle,
    number,
    run_length,
)
from mcmc_lab.lesson_kit.moves import BURN_IN
from mcmc_lab.lesson_kit.own_target import WEIGHTED, target_controls
from mcmc_lab.lesson_kit.starts import DRAWN_START
from mcmc_lab.lessons.metropolis_hastings.exercises import EXERCISES
from mcmc_lab.lessons.metropolis_hastings.handles import on_drag
from mcmc_lab.lessons.metropolis_hastings.scene import side_by_side_scene, walk_scene
from mcmc_lab.lessons.metropolis_hastings.sections import INTRODUCTION, MATHS, READING, SECTIONS
from mcmc_lab.lessons.metropolis_hastings.story import story
from mcmc_lab.lessons.metropolis_hastings.walk import (
    PROPOSALS,
    START_P,
    START_X,
    START_Y,
    STEP_SIZES,
    Walk,
    dimension,
    step_unit,
    take_walk,
)

_TARGETS = ("patients", "normal", "gamma", "two-modes", "correlated", "banana")
_APART = 25  # the factor between the step sizes that are shown side by side


CONTROLS = (
    *target_controls(_TARGETS, "normal", whole=True),
    Choice("proposal", "Proposal q", "normal", PROPOSALS, help="How the next point is suggested."),
    Scale(
        "size",
        "Step size",
        2.5,
        STEP_SIZES,
        step_unit,
        help="The proposal's standard deviation: of log x if it is multiplicative. "
        "For a uniform step, half its width.",
    ),
    Toggle(
        "two_sizes", "A step size for each coordinate", False, when=lambda settings: dimension(settings) == 2
    ),
    Scale(
        "size_y",
        "Step size of the second coordinate",
        2.5,
        STEP_SIZES,
        step_unit,
        when=lambda settings: settings["two_sizes"] and dimension(settings) == 2,
    ),
    DRAWN_START,
    START_P,
    START_X,
    BURN_IN,
    run_length(2000),
    START_Y,
    Scale("constant", "Multiply the target by", 1.0, (0.001, 0.1, 1, 10, 1000, 1e6), place="page"),
    Toggle("side_by_side", "Three step sizes side by side", False, place="page"),
)

SCENARIOS = (
    Scenario(
        "patients",
        "The story's patients",
        {"target": "patients"},
        "Seven of ten recovered. Press Step, and follow one move through the lines of code.",
    ),
    Scenario("normal", "A bell curve", {}, "The same rule works on any target."),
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
        "An asymmetric proposal",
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
        "whole",
        "Whole numbers",
        {"target": WEIGHTED, "proposal": "uniform", "size": 1.0, "steps": 5000},
        "Each step proposes one up or one down. Type your own weights, or a formula such as dpois(k, 3).",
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
        return _side_by_side(walk)
    names, draws = walk.run.names, walk.run.draws
    remarks = [f"After the burn-in, {walk.run.acceptance:.0%} of the proposals were accepted."]
    if walk.proposal == "independent":
        means, sds = (" and ".join(map(number, values)) for values in (walk.medians, walk.step_size))
        remarks.append(f"The proposal q is normal, with mean {means} and standard deviation {sds}.")
    if any(walk.target.whole):
        remarks.append(f"Each step is rounded to a whole number{', away from 0' * (len(names) == 1)}.")
    return Outcome(
        scene=walk_scene(walk),
        estimates=[walk.estimate(i) for i in range(len(names))],
        draws=draws.astype(int) if walk.target.whole and all(walk.target.whole) else draws,
        names=names,
        detail=walk,
        remarks=remarks,
    )


def _side_by_side(walk: Walk) -> Outcome[Walk]:
    settings, names = walk.settings, walk.run.names
    small, large = (
        take_walk({**settings, **{key: factor * settings[key] for key in ("size", "size_y")}})
        for factor in (1 / _APART, _APART)
    )
    walks = small, walk, large
    return Outcome(
        scene=side_by_side_scene(walks),
        estimates=[each.estimate(name=f"{names[0]} with step {each.size_in_words}") for each in walks],
        draws=np.concatenate([each.run.draws for each in walks]),
        names=names,
        detail=walk,
        remarks=["The download holds the three chains, from the smallest step size to the largest."],
    )


LESSON = Lesson(
    route="metropolis_hastings",
    story=story,
    introduction=INTRODUCTION,
    controls=CONTROLS,
    scenarios=SCENARIOS,
    opens_on="patients",
    run=run,
    sections=SECTIONS,
    maths=MATHS,
    source=[Metropolis.step, NormalStep, UniformStep, WholeStep, MultiplicativeStep, IndependentDraw],
    exercises=EXERCISES,
    reading=READING,
    on_drag=on_drag,
)
