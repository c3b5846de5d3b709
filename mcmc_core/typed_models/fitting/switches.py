"""A Laplace approximation for each setting of the discrete unknowns that reshapes the posterior.

A switch that turns a parameter off leaves it with its prior. Summed over the switch, its posterior is a spike
on a wide slab. That has one peak, and a sampler that is tuned to the spike never finds the slab. Given the
switch, each is nearly normal, so they are sampled together as if they were modes.
"""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import product

import numpy as np

from mcmc_core.base import Array
from mcmc_core.base.wording import listed
from mcmc_core.typed_models.fitting.approximation import Approximation, approximate, fitted_to_edges
from mcmc_core.typed_models.fitting.clock import Clock
from mcmc_core.typed_models.fitting.labels import FEW_VALUES, labels_of
from mcmc_core.typed_models.fitting.search import MOST_MODES
from mcmc_core.typed_models.language import Model, Posterior
from mcmc_core.typed_models.language.functions import written
from mcmc_core.typed_models.language.sums import restricted
from mcmc_core.typed_models.language.syntax import mistake

MOST_SETTINGS = 256
_LEFT_OUT = 0.002  # the share of the mass that may have no approximation of its own
_LIKE_WIDTH = 3.0  # the ratio of widths, and the distance in widths, within which one serves for another


def check_switches(model: Model) -> None:
    settings = math.prod(map(len, _switches(model).values()))
    if settings > MOST_SETTINGS:
        raise _too_many(
            model,
            f"have {settings:,} combinations, and beside continuous parameters the limit is {MOST_SETTINGS}",
        )


def for_each_setting(modes: list[Approximation], clock: Clock) -> list[Approximation]:
    """The greatest first. If they serve for every setting, the `modes` as they were."""
    model = modes[0].posterior.model
    if len(modes) > MOST_MODES or not (
        found := [each for left in _settings(model) for each in _given(modes, left, clock)]
    ):
        return modes
    found = sorted(found + ([] if _switches(model) else modes), key=lambda each: -each.log_mass)
    masses = np.exp([each.log_mass - found[0].log_mass for each in found])
    kept: list[Approximation] = []
    for each, share_left in zip(found, masses[::-1].cumsum()[::-1] / masses.sum(), strict=True):
        if share_left > _LEFT_OUT and not any(_serves(other, each) for other in kept):
            kept.append(each)
    if len(kept) > MOST_MODES and _switches(model):
        raise _too_many(
            model,
            f"give the parameters {len(kept)} different posteriors that matter, and at most {MOST_MODES} can "
            "be sampled together",
        )
    return modes if all(any(_serves(mode, each) for mode in modes) for each in kept) else kept


def _singles(model: Model) -> dict[str, Array]:
    return {name: each for name, each in model.summed_values.items() if not model.variables[name].groups}


def _switches(model: Model) -> dict[str, Array]:
    return {name: each for name, each in _singles(model).items() if len(each) <= FEW_VALUES}


def _settings(model: Model) -> Iterator[dict[str, Array]]:
    """The values left to some unknowns. An empty part of a mixture turns its parameters off as a switch does.

    So does a change point at either end of its range.
    """
    switches, possible = _switches(model), model.summed_values
    empty = [
        {name: possible[name][[end]]} for name in _singles(model) if name not in switches for end in (0, -1)
    ]
    for label, _ in labels_of(model):
        empty += [{label.name: np.delete(possible[label.name], i)} for i in range(len(possible[label.name]))]
    for values, part in product(product(*switches.values()), [{}, *empty]):
        if left := {name: np.array([x]) for name, x in zip(switches, values, strict=True)} | part:
            yield left


def _given(modes: list[Approximation], left: dict[str, Array], clock: Clock) -> list[Approximation]:
    """What the optimiser reaches from each mode, in the coordinates that the modes have."""
    whole = modes[0].posterior
    posterior = Posterior(restricted(whole.model, left))
    posterior.information, posterior.estimate = whole.information, whole.estimate
    found: list[Approximation] = []
    for mode in modes:
        if np.isfinite(posterior.log_density(mode.mode[None])[0]):
            each = fitted_to_edges(approximate(posterior, mode.mode, clock, retune=False), clock)
            if np.isfinite(each.log_mass) and not any(_serves(other, each) for other in found):
                found.append(replace(each, posterior=whole))
    return found


def _serves(one: Approximation, other: Approximation) -> bool:
    widths = np.linalg.svd(one.whitening @ other.factor, compute_uv=False)
    is_near = np.linalg.norm(one.whitened(other.mode)) < _LIKE_WIDTH
    return bool(is_near and widths.min() > 1 / _LIKE_WIDTH and widths.max() < _LIKE_WIDTH)


def _too_many(model: Model, what: str) -> Exception:
    names = list(_switches(model))
    return mistake(
        model.variables[names[0]].line,
        f"the values of {listed([written(name) for name in names], 4)} {what}. Use fewer of them. To choose "
        "among many predictors, give their coefficients a prior that shrinks, such as laplace(0, scale).",
    )
