"""A chain's analysis on the page, for the typed matrix and for one that a visitor brings."""

import streamlit as st

from mcmc_core.base import Array
from mcmc_core.markov import MAX_STATES, ChainAnalysis, analyse_chain
from mcmc_lab.lessons.states import balance
from mcmc_lab.lessons.states.grid import MAX_ROWS, Grid
from mcmc_lab.readers.matrix import read_matrix
from mcmc_lab.readers.table import ChoiceNeeded
from mcmc_lab.report.chain import class_table, findings, state_table, states_csv
from mcmc_lab.widgets import display
from mcmc_lab.widgets.state import change

_Analysed = tuple[ChainAnalysis, tuple[str, ...]]  # with the notes on how it was read


def show_analysis(chain: ChainAnalysis, *, of: str) -> None:
    st.markdown("\n".join(f"- {sentence}" for sentence in findings(chain)))
    for name, table in ("Classes", class_table(chain)), ("States", state_table(chain)):
        display.table(list(table), zip(*table.values(), strict=True), label=f"{name} of {of}")


def show_balance(chain: ChainAnalysis, distribution: Array) -> None:
    pairs, inflows = balance.pair_table(chain, distribution), balance.inflow_table(chain, distribution)
    left, right = st.columns(2)
    with left:
        st.markdown(f"**Detailed balance {balance.outcome(pairs)}.**")
        display.table(*pairs, label="Detailed balance")
        st.markdown(f"**πP = π {balance.outcome(inflows)}.**")
        display.table(*inflows, label="Stationarity")
    with right:
        display.figures(balance.flow_panel(chain, distribution))


def own_matrix() -> None:
    st.markdown(
        f"Upload or paste a matrix of up to {MAX_STATES:,} states. Row i holds the moves out of state i, as "
        "decimals or fractions, and state names may stand above it, beside it or both. It is not stored, and "
        "enters no link unless you play it."
    )
    left, right = st.columns(2)
    upload = left.file_uploader("A file: CSV, TSV or xlsx", key="matrix-file")
    example = ",wet,dry\nwet,0.7,0.3\ndry,1/10,9/10"
    pasted = right.text_area("Or pasted cells", key="matrix-paste", placeholder=example)
    if not upload and not pasted.strip():
        st.session_state.pop("matrix-read", None)
        return
    if upload and pasted.strip():
        st.info("The file is shown. Remove it to use the pasted cells.")
    chain = _analyse(upload.file_id, upload.getvalue()) if upload else _analyse(pasted, pasted)
    if chain is None:
        return
    st.markdown(f"Read a matrix of **{len(chain.states):,} states**.")
    show_analysis(chain, of="your matrix")
    with st.container(horizontal=True, vertical_alignment="center"):
        if 2 <= len(chain.states) <= MAX_ROWS:
            text = Grid.of(chain.states, chain.matrix).text
            st.button("Play this matrix", type="primary", on_click=lambda: change(matrix=text, start=1))
        else:
            st.markdown(
                f"The diagram draws 2 to {MAX_ROWS} states, so this chain is analysed but not played."
            )
        st.download_button(
            "Download the states' table (CSV)",
            lambda: states_csv(chain),
            "states.csv",
            "text/csv",
            on_click="ignore",
        )


def _analyse(identity: str, source: bytes | str) -> ChainAnalysis | None:
    """None while a question about the file waits for its answer. Only this visitor's session remembers."""
    answers: dict[str, str] = {}
    while True:
        result = _remembered(identity, source, answers)
        if not isinstance(result, ChoiceNeeded):
            chain, notes = result
            for note in notes:
                st.info(note)
            return chain
        question = display.plain(str(result))
        answer = st.selectbox(question, result.options, index=None, key=f"matrix-{result.setting}")
        if answer is None:
            return None
        answers[result.setting] = answer


def _remembered(identity: str, source: bytes | str, answers: dict[str, str]) -> _Analysed | ChoiceNeeded:
    if st.session_state.get("matrix-read", (None,))[0] != identity:
        st.session_state["matrix-read"] = identity, {}
    results: dict[tuple[str, ...], _Analysed | ChoiceNeeded] = st.session_state["matrix-read"][1]
    key = tuple(answers.values())
    if key not in results:
        try:
            with st.spinner("Analysing…", show_time=True):
                matrix = read_matrix(source, **answers)
                results[key] = analyse_chain(matrix.values, states=matrix.states), matrix.notes
        except ChoiceNeeded as question:
            results[key] = question.with_traceback(None)  # its frames hold the whole table
    return results[key]
