"""A first look at a density that comes with no hint of where its mass lies, or how wide it is."""

from dataclasses import replace

import numpy as np

from mcmc_core.base import InputError, Target
from mcmc_core.samplers.starts import centre_of, checked_starts

_REACHES = 2.0 ** np.arange(-4, 5)
_WORTH_MOVING = 2.0  # the least gain in log density: keep a reasonable start, and never go up a pole
_ENDLESS = 1e60


def surveyed(target: Target) -> Target:
    """The target with a start among its mass and a scale, found by probing along one axis at a time."""
    point = checked_starts(target, centre_of(target), 1)[0]
    height = target.log_density(point[None])[0]
    scale = np.maximum(np.abs(point) * 1e-6, 1.0)
    for _ in range(100):
        settled = True
        for i in range(target.dim):
            reaches = scale[i] * _REACHES
            probes = np.tile(point, (2 * len(reaches), 1))
            probes[:, i] += np.append(reaches, -reaches)
            values = target.log_density(probes)
            values = np.where(np.isfinite(values), values, -np.inf)
            # One standard deviation from its mode, a normal's log density has fallen by a half.
            level = np.count_nonzero(values.reshape(2, -1).max(axis=0) >= height - 0.5)
            scale[i] = reaches[max(level - 1, 0)]
            settled &= bool(0 < level < len(reaches))
            if values.max() > height + _WORTH_MOVING:
                point, height, settled = probes[values.argmax()], values.max(), False
            if scale[i] > _ENDLESS:
                raise InputError(
                    f"The density does not fall away along {target.names[i]}, so it has no finite mass. "
                    "Check the sign of the log density, or give that parameter bounds or a prior."
                )
        if settled:
            break
    return replace(target, start=point.tolist(), scale=scale.tolist())
