"""The rows of a fit's tables of results."""

from typing import NamedTuple

from mcmc_core.base import Array, Indices
from mcmc_core.diagnostics.intervals import Interval


class Ratio(NamedTuple):
    """The ED50 of the group `numerator` over that of `denominator`."""

    numerator: str
    denominator: str
    q025: float
    q50: float
    q975: float


class Potency(NamedTuple):
    """The dose of `reference` that has the effect of one unit of `group`."""

    group: str
    reference: str
    q025: float
    q50: float
    q975: float


class Sensitivity(NamedTuple):
    """The answer when the prior's standard deviations are multiplied by `factor`."""

    label: str
    factor: float
    ed50: Interval
    slope: Interval


class Rows(NamedTuple):
    """One entry a row. `index` is its place in the input, and `standardised` its residual over its sd."""

    index: Indices  # type: ignore[assignment]
    dose: Array
    observed: Array
    fitted: Array
    residual: Array
    standardised: Array
