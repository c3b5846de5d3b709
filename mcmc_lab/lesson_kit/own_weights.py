"""The learner's own discrete distribution, as a list of weights."""

import re

import numpy as np

from mcmc_core.base import Array, InputError, Target, Truth
from mcmc_core.formulas import constant
from mcmc_core.numerics.whole_numbers import WholeNumbers

_WIDEST = 200  # whole numbers, from the first value to the last
_ADVICE = "Write the weights of 1, 2, 3… as 0.2, 0.5, 0.3, or give each value its own, as in 0: 1/4, 5: 3/4."


def read_weights(text: str) -> dict[int, float]:
    """The weight of each value."""
    text = re.sub(r"\s*([:/])\s*", r"\1", text.strip().strip("[]()"))
    if re.search(r"\d,\d", text) and re.search(r"[;\s]", text):
        raise InputError(f"A comma between digits is unclear here. Decimals take a point. {_ADVICE}")
    entries = [entry.rpartition(":") for entry in re.split(r"[,;\s]+", text) if entry]
    try:
        values = [constant(value) if colon else i for i, (value, colon, _) in enumerate(entries, 1)]
        weights = [constant(weight) for _, _, weight in entries]
    except InputError:
        raise InputError(f"One of the weights or values is not a number. {_ADVICE}") from None
    if len({colon for _, colon, _ in entries}) != 1:
        raise InputError(_ADVICE)
    if len(set(values)) < len(values) or any(value % 1 or abs(value) > 1e6 for value in values):
        raise InputError("The values must be different whole numbers, of a million at most.")
    if max(values) - min(values) >= _WIDEST:
        raise InputError(f"The values must lie within {_WIDEST} of each other.")
    if min(weights) < 0 or np.count_nonzero(weights) < 2:
        raise InputError("No weight may be negative, and at least two must be above 0.")
    return dict(zip(map(int, values), weights, strict=True))


def weighted_target(text: str) -> Target:
    weights = read_weights(text)
    values = np.arange(min(weights), max(weights) + 1)
    with np.errstate(divide="ignore"):
        logs = np.log([weights.get(value, 0.0) for value in values.tolist()])
    distribution = WholeNumbers(values.astype(float), logs)

    def log_density(points: Array) -> Array:
        return np.asarray(logs[np.rint(points[:, 0]).astype(int).clip(values[0], values[-1]) - values[0]])

    return Target(
        log_density,
        bounds=[(values[0] - 0.5, values[-1] + 0.5)],
        start=[float(values[logs.argmax()])],
        truth=Truth.on_a_line(distribution),
        whole=[True],
    )
