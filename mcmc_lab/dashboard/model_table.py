"""The table of a typed model, on each page that takes one."""

from dataclasses import replace
from functools import partial

from mcmc_core.base import InputError
from mcmc_core.typed_models.language import Model, read_model
from mcmc_core.typed_models.language.statements import column_candidates
from mcmc_lab.dashboard.table_input import Work, draw_reading, plots
from mcmc_lab.readers.named_columns import TableColumns, read_columns
from mcmc_lab.readers.roles import UNUSED
from mcmc_lab.scene import Panel


def columns_for(work: Work, text: str) -> TableColumns | None:
    return _columns(work, text) if work.entry.files else None


def model_of(work: Work, text: str) -> Model:
    return work.attempt("model", (text, work.table_inputs), lambda: read_model(text, columns_for(work, text)))


def draw_model_reading(work: Work, text: str, *, fault: str = "") -> bool:
    """Whether the table could be read."""
    read = partial(_columns, work, text)
    return bool(draw_reading(work, read, lambda _: _strips(work, text), _roles(text), fault=fault))


def _roles(text: str) -> dict[str, str]:
    """A column's role is the model's name for it."""
    try:
        names = [name for candidates in column_candidates(text) for name in candidates]
    except InputError:  # reading the model will say what is wrong with it
        names = []
    return {name: name for name in names} | {UNUSED: "Not used"}


def _columns(work: Work, text: str) -> TableColumns:
    def read() -> TableColumns:
        overrides, roles = work.entry.choices.overrides, _roles(text)
        given = {j: name for j, name in overrides.role.items() if name in roles}  # others were edited away
        settings = {**work.reading, "overrides": replace(overrides, role=given)}
        return read_columns(work.cells(), text, **settings)

    return work.attempt("columns", (text, work.table_inputs), read)


def _strips(work: Work, text: str) -> Panel | None:
    try:
        model = model_of(work, text)
    except InputError:
        return None
    columns, used = model.columns, model.binding.used_columns
    numbers = {name: columns.numbers(name) for name, use in used.items() if use == "numbers"}
    groups = next((columns.labels(name) for name, use in used.items() if use == "groups"), ())
    return plots.column_strips(numbers, groups)
