"""The report: one HTML file that needs no network."""

import base64
from collections.abc import Iterable
from html import escape
from itertools import count
from pathlib import Path

from plotly.io import to_html
from plotly.offline import get_plotlyjs

from mcmc_lab import __version__
from mcmc_lab.figures import to_plotly
from mcmc_lab.report.dose import panels, sentences, tables
from mcmc_lab.report.dose.analysis import Analysis
from mcmc_lab.report.dose.figure import curve_figure, residual_figure
from mcmc_lab.report.dose.script import python_script
from mcmc_lab.scene import Panel

_MAX_ROWS = 500
_SHORT_TABLE = 25  # rows, kept on one printed page
_WIDE_TABLE = 7  # columns
_SHORT_SCRIPT = 80  # lines
_NO_NETWORK = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data: blob:"
_PLOT_STYLE = {"layout": {"xaxis": {"gridcolor": "#e6e8eb"}, "yaxis": {"gridcolor": "#e6e8eb"}}}


def html_report(analysis: Analysis, source: str) -> str:
    """`source` names where the table came from."""
    fit, numbers = analysis.fit, count(1)

    def figure(panel: Panel) -> str:
        return _figure(panel, next(numbers))

    def image(svg: bytes, name: str, caption: str) -> str:
        address = "data:image/svg+xml;base64," + base64.b64encode(svg).decode()
        return (
            f'<figure><img src="{address}" alt="{name}">'
            f"<figcaption>Figure {next(numbers)}. {escape(caption)}</figcaption></figure>"
        )

    warnings = _paragraphs((warning.message for warning in analysis.warnings), "warning")
    body = [
        "<h1>Dose-response report</h1>",
        _paragraphs(
            [f"{source} · {sentences.data_size(analysis)} · MCMC Lab {__version__} · seed {fit.seed}"], "note"
        ),
        _paragraphs(sentences.headline(analysis), "headline"),
        _paragraphs([sentences.meaning(analysis)]),
        "<h2>Warnings</h2>",
        warnings or _paragraphs([analysis.named(sentences.NO_WARNINGS)]),
        _paragraphs((sentences.other_scatter(analysis) or ())[1:]),
        "<h2>Results</h2>",
        image(curve_figure(analysis, "svg"), "The dose-response curve", sentences.figure_caption(analysis)),
        *map(_table, tables.answers(analysis)),
        "<h2>Coefficients and diagnostics</h2>",
        _table(tables.coefficients(analysis)),
        figure(panels.trace_panel(analysis)),
        "<h2>Does the model fit?</h2>",
        image(residual_figure(analysis, "svg"), "Residuals against dose", sentences.RESIDUALS),
        *map(figure, panels.predicted_panels(analysis)),
        _table(tables.predicted(analysis)),
        _paragraphs(sentences.fit_checks(analysis)),
        _table(tables.comparison(analysis)) if analysis.compare else "",
        figure(panels.comparison_panel(analysis)) if analysis.is_compared else "",
        "<h2>Does the prior matter?</h2>",
        figure(panels.prior_panel(analysis)),
        _table(tables.sensitivity(analysis)),
        "<h2>Methods: model, prior and sampler</h2>",
        _paragraphs([sentences.methods(analysis)]),
        "<h2>The data</h2>",
        _paragraphs(analysis.table.account),
        _table(tables.data(analysis)),
        _script(python_script(analysis)),
    ]
    head = [
        '<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">',
        f'<meta http-equiv="Content-Security-Policy" content="{_NO_NETWORK}">',
        f"<title>Dose-response report: {escape(source)}</title>",
        f"<style>{Path(__file__).with_name('report.css').read_text(encoding='utf-8')}</style>",
        f"<script>{get_plotlyjs()}</script>",
    ]
    lines = [
        '<!doctype html><html lang="en"><head>',
        *head,
        "</head><body><main>",
        *body,
        "</main></body></html>",
    ]
    return "\n".join(lines)


def _figure(panel: Panel, number: int) -> str:
    figure = to_plotly(panel)
    figure["layout"]["template"] = _PLOT_STYLE
    plot = to_html(
        figure,
        config={"displayModeBar": False},
        include_plotlyjs=False,
        full_html=False,
        validate=False,
        div_id=f"plot-{number}",  # not Plotly's random one, so that a fit always gives the same file
    )
    caption = f"<figcaption>Figure {number}. {escape(panel.description)}</figcaption>"
    return f'<figure><div class="plot">{plot}</div>{caption}</figure>'


def _paragraphs(texts: Iterable[str], style: str = "") -> str:
    return "\n".join(f'<p class="{style}">{escape(text)}</p>' for text in texts if text)


def _table(table: tables.TextTable) -> str:
    if not table.rows:
        return ""
    head = "".join(f"<th>{escape(heading)}</th>" for heading in table.headings)
    rows = ("".join(f"<td>{escape(cell)}</td>" for cell in row) for row in table.rows[:_MAX_ROWS])
    cut = f"The first {_MAX_ROWS} of {len(table.rows):,} rows. The script below has or computes the rest."
    body = "".join(f"<tr>{row}</tr>" for row in rows)
    notes = _paragraphs([table.note, cut * (len(table.rows) > _MAX_ROWS)], "note")
    style = (
        "table" + " short" * (len(table.rows) <= _SHORT_TABLE) + " wide" * (len(table.headings) > _WIDE_TABLE)
    )
    return (
        f'<div class="{style}"><table><caption>{table.title}</caption><thead><tr>{head}</tr></thead>'
        f"<tbody>{body}</tbody></table>{notes}</div>"
    )


def _script(script: str) -> str:
    address = "data:text/x-python;base64," + base64.b64encode(script.encode()).decode()
    listing = f"<pre>{escape(script)}</pre>" if script.count("\n") <= _SHORT_SCRIPT else ""
    return (
        '<div class="short"><h2>Repeating this analysis</h2>'
        "<p>A Python script holds the data and repeats the numbers in this report. "
        f'<a class="screen" download="repeat_fit.py" href="{address}">Save the script.</a></p>{listing}</div>'
    )
