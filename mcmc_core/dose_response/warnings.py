"""What can be wrong with the fit of yes/no outcomes, or with any fit, and what to do about it."""

from collections.abc import Iterator

import numpy as np

from mcmc_core.base import Array, Notice
from mcmc_core.diagnostics import ESS_LIMIT, RHAT_LIMIT, Summary
from mcmc_core.dose_response.checks import SIGNIFICANT, Parallelism, replicate_heterogeneity
from mcmc_core.dose_response.hill_model import HillModel
from mcmc_core.dose_response.yes_no_model import YesNoModel

OUTSIDE_LIMIT = 0.25  # the chance that ED50 is beyond the doses
PULL_LIMIT = 0.5  # posterior standard deviations
_SEE_PRIORS = "Compare the results under the wider and the narrower prior"


def yes_no_warnings(
    model: YesNoModel, raw: Array, summary: Summary, fit_p_value: float, strays: bool
) -> Iterator[Notice]:
    yield from _set_by_prior(model, raw)
    yield from _no_clear_effect(summary)
    yield from extrapolation(model, raw)
    yield from _overdispersed(model)
    yield from _poor_fit(fit_p_value, strays)
    yield from not_converged(summary)


def _set_by_prior(model: YesNoModel, raw: Array) -> Iterator[Notice]:
    _, n, responses = model.treated
    overlap = overlap_of(n, responses)
    if responses.sum() in (0, n.sum()):
        who, where = ("Every", "lower") if responses.sum() else ("No", "higher")
        yield Notice(
            "separation",
            f"{who} treated subject responded, so the data cannot place the curve and the prior shapes it. "
            f"Do not report ED50. Test other doses: {where} ones, if the response rises with dose.",
        )
    elif overlap == 0:
        yield Notice(
            "separation",
            "The data are separated: responders and non-responders overlap at one dose at most. Any steeper "
            "curve fits as well, so there is no maximum-likelihood estimate and the prior sets the slope. "
            "Report only where the jump lies, and test more doses around it.",
        )
    elif (pull := _prior_pull(model, raw)) > PULL_LIMIT:
        if overlap <= min(2, 0.1 * n.sum()):
            yield Notice(
                "separation",
                f"The data are nearly separated: but for {overlap:g} of the subjects, one dose would divide "
                f"responders from the rest, so the prior has a large say in the slope. {_SEE_PRIORS}, and "
                "test more doses around the jump.",
            )
        else:
            yield Notice(
                "prior_sensitive",
                f"The prior holds the curve back, by roughly {pull:.1f} posterior standard deviations. "
                f"{_SEE_PRIORS} before you report them.",
            )


def overlap_of(n: Array, responses: Array) -> float:
    """The fewest subjects on the wrong side of a step, up or down, not counting those at the step itself."""

    def misplaced(yes: Array, no: Array) -> float:
        return float((yes.cumsum() - yes + no.sum() - no.cumsum()).min())

    return min(misplaced(responses, n - responses), misplaced(n - responses, responses))


def _prior_pull(model: YesNoModel, raw: Array) -> float:
    beta = raw[:, :2]
    log_prior = -((beta @ model.raw_prior_whitening.T) ** 2).sum(axis=1) / 2
    return prior_pull(log_prior, np.column_stack([beta @ [1, model.centre], beta[:, 1]]))


def prior_pull(log_prior: Array, values: Array) -> float:
    """How far, to first order, any column of `values` would move without the prior, in posterior sds.

    Raising the prior to the power t changes a mean at the rate Cov(value, log prior).
    """
    pulls = (log_prior - log_prior.mean()) @ (values - values.mean(axis=0)) / len(values)
    return float((np.abs(pulls) / np.maximum(values.std(axis=0), 1e-300)).max())


def _no_clear_effect(summary: Summary) -> Iterator[Notice]:
    slope = summary.parameters["slope"]
    if slope.q025 <= 0 <= slope.q975:
        yield Notice(
            "no_clear_effect",
            f"There is no clear effect of dose: the slope's 95% interval, {slope.q025:.3g} to "
            f"{slope.q975:.3g}, includes zero. ED50 means little while the direction is in doubt. Report the "
            "slope, and test more subjects or a wider range of doses.",
        )


def extrapolation(model: YesNoModel | HillModel, raw: Array) -> Iterator[Notice]:
    ed50, x = model.effective_x(raw, 0.5), model.x_range
    below, above = (ed50 < x[0]).mean(), (ed50 > x[-1]).mean()
    if below + above > OUTSIDE_LIMIT:
        lowest, highest = model.doses[model.is_treated][[0, -1]]
        further = "higher" if above >= below else "lower"
        yield Notice(
            "extrapolation",
            f"ED50 is an extrapolation: with probability {below + above:.2f} it lies outside the doses "
            f"tested ({lowest:g} to {highest:g}), where it rests on the curve's shape and not on data. "
            f"Report the response at the doses tested, or test {further} ones.",
        )


def _overdispersed(model: YesNoModel) -> Iterator[Notice]:
    if not model.overdispersed and (factor := replicate_heterogeneity(model)):
        yield Notice(
            "overdispersed",
            f"Replicates at the same dose differ more than chance allows: their variance is {factor:.1f} "
            f"times the binomial one, so the intervals are about {factor**0.5:.1f} times too narrow. Do not "
            "ask for binomial counts: the beta-binomial model lets tanks or litters differ.",
        )


def _poor_fit(p_value: float, strays: bool) -> Iterator[Notice]:
    advice = "Compare predicted with observed counts, and look for a plateau, a wrong row or another curve."
    if p_value < SIGNIFICANT:
        yield Notice(
            "poor_fit",
            f"The curve fits poorly: under {SIGNIFICANT:.0%} of tables simulated from it stray as far as "
            f"this one, so the intervals are too narrow or in the wrong place. {advice}",
        )
    elif strays:
        yield Notice(
            "poor_fit",
            "The intervals allow for counts that stray from the curve. But with one batch a dose, the cause "
            f"may be the curve's shape, and not the batches. {advice}",
        )


def not_parallel(check: Parallelism | None) -> Iterator[Notice]:
    if check and not check.is_parallel:
        yield Notice(
            "not_parallel",
            f"The curves are not parallel: fitted apart, their slopes differ (p = {check.p_value:.1g}). No "
            "single relative potency then holds at every level of effect. Give each group its own slope, and "
            "compare their ED50s.",
        )


def has_converged(summary: Summary) -> bool:
    """A fixed parameter has an sd of 0, and nothing to check."""
    sampled = [each for each in summary.parameters.values() if each.sd != 0 or each.undefined]
    return all(each.rhat <= RHAT_LIMIT and min(each.ess_bulk, each.ess_tail) >= ESS_LIMIT for each in sampled)


def not_converged(summary: Summary) -> Iterator[Notice]:
    if not has_converged(summary):
        yield Notice(
            "not_converged",
            f"The chains have not converged: R-hat should be at most {RHAT_LIMIT} and the effective sample "
            f"size at least {ESS_LIMIT:g} for every parameter. Do not use these numbers; ask for more draws.",
        )
