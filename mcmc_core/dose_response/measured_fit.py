"""From a table of measurements and its options to a fit."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mcmc_core.base import Indices, InputError
from mcmc_core.dose_response import table
from mcmc_core.dose_response.groups import checked_fit, members_of, subject_of
from mcmc_core.dose_response.hill_model import HillModel, Measurements, trend
from mcmc_core.dose_response.measured_result import MeasuredFit
from mcmc_core.dose_response.options import check_options, given_options
from mcmc_core.dose_response.progress import report, reporting_to


def fit_measured(
    dose: ArrayLike,
    response: ArrayLike,
    *,
    n: ArrayLike | None = None,
    sd: ArrayLike | None = None,
    group: Iterable[object] | None = None,
    top: float | None = None,
    bottom: float | None = None,
    hill: float | None = None,
    growing_scatter: bool = False,
    shared_controls: bool = False,
    shared_slope: bool = False,
    logged_base: float | None = None,
    row_numbers: ArrayLike | None = None,
    draws: int | None = None,
    seed: int = 0,
    progress: Callable[[float], None] | None = None,
) -> MeasuredFit:
    """Fit a four-parameter Hill curve, rising or falling, to one measured `response` a row.

    Rows at dose 0 lie on its first plateau. `top` and `bottom` fix a plateau, and `hill` the size of the
    slope, whose sign comes from the data: 1 gives the Emax curve. `growing_scatter` lets the standard
    deviation grow with the mean. `row_numbers` are what warnings call the rows. With `n` and `sd`,
    each response is the mean of `n` measurements with that sample sd. The rest is as in `fit`.
    """
    check_options(logged_base, None, draws, seed, progress)
    options = given_options(
        {
            "growing_scatter": growing_scatter,
            "shared_controls": shared_controls,
            "shared_slope": shared_slope,
        },
        {"top": top, "bottom": bottom, "hill": hill, "logged_base": logged_base},
        {},
    )
    if top is not None and bottom is not None and not bottom < top:
        raise InputError("bottom must be below top, whichever way the curve runs.")
    if hill is not None:
        options["hill"] = abs(options["hill"])
        if not 0.01 <= options["hill"] <= 100:
            raise InputError("The size of a fixed hill must be from 0.01 to 100. The Emax curve has 1.")
        if shared_slope:
            raise InputError("A fixed hill is the same in every group already. Fix it or share it, not both.")
    log_dose = logged_base is None
    rows = table.checked_measurements(dose, response, n, sd, log_dose=log_dose)
    numbers = np.arange(1, len(rows.x) + 1) if row_numbers is None else np.array(row_numbers)
    if numbers.shape != rows.x.shape or numbers.dtype.kind not in "iu":
        raise InputError("row_numbers must hold one whole number a row.")
    is_joint = shared_controls or shared_slope

    def model_of(index: Indices, subject: str) -> tuple[HillModel, Indices]:
        own = Measurements(*(column[index] for column in rows))
        table.check_two_doses(np.unique(own.x), log_dose, subject)
        _check_responses(own, options, subject)
        model = HillModel(
            rows=own,
            logged_base=options.get("logged_base"),
            top=options.get("top"),
            bottom=options.get("bottom"),
            hill=options.get("hill"),
            growing_scatter=bool(growing_scatter),
            rises=_rises(own, log_dose, options),
            typical_response=(rows if is_joint else own).root_mean_square,
        )
        return model, index

    pooled = model_of(np.arange(len(rows.x)), "The table")
    table.check_dose_count(pooled[0].doses)
    labels, members = members_of(group, rows.x, log_dose, options)
    groups = {name: model_of(index, subject_of(name)) for name, index in members.items()}
    if is_joint and (top is None) != (bottom is None):  # the same plateau must be fixed in every group
        rises = sum(trend(model.rows) for model, _ in groups.values()) >= 0
        groups = {name: (replace(model, rises=rises), index) for name, (model, index) in groups.items()}
    given = {"n": rows.n, "sd": rows.sd, "group": labels, "row_numbers": numbers, "seed": seed, **options}
    made = partial(
        MeasuredFit, _fit_with=partial(fit_measured, rows.x, rows.response, **given), _row_numbers=numbers
    )
    with reporting_to(progress):
        result = checked_fit(made, pooled, groups, options, draws, int(seed))
        report(1)
    return result


def _rises(rows: Measurements, log_dose: bool, options: Mapping[str, Any]) -> bool:
    """With both plateaus fixed, the controls show where the curve starts even if the doses do nothing."""
    controls = rows.response[(rows.x == 0) & log_dose]
    if "top" in options and "bottom" in options and len(controls):
        return bool(controls.mean() < (options["top"] + options["bottom"]) / 2)
    return trend(rows) >= 0


def _check_responses(rows: Measurements, options: Mapping[str, Any], subject: str) -> None:
    responses, free = rows.response, 4 - len(options.keys() & {"top", "bottom", "hill"})
    if rows.n.sum() <= free:
        raise InputError(
            f"{subject} has {rows.n.sum():.0f} measurements, and a curve with {free} free parameters needs "
            f"at least {free + 1} to show any scatter. Add rows, or fix the top, the bottom or hill."
        )
    if np.ptp(responses) <= max(1e-10 * np.abs(responses).max(), 1e-30):
        raise InputError(f"{subject} has the same response in every row, so there is no curve to fit.")
    if responses.max() <= options.get("bottom", -np.inf) or responses.min() >= options.get("top", np.inf):
        raise InputError(
            f"{subject} has responses from {responses.min():g} to {responses.max():g}, all beyond the fixed "
            "plateau. Check its units, and that bottom is the lower plateau and top the upper."
        )
