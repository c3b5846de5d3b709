"""Autocorrelation, and the number of independent draws that correlated ones are worth."""

import math

import numpy as np

from mcmc_core.base import Array

_LONG_CHAIN = 2000


def autocorrelation(draws: Array, max_lag: int) -> Array:
    """Correlation within chains at lags 0 to `max_lag`, pooled over chains. NaN at lags out of reach."""
    chains = np.atleast_2d(np.ascontiguousarray(draws))
    result = np.full(max_lag + 1, np.nan)
    if np.isfinite(chains).all() and (chains != chains[:, :1]).any():
        centred = chains - chains.mean(axis=1, keepdims=True)
        covariance = _autocovariance(centred / np.abs(centred).max(), min(max_lag + 1, chains.shape[1]))
        result[: len(covariance)] = covariance / covariance[0]
    return result


def effective_size(chains: Array) -> float:
    """N / τ for chains as given. Chains that disagree count as correlated at every lag."""
    length = chains.shape[1]
    means = chains.mean(axis=1, keepdims=True)
    centred, between = chains - means, means.var(ddof=1)
    usable = 2 * max((length - 1) // 2, 1)
    # A long chain nearly always forgets early, and asking for few lags halves the transform.
    for lags in (2 * (length // 32), usable) if length > _LONG_CHAIN else (usable,):
        covariance = _autocovariance(centred, lags)
        within = covariance[0] * length / (length - 1)
        rho = 1 - (within - covariance) / (covariance[0] + between)
        rho[0] = 1
        if (rho[::2] + rho[1::2]).min() <= 0:
            break
    # The floor on τ keeps the estimate for antithetic chains positive, and at most N·log₁₀N.
    return chains.size / max(correlation_time(rho), 1 / math.log10(chains.size))


def correlation_time(rho: Array) -> float:
    """τ = 1 + 2Σρ, cut off by Geyer's (1992) rule: true sums of pairs of lags are positive and fall."""
    pairs = rho[::2] + rho[1::2]
    noise = pairs <= 0
    noise[-1] = True
    end = int(noise.argmax())
    last_even = rho[2 * end] if pairs[end] >= 0 else max(rho[2 * end], 0)
    return float(2 * np.minimum.accumulate(pairs[:end]).sum() - 1 + last_even)


def _autocovariance(centred: Array, lags: int) -> Array:
    """The mean over chains, at lags below `lags`. Padding by `lags` stops the transform wrapping round."""
    size = _fast_length(centred.shape[1] + lags)
    spectrum = np.fft.rfft(centred, size).view(np.float64)
    squares = np.einsum("cf,cf->f", spectrum, spectrum)
    return np.fft.irfft(squares[::2] + squares[1::2], size)[:lags] / centred.size


def _fast_length(least: int) -> int:
    """A length of at least `least` with only small prime factors."""
    return min(odd << ((least - 1) // odd).bit_length() for odd in (1, 3, 5, 9, 15, 25, 27, 45))
