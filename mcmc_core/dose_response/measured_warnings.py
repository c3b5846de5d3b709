"""What can be wrong with the fit of a measured response, and what to do about it."""

from collections.abc import Iterator, Mapping

import numpy as np

from mcmc_core.base import Array, Notice
from mcmc_core.dose_response.checks import SIGNIFICANT
from mcmc_core.dose_response.hill_model import HillModel
from mcmc_core.dose_response.logistic import expit
from mcmc_core.dose_response.warnings import OUTSIDE_LIMIT, PULL_LIMIT, extrapolation, prior_pull
from mcmc_core.numerics.special_functions import chi_square_tail

PLATEAU_REACHED = 0.8  # of the way from the other plateau


def about_the_curve(model: HillModel, raw: Array) -> Iterator[Notice]:
    first, last = model.mean(raw, model.doses[[0, -1]])
    change = (last - first) * np.sign(np.median(last - first))
    # A fixed parameter also fixes the direction, so the change is compared with the scatter, not with 0.
    if np.quantile(change / np.sqrt(model.variance(raw, first)), 0.025) < 0.1:
        yield Notice(
            "no_clear_effect",
            "There is no clear effect of dose: the responses at the lowest and the highest dose may well be "
            "the same. ED50 means little, so do not report it. Test more doses or more replicates.",
        )
        return
    found = [*_too_few_doses(model), *_plateaus(model, raw), *extrapolation(model, raw)]
    yield from found or _prior_sensitive(model, raw)


def _too_few_doses(model: HillModel) -> Iterator[Notice]:
    if len(model.doses) < (free := 4 - len(model.fixed)):
        yield Notice(
            "too_few_doses",
            f"{len(model.doses)} different doses cannot determine a curve with {free} free parameters, so "
            "the prior does the rest. Test more doses, or fix the top, the bottom or hill.",
        )


def _plateaus(model: HillModel, raw: Array) -> Iterator[Notice]:
    hill, log_ed50 = raw.T[2:4]
    lowest, highest = expit(np.abs(hill) * (model.x_of(model.doses[[0, -1]])[:, None] - log_ed50))
    start, end = ("bottom", "top") if np.median(hill) > 0 else ("top", "bottom")
    for name, reached, where, advice in (
        (start, 1 - lowest, "lowest", "Add controls or lower doses"),
        (end, highest, "highest", "Test higher doses"),
    ):
        if name not in model.fixed and (reached < PLATEAU_REACHED).mean() > OUTSIDE_LIMIT:
            yield Notice(
                "plateau_not_reached",
                f"The doses may not reach the {name} plateau: at the {where} one, the curve is about "
                f"{np.median(reached):.0%} of the way to it. The prior and the curve's shape then set that "
                f"plateau, and ED50 with it. {advice}, fix the {name} if you know it, or report the dose at "
                "which the curve crosses a given value.",
            )


def _prior_sensitive(model: HillModel, raw: Array) -> Iterator[Notice]:
    bottom, top, hill, log_ed50 = raw.T[:4]
    values = np.column_stack([bottom, top, log_ed50, np.log(np.abs(hill))])
    means, sds = model.prior
    free = [name not in model.fixed for name in ("bottom", "top", "log_ed50", "hill")]
    means = np.array([model.response_range[0]] * 2 + list(means[2:]))
    log_prior = -(((values - means) / sds)[:, free] ** 2).sum(axis=1) / 2
    if (pull := prior_pull(log_prior, values[:, free])) > PULL_LIMIT:
        yield Notice(
            "prior_sensitive",
            f"The prior holds the curve back, by roughly {pull:.1f} posterior standard deviations, as when "
            "few doses lie on the slope. Compare the results under the wider and the narrower prior, and "
            "test more doses near ED50.",
        )


def plateaus_differ(plateaus: Mapping[str, Array]) -> Iterator[Notice]:
    """From each group's joint draws of bottom and top. Equal slopes alone do not make curves parallel."""
    (reference, first), *others = plateaus.items()
    for name, own in others:
        for plateau, ours, theirs in zip(("bottom", "top"), own.T, first.T, strict=True):
            gap = ours - theirs  # 0 throughout if the plateau is fixed or shared
            if gap.std() <= 1e-9 * np.abs(first).mean():
                continue
            if chi_square_tail(gap.mean() ** 2 / gap.var(), 1) < SIGNIFICANT / (2 * len(others)):
                yield Notice(
                    "plateaus_differ",
                    f"{name}: Its {plateau} plateau is {np.median(ours):.3g}, and that of {reference} is "
                    f"{np.median(theirs):.3g}. As with a partial agonist, one curve is then not the other "
                    "shifted along the doses, and the relative potency compares equal shares of different "
                    "effects. Report the plateaus too, or the doses at which the curves cross one value.",
                )


def outlier(row: int, dose: float, observed: float, fitted: float, scatter_grows: bool) -> Notice:
    hint = " The scatter seems to grow with the mean, so try that model first." if scatter_grows else ""
    return Notice(
        "outlier",
        f"Row {row} is an outlier: its response at dose {dose:g} is {observed:g}, where the curve is near "
        f"{fitted:.3g}. It is still in the fit. Check it against your records, and see whether the answer "
        f"changes without it.{hint}",
    )


def poor_fit(model: HillModel, p_value: float) -> Iterator[Notice]:
    if p_value < SIGNIFICANT:
        hint = f" Try it without a fixed {' or '.join(model.fixed)}." if model.fixed else ""
        yield Notice(
            "poor_fit",
            "The curve misses the doses' means by more than the scatter of replicates explains (lack-of-fit "
            f"p = {p_value:.1g}), so the intervals may be too narrow or in the wrong place. Look at the "
            f"residuals for a second phase, an asymmetric curve or a wrong dilution.{hint}",
        )
