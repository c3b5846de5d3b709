"""Anyone's draws as a page that plays, with a row of pictures for each parameter."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mcmc_core import InputError, Target, Trace, summarise
from mcmc_core.base import Array, Distribution
from mcmc_core.diagnostics import Summary
from mcmc_core.diagnostics.summary import as_trace
from mcmc_core.draw_checking import Comparison
from mcmc_lab.lesson_kit import panels
from mcmc_lab.lesson_kit.blocks import Block, Message, Table
from mcmc_lab.lesson_kit.views import Draws
from mcmc_lab.scene import SERIES, Axis, Caption, Layer, Panel, Scene, padded
from mcmc_lab.scene.wire import encode
from mcmc_lab.standalone import markup
from mcmc_lab.standalone.files import single_page
from mcmc_lab.tools.draws.comparison import FIGURES, agreement, exact_rows, reference_word
from mcmc_lab.tools.draws.summary import HEADINGS, summary_rows

MOST_PARAMETERS = 6
MOST_VALUES = 200_000  # in the traces and histograms, which keeps the page to a megabyte or two


def draws_page(
    title: str,
    draws: Trace | ArrayLike | Mapping[str, ArrayLike],
    target: Target | Callable[[Array], Array] | None,
    names: Sequence[str] | None,
) -> str:
    draws, names = _laid_out(draws, names, target)
    trace = as_trace(draws, names)
    values = trace.draws
    if not np.isfinite(values).all() or values.shape[1] < 2:
        raise InputError("Each chain needs two draws or more, and none may be missing or infinite.")
    if callable(target):
        target = Target(
            _one_value_a_row(target), names=trace.names, start=np.median(values, axis=(0, 1)).tolist()
        )
    summary = summarise(draws, names=names, target=target)
    marginals = summary.marginals if isinstance(summary, Comparison) else {}
    shown = list(summary.parameters)[:MOST_PARAMETERS]
    stride = math.ceil(values[..., : len(shown)].size / MOST_VALUES)
    label = reference_word(summary) if isinstance(summary, Comparison) else ""
    rows = [
        _pictures(values[..., i], name, marginals.get(name), label, stride) for i, name in enumerate(shown)
    ]
    caption = _running_centre(values[..., 0], shown[0], summary.parameters[shown[0]].moments, stride)
    scene = Scene(values.shape[1] - 1, [p for row in rows for p in row], [caption])
    blocks = [*_findings(summary), *map(Message, _what_is_left_out(values.shape, stride))]
    return single_page(title, encode(scene), markup.plain_blocks(blocks))


def _laid_out(draws: Any, names: Sequence[str] | None, target: object) -> tuple[Any, Sequence[str] | None]:
    """Reads the layouts that a student's own loop makes, where something says what the columns are."""
    if isinstance(draws, Mapping) or hasattr(draws, "columns"):
        columns = [as_trace(draws[key], None).draws for key in draws]
        if len({column.shape for column in columns}) != 1 or columns[0].shape[2] != 1:
            raise InputError(
                "Give one entry for each parameter, all of one shape: (draws,) or (chains, draws)."
            )
        return np.concatenate(columns, axis=2), names or [str(key) for key in draws]
    known = names if names is not None else getattr(target, "names", ())
    with suppress(ValueError):  # ragged rows, which as_trace explains
        if not isinstance(draws, Trace) and len(known) > 1 and np.shape(draws)[1:] == (len(known),):
            return np.asarray(draws)[None], names
    return draws, names


def _one_value_a_row(log_density: Callable[[Array], Array]) -> Callable[[Array], Array]:
    """With one parameter, `lambda x: -x**2 / 2` and scipy's `logpdf` give a column."""

    def flattened(x: Array) -> Array:
        values = log_density(x)
        return values[:, 0] if x.shape[1] == 1 and np.shape(values) == x.shape else values

    return flattened


def _pictures(chains: Array, name: str, exact: Distribution | None, label: str, stride: int) -> list[Panel]:
    ticks, kept = np.arange(0, chains.shape[1], stride), chains[:, ::stride]
    low, high = padded(np.quantile(kept, [0.002, 0.998]))
    if exact is not None:
        low, high = panels.window(exact, low, high)
    edges = np.linspace(low, high, 41)
    bars = Layer("histogram", "draws", kept.T, tick=np.repeat(ticks, len(kept)), edges=edges, label="draws")
    heights = [np.histogram(kept, edges)[0] / kept.size]
    curves = []
    if exact is not None:
        xs = np.linspace(low, high, 241)
        heights.append(np.diff(exact.cdf(edges)))
        curves.append(Layer("line", "target", xs, exact.pdf(xs), label=label))
    density = Axis("density", 0, 1.3 * float(np.max(heights)) / (edges[1] - edges[0]))
    histogram = Panel(
        f"Histogram of {name}",
        Axis(name, low, high),
        density,
        [bars, *curves],
        f"The draws of {name} so far.",
    )
    trace = Draws(kept, name, limits=padded(kept)).trace()
    lines = [replace(line, x=ticks, tick=ticks) for line in trace.layers]
    return [
        replace(trace, layers=lines, x=replace(trace.x, high=chains.shape[1] - 1), span=(5, 1)),
        replace(histogram, span=(4, 1)),
        replace(Draws(chains, name, first=0).autocorrelation(updates=16), span=(3, 1)),
    ]


def _running_centre(chains: Array, name: str, moments: int, stride: int) -> Caption:
    ticks = np.union1d(np.arange(0, chains.shape[1], stride), [chains.shape[1] - 1])
    if moments:
        word, centre = "mean", chains.mean(axis=0).cumsum()[ticks] / (ticks + 1)
    else:
        ticks = panels.keyframes(0, chains.shape[1] - 1)
        word, centre = "median", np.array([np.median(chains[:, : tick + 1]) for tick in ticks])
    columns = {"name": name, "n": len(chains) * (ticks + 1), "centre": centre}
    return Caption(
        [f"From the first {{n}} draws, the {word} of {{name}} is {{centre}}."], columns, tick=ticks
    )


def _findings(summary: Summary) -> Iterator[Block]:
    yield Table(HEADINGS, summary_rows(summary), label="Summary")
    yield from map(Message, summary.notes)
    if isinstance(summary, Comparison):
        yield Table([reference_word(summary), *FIGURES], exact_rows(summary), label="Exact")
        yield from map(Message, summary.reference_notes)
        if summary.verdict == "agrees":
            yield Message(agreement(summary), "success")
    yield from (Message(warning.message, "warning") for warning in summary.warnings)


def _what_is_left_out(shape: tuple[int, ...], stride: int) -> Iterator[str]:
    chains, _, parameters = shape
    if parameters > MOST_PARAMETERS:
        yield f"The pictures show the first {MOST_PARAMETERS} of {parameters:,} parameters."
    if chains > len(SERIES):
        yield f"The traces show {len(SERIES)} of {chains:,} chains. All else uses every chain."
    if stride > 1:
        yield f"The traces and histograms show one draw in {stride}. All else uses every draw."
