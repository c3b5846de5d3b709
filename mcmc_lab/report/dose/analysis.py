"""A user's table with its fit, and the questions that they asked of it."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from mcmc_core.base import InputError, Notice
from mcmc_core.dose_response import Fit, fit
from mcmc_lab.readers.doses import DoseTable
from mcmc_lab.readers.doses.dose_column import controls_among_logs
from mcmc_lab.readers.table import quoted
from mcmc_lab.report.draws import draws_csv

USUAL_PERCENTS = (10.0, 50.0, 90.0)
_RATIO_OF_LOGS = Notice(
    "ratio_of_logs",
    "The doses look like logarithms, and a ratio of two logarithms says nothing about potency. "
    "Say that they are already logged, and to which base, for ratios of real doses.",
)


@dataclass(frozen=True, eq=False)
class Analysis:
    table: DoseTable
    fit: Fit
    percents: tuple[float, ...] = USUAL_PERCENTS  # the p of each EDp
    doses: tuple[float, ...] = ()  # where to report the probability of a response

    @property
    def curves(self) -> dict[str, Fit]:
        """The fit of each group. A table with no groups has one, named ""."""
        return dict(self.fit.groups) or {"": self.fit}

    @property
    def warnings(self) -> tuple[Notice, ...]:
        looks_logged = self.table.is_logged or self.table.dose.min() < 0
        needs_base = self.fit.groups and looks_logged and self.fit.logged_base is None
        return (*self.table.warnings, *([_RATIO_OF_LOGS] if needs_base else []), *self.fit.warnings)

    @property
    def dose_label(self) -> str:
        return self.table.dose_label

    def draws_csv(self) -> str:
        curves = self.curves.items()
        names = [f"{group}: {p}" if group else p for group, curve in curves for p in curve.trace.names]
        return draws_csv(np.concatenate([curve.trace.draws for _, curve in curves], axis=2), names)


def fit_table(table: DoseTable, *, log_dose: bool, logged_base: float | None = None, **options: Any) -> Fit:
    """`mcmc_core.fit`, with refusals that name the file's own rows and columns."""
    if log_dose and (negative := np.flatnonzero(table.dose < 0)).size:
        raise InputError(
            f"Row {table.row_numbers[negative[0]]} has the dose {table.dose[negative[0]]:g}, which has no "
            "logarithm. If the doses are already logged, do not take their logarithm again."
        )
    if log_dose and table.is_logged:
        raise InputError(
            f"The header {quoted(table.dose_label)} says that the doses are already logged. "
            "Do not take their logarithm again, or else rename the column."
        )
    if logged_base and table.named_controls:
        raise InputError(controls_among_logs(table.named_controls[0]))
    options |= {"group": table.group, "log_dose": log_dose, "logged_base": logged_base}
    return fit(table.dose, table.n, table.responses, **options)
