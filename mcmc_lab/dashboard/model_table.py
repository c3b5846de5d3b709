"""The table of a typed model, on each page that takes one."""

from contextlib import suppress
from dataclasses import replace

from mcmc_core.base import InputError
from mcmc_core.typed_models.language import Model, read_model
from mcmc_core.typed_models.language.names import column_candidates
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
    return bool(draw_reading(work, lambda: _columns(work, text), lambda _: _strips(work, text), fault=fault))


def _columns(work: Work, text: str) -> TableColumns:
    def read() -> TableColumns:
        overrides, names = work.entry.choices.overrides, {UNUSED}
        with suppress(InputError):  # reading the model will say what is wrong with it
            names.update(*column_candidates(text))
        # A role is a name in the model, and lapses if that name is edited away.
        overrides = replace(overrides, role={j: name for j, name in overrides.role.items() if name in names})
        return read_columns(work.cells(), text, **{**work.reading, "overrides": overrides})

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
