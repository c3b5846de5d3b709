"""scipy's special functions, imported on first use: the import takes longer than a whole logistic fit."""

from typing import Any

import numpy as np

from mcmc_core.base import Array


def normal_cdf(x: Array) -> Array:
    return np.asarray(_special().ndtr(x))


def normal_quantile(p: Array) -> Array:
    return np.asarray(_special().ndtri(p))


def log_gamma(x: Array) -> Array:
    return np.asarray(_special().gammaln(x))


def chi_square_tail(statistic: float, df: float) -> float:
    return float(_special().chdtrc(df, statistic))


def f_tail(statistic: float, numerator_df: float, denominator_df: float) -> float:
    """With one degree of freedom in the numerator, this is the two-sided tail of t = √statistic."""
    return float(_special().fdtrc(numerator_df, denominator_df, statistic))


def _special() -> Any:
    import scipy.special

    return scipy.special
