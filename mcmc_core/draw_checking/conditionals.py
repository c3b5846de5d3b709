"""Whether each parameter's draws follow its full conditional. It needs the log density, and no reference.

Offer each draw a step of one parameter, up and down, and accept it with Barker's chance π(y) / (π(x) + π(y)).
Right draws are in detailed balance: as much flows from x to y as back. So the flows cancel on average, and
still do when weighted by anything that x and y share. This is Stein's identity with a finite step. Unlike the
form with derivatives it is bounded, and holds at jumps, at the edge of a support and on the whole numbers.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from mcmc_core.base import Array, Flags, Target
from mcmc_core.diagnostics import ess_mean, ranks

FALSE_ALARMS = 0.002  # shared among the parameters of a run
MOST_PARAMETERS = 24
_MOST_OFFERS = 48_000  # draws × parameters
_MOST_PARTNERS = 4
_LEAST_ACCEPTED = 0.37  # a step of one sd of a normal distribution has 0.40
_UNSEEN = 3  # what n draws have never shown may still have a chance of 3/n


@dataclass(frozen=True)
class Misfit:
    """How far a parameter's draws are from its conditional, as a normal score, and in what way."""

    name: str
    errors_off: float
    how: str


def variable_of(name: str) -> str:
    """`rate` for `rate[3]`."""
    return name.partition("[")[0]


class Conditionals:
    """`draws` and `unrounded` are `(chain, draw, parameter)`, in the target's order.

    `unrounded` is what the draws may have been before they were saved. `tested` lists those parameters
    whose conditional is tested: none if rounding has spoilt the draws, and never very many.
    """

    def __init__(self, draws: Array, unrounded: Array, target: Target) -> None:
        self.names, self._log_density = target.names, target.log_density
        chosen = _evenly_by_variable(self.names)
        stride = math.ceil(draws[..., 0].size * len(chosen) / _MOST_OFFERS)
        self._rows = np.arange(1, draws.shape[1], min(stride, draws.shape[1] // 50))
        self._versions = [draws]
        now = self._mixed(draws, None)
        self._here = self._log_density(now)
        sample = now[:: math.ceil(len(now) / 200)]
        whole = np.flatnonzero(target.whole)
        steps = {i: self._step(sample, i, i in whole) for i in chosen}
        self._steps = {i: step for i, step in steps.items() if step}
        units = np.sqrt(12 * ((unrounded - draws) ** 2).mean(axis=(0, 1)))
        coarseness = max((units[i] / step for i, step in self._steps.items()), default=0)
        if coarseness > 1 / 200:
            self._versions.append(unrounded)

        # Rounding, or underflow, can put a right draw on the very edge of its support.
        on_edge = ((now == target.box[:, 0]) | (now == target.box[:, 1])).any(axis=1)
        impossible = np.isneginf(self._here)
        self.impossible = float((impossible & ~on_edge).mean()) if len(self._versions) == 1 else 0.0
        self.is_spoilt = bool(coarseness > 1 / 3 or impossible.mean() - self.impossible > 0.005)
        self.tested = [] if self.is_spoilt else list(self._steps)
        self.limit = -NormalDist().inv_cdf(FALSE_ALARMS / max(len(self.tested), 1))
        self._levels = np.dstack([2 * ranks(x) / x.size - 1 for x in np.moveaxis(draws, 2, 0)])
        self._now = [self._mixed(version, None) for version in (self._levels, *self._versions)]

    def misfit(self, i: int, old: Flags | None = None) -> Misfit:
        """Of parameter i given the others, of which the `old` ones are taken from the draw before."""
        mixed = (self._mixed(version, old) for version in (self._levels, *self._versions))
        levels, *versions = self._now if old is None else mixed
        partners, here = dict(self._partners(i, levels)), self._here if old is None else None
        first, *others = (
            self._weighted_flows(points, i, partners, None if k else here)
            for k, points in enumerate(versions)
        )
        terms = np.array(list(first.values()))
        means, shape = terms.mean(axis=1), (len(self._levels), -1)
        # Scheffé's method: the combination that is furthest from 0, judged as the best of them all.
        weights = np.linalg.solve(np.cov(terms) + _UNSEEN**2 / terms.shape[1] * np.eye(len(terms)), means)
        weights /= np.linalg.norm(weights) or 1
        combined = weights @ terms
        gap = combined.mean()
        for other in others:  # rounding twice over shows how much rounding can do
            gap -= 2 * abs(weights @ np.mean(list(other.values()), axis=1) - combined.mean())
        # A small ESS is itself a rough estimate, and tends to be too high, so it is trusted less.
        ess = float(np.nan_to_num(ess_mean(combined.reshape(shape)), nan=1.0))
        error = math.sqrt(combined.var() / ess + (_UNSEEN / ess) ** 2) * (1 + 15 / ess)
        clearest = int(np.abs(means / (terms.std(axis=1) + 1e-9)).argmax())
        how = list(first)[clearest][int(means[clearest] < 0)]
        return Misfit(self.names[i], _normal_score((max(gap, 0) / error) ** 2, len(terms)), how)

    def _mixed(self, values: Array, old: Flags | None) -> Array:
        now = values[:, self._rows]
        mixed = now if old is None else np.where(old, values[:, self._rows - 1], now)
        return np.asfortranarray(mixed.reshape(-1, len(self.names)))

    def _accepted(self, points: Array, i: int, step: float, here: Array) -> Array:
        """Barker's chance of the step up, and of the step down."""
        moved = np.tile(points.T, 2)  # a parameter's values lie together, which makes numpy much quicker
        moved[i] += np.repeat([step, -step], len(points))
        there = self._log_density(moved.T).reshape(2, -1)
        return np.asarray(np.nan_to_num(1 / (1 + np.exp(here - there))))

    def _step(self, points: Array, i: int, is_whole: bool) -> float:
        """About one sd of the conditional. It is 0 for a continuous parameter that hardly ever moves."""
        here = self._log_density(points)
        step = float(np.diff(np.quantile(points[:, i], [0.16, 0.84]))[0]) / 2
        for _ in range(40):
            if is_whole and (step := math.floor(step)) <= 1:
                return 1
            if self._accepted(points, i, step, here).mean() > _LEAST_ACCEPTED * np.isfinite(here).mean():
                break
            step *= 0.7
        return step

    def _weighted_flows(
        self, points: Array, i: int, partners: dict[str, Array], here: Array | None
    ) -> dict[tuple[str, str], Array]:
        """Terms whose means are 0 for right draws, by what it says if the mean is above 0, and below."""
        here = self._log_density(points) if here is None else here
        accepted = self._accepted(points, i, self._steps[i], here)
        upward, uphill = accepted[0] - accepted[1], (accepted * (2 * accepted - 1)).sum(axis=0)
        terms = {("lie too low", "lie too high"): upward, ("are too spread out", "are too narrow"): uphill}
        for name, level in partners.items():
            where, extreme = f"where {name} is high", f"where {name} is far from its middle"
            terms[f"lie too low {where}", f"lie too high {where}"] = upward * level
            terms[f"are too spread out {where}", f"are too narrow {where}"] = uphill * level
            terms[f"lie too low {extreme}", f"lie too high {extreme}"] = upward * (2 * level**2 - 2 / 3)
        return terms

    def _partners(self, i: int, levels: Array) -> Iterator[tuple[str, Array]]:
        """The first few other variables, on a scale from −1 to 1. One with many parts has their mean."""
        parts: dict[str, list[int]] = {}
        for j, name in enumerate(self.names):
            if j != i:
                parts.setdefault(variable_of(name), []).append(j)
        for variable, columns in list(parts.items())[:_MOST_PARTNERS]:
            level = levels[:, columns].mean(axis=1)
            if len(columns) == 1:
                yield self.names[columns[0]], level
            else:
                yield f"the average {variable}", 2 * ranks(level) / len(level) - 1


def _evenly_by_variable(names: Sequence[str]) -> list[int]:
    """The parameters to test: the first part of each variable, then the second, and so on."""
    seen: dict[str, int] = {}
    places = []
    for name in names:
        places.append(seen.get(variable_of(name), 0))
        seen[variable_of(name)] = places[-1] + 1
    return sorted(np.argsort(places, kind="stable")[:MOST_PARAMETERS].tolist())


def _normal_score(chi_square: float, degrees: int) -> float:
    """By Wilson and Hilferty (1931)."""
    variance = 2 / (9 * degrees)
    return float(((chi_square / degrees) ** (1 / 3) - 1 + variance) / math.sqrt(variance))
