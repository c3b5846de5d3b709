"""A polynomial stand-in for a log density of two parameters, whose cost does not grow with the table."""

import numpy as np
from numpy.polynomial import chebyshev

from mcmc_core.base import Array
from mcmc_core.dose_response.condense import LogDensity
from mcmc_core.inference.modes import Laplace

_REACH = 5.0  # standard deviations from the mode
_TOLERANCE = 1e-6  # in the log density, and so the relative error of the density
_NODES = chebyshev.chebpts1(16)
_VALUES_TO_COEFFICIENTS = np.linalg.inv(chebyshev.chebvander(_NODES, len(_NODES) - 1))
_TO_POWERS = np.array([np.append(chebyshev.cheb2poly(row), [0] * 16)[:16] for row in np.eye(16)]).T
_GRID = np.stack(np.meshgrid(_NODES, _NODES, indexing="ij"), axis=-1).reshape(-1, 2)
_DEGREES = np.indices(_TO_POWERS.shape).max(axis=0)  # of each term, in either coordinate
_POINTS_AT_ONCE = 2048


def interpolated(log_density: LogDensity, peak: Laplace) -> LogDensity:
    """Chebyshev interpolation in a box about the mode, and the function itself outside it.

    If the last coefficients show that the polynomial has not converged, this is the function itself.
    """
    to_box = np.linalg.inv(_REACH * peak.factor)
    values = log_density(peak.mode + _GRID @ (_REACH * peak.factor.T)).reshape(len(_NODES), -1)
    coefficients = _VALUES_TO_COEFFICIENTS @ (values - values.max()) @ _VALUES_TO_COEFFICIENTS.T
    if not np.abs(coefficients[-1]).sum() + np.abs(coefficients[:, -1]).sum() < _TOLERANCE:
        return log_density
    # No Chebyshev polynomial exceeds 1, so dropping terms costs at most the sum of their coefficients.
    errors = np.bincount(_DEGREES.ravel(), np.abs(coefficients).ravel())[::-1].cumsum()
    terms = max(np.count_nonzero(errors > _TOLERANCE / 2), 1)
    to_powers = _TO_POWERS[:terms, :terms]
    coefficients = to_powers @ coefficients[:terms, :terms] @ to_powers.T
    coefficients[0, 0] += values.max()

    def stand_in(points: Array) -> Array:
        t = to_box @ (points.T - peak.mode[:, None])
        outside = np.maximum(*np.abs(t)) > 1
        np.clip(t, -1, 1, out=t)
        starts = range(0, len(points), _POINTS_AT_ONCE)
        result = np.concatenate([_polynomial(coefficients, t[:, i : i + _POINTS_AT_ONCE]) for i in starts])
        if outside.any():
            result[outside] = log_density(points[outside])
        return result

    return stand_in


def _polynomial(coefficients: Array, t: Array) -> Array:
    """numpy's `polyval2d`, with a matrix product in place of most of its loops."""
    powers = np.empty((len(coefficients), *t.shape))
    powers[0] = 1
    for k in range(1, len(powers)):
        np.multiply(t, powers[k - 1], out=powers[k])
    return np.asarray(np.einsum("ij,ij->j", powers[:, 0], coefficients @ powers[:, 1]))
