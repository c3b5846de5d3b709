"""A user's table with its fit, and the questions that they asked of it."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np

from mcmc_core.base import InputError, Notice
from mcmc_core.dose_response import CurveFit, Default, Fit, MeasuredFit, fit, fit_measured
from mcmc_lab.readers.doses import DoseTable
from mcmc_lab.readers.doses.words import BASES, words_of
from mcmc_lab.readers.table import ChoiceNeeded, quoted
from mcmc_lab.tools.draws.export import draws_csv

AnyFit = Fit | MeasuredFit

USUAL_PERCENTS = (10.0, 50.0, 90.0)
NAMES = ("ED50", "EC50", "IC50", "LC50", "LD50")
_OUTCOMES = {
    **{word: word for word in ("dead", "killed", "alive", "affected", "immobile", "cured")},
    **dict.fromkeys(("survived", "surviving", "survivors", "survival"), "surviving"),
}
_COUNT_WORDS = ("n", "no", "num", "number", "of", "count", "%")
_RATIO_OF_LOGS = Notice(
    "ratio_of_logs",
    "The doses look like logarithms, and a ratio of two logarithms says nothing about potency. "
    "Say that they are already logged, and to which base, for ratios of real doses.",
)


@dataclass(frozen=True, eq=False)
class Analysis:
    table: DoseTable
    fit: AnyFit
    percents: tuple[float, ...] = USUAL_PERCENTS  # the p of each EDp
    doses: tuple[float, ...] = ()  # where to report the curve's height
    crossings: tuple[float, ...] = ()  # heights, for the doses at which the curve crosses them
    name: str = NAMES[0]
    compare: bool = False  # whether to fit the other models that suit the table too
    x_label: str | None = None
    y_label: str | None = None

    @property
    def curves(self) -> dict[str, AnyFit]:
        """The fit of each group. A table with no groups has one, named ""."""
        return curves_of(self.fit)

    @property
    def yes_no_curves(self) -> dict[str, Fit]:
        return {name: curve for name, curve in self.curves.items() if isinstance(curve, Fit)}

    @property
    def chosen(self) -> tuple[Default, ...]:
        """What the fit chose for the options that were not given."""
        return self.fit.chosen if isinstance(self.fit, Fit) else ()

    @property
    def is_compared(self) -> bool:
        """Whether a comparison was asked for, and the table is small enough to have one."""
        try:
            return self.compare and bool(self.fit.comparison)
        except InputError:
            return False

    @property
    def fit_warnings(self) -> tuple[Notice, ...]:
        needs_base = self.fit.groups and looks_logged(self.table) and self.fit.logged_base is None
        named = (Notice(warning.code, self.named(warning.message)) for warning in self.fit.warnings)
        return (*([_RATIO_OF_LOGS] if needs_base else []), *named)

    @property
    def warnings(self) -> tuple[Notice, ...]:
        return (*self.table.warnings, *self.fit_warnings)

    def named(self, text: str) -> str:
        """The text with the user's name for ED50, and so for ED10 and EDp."""
        return re.sub(r"\bED(?=\d|p\b)", self.name[:2], text)

    @property
    def x_title(self) -> str:
        return self.x_label or self.table.dose_label

    @property
    def y_title(self) -> str:
        table = self.table
        if self.y_label or table.measured:
            return self.y_label or table.response_label
        # "Responding" would read as dying on a curve of survivors. Only a column of counts says what it
        # counts: one of outcomes may be headed "survival", with the dead counted.
        has_counts = ((table.responses > 0) & (table.responses < table.n)).any()
        outcome = " ".join(word for word in words_of(table.response_label) if word not in _COUNT_WORDS)
        return f"Proportion {_OUTCOMES[outcome] if has_counts and outcome in _OUTCOMES else 'responding'}"

    def draws_csv(self) -> str:
        curves = self.curves.items()
        names = [f"{group}: {p}" if group else p for group, curve in curves for p in curve.trace.names]
        return draws_csv(np.concatenate([curve.trace.draws for _, curve in curves], axis=2), names)


def curves_of(fit: CurveFit[Any]) -> dict[str, Any]:
    return dict(fit.groups) or {"": fit}


def has_effect(curve: AnyFit) -> bool:
    """Without a clear effect, ED50 is a ratio of two numbers that may be 0, and is not shown."""
    return all(warning.code != "no_clear_effect" for warning in curve.warnings)


def looks_logged(table: DoseTable) -> bool:
    return table.is_logged or bool(table.dose.min() < 0)


def fit_table(
    table: DoseTable, *, log_dose: bool | None = None, logged_base: float | None = None, **options: Any
) -> AnyFit:
    """`fit` or `fit_measured`, with refusals that name the file's own rows and columns.

    Unless a scale is given, a header that says that the doses are logarithms settles it.
    """
    if log_dose is None and logged_base is None and table.is_logged:
        log_dose, logged_base = False, table.logged_base
    negative = np.flatnonzero(table.dose < 0)
    if table.measured and logged_base is None and looks_logged(table):
        message = f"The doses in {quoted(table.dose_label)} look like logarithms. Choose their base."
        raise ChoiceNeeded(message, "logged_base", list(BASES))
    if log_dose and negative.size:
        raise InputError(
            f"Row {table.row_numbers[negative[0]]} has the dose {table.dose[negative[0]]:g}, which has no "
            "logarithm. If the doses are already logged, do not take their logarithm again."
        )
    if log_dose and table.is_logged:
        raise InputError(
            f"The header {quoted(table.dose_label)} says that the doses are already logged. "
            "Do not take their logarithm again, or else rename the column."
        )
    if table.unlogged:
        log_dose, logged_base = True, None
    options |= {"group": table.group, "logged_base": logged_base}
    if table.control_groups:
        options |= {"shared_controls": True} if len(table.treated_groups) > 1 else {"group": None}
    if table.measured:
        options |= {} if table.sd is None else {"n": table.n, "sd": table.sd}
        return fit_measured(table.dose, table.responses, row_numbers=table.row_numbers, **options)
    return fit(table.dose, table.n, table.responses, log_dose=log_dose, **options)
