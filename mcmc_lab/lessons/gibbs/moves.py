"""The main picture of the Gibbs lesson: each move, with the conditional that it is drawn from."""

import numpy as np

from mcmc_core.base import Array, Indices
from mcmc_core.numerics.distributions import Gamma
from mcmc_core.teaching import pumps
from mcmc_lab.lesson_kit import panels
from mcmc_lab.lesson_kit.moves import footprints
from mcmc_lab.lesson_kit.panels import Window
from mcmc_lab.lessons.gibbs.sweeps import Sweeps, is_correlated
from mcmc_lab.lessons.gibbs.words import PUMP_SYMBOLS
from mcmc_lab.scene import Axis, Handle, Layer, Panel

# A conditional that changes shape is sent point by point, so only this many are.
_FIRST_CURVES, _LAST_CURVES = 200, 20
_CURVE_HEIGHT = 0.16  # of the picture
_TAIL = 12  # moves


def plane_panel(sweeps: Sweeps, limits: list[Window]) -> Panel:
    (x, y), ticks = sweeps.points.T, np.arange(len(sweeps.points))
    if sweeps.blocked:
        conditionals = []
    elif is_correlated(sweeps.settings):
        conditionals = [_normal_slices(sweeps, i, limits) for i in range(2)]
    else:
        conditionals = [_slices(sweeps, i, limits) for i in range(2)]
    layers = [
        *footprints(sweeps.run.path[0], sweeps.first_kept, ticks_apart=sweeps.turns),
        panels.target_contours(sweeps.target, *limits),
        *conditionals,
        Layer("line", "ink", x, y, tick=ticks, show=_TAIL + 1, size=1.3, alpha=0.7, tween=True),
        Layer("points", "ink", x, y, tick=ticks, show=1, size=5.5, tween=True, label="chain"),
    ]
    description = (
        "The chain's last moves on the target's contours, and the curve that the newest was drawn from."
    )
    x_axis, y_axis = (Axis(name, *ends) for name, ends in zip(sweeps.target.names, limits, strict=True))
    steps = 10 ** np.floor(np.log10(np.ptp(limits, axis=1) / 25))
    start = Handle("start", "start", x[0], y[0], step=(steps[0], steps[1]))
    alike = 0.9 < np.ptp(limits[0]) / np.ptp(limits[1]) < 1.1
    return Panel("The move", x_axis, y_axis, layers, description, square=bool(alike), handles=[start])


def _height(i: int, limits: list[Window]) -> float:
    low, high = limits[1 - i]
    return _CURVE_HEIGHT * (high - low)


def _oriented(i: int, along: Array, across: Array) -> tuple[Array, Array]:
    return (across, along) if i else (along, across)


def _normal_slices(sweeps: Sweeps, i: int, limits: list[Window]) -> Layer:
    """One bell for all updates of parameter i, standing on the line that the chain moves along."""
    ticks = 1 + np.flatnonzero(sweeps.updated == i)
    distribution, z = sweeps.conditional(i, sweeps.points[ticks]), np.linspace(-4, 4, 61)
    assert distribution.mean is not None and distribution.sd is not None
    along, bell = np.r_[-20, distribution.sd * z, 20], np.r_[0, _height(i, limits) * np.exp(-(z**2) / 2), 0]
    place = _oriented(i, np.asarray(distribution.mean), sweeps.points[ticks, 1 - i])
    shape = _oriented(i, np.r_[along, along[0]], np.r_[bell, 0])
    return Layer("stamp", "proposal", *place, shape=shape, tick=ticks, show=1, size=1.8, label="conditional")


def _slices(sweeps: Sweeps, i: int, limits: list[Window]) -> Layer:
    ticks: Indices = 1 + np.flatnonzero(sweeps.updated == i)
    sent = (ticks <= _FIRST_CURVES) | (ticks > len(sweeps.updated) - _LAST_CURVES)
    ticks, label = ticks[sent], "conditional"
    if len(sweeps.updated) > _FIRST_CURVES + _LAST_CURVES:
        label += f" (first {_FIRST_CURVES} and last {_LAST_CURVES})"
    distribution, each = sweeps.conditional(i, sweeps.points[ticks]), np.ones(len(ticks))
    # Even points show the whole line, and quantiles the peaks, however narrow.
    quantiles = distribution.ppf(np.outer((1 - np.cos(np.linspace(0.04, np.pi - 0.04, 44))) / 2, each))
    along = np.sort(np.vstack([np.outer(np.linspace(*limits[i], 36), each), quantiles]), axis=0)
    density = distribution.pdf(along)
    curve = np.vstack([0 * each, _height(i, limits) * density / density.max(axis=0), 0 * each, 0 * each])
    along = np.vstack([along[0], along, along[-1], along[0]])
    x, y = _oriented(i, along.T, (curve + sweeps.points[ticks, 1 - i]).T)
    return Layer("paths", "proposal", x, y, tick=np.repeat(ticks, len(along)), show=1, size=1.8, label=label)


def pumps_panel(sweeps: Sweeps) -> Panel:
    places = np.arange(len(PUMP_SYMBOLS))
    low, high = np.array([distribution.ppf(np.array([0.025, 0.975])) for distribution in sweeps.marginals]).T
    layers = [Layer("bars", "target", places, high, y2=low, width=0.3, alpha=0.35, label="exact 95% range")]
    for i in range(len(places)):
        ticks = 1 + np.flatnonzero(sweeps.updated == i)
        distribution = pumps.full_conditional(i, sweeps.points[ticks])
        unit = Gamma(distribution.shape)
        along = np.geomspace(unit.ppf(np.array(0.0005)), unit.ppf(np.array(0.9995)), 30)
        bulge = along * unit.pdf(along)  # the density of the log, as the axis is
        bulge *= 0.48 / bulge.max()
        shape = np.r_[bulge, -bulge[::-1]], np.r_[along, along[::-1]]
        since = np.r_[0, ticks]
        layers += [
            Layer(
                "stamp",
                "proposal",
                i,
                0,
                y2=1 / distribution.rate,
                shape=shape,
                tick=ticks,
                show=1,
                label="conditional",
            ),
            Layer(
                "points",
                "ink",
                i,
                sweeps.points[since, i],
                tick=since,
                show="latest",
                size=4.5,
                tween=True,
                label="chain",
            ),
        ]
    return Panel(
        "The move",
        Axis("parameter", -0.6, places[-1] + 0.6, names=PUMP_SYMBOLS),
        Axis("value", 0.01, 8, log=True),
        layers,
        "The newest values of the eleven parameters, and the conditional of the one being redrawn.",
    )
