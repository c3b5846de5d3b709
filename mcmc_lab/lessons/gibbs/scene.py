"""Each move, with the conditional that it is drawn from. The clock counts updates, not whole sweeps."""

from dataclasses import replace

import numpy as np

from mcmc_core.base import Array, Indices
from mcmc_core.teaching import pumps
from mcmc_core.teaching.distributions import Gamma
from mcmc_lab.lesson_kit.handles import start_handle
from mcmc_lab.lesson_kit.layers import chain_layer
from mcmc_lab.lesson_kit.stage import distributions_of
from mcmc_lab.lesson_kit.views import Draws
from mcmc_lab.lessons.gibbs.sweeps import PUMP_SYMBOLS, Sweeps, is_correlated
from mcmc_lab.lessons.gibbs.words import pseudo_code, update_in_words
from mcmc_lab.scene import Axis, Layer, Panel, Scene

# A conditional that changes shape is sent point by point, so only this many are.
_FIRST_CURVES, _LAST_CURVES = 200, 20
_CURVE_HEIGHT = 0.16  # of the picture
LAGS = 15


def sweeps_scene(sweeps: Sweeps) -> Scene:
    draws, lags = sweeps.draws(sweeps.watched), np.arange(LAGS + 1)
    first = sweeps.turns * (draws.first - 1) + 1
    updates = Draws(sweeps.points[:, sweeps.watched], draws.name, draws.exact, first=first, unit="update")
    exact = sweeps.theory(lags)
    theory = (
        [] if exact is None else [Layer("points", "target", lags, exact, symbol="diamond", label="theory")]
    )
    pictures = [
        _plane_panel(sweeps) if sweeps.target.dim == 2 else _pumps_panel(sweeps),
        updates.trace(*draws.mean_line()),
        draws.histogram(),
        draws.autocorrelation(*theory, lags=LAGS),
    ]
    captions = [update_in_words(sweeps), draws.in_words()]
    return Scene(len(sweeps.updated), pictures, captions, clock="update", code=pseudo_code(sweeps))


def _plane_panel(sweeps: Sweeps) -> Panel:
    stage = sweeps.stage
    width, height = np.ptp(stage.windows, axis=1)
    slices = normal_slices if is_correlated(sweeps.settings) else _slices
    tall = _CURVE_HEIGHT * np.array([height, width])
    conditionals = [] if sweeps.blocked else [slices(sweeps, i, tall[i]) for i in range(2)]
    return Panel(
        "The move",
        *stage.axes,
        [*sweeps.footprints(sweeps.draws().ticks), stage.exact_layer, *conditionals, *staircase(sweeps, 12)],
        "The chain's last moves on the target's contours, and the curve that the newest was drawn from.",
        square=bool(0.9 < width / height < 1.1),
        handles=[start_handle(sweeps.path[0], stage.windows)],
    )


def staircase(sweeps: Sweeps, moves: int) -> list[Layer]:
    """The chain, and its last few `moves`."""
    ticks = np.arange(len(sweeps.points))
    tail = Layer(
        "line", "ink", *sweeps.points.T, tick=ticks, show=moves + 1, size=1.5, alpha=0.75, tween=True
    )
    return [tail, chain_layer(sweeps.points, ticks)]


def _oriented(i: int, along: Array, across: Array) -> tuple[Array, Array]:
    return (across, along) if i else (along, across)


def normal_slices(sweeps: Sweeps, i: int, height: float) -> Layer:
    """One bell for all updates of parameter i, standing on the line that the chain moves along."""
    ticks = 1 + np.flatnonzero(sweeps.updated == i)
    distribution, z = sweeps.conditional(i, sweeps.points[ticks]), np.linspace(-4, 4, 61)
    assert distribution.mean is not None and distribution.sd is not None
    along, bell = np.r_[-20, distribution.sd * z, 20], np.r_[0, height * np.exp(-(z**2) / 2), 0]
    place = _oriented(i, np.asarray(distribution.mean), sweeps.points[ticks, 1 - i])
    shape = _oriented(i, np.r_[along, along[0]], np.r_[bell, 0])
    return Layer("stamp", "proposal", *place, shape=shape, tick=ticks, show=1, size=1.8, label="conditional")


def _slices(sweeps: Sweeps, i: int, height: float) -> Layer:
    ticks: Indices = 1 + np.flatnonzero(sweeps.updated == i)
    sent = (ticks <= _FIRST_CURVES) | (ticks > len(sweeps.updated) - _LAST_CURVES)
    ticks, label = ticks[sent], "conditional"
    if len(sweeps.updated) > _FIRST_CURVES + _LAST_CURVES:
        label += f" (first {_FIRST_CURVES} and last {_LAST_CURVES})"
    distribution, each = sweeps.conditional(i, sweeps.points[ticks]), np.ones(len(ticks))
    # Even points show the whole line, and quantiles the peaks, however narrow.
    quantiles = distribution.ppf(np.outer((1 - np.cos(np.linspace(0.04, np.pi - 0.04, 44))) / 2, each))
    along = np.sort(np.vstack([np.outer(np.linspace(*sweeps.stage.windows[i], 36), each), quantiles]), axis=0)
    density = distribution.pdf(along)
    curve = np.vstack([0 * each, height * density / density.max(axis=0), 0 * each, 0 * each])
    along = np.vstack([along[0], along, along[-1], along[0]])
    x, y = _oriented(i, along.T, (curve + sweeps.points[ticks, 1 - i]).T)
    return Layer("paths", "proposal", x, y, tick=np.repeat(ticks, len(along)), show=1, size=1.8, label=label)


def _pumps_panel(sweeps: Sweeps) -> Panel:
    places = np.arange(len(PUMP_SYMBOLS))
    low, high = np.array([exact.ppf(np.array([0.025, 0.975])) for exact in distributions_of(sweeps.target)]).T
    layers = [Layer("bars", "target", places, high, y2=low, width=0.3, alpha=0.35, label="exact 95% range")]
    for i in range(len(places)):
        ticks = 1 + np.flatnonzero(sweeps.updated == i)
        distribution = pumps.full_conditional(i, sweeps.points[ticks])
        unit = Gamma(distribution.shape)
        along = np.geomspace(unit.ppf(np.array(0.0005)), unit.ppf(np.array(0.9995)), 30)
        bulge = along * unit.pdf(along)  # the density of the log, as the axis is
        bulge *= 0.48 / bulge.max()
        shape = np.r_[bulge, -bulge[::-1]], np.r_[along, along[::-1]]
        outline = Layer("stamp", "proposal", i, 0, y2=1 / distribution.rate, shape=shape, tick=ticks, show=1)
        since = np.r_[0, ticks]
        value = chain_layer(np.column_stack([np.full(len(since), i), sweeps.points[since, i]]), since)
        layers += [replace(outline, label="conditional"), replace(value, size=4.5)]
    return Panel(
        "The move",
        Axis("parameter", -0.6, places[-1] + 0.6, names=PUMP_SYMBOLS),
        Axis("value", 0.01, 8, log=True),
        layers,
        "The newest values of the eleven parameters, and the conditional of the one being redrawn.",
    )
