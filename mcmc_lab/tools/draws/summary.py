"""A summary of draws as rows of text, for terminals, pages and reports alike."""

import math

from mcmc_core.diagnostics import ParameterSummary, Summary, ess_text, rhat_text
from mcmc_core.diagnostics.summary import FIGURES
from mcmc_lab.tools.draws.export import spreadsheet_text
from mcmc_lab.tools.tables import csv_text

HEADINGS = ("parameter", "median", "2.5%", "97.5%", "mean", "sd", "MCSE", "bulk ESS", "tail ESS", "R-hat")
NONE = "none"  # in place of a mean or sd that does not exist
_CSV_HEADINGS = ("parameter", "mean", "sd", "2.5%", "50%", "97.5%", "MCSE", "bulk ESS", "tail ESS", "R-hat")


def summary_rows(summary: Summary) -> list[list[str]]:
    return [[name, *_cells(stats)] for name, stats in summary.parameters.items()]


def summary_figures(stats: ParameterSummary) -> dict[str, float]:
    """What the JSON and the CSV hold."""
    return {name: getattr(stats, name) for name in FIGURES}


def summary_csv(summary: Summary) -> str:
    """Every figure in full, with an empty cell where it is undefined."""
    rows = (
        [spreadsheet_text(name), *("" if math.isnan(x) else x for x in summary_figures(stats).values())]
        for name, stats in summary.parameters.items()
    )
    return csv_text([_CSV_HEADINGS, *rows])


def _cells(stats: ParameterSummary) -> list[str]:
    location = f".{_digits(stats)}g"
    return [
        *(format_number(value, location) for value in (stats.q50, stats.q025, stats.q975)),
        format_number(stats.mean, location) if stats.moments >= 1 else NONE,
        format_number(stats.sd) if stats.moments == 2 else NONE,
        format_number(float(f"{stats.mcse_mean:.2g}")) if stats.moments == 2 else NONE,
        ess_text(stats.ess_bulk),
        ess_text(stats.ess_tail),
        rhat_text(stats.rhat),
    ]


def _digits(stats: ParameterSummary) -> int:
    """Enough significant digits to tell the quantiles apart, however far from zero they lie."""
    spread = (stats.q975 - stats.q025) / 4
    distance = abs(stats.q50) / spread if spread > 0 else 0
    return min(3 + math.ceil(math.log10(distance)), 15) if distance > 10 else 4


def format_number(value: float, spec: str = ".4g") -> str:
    return "undefined" if math.isnan(value) else format(value, spec)
