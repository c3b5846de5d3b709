"""A typed function of one variable, averaged under a distribution that is not itself a formula."""

import math
from collections.abc import Callable

import numpy as np

from mcmc_core.base import Array, Distribution, InputError
from mcmc_core.direct.proposal import FAR_LEVELS
from mcmc_core.formulas import variables
from mcmc_core.formulas.crossings import jumps
from mcmc_core.integrals.space import SignedFormula, Space
from mcmc_core.numerics.quadrature import NoMassError, tabulate
from mcmc_core.numerics.summation import summed

LogDensity = Callable[[Array], Array]


class Expectation:
    """The mean of h under `distribution`, whose log density is `log_p` up to a constant."""

    def __init__(self, formula: str, distribution: Distribution, log_p: LogDensity, *, whole: bool) -> None:
        if len(names := variables(formula)) != 1:
            raise InputError("Write it in one variable, such as x^2.")
        space = Space(names, names * whole, None)
        self.h = SignedFormula(space, space.read(formula))
        self._name, self._log_p, self._whole = names[0], log_p, whole
        quantiles = distribution.ppf(FAR_LEVELS)
        self._landmarks = np.r_[quantiles[::10], self.h.compiled.landmarks(0, np.full((1, 1), np.nan))[0]]
        if not whole:
            edges = jumps(self.h.compiled.value, 0, distribution, quantiles[[0, -1]], most=1000)
            self._landmarks = np.r_[self._landmarks, edges]
        points = quantiles[:, None]
        if (undefined := self.h.is_undefined(points - 1e-9) & self.h.is_undefined(points + 1e-9)).any():
            raise self.h.undefined_at(points[undefined][np.count_nonzero(undefined) // 2])
        self._log_area = self._log_integral(log_p)
        above, below = (self._log_integral(self._part(sign)) - self._log_area for sign in (1, -1))
        if max(above, below) > 600:
            raise InputError(
                "Its mean does not exist, or cannot be found, so draws would have nothing to settle on."
            )
        exact = math.exp(above) - math.exp(below)
        self.exact = exact if abs(exact) > 1e-7 * math.exp(above) else 0.0

    def has_variance(self, log_q: LogDensity | None = None) -> bool:
        """Whether h has a finite variance or, given a proposal, whether h times the weights has."""

        def log_square(x: Array) -> Array:
            log_p, (log_h, _) = self._log_p(x), self.h.log_and_sign(x[:, None])
            if log_q:  # a self-normalised mean also needs the weights alone to have a variance
                return np.asarray(2 * np.logaddexp(log_h, 0) + 2 * log_p - log_q(x))
            return np.asarray(2 * log_h + log_p)

        return self._log_integral(log_square) < math.inf

    def _part(self, wanted: int) -> LogDensity:
        def log_f(x: Array) -> Array:
            log_h, sign = self.h.log_and_sign(x[:, None])
            return np.where(sign == wanted, log_h + self._log_p(x), -np.inf)

        return log_f

    def _log_integral(self, log_f: LogDensity) -> float:
        try:
            if self._whole:
                return summed(log_f, np.array([-np.inf, np.inf]), self._landmarks, self._name).log_area
            return tabulate(log_f, landmarks=self._landmarks, tolerance=1e-9, budget=5000).log_area
        except NoMassError:
            return -math.inf
        except InputError:  # it diverges
            return math.inf
