"""The No-U-Turn sampler (Hoffman and Gelman 2014), with Betancourt's (2017) choice among the points.

The chains double their paths together, and drop out one by one. A new half is flown to its end before
it is checked. That wastes a few n_leapfrog, but lets one call find all its densities, with no recursion.
"""

from dataclasses import dataclass

import numpy as np

from mcmc_core.base import Array, Flags
from mcmc_core.samplers.gradient_kernel import MAX_ENERGY_ERROR, GradientKernel, HMCState, kinetic_energy
from mcmc_core.samplers.kernel import Record
from mcmc_core.samplers.tuning import acceptance_probability


@dataclass(frozen=True, eq=False)
class NoUTurn(GradientKernel):
    target_accept = 0.8

    @property
    def max_tree_depth(self) -> int:
        """This bounds a run's time. In the plane, only a funnel asks for more, and more does not mend it."""
        return 6 if self.target.dim <= 2 else 7

    def step(self, rng: np.random.Generator, state: HMCState) -> tuple[HMCState, Record]:
        chains, dim = state.point.shape
        momentum_sum = rng.standard_normal((chains, dim))
        energy = kinetic_energy(momentum_sum) - state.log_density
        step_size = self.step_sizes(rng, chains)
        # A point, its momentum and its gradient: for the chosen one, and for both ends of the path.
        chosen = np.stack([state.point, momentum_sum, state.gradient], axis=1)
        ends, log_density = np.array([chosen, chosen]), state.log_density.copy()
        log_weight, alpha_sum, n_leapfrog = np.zeros((3, chains))
        diverged, growing = np.zeros(chains, dtype=bool), np.arange(chains)

        for depth in range(self.max_tree_depth):
            way = (rng.random(len(growing)) < 0.5).astype(int)  # 0 is backwards in time, 1 forwards
            half = self.build_subtree(
                ends[way, growing], step_size[growing] * (2 * way[:, None] - 1), 2**depth
            )
            points, momenta = half[:, :, 0], half[:, :, 1]
            log_densities = self.transform.log_density(points.reshape(-1, dim)).reshape(len(half), -1)
            log_weights = energy[growing] - (kinetic_energy(momenta) - log_densities)
            diverged[growing] = ~(log_weights > -MAX_ENERGY_ERROR).all(axis=0)
            valid = ~(diverged[growing] | _turns_within(momenta))
            alpha_sum[growing] += acceptance_probability(log_weights).sum(axis=0)
            n_leapfrog[growing] += len(half)
            self._note(growing == 0, points, depth, way, valid)

            # Pick a point of the new half by its weight, and favour it over the old choice.
            pick = (log_weights + rng.gumbel(size=log_weights.shape)).argmax(axis=0)
            half_log_weight = np.logaddexp.reduce(log_weights)
            take = valid & (np.log(rng.random(len(growing))) < half_log_weight - log_weight[growing])
            chosen[growing[take]] = half[pick[take], take]
            log_density[growing[take]] = log_densities[pick[take], take]

            log_weight[growing] = np.logaddexp(log_weight[growing], half_log_weight)
            momentum_sum[growing] += momenta.sum(axis=0)
            ends[way, growing] = half[-1]
            growing = growing[valid & ~_turns(momentum_sum, ends[0, :, 1], ends[1, :, 1])[growing]]
            if not len(growing):
                break

        point = chosen[:, 0]
        return HMCState(self.transform.constrain(point), log_density, point, chosen[:, 2]), {
            "log_alpha": np.log(alpha_sum / n_leapfrog),
            "accepted": (point != state.point).any(axis=1),
            "diverged": diverged,
            "hit_max_tree_depth": np.bincount(growing, minlength=chains) > 0,
        }

    def build_subtree(self, end: Array, step_size: Array, n_leapfrog: int) -> Array:
        """`(leap, chain, 3, dim)`: the point, the momentum and the gradient after each leap from `end`."""
        flown = [(end[:, 0], end[:, 1], end[:, 2])]
        for _ in range(n_leapfrog):
            flown.append(self.leapfrog(*flown[-1], step_size))
        return np.array(flown[1:]).swapaxes(1, 2)

    def _note(self, among: Flags, points: Array, depth: int, way: Array, valid: Flags) -> None:
        self.observer.note("doubling", among, depth=depth, forwards=way, valid=valid)
        for point in points:
            self.observer.note("leapfrog", among, point=point)


def _turns(momentum_sum: Array, one_end: Array, other_end: Array) -> Flags:
    """Whether either end of a path heads against the way that the path as a whole goes."""
    return np.asarray((np.vecdot(momentum_sum, one_end) <= 0) | (np.vecdot(momentum_sum, other_end) <= 0))


def _turns_within(momenta: Array) -> Flags:
    """Whether any pair, any four, any eight... of the n_leapfrog `(leap, chain, dim)` make a U-turn."""
    turned = np.zeros(momenta.shape[1], dtype=bool)
    total = first = last = momenta
    while len(total) > 1:
        total, first, last = total[::2] + total[1::2], first[::2], last[1::2]
        turned |= _turns(total, first, last).any(axis=0)
    return turned
