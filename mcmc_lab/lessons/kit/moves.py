"""How a Metropolis-Hastings step is drawn, wherever it is shown. Row t of a record is tick t + 1."""

import numpy as np

from mcmc_core.base import Array, Flags
from mcmc_lab.lessons.kit.panels import Window
from mcmc_lab.scene import Layer


def proposal_layers(path: Array, proposed: Array, accepted: Flags) -> list[Layer]:
    """The chain at `path`, `(tick, 2)`, and the fate of each point `proposed`, `(tick − 1, 2)`."""
    steps = np.arange(1, len(path))
    (x, y), (x2, y2) = path[:-1].T, proposed.T
    taken, refused = proposed[accepted].T, proposed[~accepted].T
    return [
        Layer("segments", "proposal", x, y, x2=x2, y2=y2, tick=steps, show=1, dash=True, size=1.5),
        Layer(
            "points",
            "accepted",
            *taken,
            tick=steps[accepted],
            show=1,
            size=9,
            symbol="ring",
            label="accepted",
        ),
        Layer(
            "points",
            "rejected",
            *refused,
            tick=steps[~accepted],
            show=1,
            size=6,
            symbol="cross",
            label="rejected",
        ),
        Layer(
            "points", "ink", *path.T, tick=np.arange(len(path)), show=1, size=5.5, tween=True, label="chain"
        ),
    ]


def acceptance_gauge(alpha: Array, u: Array, x_limits: Window, y_limits: Window) -> list[Layer]:
    """A bar from 0 to 1 across the top fifth of a panel, filled up to α, with a pointer at u."""

    def across(share: Array | float) -> Array:
        return np.asarray(np.interp(share, (0, 1), np.interp((0.12, 0.88), (0, 1), x_limits)))

    below, low, middle, high, above = np.interp((0.855, 0.89, 0.91, 0.93, 0.97), (0, 1), y_limits)
    steps, ends = np.arange(1, len(u) + 1), np.interp((0.08, 0.92), (0, 1), x_limits)
    return [
        Layer("rects", "warmup", across(0), low, x2=across(1), y2=high, alpha=0.25),
        Layer("text", "ink", ends, middle, text=["0", "1"], size=11),
        Layer("rects", "accepted", across(0), low, x2=across(alpha), y2=high, tick=steps, show=1, alpha=0.8),
        Layer("text", "accepted", across(alpha), above, text="α", tick=steps, show=1, size=15),
        Layer("points", "ink", across(u), middle, tick=steps, show=1, size=5, symbol="diamond"),
        Layer("text", "ink", across(u), below, text="u", tick=steps, show=1, size=15),
    ]
