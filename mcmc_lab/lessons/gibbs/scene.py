"""What the Gibbs lesson shows. The clock counts updates, and the statistics count whole sweeps."""

from dataclasses import replace

import numpy as np

from mcmc_lab.lesson_kit import panels
from mcmc_lab.lessons.gibbs.moves import plane_panel, pumps_panel
from mcmc_lab.lessons.gibbs.sweeps import Sweeps
from mcmc_lab.lessons.gibbs.words import pseudo_code, symbols, update_in_words
from mcmc_lab.scene import Layer, Panel, Scene, hline

LAGS = 15


def sweeps_scene(sweeps: Sweeps) -> Scene:
    i, first, turns = sweeps.watched, sweeps.first_kept, sweeps.turns
    name, distribution, path = symbols(sweeps)[i], sweeps.marginals[i], sweeps.run.path[0, :, i]
    limits = [
        panels.window(marginal, start)
        for marginal, start in zip(sweeps.marginals, sweeps.points[0], strict=True)
    ]
    centre = (
        [] if distribution.mean is None else [hline(float(distribution.mean), "target", label="exact mean")]
    )
    estimate = panels.running_estimate(path, name, distribution, first=first)
    return Scene(
        len(sweeps.updated),
        [
            plane_panel(sweeps, limits) if sweeps.target.dim == 2 else pumps_panel(sweeps),
            panels.trace_panel(
                sweeps.points[:, i],
                name,
                limits[i],
                first=first * turns - turns + 1,
                clock="update",
                more=centre,
            ),
            on_updates(
                panels.histogram_panel(
                    path, name, distribution, panels.histogram_window(distribution), first=first
                ),
                turns,
            ),
            on_updates(_autocorrelation(sweeps), turns),
        ],
        [update_in_words(sweeps), replace(estimate, tick=turns * np.arange(len(path)))],
        clock="update",
        code=pseudo_code(sweeps),
    )


def _autocorrelation(sweeps: Sweeps) -> Panel:
    lags = np.arange(LAGS + 1)
    theory = sweeps.theory(lags)
    more = (
        [] if theory is None else [Layer("points", "target", lags, theory, symbol="diamond", label="theory")]
    )
    path = sweeps.run.path[0, :, sweeps.watched]
    panel = panels.autocorrelation_panel(path, first=sweeps.first_kept, lags=LAGS, more=more)
    return replace(panel, x=replace(panel.x, label="lag (sweeps)"))


def on_updates(panel: Panel, turns: int) -> Panel:
    """A panel whose ticks count sweeps, put on the scene's clock."""
    layers = [
        layer if layer.tick is None else replace(layer, tick=turns * np.asarray(layer.tick))
        for layer in panel.layers
    ]
    return replace(panel, layers=layers)
