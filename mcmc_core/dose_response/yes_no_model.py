"""The model of a yes/no response: its curve, scatter and prior, and the sampler's coordinates."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from mcmc_core.base import Array, Flags
from mcmc_core.dose_response import scatters
from mcmc_core.dose_response.curves import LINKS, YesNoCurve, log_cauchy, logit, probabilities
from mcmc_core.dose_response.defaults import has_batches, repeats_batches
from mcmc_core.dose_response.logistic import NAMES, Counts, expit
from mcmc_core.dose_response.posterior import CurvePosterior, per_dose
from mcmc_core.numerics.special_functions import log_gamma

Background = Literal["none", "floor", "ceiling"]


@dataclass(frozen=True, eq=False)
class YesNoModel:
    """x is the dose or its log, and z is x standardised over the treated subjects.

    Raw points hold `all_names`: the intercept and slope in x, any background rate, and any rho. The logistic
    fast path samples the log odds at z = 0, their slope in z, and the logit of the background rate.
    """

    table: Counts
    log_dose: bool
    prior_sd: float | None
    widening: float = 1.0  # multiplies every standard deviation of the prior
    link: str = "logistic"
    overdispersed: bool = False
    given_rows: Counts | None = None  # before those at one dose were added up to make `table`
    given_background: Background | None = None  # groups that are fitted together must agree on it
    always_background: bool = False  # even if no control responded

    slope_name = "slope"

    @property
    def rows(self) -> Counts:
        return self.table if self.given_rows is None else self.given_rows

    @property
    def doses(self) -> Array:
        return self.table.x

    @property
    def x_range(self) -> Array:
        return self.treated.x[[0, -1]]

    @cached_property
    def has_batches(self) -> bool:
        return has_batches(self.rows)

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
        return self.background != "none"

    @property
    def falls_from_background(self) -> bool:
        return self.background == "ceiling"

    @cached_property
    def background(self) -> Background:
        """A floor for a curve that rises, or a ceiling for one that falls, as survival does.

        The controls are compared with the higher doses. The nearer the controls are to 0, the clearer a
        fall must be, and the nearer to 1, the clearer a rise. So either outcome may be the one counted.
        """
        if self.given_background:
            return self.given_background
        if not self.controls[1]:
            return "floor" if self.always_background and self.controls[0] else "none"
        x, n, responses = self.treated
        controls, control_responses = self.controls
        high = x >= self.centre
        high_n, high_responses = n[high].sum(), responses[high].sum()
        rate = (control_responses + high_responses) / (controls + high_n)
        noise = np.sqrt(rate * (1 - rate) * (1 / controls + 1 / high_n))
        at_control = control_responses / controls
        fall = at_control - high_responses / high_n
        return "ceiling" if fall >= 2.5 * (1 - 2 * at_control) * noise else "floor"

    @property
    def all_names(self) -> tuple[str, ...]:
        return (*NAMES, *["background"] * self.has_background, *["rho"] * self.overdispersed)

    @property
    def fixed(self) -> dict[str, float]:
        return {}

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
    def default_prior_sd(self) -> float:
        return LINKS[self.link].prior_sd

    @property
    def cauchy_scale(self) -> float:
        """Of a Cauchy density that multiplies the default prior of the slope in z. Infinite if there is none.

        A background rate can explain the responses at low doses, so the data seldom rule out a sudden step.
        A prior that is flat in the slope then favours steps, and ED50 comes out too high and too sure.
        The logistic's scale, 2.5, is that of Gelman, Jakulin, Pittau and Su (2008).
        """
        is_used = self.has_background and self.prior_sd is None
        return self.widening * self.default_prior_sd / 4 if is_used else np.inf

    @property
    def logit_rho_prior(self) -> tuple[float, float]:
        """The mean and sd. Repeated batches show rho themselves, so its prior is wide.

        With one batch a dose, only the misses of the curve show it, and those are few. The prior then holds
        it from 0.002 to 0.18 with probability 0.95.
        """
        return (-3.5, 3.0) if repeats_batches(self.rows) else (-4.0, 1.25)

    @property
    def prior_whitening(self) -> Array:
        """The matrix that makes the sampler's first two coordinates standard normal under the prior."""
        root = np.eye(2) / self.default_prior_sd if self.prior_sd is None else self._to_raw / self.prior_sd
        return root / self.widening

    @property
    def raw_prior_whitening(self) -> Array:
        return self.prior_whitening @ self._from_raw

    def raw(self, points: Array) -> Array:
        raw = np.empty(points.shape)
        np.divide(points[..., 1], self.spread, out=raw[..., 1])
        np.subtract(points[..., 0], self.centre * raw[..., 1], out=raw[..., 0])
        raw[..., 2:] = expit(points[..., 2:])
        return raw

    @cached_property
    def gamma_terms(self) -> scatters.GammaTerms:
        return scatters.gamma_terms(self.rows)

    def posterior(self, control_weight: float = 1.0) -> CurvePosterior:
        scatter: scatters.BinomialScatter | scatters.BetaBinomialScatter
        if self.overdispersed:
            dose, of_a, of_b, count, weights = self.gamma_terms
            mean, sd = self.logit_rho_prior
            scatter = scatters.BetaBinomialScatter(
                *map(per_dose, (of_a, of_b, count, mean, self.widening * sd))
            )
        else:
            dose, weights = self.doses, np.ones(len(self.doses))
            scatter = scatters.BinomialScatter(per_dose(self.table.n), per_dose(self.table.responses))
        is_control = (dose == 0) & self.log_dose
        default = self.prior_sd is None
        sds = self.default_prior_sd / np.array([1, self.spread]) if default else np.full(2, self.prior_sd)
        curve = YesNoCurve(
            link=self.link,
            has_background=self.has_background,
            falls=self.falls_from_background,
            x=per_dose(self.x_of(np.where(is_control, 1, dose)) - self.centre),
            is_control=per_dose(is_control),
            prior_sds=per_dose(self.widening * sds),
            prior_x=per_dose(0.0 if default else -self.centre),
            cauchy_scale=per_dose(self.cauchy_scale / self.spread),
        )
        return CurvePosterior(curve, scatter, per_dose(weights * np.where(is_control, control_weight, 1.0)))

    def guesses(self) -> tuple[Array, Array]:
        """Points from which to seek the mode of `posterior`, and a rough scale for each coordinate."""
        controls, responded = self.controls
        rest = [float(logit(np.array((responded + 1) / (controls + 2))))] * self.has_background
        rest += [self.logit_rho_prior[0]] * self.overdispersed
        curves = [(0.0, 0.0)] + [(-b * z, b / self.spread) for b in (1, -1, 4, -4) for z in (-1, 0, 1)]
        return np.array([[*curve, *rest] for curve in curves]), np.array(
            [1, 1 / self.spread] + [1] * len(rest)
        )

    def from_sampler(self, points: Array) -> Array:
        """Raw points from those of `posterior`."""
        return np.column_stack(
            [points[:, 0] - self.centre * points[:, 1], points[:, 1], expit(points[:, 2:])]
        )

    def prior_draws(self, rng: np.random.Generator, n: int) -> Array:
        """Of the curve alone."""
        points = np.linalg.solve(self.prior_whitening, rng.standard_normal((2, 40 * n))).T.astype(float)
        kept = points[rng.random(40 * n) < np.exp(log_cauchy(points[:, 1] / self.cauchy_scale))][:n]
        return self.raw(
            np.column_stack([kept, logit(rng.beta(0.5, 0.5, n))]) if self.has_background else kept
        )

    def x_of(self, dose: Array) -> Array:
        return np.log(dose) if self.log_dose else dose

    def dose_of(self, x: Array) -> Array:
        with np.errstate(over="ignore"):  # a flat curve puts ED50 at infinity
            return np.exp(x) if self.log_dose else x

    def probability(self, raw: Array, dose: Array) -> Array:
        """The chance of a response, `(dose, point)`."""
        return self._probabilities(raw, dose)[0]

    mean = probability

    def _probabilities(self, raw: Array, dose: Array) -> tuple[Array, Array]:
        control = (dose == 0) & self.log_dose
        eta = raw[:, 0] + np.outer(self.x_of(np.where(control, 1, dose)), raw[:, 1])
        background = raw[:, 2] if self.has_background else None
        return probabilities(self.link, eta, control[:, None], background, self.falls_from_background)

    def effective_x(self, raw: Array, share: float | Array) -> Array:
        """For each raw point, the x at which the curve reaches `share`, leaving aside any background."""
        return np.asarray((LINKS[self.link].inverse(np.asarray(share)) - raw[:, 0]) / raw[:, 1])

    def crossing_x(self, raw: Array, value: float) -> Array:
        c = raw[:, 2] if self.has_background else np.zeros(1)
        share = value / c if self.falls_from_background else (value - c) / (1 - c)
        return self.effective_x(raw, np.clip(share, 0, 1))

    @cached_property
    def observations(self) -> tuple[Array, Array]:
        """What leave-one-out leaves out, and how many times each occurs: batches, or else single subjects."""
        if self.has_batches:
            batches, times = np.unique(np.column_stack(self.rows), axis=0, return_counts=True)
            return batches, times.astype(float)
        dose, n, responses = self.table
        subjects = np.column_stack([np.tile(dose, 2), np.ones(2 * len(dose)), np.repeat([1, 0], len(dose))])
        counts = np.append(responses, n - responses)
        return subjects[counts > 0], counts[counts > 0]

    def log_likelihood(self, raw: Array, observations: Array) -> Array:
        """`(observation, point)`."""
        n, y = observations.T[1:, :, None]
        p, q = self._probabilities(raw, observations[:, 0])
        ways = log_gamma(n + 1) - log_gamma(y + 1) - log_gamma(n - y + 1)
        if self.overdispersed:
            return ways + scatters.beta_binomial(n, y, p, q, raw[:, -1])
        return ways + scatters.binomial(n, y, p, q)
