"""Which curve a table gets, its prior, and the way between the user's units and the sampler's."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mcmc_core.base import Array, Flags
from mcmc_core.models.logistic import NAMES, Counts, expit

DEFAULT_PRIOR_SD = 10.0


@dataclass(frozen=True, eq=False)
class Model:
    """x is the dose or its log, and z is x standardised over the treated subjects.

    The sampler's points are the log odds at z = 0, their slope in z, and the logit of any background
    rate. Raw points are the intercept and slope in x, and the rate itself.
    """

    table: Counts
    log_dose: bool
    prior_sd: float | None
    widening: float = 1.0  # multiplies every standard deviation of the prior

    @cached_property
    def is_treated(self) -> Flags:
        return self.table.x > 0 if self.log_dose else np.ones(len(self.table.x), dtype=bool)

    @cached_property
    def treated(self) -> Counts:
        dose, n, responses = (column[self.is_treated] for column in self.table)
        return Counts(self.x_of(dose), n, responses)

    @property
    def controls(self) -> tuple[float, float]:
        """The subjects at dose 0 of a log-dose fit, and how many of them responded."""
        return (0.0, 0.0) if self.is_treated[0] else (self.table.n[0], self.table.responses[0])

    @property
    def has_background(self) -> bool:
        return bool(self.controls[1] > 0)

    @cached_property
    def falls_from_background(self) -> bool:
        """Whether controls respond clearly more than the higher doses, as when the outcome is survival.

        The usual background is a floor, and cannot fit that. Then it is the non-responders who have one.
        """
        if not self.has_background:
            return False
        x, n, responses = self.treated
        controls, control_responses = self.controls
        high = x >= self.centre
        high_n, high_responses = n[high].sum(), responses[high].sum()
        rate = (control_responses + high_responses) / (controls + high_n)
        noise = np.sqrt(rate * (1 - rate) * (1 / controls + 1 / high_n))
        return bool(control_responses / controls - high_responses / high_n > 2.5 * noise)

    @property
    def names(self) -> tuple[str, ...]:
        return (*NAMES, "background") if self.has_background else NAMES

    @cached_property
    def centre(self) -> float:
        return float(self.treated.x @ self.treated.n / self.treated.n.sum())

    @cached_property
    def spread(self) -> float:
        return float(np.sqrt((self.treated.x - self.centre) ** 2 @ self.treated.n / self.treated.n.sum()))

    @property
    def standardised(self) -> Counts:
        return self.treated._replace(x=(self.treated.x - self.centre) / self.spread)

    @property
    def _to_raw(self) -> Array:
        return np.array([[1, -self.centre / self.spread], [0, 1 / self.spread]])

    @property
    def _from_raw(self) -> Array:
        return np.array([[1, self.centre], [0, self.spread]])

    @property
    def prior_root(self) -> Array:
        """The matrix that makes the sampler's first two coordinates standard normal under the prior."""
        root = np.eye(2) / DEFAULT_PRIOR_SD if self.prior_sd is None else self._to_raw / self.prior_sd
        return root / self.widening

    @property
    def raw_prior_root(self) -> Array:
        return self.prior_root @ self._from_raw

    def raw(self, points: Array) -> Array:
        raw = np.empty(points.shape)
        np.divide(points[..., 1], self.spread, out=raw[..., 1])
        np.subtract(points[..., 0], self.centre * raw[..., 1], out=raw[..., 0])
        raw[..., 2:] = expit(points[..., 2:])
        return raw

    def prior_draws(self, rng: np.random.Generator, n: int) -> Array:
        points = np.linalg.solve(self.prior_root, rng.standard_normal((2, n))).T.astype(float)
        return self.raw(np.column_stack([points, rng.logistic(size=n)]) if self.has_background else points)

    def x_of(self, dose: Array) -> Array:
        return np.log(dose) if self.log_dose else dose

    def dose_of(self, x: Array) -> Array:
        with np.errstate(over="ignore"):  # a flat curve puts ED50 at infinity
            return np.exp(x) if self.log_dose else x

    def probability(self, raw: Array, dose: Array) -> Array:
        """The chance of a response, `(dose, point)`."""
        control = (dose == 0) & self.log_dose
        curve = expit(raw[:, 0] + np.outer(self.x_of(np.where(control, 1, dose)), raw[:, 1]))
        curve[control] = self.falls_from_background
        if not self.has_background:
            return curve
        c = raw[:, 2]
        return c * curve if self.falls_from_background else c + (1 - c) * curve


def effective_x(raw: Array, share: float) -> Array:
    """For each raw point, the x at which the logistic curve reaches `share`."""
    return np.asarray((np.log(share / (1 - share)) - raw[:, 0]) / raw[:, 1])
