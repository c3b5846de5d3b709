"""What the visitor uploads and types. All of it outlives a closed section and a change of page."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from mcmc_core.base import InputError
from mcmc_core.draw_checking import Reference, reference_for
from mcmc_core.draw_checking.models import reference_for_model
from mcmc_core.formulas import MAX_LENGTH, target_from_formula, variables
from mcmc_lab.dashboard import display, draws_options
from mcmc_lab.lesson_kit.own_target import read_bounds
from mcmc_lab.readers.named_columns import read_columns
from mcmc_lab.readers.table import MAX_ROWS

T = TypeVar("T")

KEY = "own-draws"
_FORMULA, _MODEL = "A formula", "A model and its table"
_MOST_SECONDS = 40
_NAMES_SHOWN = 4


@dataclass(frozen=True)
class Entry:
    """A formula or a model is empty unless it is the one on the screen."""

    files: Sequence[UploadedFile]
    warmup: int
    each: bool
    formula: str = ""
    bounds: str = ""
    model: str = ""
    table: Sequence[UploadedFile] = ()


def draw_inputs() -> Entry:
    st.markdown(
        "Wrote a sampler of your own? Upload its draws: one file, or one for each chain, with a column for "
        "each parameter. R-hat cannot see a sampler that has the wrong target, so also say what the target "
        "should be. The files are not stored, and never enter a link."
    )
    left, right = st.columns(2, gap="medium")
    with left:
        files = _kept_uploads("Draws (CSV, TSV or xlsx)", "draws", many=True)
        warmup = st.number_input(
            "Draws to discard from the start of each chain",
            min_value=0,
            max_value=MAX_ROWS,
            step=100,
            help="Warm-up that the file itself marks is always left out.",
            **_kept("warmup"),
        )
        each = st.checkbox("Each file is a separate submission", **_kept("each"))
    with right:
        kind = st.radio(
            "Compare with the exact answer of", [_FORMULA, _MODEL], horizontal=True, **_kept("kind")
        )
        if kind == _MODEL:
            example = "y ~ normal(mu, 2)\nmu ~ normal(0, 10)"
            model = st.text_area("Model", placeholder=example, **_kept("model"))
            table = _kept_uploads("The model's table", "table", many=False)
            return Entry(files, warmup, each, model=model.strip(), table=table)
        formula = st.text_input(
            "Target density, up to a constant (optional)",
            max_chars=MAX_LENGTH,
            placeholder="dbinom(7, 10, theta) * dbeta(theta, 2, 2)",
            help="In one or two variables, named as your columns are. R's densities, such as `dnorm`, work.",
            **_kept("formula"),
        )
        bounds = st.text_input(
            "Bounds of the target (optional)",
            max_chars=100,
            placeholder="0, inf",
            help="The density is cut off outside them. For two variables: `0, inf; -1, 1`.",
            **_kept("bounds"),
        )
    return Entry(files, warmup, each, formula.strip(), bounds)


def _kept(name: str) -> dict[str, Any]:
    return {"key": f"{KEY}-{name}", "persist_state": "session"}


def _kept_uploads(label: str, name: str, *, many: bool) -> Sequence[UploadedFile]:
    """Streamlit empties an uploader that leaves the screen, so its files are held beside it."""
    key, held = f"{KEY}-{name}-uploader", f"{KEY}-{name}-files"

    def hold() -> None:
        uploaded = st.session_state[key]
        st.session_state[held] = (uploaded if many else [uploaded]) if uploaded else []
        if not uploaded:
            forget()

    def forget() -> None:
        st.session_state[held] = []
        st.session_state.pop(f"{KEY}-results", None)
        draws_options.forget_uploads()

    shown = st.file_uploader(label, accept_multiple_files=many, key=key, on_change=hold)
    files: list[UploadedFile] = st.session_state.get(held, [])
    if files and not shown:
        more = f" and {len(files) - _NAMES_SHOWN} more" * (len(files) > _NAMES_SHOWN)
        names = ", ".join(file.name for file in files[:_NAMES_SHOWN])
        st.caption(display.plain(f"Still using {names}{more}. A new upload takes their place."))
        st.button("Forget these files", key=f"{key}-forget", on_click=forget)
    return files


def remembered(name: str, inputs: object, waiting: str, compute: Callable[[], T]) -> T:
    """The session's one result of this name, or its refusal, computed again when the inputs change."""
    results = st.session_state.setdefault(f"{KEY}-results", {})
    if name not in results or results[name][0] != inputs:
        with st.spinner(waiting, show_time=True):
            try:
                results[name] = inputs, compute(), None
            except InputError as error:
                results[name] = inputs, None, str(error)
    _, result, refusal = results[name]
    if refusal is not None:
        raise InputError(refusal)
    found: T = result
    return found


def reference_of(entry: Entry) -> Reference | None:
    if not entry.formula and not entry.model:
        return None
    inputs = entry.formula, entry.bounds, entry.model, entry.table
    return remembered("reference", inputs, "Finding the exact answer…", lambda: _reference(entry))


def _reference(entry: Entry) -> Reference:
    if entry.model:
        columns = read_columns(entry.table[0].getvalue(), entry.model) if entry.table else None
        return reference_for_model(entry.model, columns, max_seconds=_MOST_SECONDS)
    names, bounds = variables(entry.formula), read_bounds(entry.bounds)
    if bounds and len(bounds) != len(names):
        raise InputError(f"Give one pair of bounds for {' and one for '.join(names)}, or clear that field.")
    return reference_for(target_from_formula(entry.formula, bounds=bounds or None))
