"""Variance reduction: the same number of draws, placed or weighed more cleverly."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from mcmc_core.base import InputError
from mcmc_core.direct import variance_reduction as reduction
from mcmc_core.formulas import MAX_LENGTH
from mcmc_core.integrals import Estimates, Integral, run_methods
from mcmc_core.integrals.problem import Integrand, TypedProposal
from mcmc_lab.lesson_kit import Choice, Estimate, Lesson, Outcome, Scale, Settings, Text, Verdict, judge
from mcmc_lab.lesson_kit.blocks import Block, Controls
from mcmc_lab.lesson_kit.own_target import read_bounds
from mcmc_lab.lessons.variance_reduction.examples import CIRCLE, PARABOLA, SCENARIOS
from mcmc_lab.lessons.variance_reduction.exercises import EXERCISES
from mcmc_lab.lessons.variance_reduction.scene import Trial, trial_scene
from mcmc_lab.lessons.variance_reduction.sections import INTRODUCTION, MATHS, READING, SECTIONS
from mcmc_lab.lessons.variance_reduction.story import story
from mcmc_lab.tools.integrals import notes

METHODS = {
    "direct": "Direct (plain draws)",
    "antithetic": "Antithetic (mirrored pairs)",
    "stratified": "Stratified",
    "control": "Control variate",
    "importance": "Importance (tilted proposal)",
    "rejection": "Rejection",
}
_FORMULAS = {
    "function": (
        "Function h",
        CIRCLE,
        "In one or two variables. A condition, such as `x > 2`, gives a chance.",
    ),
    "under": ("Under the density p (optional)", "", "With one, the answer is h's mean and not its integral."),
    "bounds": ("Bounds", "0, 1", "For two variables, write two pairs: `0, 1; -1, 1`."),
    "control": ("Control c (optional)", PARABOLA, "A function that rises and falls with h."),
    "proposal": ("Proposal q (optional)", "", "A density to draw from, such as `dnorm(x, 4.5, 1)`."),
}
CONTROLS = (
    Choice("method", "Show the draws of", "stratified", METHODS),
    Scale("steps", "Draws for each method", 1000, (100, 200, 500, 1000, 2000, 5000, 10_000)),
    *(
        Text(key, label, default, MAX_LENGTH, help=advice, place="page")
        for key, (label, default, advice) in _FORMULAS.items()
    ),
)


def above(settings: Settings) -> Iterator[Block]:
    yield Controls(["function", "bounds", "control"])
    yield Controls(["under", "proposal"])


@lru_cache(maxsize=8)
def _integral(function: str, under: str, bounds: str) -> Integral:
    return Integral(function, under or None, read_bounds(bounds) or None)


@lru_cache(maxsize=8)
def _helpers(
    integral: Integral, proposal: str, control: str
) -> tuple[TypedProposal | None, Integrand | None]:
    return integral.proposal(proposal) if proposal else None, integral.control(control) if control else None


def run(settings: Settings) -> Outcome[Trial]:
    function, under, bounds, control, proposal = (settings[key].strip() for key in _FORMULAS)
    integral = _integral(function, under, bounds)
    helpers = _helpers(integral, proposal, control)
    found = run_methods(integral, *helpers, draws=settings["steps"], seed=settings["seed"])
    ran = [name for name, method in found.methods.items() if method.estimate is not None]
    if not ran:
        raise InputError(" ".join(warning.message for warning in found.warnings))
    trial = Trial(integral, found, settings["method"] if settings["method"] in ran else ran[0])
    remarks = [warning.message for warning in found.warnings]
    remarks += notes(found, cut_off=bool(bounds and (under or proposal)))
    if settings["method"] not in found.methods:
        needed = "control" if settings["method"] == "control" else "proposal"
        remarks.insert(0, f"That method needs a {needed}, so the draws shown are {trial.shown}.")
    estimates = {name: _estimate(name, found) for name in ran}
    return Outcome(
        scene=trial_scene(trial),
        estimates=list(estimates.values()),
        draws=trial.points[None],
        names=integral.space.names,
        detail=trial,
        remarks=remarks,
        own_verdict=_verdict(trial, estimates[trial.shown]),
    )


def _estimate(name: str, found: Estimates) -> Estimate:
    method = found.methods[name]
    value, error = (np.nan if figure is None else figure for figure in (method.estimate, method.se))
    return Estimate(f"{name} estimate", value, error, found.exact)


def _verdict(trial: Trial, estimate: Estimate) -> Verdict:
    if trial.method.warnings:
        return Verdict(False, f"Do not trust the {estimate.name}: it has no error bar, for the reason below.")
    trusted, text = judge([estimate])
    return Verdict(trusted, text.replace("This run", f"The {estimate.name}"))


LESSON = Lesson(
    route="variance_reduction",
    story=story,
    introduction=INTRODUCTION,
    controls=CONTROLS,
    scenarios=SCENARIOS,
    above=above,
    run=run,
    sections=SECTIONS,
    maths=MATHS,
    source=[
        reduction.antithetic,
        reduction.stratified,
        reduction.best_multiple,
        reduction.controlled,
        reduction.weighted,
        reduction.standard_error,
    ],
    exercises=EXERCISES,
    reading=READING,
)
