"""A matrix that the visitor brings to the Markov lesson: uploaded, pasted, or built in the next lesson."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mcmc_core.markov import MAX_STATES, ChainAnalysis, analyse_chain
from mcmc_lab.dashboard import display, table_input
from mcmc_lab.dashboard.blocks import BlockDrawer, play_with
from mcmc_lab.dashboard.downloads import download
from mcmc_lab.dashboard.menu import page_file
from mcmc_lab.dashboard.state import visitor
from mcmc_lab.dashboard.table_input import Work, plots
from mcmc_lab.dashboard.unsaved import warn_before_leaving
from mcmc_lab.lesson_kit import Settings, links
from mcmc_lab.lesson_kit.states.grid import MAX_ROWS, Grid
from mcmc_lab.lessons.markov_chains import LESSON
from mcmc_lab.lessons.markov_chains.sections import analysis
from mcmc_lab.readers.matrix import ROLES, Matrix, matrix_cells, read_matrix
from mcmc_lab.tools.chains import states_csv


def _work() -> Work:
    return table_input.work_of_visitor(Work("own-matrix", matrix_cells))


def guard_own_matrix() -> None:
    """Call it on every rerun of the page, whether or not the section is open."""
    warn_before_leaving(_work().holds_own_table)


def own_matrix(settings: Settings) -> None:
    st.markdown(
        f"Upload or paste a matrix of up to {MAX_STATES:,} states. Row i holds the moves out of state i, as "
        "decimals or fractions, and state names may stand above it, beside it or both. It lasts until you "
        "reload the page, and enters no link unless you play it."
    )
    work, (left, right) = _work(), st.columns(2)
    with left:
        table_input.draw_uploader(work)
    with right:
        table_input.draw_paste_box(work, ",wet,dry\nwet,0.7,0.3\ndry,1/10,9/10", height=110)
    # The buttons come first, so that they stay under the pointer while new text is being analysed.
    with st.container(horizontal=True):
        st.button("Read the matrix")  # any click sends what is typed
        buttons = st.container(horizontal=True, width="content")
        table_input.draw_buttons(work, "my matrix")
    if not work.entry.files:
        return

    def read() -> Matrix:
        return work.attempt("matrix", work.table_inputs, lambda: read_matrix(work.cells(), **work.reading))

    if matrix := table_input.draw_reading(work, read, plots.matrix_squares, ROLES):
        with st.container(), st.spinner("Analysing…", show_time=True):
            chain = work.attempt("chain", matrix, lambda: analyse_chain(matrix.values, states=matrix.states))
        _show(chain, matrix.notes, settings, buttons)


def _show(chain: ChainAnalysis, notes: tuple[str, ...], settings: Settings, buttons: DeltaGenerator) -> None:
    can_play = 2 <= len(chain.states) <= MAX_ROWS
    with buttons:
        if can_play and st.button("Play this matrix", type="primary"):  # a callback would hold the last text
            play_with(
                lambda _: {"matrix": Grid.of(chain.states, chain.matrix).text, "places": "", "start": 1}
            )
            st.rerun()
        download("Download the states' table (CSV)", "states.csv", lambda: states_csv(chain))
    unplayed = f" The diagram draws 2 to {MAX_ROWS} states, so this chain is analysed but not played."
    st.markdown(f"Read a matrix of **{len(chain.states):,} states**.{'' if can_play else unplayed}")
    for note in notes:
        st.info(display.plain(note))
    BlockDrawer(LESSON, settings, {}, just_arrived=False).draw(lambda: analysis(chain, "your matrix"))


def open_matrix(settings: Settings, matrix: str) -> None:
    """A button, since a link would hold the matrix as it was before the last thing typed."""
    if st.button("**Open this matrix in the Markov lesson →**", type="tertiary"):
        query = links.write_changes(LESSON, {"matrix": matrix}) | visitor().onward_query
        st.switch_page(page_file(LESSON.route), query_params=query)
