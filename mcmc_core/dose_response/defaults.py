"""What a yes/no fit chooses where it was not told, and why. Page, command and Python all come here."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mcmc_core.dose_response.logistic import Counts

_WIDE_SPAN = 8.0  # the highest dose over the lowest
_VAST_SPAN, _MOST_PLANNED_DOSES = 100.0, 20  # among more doses, one may lie near 0 by chance
_NEEDS_LOG_DOSE = {
    "background": "a background rate was asked for",
    "shared_controls": "the groups share their controls",
    "shared_slope": "the groups share a slope",
}


class Default(NamedTuple):
    """The `value` that the argument `option` was given, with a sentence that says why."""

    option: str
    value: bool
    reason: str


BACKGROUND = Default(
    "background",
    True,
    "A background rate is estimated. No control responded, but that can happen by chance.",
)
HETEROGENEITY = Default(
    "overdispersed",
    True,
    "Counts are beta-binomial, because they stray further from the curve than binomial counts do.",
)


def dose_scale(rows: Counts, options: Mapping[str, Any]) -> Default:
    doses = rows.x[rows.n > 0]
    if (doses < 0).any():
        return Default("log_dose", False, "The doses are used as given, because some are negative.")
    causes = [cause for option, cause in _NEEDS_LOG_DOSE.items() if options.get(option)]
    if rises_by_multiples(doses):
        return Default("log_dose", True, "The scale is log dose, because the doses rise by multiples.")
    if causes:
        return Default("log_dose", True, f"The scale is log dose, because {causes[0]}.")
    return Default("log_dose", False, "The doses are used as given, because they do not rise by multiples.")


def rises_by_multiples(doses: ArrayLike) -> bool:
    """Whether the doses above 0 are more evenly spaced as logarithms than as given.

    Over a narrow span the two spacings are much alike, so there the logarithms must be clearly more even.
    """
    distinct = np.unique(np.asarray(doses, dtype=float))
    positive = distinct[distinct > 0]
    if len(positive) < 2 or distinct[0] < 0 or positive[-1] < 2 * positive[0]:
        return False
    if len(positive) <= _MOST_PLANNED_DOSES and positive[-1] >= _VAST_SPAN * positive[0]:
        return True  # as 0.01, 0.1, 1, 2, 3, 4: a linear scale would put the low doses on one spot
    is_wide = bool(positive[-1] >= _WIDE_SPAN * positive[0])
    if len(positive) == 2:
        return is_wide
    with_rank = np.corrcoef([np.arange(len(positive)), positive / positive[-1], np.log(positive)])[0]
    uneven_as_given, uneven_as_logs = 1 - with_rank[1:] ** 2
    return bool(uneven_as_logs * (1 if is_wide else 3) < uneven_as_given)


def scatter(curves: Iterable[Counts]) -> Default:
    """From each curve's rows. Only batches at the same dose show whether batches differ."""
    if any(map(repeats_batches, curves)):
        reason = "Counts are beta-binomial, because batches are repeated at a dose, and batches may differ."
        return Default("overdispersed", True, reason)
    return Default("overdispersed", False, "Counts are binomial, because no dose has repeated batches.")


def has_batches(rows: Counts) -> bool:
    """Whether rows are batches of subjects. In a list of subjects, or of frequencies, none is mixed.

    Nor is any if whole tanks live or die together, but tanks are of one size and frequencies are not.
    """
    is_mixed = (rows.responses > 0) & (rows.responses < rows.n)
    is_repeated = len(np.unique(rows.x)) < len(rows.x)
    return bool(is_mixed.any() or (is_repeated and rows.n.min() == rows.n.max() > 1))


def repeats_batches(rows: Counts) -> bool:
    # Two kinds of control, such as water and solvent, do not make a replicated design.
    doses = rows.x[(rows.n > 1) & (rows.x != 0)]
    return has_batches(rows) and len(np.unique(doses)) < len(doses)
