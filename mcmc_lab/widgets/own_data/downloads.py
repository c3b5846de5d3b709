"""The files to take away.

Streamlit's own download button saves what the last run made, and so misses text typed just before the
click. These buttons run the page first, and the browser saves the file when it arrives.
"""

import json
import secrets
from pathlib import Path

import streamlit as st

from mcmc_lab.report.dose.analysis import Analysis
from mcmc_lab.report.dose.script import python_script
from mcmc_lab.widgets.own_data.work import Work

_SAVE = Path(__file__).with_name("save.js").read_text(encoding="utf-8")
_MIME = {
    "svg": "image/svg+xml",
    "png": "image/png",
    "html": "text/html",
    "py": "text/x-python",
    "csv": "text/csv",
}
_FILES = {
    "Download the report": "dose-response-report.html",
    "Download the figure (SVG)": "dose-response.svg",
    "Download the figure (PNG)": "dose-response.png",
    "Download the residuals (SVG)": "residuals.svg",
    "Download the residuals (PNG)": "residuals.png",
    "Download the script": "repeat_fit.py",
    "Download this fit's draws": "dose-response-draws.csv",
}


def draw_downloads(work: Work, analysis: Analysis) -> None:
    with st.container(horizontal=True):
        for label, name in _FILES.items():
            st.button(label, on_click=work.wanted_files.append, args=(name,))
    st.caption(
        "The report is one file that opens offline and prints. The PNG has print resolution, and the SVG's "
        "text can be edited. The script holds the data and repeats the fit."
    )
    with st.container(), st.spinner("Writing the file…", show_time=True):
        while work.wanted_files:
            name = work.wanted_files[0]
            heading = {"id": secrets.token_hex(8), "name": name, "mime": _MIME[name.rpartition(".")[2]]}
            work.saved_files[name] = json.dumps(heading).encode() + b"\n" + _content(work, analysis, name)
            del work.wanted_files[0]
    save = st.components.v2.component("save_file", js=_SAVE)
    for name, data in work.saved_files.items():  # they stay, or a quick second run could take one back
        save(key=f"save-{name}", data=data)


def _content(work: Work, analysis: Analysis, name: str) -> bytes:
    from mcmc_lab.report.dose.document import html_report  # these import Matplotlib
    from mcmc_lab.report.dose.figure import curve_figure, residual_figure

    stem, _, kind = name.rpartition(".")
    if kind in ("svg", "png"):
        return (residual_figure if stem == "residuals" else curve_figure)(analysis, kind)
    if kind == "html":
        return html_report(analysis, work.source.name if work.source else "").encode()
    return (python_script(analysis) if kind == "py" else analysis.draws_csv()).encode()
