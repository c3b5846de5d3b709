"""A report as one HTML file that needs no network. All text given to it stays text."""

import base64
from collections.abc import Sequence
from html import escape
from pathlib import Path

from plotly.io import to_html
from plotly.offline import get_plotlyjs

from mcmc_lab.figures import to_plotly
from mcmc_lab.scene import Panel
from mcmc_lab.tools.page import NO_NETWORK, document
from mcmc_lab.tools.tables import TextTable

_MAX_ROWS = 500
_SHORT_TABLE = 25  # rows, kept on one printed page
_WIDE_TABLE = 7  # columns
_SHORT_SCRIPT = 80  # lines
_PLOT_STYLE = {"layout": {"xaxis": {"gridcolor": "#e6e8eb"}, "yaxis": {"gridcolor": "#e6e8eb"}}}
_STYLE = Path(__file__).with_name("report.css")


class Report:
    """Each method adds to the end."""

    def __init__(self, title: str, source: str) -> None:
        self._title, self._figures = f"{title}: {source}", 0
        self._body = [f"<h1>{escape(title)}</h1>"]

    def section(self, title: str) -> None:
        self._body.append(f"<h2>{escape(title)}</h2>")

    def say(self, *texts: str, style: str = "") -> None:
        self._body += (f'<p class="{style}">{escape(text)}</p>' for text in texts if text)

    def listing(self, text: str) -> None:
        self._body.append(f"<pre>{escape(text)}</pre>")

    def figures(self, *panels: Panel) -> None:
        for panel in panels:
            figure = to_plotly(panel)
            figure["layout"]["template"] = _PLOT_STYLE
            plot = to_html(
                figure,
                config={"displayModeBar": False},
                include_plotlyjs=False,
                full_html=False,
                validate=False,
                div_id=f"plot-{self._figures + 1}",  # Plotly's is random, and a fit must repeat
            )
            height = max(320, 110 + 20 * len(panel.y.names))
            self._figure(f'<div style="height: {height}px">{plot}</div>', panel.description)

    def image(self, svg: bytes, name: str, caption: str) -> None:
        self._figure(f'<img src="{_data_url("image/svg+xml", svg)}" alt="{escape(name)}">', caption)

    def _figure(self, picture: str, caption: str) -> None:
        self._figures += 1
        self._body.append(
            f"<figure>{picture}<figcaption>Figure {self._figures}. {escape(caption)}</figcaption></figure>"
        )

    def table(
        self, title: str, headings: Sequence[str], rows: Sequence[Sequence[str]], note: str = ""
    ) -> None:
        if not rows:
            return
        head = "".join(f"<th>{escape(heading)}</th>" for heading in headings)
        body = "".join(
            f"<tr>{''.join(f'<td>{escape(cell)}</td>' for cell in row)}</tr>" for row in rows[:_MAX_ROWS]
        )
        style = "table" + " short" * (len(rows) <= _SHORT_TABLE) + " wide" * (len(headings) > _WIDE_TABLE)
        self._body.append(
            f'<div class="{style}"><table><caption>{escape(title)}</caption><thead><tr>{head}</tr></thead>'
            f"<tbody>{body}</tbody></table>"
        )
        cut = f"The first {_MAX_ROWS} of {len(rows):,} rows. The script below has or computes the rest."
        self.say(note, cut * (len(rows) > _MAX_ROWS), style="note")
        self._body.append("</div>")

    def tables(self, *tables: TextTable) -> None:
        for table in tables:
            self.table(table.title, table.headings, table.rows, table.note)

    def script(self, script: str, file_name: str) -> None:
        address = _data_url("text/x-python", script.encode())
        self._body.append(
            '<div class="short"><h2>Repeating this analysis</h2>'
            "<p>A Python script holds the data and repeats the numbers in this report. "
            f'<a class="screen" download="{file_name}" href="{address}">Save the script.</a></p>'
        )
        if script.count("\n") <= _SHORT_SCRIPT:
            self.listing(script)
        self._body.append("</div>")

    def html(self) -> str:
        style, body = _STYLE.read_text(encoding="utf-8"), "\n".join(self._body)
        head = f"{NO_NETWORK}<style>{style}</style><script>{get_plotlyjs()}</script>"
        return document(self._title, f"<main>{body}</main>", head=head)


def _data_url(media_type: str, content: bytes) -> str:
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"
