"""A short Python script that holds the data and repeats the fit."""

import textwrap
from collections import defaultdict
from collections.abc import Iterable
from itertools import groupby

import numpy as np

from mcmc_core.dose_response.defaults import HETEROGENEITY
from mcmc_lab import __version__
from mcmc_lab.tools.dose_response.analysis import Analysis
from mcmc_lab.tools.dose_response.series import is_one_outcome_a_row

_OPENING = '''\
"""Repeats a dose-response fit. With mcmc-lab {version} installed, it prints the report's numbers."""

from mcmc_core import {function}

'''
_CURVES = """

def show(label, low, median, high):
    print(f"{label}: {median:.6g} (95% interval {low:.6g} to {high:.6g})")


for group, curve in (result.groups or {"All rows": result}).items():
    print(ascii(group), "-", curve.label)
    for name, p in curve.summary.parameters.items():
        show(name, p.q025, p.q50, p.q975)
        print(f"    mean {p.mean:.6g}, sd {p.sd:.6g}, bulk ESS {p.ess_bulk // 1:.0f}, R-hat {p.rhat:.3f}")
    for prior in curve.sensitivity:
        show(f"ED50 with the prior {prior.label}", *prior.ed50)
    for percent in percents:
        show(f"ED{percent:g}", *curve.ed(percent))
"""
_HEIGHTS = """\
    for at in doses_of_interest:
        show(f"Curve at dose {at:g}", *(ends[0] for ends in curve.mean_response([at])))
"""
_CROSSINGS = """\
    for value in crossings:
        show(f"Dose at which the curve crosses {value:g}", *curve.dose_at(value))
"""
_RATIOS = """\
for r in result.ed50_ratios:
    show(f"ED50 ratio {r.numerator!a} / {r.denominator!a}", r.q025, r.q50, r.q975)
"""
_POTENCIES = """\
for p in result.relative_potencies:
    show(f"Potency of {p.group!a} against {p.reference!a}", p.q025, p.q50, p.q975)
print(f"Check of parallelism: p = {result.parallelism.p_value:.2g}")
"""
_COMPARISON = """\
for model in result.comparison:
    print(f"{model.label}: elpd {model.elpd:.1f}, behind by {model.difference:.1f}")
"""
_WARNINGS = """\
for warning in result.warnings:
    print("Warning:", warning.code)
"""
_MOST_SINGLE_SUBJECTS = 2000  # more are added up by dose, which gives the same draws


def python_script(analysis: Analysis) -> str:
    """The user's text enters only as ASCII string literals, so none of it can become code."""
    fit, function = analysis.fit, "fit_measured" if analysis.table.measured else "fit"
    columns, groups = _data(analysis)
    lines = [_assignment(name, values) for name, values in columns.items()]
    arguments = [
        f"{name}={name}" if analysis.table.measured and i > 1 else name for i, name in enumerate(columns)
    ]
    if fit.groups:
        lines += [
            "groups = [",
            *(f"    *[{name!a}] * {len(list(run))}," for name, run in groupby(groups)),
            "]",
        ]
        arguments.append("group=groups")
    options = {**fit.options, "draws": fit.draws, "seed": fit.seed}
    if HETEROGENEITY in analysis.chosen:
        del options["overdispersed"]  # so that the binomial fit is tried again, and its warning is given
    arguments += [f"{key}={value!r}" for key, value in options.items()]
    asked = {
        "percents": analysis.percents,
        "doses_of_interest": analysis.doses,
        "crossings": analysis.crossings,
    }
    lines += [_assignment(name, values) for name, values in asked.items() if values]
    lines += [
        "",
        textwrap.fill(
            f"result = {function}({', '.join(arguments)})",
            100,
            subsequent_indent="    ",
            break_on_hyphens=False,
        ),
    ]
    parts = {
        _CURVES: True,
        _HEIGHTS: analysis.doses,
        _CROSSINGS: analysis.crossings,
        _RATIOS: fit.groups,
        _POTENCIES: fit.shared_slope,
        _COMPARISON: analysis.is_compared,
        _WARNINGS: True,
    }
    results = analysis.named("".join(part for part, is_wanted in parts.items() if is_wanted))
    results = results.replace("ED{percent", analysis.name[:2] + "{percent")
    return _OPENING.format(version=__version__, function=function) + "\n".join(lines) + "\n" + results


def _data(analysis: Analysis) -> tuple[dict[str, list[float]], list[str]]:
    """The columns to pass, and each row's group."""
    table = analysis.table
    groups = table.group or [""] * len(table.dose)
    if table.measured:
        numbers = {
            "dose": table.dose,
            "response": table.responses,
            "row_numbers": np.array(table.row_numbers),
        } | ({} if table.sd is None else {"n": table.n, "sd": table.sd})
        return {name: values.tolist() for name, values in numbers.items()}, groups
    rows = np.column_stack([table.dose, table.n, table.responses]).tolist()
    if len(rows) > _MOST_SINGLE_SUBJECTS and is_one_outcome_a_row(analysis) and not analysis.is_compared:
        totals: dict[str, dict[float, list[float]]] = defaultdict(dict)
        for group, (dose, n, responses) in zip(groups, rows, strict=True):
            total = totals[group].setdefault(dose, [dose, 0, 0])
            total[1:] = total[1] + n, total[2] + responses
        groups = [group for group, by_dose in totals.items() for _ in by_dose]
        rows = [row for by_dose in totals.values() for row in by_dose.values()]
    return dict(zip(("dose", "n", "responses"), map(list, zip(*rows, strict=True)), strict=True)), groups


def _assignment(name: str, values: Iterable[float]) -> str:
    text = f"{name} = [{', '.join(repr(value).removesuffix('.0') for value in values)}]"
    return textwrap.fill(text, 100, subsequent_indent="    ", break_on_hyphens=False)
