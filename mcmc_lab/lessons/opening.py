"""The start page's picture: one walk, told without any notation."""

from dataclasses import replace
from functools import cache

import numpy as np

from mcmc_core.catalogue.targets import TARGETS
from mcmc_core.samplers import Metropolis, NormalStep, run_chains
from mcmc_lab.lessons.kit import panels
from mcmc_lab.lessons.kit.moves import proposal_layers
from mcmc_lab.scene import Axis, Caption, Layer, Panel, Scene
from mcmc_lab.scene.wire import encode


@cache
def opening_scene() -> bytes:
    target = TARGETS["ring"].build()
    assert target.truth is not None
    kernel = Metropolis(target, NormalStep(1.2))
    run = run_chains(kernel, draws=8000, chains=1, start=np.array([0.5, 0.0]), seed=1, records=True)
    path, accepted, distribution = run.path[0], run.records["accepted"][0], target.truth.marginals[0]
    across = up = panels.window(distribution)
    layers = [
        Layer("points", "draws", *path.T, tick=np.arange(len(path)), size=1.3, alpha=0.35),
        panels.target_contours(target, across, up),
        *proposal_layers(path, run.records["proposed"][0], accepted),
    ]
    description = "A walker's footsteps fill the contours of a ring-shaped distribution."
    walk = Panel(
        "A ring-shaped hill, from above", Axis("x", *across), Axis("y", *up), layers, description, square=True
    )
    pile = replace(
        panels.histogram_panel(path[:, 0], "x", distribution, across), title="The footsteps, piled up along x"
    )
    words = ["The walker sets out.", "A step is proposed, and taken.", "A step is proposed, and refused."]
    rule = "Steps uphill are always taken, and steps downhill only sometimes. Press Play to watch."
    captions = [Caption(words, case=np.r_[0, np.where(accepted, 1, 2)]), Caption([rule])]
    return encode(Scene(len(path) - 1, [walk, pile], captions))
