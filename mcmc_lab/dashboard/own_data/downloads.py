"""The files to take away."""

from functools import partial

import streamlit as st

from mcmc_lab.dashboard.downloads import download
from mcmc_lab.tools.dose_response.analysis import Analysis
from mcmc_lab.tools.dose_response.script import python_script


def draw_downloads(analysis: Analysis, source: str) -> None:
    from mcmc_lab.tools.dose_response.document import html_report  # these import Matplotlib
    from mcmc_lab.tools.dose_response.figure import curve_figure, residual_figure

    figures = {"figure": ("dose-response", curve_figure), "residuals": ("residuals", residual_figure)}
    with st.container(horizontal=True):
        download("Download the report", "dose-response-report.html", partial(html_report, analysis, source))
        for what, (name, draw) in figures.items():
            for kind in ("svg", "png"):
                download(
                    f"Download the {what} ({kind.upper()})", f"{name}.{kind}", partial(draw, analysis, kind)
                )
        download("Download the script", "repeat_fit.py", partial(python_script, analysis))
        download("Download this fit's draws", "dose-response-draws.csv", analysis.draws_csv)
    st.caption(
        "The report is one file that opens offline and prints. The PNG has print resolution, and the SVG's "
        "text can be edited. The script holds the data and repeats the fit."
    )
