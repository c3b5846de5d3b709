"""The figure for a paper and the residual plot, as SVG or PNG. Matplotlib is slow to import: do so late."""

import io
import math
import textwrap
import threading
import warnings
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from mcmc_core.base import Array
from mcmc_core.base.wording import printable, shortened
from mcmc_lab.tools.dose_response.analysis import Analysis
from mcmc_lab.tools.dose_response.formats import log_tick_texts
from mcmc_lab.tools.dose_response.series import Series, series_of

# Okabe and Ito's colours. Marker and dashes differ as well, so that the figure survives a grey print.
_STYLES: tuple[tuple[str, str, Any], ...] = (
    ("#000000", "o", "-"),
    ("#D55E00", "s", (0, (5, 2))),
    ("#0072B2", "^", (0, (1, 1.2))),
    ("#009E73", "D", (0, (6, 1.5, 1, 1.5))),
    ("#CC79A7", "v", (0, (2.5, 2.5))),
    ("#E69F00", "P", (0, (8, 1.5, 1, 1.5, 1, 1.5))),
)
_GRID_COLUMNS = 4  # with more groups than styles, each has a small panel
_GRID_TITLE_LETTERS = 32
_DPI, _GRID_DPI = 600, 300
_MOST_VECTOR_POINTS = 5000
_TIED_HEIGHTS = 200  # points that round to the same one of so many heights would hide each other
_TIE_STEP, _WIDEST_TIE = 0.01, 0.06  # shares of the dose axis
_FALLBACK_FONTS = (
    "Noto Sans CJK JP",
    "Noto Sans CJK SC",
    "Microsoft YaHei",
    "PingFang SC",
    "Arial Unicode MS",
)
_SETTINGS: dict[Any, Any] = {
    "font.size": 10,
    "text.parse_math": False,  # a $ in a user's title is a dollar sign
    "text.usetex": False,
    "svg.fonttype": "none",  # text stays text, which an editor can change
    "svg.hashsalt": "mcmc-lab",  # the same fit gives the same file
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.useoffset": False,
}
_SAVING: dict[str, dict[str, Any]] = {
    "svg": {"metadata": {"Date": None, "Creator": "MCMC Lab"}},
    # Light compression is a third quicker to write, for a tenth more bytes.
    "png": {"metadata": {"Software": "MCMC Lab"}, "pil_kwargs": {"compress_level": 1}},
}
_ONE_AT_A_TIME = threading.Lock()  # Matplotlib's settings are shared by all threads

_Draw = Callable[[Axes, Series, int, Callable[[Array], Array]], None]


def curve_figure(analysis: Analysis, kind: str) -> bytes:
    """Every replicate, each curve with its band, and ED50 with its interval. `kind` is "svg" or "png"."""
    return _figure(analysis, kind, _draw_curve, analysis.y_title, with_ed50=True)


def residual_figure(analysis: Analysis, kind: str) -> bytes:
    return _figure(analysis, kind, _draw_residuals, "Standardised residual", with_ed50=False)


def _figure(analysis: Analysis, kind: str, draw: _Draw, y_title: str, *, with_ed50: bool) -> bytes:
    series, file = series_of(analysis), io.BytesIO()
    is_grid = len(series) > len(_STYLES)
    labels = [_label(each, with_ed50, is_grid) for each in series]
    with (
        _ONE_AT_A_TIME,
        matplotlib.rc_context({**_SETTINGS, "font.family": _fonts()}),
        warnings.catch_warnings(),
    ):
        warnings.filterwarnings("ignore", "Glyph .* missing")
        lay_out = _grid if is_grid else _single_panel
        figure, panels = lay_out(labels, _title(analysis.x_title), _title(y_title, 44))
        for axes, members in panels:
            place = _dose_axis(axes, series, analysis.fit.log_dose, crowded=is_grid)
            for style, member in enumerate(members):
                draw(axes, series[member], style, place)
        figure.savefig(file, format=kind, dpi=_GRID_DPI if is_grid else _DPI, **_SAVING[kind])
    return file.getvalue()


def _single_panel(labels: list[str], x_title: str, y_title: str) -> tuple[Figure, list[tuple[Axes, range]]]:
    figure = Figure(
        figsize=(5, 3.4 + 0.2 * sum(len(label.splitlines()) for label in labels)), layout="constrained"
    )
    axes = figure.add_subplot(xlabel=x_title, ylabel=y_title)
    if any(labels):
        keys = [Line2D([], [], **_line(style), **_points(style)) for style in range(len(labels))]
        legend = figure.legend(
            keys, ["-"] * len(keys), loc="outside lower center", frameon=False, handlelength=4, fontsize=9
        )
        for text, label in zip(legend.get_texts(), labels, strict=True):
            text.set_text(label)  # as an argument, a label that starts with _ would be left out
    return figure, [(axes, range(len(labels)))]


def _grid(labels: list[str], x_title: str, y_title: str) -> tuple[Figure, list[tuple[Axes, range]]]:
    rows = math.ceil(len(labels) / _GRID_COLUMNS)
    width, height = 2.2 * _GRID_COLUMNS + 1, 1.9 * rows + 0.8
    figure = Figure(figsize=(width, height))
    figure.subplots_adjust(1 / width, 0.8 / height, 1 - 0.1 / width, 1 - 0.45 / height, 0.25, 0.6)
    figure.supxlabel(x_title, y=0.1 / height)
    figure.supylabel(y_title, x=0.1 / width)
    longest = max(len(line) for label in labels for line in label.splitlines())
    title_size = 8 * min(1, _GRID_TITLE_LETTERS / longest)  # or molar doses run into the next title
    panels = []
    for k, label in enumerate(labels):
        axes = figure.add_subplot(rows, _GRID_COLUMNS, k + 1)
        axes.set_title(label, fontsize=title_size, y=1)
        axes.tick_params(labelsize=8)
        panels.append((axes, range(k, k + 1)))
    return figure, panels


def _dose_axis(axes: Axes, series: Sequence[Series], log: bool, *, crowded: bool) -> Callable[[Array], Array]:
    """Draws the axis, and returns where each dose goes on it. Dose 0 stands left of a break in a log axis."""
    low, high = min(each.curve_doses[0] for each in series), max(each.curve_doses[-1] for each in series)
    if not log:
        axes.set_xlim(low - 0.03 * (high - low), high + 0.03 * (high - low))
        return lambda dose: dose
    start, end = math.log10(low), math.log10(high)
    span = end - start
    labelled, minor = _log_ticks(low, high, 4 if crowded else 8)
    ticks = dict(zip(map(math.log10, labelled), log_tick_texts(labelled), strict=True))
    zero, left = start - 0.12 * span, start
    if any((each.dose == 0).any() for each in series):
        ticks[zero], left = "0", zero - 0.06 * span
        gap = (zero + 0.06 * span, start - 0.03 * span)
        on_axis: dict[str, Any] = {"transform": axes.get_xaxis_transform(), "color": "k", "clip_on": False}
        axes.spines.bottom.set_bounds(gap[1], end)
        axes.plot([left, gap[0]], [0, 0], linewidth=0.8, scaley=False, **on_axis)
        axes.plot(gap, [0, 0], " ", marker=[(-1, -2), (1, 2)], markersize=7, scaley=False, **on_axis)
    axes.set_xticks(list(ticks), list(ticks.values()))
    axes.set_xticks([] if crowded else np.log10(minor), minor=True)
    axes.set_xlim(left, end)
    return lambda dose: np.where(dose > 0, np.log10(np.maximum(dose, 1e-300)), zero)


def _log_ticks(low: float, high: float, most: int) -> tuple[list[float], list[float]]:
    """The doses to label, and those to mark."""
    powers = range(math.floor(math.log10(low)), math.floor(math.log10(high)) + 1)

    def within(digits: Sequence[int]) -> list[float]:
        return [dose for p in powers for d in digits if low <= (dose := float(f"{d}e{p}")) <= high]

    if len(labelled := within((1, 2, 5))) > most:
        labelled = within((1,))[:: math.ceil(len(within((1,))) / most)]
    elif len(labelled) < 3:
        labelled = [
            float(dose) for dose in MaxNLocator(most // 2).tick_values(low, high) if low <= dose <= high
        ]
    return labelled, within(range(1, 10)) if len(powers) < 10 else []


def _draw_curve(axes: Axes, series: Series, style: int, place: Callable[[Array], Array]) -> None:
    colour, x = _STYLES[style][0], place(series.curve_doses)
    stretches = [(x, series.curve)]
    if series.at_control is not None and axes.get_xlim()[0] < (zero := place(np.zeros(1))[0]):
        half = zero - axes.get_xlim()[0]
        stretches.append((np.array([zero - half, zero + half]), series.at_control))
    for where, (low, median, high) in stretches:
        axes.fill_between(where, low, high, color=colour, alpha=0.14, linewidth=0)
        axes.plot(where, np.broadcast_to(median, where.shape), **_line(style))
    _scatter(axes, place(series.dose), series.observed, style)
    if series.sd is not None:
        axes.errorbar(place(series.dose), series.observed, series.sd, fmt="none", color=colour, linewidth=0.8)
    first, last = series.curve_doses[[0, -1]]
    if series.ed50 and first <= series.ed50.q50 <= last:
        start, middle, end = place(np.clip(series.ed50, first, last))
        level = np.interp(middle, x, series.curve.q50)
        bar = [[middle - start], [end - middle]]
        axes.errorbar(
            [middle], [level], xerr=bar, color=colour, elinewidth=1.8, capsize=3.5, marker="|", zorder=4
        )
    if series.is_share:
        axes.set_ylim(-0.04, 1.04)


def _draw_residuals(axes: Axes, series: Series, style: int, place: Callable[[Array], Array]) -> None:
    if style == 0:
        for level, dashes in ((0, "-"), (-2, ":"), (2, ":")):
            axes.axhline(level, color="0.45", linewidth=0.8, linestyle=dashes)
    _scatter(axes, place(series.dose), series.residuals, style)


def _scatter(axes: Axes, x: Array, y: Array, style: int) -> None:
    many = len(x) > _MOST_VECTOR_POINTS
    x = x + np.ptp(axes.get_xlim()) * _sideways(x, y)
    axes.plot(x, y, " ", color=_STYLES[style][0], rasterized=many, clip_on=False, zorder=3, **_points(style))


def _sideways(x: Array, y: Array) -> Array:
    """Shifts, as shares of the axis, that set tied replicates side by side, centred on their dose."""
    height = np.round(_TIED_HEIGHTS * (y - y.min()) / (np.ptp(y) or 1))
    order = np.lexsort((height, x))
    _, first, tie, count = np.unique(
        np.column_stack([x, height])[order],
        axis=0,
        return_index=True,
        return_inverse=True,
        return_counts=True,
    )
    step = np.minimum(_TIE_STEP, _WIDEST_TIE / count)
    shifts = np.empty(len(x))
    shifts[order] = step[tie] * (np.arange(len(x)) - (first + (count - 1) / 2)[tie])
    return shifts


def _line(style: int) -> dict[str, Any]:
    return {"color": _STYLES[style][0], "linestyle": _STYLES[style][2], "linewidth": 1.4}


def _points(style: int) -> dict[str, Any]:
    return {"marker": _STYLES[style][1], "markersize": 4.5, "markerfacecolor": "none", "markeredgewidth": 0.9}


def _label(series: Series, with_ed50: bool, is_grid: bool) -> str:
    name = shortened(printable(series.name), 28)
    ed50 = series.ed50_text if is_grid else series.ed50_text.replace("(", "(95% CrI ")
    is_long = is_grid or len(name + ed50) > 58
    return ("\n" if is_long else ": ").join(filter(None, [name, ed50 * with_ed50]))


def _title(text: str, width: int = 60) -> str:
    return textwrap.fill(printable(text), width, max_lines=2, placeholder="…")


@cache
def _fonts() -> list[str]:
    installed = {font.name for font in fontManager.ttflist}
    return ["DejaVu Sans", *(name for name in _FALLBACK_FONTS if name in installed), "sans-serif"]
