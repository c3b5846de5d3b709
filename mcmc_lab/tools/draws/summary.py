"""A summary of draws as rows of text, for terminals, pages and reports alike."""

import csv
import io
import math
from dataclasses import astuple

from mcmc_core.diagnostics import ParameterSummary, Summary
from mcmc_lab.tools.draws.export import spreadsheet_text

HEADINGS = ("parameter", "mean", "sd", "2.5%", "50%", "97.5%", "MCSE", "bulk ESS", "tail ESS", "R-hat")


def summary_rows(summary: Summary) -> list[list[str]]:
    return [[name, *_cells(stats)] for name, stats in summary.parameters.items()]


def summary_csv(summary: Summary) -> str:
    """Every figure in full, with an empty cell where it is undefined."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(HEADINGS)
    for name, stats in summary.parameters.items():
        *figures, _ = astuple(stats)
        writer.writerow([spreadsheet_text(name), *("" if math.isnan(value) else value for value in figures)])
    return text.getvalue()


def _cells(stats: ParameterSummary) -> list[str]:
    location = f".{_digits(stats)}g"
    return [
        format_number(stats.mean, location),
        format_number(stats.sd),
        *(format_number(value, location) for value in (stats.q025, stats.q50, stats.q975)),
        format_number(float(f"{stats.mcse_mean:.2g}")),
        format_number(stats.ess_bulk, ".0f"),
        format_number(stats.ess_tail, ".0f"),
        format_number(stats.rhat, ".3f"),
    ]


def _digits(stats: ParameterSummary) -> int:
    """Enough significant digits to tell the quantiles apart, however far from zero they lie."""
    distance = abs(stats.mean) / stats.sd if stats.sd > 0 else 0
    return min(3 + math.ceil(math.log10(distance)), 15) if distance > 10 else 4


def format_number(value: float, spec: str = ".4g") -> str:
    return "undefined" if math.isnan(value) else format(value, spec)
