"""A Python script that holds the model and its data, and repeats the fit."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from mcmc_core.base import InputError
from mcmc_core.typed_models.language import Model
from mcmc_core.typed_models.language.binding import Binding
from mcmc_core.typed_models.language.columns import Columns
from mcmc_core.typed_models.language.posterior import Form
from mcmc_core.typed_models.predictive.checking import Checker
from mcmc_core.typed_models.predictive.draws import columns_of
from mcmc_core.typed_models.predictive.new_rows import NewRows
from mcmc_lab import __version__
from mcmc_lab.tools.models.questions import Questions

_OPENING = '''\
"""Repeats the fit of a typed model. With mcmc-lab {version} installed, it prints the report's numbers."""

from mcmc_core import {imports}

'''
_RESULTS = """
for name, p in fit.summary.parameters.items():
    print(f"{name!a}: median {p.q50:.6g}, 95% interval {p.q025:.6g} to {p.q975:.6g}")
    print(f"    mean {p.mean:.6g}, sd {p.sd:.6g}")
for note in fit.summary.notes:
    print("Note:", ascii(note))
for warning in fit.warnings:
    print("Warning:", warning.code)"""
_CHANCES = """\
for name, (values, chances) in fit.chances.items():
    print(f"Chances of {name!a} at {values}:", chances.round(3), sep="\\n")"""
_SHOW = 'print({}.to_frame().to_string().encode("ascii", "backslashreplace").decode())'
_NO_QUESTIONS = Questions()


@dataclass(frozen=True)
class Options:
    """The arguments of `fit_model` that decide its draws."""

    sampler: str | None = None
    draws: int | None = None
    chains: int | None = None
    seed: int = 0
    form: Form = "auto"

    def arguments(self) -> dict[str, Any]:
        return {name: given for name, given in asdict(self).items() if given not in (None, "auto")}


def python_script(model: Model, options: Options, questions: Questions = _NO_QUESTIONS) -> str:
    """The user's text enters only as ASCII string literals, so none of it can become code."""
    names, others = list(questions.models), list(questions.models.values())[1:]
    readers = [model, *others, *(Checker(model, text).statistic.model for text in questions.statistics)]
    arguments = "".join(f", {name}={given!r}" for name, given in options.arguments().items())
    lines = [*_text("model", model), *_table("data", [each.binding for each in readers])]
    lines += ["", f"fit = fit_model(model, data{arguments})", _RESULTS]
    if any(variable.is_discrete for variable in model.unknowns):
        lines.append(_CHANCES)
    if questions.new_rows:
        rows = NewRows(model, questions.new_rows)
        lines += [*_table("new_rows", [rows.binding], rows.size), _SHOW.format("fit.predict(new_rows)")]
    lines += [_SHOW.format(f"fit.check({text!a})") for text in questions.statistics]
    if names:
        lines.append(f"fits = {{{names[0]!a}: fit}}")
        for name, other in zip(names[1:], others, strict=True):
            lines += [*_text("other", other), f"fits[{name!a}] = fit_model(other, data{arguments})"]
        lines.append(_SHOW.format("compare_models(fits)"))
    imports = ["Columns"] * any(line.startswith(("data = Col", "new_rows = Col")) for line in lines)
    imports += [*["compare_models"] * bool(names), "fit_model"]
    return _OPENING.format(version=__version__, imports=", ".join(imports)) + "\n".join(lines) + "\n"


def _text(name: str, model: Model) -> list[str]:
    return [f"{name} = (", *(f"    {line + chr(10)!a}" for line in model.text.splitlines()), ")"]


def _table(name: str, bindings: Sequence[Binding], rows: int = 0) -> list[str]:
    """The columns that these have read. If that is none, their `rows` are still counted."""
    used = dict.fromkeys(column for binding in bindings for column in binding.used_columns)
    columns = {column: _cells(column, bindings) for column in used}
    if rows and not columns:
        columns = {"new row": list(range(1, rows + 1))}
    lines = [
        f"{name} = {{",
        *(f"    {key!a}: {python_list(cells, '    ')}," for key, cells in columns.items()),
        "}",
    ]
    if any(binding.columns.as_written for binding in bindings):
        lines.append(f"{name} = Columns({name}, as_written=True)")
    return lines


def _cells(name: str, bindings: Sequence[Binding]) -> list[Any]:
    """A column that names groups keeps its labels, unless it is also numbers that they would not give."""
    columns = next(binding.columns for binding in bindings if name in binding.used_columns)
    keys = [key for binding in bindings for key in binding.by_row if name in columns_of(key)]
    is_numbers, is_groups = (any((key[0] == "column") == kind for key in keys) for kind in (True, False))
    if not is_numbers or (is_groups and _is_plain(columns, name)):
        return columns.labels(name)
    return [None if math.isnan(number) else number for number in columns.numbers(name).tolist()]


def _is_plain(columns: Columns, name: str) -> bool:
    """Whether a column's labels, as `fit_model` reads them, are its numbers."""
    labels = Columns({name: columns.labels(name)}, as_written=True)
    try:
        return np.array_equal(columns.numbers(name), labels.numbers(name), equal_nan=True)
    except InputError:
        return False


def python_list(values: Iterable[object], indent: str = "") -> str:
    lines = [""]
    for item in (ascii(value).removesuffix(".0") for value in values):
        if len(lines[-1]) + len(item) > 90 and lines[-1]:
            lines.append("")
        lines[-1] += f"{item}, "
    if len(lines) == 1:
        return f"[{lines[0].rstrip(', ')}]"
    return "[\n" + "".join(f"{indent}    {line.rstrip()}\n" for line in lines) + f"{indent}]"
