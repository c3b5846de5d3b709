"""The table of a typed model, on each page that takes one."""

from functools import partial

from mcmc_core.base import InputError
from mcmc_core.typed_models.language import Model, read_model
from mcmc_lab.dashboard.table_input import Work, draw_reading, plots
from mcmc_lab.readers.named_columns import TableColumns, read_columns, roles_in
from mcmc_lab.scene import Panel


def columns_for(work: Work, text: str) -> TableColumns | None:
    return _columns(work, text) if work.entry.files else None


def model_of(work: Work, text: str) -> Model:
    return work.attempt("model", (text, work.table_inputs), lambda: read_model(text, columns_for(work, text)))


def draw_model_reading(work: Work, text: str, *, fault: str = "") -> bool:
    """Whether the table could be read."""
    read = partial(_columns, work, text)
    return bool(draw_reading(work, read, lambda _: _strips(work, text), roles_in(text), fault=fault))


def read_for(work: Work, text: str) -> TableColumns:
    overrides = work.entry.choices.overrides.among(roles_in(text))
    return read_columns(work.cells(), text, **{**work.reading, "overrides": overrides})


def _columns(work: Work, text: str) -> TableColumns:
    return work.attempt("columns", (text, work.table_inputs), partial(read_for, work, text))


def _strips(work: Work, text: str) -> Panel | None:
    try:
        model = model_of(work, text)
    except InputError:
        return None
    columns, used = model.columns, model.binding.used_columns
    numbers = {name: columns.numbers(name) for name, use in used.items() if use == "numbers"}
    groups = next((columns.labels(name) for name, use in used.items() if use == "groups"), ())
    return plots.column_strips(numbers, groups)
