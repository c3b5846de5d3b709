"""Uniform, rejection and importance sampling: draw from the wrong distribution, then put it right."""

from dataclasses import replace

import numpy as np

from mcmc_core.diagnostics import ess_text
from mcmc_core.direct import Weighted, importance_sample, pole, rejection_sample
from mcmc_core.direct.rejection import is_accepted
from mcmc_lab.lesson_kit import (
    Choice,
    Lesson,
    Outcome,
    Scale,
    Scenario,
    Settings,
    Slider,
    Verdict,
    chosen,
    number,
    run_length,
)
from mcmc_lab.lesson_kit.blocks import Block, Controls
from mcmc_lab.lesson_kit.own_function import FUNCTION, with_own_function
from mcmc_lab.lesson_kit.own_target import DRAWN, OWN, WEIGHTED, target_controls
from mcmc_lab.lessons.rejection_importance.exercises import EXERCISES
from mcmc_lab.lessons.rejection_importance.figures import LOW_ENVELOPE
from mcmc_lab.lessons.rejection_importance.sample import (
    ENVELOPES,
    METHODS,
    NEGLIGIBLE,
    OWN_PROPOSAL,
    PROPOSALS,
    WIDTHS,
    Sample,
    draw_sample,
    is_fitted,
)
from mcmc_lab.lessons.rejection_importance.scene import sample_scene
from mcmc_lab.lessons.rejection_importance.sections import INTRODUCTION, MATHS, READING, SECTIONS
from mcmc_lab.lessons.rejection_importance.story import story

# With fewer draws than this, the Monte Carlo error is itself unreliable.
_FEWEST_DRAWS = 10
_TARGET, *_OWN_TARGET = target_controls(("patients", "two-modes", "normal", "gamma"), "two-modes", whole=True)

CONTROLS = (
    replace(_TARGET, label="Target"),
    *_OWN_TARGET,
    Choice("method", "Method", "rejection", METHODS),
    Choice(
        "proposal", "Proposal", "student", PROPOSALS, when=lambda settings: settings["method"] != "uniform"
    ),
    Scale(
        "width",
        "Proposal's width",
        1.0,
        WIDTHS,
        help="At 1, the proposal is about as wide as the target.",
        when=is_fitted,
    ),
    Scale(
        "envelope",
        "Envelope's height",
        1.0,
        ENVELOPES,
        help="At 1, the envelope is just high enough to cover the target, its farthest tails aside.",
        when=chosen("method", "rejection"),
    ),
    run_length(2000, label="Number of proposals"),
    Slider(
        "shift",
        "Shift the proposal",
        0.0,
        -2,
        2,
        0.1,
        help="In units of the target's spread.",
        place="more",
        when=is_fitted,
    ),
    OWN_PROPOSAL,
    replace(FUNCTION, place="page"),
    Scale("spread", "Proposal's sd in each dimension", 1.5, (1.05, 1.1, 1.2, 1.5, 2, 3), place="page"),
)

SCENARIOS = (
    Scenario(
        "patients",
        "The story's patients",
        {"target": "patients", "proposal": "flat"},
        "A flat envelope, as in the story. Choose a bell-shaped proposal, and fewer points are wasted.",
    ),
    Scenario(
        "two-modes",
        "Two hills",
        {},
        "One curve must cover both hills, so the points over the valley are wasted.",
    ),
    Scenario(
        "uniform",
        "Uniform sampling",
        {"method": "uniform"},
        "Points fall evenly, and each counts by the target's height. Those in the valley are wasted.",
    ),
    Scenario(
        "importance",
        "Importance sampling",
        {"method": "importance"},
        "Nothing is rejected. Points that are proposed too seldom count for more, and are drawn larger.",
    ),
    Scenario(
        "uncovered",
        "An envelope that does not cover",
        {"envelope": LOW_ENVELOPE, "steps": 5000},
        "More proposals are accepted, but none can reach the peaks. The histogram settles on the "
        "wrong curve.",
    ),
    Scenario(
        "wasteful",
        "An envelope far too high",
        {"envelope": 5.0},
        "The draws are still exact, but most proposals are wasted.",
    ),
    Scenario(
        "thin-tails",
        "A proposal with thin tails",
        {"target": "gamma", "method": "importance", "proposal": "normal", "width": 0.5, "steps": 5000},
        "A rare point in the tail takes a huge weight. Then the estimate jumps, and the run is worth less.",
    ),
    Scenario(
        "own-proposal",
        "Your own proposal",
        {"target": "normal", "proposal": "own"},
        "A normal target under a Cauchy envelope needs M = 1.52. Type any density as the proposal.",
    ),
    Scenario(
        "weights",
        "Your own discrete distribution",
        {"target": WEIGHTED, "proposal": "flat"},
        "Each whole number has a bar of width 1, and a proposal counts for the bar that it lands in.",
    ),
    Scenario(
        "own",
        "Your own formula",
        {"target": OWN},
        "Type any density in one variable. The envelope is fitted to it.",
    ),
    Scenario(
        "drawn", "Draw your own", {"target": DRAWN}, "Sketch a target. A tall, thin peak wastes the most."
    ),
)


def run(settings: Settings) -> Outcome[Sample]:
    sample = draw_sample(settings)
    if sample.log_m is None:
        draws, names = np.column_stack([sample.values, sample.w / sample.w.mean()]), [sample.name, "weight"]
        remark = (
            f"The {len(sample.x):,} uneven weights are worth {ess_text(sample.worth)} equal ones. The "
            f"heaviest point holds {sample.w.max() / sample.w.sum():.2%} of all the weight."
        )
    else:
        draws, names = sample.values[sample.w > 0, None], [sample.name]
        remark = f"Accepted: {len(draws):,} of {len(sample.x):,} proposals, each an independent draw."
        with np.errstate(over="ignore"):
            m = np.exp(sample.log_m - sample.log_area)
        remark += f" The envelope is M = {number(m)} times the proposal."
    fault = _fault_in_the_method(sample)
    outcome = Outcome(
        scene=sample_scene(sample),
        estimates=[sample.estimate],
        draws=draws[None],
        names=names,
        detail=sample,
        remarks=[remark],
        own_verdict=Verdict(False, f"Do not trust this run: {fault}.") if fault else None,
    )
    log_q = sample.q.logpdf if sample.log_m is None else None
    return with_own_function(outcome, settings, sample.distribution, sample.log_height, log_q=log_q)


def above(settings: Settings) -> list[Block]:
    return [Controls([control.key for control in (OWN_PROPOSAL, FUNCTION) if control.when(settings)])]


def _fault_in_the_method(sample: Sample) -> str | None:
    """What is wrong however close this run's estimate happens to be."""
    rejecting = sample.log_m is not None
    if (
        rejecting
        and not any(sample.target.whole)
        and (place := pole(sample.target, sample.distribution)) is not None
    ):
        return (
            f"the target's height grows without limit near {sample.name} = {number(place)}, so no envelope "
            "can cover it. The inverse transform needs none"
        )
    if sample.missed > NEGLIGIBLE:
        where = "the envelope" if rejecting else "the proposal's reach"
        return (
            f"{sample.missed:.1%} of the target lies beyond {where}, so the draws follow another distribution"
        )
    if not rejecting and sample.long_run_yield == 0:
        return (
            "the proposal is too thin under the target's tails or under a spike, so the weights have "
            "infinite variance, and no error bar is valid"
        )
    if min(sample.worth, sample.long_run_yield * len(sample.x)) >= _FEWEST_DRAWS:
        return None
    advice = "Fit the proposal more closely to the target, or make more proposals"
    if rejecting:
        return (
            f"the envelope is so far above most of the target that too few proposals are accepted. {advice}"
        )
    return f"too few proposals land where the target is high, and those take most of the weight. {advice}"


LESSON = Lesson(
    route="rejection_importance",
    story=story,
    introduction=INTRODUCTION,
    controls=CONTROLS,
    scenarios=SCENARIOS,
    opens_on="patients",
    above=above,
    run=run,
    sections=SECTIONS,
    maths=MATHS,
    source=[rejection_sample, is_accepted, importance_sample, Weighted.mean],
    exercises=EXERCISES,
    reading=READING,
)
