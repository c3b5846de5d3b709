"""Two groups whose members are unlabelled. With a label for each value, every conditional is simple.

A chain's position is the two groups' means, and then each value's label, 0 or 1.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mcmc_core.base import Array, Target
from mcmc_core.numerics.mixture import NormalMixture
from mcmc_core.numerics.special_functions import LOG_ROOT_2PI, normal_cdf
from mcmc_core.samplers import Gibbs

MOST_VALUES = 14  # each one doubles the labellings that the exact answer adds up


@dataclass(frozen=True, eq=False)
class TwoGroups:
    """Each of `y` is normal round its group's mean, and is as likely beforehand to be in either group."""

    y: Array
    sd: float
    prior_mean: float
    prior_sd: float

    def chance_of_second(self, means: Array) -> Array:
        """Of each value, given the means: the second bell's share of the two bells' heights there."""
        log_heights = -(((self.y - means[:, :, None]) / self.sd) ** 2) / 2
        return np.asarray(np.exp(log_heights[:, 1] - np.logaddexp(log_heights[:, 0], log_heights[:, 1])))

    def means_given(self, labels: Array) -> tuple[Array, Array]:
        """The centre and sd of each mean's normal conditional."""
        members = np.stack([1 - labels, labels], axis=1)
        precision = 1 / self.prior_sd**2 + members.sum(axis=2) / self.sd**2
        centre = (self.prior_mean / self.prior_sd**2 + members @ self.y / self.sd**2) / precision
        return centre, precision**-0.5

    def draw_labels(self, rng: np.random.Generator, position: Array) -> Array:
        means = position[:, :2]
        labels = rng.random((len(position), len(self.y))) < self.chance_of_second(means)
        return np.concatenate([means, labels], axis=1)

    def draw_means(self, rng: np.random.Generator, position: Array) -> Array:
        labels = position[:, 2:]
        centre, sd = self.means_given(labels)
        means = centre + sd * rng.standard_normal(centre.shape)
        return np.concatenate([means, labels], axis=1)

    def log_density(self, position: Array) -> Array:
        means, labels = position[:, :2], position[:, 2:]
        misfit = (self.y - np.where(labels, means[:, 1:], means[:, :1])) / self.sd
        return np.asarray(
            -(misfit**2).sum(1) / 2 - (((means - self.prior_mean) / self.prior_sd) ** 2).sum(1) / 2
        )

    def kernel(self) -> Gibbs:
        names = ["mean_A", "mean_B", *(f"in_B_{i + 1}" for i in range(len(self.y)))]
        return Gibbs(Target(self.log_density, names=names), blocks=[self.draw_labels, self.draw_means])

    @cached_property
    def exact(self) -> "Enumerated":
        labels = (np.arange(2 ** len(self.y))[:, None] >> np.arange(len(self.y)) & 1).astype(float)
        centre, sd = self.means_given(labels)
        # A normal integral is its peak's height times its width.
        log_weights = self.log_density(np.hstack([centre, labels])) + np.log(sd).sum(axis=1)
        weights = np.exp(log_weights - log_weights.max())
        return Enumerated(labels, weights / weights.sum(), centre, sd)


@dataclass(frozen=True, eq=False)
class Enumerated:
    """Every labelling, with its posterior chance and the normal posterior of the two means under it."""

    labels: Array
    weights: Array
    centre: Array
    sd: Array

    @property
    def either_mean(self) -> NormalMixture:
        """The two means share it, since nothing tells the groups' names apart."""
        likely = self.weights > 1e-9
        return NormalMixture(self.weights[likely], self.centre[likely, 0], self.sd[likely, 0])

    @property
    def chances_of_higher(self) -> Array:
        """Each value's chance of being in the group with the higher mean."""
        second_is_higher = normal_cdf(self._gap / self._gap_sd)[:, None]
        return np.asarray(self.weights @ np.where(self.labels, second_is_higher, 1 - second_is_higher))

    @property
    def sorted_means(self) -> Array:
        """The expectations of the lower mean and the higher, from that of a folded normal."""
        z = self._gap / self._gap_sd
        apart = self._gap * (2 * normal_cdf(z) - 1) + 2 * self._gap_sd * np.exp(-(z**2) / 2 - LOG_ROOT_2PI)
        return np.asarray(
            self.weights @ self.centre.mean(axis=1) + self.weights @ apart * np.array([-0.5, 0.5])
        )

    @property
    def _gap(self) -> Array:
        return self.centre[:, 1] - self.centre[:, 0]

    @property
    def _gap_sd(self) -> Array:
        return np.asarray(np.hypot(*self.sd.T))


def sort_groups(draws: Array) -> Array:
    """Each draw, with its groups renamed so that the second has the higher mean."""
    swapped = (draws[..., 0] > draws[..., 1])[..., None]
    return np.concatenate(
        [np.sort(draws[..., :2]), np.where(swapped, 1 - draws[..., 2:], draws[..., 2:])], -1
    )
