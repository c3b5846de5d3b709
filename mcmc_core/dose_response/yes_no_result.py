"""A fitted curve for yes/no outcomes."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mcmc_core.base import Array, InputError, Notice
from mcmc_core.diagnostics.intervals import Band, Interval
from mcmc_core.dose_response.checks import SIGNIFICANT, replicate_heterogeneity
from mcmc_core.dose_response.curves import CURVES
from mcmc_core.dose_response.defaults import Default
from mcmc_core.dose_response.prediction import Predicted, predict
from mcmc_core.dose_response.result import ENOUGH_DRAWS, CurveFit
from mcmc_core.dose_response.warnings import yes_no_warnings
from mcmc_core.dose_response.yes_no_model import YesNoModel

_SIMULATED_TABLES = 2000


@dataclass(frozen=True, eq=False, kw_only=True)
class Fit(CurveFit[YesNoModel]):
    """Made by `fit`. `trace` holds the draws of `intercept`, `slope`, and any `background` and `rho`."""

    chosen: tuple[Default, ...] = ()  # what `fit` chose for the options that were not given
    _strays: bool = False  # whether its counts were too far from the binomial curve, which was tried first

    @property
    def n(self) -> Array:
        """The subjects at each of `dose`."""
        return self._model.table.n

    @property
    def responses(self) -> Array:
        return self._model.table.responses

    @property
    def subjects(self) -> int:
        return int(self.n.sum())

    @property
    def prior_sd(self) -> float | None:
        return self._model.prior_sd

    @property
    def overdispersed(self) -> bool:
        return self._model.overdispersed

    @property
    def has_background(self) -> bool:
        return self._model.has_background

    def probability(self, dose: ArrayLike) -> Band:
        """The chance of a response at a dose, or at each of several."""
        return self.mean_response(dose)

    def _effective_x(self, effect: float) -> Array:
        return super()._effective_x(1 - effect if self.falls else effect)

    def dose_at(self, value: float) -> Interval:
        """The dose at which the chance of a response is `value`, any background rate included."""
        found = super().dose_at(value)
        if not 0 < value < 1:
            raise InputError("A yes/no curve crosses only probabilities between 0 and 1, such as 0.5.")
        return found

    @property
    def predicted(self) -> Predicted:
        """Predicted against observed counts."""
        return self._prediction[0]

    @property
    def fit_p_value(self) -> float:
        """The share of tables simulated from the fit whose deviance is at least that of the data."""
        return self._prediction[1]

    @cached_property
    def _suggests_overdispersion(self) -> bool:
        """Whether batches scatter more than a binomial allows, about each other or about the curve."""
        if self.groups:
            return any(group._suggests_overdispersion for group in self.groups.values())
        if self.overdispersed or not self._model.has_batches:
            return False
        return self.fit_p_value < SIGNIFICANT or replicate_heterogeneity(self._model) is not None

    @cached_property
    def _prediction(self) -> tuple[Predicted, float]:
        return predict(self._model, self._thinned(_SIMULATED_TABLES), self._rng(2))

    def _own_warnings(self) -> Iterator[Notice]:
        return yes_no_warnings(
            self._model, self._thinned(ENOUGH_DRAWS), self.summary, self.fit_p_value, self._strays
        )

    def _observed_and_sd(self, fitted: Array) -> tuple[Array, Array]:
        _, n, responses = self._model.rows
        rho = np.median(self._points[:, -1]) if self.overdispersed else 0.0
        return responses / n, np.sqrt(np.maximum(fitted * (1 - fitted), 1e-300) * (1 + (n - 1) * rho) / n)

    def _alternatives(self) -> list[dict[str, Any]]:
        scatters = (False, True) if self.overdispersed or self._suggests_overdispersion else (False,)
        return [{"curve": curve, "overdispersed": scatter} for scatter in scatters for curve in CURVES]
