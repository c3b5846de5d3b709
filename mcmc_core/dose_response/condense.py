"""A short stand-in for a table with very many distinct doses.

The log likelihood sums a smooth function of the dose over the rows. Across a narrow panel of doses
that function is a polynomial, to rounding error, so its values at a few nodes carry the whole sum.
"""

import numpy as np
from numpy.polynomial import chebyshev

from mcmc_core.models.logistic import Counts

_NODES = chebyshev.chebpts1(14)
_VALUES_TO_COEFFICIENTS = np.linalg.inv(chebyshev.chebvander(_NODES, len(_NODES) - 1))


def condense(counts: Counts, steepest: float) -> Counts:
    """Rows with fractional counts that give the same likelihood for slopes up to `steepest` in size.

    Across a panel η changes by at most 1.5, and the function's nearest singularity is iπ away, so
    the error is of the order of 8⁻¹⁴ a subject. The doses must be in ascending order.
    """
    panels = np.floor(counts.x * steepest / 1.5)
    _, firsts, sizes = np.unique(panels, return_index=True, return_counts=True)
    crowded = sizes > len(_NODES)
    rows = np.array(counts)
    parts = [rows[:, np.repeat(~crowded, sizes)]]
    for first, size in zip(firsts[crowded], sizes[crowded], strict=True):
        panel = rows[:, first : first + size]
        middle, radius = (panel[0, -1] + panel[0, 0]) / 2, (panel[0, -1] - panel[0, 0]) / 2
        moments = panel[1:] @ chebyshev.chebvander((panel[0] - middle) / radius, len(_NODES) - 1)
        parts.append(np.vstack([middle + radius * _NODES, moments @ _VALUES_TO_COEFFICIENTS]))
    return Counts(*np.hstack(parts))
