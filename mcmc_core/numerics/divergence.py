"""Whether an integral is finite, judged by the shape of its tails and poles, however faint they are."""

from collections.abc import Callable

import numpy as np

from mcmc_core.base import Array, Flags
from mcmc_core.numerics.adaptive import LOG_ZERO, Cells

REACH = 1e30
DOUBT = 1e-3
_SHELL_EDGES = REACH / 256.0 ** np.arange(3, -1, -1)
_APPROACH = np.array([1e-8, 1e-10, 1e-12])
_DISTANT_APPROACH = np.array([1e-4, 1e-5, 1e-6])


def beyond_reach(cells: Cells, order: int, centre: float = 0.0, *, ignore: float = 0.0) -> Array:
    """The mean of |x − centre|^order that lies past −REACH and past +REACH; inf if it does not converge.

    Under a power law, shells of equal ratio hold a geometric series. A last shell with less than the
    share `ignore` of the whole counts as empty.
    """
    whole = (cells.weights * np.abs(cells.x - centre) ** order).sum()
    tails = np.zeros(2)
    for i, side in enumerate((-1, 1)):
        shell = np.searchsorted(_SHELL_EDGES, side * cells.x[:, 2])
        logs = [cells[shell == k].log_moment(order) - cells.log_areas[0] for k in (1, 2, 3)]
        if logs[2] < -1e5 or np.exp(logs[2]) < ignore * whole:
            continue
        before, ratio = np.exp(np.clip(np.nan_to_num(np.diff(np.maximum(logs, -1e6))), -700, 1))
        rest = np.exp(logs[2]) * ratio / max(1 - ratio, 1e-9)
        is_power_law = ratio < 0.99 and abs(ratio - before) < 1e-4 * (1 - ratio)
        tails[i] = rest if is_power_law or (ratio < 0.5 and rest <= DOUBT * whole) else np.inf
    return tails


def endless_poles(log_f: Callable[[Array], Array], places: Array, *, size_of_zero: float) -> Array:
    """Those `places` beside which the density rises as fast as 1/distance, or faster."""
    sizes = np.where(places == 0, size_of_zero, places)[:, None, None] * np.array([[-1], [1]])

    def rises(approach: Array) -> tuple[Flags, Flags]:
        steps = sizes * approach
        with np.errstate(all="ignore"):
            logs = log_f((places[:, None, None] + steps).ravel()).reshape(steps.shape)
            # The mean of the two sides is free of the slope of the density's smooth part.
            logs = np.concatenate([logs, logs.mean(axis=1, keepdims=True)], axis=1)
            powers = np.diff(logs) / np.log(approach[0] / approach[1])
            endless = (powers.min(axis=2) > 0.999) & (np.ptp(powers, axis=2) < 0.01)
        return np.asarray(endless.any(axis=1)), np.asarray((logs[:, :2, 2] <= LOG_ZERO).all(axis=1))

    endless, undefined = rises(_APPROACH)
    if undefined.any():  # 1 + cos(x) rounds to 0 well before its root, so look from further away
        endless = endless | (undefined & rises(_DISTANT_APPROACH)[0])
    return np.asarray(places[endless])
