"""The timed paths, and the link that opens each stop on them."""

from dataclasses import dataclass
from typing import NamedTuple
from urllib.parse import urlencode

from mcmc_lab.workshop.steps import STEPS, Step


class Path(NamedTuple):
    title: str
    minutes: dict[str, int]  # by step, in order


INTRODUCTION = (
    "A class that is ready to teach, from “seven of ten patients recovered” to fitting your own table. Each "
    "step opens a story, and has a question for the room. The answer stays hidden until you choose one."
)
PATHS = {
    "short": Path(
        "45 minutes",
        {
            **{"why": 6, "envelope": 4, "chain": 5, "bridge": 6, "step": 4},
            **{"size": 5, "drug": 5, "trust": 5, "own-table": 5},
        },
    ),
    "long": Path(
        "Two hours",
        {
            **{"why": 9, "inverse": 6, "rejection": 8, "chain": 7, "period": 6, "bridge": 8},
            **{"step": 7, "size": 7, "gibbs": 8, "drug": 8, "broken": 6},
            **{"trust": 8, "glide": 8, "race": 6, "em": 5, "own-table": 13},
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
        opening = {"view": "story", "beat": str(min(self.step.headings))} if self.step.headings else {}
        return opening | {"tour": self.id} | ({"present": "1"} if presenting else {})

    def address(self, *, presenting: bool = False, suffix: str = "") -> str:
        """Relative to any other page. On the static site, pages have a `suffix`."""
        return f"{self.step.route}{suffix}?{urlencode(self.query(presenting=presenting))}"

    def stretch(self, *, presenting: bool, suffix: str = "") -> dict[str, int | str]:
        """For the story's player: this stop's beats, and where a clicker leads from either end of them."""
        beats = list(self.step.headings) or [1]
        ways = {
            label.split()[0].lower(): stop.address(presenting=presenting, suffix=suffix)
            for label, stop in self.neighbours.items()
        }
        return {"first": min(beats), "last": max(beats), "next": f"workshop{suffix}", **ways}

    @property
    def neighbours(self) -> dict[str, "Stop"]:
        """By the words of the links to them."""
        path, around = stops(self.path), {"Previous step": self.number - 2, "Next step": self.number}
        return {label: path[i] for label, i in around.items() if 0 <= i < len(path)}

    @property
    def place(self) -> str:
        return f"Step {self.number} of {len(PATHS[self.path].minutes)}."

    @property
    def times(self) -> str:
        return f"minutes {self.begins} to {self.begins + self.minutes}"


def stops(path: str) -> list[Stop]:
    minutes = PATHS[path].minutes
    return [
        Stop(f"{path}-{name}", path, i + 1, sum(list(minutes.values())[:i]), minutes[name], STEPS[name])
        for i, name in enumerate(minutes)
    ]


STOPS = {stop.id: stop for path in PATHS for stop in stops(path)}
