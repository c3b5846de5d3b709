"""Pictures that check a fit, for the page and the report alike."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from mcmc_core.base import Array
from mcmc_core.base.wording import shortened
from mcmc_core.dose_response import Fit
from mcmc_lab.scene import SERIES, Axis, Layer, Panel, padded
from mcmc_lab.tools.dose_response.analysis import Analysis
from mcmc_lab.tools.dose_response.series import is_one_outcome_a_row

_PROBABILITY = Axis("probability of a response", -0.03, 1.03)
# So that colour is not the only cue.
_SYMBOLS: tuple[Literal["dot", "square", "diamond", "cross"], ...] = ("dot", "square", "diamond", "cross")
_TRACE_DRAWS = 250

Curves = Sequence[tuple[str, Fit]]


def predicted_panels(analysis: Analysis) -> list[Panel]:
    """For yes/no outcomes only."""
    curves = list(analysis.yes_no_curves.items())
    return [_predicted_panel(curves[k : k + len(SERIES)]) for k in range(0, len(curves), len(SERIES))]


def prior_panel(analysis: Analysis) -> Panel:
    name, curve = next(iter(analysis.curves.items()))
    x = curve.curve_doses
    prior = [Layer("line", "warmup", x, p, size=1, alpha=0.6, label="prior") for p in curve.prior_curves]
    return Panel(
        _titled("Curves that the prior allows", name),
        _dose_axis(analysis.x_title, x[0], x[-1], log=curve.log_dose),
        _response_axis(analysis, curve.prior_curves, curve.curve.q50),
        [*prior, Layer("line", "draws", x, curve.curve.q50, size=3, label="fitted")],
        "Curves drawn from the prior, before the outcomes are seen, with the fitted curve on top.",
    )


def comparison_panel(analysis: Analysis) -> Panel:
    """The first group's data, with the curve of each of the best models."""
    name, fitted = next(iter(analysis.curves.items()))
    x, seen = fitted.curve_doses, fitted.rows
    dose, observed = seen.dose, seen.observed
    if isinstance(fitted, Fit) and is_one_outcome_a_row(analysis):
        dose, observed = fitted.predicted.dose, fitted.predicted.observed / fitted.predicted.n
    on_axis = (dose > 0) | (not fitted.log_dose)
    layers, heights = [], [observed]
    for k, (model, role) in enumerate(zip(analysis.fit.comparison, SERIES, strict=False)):
        heights.append(model.fit.groups.get(name, model.fit).mean_response(x).q50)
        layers.append(
            Layer("line", role, x, heights[-1], size=3 - k // 2 * 1.5, dash=k % 2 == 1, label=model.label)
        )
    return Panel(
        _titled("The best models side by side", name),
        _dose_axis(analysis.x_title, x[0], x[-1], log=fitted.log_dose),
        Axis(shortened(analysis.y_title, 40), *padded(*heights)),
        [*layers, Layer("points", "ink", dose[on_axis], observed[on_axis], size=4, label="data")],
        "Each model's median curve. They tend to agree near the middle, and to part in the tails.",
    )


def trace_panel(analysis: Analysis) -> Panel:
    parameter = "log_ed50" if analysis.table.measured else "slope"
    name, curve = max(analysis.curves.items(), key=lambda item: item[1].summary.parameters[parameter].rhat)
    draws = curve.trace.draws[:, :_TRACE_DRAWS, list(curve.trace.names).index(parameter)]
    steps = np.arange(1, draws.shape[1] + 1)
    return Panel(
        _titled(f"The first draws of {parameter}", name),
        Axis("draw", 1, steps[-1]),
        Axis(parameter, *padded(draws)),
        [
            Layer("line", SERIES[i], steps, chain, size=1, label=f"chain {i + 1}")
            for i, chain in enumerate(draws)
        ],
        "The first draws in each chain. Healthy chains overlap, and do not drift.",
    )


def _predicted_panel(curves: Curves) -> Panel:
    top = max(1, *(max(c.predicted.high.max(), c.predicted.observed.max()) for _, c in curves))
    layers = [Layer("line", "ink", [0, top], [0, top], size=1, dash=True)]
    for (name, curve), role, symbol in zip(curves, SERIES, _SYMBOLS, strict=False):
        _, _, observed, expected, low, high = curve.predicted
        band, label = "" if name else "95% range", shortened(name, 28) or "observed"
        layers += [
            Layer("segments", role, expected, low, x2=expected, y2=high, size=4, alpha=0.4, label=band),
            Layer("points", role if name else "ink", expected, observed, size=4, symbol=symbol, label=label),
        ]
    return Panel(
        "Predicted against observed",
        Axis("predicted responses", -0.04 * top, 1.04 * top),
        Axis("observed responses", -0.04 * top, 1.04 * top),
        layers,
        "One point a dose. Under a good fit, each lies near the diagonal and on its bar, the 95% range.",
    )


def _response_axis(analysis: Analysis, prior: Array, fitted: Array) -> Axis:
    if not analysis.table.measured:
        return _PROBABILITY
    low, high = np.quantile(prior, [0.05, 0.95])
    return Axis(shortened(analysis.y_title, 40), min(low, fitted.min()), max(high, fitted.max()))


def _dose_axis(label: str, low: float, high: float, *, log: bool) -> Axis:
    if log:
        margin = (high / low) ** 0.04
        return Axis(shortened(label, 40), low / margin, high * margin, log=True)
    return Axis(shortened(label, 40), *padded(low, high))


def _titled(title: str, group: str) -> str:
    return f"{title}: {shortened(group, 28)}" if group else title
