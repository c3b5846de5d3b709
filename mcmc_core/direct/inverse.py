"""The inverse transform, X = F⁻¹(U)."""

import numpy as np

from mcmc_core.base import Array, Distribution


def inverse_transform(distribution: Distribution, rng: np.random.Generator, n: int) -> tuple[Array, Array]:
    u = rng.random(n)
    x = distribution.ppf(u)  # F⁻¹(u): the smallest x with F(x) ≥ u
    return u, x
