"""Still pictures for the lesson's sections."""

import numpy as np

from mcmc_core.base import Array
from mcmc_core.teaching.catalogue import TARGETS
from mcmc_core.teaching.distributions import Normal
from mcmc_lab.lesson_kit.layers import stems
from mcmc_lab.lesson_kit.stage import Stage, distributions_of
from mcmc_lab.lessons.inverse_transform.distributions import Inversion
from mcmc_lab.lessons.inverse_transform.scene import U_AXIS, cdf_layer
from mcmc_lab.scene import Axis, Layer, Panel


def slice_panels(run: Inversion) -> list[Panel]:
    """Ten equal slices of u, and the slices of x that they become."""
    levels, x_axis = np.linspace(0.1, 0.9, 9), Axis(run.name, *run.limits)
    cuts = run.distribution.ppf(levels)
    guides = [
        Layer("segments", "proposal", run.limits[0], levels, x2=cuts, y2=levels, size=1),
        Layer("segments", "draws", cuts, levels, x2=cuts, y2=0, size=1),
    ]
    description = "Evenly spaced values of u, carried to values of x that crowd where the CDF is steep."
    on_cdf = Panel("Equal slices of u", x_axis, U_AXIS, [*guides, cdf_layer(run)], description)
    if run.is_discrete:
        return [on_cdf]
    density = run.draws.histogram()
    cut_lines = stems("draws", cuts, run.distribution.pdf(cuts), size=1)
    description = "The density, cut into ten slices that each hold a tenth of its area."
    layers = [cut_lines, density.layers[1]]
    return [on_cdf, Panel("Equal areas under the density", x_axis, density.y, layers, description)]


def plane_panels(seed: int) -> list[Panel]:
    """The banana, by inverting each coordinate's own CDF, and by inverting that of y given x."""
    stage, (u, v) = Stage(TARGETS["banana"].build()), np.random.default_rng(seed).random((2, 600))
    x_distribution, y_distribution = distributions_of(stage.target)
    x = x_distribution.ppf(u)

    def plane(title: str, y: Array, description: str) -> Panel:
        dots = Layer("points", "draws", x, y, size=2, alpha=0.6, label="draws")
        return Panel(title, *stage.axes, [dots, stage.exact_layer], description)

    apart, given_x = y_distribution.ppf(v), Normal(x**2 - 1, 0.5).ppf(v)
    return [
        plane("Each by its own CDF: wrong", apart, "Draws that ignore the banana's curved contours."),
        plane("x, then y given x: right", given_x, "Draws that follow the contours."),
    ]
