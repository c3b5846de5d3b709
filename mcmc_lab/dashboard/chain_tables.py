"""A matrix that the visitor brings to the Markov lesson: uploaded, pasted, or built in the next lesson."""

from dataclasses import dataclass, field

import streamlit as st

from mcmc_core.markov import MAX_STATES, ChainAnalysis, analyse_chain
from mcmc_lab.dashboard import display
from mcmc_lab.dashboard.blocks import BlockDrawer, play_with
from mcmc_lab.dashboard.downloads import download
from mcmc_lab.dashboard.menu import page_file
from mcmc_lab.dashboard.state import visitor
from mcmc_lab.dashboard.unsaved import warn_before_leaving
from mcmc_lab.lesson_kit import Settings, links
from mcmc_lab.lesson_kit.states.grid import MAX_ROWS, Grid
from mcmc_lab.lessons.markov_chains import LESSON
from mcmc_lab.lessons.markov_chains.sections import analysis
from mcmc_lab.readers.matrix import read_matrix
from mcmc_lab.readers.table import ChoiceNeeded
from mcmc_lab.tools.chains import states_csv

_Analysed = tuple[ChainAnalysis, tuple[str, ...]]  # with the notes on how it was read


@dataclass
class _OwnMatrix:
    """What a visitor has brought. It outlives the widgets, which go when their section closes."""

    pasted: str = ""
    file: tuple[str, bytes] | None = None  # its name and content
    answers: dict[str, str] = field(default_factory=dict)  # to the reader's questions about it
    results: dict[tuple[str, ...], _Analysed | ChoiceNeeded] = field(default_factory=dict)  # by answers

    def paste(self) -> None:
        self.pasted, self.answers, self.results = st.session_state["matrix-paste"], {}, {}

    def upload(self) -> None:
        upload = st.session_state["matrix-file"]
        self.file, self.answers, self.results = upload and (upload.name, upload.getvalue()), {}, {}

    def remove_file(self) -> None:
        self.file, self.answers, self.results = None, {}, {}

    def answer(self, setting: str) -> None:
        self.answers[setting] = st.session_state[f"matrix-{setting}"]


def _own() -> _OwnMatrix:
    own: _OwnMatrix = st.session_state.setdefault("own-matrix", _OwnMatrix())
    return own


def guard_own_matrix() -> None:
    """Call it on every rerun of the page, whether or not the section is open."""
    warn_before_leaving(bool(_own().file or _own().pasted.strip()))


def own_matrix(settings: Settings) -> None:
    st.markdown(
        f"Upload or paste a matrix of up to {MAX_STATES:,} states. Row i holds the moves out of state i, as "
        "decimals or fractions, and state names may stand above it, beside it or both. It lasts until you "
        "reload the page, and enters no link unless you play it."
    )
    own, (left, right) = _own(), st.columns(2)
    upload = left.file_uploader("A file: CSV, TSV or xlsx", key="matrix-file", on_change=own.upload)
    if own.file and not upload:
        left.button(f"Remove {display.plain(own.file[0])}", on_click=own.remove_file)
    st.session_state.setdefault("matrix-paste", own.pasted)
    example = ",wet,dry\nwet,0.7,0.3\ndry,1/10,9/10"
    right.text_area("Or pasted cells", key="matrix-paste", placeholder=example, on_change=own.paste)
    if own.file and own.pasted.strip():
        st.info("The file is shown. Remove it to use the pasted cells.")
    if (own.file or own.pasted.strip()) and (analysed := _analyse(own)):
        _show(*analysed, settings)


def _show(chain: ChainAnalysis, notes: tuple[str, ...], settings: Settings) -> None:
    # The buttons come first, so that they stay under the pointer while new text is being analysed.
    with st.container(horizontal=True, vertical_alignment="center"):
        if not 2 <= len(chain.states) <= MAX_ROWS:
            st.markdown(
                f"The diagram draws 2 to {MAX_ROWS} states, so this chain is analysed but not played."
            )
        elif st.button("Play this matrix", type="primary"):  # not a callback, which would hold the last text
            play_with(
                lambda _: {"matrix": Grid.of(chain.states, chain.matrix).text, "places": "", "start": 1}
            )
            st.rerun()
        download("Download the states' table (CSV)", "states.csv", lambda: states_csv(chain))
    st.markdown(f"Read a matrix of **{len(chain.states):,} states**.")
    for note in notes:
        st.info(display.plain(note))
    BlockDrawer(LESSON, settings, {}, just_arrived=False).draw(lambda: analysis(chain, "your matrix"))


def _analyse(own: _OwnMatrix) -> _Analysed | None:
    """None while a question about the file waits for its answer."""
    answers: dict[str, str] = {}
    while isinstance(result := _remembered(own, answers), ChoiceNeeded):
        question, key = display.plain(str(result)), f"matrix-{result.setting}"
        known = own.answers.get(result.setting)
        st.session_state[key] = known if known in result.options else None
        answer = st.selectbox(
            question, result.options, index=None, key=key, on_change=own.answer, args=[result.setting]
        )
        if answer is None:
            return None
        answers[result.setting] = answer
    return result


def _remembered(own: _OwnMatrix, answers: dict[str, str]) -> _Analysed | ChoiceNeeded:
    key = tuple(answers.values())
    if key not in own.results:
        try:
            with st.spinner("Analysing…", show_time=True):
                matrix = read_matrix(own.file[1] if own.file else own.pasted, **answers)
                own.results[key] = analyse_chain(matrix.values, states=matrix.states), matrix.notes
        except ChoiceNeeded as question:
            own.results[key] = question.with_traceback(None)  # its frames hold the whole table
    return own.results[key]


def open_matrix(settings: Settings, matrix: str) -> None:
    """A button, since a link would hold the matrix as it was before the last thing typed."""
    if st.button("**Open this matrix in the Markov lesson →**", type="tertiary"):
        query = links.write_changes(LESSON, {"matrix": matrix}) | (
            {"present": "1"} if visitor().presenting else {}
        )
        st.switch_page(page_file(LESSON.route), query_params=query)
