"""A run's estimates beside the exact answer, and what to keep in mind about the table."""

import math
from collections.abc import Iterator

import numpy as np

from mcmc_core import diagnostics
from mcmc_core.diagnostics.intervals import quantiles
from mcmc_core.dose_response.warnings import OUTSIDE_LIMIT, overlap_of
from mcmc_lab.lesson_kit import Estimate, estimate_mean, number
from mcmc_lab.lessons.drug_effect.trial import Trial
from mcmc_lab.lessons.drug_effect.walk import Walk


def estimates(walk: Walk) -> list[Estimate]:
    trial, draws = walk.trial, walk.run.draws[0]
    doses = trial.real_dose(trial.ed50(draws))
    # Ranks and quantiles are all that is used, so capping a ratio's wild values changes nothing.
    doses = np.clip(doses, -1e100, 1e100)
    ed50 = Estimate(
        "median of ED50 (as a dose)",
        float(np.median(doses)),
        diagnostics.mcse_quantile(doses, 0.5),
        float(trial.real_dose(trial.exact_ed50)[1]),
        ess=diagnostics.ess_bulk(doses),
        rhat=diagnostics.rhat(doses),
    )
    names = ("mean of the intercept β₁", "mean of the slope β₂")
    return [*map(estimate_mean, names, draws.T, trial.exact.mean.tolist()), ed50]


def remarks(walk: Walk) -> Iterator[str]:
    trial = walk.trial
    low, _, high = trial.real_dose(quantiles(trial.ed50(walk.run.draws[0])))
    exact_low, _, exact_high = trial.real_dose(trial.exact_ed50)
    if not math.isnan(low):
        yield (
            f"The 95% interval for ED50 runs from a dose of {number(low)} to {number(high)} "
            f"(exact: {number(exact_low)} to {number(exact_high)})."
        )
    if trial.logged_base:
        yield f"The picture shows the {trial.dose_label}, and these numbers undo the logarithm."
    if trial.true_curve and trial.true_curve[1]:  # a flat curve has no ED50
        ed50 = trial.true_curve[0]
        place = "inside" if exact_low <= ed50 <= exact_high else "outside"
        yield f"The true ED50, {ed50:g}, lies {place} the exact interval. Some trials miss it, by chance."
    yield f"After the burn-in, {walk.run.acceptance:.0%} of the proposals were accepted."
    yield from _cautions(trial)
    if trial.about:
        yield trial.about


def _cautions(trial: Trial) -> Iterator[str]:
    x, n, responses = trial.model.table
    if overlap_of(n, responses) == 0:
        yield "These data are separated: a vertical step fits them best, so the prior sets the slope."
    if 0.025 <= trial.exact.slope_distribution.cdf(np.zeros(1))[0] <= 0.975:
        yield "The sign of the slope is in doubt, so ED50 means little."
    outside = 1 - np.ptp(trial.exact.ed50_cdf(x[[0, -1]]))
    if outside > OUTSIDE_LIMIT:
        yield f"With probability {outside:.2f}, ED50 lies outside the doses tested: it is an extrapolation."
