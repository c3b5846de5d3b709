"""What the player is told: a clock, and panels of layers whose rows each carry a tick."""

from mcmc_lab.scene.contours import contours
from mcmc_lab.scene.marks import Axis, Caption, Layer, Panel, Scene, hline, vline, vspan
from mcmc_lab.scene.palette import COLOURS, SERIES, Role

__all__ = [
    "COLOURS",
    "SERIES",
    "Axis",
    "Caption",
    "Layer",
    "Panel",
    "Role",
    "Scene",
    "contours",
    "hline",
    "vline",
    "vspan",
]
