"""Whether a run has passed its checks, and what to tell the user if it has not."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from mcmc_core.base import Notice, Trace
from mcmc_core.diagnostics import RHAT_LIMIT, Summary
from mcmc_core.inference.stopping import highest_that_counts
from mcmc_core.typed_models.fitting.approximation import Approximation
from mcmc_core.typed_models.fitting.run import CHANCE_DIVERGENCES, Attempt
from mcmc_core.typed_models.fitting.search import MOST_MODES
from mcmc_core.typed_models.fitting.whitened import Whitened
from mcmc_core.typed_models.language.syntax import shown

_FAILURES = {"several_modes", "not_converged", "low_ess", "stuck", "stuck_chain", "too_few_draws"}
_NOTABLE_SHARE = 0.01  # of the draws, in one mode
_MIRROR_IMAGES = (
    "If modes differ only by a sign or an order, allow just one of them, with a line such as a < b."
)
_WHY_STOPPED = {
    "hopeless": "at its pace it would not pass its checks within its limits",
    "max_draws": "it reached the most draws that it takes unasked",
    "max_gradients": "it reached the most gradient evaluations that it spends unasked",
    "stopped": "it reached its time limit",
}


def has_failed(warnings: Iterable[Notice], trace: Trace) -> bool:
    return trace.divergences > CHANCE_DIVERGENCES or any(warning.code in _FAILURES for warning in warnings)


def allowing_for_chance(summary: Summary) -> Summary:
    """Among hundreds of names, some R-hat passes its limit although the chains agree."""
    rhats = [stats.rhat for stats in summary.parameters.values()]
    above = sum(rhat > RHAT_LIMIT for rhat in rhats)
    if not above or highest_that_counts(rhats, len(rhats)) > RHAT_LIMIT:
        return summary
    note = (
        f"R-hat is a little above {RHAT_LIMIT} for {above} of the {len(summary.parameters):,} names. "
        "Among so many, that happens by chance."
    )
    warnings = tuple(warning for warning in summary.warnings if warning.code != "not_converged")
    return replace(summary, warnings=warnings, notes=(*summary.notes, note))


def too_many_modes(modes: Sequence[Approximation]) -> Notice:
    name = modes[0].posterior.model.names[_most_different(modes)]
    return Notice(
        "several_modes",
        f"The posterior has more than {MOST_MODES} modes, which is too many to find and weigh. They differ "
        f"most in {shown(name)}, so a narrower prior for it may help. {_MIRROR_IMAGES}",
    )


def missed_mode(whitened: Whitened, attempt: Attempt) -> Notice | None:
    """One that has over a twentieth of the first mode's mass, by Laplace's method, and has no draw."""
    first, *others = whitened.modes
    visited = whitened.chosen_modes(attempt.run.draws) if others else np.zeros(1)
    for k, mode in enumerate(whitened.modes):
        if k not in visited and mode.is_smooth and mode.log_mass > first.log_mass - np.log(20):
            i = _most_different(whitened.modes)
            return Notice(
                "several_modes",
                f"The posterior has a mode near {shown(mode.posterior.model.names[i])} = "
                f"{mode.posterior.reported(mode.mode)[i]:.4g}, which the draws never visit. {_MIRROR_IMAGES}",
            )
    return None


def noting_modes(summary: Summary, whitened: Whitened, attempt: Attempt) -> Summary:
    """A table of means and intervals does not show that the draws fall in separate places."""
    chosen = whitened.chosen_modes(attempt.run.draws)
    held = [mode for k, mode in enumerate(whitened.modes) if np.mean(chosen == k) >= _NOTABLE_SHARE]
    if len(held) < 2:
        return summary
    name = shown(whitened.posterior.model.names[_most_different(held)])
    note = (
        f"The draws cover {len(held)} separate modes, which differ most in {name}. A mean may lie between "
        f"them, so look at the histogram. {_MIRROR_IMAGES}"
    )
    return replace(summary, notes=(*summary.notes, note))


def _most_different(modes: Sequence[Approximation]) -> int:
    """The coordinate in which the modes lie furthest apart, in standard deviations of the first."""
    distances = np.ptp([mode.mode for mode in modes], axis=0) / np.linalg.norm(modes[0].factor, axis=1)
    return int(distances.argmax())


def of_length(attempt: Attempt, draws: int | None, summary: Summary) -> Iterator[Notice]:
    """Why a run ended before it had the draws that were asked for, or that it needed."""
    fell_short = attempt.stopped == "stopped" if draws else any(w.code in _FAILURES for w in summary.warnings)
    if fell_short and attempt.stopped in _WHY_STOPPED:
        yield Notice(
            "stopped_early",
            f"The run stopped after {attempt.run.draws[..., 0].size:,} draws, because "
            f"{_WHY_STOPPED[attempt.stopped]}. A posterior this hard to sample often means that the data say "
            "little about some parameter. Make the priors more informative, or set the number of draws.",
        )
