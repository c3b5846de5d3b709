"""Draws that come with weights."""

import re
from dataclasses import replace

import numpy as np

from mcmc_core.base import Array, Indices, InputError
from mcmc_lab.readers.draws.chains import Chain, Chains
from mcmc_lab.readers.draws.columns import Columns, is_log
from mcmc_lab.readers.draws.layout import NONE
from mcmc_lab.readers.table import ChoiceNeeded, quoted

_WEIGHT = re.compile(r"\W?(importance\W?_?)?((log|ln)[\W_]?w(eights?)?|weights?|lw)", re.IGNORECASE)


def check_for_weights(columns: Columns, values: Array) -> None:
    """Ask about a parameter that is named as weights are, or whose values sum to 1 as they do."""
    parameters = columns.every("parameter")
    if columns.layout.weights or columns.every("weight", "log-weight") or len(parameters) < 2:
        return
    with np.errstate(all="ignore"):
        totals = values.sum(axis=0)
    for j, column, total in zip(parameters, values.T, totals, strict=True):
        name = columns.names[j]
        is_normalised = abs(total - 1) < 1e-3 and len(column) >= 20 and column.max() < 1
        is_suspect = j not in columns.given and (is_normalised or _WEIGHT.fullmatch(name))
        if is_suspect and ((is_log(name) and not is_normalised) or not (column < 0).any()):
            raise ChoiceNeeded(
                f"The column {quoted(name)} may hold the weights of the draws, or be a parameter.",
                "weights",
                {name: "it weights the draws", NONE: "it is a parameter"},
            )


def with_weights(part: Chains, columns: Columns, most_values: int) -> Chains:
    """Repeat each row in proportion to its weight, which is its last value."""
    weighted = columns.every("weight", "log-weight")
    if not weighted:
        return part
    if len(weighted) > 1 or columns.every("names", "index"):
        raise InputError("Weights need one row for each draw, and one column of their own.")
    name, weights = quoted(columns.names[weighted[0]]), [chain.values[:, -1] for chain in part.chains]
    if is_logged := columns.roles[weighted[0]] == "log-weight":
        with np.errstate(invalid="ignore"):
            weights = [np.exp(each - each.max()) for each in weights]
    if not all(np.isfinite(each).all() and each.min() >= 0 and each.any() for each in weights):
        raise InputError(
            f"The weights in {name} must be finite, not negative, and not all 0. If they are logs, give "
            'the column the role "log-weight".'
        )
    are_counts = not is_logged and all((each == each.round()).all() for each in weights)
    if are_counts and sum(each.sum() for each in weights) * (len(part.names) - 1) > most_values:
        raise InputError(f"The weights make over {most_values:,} values. Keep fewer rows or parameters.")
    chains = []
    for chain, each in zip(part.chains, weights, strict=True):
        rows = np.repeat(np.arange(len(each)), each.astype(int)) if are_counts else _resampled(each)
        chains.append(Chain(chain.label, chain.values[rows, :-1], chain.troubles[rows]))
    done = "Each row was repeated as often as {} says." if are_counts else "Each chain was resampled by {}."
    shares = (
        None
        if are_counts
        else np.concatenate([each / each.max() / np.mean(each / each.max()) for each in weights])
    )
    return replace(part, names=part.names[:-1], chains=chains, weights=shares).noting(done.format(name))


def _resampled(weights: Array) -> Indices:
    """Systematic resampling. It keeps the rows' order, so ESS counts the repeats against the chain."""
    shares = np.cumsum(weights / weights.max())
    return np.searchsorted(shares / shares[-1], (np.arange(len(weights)) + 0.5) / len(weights))
