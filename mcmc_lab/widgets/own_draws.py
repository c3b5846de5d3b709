"""Check uploaded draws. They stay in the visitor's own session, and enter no link or shared cache."""

import math
from collections.abc import Sequence

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from mcmc_core.diagnostics import Summary, summarise
from mcmc_lab.lessons.diagnostics import pictures
from mcmc_lab.readers.draws import Draws
from mcmc_lab.readers.table import MAX_ROWS
from mcmc_lab.report.summary import HEADINGS, summary_csv, summary_rows
from mcmc_lab.widgets import display, draws_options

_RESULT = "own-draws"
_ROWS_SHOWN = 12


def own_draws_section() -> None:
    st.markdown(
        "Upload one file, or one for each chain: `chain,draw,<parameter>,...` as every lesson writes it, "
        "plain columns, or CmdStan's output. The files are not stored, and never enter a link."
    )
    files = st.file_uploader("Draws (CSV, TSV or xlsx)", accept_multiple_files=True)
    if not files:
        st.session_state.pop(_RESULT, None)
        draws_options.forget_uploads()
        return
    warmup = st.number_input(
        "Draws to discard from the start of each chain",
        min_value=0,
        max_value=MAX_ROWS,
        step=100,
        width=340,
        help="Warm-up that the file itself marks is always left out.",
    )
    if result := _analyse(files, warmup):
        _show(*result)


def _analyse(files: Sequence[UploadedFile], warmup: int) -> tuple[Draws, Summary] | None:
    draws = draws_options.read_uploads(files, warmup)
    if draws is None:
        return None
    if st.session_state.get(_RESULT, [None])[0] is not draws:
        with st.spinner("Checking the draws…", show_time=True):
            st.session_state[_RESULT] = draws, draws_options.warned(draws, summarise(draws.trace))
    result: tuple[Draws, Summary] = st.session_state[_RESULT]
    return result


def _show(draws: Draws, summary: Summary) -> None:
    st.markdown(display.plain(" ".join(draws.notes)))
    for warning in summary.warnings:
        st.warning(display.plain(warning.message))
    if not summary.warnings:
        st.success("No check finds a fault. They cannot see a mode that no chain has visited.")

    rhats = {name: -1 if math.isnan(stats.rhat) else stats.rhat for name, stats in summary.parameters.items()}
    worst_first = sorted(rhats, key=lambda name: -rhats[name])
    shown = set(worst_first[:_ROWS_SHOWN])
    display.table(HEADINGS, [row for row in summary_rows(summary) if row[0] in shown], label="Your draws")
    if len(shown) < len(rhats):
        st.caption(f"These are the {len(shown)} of {len(rhats):,} parameters with the highest R-hat.")
    st.download_button(
        "Download the whole table (CSV)",
        lambda: summary_csv(summary),
        "summary.csv",
        "text/csv",
        on_click="ignore",
    )

    name = st.selectbox("Parameter to plot (highest R-hat first)", worst_first, width=340)
    values = draws.trace.draws[:, :, draws.trace.names.index(name)]
    display.figures(pictures.trace_plot(values, name))
    if not summary.parameters[name].undefined:
        display.figures(pictures.rank_plot(values), pictures.autocorrelation_plot(values))
    if len(values) > pictures.MOST_CHAINS:
        st.caption(f"Trace and rank plots show the first {pictures.MOST_CHAINS} chains. The table uses all.")
