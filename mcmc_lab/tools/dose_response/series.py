"""The numbers behind the figures and the listings of data, one group at a time."""

from dataclasses import dataclass

import numpy as np

from mcmc_core.base import Array, Flags
from mcmc_core.dose_response import Band, Fit, Interval
from mcmc_lab.tools.dose_response.analysis import Analysis, AnyFit, has_effect
from mcmc_lab.tools.dose_response.formats import figure_text

_MARGIN = 0.04  # of a log axis, beyond the doses at each end


@dataclass(frozen=True, kw_only=True)
class Series:
    """`dose`, `observed` and `residuals` have an entry for each point."""

    name: str
    dose: Array
    observed: Array
    residuals: Array
    sd: Array | None  # where the points are means
    is_share: bool
    curve_doses: Array
    curve: Band
    at_control: Band | None  # on a log axis, the curve's height at dose 0
    ed50: Interval | None
    ed50_text: str


def series_of(analysis: Analysis) -> list[Series]:
    return [_series(analysis, name, curve) for name, curve in analysis.curves.items()]


def is_one_outcome_a_row(analysis: Analysis) -> bool:
    """Such rows are subjects or their frequencies, and not replicates, so they are shown added up."""
    table = analysis.table
    return not table.measured and bool(((table.responses == 0) | (table.responses == table.n)).all())


def _series(analysis: Analysis, name: str, curve: AnyFit) -> Series:
    sd = None
    if isinstance(curve, Fit) and is_one_outcome_a_row(analysis):
        dose, n, seen, expected, _, _ = curve.predicted
        observed = seen / n
        residuals = (seen - expected) / np.sqrt(np.maximum(expected * (1 - expected / n), 1e-12))
    else:
        rows, own = curve.rows, _own_rows(analysis, name, curve)
        dose, observed, residuals = rows.dose[own], rows.observed[own], rows.standardised[own]
        sd = None if analysis.table.sd is None else analysis.table.sd[rows.index[own]]
    low, high = curve.curve_doses[[0, -1]]
    points = 100 if len(analysis.curves) <= 6 else 40
    margin = (high / low) ** _MARGIN if curve.log_dose else 1
    doses = (np.geomspace if curve.log_dose else np.linspace)(low / margin, high * margin, points)
    real_ed50 = Interval(*map(curve.real_dose, curve.ed50))
    return Series(
        name=name,
        dose=dose,
        observed=observed,
        residuals=residuals,
        sd=sd,
        is_share=isinstance(curve, Fit),
        curve_doses=doses,
        curve=curve.mean_response(doses),
        at_control=curve.mean_response([0]) if curve.log_dose and curve.dose[0] == 0 else None,
        ed50=curve.ed50 if has_effect(curve) else None,
        ed50_text=f"{analysis.name} = {figure_text(real_ed50)}"
        if has_effect(curve)
        else f"no {analysis.name}",
    )


def _own_rows(analysis: Analysis, name: str, curve: AnyFit) -> Flags:
    """Every group holds the shared controls. Each is drawn once: with its group, or else with the first."""
    table, index = analysis.table, curve.rows.index
    if not (curve.shared_controls and table.group):
        return np.ones(len(index), dtype=bool)
    names = {name, *(table.control_groups if name == next(iter(analysis.curves)) else ())}
    return np.array([table.group[i] in names for i in index])
