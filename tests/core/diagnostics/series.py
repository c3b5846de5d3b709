"""Series whose autocorrelation is known exactly."""

import numpy as np
from scipy.signal import lfilter


def ar1(coefficient, shape, seed=0):
    """Stationary AR(1) chains of unit variance: the autocorrelation at lag k is coefficient ** k."""
    noise = np.random.default_rng(seed).standard_normal(shape)
    noise[..., 1:] *= np.sqrt(1 - coefficient**2)
    return lfilter([1], [1, -coefficient], noise)
