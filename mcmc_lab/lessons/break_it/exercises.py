"""Exercises on broken samplers."""

import numpy as np

from mcmc_core.teaching.broken import distribution_without_hastings
from mcmc_lab.lesson_kit import Answer, Outcome, Quantity, Question, Settings, Task
from mcmc_lab.lessons.break_it.trial import Trial


def _share_of_c_when_proposing_from_the_target() -> float:
    target = np.array([0.2, 0.3, 0.5])
    return float(distribution_without_hastings(target, np.tile(target, (3, 1)))[2])


def _bug_is_hidden(settings: Settings, outcome: Outcome[Trial]) -> str | None:
    trial = outcome.detail
    if settings["mistake"] != "no-hastings" or not trial.is_broken:
        return "Choose “No Hastings correction”, and switch the mistake on."
    if trial.is_harmed:
        gap = np.abs(trial.wrong - trial.right).max()
        return f"The answer still settles up to {gap:.2f} from the target. Try another proposal."
    if not outcome.verdict.trusted:
        return "The limit is right, but this run does not show it. Run for longer, or try another seed."
    return None


EXERCISES = (
    Quantity(
        id="squared",
        kind="predict",
        prompt="The target shares of A, B and C are 0.2, 0.3 and 0.5, and they are proposed with those same "
        "chances. The Hastings term is left out. What share does C settle on, to two decimals?",
        hint="Without the term, each share is in proportion to its target times its chance of being "
        "proposed.",
        solution="The products are 0.04, 0.09 and 0.25, so C gets 0.25 / 0.38 = 0.66. Even a perfect "
        "proposal goes wrong, because the target is counted twice.",
        exact=_share_of_c_when_proposing_from_the_target,
        decimals=2,
        why_wrong="Multiply each target share by its proposal's chance, then divide by the products' sum.",
    ),
    Task(
        id="hide",
        kind="try",
        prompt="Leave out the Hastings term, then find settings under which the answer is right all the "
        "same.",
        hint="When is a move proposed exactly as often as the move back?",
        solution="With the proposal “1/3 each” the Hastings term is 1, so its absence does no harm. A test "
        "that uses only symmetric proposals can never find this bug.",
        fault=_bug_is_hidden,
        solved_by={"no_hastings": True, "proposal": "even"},
    ),
    Question(
        id="healthy",
        kind="explain",
        prompt="With a mistake switched on, the four chains agree and the ESS is high. Why?",
        answers=(
            Answer("The chains do converge, all to the same wrong distribution."),
            Answer("The run is too short to show the fault.", "A longer run only makes both look better."),
            Answer("Four chains are too few.", "Every further chain would run the same wrong line."),
        ),
        hint="Do these checks ever look at the target?",
        solution="They compare the draws with one another, never with the target. Only a problem "
        "with a known answer "
        "can show that the code is right.",
    ),
)
