"""A proposal for the independence sampler, and the trial that tells whether it is good enough."""

from dataclasses import dataclass

import numpy as np

from mcmc_core.base import Array, Target
from mcmc_core.samplers import StudentSource

_TRIAL_DRAWS = 1000
_GOOD, _HOPELESS, _EXCELLENT = 0.4, 0.03, 0.8  # relative ESS of the importance weights
_LARGEST_WEIGHT = 15  # times the mean: beyond it, the proposal is too thin somewhere
_MOST_FITTED = 12  # coordinates whose mean and covariance a trial can estimate


@dataclass(frozen=True, eq=False)
class TwoPartSource:
    """A heavy-tailed t for the first coordinates, and a nearly normal one for the many group effects.

    One t for all would put most proposals at the wrong distance from the centre.
    """

    first: StudentSource
    dim: int

    @property
    def _rest(self) -> tuple[int, float]:
        count = self.dim - len(self.first.centre)
        return count, 10.0 + 6 * count

    def draw(self, rng: np.random.Generator, n: int) -> Array:
        count, df = self._rest
        rest = rng.standard_normal((n, count)) * np.sqrt(df / rng.chisquare(df, (n, 1))) if count else None
        return self.first.draw(rng, n) if rest is None else np.hstack([self.first.draw(rng, n), rest])

    def log_density(self, points: Array) -> Array:
        (count, df), split = self._rest, len(self.first.centre)
        squared = np.einsum("ij,ij->i", points[:, split:], points[:, split:])
        return np.asarray(
            self.first.log_density(points[:, :split]) - (df + count) / 2 * np.log1p(squared / df)
        )


def fitted_proposal(target: Target, single: int, rng: np.random.Generator) -> TwoPartSource | None:
    """For a target near a standard normal, whose first `single` coordinates are not group effects.

    Importance sampling moves the proposal onto the target. None if it never fits well.
    """
    fitted = min(single or target.dim, _MOST_FITTED)
    source = TwoPartSource(StudentSource(np.zeros(fitted), np.eye(fitted), df=5 + fitted), target.dim)
    for trial in range(4):
        points = source.draw(rng, _TRIAL_DRAWS)
        log_weights = target.log_density(points) - source.log_density(points)
        weights = np.exp(log_weights - log_weights.max())
        weights /= weights.sum()
        relative_ess = 1 / (_TRIAL_DRAWS * weights @ weights)
        is_even = weights.max() * _TRIAL_DRAWS < _LARGEST_WEIGHT
        if is_even and relative_ess > (_GOOD if trial else _EXCELLENT):
            return source
        if not relative_ess > _HOPELESS:
            return None
        centre = weights @ points[:, :fitted]
        deviations = points[:, :fitted] - centre
        covariance = (weights * deviations.T) @ deviations + 0.02 * np.eye(fitted)
        shape = np.asarray(np.linalg.cholesky(covariance), dtype=float)
        source = TwoPartSource(StudentSource(centre, shape, df=4 + fitted / 2), target.dim)
    return None
