"""A Python script that holds the model and its data, and repeats the fit."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import Any

from mcmc_core.base import InputError
from mcmc_core.typed_models.language import Model
from mcmc_core.typed_models.language.columns import Columns
from mcmc_core.typed_models.language.posterior import Form
from mcmc_lab import __version__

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
    print("Warning:", warning.code)
"""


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


def python_script(model: Model, options: Options) -> str:
    """The user's text enters only as ASCII string literals, so none of it can become code."""
    lines = ["model = (", *(f"    {line + chr(10)!a}" for line in model.text.splitlines()), ")", "data = {"]
    grouping = {name for v in model.variables.values() for name in v.index}
    grouping |= {
        name for op, text, index in model.binding.by_row for name in ([text] if op == "indicator" else index)
    }
    for name in model.binding.used_columns:
        numbers = model.binding.by_row.get(("column", name, ()))
        cells = (
            model.columns.labels(name)
            if numbers is None or (name in grouping and _is_plain(model, name))
            else numbers.tolist()
        )
        lines.append(f"    {name!a}: {python_list(cells, '    ')},")
    arguments = "".join(f", {name}={given!r}" for name, given in options.arguments().items())
    data = "Columns(data, as_written=True)" if model.columns.as_written else "data"
    lines += ["}", "", f"fit = fit_model(model, {data}{arguments})"]
    imports = "Columns, fit_model" if model.columns.as_written else "fit_model"
    return _OPENING.format(version=__version__, imports=imports) + "\n".join(lines) + _RESULTS


def _is_plain(model: Model, name: str) -> bool:
    """Whether a column's labels, as `fit_model` reads them, are its numbers."""
    labels = Columns({name: model.columns.labels(name)}, as_written=True)
    try:
        return bool((model.binding.by_row["column", name, ()] == labels.numbers(name)).all())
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
