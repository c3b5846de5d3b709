"""Censored rows: the Kaplan-Meier estimate, and simulated values that are censored as the real ones were."""

from collections.abc import Iterator

import numpy as np

from mcmc_core.base import Array, Flags, Indices
from mcmc_core.expressions.distributions import Family
from mcmc_core.expressions.tree import Node
from mcmc_core.typed_models.language import Model
from mcmc_core.typed_models.language.checks import known
from mcmc_core.typed_models.language.model import Observation
from mcmc_core.typed_models.predictive.draws import columns_of

_MOST_STRATA = 4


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


def censored_sides(model: Model, line: Observation) -> Array:
    """For each observed row: 1 or −1 if it is a bound, and otherwise 0."""
    return sum(
        (side * flags.astype(float) for side, flags in bounds(model, line, line.rows)),
        np.zeros(len(line.rows)),
    )


def strata(model: Model, line: Observation, rows: Indices) -> dict[str, Flags]:
    """The rows at each value of the line's predictor, if it has just one with few values, as a trial has.

    Censoring may differ between them.
    """
    keys = model.needs_of(*uncensored(line)[1]).by_row
    names = {name for key in keys for name in columns_of(key)} & set(model.binding.names)
    if len(names) == 1:
        (name,) = names
        cells = np.array(
            (model.columns if name in model.columns.names else model.binding.typed).labels(name)
        )[rows]
        if len(labels := dict.fromkeys(cells.tolist())) <= _MOST_STRATA:
            return {f"{name} = {label}": cells == label for label in labels}
    return {"": np.ones(len(rows), dtype=bool)}


def kaplan_meier(times: Array, is_event: Flags) -> tuple[Array, Array]:
    """The distinct times, and the estimated share that lasts beyond each."""
    distinct, codes, counts = np.unique(times, return_inverse=True, return_counts=True)
    at_risk = counts[::-1].cumsum()[::-1]
    return distinct, np.cumprod(1 - np.bincount(codes, is_event) / at_risk)


def as_recorded(
    model: Model, line: Observation, rows: Indices, simulated: Array, rng: np.random.Generator
) -> Array:
    """Simulated values `(draw, row)`, censored as the real ones were."""
    real, result = np.asarray(known(model, line.left, rows)), simulated.copy()
    for side, is_bound in bounds(model, line, rows):
        for at in strata(model, line, rows).values():
            result[:, at] = side * censored_alike(side * result[:, at], side * real[at], is_bound[at], rng)
    return result


def censored_alike(simulated: Array, real: Array, is_bound: Flags, rng: np.random.Generator) -> Array:
    """On the right. A row that was seen in full would have been censored at some later time.

    That time is drawn from the Kaplan-Meier estimate of the times of censoring (Davison and Hinkley, 1997,
    algorithm 3.1). With one fixed limit, it is that limit.
    """
    times, lasting = kaplan_meier(real, is_bound)
    before = np.append(1.0, lasting)[np.searchsorted(times, real)]
    chosen = np.searchsorted(-lasting, -before * rng.random(simulated.shape))
    return np.minimum(simulated, np.where(is_bound, real, np.append(times, np.inf)[chosen]))
