"""Four chains on a model's posterior: the logistic fast path, any other curve, or groups together."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from mcmc_core.base import Array, Target, Trace
from mcmc_core.base.arrays import in_blocks
from mcmc_core.dose_response.background import BackgroundPosterior
from mcmc_core.dose_response.condense import Condensed, LogDensity, condense, for_any_slope
from mcmc_core.dose_response.grid_proposal import grid_proposal
from mcmc_core.dose_response.hill_model import HillModel
from mcmc_core.dose_response.interpolation import interpolated
from mcmc_core.dose_response.logistic import Counts, LogisticPosterior, laplace_approximation
from mcmc_core.dose_response.posterior import joined
from mcmc_core.dose_response.progress import counted
from mcmc_core.dose_response.sharing import sample_shared
from mcmc_core.dose_response.yes_no_model import YesNoModel
from mcmc_core.inference.modes import Laplace, highest_mode
from mcmc_core.inference.proposal import fitted_proposal
from mcmc_core.samplers import Independence, Source, run_chains

CHAINS = 4
WARMUP = 50  # the chains forget their start at the first accepted move
INTERPOLATE_ABOVE = 10  # distinct doses
CONDENSE_ABOVE = 200  # distinct doses
_PILOT_DRAWS = (2000, 8000)  # the fewest and the most in a round
_MOST_RUNS, _LONG_STAY = 3, 80  # steps at one point
_PILOT_CELLS = 500_000  # draws × doses
_CELLS_AT_ONCE = 12_000  # points × doses, which stay in the cache

FastPosterior = LogisticPosterior | BackgroundPosterior


def sample_model(model: YesNoModel | HillModel, draws: int, rng: np.random.Generator) -> Trace:
    """At least `draws` draws of the model's free parameters."""
    if isinstance(model, YesNoModel) and model.link == "logistic" and not model.overdispersed:
        return _sample_logistic(model, draws, rng)
    return _trace_of(model, sample_coordinates(model, draws, rng))


def sample_coordinates(model: YesNoModel | HillModel, draws: int, rng: np.random.Generator) -> Trace:
    """Draws in the coordinates of `model.posterior()`."""
    posterior, (guesses, scales) = model.posterior(), model.guesses()
    log_density = _reporting(posterior.log_density, len(posterior.weights), draws)
    peak = highest_mode(log_density, guesses, scales)
    wide = Laplace(peak.mode, np.diag(np.maximum(scales / 2, 2 * np.linalg.norm(peak.factor, axis=1))))
    return _independence_chains(log_density, len(posterior.weights), peak, wide, draws, rng)


def sample_together(
    models: Sequence[YesNoModel | HillModel],
    shared: Collection[str],
    control_weight: float,
    apart: Sequence[Trace],
    draws: int,
    rng: np.random.Generator,
) -> list[Trace]:
    """One trace a group, draw for draw from their joint posterior. `apart` is from `sample_coordinates`."""
    posterior = joined([model.posterior(control_weight) for model in models], shared)
    starts = np.array([np.concatenate(trace.draws).T for trace in apart])
    paths, acceptance = sample_shared(posterior, shared, starts, CHAINS, WARMUP + -(-draws // CHAINS), rng)
    runs = (
        Trace(names=posterior.names, draws=p[:, WARMUP:], warmup=p[:, :WARMUP], acceptance=acceptance)
        for p in paths
    )
    return [_trace_of(model, run) for model, run in zip(models, runs, strict=True)]


def _trace_of(model: YesNoModel | HillModel, run: Trace) -> Trace:
    free = [i for i, name in enumerate(model.all_names) if name not in model.fixed]

    def raw(points: Array) -> Array:
        return model.from_sampler(np.concatenate(points))[:, free].reshape(points.shape)

    return _converted(run, tuple(model.all_names[i] for i in free), raw)


def _converted(run: Trace, names: tuple[str, ...], raw: Callable[[Array], Array]) -> Trace:
    return Trace(
        names=names,
        draws=raw(run.draws),
        warmup=raw(run.warmup),
        acceptance=run.acceptance,
        density_evaluations=run.density_evaluations,
    )


def _reporting(log_density: LogDensity, doses: int, draws: int) -> LogDensity:
    """Small blocks of points bound the memory, and the time between reports of progress."""
    return in_blocks(counted(log_density, 3 * draws), _CELLS_AT_ONCE // doses)


def _independence_chains(
    log_density: LogDensity,
    doses: int,
    peak: Laplace,
    wide: Laplace,
    draws: int,
    rng: np.random.Generator,
) -> Trace:
    """The chains start apart, from a normal that is wider than the posterior."""
    grid, particles = None, None
    if len(peak.mode) == 2:
        log_density = interpolated(log_density, peak) if doses > INTERPOLATE_ABOVE else log_density
        grid = grid_proposal(log_density, peak)
    # A long pilot is not worth it for a short run, nor for a long table, whose posterior is near normal.
    pilot = int(np.clip(min(draws // 2, _PILOT_CELLS // doses), *_PILOT_DRAWS))
    # Two parameters nearly always have a log-concave posterior, which hides no second mode.
    hiding = len(peak.mode) > 2
    fitted = partial(fitted_proposal, log_density, peak, rng, wide=wide, may_hide_modes=hiding, pilot=pilot)
    for _ in range(_MOST_RUNS):
        proposal: Source = grid or fitted(particles=particles).source
        starts = peak.mode + 1.5 * rng.standard_normal((16 * CHAINS, len(peak.mode))) @ peak.factor.T
        run = run_chains(
            Independence(Target(log_density, start=peak.mode.tolist()), proposal),
            draws=WARMUP + -(-draws // CHAINS),
            start=starts[np.isfinite(log_density(starts))][:CHAINS],
            seed=rng,
            reports=1,
        )
        if grid or not (run.draws[:, _LONG_STAY:] == run.draws[:, :-_LONG_STAY]).all(axis=2).any():
            break
        # A chain stays where the proposal is too thin, so the next is fitted to cover that place too.
        visited = np.concatenate([*run.draws, *([] if particles is None else [particles])])
        particles = visited[:: 1 + len(visited) // pilot]
    # Nothing is tuned in warm-up, so it is only the first draws.
    return replace(run, warmup=run.draws[:, :WARMUP], draws=run.draws[:, WARMUP:])


def _sample_logistic(model: YesNoModel, draws: int, rng: np.random.Generator) -> Trace:
    peak, short = located(model)

    def density_of(rows: Counts) -> LogDensity:
        return _reporting(_posterior(model, rows).log_density, len(rows.x), draws)

    rows = model.standardised
    log_density = density_of(rows) if short is None else for_any_slope(density_of, rows, short)
    run = _independence_chains(log_density, len(rows.x), peak, _widest(model, peak), draws, rng)
    sign = -1 if model.falls_from_background else 1  # from the curve of the non-responders
    return _converted(run, model.all_names, lambda points: model.raw(sign * points))


def located(model: YesNoModel) -> tuple[Laplace, Condensed | None]:
    """The Laplace approximation and, for a long table, condensed rows that serve nearly all draws."""
    counts = model.standardised
    if len(counts.x) <= CONDENSE_ABOVE:
        return _peak(_posterior(model, counts)), None
    steepest = 16.0 if model.has_background else 3.0  # a background can hide a steep mode
    while True:
        rows = condense(counts, steepest)
        peak = _peak(_posterior(model, rows))
        reach = abs(peak.mode[1]) + 8 * float(np.linalg.norm(peak.factor[1]))
        if reach <= steepest:
            return peak, Condensed(rows, steepest)
        steepest = 1.25 * reach


def _posterior(model: YesNoModel, counts: Counts) -> FastPosterior:
    controls, control_responses = model.controls
    if model.falls_from_background:
        counts = counts._replace(responses=counts.n - counts.responses)
        control_responses = controls - control_responses
    plain = LogisticPosterior(counts, model.prior_whitening)
    if not model.has_background:
        return plain
    return BackgroundPosterior(plain, controls, control_responses, model.cauchy_scale)


def _peak(posterior: FastPosterior) -> Laplace:
    if isinstance(posterior, LogisticPosterior):
        return laplace_approximation(posterior, np.zeros(2))
    responses = posterior.control_responses
    control_logit = np.log((responses + 1) / (posterior.controls - responses + 1))
    # The plain curve may be a poor guide, so also try steep ones that rise or fall in other places.
    steep = [(-slope * middle, slope) for slope in (4, -4) for middle in (-1, 1)]
    curves = np.vstack([_peak(posterior.plain).mode, steep])
    peaks = [laplace_approximation(posterior, np.append(curve, control_logit)) for curve in curves]
    return peaks[posterior.log_density(np.array([found.mode for found in peaks])).argmax()]


def _widest(model: YesNoModel, peak: Laplace) -> Laplace:
    """The prior of the curve, with the background rate as the data have it."""
    centre, root = peak.mode.copy(), np.diag(1.5 * np.linalg.norm(peak.factor, axis=1))
    centre[:2], root[:2, :2] = 0, np.linalg.inv(model.prior_whitening)
    return Laplace(centre, root)
