"""From a table of yes/no outcomes and its options to a fit."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mcmc_core.base import Indices, InputError
from mcmc_core.dose_response import defaults, table
from mcmc_core.dose_response.checks import SIGNIFICANT
from mcmc_core.dose_response.curves import CURVES
from mcmc_core.dose_response.defaults import Default
from mcmc_core.dose_response.groups import checked_fit, members_of, subject_of
from mcmc_core.dose_response.logistic import Counts
from mcmc_core.dose_response.options import check_options, given_options
from mcmc_core.dose_response.progress import report, reporting_to
from mcmc_core.dose_response.yes_no_model import YesNoModel
from mcmc_core.dose_response.yes_no_result import Fit

_MOST_GAMMA_TERMS = 5 * table.MAX_DOSES  # a row has at most five


def fit(
    dose: ArrayLike,
    n: ArrayLike,
    responses: ArrayLike,
    *,
    group: Iterable[object] | None = None,
    log_dose: bool | None = None,
    logged_base: float | None = None,
    prior_sd: float | None = None,
    curve: str = "logistic",
    background: bool | None = None,
    overdispersed: bool | None = None,
    shared_controls: bool = False,
    shared_slope: bool = False,
    draws: int | None = None,
    seed: int = 0,
    progress: Callable[[float], None] | None = None,
) -> Fit:
    """Fit a curve to rows in which `responses` of `n` subjects responded at `dose`.

    `curve` is "logistic", "probit" or "cloglog". `group` names each row's group, for one curve a group;
    groups may share the controls and the slope. `logged_base` says that the doses are already logarithms to
    that base. `prior_sd` puts N(0, prior_sd²) on the raw intercept and slope, in place of a default that
    does not depend on the units.

    Three options are chosen from the table unless they are given, and the result's `chosen` says how.
    `log_dose` models the natural log of the dose, and makes the rows at dose 0 controls. `background`
    estimates the rate at dose 0 even if no control responded. `overdispersed` makes each row a batch with a
    beta-binomial count.

    `draws` counts kept draws over four chains, and is rounded up to fill them. Without it, chains that fail
    their checks run for longer, and if they still fail, `NoAnswerError` is raised. `progress` is told the
    share done. Bad input raises `InputError`.
    """
    check_options(logged_base, prior_sd, draws, seed, progress)
    options = given_options(
        {"shared_controls": shared_controls, "shared_slope": shared_slope},
        {"logged_base": logged_base, "prior_sd": prior_sd},
        {"log_dose": log_dose, "background": background, "overdispersed": overdispersed},
    )
    if log_dose and logged_base is not None:
        raise InputError("Choose log dose or already logged, not both: that would take the log twice.")
    if not (isinstance(curve, str) and curve in CURVES):
        raise InputError(f"curve must be one of {', '.join(CURVES)}.")
    if curve != "logistic":
        options["curve"] = curve
    rows = table.checked_rows(dose, n, responses, log_dose=bool(log_dose))
    chosen = [defaults.dose_scale(rows, options)] if log_dose is None and logged_base is None else []
    log_dose = chosen[0].value if chosen else bool(log_dose)
    if shared_slope and not (log_dose or logged_base):
        raise InputError("A shared slope gives a relative potency only on a log scale. Use log dose.")
    labels, members = members_of(group, rows.x, log_dose, options)
    curves = [_rows_at(rows, index)[0] for index in members.values() or [np.arange(len(rows.x))]]
    controls = [each.responses[each.x == 0] for each in curves] if log_dose and background is None else []
    if any(len(each) and not each.any() for each in controls):  # otherwise there is nothing to choose
        chosen.append(defaults.BACKGROUND)
    if controls and all(map(len, controls)):  # as an argument, True demands controls in every group
        options["background"] = True

    def run(*scatter: Default) -> Fit:
        settled: dict[str, Any] = (
            {"log_dose": log_dose} | options | {each.option: each.value for each in scatter}
        )
        again = partial(fit, *rows, group=labels, seed=seed, **settled)
        made = partial(Fit, chosen=(*chosen, *scatter), _fit_with=again)
        return checked_fit(made, *_yes_no_models(rows, members, settled), settled, draws, int(seed))

    with reporting_to(progress):
        result = run(defaults.scatter(curves)) if overdispersed is None else run()
        if overdispersed is None and (straying := _straying(result)):
            result = run(defaults.HETEROGENEITY)
            groups = {name: replace(each, _strays=name in straying) for name, each in result.groups.items()}
            result = replace(result, groups=groups, _strays=True)
        report(1)
    return result


def _rows_at(rows: Counts, index: Indices) -> tuple[Counts, Indices]:
    """Those of the rows at `index` that have subjects, and their places."""
    index = index[rows.n[index] > 0]
    return Counts(*(column[index] for column in rows)), index


def _yes_no_models(
    rows: Counts, members: Mapping[str, Indices], options: Mapping[str, Any]
) -> tuple[tuple[YesNoModel, Indices], dict[str, tuple[YesNoModel, Indices]]]:
    """The model of all the rows, and that of each group."""

    def model_of(index: Indices, subject: str) -> tuple[YesNoModel, Indices]:
        own, index = _rows_at(rows, index)
        model = YesNoModel(
            table=table.merged(own, log_dose=options["log_dose"], subject=subject),
            log_dose=options["log_dose"],
            prior_sd=options.get("prior_sd"),
            link=options.get("curve", "logistic"),
            overdispersed=options["overdispersed"],
            given_rows=own,
            always_background=options.get("background", True),
        )
        if options.get("background") and not model.controls[0]:
            raise InputError(
                f"{subject} has no controls to show a background rate. That needs rows at dose 0, and a fit "
                "on the log of the dose."
            )
        return model, index

    pooled, index = model_of(np.arange(len(rows.x)), "The table")
    groups = {name: model_of(own, subject_of(name)) for name, own in members.items()}
    is_joint = "shared_controls" in options or "shared_slope" in options
    if pooled.overdispersed and not pooled.has_batches:
        raise InputError(
            "The overdispersed model needs one row a batch, such as a tank or a litter, but in every row "
            "here all subjects responded or none did. Add the subjects up by batch, or leave the option out."
        )
    if pooled.overdispersed and not _suits_beta_binomial(pooled):
        raise InputError(
            f"The table has {len(index):,} batches at {len(pooled.doses):,} doses, too many different ones "
            "for the beta-binomial model. Round the doses, or ask for binomial counts."
        )
    if pooled.link != "logistic" or is_joint:
        table.check_dose_count(pooled.doses)
    if is_joint:
        common = pooled.background
        groups = {name: (replace(m, given_background=common), i) for name, (m, i) in groups.items()}
    return (pooled, index), groups


def _suits_beta_binomial(model: YesNoModel) -> bool:
    return len(model.doses) <= table.MAX_DOSES and len(model.gamma_terms.dose) <= _MOST_GAMMA_TERMS


def _straying(result: Fit) -> list[str]:
    """The curves, by group, whose batches are further from them than binomial counts would be."""
    model, curves = result._model, result.groups or {"": result}
    if model.overdispersed or not model.has_batches:
        return []
    if not (model.log_dose or result.logged_base) and defaults.rises_by_multiples(model.doses):
        return []  # the linear scale, which was asked for, is the likelier cause
    names = [name for name, curve in curves.items() if curve.fit_p_value < SIGNIFICANT / len(curves)]
    return names if names and _suits_beta_binomial(model) else []
