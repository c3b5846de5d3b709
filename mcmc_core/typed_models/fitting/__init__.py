"""`fit_model`: from a typed model and its table to draws, a summary and warnings."""

from collections.abc import Callable
from numbers import Integral, Real
from typing import Any

import numpy as np

from mcmc_core.base import InputError, NoAnswerError, Notice, Trace
from mcmc_core.diagnostics import summarise
from mcmc_core.inference.options import check_sampler, check_whole
from mcmc_core.numerics.threads import one_blas_thread
from mcmc_core.typed_models.completion import fit_with_discrete
from mcmc_core.typed_models.fitting import diagnosis
from mcmc_core.typed_models.fitting.approximation import Approximation, fitted_to_edges, in_form
from mcmc_core.typed_models.fitting.clock import Clock
from mcmc_core.typed_models.fitting.conflict import pressed_limits, prior_conflict
from mcmc_core.typed_models.fitting.confounding import confounded, unidentified
from mcmc_core.typed_models.fitting.labels import label_switching, label_warnings
from mcmc_core.typed_models.fitting.propriety import refuse_if_improper
from mcmc_core.typed_models.fitting.run import MAX_CHAINS, Attempt, Runner, is_annealed
from mcmc_core.typed_models.fitting.search import MOST_MODES, find_modes, first_mode
from mcmc_core.typed_models.fitting.switches import check_switches, for_each_setting
from mcmc_core.typed_models.fitting.whitened import Whitened
from mcmc_core.typed_models.language import Model, Posterior, read_model
from mcmc_core.typed_models.language.posterior import Form, split_by_name
from mcmc_core.typed_models.result import ModelFit

_GLIMPSE = 400  # draws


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
    until bulk and tail ESS reach 400 and R-hat 1.01. One that cannot pass raises `NoAnswerError`. `draws`
    asks for that many kept draws over all chains, rounded up to fill them equally, and they are returned
    with warnings even if they fail. An improper posterior raises `InputError`.

    `form` is how hierarchical parameters are sampled: "auto", "centred" or "non-centred". `progress` is
    told the share that is done several times a second, and may raise to stop the fit. `max_seconds` limits
    its CPU time.
    """
    _check_options(sampler, draws, chains, seed, progress, max_seconds)
    clock, rng = Clock(progress, max_seconds), np.random.default_rng(seed)

    def sample(model: Model) -> ModelFit:
        check_switches(model)
        return _sampled(Posterior(model, form), sampler, draws, chains, rng, clock)

    with one_blas_thread():
        fit = fit_with_discrete(read_model(text, data), sample, rng, draws, chains, clock.tick)
    clock.finish()
    return fit


def _sampled(
    posterior: Posterior,
    sampler: str | None,
    draws: int | None,
    chains: int | None,
    rng: np.random.Generator,
    clock: Clock,
) -> ModelFit:
    """A fit of the continuous parameters."""
    model = posterior.model
    with np.errstate(all="ignore"):  # an overflow or a NaN is a density of zero
        searched = posterior if posterior.form == "auto" else Posterior(model)
        modes, warnings = _examined(searched, sampler is None and is_annealed(posterior), rng, clock)
        if posterior.form != "auto" and modes[0].posterior.standardised:
            modes = [in_form(mode, posterior, rng) for mode in modes]
        if len(modes) > MOST_MODES:
            warnings.append(diagnosis.too_many_modes(modes))
            peaks = modes[0].posterior.by_name(np.array([mode.mode for mode in modes]))
            warnings += label_switching(model, peaks)
            if not draws:  # no length of run makes up for the modes that are left out
                near_one = Whitened(modes[:1], clock)
                glimpse = Runner(near_one, _GLIMPSE, chains, rng).best("adaptive")
                raise NoAnswerError(warnings, _as_written(glimpse, near_one))
        whitened = Whitened(modes[:MOST_MODES], clock)
        if not is_annealed(posterior):  # whose particles start from the prior, in whitened coordinates
            whitened = whitened.with_light_tails()
        attempt = Runner(whitened, draws, chains, rng).best(sampler)
        trace = _as_written(attempt, whitened)
        summary = diagnosis.allowing_for_chance(summarise(trace, described=attempt.described))
        summary = diagnosis.noting_modes(summary, whitened, attempt)
        if model.has_data:
            values = split_by_name(model, np.concatenate(trace.draws))
            warnings += pressed_limits(posterior, values)
            warnings += label_warnings(model, values, rng) if len(modes) <= MOST_MODES else ()
        warnings += filter(None, [diagnosis.missed_mode(whitened, attempt)])
        warnings += diagnosis.of_length(attempt, draws, summary)
    fit = ModelFit(summary, trace, (*warnings, *summary.warnings), attempt.sampler, model)
    if not draws and diagnosis.has_failed(fit.warnings, trace):
        raise NoAnswerError(fit.warnings, trace)
    return fit


def _examined(
    posterior: Posterior, needs_one_mode: bool, rng: np.random.Generator, clock: Clock
) -> tuple[list[Approximation], list[Notice]]:
    """The modes to sample, and the warnings about the model. An improper posterior is refused."""
    modes = [first_mode(posterior, rng, clock)] if needs_one_mode else find_modes(posterior, rng, clock)
    alike, unseen = confounded(modes[0], rng, clock)
    refuse_if_improper(modes[0], unseen, clock)
    conflict = prior_conflict(modes[0], clock)
    if conflict and not needs_one_mode:  # prior and data may each have a mode, even in a linear model
        modes = find_modes(posterior, rng, clock, also_from=conflict.preferred)
    modes[0] = fitted_to_edges(modes[0], clock)
    modes = modes if needs_one_mode else for_each_setting(modes, clock)
    return modes, list(filter(None, [conflict and conflict.notice, unidentified(posterior, alike)]))


def _as_written(attempt: Attempt, whitened: Whitened) -> Trace:
    run, model, reported = attempt.run, whitened.posterior.model, attempt.space.reported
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


def _check_options(
    sampler: object, draws: object, chains: object, seed: object, progress: object, max_seconds: object
) -> None:
    if sampler is not None:
        check_sampler(sampler)
    for name, given in ("draws", draws), ("chains", chains):
        if given is not None:
            check_whole(1, **{name: given})
    check_whole(0, seed=seed)
    if isinstance(chains, Integral) and int(chains) > MAX_CHAINS:
        raise InputError(f"Ask for at most {MAX_CHAINS} chains.")
    if progress is not None and not callable(progress):
        raise InputError("progress must be a function of one number, the share of the run that is done.")
    if max_seconds is not None and not (isinstance(max_seconds, Real) and float(max_seconds) > 0):
        raise InputError(f"max_seconds must be a number above 0, not {max_seconds!r}.")
