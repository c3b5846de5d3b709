"""Gibbs sampling: redraw one coordinate at a time, given the rest."""

import numpy as np

from mcmc_core.diagnostics import ess_text
from mcmc_core.samplers.gibbs import Gibbs, one_parameter
from mcmc_core.teaching.normal_blocks import block_update
from mcmc_core.teaching.pumps import full_conditional
from mcmc_lab.lesson_kit import (
    Choice,
    Lesson,
    Outcome,
    Scale,
    Scenario,
    Settings,
    Slider,
    Text,
    Toggle,
    run_length,
)
from mcmc_lab.lesson_kit.handles import write_point
from mcmc_lab.lesson_kit.own_target import read_start, target_controls
from mcmc_lab.lessons.gibbs.exercises import EXERCISES
from mcmc_lab.lessons.gibbs.scene import sweeps_scene
from mcmc_lab.lessons.gibbs.sections import INTRODUCTION, MATHS, READING, SECTIONS, offer_a_second_variable
from mcmc_lab.lessons.gibbs.story import story
from mcmc_lab.lessons.gibbs.sweeps import Sweeps, is_blocked, is_correlated, take_sweeps

CONTROLS = (
    *target_controls(
        ("drug-and-care", "correlated", "banana", "ring", "separated-modes", "pumps"), "correlated"
    ),
    Slider("rho", "Correlation ρ", 0.7, -0.99, 0.99, 0.01, when=is_correlated),
    Choice(
        "scan",
        "Scan",
        "systematic",
        {"systematic": "Systematic: each in turn", "random": "Random: any one next"},
        help="The order in which the coordinates are redrawn.",
        when=lambda settings: not is_blocked(settings),
    ),
    Toggle("blocked", "Draw x and y as one block", False, when=is_correlated),
    Text("start", "Start", "", 60, read_start, place="page"),  # set by its handle alone
    run_length(1000, 3000, label="Run length (sweeps)"),
    Scale(
        "burn_in",
        "Burn-in (sweeps)",
        10,
        (0, 5, 10, 20, 50, 100, 200),
        help="Extra sweeps at the start, which are set aside while the chain forgets where it began.",
        place="more",
    ),
)

SCENARIOS = (
    Scenario(
        "drug-and-care",
        "The story's drug and care",
        {"target": "drug-and-care"},
        "Press Step. Each new value is drawn from the gold curve, the cut through the hill.",
    ),
    Scenario(
        "correlated",
        "A ridge that you can squeeze",
        {},
        "Two unknowns, x and y. The slider sets their correlation, written ρ.",
    ),
    Scenario(
        "independent",
        "No correlation",
        {"rho": 0.0},
        "The conditional of x is the same wherever y is, so every sweep is a fresh, independent draw.",
    ),
    Scenario(
        "ridge",
        "A narrow ridge",
        {"rho": 0.99},
        "Each conditional is a thin slice across the ridge. Nothing is rejected, yet the chain crawls.",
    ),
    Scenario(
        "blocked",
        "The same ridge, blocked",
        {"rho": 0.99, "blocked": True},
        "Drawn together, x and y can jump along the ridge. The autocorrelation is gone.",
    ),
    Scenario(
        "random-scan",
        "Random scan",
        {"scan": "random"},
        "A coin picks the coordinate. Half the time it picks the same one again, which gains nothing.",
    ),
    Scenario(
        "trapped",
        "Trapped on a diagonal",
        {"target": "separated-modes"},
        "To reach the other mode, x and y must both change. No single move along an axis can do it.",
    ),
    Scenario(
        "pumps",
        "Ten pumps",
        {"target": "pumps", "steps": 500},
        "Real data, and eleven parameters: each pump has a failure rate λ, and β ties the rates together.",
    ),
    Scenario(
        "formula",
        "Your own formula",
        {"target": "own"},
        "Type any density in two variables. Each conditional is then worked out numerically.",
    ),
)


def run(settings: Settings) -> Outcome[Sweeps]:
    sweeps = take_sweeps(settings)
    draws = sweeps.run.draws
    # Of the pumps, the first and the last: their section has the rest.
    shown = range(2) if sweeps.target.dim == 2 else (10, 0, 9)
    remarks = []
    if not sweeps.blocked:
        remarks.append(f"A sweep is {sweeps.turns} updates in either scan, and gives one draw.")
    if (theory := sweeps.theory(np.arange(5000))) is not None:
        ess = ess_text(draws.shape[1] / (2 * theory.sum() - 1))
        remarks.append(f"In theory the autocorrelation at lag 1 is {theory[1]:.3f}, and the ESS is {ess}.")
    if sweeps.target.conditional is None:
        passed = np.any(np.diff(sweeps.points, axis=0) != 0, axis=1).mean()
        remarks.append(
            "These conditionals are numerical fits, so each draw takes a Metropolis-Hastings test that "
            f"keeps the chain exact: {passed:.1%} passed."
        )
    return Outcome(
        scene=sweeps_scene(sweeps),
        estimates=[sweeps.estimate(i) for i in shown],
        draws=draws,
        names=sweeps.run.names,
        detail=sweeps,
        remarks=remarks,
    )


LESSON = Lesson(
    route="gibbs",
    story=story,
    introduction=INTRODUCTION,
    controls=CONTROLS,
    scenarios=SCENARIOS,
    above=offer_a_second_variable,
    opens_on="drug-and-care",
    run=run,
    sections=SECTIONS,
    maths=MATHS,
    source=[Gibbs.step, one_parameter, block_update, full_conditional],
    exercises=EXERCISES,
    reading=READING,
    on_drag=lambda settings, name, point: {name: write_point(point)},
)
