"""Sets of a posterior's coordinates, and their names for a message."""

from collections.abc import Callable

import numpy as np

from mcmc_core.base import Flags, wording
from mcmc_core.typed_models.language import Posterior
from mcmc_core.typed_models.language.model import Variable
from mcmc_core.typed_models.language.syntax import shown


def coordinates_where(posterior: Posterior, test: Callable[[Variable], object]) -> Flags:
    return np.concatenate([np.full(p.size, bool(test(p))) for p in posterior.parameters])


def flat_coordinates(posterior: Posterior) -> Flags:
    return coordinates_where(posterior, lambda p: p.family and p.family.is_flat)


def blocks_of(posterior: Posterior) -> list[slice]:
    """The coordinates of each parameter that has a value in every group."""
    return [place for place in posterior.places.values() if place.stop - place.start > 1]


def listed(posterior: Posterior, which: Flags) -> str:
    every = [name for parameter in posterior.parameters for name in parameter.names]
    return wording.listed([shown(every[i]) for i in np.flatnonzero(which)], 4)
