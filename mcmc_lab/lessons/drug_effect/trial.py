"""The table that the learner chose, its posterior, and the exact answer."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from mcmc_core.base import Array, InputError
from mcmc_core.diagnostics.intervals import LEVELS
from mcmc_core.dose_response.logistic import Counts, LogisticPosterior, expit
from mcmc_core.dose_response.logistic_grid import PosteriorGrid, posterior_grid
from mcmc_core.dose_response.published import TABLES
from mcmc_core.dose_response.table import checked_rows, merged
from mcmc_core.dose_response.yes_no_model import YesNoModel
from mcmc_lab.lesson_kit import Settings
from mcmc_lab.lessons.drug_effect.table import FIRST_ROWS, read_rows
from mcmc_lab.scene import Layer, contours

DATA = {
    "patients": "The story's fifty patients",
    **{name: table.label for name, table in TABLES.items()},
    "simulated": "A simulated trial",
    "edited": "A table to edit",
}
PRIORS = {
    "scaled": "Weak, scaled to the doses",
    "sd-100": "N(0, 100²) on β₁ and β₂",
    "sd-10": "N(0, 10²) on β₁ and β₂",
    "normal": "A correlated normal that you set",
}
MOST_ROWS = 30
_PRIOR_SDS = {"scaled": None, "sd-100": 100.0, "sd-10": 10.0}
_SIMULATED_DOSES = np.arange(1.0, 8)


class NormalPrior(NamedTuple):
    means: tuple[float, float]
    sds: tuple[float, float]
    correlation: float


# A number is the sd of both β₁ and β₂, and None is the weak prior that is scaled to the doses.
Prior = NormalPrior | float | None


@dataclass(frozen=True, eq=False)
class Trial:
    """`table.x` is the dose as published. The model's x is that less `offset`."""

    table: Counts
    prior: Prior
    centred: bool
    dose_label: str = "dose"
    logged_base: float | None = None
    about: str = ""
    true_curve: tuple[float, float] | None = None  # ED50 and slope

    @cached_property
    def offset(self) -> float:
        return float(np.average(self.table.x, weights=self.table.n)) if self.centred else 0.0

    @cached_property
    def model(self) -> YesNoModel:
        prior_sd = None if isinstance(self.prior, NormalPrior) else self.prior
        return YesNoModel(self.table._replace(x=self.table.x - self.offset), False, prior_sd)

    @cached_property
    def posterior(self) -> LogisticPosterior:
        if isinstance(self.prior, NormalPrior):
            return LogisticPosterior.with_prior(self.model.table, *self.prior)
        return LogisticPosterior(self.model.table, self.model.raw_prior_whitening)

    @cached_property
    def exact(self) -> PosteriorGrid:
        return posterior_grid(self.posterior)

    @cached_property
    def exact_ed50(self) -> Array:
        """The ends of the 95% interval with the median between, on the table's scale."""
        return self.exact.ed50_quantiles(np.array(LEVELS)) + self.offset

    @cached_property
    def corners(self) -> Array:
        """The lowest and highest (β₁, β₂) at which the posterior is worth showing."""
        rows, columns = np.nonzero(self.exact.heights > np.exp(-5.5))
        points = np.column_stack([self.exact.intercepts[rows, columns], self.exact.slopes[rows]])
        return np.array([points.min(axis=0), points.max(axis=0)])

    @cached_property
    def contours(self) -> Layer:
        """Found on a grid that leans with the ridge, however thin that is."""
        exact = self.exact
        lean = exact.covariance[0, 1] / exact.covariance[1, 1]
        notable = exact.heights > 1e-4
        across, along = (
            (exact.intercepts - lean * exact.slopes[:, None])[notable],
            exact.slopes[notable.any(axis=1)],
        )
        us, slopes = np.linspace(across.min(), across.max(), 40), np.linspace(along[0], along[-1], 44)
        u, slope = np.meshgrid(us, slopes)
        intercept = u + lean * slope
        heights = self.posterior.log_density(np.column_stack([intercept.ravel(), slope.ravel()]))
        return contours(intercept, slope, heights.reshape(u.shape), label="posterior")

    def prior_draws(self, rng: np.random.Generator, n: int) -> Array:
        offsets = np.linalg.solve(self.posterior.prior_whitening, rng.standard_normal((2, n)))
        return np.asarray(self.posterior.prior_mean + offsets.T)

    def ed50_density(self, edges: Array) -> tuple[Array, Array]:
        """The midpoints of `edges`, and ED50's exact density there."""
        masses = np.diff(self.exact.ed50_cdf(edges - self.offset))
        return (edges[1:] + edges[:-1]) / 2, masses / np.diff(edges)

    def ed50(self, points: Array) -> Array:
        """On the table's scale. NaN for a flat curve."""
        intercept, slope = points.T
        return np.asarray(self.offset - intercept / np.where(slope == 0, np.nan, slope))

    def probability(self, points: Array, x: Array) -> Array:
        return self.model.probability(points, x - self.offset)

    def real_dose(self, x: Array) -> Array:
        with np.errstate(over="ignore"):
            return x if self.logged_base is None else self.logged_base**x


def chosen_trial(settings: Settings) -> Trial:
    options = _chosen_prior(settings), settings["centred"]
    if settings["data"] == "edited":
        rows = read_rows(settings["table"])
        return Trial(_checked(rows), *options)  # a visitor's own rows are never cached
    if settings["data"] == "patients":
        return patients_trial(*options)
    if settings["data"] == "simulated":
        return _simulated(
            *(settings[key] for key in ("true_ed50", "true_slope", "subjects", "trial")), *options
        )
    return _published(settings["data"], *options)


def _chosen_prior(settings: Settings) -> Prior:
    if settings["prior"] != "normal":
        return _PRIOR_SDS[settings["prior"]]
    means, sds = ((settings[f"{what}_intercept"], settings[f"{what}_slope"]) for what in ("mean", "sd"))
    return NormalPrior(means, sds, settings["correlation"])


@lru_cache(maxsize=4)
def patients_trial(prior: Prior = None, centred: bool = False) -> Trial:
    return Trial(Counts(*np.array(FIRST_ROWS, dtype=float).T), prior, centred, "dose (mg)")


@lru_cache(maxsize=12)
def _published(name: str, prior: Prior, centred: bool) -> Trial:
    table = TABLES[name]
    counts = Counts(*np.array([table.x, table.n, table.responses], dtype=float))
    about = f"{table.story}. Data: {table.source}."
    return Trial(counts, prior, centred, table.dose_label, table.logged_base, about)


@lru_cache(maxsize=4)
def _simulated(ed50: float, slope: float, subjects: int, seed: int, prior: Prior, centred: bool) -> Trial:
    responses = np.random.default_rng(seed).binomial(subjects, expit(slope * (_SIMULATED_DOSES - ed50)))
    counts = Counts(_SIMULATED_DOSES, np.full(len(responses), float(subjects)), responses.astype(float))
    return Trial(counts, prior, centred, true_curve=(ed50, slope))


def _checked(rows: Sequence[Sequence[float | None]]) -> Counts:
    if len(rows) > MOST_ROWS:
        raise InputError(f"This table takes {MOST_ROWS} rows. For more, use the Dose response page.")
    dose, n, responses = np.array(rows, dtype=float).reshape(-1, 3).T
    table = merged(checked_rows(dose, n, responses, log_dose=False), log_dose=False)
    if not 1e-6 <= np.ptp(table.x) <= 1e6 or np.abs(table.x).max() > 1e4 * np.ptp(table.x):
        raise InputError(
            "These doses are too large, too small or too close together to draw on the scale of β₁ and β₂. "
            "Change their units, or use the Dose response page, which takes any."
        )
    return table
