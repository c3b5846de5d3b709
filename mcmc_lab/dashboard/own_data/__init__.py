"""The dose-response page, step by step. All it holds lives in the visitor's own session."""

from functools import partial
from pathlib import Path

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mcmc_core.base import InputError, NoAnswerError
from mcmc_lab.dashboard import display
from mcmc_lab.dashboard.own_data.downloads import draw_downloads
from mcmc_lab.dashboard.own_data.model import draw_model, fitted, showing_progress
from mcmc_lab.dashboard.own_data.results import draw_results
from mcmc_lab.dashboard.own_data.table import draw_reading, draw_source
from mcmc_lab.dashboard.table_input import Work, work_of_visitor
from mcmc_lab.dashboard.unsaved import warn_before_leaving
from mcmc_lab.readers.cells import read_table

_STYLE = Path(__file__).with_name("style.css").read_text(encoding="utf-8")


def own_data_section() -> None:
    work = work_of_visitor(Work("dose", partial(read_table, comments=False)))
    st.html(f"<style>{_STYLE}</style>")
    warn_before_leaving(work.holds_own_table)
    with st.container(key="dose-steps"):
        with _step("1. Your table"):
            draw_source(work)
        try:
            _draw_analysis(work)
        except (InputError, NoAnswerError) as error:
            st.error(display.plain(str(error)))


def _draw_analysis(work: Work) -> None:
    if not work.entry.files:
        return
    with _step("2. What was read"):
        table = draw_reading(work)
    if table is None:
        return
    with _step("3. Model"):
        options = draw_model(work, table)
    with _step("4. Results"), st.spinner("Fitting…", show_time=True), showing_progress():
        analysis = draw_results(work, table, fitted(work, table, options))
    with _step("5. Take away"), st.spinner("Writing the file…", show_time=True), showing_progress():
        draw_downloads(analysis, work.source_name)


def _step(title: str) -> DeltaGenerator:
    """With a container each, a new message in one step does not rebuild the widgets of the next."""
    container = st.container()
    container.header(title, anchor=False, divider="gray")
    return container
