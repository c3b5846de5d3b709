"""Read uploaded draws, with a picker for each thing that the files may leave open."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from typing import Any

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from mcmc_core.base import InputError
from mcmc_core.diagnostics import Summary
from mcmc_lab.dashboard import display
from mcmc_lab.readers.draws import NONE, Draws, Layout, read_draws
from mcmc_lab.readers.table import MAX_ROWS, ChoiceNeeded

_KEY = "draws-reading"
_TITLE = "File layout"
_POINTER = f"Choose under “{_TITLE}”."
_QUESTIONS = {"sheet": "Sheet", "decimal": "Decimal mark"}
_ARRANGEMENTS = {
    "chain_column": "Named in a column",
    "chains": "Side by side: a column for each",
    "stacked": "One below another",
    "interleaved": "Taking turns, row by row",
    "one": "There is only one chain",
}


@dataclass
class _Reading:
    """What this visitor's session remembers about one set of uploads."""

    uploads: list[str]
    questions: dict[str, ChoiceNeeded] = field(default_factory=dict)
    suggested: dict[str, str] = field(default_factory=dict)  # a setting in doubt, and its other reading
    columns: tuple[str, ...] = ()
    settings: object = None
    result: Draws | InputError | None = None


def read_uploads(
    files: Sequence[UploadedFile], warmup: int, *, variables: Sequence[str] = ()
) -> Draws | None:
    """None while a question waits. The same object comes back until a file or a choice changes."""
    uploads = [file.file_id for file in files]
    reading: _Reading | None = st.session_state.get(_KEY)
    if reading is None or reading.uploads != uploads:
        reading = st.session_state[_KEY] = _Reading(uploads)
    key = "-".join([_KEY, *(file.name for file in files)])  # a mended file keeps its choices
    answers: dict[str, Any] = {}
    for setting, question in reading.questions.items():
        st.info(display.plain(str(question)))
        answers[setting] = st.selectbox(
            _QUESTIONS[setting],
            question.options,
            index=None,
            width=340,
            key=f"{key}-{setting}",
            persist_state="session",
        )
    if None in answers.values():
        return None
    if reading.result is None:  # the pickers need the file's columns
        _read(reading, files, warmup=warmup, layout=Layout(), variables=variables, **answers)
    with st.expander(_TITLE, expanded=bool(reading.suggested)):
        layout = _pick_layout(reading, key)
    _read(reading, files, warmup=warmup, layout=layout, variables=variables, **answers)
    if isinstance(reading.result, InputError):
        raise InputError(str(reading.result))
    return reading.result


def forget_uploads() -> None:
    st.session_state.pop(_KEY, None)


def warned(draws: Draws, summary: Summary) -> Summary:
    """The summary, with a warning that names any other reading of the files."""
    return draws.warned(summary, lambda doubt: f"{doubt} {_POINTER}")


def _read(reading: _Reading, files: Sequence[UploadedFile], **settings: Any) -> None:
    if reading.settings == settings:
        return
    doubts: Sequence[ChoiceNeeded] = ()
    try:
        with st.spinner("Reading the draws…", show_time=True):
            draws = read_draws([(file.name, file.getvalue()) for file in files], **settings)
        reading.result, reading.columns, doubts = draws, draws.columns, draws.doubts
    except ChoiceNeeded as question:
        is_about_layout = question.setting in (each.name for each in fields(Layout))
        if not is_about_layout and question.setting not in settings:
            reading.questions[question.setting] = ChoiceNeeded(
                str(question), question.setting, question.options
            )  # a copy, because a traceback would keep the whole table
            st.rerun()
        reading.result, doubts = InputError(f"{question} {_POINTER}"), [question]
    except InputError as error:
        reading.result = InputError(str(error))
    reading.settings = settings
    reading.suggested |= {doubt.setting: next(iter(doubt.options), "") for doubt in doubts}


def _pick_layout(reading: _Reading, key: str) -> Layout:
    chosen: dict[str, Any] = {}
    left, right = st.columns(2)
    arrangement = left.selectbox(
        "The chains are",
        _ARRANGEMENTS,
        format_func=_ARRANGEMENTS.__getitem__,
        index=None,
        placeholder="As the file shows",
        key=f"{key}-chains",
        persist_state="session",
    )
    if arrangement == "chain_column":
        chosen[arrangement] = right.selectbox(
            "Column of chains", reading.columns, index=None, key=f"{key}-column", persist_state="session"
        )
    elif arrangement in ("stacked", "interleaved"):
        suggested = int(reading.suggested.get(arrangement, 4))
        chosen[arrangement] = right.number_input(
            "Number of chains", 1, MAX_ROWS, suggested, key=f"{key}-{arrangement}", persist_state="session"
        )
    elif arrangement == "chains":
        chosen["columns_are"] = "chains"
    elif arrangement == "one":
        chosen = {"chain_column": NONE, "interleaved": 1, "columns_are": "parameters"}
    left, right = st.columns(2)
    parameters = left.multiselect(
        "Parameters",
        reading.columns,
        placeholder="Every column of draws",
        key=f"{key}-parameters",
        persist_state="session",
    )
    weights = right.selectbox(
        "Column of weights",
        [NONE, *reading.columns],
        index=None,
        placeholder="No weights",
        help="Whole numbers that say how many steps the chain stayed at each row.",
        key=f"{key}-weights",
        persist_state="session",
    )
    return Layout(parameter=tuple(parameters), weights=weights, **chosen)
