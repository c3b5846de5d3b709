"""Draws far out in the tails. They inflate the Monte Carlo error, and so hide from the checks that use it."""

import math
from collections.abc import Iterator

import numpy as np

from mcmc_core.base import Array, Distribution
from mcmc_core.draw_checking.differences import contrast, rounding_unit
from mcmc_core.draw_checking.reference import Reference

# Outliers count once they move a mean or an sd by this share of an sd.
_MATERIAL = 0.15


def warmup_length(draws: Array, reference: Reference) -> int:
    """The steps that chains which start far out take to arrive, or 0 if that is over half of the run."""
    longest = 0
    for i, _, exact in reference.continuous:
        far_low, low, high, far_high = exact.ppf(np.array([0.001, 0.05, 0.95, 0.999]))
        for chain in draws[:, :, i]:
            if not far_low <= chain[0] <= far_high:
                arrived = chain >= low if chain[0] < far_low else chain <= high
                longest = max(longest, int(arrived.argmax()) if arrived.any() else len(chain))
    return longest if 2 * longest <= draws.shape[1] else 0


def warmup_effects(draws: Array, length: int, reference: Reference) -> Iterator[str]:
    for i, name, exact in reference.continuous:
        if length and (effect := _effect(draws[:, :, i], draws[:, length:, i], name, exact)):
            yield f"the first {length:,} draws of each chain {effect}"


def outlier_effects(draws: Array, reference: Reference) -> Iterator[str]:
    """Of draws where the reference has a billionth of its mass, or none."""
    for i, (name, exact) in enumerate(zip(reference.names, reference.marginals, strict=True)):
        x = draws[:, :, i].ravel()
        low, high = exact.ppf(np.array([1e-9, 1 - 1e-9]))
        # A long run has not seen so far into the tails.
        slack = rounding_unit(x, exact) if reference.ess == math.inf else high - low or 1
        inside = (x >= low - slack) & (x <= high + slack)
        if inside.mean() < 0.99 or (not inside.all() and _effect(x, x[inside], name, exact)):
            example = x[~inside][0]
            yield (
                f"{np.count_nonzero(~inside):,} of the draws put {name} where the target has next to no "
                f"mass, such as at {example:.4g}"
            )


def _effect(everything: Array, rest: Array, name: str, exact: Distribution) -> str | None:
    """What the draws that are not in `rest` do to the estimates, if it is enough to matter."""
    if exact.sd is None:
        return f"lie far out in {name}" if rest.size < 0.95 * everything.size else None
    for word, statistic in (("mean", np.mean), ("sd", np.std)):
        before, after = float(statistic(rest)), float(statistic(everything))
        if abs(after - before) > _MATERIAL * max(exact.sd, rest.std()):
            moved, unmoved = contrast(after, before)
            return f"move the {word} of {name} from {unmoved} to {moved}"
    return None
