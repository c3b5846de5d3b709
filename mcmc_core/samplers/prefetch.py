"""Many steps of one random-walk chain in a few numpy calls (pre-fetching: Brockwell 2006).

One chain spends its time on numpy's cost per call, not on arithmetic. But the random numbers of its steps
can be drawn beforehand, and then the next k steps can reach only 2ᵏ points. One call of the density at them
all forecasts where the chain will stand. The kernel's own `step` is then applied to every forecast position
at once, as if each were a chain, and the steps are kept as far as the forecast proves right.

The result is the chain that single steps would give for the same seed, up to rounding, for about ten times
as many evaluations. That suits the cheap densities of the lessons, and no others.
"""

from collections.abc import Callable
from typing import NamedTuple, cast

import numpy as np

from mcmc_core.base import Array
from mcmc_core.samplers.kernel import Block, Kernel, State
from mcmc_core.samplers.proposals import NormalStep

_LOOKAHEAD = 6
# Row r says which of the steps are accepted on the way to point r: those whose bits are set in r.
_OUTCOMES = (np.arange(2**_LOOKAHEAD)[:, None] >> np.arange(_LOOKAHEAD) & 1).astype(float)
_BITS = [1 << k for k in range(_LOOKAHEAD)]


class _Predrawn(NamedTuple):
    """Stands in for the generator, and gives each row the numbers that were drawn for its step."""

    z: Array
    u: Array

    def standard_normal(self, shape: tuple[int, ...]) -> Array:
        return self.z

    def random(self, n: int) -> Array:
        return self.u

    @property
    def rng(self) -> np.random.Generator:
        return cast("np.random.Generator", self)


def advance_one_chain(
    kernel: Kernel, proposal: NormalStep, rng: np.random.Generator, state: State, n: int
) -> tuple[State, Block]:
    z, u = np.empty((n, kernel.target.dim)), np.empty(n)
    for t, row in enumerate(z):  # in the order in which single steps draw them
        rng.standard_normal(out=row)
        u[t] = rng.random()
    positions, records = [], []
    while len(u):
        numbers = _Predrawn(z, u)
        increments, _ = proposal(numbers.rng, np.zeros(z.shape))
        accepted, before = _forecast(kernel.target.log_density, state, increments, np.log(u))
        after, record = kernel.step(numbers.rng, before)
        wrong = np.flatnonzero(record["accepted"] != accepted)  # only rounding error can cause this
        kept = wrong[0] + 1 if len(wrong) else len(u)
        positions.append(after.position[:kept])
        records.append({name: values[:kept] for name, values in record.items()})
        state = State(after.position[kept - 1 : kept], after.log_density[kept - 1 : kept])
        z, u = z[kept:], u[kept:]
    joined = {name: np.concatenate([record[name] for record in records])[:, None] for name in records[0]}
    return state, Block(np.concatenate(positions)[:, None], kernel.observer.end_step(joined, n))


def _forecast(
    log_density: Callable[[Array], Array], state: State, increments: Array, log_u: Array
) -> tuple[list[bool], State]:
    """Which steps will be accepted, and the state before each, one row a step."""
    n, dim = increments.shape
    padding = -n % _LOOKAHEAD
    offsets = _OUTCOMES @ np.vstack([increments, np.zeros((padding, dim))]).reshape(-1, _LOOKAHEAD, dim)
    thresholds = iter([*log_u.tolist(), *[np.inf] * padding])
    x, accepted = state.position[0], []
    for reachable in offsets:
        points = x + reachable
        values, here = log_density(points).tolist(), 0
        for bit, threshold in zip(_BITS, thresholds, strict=False):
            accepted.append(moves := threshold < values[here + bit] - values[here])
            if moves:
                here += bit
        x = points[here]
    del accepted[n:]
    taken = np.where(np.array(accepted)[:-1, None], increments[:-1], 0.0)
    positions = np.vstack([state.position, taken]).cumsum(axis=0)
    return accepted, State(positions, log_density(positions))
