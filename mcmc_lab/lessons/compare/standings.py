"""The race's table and verdict. Only the error against the exact answer decides."""

import math
from collections.abc import Sequence

import numpy as np

from mcmc_core.diagnostics import RHAT_LIMIT
from mcmc_lab.lessons.compare.race import RUNS, Runner
from mcmc_lab.lessons.kit import Verdict, number

FAR_OFF = 15  # points of error, past which a run is of no use, whoever else is in the race
HEADINGS = (
    "Sampler",
    "Error (points)",
    "ESS per 1,000 evaluations",
    "R-hat",
    "Accepted",
    "Divergences",
    "Result",
)


def finished(runners: Sequence[Runner]) -> list[Runner]:
    """Those that kept any draw within the budget, the smallest error first."""
    return sorted((runner for runner in runners if len(runner.checkpoints)), key=lambda runner: runner.error)


def winners(runners: Sequence[Runner]) -> list[Runner]:
    """The best of those whose answer is not wrong, and any that chance alone could have put behind it."""
    sound = [runner for runner in finished(runners) if not runner.biased and runner.error < FAR_OFF]
    return [runner for runner in sound if not _clearly_ahead(sound[0], runner)]


def _clearly_ahead(best: Runner, other: Runner) -> bool:
    ours, theirs = best.squared_errors, other.squared_errors
    # On the scale of logs, so that one wild run does not hide a large gap.
    chance = math.hypot(*(errors.std(ddof=1) / errors.mean() for errors in (ours, theirs))) / math.sqrt(RUNS)
    return bool(np.log(theirs.mean() / ours.mean()) > 2 * chance)


def verdict(runners: Sequence[Runner]) -> Verdict:
    best, ranked = winners(runners), finished(runners)
    if not best:
        cause = "no sampler comes near the exact answer" if ranked else "no sampler kept a draw"
        return Verdict(False, f"No winner: {cause}. Try a larger budget, or other samplers.")
    first = best[0]
    if len(best) > 1:
        errors = _listed([number(runner.error, 2) for runner in best])
        text = f"Too close to call between {_names(best)}, with errors of {errors} points."
    else:
        text = f"{first.label} wins, with an error of {number(first.error, 2)} points"
        rivals = [runner for runner in ranked if runner is not first]
        text += f" against {number(rivals[0].error, 2)} for {rivals[0].label}." if rivals else "."
    if wrong := [runner for runner in ranked if runner.biased]:
        flattered = any(runner.efficiency > first.efficiency for runner in wrong)
        text += f" Wrong answer: {_names(wrong)}." + " A higher ESS does not make up for that." * flattered
    if not first.rhat <= RHAT_LIMIT:
        text += f" R-hat is not yet down to {RHAT_LIMIT} for {first.label}, so a real analysis would go on."
    return Verdict(first.rhat <= RHAT_LIMIT, text)


def rows(runners: Sequence[Runner]) -> list[list[str]]:
    best, ranked = winners(runners), finished(runners)

    def result(runner: Runner) -> str:
        if runner in best:
            return "wins" if len(best) == 1 else "ties"
        return "wrong answer" if runner.biased else "behind" if runner.error < FAR_OFF else "far off"

    return [
        [
            runner.label,
            number(runner.error, 2),
            number(runner.efficiency, 2),
            f"{runner.rhat:.3f}" if runner.rhat < 100 else number(runner.rhat),
            f"{runner.acceptance:.0%}",
            f"{runner.divergences:,}",
            result(runner),
        ]
        for runner in ranked
    ] + [[runner.label, *"–" * 5, "no draw in budget"] for runner in runners if runner not in ranked]


def _names(runners: Sequence[Runner]) -> str:
    return _listed([runner.label for runner in runners])


def _listed(words: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))
