"""The learner's own function, averaged over a lesson's independent draws."""

from dataclasses import replace
from typing import TypeVar

import numpy as np

from mcmc_core.base import Distribution
from mcmc_core.direct import Weighted
from mcmc_core.formulas import MAX_LENGTH
from mcmc_core.integrals import doubts
from mcmc_core.integrals.expectation import Expectation, LogDensity
from mcmc_core.integrals.space import in_the
from mcmc_core.numerics.whole_numbers import WholeNumbers
from mcmc_lab.lesson_kit.controls import Settings, Text
from mcmc_lab.lesson_kit.estimates import Estimate, Verdict
from mcmc_lab.lesson_kit.lesson import Outcome

Detail = TypeVar("Detail")

FUNCTION = Text(
    "function",
    "Your own function to average (optional)",
    "",
    MAX_LENGTH,
    placeholder="x^2",
    help="Its mean joins the table of estimates. A condition, such as `x > 2`, gives a chance.",
)


def with_own_function(
    outcome: Outcome[Detail],
    settings: Settings,
    distribution: Distribution,
    log_p: LogDensity,
    *,
    log_q: LogDensity | None = None,
) -> Outcome[Detail]:
    """The draws' first column is the variable. Given a proposal's `log_q`, their second holds the weights."""
    if not (formula := settings[FUNCTION.key].strip()) or not outcome.draws.size:
        return outcome
    x = outcome.draws[0, :, :1].astype(float)
    with in_the("function"):
        mean = Expectation(formula, distribution, log_p, whole=isinstance(distribution, WholeNumbers))
    w = outcome.draws[0, :, 1] if log_q else np.ones(len(x))
    values = np.where(w > 0, mean.h(x), 0)
    with np.errstate(all="ignore"):
        weighted = Weighted(x, w)
        value, error = weighted.mean(values)
        doubt = doubts.of_few(w * values) or doubts.of_few(values[w > 0]) or doubts.of_weights(weighted.ess)
    if not mean.has_variance(log_q):
        doubt = doubts.HEAVY_WEIGHTS if log_q else doubts.INFINITE_VARIANCE
    estimate = Estimate("mean of your function", value, np.nan if doubt else error, mean.exact)
    verdict = Verdict(False, f"Do not trust the {estimate.name}. {doubt.message}") if doubt else None
    return replace(
        outcome, estimates=[*outcome.estimates, estimate], own_verdict=outcome.own_verdict or verdict
    )
