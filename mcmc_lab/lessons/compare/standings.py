"""The race's table and verdict. Only the error against the exact answer decides."""

import math
from collections.abc import Sequence

import numpy as np

from mcmc_core.base import Target
from mcmc_core.base.wording import listed
from mcmc_core.diagnostics import RHAT_LIMIT, rhat_text
from mcmc_lab.lesson_kit import Verdict, number
from mcmc_lab.lessons.compare.race import RUNS, Runner

FAR_OFF = 15  # points of error, past which a run is of no use, whoever else is in the race
HEADINGS = (
    "Sampler",
    "Result",
    "Error (points)",
    "ESS per 1,000 evaluations",
    "R-hat",
    "Accepted",
    "Divergences",
)


def finished(runners: Sequence[Runner]) -> list[Runner]:
    """Those that kept any draw within the budget, the smallest error first."""
    return sorted((runner for runner in runners if len(runner.checkpoints)), key=lambda runner: runner.error)


def _eligible(runners: Sequence[Runner]) -> list[Runner]:
    """Those that ran a fair race and whose answer is not wrong, the smallest error first."""
    return [runner for runner in finished(runners) if not (runner.direct or runner.starved or runner.biased)]


def winners(runners: Sequence[Runner]) -> list[Runner]:
    """The best of the eligible ones, and any that chance alone could have put behind it."""
    near = [runner for runner in _eligible(runners) if runner.error < FAR_OFF]
    return [runner for runner in near if not _clearly_ahead(near[0], runner)]


def _clearly_ahead(best: Runner, other: Runner) -> bool:
    ours, theirs = best.squared_errors, other.squared_errors
    # On the scale of logs, so that one wild run does not hide a large gap.
    chance = math.hypot(*(errors.std(ddof=1) / errors.mean() for errors in (ours, theirs))) / math.sqrt(RUNS)
    return bool(np.log(theirs.mean() / ours.mean()) > 2 * chance)


def verdict(runners: Sequence[Runner]) -> Verdict:
    best, ranked = winners(runners), finished(runners)
    wrong = [runner for runner in ranked if runner.biased]
    blame = f" Wrong answer: {_names(wrong)}." if wrong else ""
    if not best:
        judged = any(not (runner.direct or runner.starved) for runner in runners)
        cause = "no chain comes near the exact answer" if judged else "no sampler here can be judged"
        return Verdict(False, f"No winner: {cause}.{blame} Try a larger budget, or other samplers.")
    first = best[0]
    if len(best) > 1:
        errors = listed([number(runner.error, 2) for runner in best])
        text = f"Too close to call between {_names(best)}, with errors of {errors} points."
    else:
        text = f"{first.label} wins, with an error of {number(first.error, 2)} points"
        rivals = [runner for runner in _eligible(runners) if runner is not first]
        text += f" against {number(rivals[0].error, 2)} for {rivals[0].label}." if rivals else "."
    flattered = any(runner.efficiency > first.efficiency for runner in wrong)
    text += blame + " A higher ESS does not make up for that." * flattered
    if not first.rhat <= RHAT_LIMIT:
        text += f" R-hat is not yet down to {RHAT_LIMIT} for {first.label}, so a real analysis would go on."
    return Verdict(first.rhat <= RHAT_LIMIT, text)


def remarks(runners: Sequence[Runner], target: Target) -> list[str]:
    """Why a sampler is not judged."""
    said = []
    for runner in runners:
        if runner.direct:
            said.append("In one dimension Gibbs is direct sampling from the exact answer, so it cannot win.")
        elif runner.starved:
            kept = runner.draws.shape[1]
            numerical = runner.name == "gibbs" and target.conditional is None
            cause = "its conditionals must be found numerically, which is" if numerical else "its steps are"
            said.append(
                f"{runner.label} kept {kept} draw{'s' * (kept != 1)} a run, too few to judge: "
                f"here {cause} costly."
            )
    return said


def rows(runners: Sequence[Runner]) -> list[list[str]]:
    best, ranked = winners(runners), finished(runners)

    def result(runner: Runner) -> str:
        if runner in best:
            return "wins" if len(best) == 1 else "ties"
        if runner.direct or runner.starved:
            return "direct sampling" if runner.direct else "too few draws"
        return "wrong answer" if runner.biased else "behind" if runner.error < FAR_OFF else "far off"

    return [
        [
            runner.label,
            result(runner),
            number(runner.error, 2),
            number(runner.efficiency, 2),
            rhat_text(runner.rhat),
            f"{runner.acceptance:.0%}",
            f"{runner.divergences:,}",
        ]
        for runner in ranked
    ] + [[runner.label, "no draw in budget", *"–" * 5] for runner in runners if runner not in ranked]


def _names(runners: Sequence[Runner]) -> str:
    return listed([runner.label for runner in runners])
