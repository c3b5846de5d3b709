"""Showing text, tables and figures. Text given to these stays text, whoever wrote it."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

import streamlit as st

from mcmc_lab.dashboard.state import visitor
from mcmc_lab.figures import to_plotly
from mcmc_lab.scene import Panel
from mcmc_lab.tools.tables import TextTable, table_html

_MAX_ROWS = 500
_MARKUP = re.compile(r"[\\`*_\[\]<>#|~$&]|^[-+=]")
# Streamlit finds addresses, emoji and directives after reading escapes; an unseen joiner breaks them up.
_LINK_OR_EMOJI = re.compile(r"(:(?=[\w/+\\-])|w(?=w\.)|@)", re.IGNORECASE)


def plain(text: str) -> str:
    """Markdown that shows `text` as it is, for messages and labels."""
    escaped = _MARKUP.sub(lambda match: "\\" + match[0], " ".join(text.split()))
    return _LINK_OR_EMOJI.sub("\\1\u2060", re.sub(r"^(\d+)([.)] )", r"\1\\\2", escaped))


def table(header: Sequence[str], rows: Iterable[Sequence[str]], *, label: str) -> None:
    st.html(table_html(header, rows, label=label))


def titled_table(shown: TextTable) -> None:
    rows = shown.rows
    st.markdown(f"**{plain(shown.title)}**")
    table(shown.headings, rows[:_MAX_ROWS], label=shown.title)
    cut = f" These are the first {_MAX_ROWS} of {len(rows):,} rows." * (len(rows) > _MAX_ROWS)
    if shown.note or cut:
        st.caption(plain(shown.note + cut))


def figures(*panels: Panel, height: int = 320) -> None:
    """Still pictures side by side, stacked on a narrow screen."""
    presenting = visitor().presenting
    for column, panel in zip(st.columns(len(panels)), panels, strict=True):
        config = {"displaylogo": False, "modeBarButtonsToRemove": ["select2d", "lasso2d"]}
        config["toImageButtonOptions"] = {"filename": re.sub(r"\W+", "-", panel.title.lower()), "scale": 2}
        figure = to_plotly(panel)
        if presenting:
            _enlarge(figure["layout"])
        figure["data"] = figure["data"] or [{"type": "scatter"}]
        # Streamlit's theme takes the place of Plotly's template, which is slow to copy and to send.
        figure["layout"]["template"] = {}
        visitor().figures += 1  # Streamlit refuses two equal figures unless their keys differ
        key, alt = f"figure-{visitor().figures}", f"{panel.title}. {panel.description}"
        column.plotly_chart(figure, key=key, height=height + 120 * presenting, config=config, alt=alt)


def in_pairs(pictures: Sequence[Panel]) -> None:
    for first in range(0, len(pictures), 2):
        for column, panel in zip(st.columns(2), pictures[first : first + 2], strict=False):
            with column:
                figures(panel, height=max(320, 110 + 20 * len(panel.y.names)))
                st.caption(plain(panel.description))


def _enlarge(layout: dict[str, Any]) -> None:
    axes = layout["xaxis"], layout["yaxis"]
    for lettered in (layout["title"], layout["legend"], *(axis["title"] for axis in axes)):
        lettered["font"] = {"size": 19}
    for axis in axes:
        axis["tickfont"] = {"size": 17}
    layout["margin"]["t"] *= 1.4
