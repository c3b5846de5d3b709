"""Prior-data conflict: the data want a parameter where its prior says that it cannot be.

The measure is how much higher the log posterior could be if prior and likelihood peaked in the same place.
For a normal prior and likelihood that is z²/2, where z is Box's (1980) prior predictive check.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from mcmc_core.base import Array, Notice
from mcmc_core.base.wording import listed
from mcmc_core.expressions.gradient import gradient
from mcmc_core.expressions.graph import value
from mcmc_core.inference.modes import find_mode
from mcmc_core.typed_models.fitting.approximation import Approximation
from mcmc_core.typed_models.fitting.clock import Clock
from mcmc_core.typed_models.fitting.coordinates import blocks_of
from mcmc_core.typed_models.language import Posterior, transforms
from mcmc_core.typed_models.language.densities import log_density
from mcmc_core.typed_models.language.likelihood import log_likelihood
from mcmc_core.typed_models.language.model import Variable
from mcmc_core.typed_models.language.posterior import without_nan
from mcmc_core.typed_models.language.structure import saturated_lines
from mcmc_core.typed_models.language.syntax import shown

_SUSPECT = 3.0  # by the Laplace approximation, which saves most models the search without their priors
_PRECISION_LIKE = 0.1  # the largest scale that is likely to be a vague prior's precision


class Conflict(NamedTuple):
    notice: Notice
    preferred: dict[str, Array]  # each parameter where it would be, but for the priors in conflict


def prior_conflict(approximation: Approximation, clock: Clock) -> Conflict | None:
    posterior, mode, model = approximation.posterior, approximation.mode, approximation.posterior.model
    suspects = [p for p in _with_fixed_priors(posterior) if _is_suspect(approximation, p)]
    if not (suspects and model.observations):
        return None
    # Without its prior, a residual sd may shrink to 0, where any fit looks infinitely good.
    scales = [line.args[-1] for line in model.observations if line.family.has_location_and_scale]
    freed = [p for p in suspects if p.name not in model.needs_of(*scales).parameters]
    preferred, gain = mode, 0.0
    if freed and not saturated_lines(model):
        function = clock.watching(_without_priors(posterior, freed))
        found = find_mode(function, mode, np.eye(posterior.dim), blocks=blocks_of(posterior), rounds=12)
        preferred, gain = found.laplace.mode, found.height - function(mode[None])[0][0]
    surprise = gain + sum(_prior_drop(posterior, p, mode) for p in suspects)
    culprits = [p for p in suspects if _prior_drop(posterior, p, preferred) > _limit([p])]
    if not (culprits and surprise > _limit(suspects)):
        return None
    values = posterior.by_name(preferred[None])
    return Conflict(_notice(posterior, culprits), values)


def pressed_limits(posterior: Posterior, draws: dict[str, Array]) -> Iterator[Notice]:
    """Draws that pile up at a limit of their prior. A limit of 0 or 1 is taken to be a natural one."""
    for parameter in _with_fixed_priors(posterior):
        if parameter.family and parameter.family.support == "between" and parameter.size == 1:
            low, high = (float(limit.item()) for limit in _arguments(posterior, parameter))
            for limit in sorted({low, high} - {0, 1}):
                nearest, median = np.quantile(np.abs(draws[parameter.name] - limit), [0.05, 0.5])
                if median < 0.03 * (high - low) and nearest < 0.2 * median:
                    yield Notice(
                        "prior_conflict",
                        f"The prior and the data conflict: the draws of {shown(parameter.name)} pile up at "
                        f"{limit:g}, the limit of its prior on line {parameter.line}. Widen that prior, "
                        "unless values beyond the limit are impossible.",
                    )


def _limit(parameters: Sequence[Variable]) -> float:
    """For one number, a z of 4. More numbers have more room to be surprising by chance."""
    return 5.0 + sum(2 + parameter.size for parameter in parameters)


def _with_fixed_priors(posterior: Posterior) -> list[Variable]:
    model = posterior.model
    fixed = [p for p in model.parameters if not (model.is_hierarchical(p) or p.is_constrained)]
    return [p for p in fixed if p.family and not p.family.is_flat]


def _arguments(posterior: Posterior, parameter: Variable) -> list[Array]:
    return [arg.array for arg in posterior.evaluator.arguments(parameter)]


def _log_prior(posterior: Posterior, parameter: Variable, u: Array) -> tuple[Array, Array]:
    """At unbounded coordinates `(n, size)`: the log density of the parameter as written, and that of u."""
    assert parameter.family
    args = posterior.evaluator.arguments(parameter)
    x, log_jacobian = transforms.constrain(
        parameter.family, value(u), args, unit=posterior.units.get(parameter.name)
    )
    as_written = np.broadcast_to(log_density(parameter.family, x, args, inside=True).array, u.shape)
    return as_written, as_written + log_jacobian.array


def _prior_drop(posterior: Posterior, parameter: Variable, point: Array) -> float:
    """How far the log prior is below its typical height. A vague prior is level on one scale or the other."""
    assert parameter.family
    args = _arguments(posterior, parameter)
    typical = transforms.unconstrain(
        parameter.family, parameter.family.typical(*args), args, unit=posterior.units.get(parameter.name)
    )
    u = np.vstack([np.full((1, parameter.size), typical), point[posterior.places[parameter.name]]])
    return float(np.fmin(*(logs[0] - logs[1] for logs in _log_prior(posterior, parameter, u))).sum())


def _is_suspect(approximation: Approximation, parameter: Variable) -> bool:
    """The prior's drop shows only the data's share of a conflict, so a pinned parameter has none."""
    posterior, place = approximation.posterior, approximation.posterior.places[parameter.name]
    u = approximation.mode[place] + np.outer(
        [-0.1, 0, 0.1], np.linalg.norm(approximation.factor[place], axis=1)
    )
    behind, here, ahead = _log_prior(posterior, parameter, u)[1]
    share_of_data = np.min(1 - (2 * here - ahead - behind) / 0.1**2)  # of the posterior's precision
    return bool(_prior_drop(posterior, parameter, approximation.mode) > _SUSPECT * (share_of_data - 0.01))


def _without_priors(
    posterior: Posterior, freed: Sequence[Variable]
) -> Callable[[Array], tuple[Array, Array]]:
    """Built anew, since subtracting a very narrow prior would leave only rounding error."""
    kept = (posterior.log_priors[p.name] for p in posterior.parameters if p not in freed)
    output = sum(kept, log_likelihood(posterior.evaluator))
    slopes = gradient(output, list(posterior.coordinates.values()))
    program = posterior.program([output, *slopes], [1, *(p.size for p in posterior.parameters)])

    def function(points: Array) -> tuple[Array, Array]:
        both = program(posterior.inputs(points))
        return without_nan(both[:, 0]), both[:, 1:]

    return function


def _notice(posterior: Posterior, culprits: Sequence[Variable]) -> Notice:
    names = listed([shown(p.name) for p in culprits], 4)
    priors = "their priors allow" if len(culprits) > 1 else "its prior allows"
    message = f"The prior and the data conflict: the data put {names} far from what {priors}. "
    scales = [
        float(np.max(_arguments(posterior, p)[-1]))
        for p in culprits
        if p.family and p.family.has_location_and_scale
    ]
    if scales and max(scales) <= _PRECISION_LIKE:
        return Notice(
            "prior_conflict",
            f"{message}A prior here takes a standard deviation, not a precision as in BUGS and JAGS: for a "
            f"precision of {scales[0]:g}, write {scales[0] ** -0.5:.4g}.",
        )
    return Notice("prior_conflict", f"{message}Check the units of the data, and widen the prior.")
