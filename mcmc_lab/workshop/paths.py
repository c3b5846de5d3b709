"""The timed paths, and the link that opens each stop on them."""

from dataclasses import dataclass
from typing import NamedTuple

from mcmc_lab.lessons.kit import links
from mcmc_lab.lessons.syllabus import load
from mcmc_lab.workshop.steps import STEPS, Step


class Path(NamedTuple):
    title: str
    minutes: dict[str, int]  # by step, in order


PATHS = {
    "short": Path(
        "45 minutes",
        {"chain": 6, "why": 5, "bridge": 6, "step": 6, "size": 4, "trust": 6, "drug": 4, "own-table": 8},
    ),
    "long": Path(
        "Two hours",
        {
            **{"chain": 8, "period": 7, "why": 8, "inverse": 6, "rejection": 7},
            **{"bridge": 9, "step": 9, "size": 7, "broken": 7, "gibbs": 8},
            **{"trust": 9, "race": 7, "em": 5, "drug": 9, "own-table": 14},
        },
    ),
}


@dataclass(frozen=True)
class Stop:
    """A step in its place on a path. Links carry `id`."""

    id: str
    path: str
    number: int
    begins: int
    minutes: int
    step: Step

    def query(self, *, presenting: bool = False) -> dict[str, str]:
        step, lesson = self.step, load(self.step.route)
        scenarios = {scenario.id: scenario.values for scenario in lesson.scenarios}
        query = links.write_changes(lesson, scenarios[step.scenario] if step.scenario else {})
        view = {"tour": self.id, "open": step.section, "present": "1" * presenting}
        view["step"] = "" if step.tick is None else str(step.tick)
        view["goto"] = step.section * (step.section == "own-data")  # the others begin at the picture
        return query | {key: text for key, text in view.items() if text}


def stops(path: str) -> list[Stop]:
    minutes = PATHS[path].minutes
    return [
        Stop(f"{path}-{name}", path, i + 1, sum(list(minutes.values())[:i]), minutes[name], STEPS[name])
        for i, name in enumerate(minutes)
    ]


STOPS = {stop.id: stop for path in PATHS for stop in stops(path)}
