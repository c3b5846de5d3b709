"""`fit_model`: from a typed model and its table to draws, a summary and warnings."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from numbers import Integral, Real
from typing import Any

import numpy as np

from mcmc_core.base import Array, InputError, Notice, Trace
from mcmc_core.diagnostics import Summary, summarise
from mcmc_core.samplers.catalogue import SAMPLERS
from mcmc_core.typed_models.fitting.approximation import Approximation, find_modes, fitted_to_edges, in_form
from mcmc_core.typed_models.fitting.clock import Clock
from mcmc_core.typed_models.fitting.identification import missed_modes, posterior_warnings
from mcmc_core.typed_models.fitting.run import MAX_CHAINS, Attempt, Runner
from mcmc_core.typed_models.language import Model, Posterior, read_model
from mcmc_core.typed_models.language.posterior import Form, split_by_name
from mcmc_core.typed_models.language.structure import has_jumps

_WHY_STOPPED = {
    "max_draws": "it reached the most draws that it takes unasked",
    "max_gradients": "it reached the most gradient evaluations that it spends unasked",
    "stopped": "it reached its time limit",
}


@dataclass(frozen=True, eq=False)
class ModelFit:
    """`trace` and `summary` hold the parameters as written, and the names defined from them alone.

    `warnings` holds those of `summary`, after any about the model itself, unless its figures mean nothing.
    `sampler` made the draws. `model` is private, and may change.
    """

    summary: Summary
    trace: Trace
    warnings: tuple[Notice, ...]
    sampler: str
    model: Model = field(repr=False)


def fit_model(
    text: str,
    data: Any = None,
    *,
    sampler: str | None = None,
    draws: int | None = None,
    chains: int | None = None,
    seed: int = 0,
    progress: Callable[[float], None] | None = None,
    form: Form = "auto",
    max_seconds: float | None = None,
) -> ModelFit:
    """Fit a model written as in docs/models.md. `data` maps names to columns: a dict or a pandas frame.

    By default the sampler and the number of chains are chosen to suit the posterior, and the run goes on
    until bulk and tail ESS reach 400 and R-hat 1.01, or a warning says why it stopped. `draws` asks for
    that many kept draws over all chains, rounded up to fill them equally.

    `form` is how hierarchical parameters are sampled: "auto", "centred" or "non-centred". `progress` is
    told the share that is done several times a second, and may raise to stop the fit. `max_seconds` limits
    its CPU time.
    """
    _check_options(sampler, draws, chains, seed, progress, max_seconds)
    clock = Clock(progress, max_seconds)
    posterior = Posterior(read_model(text, data), form)
    model, rng = posterior.model, np.random.default_rng(seed)
    with np.errstate(all="ignore"):  # an overflow or a NaN is a density of zero
        modes = find_modes(posterior if posterior.form == "auto" else Posterior(model), rng, clock)
        warnings = posterior_warnings(modes[0], rng, clock)
        is_improper = any(warning.code == "improper_posterior" for warning in warnings)
        approximation = modes[0] if is_improper else _starting_point(modes[0], posterior, rng)
        runner = Runner(approximation, None if is_improper else draws, chains, rng, clock, not warnings)
        attempt = runner.brief() if is_improper else runner.best(sampler)
        trace = _as_written(
            attempt, lambda u: approximation.posterior.reported(approximation.points(u)), model
        )
        summary = summarise(trace)
        if not is_improper:
            kept = trace.draws.reshape(-1, len(trace.names))
            warnings += missed_modes(modes, split_by_name(model, kept[:: 1 + len(kept) // 4000]))
            warnings += _stopped_early(attempt, draws, summary)
    warnings += (Notice("doubtful_table", doubt) for doubt in dict.fromkeys(model.columns.doubts))
    if not is_improper:  # or they would advise a longer run
        warnings += summary.warnings
    clock.finish()
    return ModelFit(summary, trace, tuple(warnings), attempt.sampler, model)


def _starting_point(best: Approximation, posterior: Posterior, rng: np.random.Generator) -> Approximation:
    if (has_jumps(posterior.model) or not best.is_smooth) and posterior.dim * posterior.work < 1_000_000:
        best = fitted_to_edges(best)
    return in_form(best, posterior, rng) if posterior.form != "auto" and best.posterior.standardised else best


def _as_written(attempt: Attempt, reported: Callable[[Array], Array], model: Model) -> Trace:
    run = attempt.run
    return Trace(
        names=tuple(model.names),
        draws=reported(run.draws),
        warmup=reported(run.warmup),
        acceptance=run.acceptance,
        divergences=run.divergences,
        diverged=run.diverged,
        max_tree_depth_hits=run.max_tree_depth_hits,
        density_evaluations=run.density_evaluations,
        gradient_evaluations=run.gradient_evaluations,
        derived=tuple(name for v in model.reported if not v.family for name in v.names),
    )


def _stopped_early(attempt: Attempt, draws: int | None, summary: Summary) -> Iterator[Notice]:
    fell_short = (
        attempt.stopped == "stopped" if draws else attempt.stopped != "converged" and summary.warnings
    )
    if fell_short:
        yield Notice(
            "stopped_early",
            f"The run stopped early, after {attempt.run.draws[..., 0].size:,} draws, because "
            f"{_WHY_STOPPED[attempt.stopped]}. A posterior this hard to sample often means that the data say "
            "little about some parameter. Make the priors more informative, or ask the command for more "
            "draws.",
        )


def _check_options(
    sampler: object, draws: object, chains: object, seed: object, progress: object, max_seconds: object
) -> None:
    if sampler is not None and not (isinstance(sampler, str) and sampler in SAMPLERS):
        raise InputError(f"There is no sampler called {sampler!r}. Choose from: {', '.join(SAMPLERS)}.")
    for name, given, least in (("draws", draws, 1), ("chains", chains, 1), ("seed", seed, 0)):
        is_whole = isinstance(given, Integral) and not isinstance(given, bool) and int(given) >= least
        if not is_whole and (given is not None or name == "seed"):
            raise InputError(f"{name} must be a whole number, {least} or more, not {given!r}.")
    if isinstance(chains, Integral) and int(chains) > MAX_CHAINS:
        raise InputError(f"Ask for at most {MAX_CHAINS} chains.")
    if progress is not None and not callable(progress):
        raise InputError("progress must be a function of one number, the share of the run that is done.")
    if max_seconds is not None and not (isinstance(max_seconds, Real) and float(max_seconds) > 0):
        raise InputError(f"max_seconds must be a number above 0, not {max_seconds!r}.")
