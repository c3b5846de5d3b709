"""What a run was worth, by ArviZ, and whether it found the right answer."""

from typing import NamedTuple

import arviz as az
import numpy as np

from benchmarks.peers.problems import Array, Problem

MOST_ERRORS = 5  # Monte Carlo standard errors; chance passes this once in a million comparisons


class Score(NamedTuple):
    """The smallest bulk and tail ESS. A run with a wrong mean or sd is worth nothing: both are 0."""

    bulk: float
    tail: float


def judged(draws: Array, problem: Problem) -> Score:
    sizes = []
    for values, mean, sd in zip(np.moveaxis(draws, -1, 0), *problem.exact, strict=True):
        for estimate, exact in [(values, mean), ((values - mean) ** 2, sd**2)]:
            if not abs(estimate.mean() - exact) <= MOST_ERRORS * az.mcse(estimate):
                return Score(0, 0)
        sizes.append([az.ess(values, method="bulk"), az.ess(values, method="tail")])
    return Score(*np.min(sizes, axis=0))
