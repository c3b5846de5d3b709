"""Why a method gives no estimate, or no error bar. A standard error knows only what the draws have seen."""

import numpy as np

from mcmc_core.base import Array, Notice

LEAST_ACCEPTED = 30
_LEAST_SEEN = 10  # draws that carry the variance
FAR_OFF = 5  # standard errors: chance alone gives this once in two million runs
_ADVICE = "Use more draws, or a proposal that goes where the function is large."

INFINITE_RANGE = Notice(
    "infinite_range", "No draws are uniform on an infinite range, so there is no estimate."
)
NO_ENVELOPE = Notice(
    "no_envelope",
    "No multiple of the proposal covers the target, since their ratio keeps rising in a tail, at a pole or "
    "where the proposal is zero. So there is no estimate. Rejection needs a wider proposal.",
)
INFINITE_VARIANCE = Notice(
    "infinite_variance",
    "The variance is infinite, or too large to compute, so no error bar is valid. Rare, huge values keep "
    "moving the estimate. A proposal that goes where the function is large can make the variance finite.",
)
HEAVY_WEIGHTS = Notice(
    "infinite_variance",
    "The variance of the weighted values is infinite, or too large to compute, so no error bar is valid. "
    "Choose a proposal with heavier tails, and with more mass where the function is large.",
)
_NEVER_SEEN = Notice(
    "never_seen",
    "Every draw gave the same value: the event that matters was never seen. The draws cannot tell how rare "
    f"it is, so there is no error bar. {_ADVICE}",
)
_SELDOM_SEEN = Notice(
    "seldom_seen", f"The variance rests on a handful of draws, too few for an error bar. {_ADVICE}"
)
_PART_UNSEEN = Notice(
    "part_unseen",
    f"The draws have missed rare values that matter, so an error bar from them would be too short. {_ADVICE}",
)


def too_few_accepted(accepted: int, proposed: int) -> Notice:
    return Notice(
        "few_accepted",
        f"Only {accepted} of {proposed:,} proposals were accepted, too few for an estimate. "
        "Use more draws, or a proposal that is closer to the target.",
    )


def of_error(terms: Array, values: Array, spread: float, *, is_near: bool) -> Notice | None:
    """Why the mean of `terms` should get no error bar. Their `values` should have the sd `spread`."""
    if doubt := of_few(values):
        return doubt
    if _carriers(terms) < min(_LEAST_SEEN, len(terms) / 4):
        return _SELDOM_SEEN
    # A spread far below the function's size is lost in the error of quadrature.
    shows_the_variance = spread < 0.03 or np.std(values) > spread / np.sqrt(2)
    return None if is_near and shows_the_variance else _PART_UNSEEN


def of_few(values: Array) -> Notice | None:
    if not np.ptp(values):
        return _NEVER_SEEN
    return _SELDOM_SEEN if _carriers(values) < _LEAST_SEEN else None


def of_weights(worth: float) -> Notice | None:
    """A self-normalised mean divides by the sum of the weights, which may rest on a few as well."""
    return _SELDOM_SEEN if worth < _LEAST_SEEN else None


def _carriers(values: Array) -> float:
    """Kish's effective number of those that differ from the median. For an event, how often it was seen."""
    gaps = np.abs(values - np.median(values))
    return float(gaps.sum() ** 2 / (gaps @ gaps)) if gaps @ gaps else 0.0
