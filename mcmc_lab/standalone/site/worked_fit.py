"""A fit that is made beforehand, for the site's Dose response page, where no table can be fitted."""

import base64
from html import escape

from mcmc_lab.readers.cells import read_table
from mcmc_lab.readers.doses import Choices, read_doses
from mcmc_lab.tools.dose_response import sentences, tables
from mcmc_lab.tools.dose_response.analysis import Analysis, fit_table
from mcmc_lab.tools.dose_response.examples import EXAMPLES
from mcmc_lab.tools.dose_response.figure import curve_figure
from mcmc_lab.tools.tables import table_html


def worked_fit() -> str:
    """The example that the workshop's last step asks about."""
    example = EXAMPLES["a migraine trial"]
    table = read_doses(read_table(example.text), Choices())
    analysis = Analysis(table, fit_table(table))
    svg, data = base64.b64encode(curve_figure(analysis, "svg")).decode(), tables.data(analysis)
    findings = [
        *(f"<p><b>{escape(sentence)}</b></p>" for sentence in sentences.headline(analysis)),
        *(f'<p class="warning">{escape(warning.message)}</p>' for warning in analysis.warnings),
        table_html(data.headings, data.rows, label=data.title),
    ]
    figure = (
        f'<img class="figure" src="data:image/svg+xml;base64,{svg}" alt="The dose-response curve">'
        f"<p>{escape(sentences.figure_caption(analysis))}</p>"
    )
    return (
        f"<h2>An example</h2><p>{escape(example.credit)}.</p>"
        f'<div class="columns"><div>{"".join(findings)}</div><div>{figure}</div></div>'
    )
