"""Sets of a posterior's coordinates, and their names for a message."""

from collections.abc import Callable

import numpy as np

from mcmc_core.base import Flags
from mcmc_core.typed_models.language import Posterior
from mcmc_core.typed_models.language.model import Variable
from mcmc_core.typed_models.language.syntax import shown


def coordinates_where(posterior: Posterior, test: Callable[[Variable], object]) -> Flags:
    return np.concatenate([np.full(p.size, bool(test(p))) for p in posterior.parameters])


def listed(posterior: Posterior, which: Flags) -> str:
    every = [name for parameter in posterior.parameters for name in parameter.names]
    names = [shown(every[i]) for i in np.flatnonzero(which)]
    names = names if len(names) <= 5 else [*names[:4], f"{len(names) - 4} more"]
    return names[0] if len(names) == 1 else f"{', '.join(names[:-1])} and {names[-1]}"
