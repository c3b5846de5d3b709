"""From a table and its options to a fit."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import partial
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mcmc_core.base import Array, Indices, InputError
from mcmc_core.dose_response import table
from mcmc_core.dose_response.curves import CURVES
from mcmc_core.dose_response.groups import MAX_DRAWS, fit_groups
from mcmc_core.dose_response.hill_model import HillModel, Measurements, trend
from mcmc_core.dose_response.logistic import Counts
from mcmc_core.dose_response.measured_result import MeasuredFit
from mcmc_core.dose_response.yes_no_model import YesNoModel
from mcmc_core.dose_response.yes_no_result import Fit

DEFAULT_DRAWS = 16_000
MIN_DRAWS = 16
_PRIOR_SDS = (1e-6, 1e6)


def fit(
    dose: ArrayLike,
    n: ArrayLike,
    responses: ArrayLike,
    *,
    group: Iterable[object] | None = None,
    log_dose: bool = False,
    logged_base: float | None = None,
    prior_sd: float | None = None,
    curve: str = "logistic",
    background: bool = False,
    overdispersed: bool = False,
    shared_controls: bool = False,
    shared_slope: bool = False,
    draws: int = DEFAULT_DRAWS,
    seed: int = 0,
    progress: Callable[[float], None] | None = None,
) -> Fit:
    """Fit a curve to rows in which `responses` of `n` subjects responded at `dose`.

    `curve` is "logistic", "probit" or "cloglog". `overdispersed` makes each row a batch with a
    beta-binomial count. `group` names each row's group, for one curve a group; groups may share the
    controls and the slope. The dose is modelled as given, unless `log_dose` asks for its natural log:
    then rows at dose 0 are controls, and give the model a background rate if any of them respond.
    `background` asks for that rate even if none does, since a few controls can miss it by chance.
    `logged_base` says that the doses are already logarithms to that base. `prior_sd` puts N(0, prior_sd²)
    on the raw intercept and slope, in place of a default that does not depend on the units. `draws`
    counts kept draws over four chains, and is rounded up to fill them. `progress` is told the share done.
    Bad input raises `InputError`.
    """
    _check_options(logged_base, prior_sd, draws, seed, progress)
    flags: dict[str, object] = {
        "log_dose": log_dose,
        "background": background,
        "overdispersed": overdispersed,
    }
    flags |= {"shared_controls": shared_controls, "shared_slope": shared_slope}
    options = _chosen(flags, {"logged_base": logged_base, "prior_sd": prior_sd})
    if log_dose and logged_base is not None:
        raise InputError("Choose log dose or already logged, not both: that would take the log twice.")
    if not (isinstance(curve, str) and curve in CURVES):
        raise InputError(f"curve must be one of {', '.join(CURVES)}.")
    if curve != "logistic":
        options["curve"] = curve
    if shared_slope and not (log_dose or logged_base):
        raise InputError("A shared slope gives a relative potency only on a log scale. Use log dose.")
    rows = table.checked_rows(dose, n, responses, log_dose=log_dose)

    def model_of(index: Indices, subject: str) -> tuple[YesNoModel, Indices]:
        index = index[rows.n[index] > 0]
        own = Counts(*(column[index] for column in rows))
        merged = table.merged(own, log_dose=log_dose, subject=subject)
        model = YesNoModel(
            table=merged,
            log_dose=bool(log_dose),
            prior_sd=options.get("prior_sd"),
            link=curve,
            overdispersed=bool(overdispersed),
            given_rows=own,
            always_background=bool(background),
        )
        if background and not model.controls[0]:
            raise InputError(
                f"{subject} has no controls to show a background rate. That needs rows at dose 0, and a fit "
                "on the log of the dose."
            )
        return model, index

    pooled = model_of(np.arange(len(rows.x)), "The table")
    labels, members = _members(group, rows.x, bool(log_dose), options)
    groups = {name: model_of(index, _subject(name)) for name, index in members.items()}
    if overdispersed and not pooled[0].has_batches:
        raise InputError(
            "The overdispersed model needs one row a batch, such as a tank or a litter, but in every row "
            "here all subjects responded or none did. Add the subjects up by batch, or leave the option out."
        )
    if overdispersed or curve != "logistic" or shared_controls or shared_slope:
        _check_size(
            len(pooled[1]) if overdispersed else len(pooled[0].doses), "rows" if overdispersed else "doses"
        )
    if shared_controls or shared_slope:
        common = pooled[0].background
        groups = {name: (replace(m, given_background=common), i) for name, (m, i) in groups.items()}
    again = partial(fit, *rows, group=labels, seed=seed, **options)
    return fit_groups(partial(Fit, _fit_with=again), pooled, groups, options, int(draws), int(seed), progress)


def fit_measured(
    dose: ArrayLike,
    response: ArrayLike,
    *,
    group: Iterable[object] | None = None,
    top: float | None = None,
    bottom: float | None = None,
    hill: float | None = None,
    growing_scatter: bool = False,
    shared_controls: bool = False,
    shared_slope: bool = False,
    logged_base: float | None = None,
    row_numbers: ArrayLike | None = None,
    draws: int = DEFAULT_DRAWS,
    seed: int = 0,
    progress: Callable[[float], None] | None = None,
) -> MeasuredFit:
    """Fit a four-parameter Hill curve, rising or falling, to one measured `response` a row.

    Rows at dose 0 lie on its first plateau. `top` and `bottom` fix a plateau, and `hill` the size of the
    slope, whose sign comes from the data: 1 gives the Emax curve. `growing_scatter` lets the standard
    deviation grow with the mean. `row_numbers` are what warnings call the rows. The rest is as in `fit`.
    """
    _check_options(logged_base, None, draws, seed, progress)
    options = _chosen(
        {
            "growing_scatter": growing_scatter,
            "shared_controls": shared_controls,
            "shared_slope": shared_slope,
        },
        {"top": top, "bottom": bottom, "hill": hill, "logged_base": logged_base},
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
    rows = table.checked_measurements(dose, response, log_dose=log_dose)
    numbers = np.arange(1, len(rows.x) + 1) if row_numbers is None else np.array(row_numbers)
    if numbers.shape != rows.x.shape or numbers.dtype.kind not in "iu":
        raise InputError("row_numbers must hold one whole number a row.")
    is_joint = shared_controls or shared_slope

    def model_of(index: Indices, subject: str) -> tuple[HillModel, Indices]:
        own = Measurements(rows.x[index], rows.response[index])
        table.check_two_doses(np.unique(own.x), log_dose, subject)
        _check_responses(own.response, options, subject)
        model = HillModel(
            rows=own,
            logged_base=options.get("logged_base"),
            top=options.get("top"),
            bottom=options.get("bottom"),
            hill=options.get("hill"),
            growing_scatter=bool(growing_scatter),
            rises=_rises(own, log_dose, options),
            typical_response=float(np.sqrt(np.mean((rows if is_joint else own).response ** 2))),
        )
        return model, index

    pooled = model_of(np.arange(len(rows.x)), "The table")
    _check_size(len(pooled[0].doses), "doses")
    labels, members = _members(group, rows.x, log_dose, options)
    groups = {name: model_of(index, _subject(name)) for name, index in members.items()}
    if is_joint and (top is None) != (bottom is None):  # the same plateau must be fixed in every group
        rises = sum(trend(model.rows) for model, _ in groups.values()) >= 0
        groups = {name: (replace(model, rises=rises), index) for name, (model, index) in groups.items()}
    again = partial(fit_measured, *rows, group=labels, row_numbers=numbers, seed=seed, **options)
    result = partial(MeasuredFit, _fit_with=again, _row_numbers=numbers)
    return fit_groups(result, pooled, groups, options, int(draws), int(seed), progress)


def _members(
    group: Iterable[object] | None, doses: Array, log_dose: bool, options: Mapping[str, Any]
) -> tuple[Iterable[object] | None, dict[str, Indices]]:
    """The group of each row, in a form that can be read again, and the rows of each group."""
    is_shared = (doses == 0) & ("shared_controls" in options)
    if "shared_controls" in options and not (log_dose and is_shared.any()):
        raise InputError("Shared controls need rows at dose 0, and a fit on the log of the dose.")
    labels = list(group) if group is not None and np.iterable(group) and not isinstance(group, str) else group
    members = {} if labels is None else table.rows_by_group(labels, is_shared)
    if len(members) < 2 and ("shared_controls" in options or "shared_slope" in options):
        raise InputError("Sharing controls or a slope needs two or more groups. Name the column of groups.")
    return labels, members


def _rises(rows: Measurements, log_dose: bool, options: Mapping[str, Any]) -> bool:
    """With both plateaus fixed, the controls show where the curve starts even if the doses do nothing."""
    controls = rows.response[(rows.x == 0) & log_dose]
    if "top" in options and "bottom" in options and len(controls):
        return bool(controls.mean() < (options["top"] + options["bottom"]) / 2)
    return trend(rows) >= 0


def _subject(group: str) -> str:
    return f"Group “{group[:40]}”"


def _check_size(count: int, what: str) -> None:
    if count > table.MAX_DOSES:
        raise InputError(
            f"The table has {count:,} {what}, and this model takes {table.MAX_DOSES:,}. Round the doses, or "
            "add rows up. Only the plain logistic model takes more."
        )


def _check_responses(responses: Array, options: Mapping[str, Any], subject: str) -> None:
    free = 4 - len(options.keys() & {"top", "bottom", "hill"})
    if len(responses) <= free:
        raise InputError(
            f"{subject} has {len(responses)} rows, and a curve with {free} free parameters needs at least "
            f"{free + 1} to show any scatter. Add rows, or fix the top, the bottom or hill."
        )
    if np.ptp(responses) <= max(1e-10 * np.abs(responses).max(), 1e-30):
        raise InputError(f"{subject} has the same response in every row, so there is no curve to fit.")
    if responses.max() <= options.get("bottom", -np.inf) or responses.min() >= options.get("top", np.inf):
        raise InputError(
            f"{subject} has responses from {responses.min():g} to {responses.max():g}, all beyond the fixed "
            "plateau. Check its units, and that bottom is the lower plateau and top the upper."
        )


def _chosen(flags: dict[str, object], numbers: dict[str, object]) -> dict[str, Any]:
    """The options that are not at their defaults."""
    for name, flag in flags.items():
        if not isinstance(flag, bool | np.bool_):
            raise InputError(f"{name} must be True or False.")
    options: dict[str, Any] = {name: True for name, flag in flags.items() if flag}
    for name, number in numbers.items():
        if isinstance(number, Real) and abs(float(number)) <= 1e30:
            options[name] = float(number)
        elif number is not None:
            raise InputError(f"{name} must be a number, or be left out.")
    return options


def _check_options(
    logged_base: object, prior_sd: object, draws: object, seed: object, progress: object
) -> None:
    if logged_base is not None and not (isinstance(logged_base, Real) and 1 < float(logged_base) < np.inf):
        raise InputError("The base of the logarithms must be a number above 1, such as 10 or 2.")
    low, high = _PRIOR_SDS
    if prior_sd is not None and not (isinstance(prior_sd, Real) and low <= float(prior_sd) <= high):
        raise InputError(
            f"The prior's sd must be a number from {low:g} to {high:g}. Leave it out for a prior that suits "
            "any units."
        )
    if not (isinstance(draws, Integral) and MIN_DRAWS <= int(draws) <= MAX_DRAWS):
        raise InputError(f"draws must be a whole number from {MIN_DRAWS} to {MAX_DRAWS:,}.")
    if not (isinstance(seed, Integral) and int(seed) >= 0):
        raise InputError("The seed must be a whole number, 0 or more.")
    if progress is not None and not callable(progress):
        raise InputError("progress must be a function that takes the share done.")
