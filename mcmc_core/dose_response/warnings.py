"""What can be wrong with a fit, and what to do about it."""

from collections.abc import Iterator

import numpy as np

from mcmc_core.base import Array, Notice
from mcmc_core.diagnostics import ESS_LIMIT, RHAT_LIMIT, Summary
from mcmc_core.dose_response.model import Model, effective_x

POOR_FIT_BELOW = 0.01
OUTSIDE_LIMIT = 0.25  # the chance that ED50 is beyond the doses
_PULL_LIMIT = 0.5  # posterior standard deviations
_SEE_PRIORS = "Compare the results under the wider and the narrower prior"


def warnings_for(model: Model, raw: Array, summary: Summary, fit_p_value: float) -> tuple[Notice, ...]:
    return (
        *_set_by_prior(model, raw),
        *_no_clear_effect(summary),
        *_extrapolation(model, raw),
        *_poor_fit(model, fit_p_value),
        *_not_converged(summary),
    )


def _set_by_prior(model: Model, raw: Array) -> Iterator[Notice]:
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
    elif (pull := _prior_pull(model, raw)) > _PULL_LIMIT:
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
                f"{_SEE_PRIORS} before you report them.{_log_dose_hint(model)}",
            )


def overlap_of(n: Array, responses: Array) -> float:
    """The fewest subjects on the wrong side of a step, up or down, not counting those at the step itself."""

    def misplaced(yes: Array, no: Array) -> float:
        return float((yes.cumsum() - yes + no.sum() - no.cumsum()).min())

    return min(misplaced(responses, n - responses), misplaced(n - responses, responses))


def _prior_pull(model: Model, raw: Array) -> float:
    """How far, to first order, the intercept or slope would move without the prior, in posterior sds.

    Raising the prior to the power t changes a mean at the rate Cov(β, log prior).
    """
    beta = raw[:, :2]
    log_prior = -((beta @ model.raw_prior_root.T) ** 2).sum(axis=1) / 2
    curve = np.column_stack([beta @ [1, model.centre], beta[:, 1]])
    pulls = (log_prior - log_prior.mean()) @ (curve - curve.mean(axis=0)) / len(beta)
    return float((np.abs(pulls) / np.maximum(curve.std(axis=0), 1e-300)).max())


def _no_clear_effect(summary: Summary) -> Iterator[Notice]:
    slope = summary.parameters["slope"]
    if slope.q025 <= 0 <= slope.q975:
        yield Notice(
            "no_clear_effect",
            f"There is no clear effect of dose: the slope's 95% interval, {slope.q025:.3g} to "
            f"{slope.q975:.3g}, includes zero. ED50 means little while the direction is in doubt. Report the "
            "slope, and test more subjects or a wider range of doses.",
        )


def _extrapolation(model: Model, raw: Array) -> Iterator[Notice]:
    ed50, x = effective_x(raw, 0.5), model.treated.x
    below, above = (ed50 < x[0]).mean(), (ed50 > x[-1]).mean()
    if below + above > OUTSIDE_LIMIT:
        lowest, highest = model.table.x[model.is_treated][[0, -1]]
        further = "higher" if above >= below else "lower"
        yield Notice(
            "extrapolation",
            f"ED50 is an extrapolation: with probability {below + above:.2f} it lies outside the doses "
            f"tested ({lowest:g} to {highest:g}), where it rests on the curve's shape and not on data. "
            f"Report the response at the doses tested, or test {further} ones.",
        )


def _poor_fit(model: Model, p_value: float) -> Iterator[Notice]:
    if p_value < POOR_FIT_BELOW:
        yield Notice(
            "poor_fit",
            f"The curve fits poorly: under {POOR_FIT_BELOW:.0%} of tables simulated from it stray as far as "
            "this one, so the intervals are too narrow or in the wrong place. Compare predicted with "
            "observed counts, and look for a plateau, a wrong row or batches that differ."
            f"{_log_dose_hint(model)}",
        )


def spans_wide_range(ascending_doses: Array) -> bool:
    positive = ascending_doses[ascending_doses > 0]
    return bool(ascending_doses[0] >= 0 and positive[-1] >= 20 * positive[0])


def _log_dose_hint(model: Model) -> str:
    wide = not model.log_dose and spans_wide_range(model.table.x)
    return " The doses span a wide range, so try log dose." if wide else ""


def _not_converged(summary: Summary) -> Iterator[Notice]:
    if summary.warnings:
        yield Notice(
            "not_converged",
            f"The chains have not converged: R-hat should be at most {RHAT_LIMIT} and the effective sample "
            f"size at least {ESS_LIMIT:g} for every parameter. Do not use these numbers; ask for more draws.",
        )
