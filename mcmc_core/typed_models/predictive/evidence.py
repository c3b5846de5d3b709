"""The marginal likelihood: how probable the model made the data before it saw them."""

import math
from typing import NamedTuple

import numpy as np

from mcmc_core.base import Array, Trace
from mcmc_core.base.wording import listed
from mcmc_core.inference.bridge_sampling import LogIntegral, log_integral
from mcmc_core.typed_models.language import Model, Posterior
from mcmc_core.typed_models.language.expressions import evaluator_at
from mcmc_core.typed_models.language.likelihood import log_likelihood
from mcmc_core.typed_models.language.posterior import Form
from mcmc_core.typed_models.language.simulate import chance_of_constraints, flat_parameters
from mcmc_core.typed_models.predictive.draws import parameters_in, spaced

_DRAWS = 16_000
_FEWEST_DRAWS = 400
_LARGEST_ERROR = 0.2  # beyond it, so few draws carry the estimate that its error is itself unknown


class Evidence(NamedTuple):
    """The log of the marginal likelihood, and its Monte Carlo error. If they are NaN, `why_none` says why."""

    log: float = math.nan
    error: float = math.nan
    why_none: str = ""


def evidence(model: Model, trace: Trace, rng: np.random.Generator) -> Evidence:
    if flat := flat_parameters(model):
        return Evidence(why_none=f"the prior of {listed(flat, 3)} is flat, and so improper")
    if any(not term.is_constraint for term in model.terms):
        return Evidence(why_none="target += changes the prior by an amount that is not known")
    # A constraint cuts off part of the prior, so what is left is scaled up.
    allowed, allowed_error = chance_of_constraints(model, rng)
    if not allowed_error < _LARGEST_ERROR * allowed:
        return Evidence(why_none="its priors meet its constraints too rarely")
    draws = spaced(trace, _DRAWS)
    if model.parameters and draws[..., 0].size < _FEWEST_DRAWS:
        return Evidence(why_none=f"it needs at least {_FEWEST_DRAWS} draws")
    with np.errstate(all="ignore"):
        estimate, error = _total(model, draws, rng)
    if not error < _LARGEST_ERROR:
        return Evidence(
            why_none="the draws are too few to estimate it for a posterior of this shape and size"
        )
    return Evidence(estimate - math.log(allowed), math.hypot(error, allowed_error / allowed))


def _total(model: Model, draws: Array, rng: np.random.Generator) -> LogIntegral:
    if not model.parameters:
        return LogIntegral(float(log_likelihood(evaluator_at(model, {})).array), 0.0)
    # Group effects may be nearer to a normal distribution in one form than in the other.
    forms: list[Form] = ["centred"]
    if any(map(model.is_hierarchical, model.parameters)):
        forms.append("non-centred")
    integrals = (_integral(Posterior(model, form), draws, rng) for form in forms)
    return min(integrals, key=lambda integral: np.nan_to_num(integral.error, nan=np.inf))


def _integral(posterior: Posterior, draws: Array, rng: np.random.Generator) -> LogIntegral:
    points = posterior.coordinates_of(parameters_in(posterior.model, draws))
    if not (np.isfinite(points).all() and points.std(axis=0).all()):
        return LogIntegral(math.nan, math.inf)
    return log_integral(posterior.log_density, points.reshape(*draws.shape[:2], -1), rng)
