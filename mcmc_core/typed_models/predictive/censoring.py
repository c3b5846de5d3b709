"""Censored rows: the Kaplan-Meier estimate, and simulated values that are censored as the real ones were."""

from collections.abc import Iterator

import numpy as np

from mcmc_core.base import Array, Flags, Indices
from mcmc_core.expressions.distributions import Family
from mcmc_core.expressions.tree import Node
from mcmc_core.typed_models.language import Model
from mcmc_core.typed_models.language.checks import known
from mcmc_core.typed_models.language.model import Observation


def uncensored(line: Observation) -> tuple[Family, tuple[Node, ...]]:
    """The distribution of the value itself, and its arguments."""
    family = line.family
    while family.is_censored and family.base:
        family = family.base
    return family, line.args[: len(family.arguments)]


def bounds(model: Model, line: Observation, rows: Indices) -> Iterator[tuple[int, Flags]]:
    """For each side that is censored, 1 for the right or −1 for the left, and the rows that are bounds."""
    family = line.family
    while family.is_censored and family.base:
        flags = known(model, line.args[len(family.arguments) - 1], rows)
        assert flags is not None
        yield (1 if family.wrapper == "right_censored" else -1), flags == 1
        family = family.base


def kaplan_meier(times: Array, is_event: Flags) -> tuple[Array, Array]:
    """The distinct times, and the estimated share that lasts beyond each."""
    distinct, codes, counts = np.unique(times, return_inverse=True, return_counts=True)
    at_risk = counts[::-1].cumsum()[::-1]
    return distinct, np.cumprod(1 - np.bincount(codes, is_event) / at_risk)


def censored_alike(simulated: Array, real: Array, is_bound: Flags, rng: np.random.Generator) -> Array:
    """On the right. A row that was seen in full would have been censored at some later time.

    That time is drawn from the Kaplan-Meier estimate of the times of censoring (Davison and Hinkley, 1997,
    algorithm 3.1). With one fixed limit, it is that limit.
    """
    times, lasting = kaplan_meier(real, is_bound)
    before = np.append(1.0, lasting)[np.searchsorted(times, real)]
    chosen = np.searchsorted(-lasting, -before * rng.random(simulated.shape))
    return np.minimum(simulated, np.where(is_bound, real, np.append(times, np.inf)[chosen]))
