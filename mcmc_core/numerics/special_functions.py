"""scipy's special functions, imported on first use: the import takes longer than a whole logistic fit."""

from typing import Any

import numpy as np

from mcmc_core.base import Array

LOG_ROOT_2PI = 0.5 * float(np.log(2 * np.pi))


def special() -> Any:
    import scipy.special

    return scipy.special


def normal_cdf(x: Array) -> Array:
    return np.asarray(special().ndtr(x))


def normal_quantile(p: Array) -> Array:
    return np.asarray(special().ndtri(p))


def log_gamma(x: Array) -> Array:
    return np.asarray(special().gammaln(x))


def chi_square_tail(statistic: float, df: float) -> float:
    return float(special().chdtrc(df, statistic))


def f_tail(statistic: float, numerator_df: float, denominator_df: float) -> float:
    """With one degree of freedom in the numerator, this is the two-sided tail of t = √statistic."""
    return float(special().fdtrc(numerator_df, denominator_df, statistic))
