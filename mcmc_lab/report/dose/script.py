"""A short Python script that holds the data and repeats the fit."""

import textwrap
from collections.abc import Iterable

from mcmc_lab import __version__
from mcmc_lab.report.dose.analysis import Analysis

_OPENING = '''\
"""Repeats a dose-response fit. With mcmc-lab {version} installed, it prints the report's numbers."""

from mcmc_core import fit

'''
_RESULTS = """

def show(label, low, median, high):
    print(f"{label}: {median:.6g} (95% interval {low:.6g} to {high:.6g})")


for group, curve in (result.groups or {"All subjects": result}).items():
    print(ascii(group), "-", curve.subjects, "subjects")
    for name, p in curve.summary.parameters.items():
        show(name, p.q025, p.q50, p.q975)
        print(f"    mean {p.mean:.6g}, sd {p.sd:.6g}, bulk ESS {p.ess_bulk:.0f}, R-hat {p.rhat:.3f}")
    for percent in percents:
        show(f"ED{percent:g}", *curve.ed(percent))
    for at in doses_of_interest:
        show(f"Probability at {at:g}", *(ends[0] for ends in curve.probability([at])))
    for prior in curve.sensitivity:
        show(f"ED50 with the prior {prior.label}", *prior.ed50)
for r in result.ed50_ratios:
    show(f"ED50 ratio {r.numerator!a} / {r.denominator!a}", r.q025, r.q50, r.q975)
for warning in result.warnings:
    print("Warning:", warning.code)
"""


def python_script(analysis: Analysis) -> str:
    """The user's text enters only as ASCII string literals, so none of it can become code."""
    fit, curves = analysis.fit, analysis.curves.values()
    lines = [
        _assignment("dose", (value for curve in curves for value in curve.dose.tolist())),
        _assignment("n", (int(value) for curve in curves for value in curve.n)),
        _assignment("responses", (int(value) for curve in curves for value in curve.responses)),
    ]
    arguments = ["dose", "n", "responses"]
    if fit.groups:
        repeats = (f"    *[{name!a}] * {len(curve.dose)}," for name, curve in fit.groups.items())
        lines += ["groups = [", *repeats, "]"]
        arguments.append("group=groups")
    options = {"log_dose": fit.log_dose or None, "logged_base": fit.logged_base, "prior_sd": fit.prior_sd}
    options |= {"draws": fit.draws, "seed": fit.seed}
    arguments += [f"{name}={value!r}" for name, value in options.items() if value is not None]
    lines += [_assignment("percents", analysis.percents), _assignment("doses_of_interest", analysis.doses)]
    lines += ["", f"result = fit({', '.join(arguments)})"]
    return _OPENING.format(version=__version__) + "\n".join(lines) + "\n" + _RESULTS


def _assignment(name: str, values: Iterable[float]) -> str:
    text = f"{name} = [{', '.join(repr(value).removesuffix('.0') for value in values)}]"
    return textwrap.fill(text, 100, subsequent_indent="    ", break_on_hyphens=False)
