"""Four chains of the independence sampler on a model's posterior."""

from collections.abc import Callable

import numpy as np

from mcmc_core.base import Target, Trace
from mcmc_core.dose_response.condense import LogDensity, condense, for_any_slope
from mcmc_core.dose_response.model import Model
from mcmc_core.dose_response.proposal import shape_proposal
from mcmc_core.models.background import BackgroundPosterior
from mcmc_core.models.logistic import Counts, LogisticPosterior, Peak, find_peak
from mcmc_core.samplers import Independence, run_chains

CHAINS = 4
WARMUP = 50  # the chains forget their start at the first accepted move
CONDENSE_ABOVE = 200  # distinct doses

Posterior = LogisticPosterior | BackgroundPosterior
Progress = Callable[[float], None] | None


def sample_model(model: Model, draws: int, rng: np.random.Generator, progress: Progress = None) -> Trace:
    """At least `draws` raw points, in chains that start from the proposal, so overdispersed."""
    peak, steepest = located(model)
    log_density: LogDensity
    if steepest is None:
        log_density = _posterior(model, model.standardised).log_density
    else:
        log_density = for_any_slope(
            lambda rows: _posterior(model, rows).log_density, model.standardised, steepest
        )
    proposal = shape_proposal(log_density, peak, _widest(model, peak), rng)
    run = run_chains(
        Independence(Target(log_density, names=model.names), proposal),
        draws=-(-draws // CHAINS),
        warmup=WARMUP,
        start=proposal.draw(rng, CHAINS),
        seed=rng,
        tune=False,
        progress=progress,
        reports=1,
    )
    sign = -1 if model.falls_from_background else 1  # from the curve of the non-responders
    return Trace(
        names=model.names,
        draws=model.raw(sign * run.draws),
        warmup=model.raw(sign * run.warmup),
        acceptance=run.acceptance,
        density_evaluations=run.density_evaluations,
    )


def located(model: Model) -> tuple[Peak, float | None]:
    """The posterior's peak. For a table long enough to condense, also a slope that few draws will pass."""
    counts = model.standardised
    if len(counts.x) <= CONDENSE_ABOVE:
        return _peak(_posterior(model, counts)), None
    steepest = 16.0 if model.has_background else 2.0  # a background can hide a steep mode
    while True:
        peak = _peak(_posterior(model, condense(counts, steepest)))
        reach = abs(peak.mode[1]) + 12 * float(np.linalg.norm(peak.root[1]))
        if reach <= steepest:
            return peak, steepest
        steepest = 1.25 * reach


def _posterior(model: Model, counts: Counts) -> Posterior:
    controls, control_responses = model.controls
    if model.falls_from_background:
        counts = counts._replace(responses=counts.n - counts.responses)
        control_responses = controls - control_responses
    plain = LogisticPosterior(counts, model.prior_root)
    return BackgroundPosterior(plain, controls, control_responses) if model.has_background else plain


def _peak(posterior: Posterior) -> Peak:
    if isinstance(posterior, LogisticPosterior):
        return find_peak(posterior, np.zeros(2))
    responses = posterior.control_responses
    control_logit = np.log((responses + 1) / (posterior.controls - responses + 1))
    # The plain curve may be a poor guide, so also try steep ones that rise or fall in other places.
    steep = [(-slope * middle, slope) for slope in (4, -4) for middle in (-1, 1)]
    curves = np.vstack([_peak(posterior.plain).mode, steep])
    peaks = [find_peak(posterior, np.append(curve, control_logit)) for curve in curves]
    return peaks[posterior.log_density(np.array([found.mode for found in peaks])).argmax()]


def _widest(model: Model, peak: Peak) -> Peak:
    """The prior of the curve, with the background rate as the data have it."""
    centre, root = peak.mode.copy(), np.diag(1.5 * np.linalg.norm(peak.root, axis=1))
    centre[:2], root[:2, :2] = 0, np.linalg.inv(model.prior_root)
    return Peak(centre, root)
