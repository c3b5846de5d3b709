"""The numpy call for each operation that a graph may hold."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from mcmc_core.base import Array
from mcmc_core.numerics.special_functions import special

_STIRLING_FROM = 1e5


def _log_gamma(x: Array) -> Array:
    distinct, where = np.unique(x, return_inverse=True)
    is_finite = (distinct < 1e300) & ((distinct > 0) | (distinct != np.floor(distinct)))
    values = np.full(len(distinct), np.inf)
    values[is_finite] = list(map(math.lgamma, distinct[is_finite].tolist()))
    return values[where].reshape(np.shape(x))


def _log_rising(a: Array, k: Array, log_gamma: Callable[[Array], Array] = _log_gamma) -> Array:
    """log Γ(a + k) − log Γ(a). For a large a the two cancel, so Stirling's series takes over."""
    direct = log_gamma(a + k) - log_gamma(a)
    if not (large := a > _STIRLING_FROM).any():
        return direct
    series = (a - 0.5) * np.log1p(k / a) - k + k * np.log(a + k) - k / (a + k) / (12 * a)
    return np.where(large, series, direct)


def _log_rising_slope(a: Array, k: Array) -> Array:
    direct: Array = special().digamma(a + k) - special().digamma(a)
    if not (large := a > _STIRLING_FROM).any():
        return direct
    return np.where(large, np.log1p(k / a) + k / (a + k) / (2 * a), direct)


def _log_beta(a: Array, b: Array) -> Array:
    return _log_gamma(np.minimum(a, b)) - _log_rising(np.maximum(a, b), np.minimum(a, b))


def _log_sum(a: Array, runs: Array) -> Array:
    parts = a.reshape(len(a), int(runs), -1)
    top = parts.max(axis=1)
    return np.asarray(top + np.log(np.exp(parts - top[:, None]).sum(axis=1)))


KERNELS: dict[str, Callable[..., Any]] = {
    **{"+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide, "^": np.power},
    **{name: getattr(np, name) for name in ("exp", "log", "log1p", "expm1", "sqrt", "square", "abs", "sign")},
    **{name: getattr(np, name) for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh", "floor", "ceil")},
    **{"asin": np.arcsin, "acos": np.arccos, "atan": np.arctan, "min": np.minimum, "max": np.maximum},
    "<": lambda a, b: 1.0 * (a < b),
    "<=": lambda a, b: 1.0 * (a <= b),
    "==": lambda a, b: 1.0 * (a == b),
    "inv_logit": lambda a: 1 / (1 + np.exp(-a)),
    "erf": lambda a: special().erf(a),
    "gamma": lambda a: special().gamma(a),
    "Phi": lambda a: special().ndtr(a),
    # For densities and their derivatives
    "log_abs": lambda a: np.log(np.abs(a)),
    "log_Phi": lambda a: special().log_ndtr(a),
    "log_gamma": lambda a: special().gammaln(a),
    "log_beta": lambda a, b: special().betaln(a, b),
    "digamma": lambda a: special().digamma(a),
    "log_rising": lambda a, k: _log_rising(a, k, special().gammaln),
    "log_rising_slope": _log_rising_slope,
    "log_gamma_below": lambda a, x: np.log(special().gammainc(a, x)),
    "log_gamma_above": lambda a, x: np.log(special().gammaincc(a, x)),
    "log_beta_below": lambda a, b, x: np.log(special().betainc(a, b, x)),
    "log_add_exp": np.logaddexp,
    "floored": np.fmax,  # which also replaces NaN
    "where_used": lambda adjoint, share: np.where(adjoint == 0, 0.0, share),
    "offset": lambda a, b: np.maximum(np.maximum(a, b), -1e300),
    # The second argument is exp(a), capped where the 1 no longer matters. The derivative shares it.
    "softplus": lambda a, capped: np.maximum(np.log(1 + capped), a),
    "require_positive": lambda a: np.where(a > 0, 0.0, -np.inf),
    "gated *": lambda a, b: np.where((a == 0) | (b == 0), 0.0, a * b),
    "gated +": lambda a, b: np.where(np.fmin(a, b) == -np.inf, -np.inf, a + b),
    # Between the elements of a row
    "matmul": np.dot,
    "take": lambda a, index: a.take(index, axis=1),
    "sum_runs": lambda a, starts: np.add.reduceat(a, starts, axis=1),
    "log_sum": _log_sum,
    "join": lambda *parts: np.concatenate(parts, axis=1),
}
# Constants avoid scipy, whose import takes longer than most fits.
ON_CONSTANTS: dict[str, Callable[..., Any]] = {
    **KERNELS,
    "log_gamma": _log_gamma,
    "log_rising": _log_rising,
    "log_beta": _log_beta,
}
