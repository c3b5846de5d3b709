"""Draws beside the exact answer: as rows of text, as JSON and as a picture."""

import math
from dataclasses import asdict
from functools import partial
from typing import Any

import numpy as np

from mcmc_core.base import Array, Distribution
from mcmc_core.diagnostics.exact_modes import bulk_range, short_of_tails
from mcmc_core.draw_checking import Comparison
from mcmc_core.draw_checking.verdict import ANSWERS
from mcmc_core.numerics.whole_numbers import WholeNumbers
from mcmc_lab.scene import Axis, Layer, Panel
from mcmc_lab.tools.draws.summary import HEADINGS, NONE, format_number

FIGURES = HEADINGS[1:6]


def reference_word(comparison: Comparison, name: str = "") -> str:
    """Where the figures for `name` came from, or by default those for the parameters."""
    return "exact" if comparison.reference == "quadrature" and name not in comparison.from_run else "long run"


def agreement(comparison: Comparison) -> str:
    return f"The draws agree with {ANSWERS[comparison.reference]}, within Monte Carlo error."


def exact_rows(comparison: Comparison) -> list[list[str]]:
    """Rounded to about a ten-thousandth of the 95% interval, which hides the quadrature's last digits."""
    rows = []
    for name, exact in comparison.exact.items():
        decimals = (2 if name in comparison.from_run else 4) - int(math.log10(exact.q975 - exact.q025 or 1))
        figures = exact.q50, exact.q025, exact.q975, exact.mean, exact.sd
        values = (None if value is None else round(value, decimals) + 0.0 for value in figures)
        rows.append([name, *(NONE if value is None else format_number(value, ".15g") for value in values)])
    return rows


def comparison_json(comparison: Comparison) -> dict[str, Any]:
    return {
        "exact": {name: asdict(exact) for name, exact in comparison.exact.items()},
        "reference": comparison.reference,
        "verdict": comparison.verdict,
        "likely_mistakes": comparison.likely_mistakes,
        "suspects": comparison.suspects,
    }


def bins(draws: Array, exact: Distribution, count: int) -> tuple[Array, Array, Array]:
    """Edges that span both the draws and the exact distribution, and the share of each in every bin."""
    finite = draws[np.abs(draws) < 1e300]
    ends = [*bulk_range(exact), *(short_of_tails(partial(np.quantile, finite)) if finite.size else ())]
    edges = np.linspace(min(ends), max(ends), count + 1)
    if isinstance(exact, WholeNumbers):  # every bin holds as many whole numbers
        width = math.ceil((max(ends) - min(ends) + 1) / count)
        edges = np.arange(math.floor(min(ends)) - 0.5, max(ends) + width, width)
    return edges, np.histogram(finite, edges)[0] / draws.size, np.diff(exact.cdf(edges))


def comparison_panel(draws: Array, name: str, comparison: Comparison) -> Panel:
    exact, word = comparison.marginals[name], reference_word(comparison, name)
    edges, found, expected = bins(draws, exact, 50)
    width, centres = edges[1] - edges[0], (edges[1:] + edges[:-1]) / 2
    if name not in comparison.from_run and not isinstance(exact, WholeNumbers):
        xs = np.union1d(np.linspace(edges[0], edges[-1], 301), exact.ppf(np.linspace(0.01, 0.99, 99)))
        curve = Layer("line", "target", xs, exact.pdf(xs), label=word)
    else:
        curve = Layer("line", "target", centres, expected / width, label=word)
    return Panel(
        f"Your draws of {name}",
        Axis(name, edges[0] - width, edges[-1] + width),
        Axis("density", 0, 1.2 * max(found.max(), expected.max()) / width),
        [Layer("bars", "draws", centres, found / width, width=width, alpha=0.55, label="your draws"), curve],
        "A histogram of the draws, under the curve that it should fill.",
    )
