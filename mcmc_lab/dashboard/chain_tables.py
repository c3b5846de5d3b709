"""A matrix that the visitor brings to the Markov lesson, uploaded or pasted."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mcmc_core.markov import MAX_STATES, ChainAnalysis, analyse_chain
from mcmc_lab.dashboard import display, table_input
from mcmc_lab.dashboard.downloads import download
from mcmc_lab.dashboard.explore.blocks import BlockDrawer
from mcmc_lab.dashboard.table_input import Work, plots
from mcmc_lab.dashboard.unsaved import warn_before_leaving
from mcmc_lab.lesson_kit import Settings
from mcmc_lab.lesson_kit.blocks import Change
from mcmc_lab.lesson_kit.states.grid import MAX_ROWS, Grid
from mcmc_lab.lessons.markov_chains import LESSON
from mcmc_lab.lessons.markov_chains.sections import analysis
from mcmc_lab.readers.matrix import ROLES, Matrix, matrix_cells, read_matrix
from mcmc_lab.tools.chains import states_csv


def _work() -> Work:
    return table_input.work_of_visitor(Work("own-matrix", matrix_cells))


def _read() -> Matrix:
    work = _work()
    return work.attempt("matrix", work.table_inputs, lambda: read_matrix(work.cells(), **work.reading))


def _play(_: Settings) -> Settings:
    """It reads the matrix anew, since the click may have brought new text with it."""
    matrix = _read()
    if not 2 <= len(matrix.values) <= MAX_ROWS:
        return {}
    chain = analyse_chain(matrix.values, states=matrix.states)
    return {"matrix": Grid.of(chain.states, chain.matrix).text, "places": "", "start": 1}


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
    warn_before_leaving(work.holds_own_table)
    if not work.entry.files:
        return

    if matrix := table_input.draw_reading(work, _read, plots.matrix_squares, ROLES):
        with st.container(), st.spinner("Analysing…", show_time=True):
            chain = work.attempt("chain", matrix, lambda: analyse_chain(matrix.values, states=matrix.states))
        _show(chain, matrix.notes, settings, buttons)


def _show(chain: ChainAnalysis, notes: tuple[str, ...], settings: Settings, buttons: DeltaGenerator) -> None:
    can_play, blocks = 2 <= len(chain.states) <= MAX_ROWS, BlockDrawer(LESSON, settings, {})
    with buttons:
        if can_play:
            blocks.draw(lambda: [Change("Play this matrix", _play)])
        download("Download the states' table (CSV)", "states.csv", lambda: states_csv(chain))
    unplayed = f" The diagram draws 2 to {MAX_ROWS} states, so this chain is analysed but not played."
    st.markdown(f"Read a matrix of **{len(chain.states):,} states**.{'' if can_play else unplayed}")
    for note in notes:
        st.info(display.plain(note))
    blocks.draw(lambda: analysis(chain, "your matrix"))
