"""The views of one quantity's draws, which stories and Explore share: trace, histogram, autocorrelation."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np

from mcmc_core import diagnostics
from mcmc_core.base import Array, Distribution, Indices
from mcmc_core.numerics.whole_numbers import WholeNumbers
from mcmc_lab.lesson_kit.estimates import Centre
from mcmc_lab.lesson_kit.layers import frames
from mcmc_lab.lesson_kit.panels import Window, histogram_window, keyframes, window
from mcmc_lab.scene import SERIES, Axis, Caption, Layer, Panel, hline, vspan


@dataclass(frozen=True, eq=False)
class Draws:
    """One quantity in `values`, `(chain, row)` or `(row,)`. Each view lays any `more` layers on top.

    Rows before `first` are the start and the burn-in: the trace shows them, and nothing else counts them.
    A row is one `unit`, and takes one tick unless `row_ticks` says when each comes. The quantity's axis
    shows `limits` or, without them, the mass of the `exact` distribution.
    """

    values: Array
    name: str
    exact: Distribution | None = None
    limits: Window | None = None
    _: KW_ONLY
    first: int = 1
    unit: str = "step"
    row_ticks: Indices | None = None
    weights: Array | None = None  # of the kept draws, for the histogram alone

    @classmethod
    def independent(cls, values: Array, *about: Any) -> Self:
        """Draws that have no start, so that the first comes at tick 1."""
        return cls(np.r_[np.nan, values], *about, unit="draw")

    @property
    def chains(self) -> Array:
        return np.atleast_2d(self.values)

    @property
    def kept(self) -> Array:
        return self.chains[:, self.first :]

    @property
    def ticks(self) -> Indices:
        return np.arange(self.chains.shape[1]) if self.row_ticks is None else self.row_ticks

    @property
    def ess_text(self) -> str:
        return diagnostics.ess_text(diagnostics.ess_bulk(self.kept))

    def trace(self, *more: Layer, labels: Sequence[str] = ()) -> Panel:
        rows, name, unit = np.arange(len(self.ticks)), self.name, self.unit
        burn_in = [vspan(0, self.first - 0.5, "warmup", label="burn-in")] if self.first > 1 else []
        labels = labels or [f"chain {i + 1}" * (len(self.chains) > 1) for i in range(len(self.chains))]
        lines = [
            Layer("line", role, rows, chain, tick=self.ticks, size=1.2, label=label)
            for chain, role, label in zip(self.chains, SERIES, labels, strict=False)
        ]
        return Panel(
            f"Trace of {name}",
            Axis(unit, 0, rows[-1], grow=self.row_ticks is None),
            Axis(name, *(self.limits or window(self._distribution, *self.chains[:, 0]))),
            [*burn_in, *lines, *more],
            f"The value of {name} at each {unit}. Good draws make an even band, with no drift or flat "
            "stretch.",
        )

    def mean_line(self) -> list[Layer]:
        """For the trace: the exact mean, if there is one."""
        mean = self._distribution.mean
        return [] if mean is None else [hline(float(mean), "target", label="exact mean")]

    def bars(self, bins: int = 40) -> Layer:
        tick, edges = self.ticks[self.first :].repeat(len(self.chains)), self._edges(bins)
        return Layer(
            "histogram", "draws", self.kept.T.ravel(), self.weights, tick=tick, edges=edges, label="draws"
        )

    def histogram(self, *more: Layer, bins: int = 40) -> Panel:
        xs, edges = np.linspace(*self._span, 241), self._edges(40)
        exact, height = Layer("line", "target", xs, self._distribution.pdf(xs), label="exact"), "density"
        if isinstance(self.exact, WholeNumbers):
            chances = np.diff(self.exact.cdf(edges)) / np.diff(edges)
            middles, height = (edges[1:] + edges[:-1]) / 2, "chance"
            exact = Layer("points", "target", middles, chances, symbol="diamond", size=5, label="exact")
        # Set by the bars' exact heights as well as the curve, whose peak may be a pole.
        tallest = float(np.max(np.diff(self._distribution.cdf(edges)) / np.diff(edges)))
        return Panel(
            f"Histogram of {self.name}",
            Axis(self.name, *self._span),
            Axis(height, 0, 1.4 * tallest),
            [self.bars(bins), exact, *more],
            f"The draws of {self.name} so far, as bars that should come to meet the exact {height}.",
        )

    def autocorrelation(self, *more: Layer, lags: int = 30, updates: int = 40) -> Panel:
        """Worked out afresh that many times as the run grows. With 1, it is for the whole run alone."""
        rows = keyframes(self.first, len(self.ticks) - 1, updates)
        so_far = [diagnostics.autocorrelation(self.chains[:, self.first : row + 1], lags) for row in rows]
        label = "observed" * bool(more)
        bars = frames("bars", "draws", np.arange(lags + 1), so_far, self.ticks[rows], label=label)
        return Panel(
            "Autocorrelation",
            Axis(f"{self.unit}s apart", -0.7, lags + 0.7),
            Axis("", -1.05 if np.any(so_far[-1] < -0.3) else -0.35, 1.05),
            [hline(0, "warmup"), bars, *more],
            "How alike two draws are when they lie a given lag apart. The sooner it falls to 0, the better.",
        )

    def running(self, title: str, limits: Window) -> Panel:
        """The mean or median so far. It counts from tick 1, so it is for draws with no burn-in."""
        centre = Centre(self._distribution)
        return running_panel(title, centre.running(self.kept), centre.exact, limits, unit=self.unit)

    def in_words(self) -> Caption:
        """The mean or median of the draws so far, beside the exact value."""
        centre = Centre(self._distribution)
        what, value = centre.word, np.r_[np.zeros(self.first), centre.running(self.kept)]
        n = len(self.chains) * np.maximum(np.arange(len(value)) - self.first + 1, 0)
        return Caption(
            [
                f"The exact {what} of {{name}} is {{exact}}. There are too few draws yet to estimate it.",
                f"From the first {{n}} draws, the {what} of {{name}} is {{value}}. Exact: {{exact}}.",
            ],
            {"name": self.name, "exact": centre.exact, "value": value, "n": n},
            case=n > 1,
            tick=self.ticks,
        )

    def _edges(self, bins: int) -> Array:
        """Whole numbers get a bar each, or equally many to a bar."""
        low, high = self._span
        if not isinstance(self.exact, WholeNumbers):
            return np.linspace(low, high, bins + 1)
        width = np.ceil((high - low) / bins)
        return np.asarray(np.arange(np.ceil(low) - 0.5, np.floor(high) + 0.5 + width, width))

    @property
    def _distribution(self) -> Distribution:
        assert self.exact is not None, "This view needs the exact distribution."
        return self.exact

    @property
    def _span(self) -> Window:
        return self.limits or histogram_window(self._distribution)


def running_panel(title: str, so_far: Array, exact: float, limits: Window, *, unit: str = "step") -> Panel:
    """An estimate after each `unit`, from tick 1, beside the value that it should settle on."""
    ticks = np.arange(1, len(so_far) + 1)
    return Panel(
        title,
        Axis(unit, 0, len(so_far), grow=True),
        Axis("", *limits),
        [hline(exact, "target", label="exact"), Layer("line", "draws", ticks, so_far, tick=ticks)],
        f"The estimate after each {unit}, beside a line at the exact value, {exact:.3g}.",
    )
