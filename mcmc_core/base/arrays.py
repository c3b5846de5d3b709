"""Names for the array types, and a way to keep arrays small."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Flags = NDArray[np.bool_]
Indices = NDArray[np.intp]
# A float, or an array with one entry for each distribution of a batch.
Real: TypeAlias = Any


def in_blocks(function: Callable[[Array], Array], size: int) -> Callable[[Array], Array]:
    """The same function, given `size` points at a time, or at least one, to bound its memory."""
    size = max(size, 1)
    return lambda points: np.concatenate(
        [function(points[i : i + size]) for i in range(0, len(points), size)]
    )
