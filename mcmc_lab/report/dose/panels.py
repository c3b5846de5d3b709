"""Pictures of a fit, for the page and the report alike."""

from collections.abc import Iterator, Sequence
from typing import Literal

import numpy as np

from mcmc_core.dose_response import Fit
from mcmc_lab.report.dose.analysis import Analysis
from mcmc_lab.scene import SERIES, Axis, Layer, Panel, Role

_PROBABILITY = Axis("probability of a response", -0.03, 1.03)
# So that colour is not the only cue.
_SYMBOLS: tuple[Literal["dot", "square", "diamond", "cross"], ...] = ("dot", "square", "diamond", "cross")
_TRACE_DRAWS = 250

Curves = Sequence[tuple[str, Fit]]


def curve_panels(analysis: Analysis) -> list[Panel]:
    return [_curve_panel(curves, analysis.dose_label) for curves in _in_fours(analysis)]


def predicted_panels(analysis: Analysis) -> list[Panel]:
    return [_predicted_panel(curves) for curves in _in_fours(analysis)]


def prior_panel(analysis: Analysis) -> Panel:
    name, curve = next(iter(analysis.curves.items()))
    x = curve.curve_doses
    prior = [Layer("line", "warmup", x, p, size=1, alpha=0.6, label="prior") for p in curve.prior_curves]
    return Panel(
        _titled("Curves that the prior allows", name),
        _dose_axis(analysis.dose_label, x[0], x[-1], log=curve.log_dose),
        _PROBABILITY,
        [*prior, Layer("line", "draws", x, curve.curve.q50, size=3, label="fitted")],
        "Curves drawn from the prior, before the outcomes are seen, with the fitted curve on top.",
    )


def trace_panel(analysis: Analysis) -> Panel:
    name, curve = max(analysis.curves.items(), key=lambda item: item[1].summary.parameters["slope"].rhat)
    slopes = curve.trace.draws[:, :_TRACE_DRAWS, 1]
    steps, margin = np.arange(1, slopes.shape[1] + 1), 0.05 * np.ptp(slopes)
    return Panel(
        _titled("The slope's first draws", name),
        Axis("draw", 1, steps[-1]),
        Axis("slope", slopes.min() - margin, slopes.max() + margin),
        [
            Layer("line", SERIES[i], steps, chain, size=1, label=f"chain {i + 1}")
            for i, chain in enumerate(slopes)
        ],
        "The first draws of the slope in each chain. Healthy chains overlap, and do not drift.",
    )


def _in_fours(analysis: Analysis) -> Iterator[Curves]:
    curves = list(analysis.curves.items())
    return (curves[start : start + len(SERIES)] for start in range(0, len(curves), len(SERIES)))


def _curve_panel(curves: Curves, dose_label: str) -> Panel:
    log = curves[0][1].log_dose
    low, high = min(c.curve_doses[0] for _, c in curves), max(c.curve_doses[-1] for _, c in curves)
    # Dose 0 has no place on a log axis, so the controls stand apart at its left end.
    controls_at = low / (high / low) ** 0.12 if log and any(c.dose[0] == 0 for _, c in curves) else low
    layers, shared = [], []  # the legend lists the groups first
    for (name, curve), role, symbol in zip(curves, SERIES, _SYMBOLS, strict=False):
        x, seen, label = curve.curve_doses, curve.predicted, _short(name)
        share, treated = seen.observed / seen.n, (seen.dose > 0) | (not log)
        ink: Role = role if name else "ink"
        layers += [
            Layer("band", role, x, curve.curve.q975, y2=curve.curve.q025, label="" if name else "95% band"),
            Layer("line", role, x, curve.curve.q50, label="" if name else "median"),
            Layer(
                "points",
                ink,
                seen.dose[treated],
                share[treated],
                size=4,
                symbol=symbol,
                label=label or "data",
            ),
        ]
        shared.append(
            Layer("points", ink, controls_at, share[~treated], size=4, symbol="ring", label="dose 0")
        )
        start, ed50, end = curve.ed50
        if x[0] <= ed50 <= x[-1]:
            level = np.interp(ed50, x, curve.curve.q50)
            ends = np.clip([start, end], low, high)
            shared.append(Layer("line", "ink", ends, level, size=3, label="ED50 interval"))
    return Panel(
        "The dose-response curve",
        _dose_axis(dose_label, controls_at, high, log=log),
        _PROBABILITY,
        layers + shared,
        "The share that responded at each dose, with the median curve and its 95% band.",
    )


def _predicted_panel(curves: Curves) -> Panel:
    top = max(1, *(max(c.predicted.high.max(), c.predicted.observed.max()) for _, c in curves))
    layers = [Layer("line", "ink", [0, top], [0, top], size=1, dash=True)]
    for (name, curve), role, symbol in zip(curves, SERIES, _SYMBOLS, strict=False):
        _, _, observed, expected, low, high = curve.predicted
        band, label = "" if name else "95% range", _short(name) or "observed"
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


def _dose_axis(label: str, low: float, high: float, *, log: bool) -> Axis:
    if log:
        margin = (high / low) ** 0.04
        return Axis(_short(label, 40), low / margin, high * margin, log=True)
    return Axis(_short(label, 40), low - 0.04 * (high - low), high + 0.04 * (high - low))


def _titled(title: str, group: str) -> str:
    return f"{title}: {_short(group)}" if group else title


def _short(text: str, longest: int = 28) -> str:
    return text if len(text) <= longest else text[: longest - 1] + "…"
