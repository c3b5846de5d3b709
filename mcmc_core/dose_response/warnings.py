"""What can be wrong with the fit of yes/no outcomes, or with any fit, and what to do about it."""

from collections.abc import Iterator

import numpy as np

from mcmc_core.base import Array, Notice
from mcmc_core.diagnostics import ESS_LIMIT, RHAT_LIMIT, Summary
from mcmc_core.dose_response.checks import SIGNIFICANT, Parallelism, replicate_heterogeneity
from mcmc_core.dose_response.hill_model import HillModel
from mcmc_core.dose_response.table import rises_by_multiples
from mcmc_core.dose_response.yes_no_model import YesNoModel

OUTSIDE_LIMIT = 0.25  # the chance that ED50 is beyond the doses
PULL_LIMIT = 0.5  # posterior standard deviations
_SEE_PRIORS = "Compare the results under the wider and the narrower prior"


def yes_no_warnings(
    model: YesNoModel, raw: Array, summary: Summary, fit_p_value: float, is_logged: bool
) -> Iterator[Notice]:
    yield from _set_by_prior(model, raw)
    yield from _direction(summary)
    yield from extrapolation(model, raw)
    yield from _overdispersed(model)
    yield from _poor_fit(model, fit_p_value)
    if not (model.log_dose or is_logged) and rises_by_multiples(model.doses):
        yield Notice(
            "doses_in_multiples",
            "The doses rise by multiples, but are modelled on a linear scale. There the highest doses "
            "dominate the curve, and a low EDp can come out negative. Use log dose, unless you have a reason "
            "for the linear scale.",
        )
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


def _direction(summary: Summary) -> Iterator[Notice]:
    slope = summary.parameters["slope"]
    if slope.q025 <= 0 <= slope.q975:
        yield Notice(
            "no_clear_effect",
            f"There is no clear effect of dose: the slope's 95% interval, {slope.q025:.3g} to "
            f"{slope.q975:.3g}, includes zero. ED50 means little while the direction is in doubt. Report the "
            "slope, and test more subjects or a wider range of doses.",
        )
    elif slope.q975 < 0:
        yield Notice(
            "falling_curve",
            "The response falls with dose, as it does when survivors are counted. ED90 is then the dose at "
            "which 90% still respond, which is a 10% effect. Report the dose of a given effect, or count the "
            "other outcome. ED50 is the dose of a 50% effect either way.",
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
            f"times the binomial one, so the intervals are about {factor**0.5:.1f} times too narrow. Fit the "
            "overdispersed (beta-binomial) model, which lets tanks or litters differ.",
        )


def _poor_fit(model: YesNoModel, p_value: float) -> Iterator[Notice]:
    if p_value < SIGNIFICANT:
        offer = model.has_batches and not model.overdispersed
        hint = " If batches differ, fit the overdispersed (beta-binomial) model." if offer else ""
        yield Notice(
            "poor_fit",
            f"The curve fits poorly: under {SIGNIFICANT:.0%} of tables simulated from it stray as far as "
            "this one, so the intervals are too narrow or in the wrong place. Compare predicted with "
            "observed counts, and look for a plateau, a wrong row or another curve."
            f"{hint}",
        )


def not_parallel(check: Parallelism | None) -> Iterator[Notice]:
    if check and not check.is_parallel:
        yield Notice(
            "not_parallel",
            f"The curves are not parallel: fitted apart, their slopes differ (p = {check.p_value:.1g}). No "
            "single relative potency then holds at every level of effect. Give each group its own slope, and "
            "compare their ED50s.",
        )


def not_converged(summary: Summary) -> Iterator[Notice]:
    if summary.warnings:
        yield Notice(
            "not_converged",
            f"The chains have not converged: R-hat should be at most {RHAT_LIMIT} and the effective sample "
            f"size at least {ESS_LIMIT:g} for every parameter. Do not use these numbers; ask for more draws.",
        )
