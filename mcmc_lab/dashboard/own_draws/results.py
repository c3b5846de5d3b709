"""One run's verdict, tables and plots."""

import math

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mcmc_core.diagnostics import Summary
from mcmc_core.draw_checking import Comparison
from mcmc_lab.dashboard import display
from mcmc_lab.dashboard.downloads import download
from mcmc_lab.lessons.diagnostics import pictures
from mcmc_lab.readers.draws import Draws
from mcmc_lab.tools.draws.comparison import FIGURES, agreement, comparison_panel, exact_rows, reference_word
from mcmc_lab.tools.draws.submissions import notes_on, without_target
from mcmc_lab.tools.draws.summary import HEADINGS, summary_csv, summary_rows

_ROWS_SHOWN = 12


def show_result(draws: Draws, summary: Summary, buttons: DeltaGenerator) -> None:
    with buttons:
        download("Download the whole table (CSV)", "summary.csv", lambda: summary_csv(summary))
    st.markdown(display.plain(" ".join(notes_on(draws, summary))))
    _show_verdict(draws, summary)
    rhats = {name: -1 if math.isnan(stats.rhat) else stats.rhat for name, stats in summary.parameters.items()}
    compared = summary.worst_first if isinstance(summary, Comparison) else ()
    worst_first = list(dict.fromkeys([*compared, *sorted(rhats, key=lambda name: -rhats[name])]))
    order = "furthest from the exact answer" if compared else "highest R-hat"
    _show_tables(summary, set(worst_first[:_ROWS_SHOWN]))
    if len(worst_first) > _ROWS_SHOWN:
        st.caption(f"These are the first {_ROWS_SHOWN} of {len(worst_first):,} parameters, {order} first.")
    name = worst_first[0]
    if len(worst_first) > 1:
        name = st.selectbox(f"Parameter to plot ({order} first)", worst_first, width=340)
    _show_plots(draws, summary, name)


def _show_verdict(draws: Draws, summary: Summary) -> None:
    if isinstance(summary, Comparison) and summary.verdict == "agrees":
        st.success(agreement(summary))
    elif not summary.warnings:
        st.info(without_target(draws))
    for warning in summary.warnings:
        (st.error if warning.code == "disagrees_with_exact" else st.warning)(display.plain(warning.message))


def _show_tables(summary: Summary, shown: set[str]) -> None:
    rows = []
    exact = {name: cells for name, *cells in exact_rows(summary)} if isinstance(summary, Comparison) else {}
    for row in summary_rows(summary):
        if (name := row[0]) in shown:
            rows.append(row)
            if isinstance(summary, Comparison) and name in exact:
                label = f"{name}, {reference_word(summary, name)}"
                rows.append([label, *exact[name], *[""] * (len(HEADINGS) - len(FIGURES) - 1)])
    display.table(HEADINGS, rows, label="Your draws")
    for note in summary.notes:
        st.caption(display.plain(note))


def _show_plots(draws: Draws, summary: Summary, name: str) -> None:
    values = draws.trace.draws[:, :, draws.trace.names.index(name)]
    trace_plot = pictures.trace_plot(values, name)
    if isinstance(summary, Comparison) and name in summary.exact:
        display.figures(comparison_panel(values, name, summary), trace_plot)
    else:
        display.figures(trace_plot)
    if not summary.parameters[name].undefined:
        display.figures(pictures.rank_plot(values), pictures.autocorrelation_plot(values))
    if len(values) > pictures.MOST_CHAINS:
        st.caption(f"Trace and rank plots show the first {pictures.MOST_CHAINS} chains. The table uses all.")
