"""The live picture of the Markov lesson."""

from dataclasses import replace

import numpy as np

from mcmc_core.markov import distributions_over_time
from mcmc_lab.lesson_kit.states import visits
from mcmc_lab.lesson_kit.states.diagram import Diagram
from mcmc_lab.lesson_kit.states.layout import Points
from mcmc_lab.lesson_kit.views import Draws
from mcmc_lab.lessons.markov_chains.editing import handles
from mcmc_lab.lessons.markov_chains.journey import Journey
from mcmc_lab.scene import Layer, Panel, Scene

_LAGS = 12


def journey_scene(journey: Journey, places: Points) -> Scene:
    chain, path, distribution, first = journey.chain, journey.path, journey.distribution, journey.first
    labels = [
        [cell.strip() if len(cell) <= 6 else f"{value:.3g}" for cell, value in zip(cells, row, strict=True)]
        for cells, row in zip(journey.grid.cells, chain.matrix, strict=True)
    ]
    label = (
        "π of the class entered" if len(chain.stationary) > 1 and journey.entered is not None else "exact π"
    )
    diagram, likeliest = Diagram(chain, labels, places), int(distribution.argmax())
    return Scene(
        len(path) - 1,
        [
            replace(diagram.walked(path), handles=handles(diagram)),
            visits.trace_panel(path, chain.states, first=first),
            visits.shares_panel(
                path, chain.states, [visits.distribution_marks(distribution, "target", label)], first=first
            ),
            _autocorrelation(journey),
        ],
        [
            visits.step_in_words(path, journey.uniforms, chain.matrix, chain.states),
            visits.running_share(
                path, likeliest, chain.states[likeliest], distribution[likeliest], first=first
            ),
        ],
    )


def _autocorrelation(journey: Journey) -> Panel:
    """Of the state's row number, beside its exact value in the long run."""
    distribution, rows = journey.distribution, np.arange(len(journey.distribution))
    if np.ptp(journey.path[journey.first :]):
        centred = rows - distribution @ rows
        covariance = distributions_over_time(distribution * centred, journey.chain.matrix, _LAGS) @ centred
        exact = covariance / (covariance[0] or np.nan)
        more = Layer("points", "target", np.arange(_LAGS + 1), exact, label="exact")
    else:
        more = Layer("text", "ink", _LAGS / 2, [0.65, 0.35], text=["undefined:", "the chain stays put"])
    panel = Draws(journey.path.astype(float), "state", first=journey.first).autocorrelation(more, lags=_LAGS)
    return replace(
        panel, description=f"{panel.description} Each state counts as its row number.", span=(3, 1)
    )
