"""The story's pictures: one small experiment at a time, and how a hundred of them scatter."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from mcmc_core.base import Array, Indices
from mcmc_core.integrals import Integral, Method
from mcmc_lab.scene import Axis, Layer, Panel, Role

RUNS = 150
TICKS = np.arange(1, RUNS + 1)
ROLES: dict[str, Role] = {
    "direct": "draws",
    "antithetic": "series2",
    "stratified": "series3",
    "control": "series4",
    "importance": "proposal",
    "rejection": "accepted",
}
GRID = (1 - np.cos(np.linspace(0, np.pi, 121))) / 2  # crowded at the ends, where a circle is steep
_JITTER = np.random.default_rng(0).uniform(-0.3, 0.3, RUNS)


@dataclass(frozen=True, eq=False)
class Experiments:
    """One long run of a method, cut into `RUNS` short ones. Experiment t comes at tick t + 1."""

    name: str
    role: Role
    method: Method

    @property
    def x(self) -> Array:
        """The draws, `(experiment, draw)`."""
        return self.method.points.reshape(RUNS, -1)

    @property
    def estimates(self) -> Array:
        return np.asarray(self.method.terms.reshape(RUNS, -1).mean(axis=1))

    def worth(self, plain: "Experiments") -> float:
        """How many plain draws one of these is worth, to two figures."""
        assert plain.method.se and self.method.se
        return float(f"{(plain.method.se / self.method.se) ** 2:.2g}")

    def latest(self, layer: Layer) -> Layer:
        """A layer with equally many rows for each experiment, shown one experiment at a time."""
        rows = len(layer.columns()["x"])
        return replace(layer, tick=TICKS.repeat(rows // RUNS), show="latest")


def heights(integral: Integral, x: Array) -> Array:
    return integral.function(x.reshape(-1, 1)).reshape(x.shape)


def curve_panel(integral: Integral, title: str, layers: Sequence[Layer]) -> Panel:
    y = heights(integral, GRID)
    area = Layer("band", "target", GRID, y, alpha=0.07)
    return Panel(
        title,
        Axis("x", -0.02, 1.02),
        Axis("height", 0, 4.3),
        [area, Layer("line", "target", GRID, y, size=3), *layers],
        "A curve between 0 and 1, and its height at each draw of the latest experiment.",
    )


def measured(run: Experiments, top: Array, bottom: Array | float = 0) -> list[Layer]:
    """A stem at each draw, with a dot on the curve."""
    stems = Layer("segments", run.role, run.x, bottom, x2=run.x, y2=top, size=2.5, alpha=0.7)
    return [run.latest(stems), run.latest(Layer("points", run.role, run.x, top, size=5))]


def scatter_panel(
    runs: Sequence[Experiments],
    axis: Axis,
    exact: Layer,
    notes: Sequence[str],
    *,
    rows: int = 4,
    unit: float = 1,
) -> Panel:
    """A row of dots for each method. The last row fills as the clock runs, and then gets its note."""
    layers, margin = [exact], 0.01 * (axis.high - axis.low)
    for row, (run, note) in enumerate(zip(runs, notes, strict=True)):
        ticks: Indices | None = TICKS if run is runs[-1] else None
        x = np.clip(run.estimates / unit, axis.low + margin, axis.high - margin)
        where, end = np.interp(0.87, (0, 1), (axis.low, axis.high)), None if ticks is None else RUNS
        layers += [
            Layer("points", run.role, x, row + _JITTER, tick=ticks, size=3.5, alpha=0.6),
            Layer("text", "ink", where, row, text=note, tick=end, size=15),
        ]
    return Panel(
        f"The answers of {RUNS} experiments",
        axis,
        Axis("", rows - 0.5, -0.5, names=[run.name for run in runs] + [""] * (rows - len(runs))),
        layers,
        "The answers of many experiments, in a row for each method. A narrower row means a better method.",
    )
