"""The scales on which a sampler may have proposed its steps: a parameter itself, its log or its logit."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from mcmc_core.base import Array, Flags, Target


@dataclass(frozen=True, eq=False)
class Scale:
    """For each parameter, whether steps are taken in its `log`, or in its `logit`."""

    log: Flags
    logit: Flags

    def forward(self, x: Array) -> Array:
        return np.where(self.logit, np.log(x / (1 - x)), np.where(self.log, np.log(x), x))

    def back(self, u: Array) -> Array:
        return np.where(self.logit, 1 / (1 + np.exp(-u)), np.where(self.log, np.exp(u), u))

    def log_jacobian(self, x: Array) -> Array:
        """log |dx/du|, which is also what each point brings to the Hastings term of such a step."""
        slopes = np.where(self.logit, x * (1 - x), np.where(self.log, x, 1))
        return np.asarray(np.log(slopes).sum(axis=1))

    def describe(self, names: Sequence[str]) -> str:
        """Empty if no parameter is transformed."""
        chosen = zip(names, self.log, self.logit, strict=True)
        return " and ".join(
            f"{'log' if log else 'logit'}({name})" for name, log, logit in chosen if log or logit
        )


def scales_for(draws: Array, target: Target) -> list[Scale]:
    """Every choice that the target's support allows; past two parameters, only the first and the last."""
    points = draws.reshape(-1, target.dim)
    points = points[:: 1 + len(points) // 50]

    def is_excluded(i: int, values: Array) -> bool:
        moved = np.where(np.arange(target.dim) == i, values[:, None], points)
        return bool(np.isfinite(target.log_density(moved)).mean() < 0.05)

    options = []
    for i, x in enumerate(points.T):
        is_positive = x.min() >= 0 and is_excluded(i, -x)
        is_chance = is_positive and x.max() <= 1 and is_excluded(i, 2 - x)
        options.append(["plain"] + ["log"] * int(is_positive) + ["logit"] * int(is_chance))
    ends = [[kinds[end] for kinds in options] for end in (0, -1)]
    choices = np.array(list(product(*options)) if target.dim <= 2 else ends)
    return [Scale(choice == "log", choice == "logit") for choice in choices]
