"""Patterns in a column that no parameter's draws would have."""

from collections import Counter
from itertools import groupby

import numpy as np

from mcmc_core.base import Array, Indices


def is_counter(numbers: Array) -> bool:
    """Whether these number the draws: they rise down the file, or fill a regular grid equally often."""
    if len(numbers) < 2 or (np.diff(numbers) > 0).mean() >= 0.75:
        return True
    distinct, repeats = np.unique(numbers, return_counts=True)
    return (
        len(distinct) > 2 and _commonest_share(repeats) >= 0.75 and _commonest_share(np.diff(distinct)) > 0.5
    )


def label_count(cells: list[str]) -> int:
    """How many labels the cells share out in blocks or in strict turns, or 0 if they do neither."""
    count = len(set(cells))
    if count < 2 or len(cells) < count * max(count, 4):  # chains are longer than they are many
        return 0
    in_blocks = sum(1 for _ in groupby(cells)) == count
    return count if in_blocks or cells[count:] == cells[:-count] else 0


def equally_often(cells: list[str]) -> bool:
    return len(set(Counter(cells).values())) == 1


def _commonest_share(values: Array | Indices) -> float:
    return float(np.unique(values, return_counts=True)[1].max() / len(values))
