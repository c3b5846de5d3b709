"""Where points are drawn: on the density's curve, or in the plane of the first two parameters."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mcmc_core.base import Array, Distribution, Target, Truth
from mcmc_lab.lesson_kit import panels
from mcmc_lab.lesson_kit.panels import Window
from mcmc_lab.scene import Axis, Layer, Panel


def truth_of(target: Target) -> Truth:
    assert target.truth is not None  # every target that a lesson offers has its exact answer
    return target.truth


def distributions_of(target: Target) -> Sequence[Distribution]:
    return truth_of(target).marginals


@dataclass(frozen=True, eq=False)
class Stage:
    target: Target
    start: Array | None = None  # a point to keep in view, however far it is from the mass

    @property
    def on_line(self) -> bool:
        return self.target.dim == 1

    @cached_property
    def windows(self) -> list[Window]:
        """One for each parameter."""
        also = [()] * self.target.dim if self.start is None else self.start[:, None].tolist()
        return [
            panels.window(exact, *x) for exact, x in zip(distributions_of(self.target), also, strict=True)
        ]

    @cached_property
    def axes(self) -> tuple[Axis, Axis]:
        names = self.target.names
        if not self.on_line:
            return Axis(names[0], *self.windows[0]), Axis(names[1], *self.windows[1])
        tallest = np.quantile(self.place(np.linspace(*self.windows[0], 240)[:, None])[:, 1], 0.995)
        return Axis(names[0], *self.windows[0]), Axis("density", 0, 1.3 * float(tallest))

    @cached_property
    def exact_layer(self) -> Layer:
        if self.on_line:
            return Layer(
                "line", "target", *self.place(np.linspace(*self.windows[0], 240)[:, None]).T, label="exact"
            )
        if self.target.dim == 2:
            return panels.target_contours(self.target, *self.windows)
        exact = truth_of(self.target).draw(np.random.default_rng(0), 500)
        return Layer("points", "target", *self.place(exact).T, size=1.2, alpha=0.45, label="exact draws")

    def place(self, points: Array) -> Array:
        """Points `(..., dim)` as the panel's coordinates `(..., 2)`."""
        if not self.on_line:
            return points[..., :2]
        heights = distributions_of(self.target)[0].pdf(np.nan_to_num(points.ravel())).reshape(points.shape)
        return np.concatenate([points, heights], axis=-1)

    def panel(self, title: str, layers: Sequence[Layer], description: str, span: tuple[int, int]) -> Panel:
        width, height = (axis.high - axis.low for axis in self.axes)
        square = not self.on_line and 0.8 < width / height < 1.25  # so that a ring looks round
        return Panel(title, *self.axes, [self.exact_layer, *layers], description, span=span, square=square)
