"""Reference posteriors, and seeded random tables of every awkward kind."""

from typing import NamedTuple

import numpy as np
from scipy.special import expit

from mcmc_core.dose_response.published import TABLES


class Reference(NamedTuple):
    """Intercept and slope under N(0, 100²) priors, and ED50's quantiles, by a separate quadrature."""

    mle: tuple
    means: tuple
    sds: tuple
    ed50: tuple


REFERENCE = {
    "bioassay": Reference((0.8466, 7.7488), (1.309, 11.586), (1.099, 5.735), (-0.2760, -0.1117, 0.1040)),
    "beetles": Reference((-60.717, 34.270), (-61.107, 34.490), (5.199, 2.922), (1.7640, 1.7717, 1.7792)),
    "budworm-male": Reference((-2.8186, 1.2589), (-2.9301, 1.3087), (0.5646, 0.2194), (1.833, 2.239, 2.636)),
    "budworm-female": Reference((-2.9935, 0.906), (-3.0918, 0.9363), (0.5668, 0.1713), (2.815, 3.304, 3.863)),
    "migraine": Reference(
        (-1.7665, 0.006266), (-1.7728, 0.006265), (0.1472, 0.001574), (204.2, 282.5, 510.2)
    ),
}
KINDS = ("ordinary", "tiny", "huge", "steep", "flat", "falling", "separated", "one-sided")


def published(name):
    table = TABLES[name]
    return np.array(table.x, dtype=float), np.array(table.n), np.array(table.responses)


def random_table(seed):
    """Doses in any units and far from zero or near it; a kind for each seed in turn."""
    rng = np.random.default_rng(seed)
    kind = KINDS[seed % len(KINDS)]
    levels = rng.integers(2, 4) if kind == "tiny" else rng.integers(3, 11)
    z = np.sort(rng.uniform(-1.7, 1.7, levels))
    most = {"tiny": 3, "huge": 10**6, "separated": 10 ** rng.integers(1, 6)}.get(kind, 60)
    n = rng.integers(max(1, most // 10), most + 1, levels)
    slope = {"steep": rng.uniform(6, 25), "flat": 0, "falling": -rng.uniform(1, 5)}.get(
        kind, rng.uniform(0.5, 4)
    )
    middle = rng.uniform(z[0], z[-1])
    p = expit(slope * (z - middle) + rng.normal() * (kind == "flat"))
    if kind == "separated":
        p = (z > middle) == rng.integers(2)
    if kind == "one-sided":
        p = np.full(levels, rng.choice([0, 0.01, 1]))
    return (z + rng.choice([0, 2, 30])) * 10.0 ** rng.integers(-3, 4), n, rng.binomial(n, p)


def random_background_table(seed, most=40):
    """Controls first, at least one of whom responds, and then doses on a log scale."""
    rng = np.random.default_rng(seed)
    z = np.sort(rng.uniform(-1.7, 1.7, rng.integers(2, 8)))
    n = rng.integers(max(2, most // 8), most + 1, len(z) + 1)
    c, slope = rng.uniform(0.02, 0.7), rng.choice([0, 1, 2, 4, 15, -2])
    p = c + (1 - c) * expit(slope * (z - rng.normal()) - rng.choice([0, 0, 4]))
    responses = rng.binomial(n, np.append(c, p))
    responses[0] = max(responses[0], 1)
    return np.append(0, np.exp(2 * z + rng.normal())), n, responses


# Finney (1971), Jeske et al. (2009) and Inderjit et al. (2002), as in the R package drcData.
ROTENONE = np.array([[10.2, 7.7, 5.1, 3.8, 2.6], [50, 49, 46, 48, 50], [44, 42, 24, 16, 6]])
SELENATE = np.array([[100, 200, 300, 400, 500], [146, 116, 159, 150, 140], [40, 31, 85, 102, 112]])
RYEGRASS = (
    np.repeat([0, 0.94, 1.88, 3.75, 7.5, 15, 30], [6, 3, 3, 3, 3, 3, 3]),
    np.ravel(
        [
            [7.58, 8.0, 8.329, 7.25, 7.375, 7.963, 8.356, 6.914, 7.75, 6.871, 6.45, 5.922],
            [1.925, 2.886, 4.233, 1.188, 0.857, 1.057, 0.688, 0.525, 0.825, 0.25, 0.22, 0.44],
        ]
    ),
)
