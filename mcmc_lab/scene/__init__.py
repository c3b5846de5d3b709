"""What the player is told: a clock, and panels of layers whose rows each carry a tick."""

from mcmc_lab.scene.contours import contours
from mcmc_lab.scene.marks import (
    Axis,
    Caption,
    Handle,
    Layer,
    Panel,
    Scene,
    Stops,
    hline,
    laid_out,
    padded,
    vline,
    vspan,
)
from mcmc_lab.scene.palette import COLOURS, SERIES, Role

__all__ = [
    "COLOURS",
    "SERIES",
    "Axis",
    "Caption",
    "Handle",
    "Layer",
    "Panel",
    "Role",
    "Scene",
    "Stops",
    "contours",
    "hline",
    "laid_out",
    "padded",
    "vline",
    "vspan",
]
