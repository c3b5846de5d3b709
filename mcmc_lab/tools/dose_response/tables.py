"""A fit's results as tables of text, for the terminal, the page and the report alike."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TypeVar

from mcmc_core.base import InputError
from mcmc_core.dose_response import Fit, Interval, MeasuredFit
from mcmc_lab.tools.comparison import SCORE_HEADINGS, explanation, marked, score_cells
from mcmc_lab.tools.dose_response.analysis import Analysis, AnyFit, curves_of, has_effect, looks_logged
from mcmc_lab.tools.dose_response.formats import interval_cells, interval_text
from mcmc_lab.tools.dose_response.series import is_one_outcome_a_row
from mcmc_lab.tools.draws.summary import HEADINGS, summary_rows
from mcmc_lab.tools.tables import TextTable

Curve = TypeVar("Curve", bound=AnyFit)

_INTERVAL = ("median", "2.5%", "97.5%")


def answers(analysis: Analysis) -> list[TextTable]:
    """Those of the results that this analysis has."""
    makers = (effective_doses, crossings, heights, potencies, ratios)
    return [table for make in makers if (table := make(analysis)).rows]


def effective_doses(analysis: Analysis) -> TextTable:
    curves = analysis.curves.values()
    if analysis.table.measured:
        note = (
            "EDp is the dose that takes the response p% of the way from the control's level to the far "
            "plateau. It is not the dose at which the response equals p."
        )
    else:
        note = "EDp is the dose of a p% effect, in the table's own units: "
        if any(curve.falls for curve in curves):
            note += "where the response falls with dose, ED10 takes it from 100% to 90%."
        else:
            note += "at ED10, 10% of subjects respond."
    if any(curve.has_background for curve in analysis.yes_no_curves.values()):
        note += " With a background rate, it leaves aside what would happen at dose 0."

    def doses(curve: AnyFit) -> dict[str, Interval]:
        return {analysis.named(f"ED{percent:g}"): curve.ed(percent) for percent in analysis.percents}

    return _doses(analysis, "Effective doses", "", doses, analysis.named(note))


def crossings(analysis: Analysis) -> TextTable:
    def doses(curve: AnyFit) -> dict[str, Interval]:
        return {f"{value:g}": curve.dose_at(value) for value in analysis.crossings}

    note = (
        "The dose at which the curve itself has this value, whatever its plateaus. It is inf where the curve "
        "never gets there, and 0 or less where it is past the value from the start."
    )
    heading = "response" if analysis.table.measured else "probability"
    return _doses(analysis, "Where the curve crosses a value", heading, doses, note)


def heights(analysis: Analysis) -> TextTable:
    def rows(curve: AnyFit) -> Iterable[list[str]]:
        for dose in analysis.doses:
            low, median, high = (float(ends[0]) for ends in curve.mean_response([dose]))
            yield [f"{dose:g}", *interval_cells(low, median, high), _reach(curve, dose)]

    title, note = "Probability of a response", "The chance that one subject responds."
    if analysis.table.measured:
        title, note = "Mean response", "The height of the curve. Single measurements scatter about it."
    note += " Outside the doses tested, it rests on the curve's shape."
    return _by_group(analysis.curves, title, ["dose", *_INTERVAL, "doses tested"], rows, note)


def ratios(analysis: Analysis) -> TextTable:
    rows = [
        [f"{r.numerator} / {r.denominator}", *interval_cells(*r[2:])]
        for r in analysis.fit.ed50_ratios
        if has_effect(analysis.curves[r.numerator]) and has_effect(analysis.curves[r.denominator])
    ]
    note = (
        "A ratio of 2 means that the first group needs twice the dose. "
        "If the interval holds 1, the data do not show that the groups differ."
    )
    return TextTable(f"Ratios of {analysis.name}", ["groups", *_INTERVAL], rows, note)


def potencies(analysis: Analysis) -> TextTable:
    fit = analysis.fit
    rows = [[f"{p.group} against {p.reference}", *interval_cells(*p[2:])] for p in fit.relative_potencies]
    note = "A potency of 2 means that half the dose has the same effect, at every level of effect."
    note += " Each effect is a share of the way between that group's own plateaus." * analysis.table.measured
    if check := fit.parallelism:
        verdict = "do not differ clearly" if check.is_parallel else "differ, so no single potency holds"
        note += f" Check of parallelism: fitted apart, the slopes {verdict} ({_p_value(check.p_value)})."
    return TextTable("Relative potency", ["groups", *_INTERVAL], rows, note)


def comparison(analysis: Analysis) -> TextTable:
    title = "Other models for this table"
    try:
        candidates = analysis.fit.comparison
    except InputError as error:
        return TextTable(title, ["not compared"], [[str(error)]])
    rows = []
    for each in candidates:
        label = marked(each.label + " (fitted)" * each.is_current, each)
        for name, curve in curves_of(each.fit).items():
            rows.append(
                [label, *[name] * bool(name), interval_text(curve.ed50), *score_cells(each, candidates[0])]
            )
    groups = ["group"] * bool(analysis.fit.groups)
    headings = ["model", *groups, f"{analysis.name} (95% interval)", *SCORE_HEADINGS]
    return TextTable(title, headings, rows, explanation(candidates))


def coefficients(analysis: Analysis) -> TextTable:
    def rows(curve: AnyFit) -> Iterable[list[str]]:
        for name, value, *cells in summary_rows(curve.summary):
            is_sampled = name in curve.trace.names
            yield [name, value, *(cells if is_sampled else ["fixed", *[""] * (len(cells) - 1)])]

    note = (
        "MCSE is the mean's Monte Carlo error, and ESS how many independent draws the run is worth. "
        "R-hat compares the four chains, and should be at most 1.01."
    )
    note = " ".join([note, *dict.fromkeys(n for c in analysis.curves.values() for n in c.summary.notes)])
    note += " log_ed50 is the natural logarithm of a real dose, and not to base 10." * analysis.table.measured
    return _by_group(analysis.curves, "Coefficients", HEADINGS, rows, note)


def predicted(analysis: Analysis) -> TextTable:
    """For yes/no outcomes only."""

    def rows(curve: Fit) -> Iterable[list[str]]:
        for dose, n, seen, expected, low, high in zip(*curve.predicted, strict=True):
            counts = f"{n:.0f}", f"{seen:.0f}", f"{expected:.1f}", f"{low:.0f} to {high:.0f}"
            yield [f"{dose:g}", *counts, "inside" if low <= seen <= high else "outside"]

    curves = analysis.yes_no_curves
    headings = ["dose", "subjects", "observed", "predicted", "95% range", "observed is"]
    note = "If the model is right, about one count in twenty, or fewer, falls outside its range."
    if any(len(curve.predicted.dose) < len(curve.dose) for curve in curves.values()):
        note += " Neighbouring doses are pooled here, and shown at their mean."
    return _by_group(curves, "Predicted against observed", headings, rows, note)


def sensitivity(analysis: Analysis) -> TextTable:
    def rows(curve: AnyFit) -> Iterable[list[str]]:
        for each in curve.sensitivity:
            answers = [interval_text(each.ed50), interval_text(each.slope)]
            failed = math.isnan(each.slope.q50)
            yield [each.label, f"× {each.factor:.3g}", *(["not converged"] * 2 if failed else answers)]

    note = "The same data under other priors. If the rows agree, the data set the answer, and not the prior."
    slope = "hill" if analysis.table.measured else "slope"
    headings = ["prior", "its sd", f"{analysis.name} (95% interval)", f"{slope} (95% interval)"]
    return _by_group(analysis.curves, "Sensitivity to the prior", headings, rows, note)


def data(analysis: Analysis) -> TextTable:
    table, label = analysis.table, analysis.table.dose_label

    def added_up(curve: Fit) -> Iterable[list[str]]:
        counts = zip(curve.dose.tolist(), curve.n.tolist(), curve.responses.tolist(), strict=True)
        return ([f"{dose:.10g}", f"{n:.0f}", f"{responses:.0f}"] for dose, n, responses in counts)

    if is_one_outcome_a_row(analysis):
        return _by_group(analysis.yes_no_curves, "Data", [label, "subjects", "responses"], added_up)
    columns = [("group", table.group)] if table.group else []
    columns.append((label, [f"{dose:.10g}" for dose in table.dose]))
    if isinstance(analysis.fit, MeasuredFit):
        fitted = analysis.fit.rows
        columns.insert(0, ("row", list(map(str, table.row_numbers))))
        columns.append((table.response_label, [f"{value:.10g}" for value in table.responses]))
        if table.sd is not None:
            columns += [("SD", [f"{sd:.4g}" for sd in table.sd]), ("n", [f"{n:.0f}" for n in table.n])]
        columns.append(("fitted", [f"{value:.4g}" for value in fitted.fitted]))
        columns.append(("standardised residual", [f"{value:.2f}" for value in fitted.standardised]))
    else:
        columns.append(("subjects", [f"{n:.0f}" for n in table.n]))
        columns.append(("responses", [f"{k:.0f}" for k in table.responses]))
    return TextTable("Data", [name for name, _ in columns], list(zip(*(c for _, c in columns), strict=True)))


def dose_cells(analysis: Analysis, dose: Interval) -> list[str]:
    """A curve on the linear scale runs on below dose 0, where no real dose is."""
    may_be_negative = analysis.fit.logged_base is not None or looks_logged(analysis.table)
    cells = interval_cells(*dose)
    return cells if may_be_negative else ["below 0" if cell.startswith("-") else cell for cell in cells]


def _p_value(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.2g}" if math.isfinite(p) else "no p-value"


def _doses(
    analysis: Analysis, title: str, heading: str, doses: Callable[[AnyFit], dict[str, Interval]], note: str
) -> TextTable:
    logged = analysis.fit.logged_base is not None

    def rows(curve: AnyFit) -> Iterable[list[str]]:
        for label, ends in doses(curve).items():
            unlogged = [interval_text(Interval(*map(curve.real_dose, ends)))] * logged
            cells = [*dose_cells(analysis, ends), *unlogged, _reach(curve, ends.q50)]
            yield [label, *(cells if has_effect(curve) else ["none", *[""] * (len(cells) - 1)])]

    headings = [heading, *_INTERVAL, *["unlogged"] * logged, "doses tested"]
    return _by_group(analysis.curves, title, headings, rows, note)


def _reach(curve: AnyFit, dose: float) -> str:
    lowest = curve.dose[curve.dose > 0][0] if curve.log_dose and dose != 0 else curve.dose[0]
    return "below" if dose < lowest else "above" if dose > curve.dose[-1] else "within"


def _by_group(
    curves: Mapping[str, Curve],
    title: str,
    headings: Sequence[str],
    rows: Callable[[Curve], Iterable[list[str]]],
    note: str = "",
) -> TextTable:
    if "" in curves:
        return TextTable(title, headings, list(rows(curves[""])), note)
    named = [[name, *row] for name, curve in curves.items() for row in rows(curve)]
    return TextTable(title, ["group", *headings], named, note)
