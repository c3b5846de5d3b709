"""A round trip through the towns of a made-up map."""

import math
from dataclasses import dataclass
from functools import cache

import numpy as np

from mcmc_core.base import Array, Indices
from mcmc_core.teaching.annealing import reversals, shortest_trip, trip_length
from mcmc_lab.lesson_kit import Verdict
from mcmc_lab.lesson_kit.layers import frames
from mcmc_lab.lessons.annealing.search import CHAINS, Search
from mcmc_lab.scene import Axis, Caption, Layer, Panel

MOST_LISTED, MOST_TOWNS = 9, 50
_MAP = np.random.default_rng(0).integers(0, 200, (MOST_TOWNS, 2)).astype(float)  # kilometres


@cache
def _shortest(count: int) -> Indices:
    return shortest_trip(_MAP[:count])


@dataclass(frozen=True)
class Trip:
    """Through the first `count` towns."""

    count: int

    @property
    def towns(self) -> Array:
        return _MAP[: self.count]

    @property
    def routes(self) -> int:
        """A route is the same wherever it starts, and either way round."""
        return math.factorial(self.count - 1) // 2

    @property
    def exact(self) -> float | None:
        """The shortest length, if every route can be tried."""
        if self.count > MOST_LISTED:
            return None
        return float(trip_length(self.towns)(_shortest(self.count)[None])[0])

    def search(self, rng: np.random.Generator, temperatures: Array) -> Search:
        return Search.run(rng, trip_length(self.towns), reversals(self.count), temperatures)

    def followed(self, search: Search, count: int) -> tuple[Panel, Panel, Caption]:
        """The best chain's route in about `count` frames, the chains' lengths, and a sentence."""
        ticks, home = search.shown(count), np.r_[: self.count, 0]
        stops = self.towns[search.orders[ticks, search.best][:, home]]
        layers = [
            frames("line", "draws", stops[..., 0], stops[..., 1], ticks, size=2.5, label="the chain"),
            Layer("points", "ink", *self.towns.T, size=3.5),
        ]
        if self.exact is not None:
            shortest = self.towns[_shortest(self.count)[home]]
            layers.insert(0, Layer("line", "target", *shortest.T, size=9, alpha=0.35, label="shortest"))
        axis = Axis("", -5, 205, hidden=True)
        route = Panel(f"{self.count} towns", axis, axis, layers, "A loop through every town.", square=True)
        words = "Step {n}, at temperature {t:2}: the trip through {count} towns is {km} km."
        told = {"n": ticks, "t": search.temperatures[ticks], "km": search.costs[ticks, search.best].round()}
        caption = Caption([words], {**told, "count": self.count}, tick=ticks)
        return route, search.trace("length", self.exact, "shortest"), caption

    def verdict(self, search: Search) -> Verdict:
        found = f"The best of the {CHAINS} chains ends on a trip of {search.cost:,.1f} km."
        if self.exact is None:
            longest = search.costs[-1].max()
            unknown = "There are too many routes to try them all, so a shorter one may exist."
            return Verdict(False, f"{found} The worst ends on {longest:,.1f} km. {unknown}")
        if math.isclose(search.cost, self.exact):
            return Verdict(True, f"{found} That is the shortest of all {self.routes:,} routes.")
        return Verdict(False, f"{found} The shortest of all {self.routes:,} routes is {self.exact:,.1f} km.")
