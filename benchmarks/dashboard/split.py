"""Where the server's share of a rerun goes."""

import cProfile
import pstats
from statistics import median
from typing import NamedTuple

from benchmarks.dashboard.server import Server
from benchmarks.dashboard.visitor import Visitor, fresh_seeds
from benchmarks.measure import SEEDS, timed
from mcmc_lab.lessons import load


class Split(NamedTuple):
    """Milliseconds. The scene includes its running statistics; the transfer, Streamlit's own work."""

    sampling: float
    scene: float
    transfer: float


async def split_rerun(server: Server, route: str) -> tuple[Split, float]:
    """With the kilobytes of a rerun."""
    lesson = load(route)

    def run() -> bytes:
        return lesson.run(lesson.settings({"seed": next(fresh_seeds)})).encoded_scene

    whole = 1000 * median(timed(run)[1] for _ in SEEDS)
    with cProfile.Profile() as profile:
        run()
    sampling = whole * _share_of_sampling(pstats.Stats(profile))
    async with Visitor(server.port, route) as visitor:
        await visitor.open()
        round_trip = 1000 * median([await visitor.change_seed() for _ in SEEDS])
    return Split(sampling, whole - sampling, round_trip - whole), visitor.kilobytes


def _share_of_sampling(profile: pstats.Stats) -> float:
    """Time under the lessons' calls into the core, other than into its diagnostics."""
    seconds = sum(
        cumulative
        for (file, *_), (*_, callers) in profile.stats.items()
        if "mcmc_core" in file and "mcmc_core/diagnostics" not in file
        for (caller, *_), (*_, cumulative) in callers.items()
        if "mcmc_lab" in caller
    )
    return min(1.0, seconds / profile.total_tt)
