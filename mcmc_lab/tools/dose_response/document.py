"""The report of a dose-response fit: one HTML file that needs no network."""

from mcmc_lab import __version__
from mcmc_lab.tools.dose_response import panels, sentences, tables
from mcmc_lab.tools.dose_response.analysis import Analysis
from mcmc_lab.tools.dose_response.figure import curve_figure, residual_figure
from mcmc_lab.tools.dose_response.script import python_script
from mcmc_lab.tools.html import Report


def html_report(analysis: Analysis, source: str) -> str:
    """`source` names where the table came from."""
    report, seed = Report("Dose-response report", source), analysis.fit.seed

    size = sentences.data_size(analysis)
    report.say(f"{source} · {size} · MCMC Lab {__version__} · seed {seed}", style="note")
    report.say(*sentences.headline(analysis), style="headline")
    report.say(sentences.meaning(analysis))

    report.section("Warnings")
    report.say(*(warning.message for warning in analysis.warnings), style="warning")
    report.say(*(offers := sentences.offers(analysis)).values())
    if not (analysis.warnings or offers):
        report.say(analysis.named(sentences.NO_WARNINGS))

    report.section("Results")
    report.image(curve_figure(analysis, "svg"), "The dose-response curve", sentences.figure_caption(analysis))
    report.tables(*tables.answers(analysis))

    report.section("Coefficients and diagnostics")
    report.tables(tables.coefficients(analysis))
    report.figures(panels.trace_panel(analysis))

    report.section("Does the model fit?")
    report.image(residual_figure(analysis, "svg"), "Residuals against dose", sentences.RESIDUALS)
    report.figures(*panels.predicted_panels(analysis))
    report.tables(tables.predicted(analysis))
    report.say(*sentences.fit_checks(analysis))
    if analysis.compare:
        report.tables(tables.comparison(analysis))
    if analysis.is_compared:
        report.figures(panels.comparison_panel(analysis))

    report.section("Does the prior matter?")
    report.figures(panels.prior_panel(analysis))
    report.tables(tables.sensitivity(analysis))

    report.section("Methods: model, prior and sampler")
    report.say(sentences.methods(analysis))

    report.section("The data")
    report.say(*analysis.table.account)
    report.tables(tables.data(analysis))
    report.script(python_script(analysis), "repeat_fit.py")
    return report.html()
