"""Uniform, rejection and importance sampling: draw from the wrong distribution, then put it right."""

import numpy as np

from mcmc_lab.lessons.kit import (
    Choice,
    Lesson,
    Outcome,
    Scale,
    Scenario,
    Settings,
    Slider,
    Verdict,
    run_length,
)
from mcmc_lab.lessons.own_target import OWN, target_controls
from mcmc_lab.lessons.rejection_importance.exercises import EXERCISES
from mcmc_lab.lessons.rejection_importance.scene import throws_scene
from mcmc_lab.lessons.rejection_importance.sections import LOW_ENVELOPE
from mcmc_lab.lessons.rejection_importance.throws import METHODS, NEGLIGIBLE, PROPOSALS, Throws, throw

_FEWEST_ACCEPTED = 10

CONTROLS = (
    *target_controls(("two-modes", "normal", "gamma"), "two-modes"),
    Choice("method", "Method", "rejection", METHODS),
    Choice(
        "proposal", "Proposal q", "student", PROPOSALS, when=lambda settings: settings["method"] != "uniform"
    ),
    Scale(
        "width",
        "Proposal's width",
        1.0,
        (0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1, 1.2, 1.5, 2, 3, 5, 10),
        help="At 1, the proposal is about as wide as the target.",
    ),
    Scale(
        "envelope",
        "Envelope's height",
        1.0,
        (0.1, 0.2, 0.3, 0.5, 0.7, 1, 1.5, 2, 3, 5),
        help="At 1, M is just large enough for M q to cover the target, its farthest tails aside.",
        when=lambda settings: settings["method"] == "rejection",
    ),
    run_length(2000, label="Run length (proposals)"),
    Slider(
        "shift", "Shift the proposal", 0.0, -2, 2, 0.1, help="In units of the target's spread.", place="more"
    ),
    Scale("spread", "Proposal's sd in each dimension", 1.5, (1.05, 1.1, 1.2, 1.5, 2, 3), place="page"),
)

SCENARIOS = (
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
        "Nothing is rejected. Points that q offers too seldom count for more, and are drawn larger.",
    ),
    Scenario(
        "uncovered",
        "An envelope that does not cover",
        {"envelope": LOW_ENVELOPE, "steps": 5000},
        "More darts are accepted, but none can reach the peaks. The histogram settles on the wrong curve.",
    ),
    Scenario(
        "wasteful",
        "An envelope far too high",
        {"envelope": 5.0},
        "The draws are still exact, but most darts are wasted.",
    ),
    Scenario(
        "thin-tails",
        "A proposal with thin tails",
        {"target": "gamma", "method": "importance", "proposal": "normal", "width": 0.5, "steps": 5000},
        "A rare point in the tail takes a huge weight. Then the estimate jumps, and the ESS falls.",
    ),
    Scenario(
        "own", "Your own formula", {"target": OWN}, "Type any density in x. The envelope is fitted to it."
    ),
)


def run(settings: Settings) -> Outcome[Throws]:
    throws = throw(settings)
    if throws.log_m is None:
        draws, names = np.column_stack([throws.x, throws.w / throws.w.mean()]), ["x", "weight"]
        remark = f"The heaviest point holds {throws.w.max() / throws.w.sum():.2%} of all the weight."
    else:
        draws, names = throws.x[throws.w > 0, None], ["x"]
        remark = f"{len(draws):,} of {len(throws.x):,} darts were accepted. Each is an independent draw."
    return Outcome(
        scene=throws_scene(throws),
        estimates=[throws.estimate()],
        draws=draws[None],
        names=names,
        detail=throws,
        remarks=[remark],
        own_verdict=_fault_in_the_method(throws),
    )


def _fault_in_the_method(throws: Throws) -> Verdict | None:
    """What is wrong however close this run's estimate happens to be."""
    if throws.missed > NEGLIGIBLE:
        where = "the proposal's reach" if throws.log_m is None else "the envelope"
        reason = (
            f"{throws.missed:.1%} of the target's mass lies beyond {where}, so the draws follow "
            "another distribution"
        )
    elif throws.log_m is None and throws.long_run_yield == 0:
        reason = (
            "q is too thin under the target's tails or under a spike, so the weights have infinite variance "
            "and the stated error means little"
        )
    elif throws.log_m is not None and throws.long_run_yield * len(throws.x) < _FEWEST_ACCEPTED:
        reason = (
            "the envelope is so far above most of the target that hardly any dart is accepted. Change the "
            "proposal, or throw more darts"
        )
    else:
        return None
    return Verdict(False, f"Do not trust this run: {reason}.")


LESSON = Lesson(
    route="rejection_importance", controls=CONTROLS, run=run, scenarios=SCENARIOS, exercises=EXERCISES
)
