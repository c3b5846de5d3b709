"""The story's beat that turns the patients' posterior into a bowl."""

from dataclasses import replace

import numpy as np

from mcmc_core.base import Array, Target
from mcmc_lab.lesson_kit import patients
from mcmc_lab.lessons.hamiltonian.ridge import slide
from mcmc_lab.scene import Axis, Caption, Layer, Panel, Scene
from mcmc_lab.scene.story import Beat, Play


def bowl_beat() -> Beat:
    yes, no = patients.RECOVERED, patients.NOT_RECOVERED
    target = Target(patients.TARGET.log_density, gradient=lambda p: yes / p - no / (1 - p))
    p = slide(np.array([0.35]), np.zeros((1, 1)), 0.008, 150, target=target)[0][0, :, 0]
    grid, ticks = np.linspace(0.01, 0.995, 198), np.arange(len(p))

    def depth(p: Array) -> Array:
        return -np.log(patients.height(p))

    push = yes / p - no / (1 - p)
    puck = Layer("points", "ink", p, depth(p), tick=ticks, show=1, size=7, label="puck")
    hill = Panel(
        "The patients' posterior: a hill",
        patients.P_AXIS,
        Axis("height", 0, 1.25),
        [
            Layer("line", "target", grid, patients.height(grid), size=2.5),
            replace(puck, y=patients.height(p), label=""),
        ],
        "The posterior's height, with the puck's place marked on it.",
    )
    arrow = replace(puck, mark="arrows", role="series4", x2=p + push / 150, y2=depth(p), size=2.5)
    bowl = Panel(
        "Upside down: a bowl",
        patients.P_AXIS,
        Axis("−log(height)", -0.4, 5),
        [Layer("line", "target", grid, depth(grid), size=2.5), replace(arrow, label="push"), puck],
        "Minus the log of the height makes a bowl, in which a puck swings from side to side.",
    )
    words = [f"At p = {{p:2}} the slope pushes the puck to the {side}." for side in ("left", "right")]
    return Beat(
        id="bowl",
        heading="Turn the hill into a bowl",
        text="Take our seven-in-ten posterior, and plot minus the log of its height. The likeliest values "
        "are now at the bottom. Release a frictionless puck, and the slope always pushes it back towards "
        "them.\n\nThat slope is the **gradient**. Like a height, it is easy to compute at any point.",
        scene=Scene(len(p) - 1, [hill, bowl], [Caption(words, {"p": p}, case=push > 0)]),
        action=Play(speed=30),
    )
