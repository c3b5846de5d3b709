"""A fit's results as tables of text, for the terminal, the page and the report alike."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from mcmc_core.dose_response import Fit
from mcmc_lab.report.dose.analysis import Analysis
from mcmc_lab.report.summary import HEADINGS, format_number, summary_rows

_INTERVAL = ("median", "2.5%", "97.5%")


@dataclass(frozen=True)
class TextTable:
    """Headings and rows may hold the user's text. The title and the note never do."""

    title: str
    headings: Sequence[str]
    rows: Sequence[Sequence[str]]
    note: str = ""


def effective_doses(analysis: Analysis) -> TextTable:
    logged = analysis.fit.logged_base is not None

    def rows(curve: Fit) -> Iterable[list[str]]:
        for percent in analysis.percents:
            ends = curve.ed(percent)
            unlogged = interval_cells(*(float(curve.real_dose(end)) for end in ends)) if logged else []
            yield [f"ED{percent:g}", *interval_cells(*ends), *unlogged, _reach(curve, ends.q50)]

    headings = ["", *_INTERVAL, *(f"unlogged {name}" for name in _INTERVAL if logged), "doses tested"]
    note = "EDp is the dose at which p% of subjects respond, in the table's own units."
    if any(curve.has_background for curve in analysis.curves.values()):
        note += " With a background rate, it leaves aside what would happen at dose 0."
    if any(c.dose[0] >= 0 > c.ed(p).q50 for c in analysis.curves.values() for p in analysis.percents):
        note += "" if logged else " A negative value means that no real dose gives that response."
    return _by_group(analysis, "Effective doses", headings, rows, note)


def probabilities(analysis: Analysis) -> TextTable:
    def rows(curve: Fit) -> Iterable[list[str]]:
        for dose in analysis.doses:
            low, median, high = (float(ends[0]) for ends in curve.probability([dose]))
            yield [f"{dose:g}", *interval_cells(low, median, high), _reach(curve, dose)]

    headings = ["dose", *_INTERVAL, "doses tested"]
    note = "The chance that one subject responds. Outside the doses tested, it rests on the curve's shape."
    return _by_group(analysis, "Probability of a response", headings, rows, note)


def ratios(analysis: Analysis) -> TextTable:
    rows = [
        [f"{ratio.numerator} / {ratio.denominator}", *interval_cells(ratio.q025, ratio.q50, ratio.q975)]
        for ratio in analysis.fit.ed50_ratios
    ]
    note = (
        "A ratio of 2 means that the first group needs twice the dose. "
        "If the interval holds 1, the data do not show that the groups differ."
    )
    return TextTable("Ratios of ED50", ["groups", *_INTERVAL], rows, note)


def coefficients(analysis: Analysis) -> TextTable:
    note = (
        "MCSE is the mean's Monte Carlo error, and ESS how many independent draws the run is worth. "
        "R-hat compares the four chains, and should be at most 1.01."
    )
    return _by_group(analysis, "Coefficients", HEADINGS, lambda curve: summary_rows(curve.summary), note)


def predicted(analysis: Analysis) -> TextTable:
    def rows(curve: Fit) -> Iterable[list[str]]:
        for dose, n, seen, expected, low, high in zip(*curve.predicted, strict=True):
            verdict = "inside" if low <= seen <= high else "outside"
            yield [
                f"{dose:g}",
                f"{n:.0f}",
                f"{seen:.0f}",
                f"{expected:.1f}",
                f"{low:.0f} to {high:.0f}",
                verdict,
            ]

    headings = ["dose", "subjects", "observed", "predicted", "95% range", "observed is"]
    note = "If the model is right, about one count in twenty, or fewer, falls outside its range."
    if any(len(curve.predicted.dose) < len(curve.dose) for curve in analysis.curves.values()):
        note += " Neighbouring doses are pooled here, and shown at their mean."
    return _by_group(analysis, "Predicted against observed", headings, rows, note)


def sensitivity(analysis: Analysis) -> TextTable:
    def rows(curve: Fit) -> Iterable[list[str]]:
        for each in curve.sensitivity:
            cells = interval_cells(*each.ed50), interval_cells(*each.slope)
            yield [
                each.label,
                f"× {each.factor:.3g}",
                *(f"{mid} ({low} to {high})" for mid, low, high in cells),
            ]

    note = "The same data under other priors. If the rows agree, the data set the answer, and not the prior."
    headings = ["prior", "its sd", "ED50 (95% interval)", "slope (95% interval)"]
    return _by_group(analysis, "Sensitivity to the prior", headings, rows, note)


def data(analysis: Analysis) -> TextTable:
    def rows(curve: Fit) -> Iterable[list[str]]:
        counts = zip(curve.dose.tolist(), curve.n.tolist(), curve.responses.tolist(), strict=True)
        return ([f"{dose:.10g}", f"{n:.0f}", f"{responses:.0f}"] for dose, n, responses in counts)

    return _by_group(analysis, "Data", [analysis.dose_label, "subjects", "responses"], rows)


def interval_cells(low: float, median: float, high: float) -> list[str]:
    """Median, low and high, to four figures, or to more if that is what tells them apart."""
    width = high - low
    distance = abs(median) / width if 0 < width < math.inf else 0
    digits = min(2 + math.ceil(math.log10(distance)), 15) if distance > 100 else 4
    return [_number(value, digits) for value in (median, low, high)]


def _number(value: float, digits: int) -> str:
    text = format_number(value, f".{digits}g")
    return f"{float(text):.0f}" if "e+" in text and abs(value) < 1e9 else text


def _reach(curve: Fit, dose: float) -> str:
    lowest = curve.dose[curve.dose > 0][0] if curve.log_dose and dose != 0 else curve.dose[0]
    return "below" if dose < lowest else "above" if dose > curve.dose[-1] else "within"


def _by_group(
    analysis: Analysis,
    title: str,
    headings: Sequence[str],
    rows: Callable[[Fit], Iterable[list[str]]],
    note: str = "",
) -> TextTable:
    if not analysis.fit.groups:
        return TextTable(title, headings, list(rows(analysis.fit)), note)
    named = [[name, *row] for name, curve in analysis.curves.items() for row in rows(curve)]
    return TextTable(title, ["group", *headings], named, note)
