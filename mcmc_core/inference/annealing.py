"""Sequential Monte Carlo from a wide distribution towards a target: a search for mass that needs no gradient.

Particles follow target^β · wide^(1−β) as β rises (Del Moral, Doucet and Jasra, 2006). They move by
differential evolution (ter Braak, 2006), whose steps take their size and direction from the other particles.
"""

from collections.abc import Callable

import numpy as np

from mcmc_core.base import Array
from mcmc_core.inference.modes import Laplace
from mcmc_core.inference.proposal import relative_ess
from mcmc_core.samplers import StudentSource

_PARTICLES = 3000
_MOST_TEMPERATURES = 60
_MOVES = 6  # at each temperature
_LAST_BETA = 0.5  # short of the target, so that a small mode still holds many particles


def annealed_particles(
    log_density: Callable[[Array], Array], wide: Laplace, rng: np.random.Generator
) -> Array:
    source, n = StudentSource(*wide), _PARTICLES
    points, beta = source.draw(rng, n), 0.0
    log_ratio = log_density(points) - source.log_density(points)
    for _ in range(_MOST_TEMPERATURES if np.isfinite(log_ratio).any() else 0):
        rise = _LAST_BETA - beta
        while relative_ess(rise * log_ratio[np.isfinite(log_ratio)]) < 0.5:
            rise /= 1.5
        weights = np.exp(rise * (log_ratio - log_ratio.max()))
        kept = rng.choice(n, n, p=weights / weights.sum())
        points, log_ratio, beta = points[kept], log_ratio[kept], beta + rise
        for _ in range(_MOVES):
            lengths = 10 ** rng.uniform(-1, 0, (n, 1)) * (rng.random(points.shape) < 0.6)
            proposed = points + lengths * (points[rng.permutation(n)] - points[rng.permutation(n)])
            log_source = source.log_density(proposed)
            new_ratio = log_density(proposed) - log_source
            log_alpha = beta * (new_ratio - log_ratio) + log_source - source.log_density(points)
            accepted = np.log(rng.random(n)) < log_alpha
            points[accepted], log_ratio[accepted] = proposed[accepted], new_ratio[accepted]
        if beta >= _LAST_BETA - 1e-12:
            break
    return points
