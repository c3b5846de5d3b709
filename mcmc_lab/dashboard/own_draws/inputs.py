"""What the visitor uploads and types. All of it outlives a closed section and a change of page."""

from dataclasses import dataclass
from typing import Any

import streamlit as st

from mcmc_core.base import InputError
from mcmc_core.draw_checking import Reference, reference_for
from mcmc_core.draw_checking.models import reference_for_model
from mcmc_core.formulas import MAX_LENGTH, target_from_formula, variables
from mcmc_lab.dashboard import table_input
from mcmc_lab.dashboard.model_table import columns_for, draw_model_reading
from mcmc_lab.dashboard.table_input import Work
from mcmc_lab.dashboard.table_input.entry import File
from mcmc_lab.lesson_kit.own_target import read_bounds
from mcmc_lab.readers.draws import archive
from mcmc_lab.readers.draws.files import MAX_TOTAL_BYTES
from mcmc_lab.readers.table import MAX_ROWS

_FORMULA, _MODEL = "A formula", "A model and its table"
_MOST_SECONDS = 40


@dataclass(frozen=True)
class Inputs:
    """A formula or a model is empty unless it is the one on the screen."""

    warmup: int
    each: bool
    formula: str = ""
    bounds: str = ""
    whole: str = ""
    model: str = ""


def draw_inputs(draws: Work, table: Work) -> Inputs:
    st.markdown(
        "Wrote a sampler of your own? Upload its draws: one file, or one for each chain, with a column for "
        "each parameter. R-hat cannot see a sampler that has the wrong target, so also say what the target "
        "should be. The files are not stored, and never enter a link."
    )
    left, right = st.columns(2, gap="medium")
    with left:
        table_input.draw_uploader(
            draws, "Draws (CSV, TSV or xlsx), or a class's zip", many=True, unpack=_unpacked
        )
    with right:
        table_input.draw_paste_box(draws, "chain, mu\n1, 0.31\n1, 0.48", "Or paste draws", height=100)
    left, right = st.columns(2, gap="medium")
    with right:
        warmup = st.number_input(
            "Draws to discard from the start of each chain",
            min_value=0,
            max_value=MAX_ROWS,
            step=100,
            help="Warm-up that the file itself marks is always left out.",
            **_kept("warmup"),
        )
        each = st.checkbox("Each file is a separate submission", **_kept("each"))
    kind = left.radio(
        "Compare with the exact answer of", [_FORMULA, _MODEL], horizontal=True, **_kept("kind")
    )
    if kind == _MODEL:
        example = "y ~ normal(mu, 2)\nmu ~ normal(0, 10)"
        model = left.text_area("Model", placeholder=example, **_kept("model"))
        _draw_table_source(table)
        return Inputs(warmup, each, model=model.strip())
    with left:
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
    whole = right.text_input(
        "Variables that are whole numbers (optional)",
        max_chars=100,
        placeholder="k",
        help="The `k` of `dpois(k, 3)` is one already.",
        **_kept("whole"),
    )
    return Inputs(warmup, each, formula.strip(), bounds, whole)


def _unpacked(name: str, content: bytes) -> list[File]:
    """A zip that is refused stays as it is. A file in it that cannot be read is empty, and gets a row."""
    try:
        found = archive.members(name, content, MAX_TOTAL_BYTES) if archive.is_zip(name) else []
    except InputError:
        found = []
    files = []
    for path, read in found:
        st.session_state[_kept("each")["key"]] = True
        try:
            files.append(File(path, read()))
        except InputError:
            files.append(File(path, b""))
    return files or [File(name, content)]


def _draw_table_source(table: Work) -> None:
    left, right = st.columns(2, gap="medium")
    with left:
        table_input.draw_uploader(table, "The model's table, if it has one")
        with st.container(horizontal=True):
            table_input.draw_buttons(table, "the model's table")
    with right:
        table_input.draw_paste_box(table, "y\n2.3\n4.1", "Or paste the model's table")


def _kept(name: str) -> dict[str, Any]:
    return {"key": f"own-draws-{name}", "persist_state": "session"}


def draw_table_of_model(inputs: Inputs, table: Work) -> bool:
    """Whether the comparison can go ahead."""
    return not (inputs.model and table.entry.files) or draw_model_reading(table, inputs.model)


def reference_of(inputs: Inputs, table: Work) -> Reference | None:
    if not inputs.formula and not inputs.model:
        return None
    with st.spinner("Finding the exact answer…", show_time=True):
        said = inputs.formula, inputs.bounds, inputs.whole, inputs.model, table.table_inputs
        return table.attempt("reference", said, lambda: _reference(inputs, table))


def _reference(inputs: Inputs, table: Work) -> Reference:
    if inputs.model:
        columns = columns_for(table, inputs.model)
        return reference_for_model(inputs.model, columns, max_seconds=_MOST_SECONDS)
    names, bounds = variables(inputs.formula), read_bounds(inputs.bounds)
    if bounds and len(bounds) != len(names):
        raise InputError(f"Give one pair of bounds for {' and one for '.join(names)}, or clear that field.")
    whole = inputs.whole.replace(",", " ").split()
    return reference_for(target_from_formula(inputs.formula, bounds=bounds or None, whole=whole))
