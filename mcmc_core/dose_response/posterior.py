"""A curve and a scatter make a posterior, for one group or for several that share parameters."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, TypeVar

import numpy as np

from mcmc_core.base import Array
from mcmc_core.dose_response.curves import HillCurve, YesNoCurve
from mcmc_core.dose_response.scatters import BetaBinomialScatter, BinomialScatter, NormalScatter

Part = TypeVar("Part", bound=Any)


@dataclass(frozen=True, eq=False)
class CurvePosterior:
    curve: YesNoCurve | HillCurve
    scatter: BinomialScatter | BetaBinomialScatter | NormalScatter
    weights: Array  # how often each dose's likelihood counts, `(dose, group, 1)`
    prior_weights: tuple[float, ...] = ()  # the same for each parameter's prior; by default, once

    @property
    def names(self) -> tuple[str, ...]:
        return (*self.curve.names, *self.scatter.names)

    def by_group(self, theta: Array) -> Array:
        """`(parameter, group, point)` -> each group's share of the log density, `(group, point)`."""
        split = len(self.curve.names)
        mean, curve_priors = self.curve.evaluate(theta[:split])
        log_likelihoods, scatter_priors = self.scatter.evaluate(theta[split:], *mean)
        total: Array = (self.weights * log_likelihoods).sum(axis=0)
        for i, log_prior in enumerate(curve_priors + scatter_priors):
            total += self.prior_weights[i] * log_prior if self.prior_weights else log_prior
        return np.fmax(total, -np.inf)  # NaN, from an overflow far out in the tails, becomes −∞

    def log_density(self, points: Array) -> Array:
        """For a single group: `(point, parameter)` -> `(point,)`."""
        with np.errstate(all="ignore"):
            return np.asarray(self.by_group(points.T.copy()[:, None])[0])


def per_dose(values: Any) -> Any:
    """One group's values, one a dose or one a parameter, in the layout of `curves`."""
    return np.asarray(values)[..., None, None]


def joined(posteriors: Sequence[CurvePosterior], shared: Collection[str]) -> CurvePosterior:
    """All groups in one posterior. Each carries an equal part of a shared parameter's prior."""
    first = posteriors[0]
    return CurvePosterior(
        _stacked([posterior.curve for posterior in posteriors]),
        _stacked([posterior.scatter for posterior in posteriors]),
        _side_by_side([posterior.weights for posterior in posteriors], "constant"),
        tuple(1 / len(posteriors) if name in shared else 1.0 for name in first.names),
    )


def _stacked(parts: Sequence[Part]) -> Part:
    columns = {field.name: [getattr(part, field.name) for part in parts] for field in fields(parts[0])}
    arrays = {
        name: _side_by_side(each, "edge") for name, each in columns.items() if isinstance(each[0], np.ndarray)
    }
    stacked: Part = replace(parts[0], **arrays)
    return stacked


def _side_by_side(arrays: Sequence[Array], padding: Any) -> Array:
    """Joined along the axis of groups. A group with fewer doses repeats its last, with a weight of 0."""
    longest = max(map(len, arrays))
    padded = [np.pad(a, [(0, longest - len(a))] + [(0, 0)] * (a.ndim - 1), padding) for a in arrays]
    return np.concatenate(padded, axis=-2)
