"""Two hidden groups of patients: the run, and its pictures. A tick is one update, so a sweep takes two."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from mcmc_core.base import Array, Indices, InputError
from mcmc_core.samplers import Run, run_chains
from mcmc_core.teaching.mixture import MOST_VALUES, TwoGroups, sort_groups
from mcmc_lab.lesson_kit import Settings
from mcmc_lab.lesson_kit.layers import frames
from mcmc_lab.lesson_kit.panels import keyframes, shown_ticks
from mcmc_lab.lesson_kit.typed_values import read_values
from mcmc_lab.lesson_kit.views import Draws
from mcmc_lab.scene import Axis, Caption, Layer, Panel, Role

DAYS = Axis("days to recover", 0, 20)
BURN_IN = 20
_ROLES: dict[str, Role] = {"A": "series2", "B": "series4"}
_PRIOR = (10.0, 5.0)


@dataclass(frozen=True, eq=False)
class Grouping:
    model: TwoGroups
    run: Run
    is_sorted: bool

    @cached_property
    def path(self) -> Array:
        """The first chain's position at each sweep."""
        return sort_groups(self.run.path[0]) if self.is_sorted else np.asarray(self.run.path[0])

    @property
    def last(self) -> int:
        return 2 * (len(self.path) - 1)

    @cached_property
    def updates(self) -> Array:
        """Its position at each tick."""
        return np.vstack([self.run.start[:1], self.run.records["visited"][0].reshape(self.last, -1)])

    @property
    def swaps(self) -> int:
        return int(np.count_nonzero(np.diff(np.diff(self.run.draws[0, :, :2])[:, 0] > 0)))

    @property
    def in_higher(self) -> Array:
        """Whether each patient is in the slower group, as `(draw, patient)`."""
        return sort_groups(self.run.draws)[..., 2:].reshape(-1, len(self.model.y))

    def lanes(self, ticks: Indices | None = None) -> Panel:
        """Each group has a lane, with its bell curve and the patients who are guessed to be in it."""
        ticks = shown_ticks(self.last) if ticks is None else ticks
        at, z = self.updates[ticks], np.linspace(-3.5, 3.5, 41)
        bell = self.model.sd * z, 0.7 * np.exp(-(z**2) / 2)
        bells = [
            Layer("stamp", role, at[:, lane], lane, shape=bell, tick=ticks, show="latest", size=2.5)
            for lane, role in enumerate(_ROLES.values())
        ]
        patients = frames(
            "points", "ink", self.model.y, at[:, 2:], ticks, size=6, tween=True, label="patient"
        )
        groups = Axis("group", -0.25, 1.85, names=list(_ROLES))
        description = "Two lanes, each with a bell curve round its group's mean. Patients hop between them."
        return Panel("The present guess", DAYS, groups, [*bells, patients], description)

    def traces(self) -> Panel:
        sweeps = np.arange(len(self.path))
        names = ("quicker", "slower") if self.is_sorted else _ROLES
        lines = [
            Layer("line", role, sweeps, means, tick=2 * sweeps, size=1.2, label=name)
            for means, name, role in zip(self.path.T, names, _ROLES.values(), strict=False)
        ]
        axes = Axis("sweep", 0, sweeps[-1]), replace(DAYS, label="days")
        return Panel("The two means", *axes, lines, "A trace for each group's mean.")

    def pile(self) -> Panel:
        """Of the first mean, beside the exact posterior. Sorted, the two means' draws fill it together."""
        means, ticks = self.path.T[: 1 + self.is_sorted], 2 * np.arange(len(self.path))
        draws = Draws(
            means, DAYS.label, self.model.exact.either_mean, (0, 20), first=BURN_IN + 1, row_ticks=ticks
        )
        panel = draws.histogram().titled("Draws of both means" if self.is_sorted else "Draws of A's mean")
        # Draws beyond the edges count in the total, so each colour keeps its share of the area.
        bars = [
            replace(replace(draws, values=np.where(own[:, None], means, -1)).bars(), role=role, label="")
            for own, role in zip(np.eye(len(means), dtype=bool), _ROLES.values(), strict=False)
        ]
        return replace(panel, layers=[*bars, *panel.layers[1:]])

    def chances(self, *, growing: bool = True) -> Panel:
        y, so_far = self.model.y, self.in_higher.cumsum(axis=0)
        counts = keyframes(1, len(so_far), 40 if growing else 1)
        ticks = np.minimum(2 * (BURN_IN + counts), self.last)
        layers = [
            frames("bars", "draws", y, so_far[counts - 1] / counts[:, None], ticks, width=0.4, label="draws"),
            Layer(
                "points",
                "target",
                y,
                self.model.exact.chances_of_higher,
                symbol="diamond",
                size=4.5,
                label="exact",
            ),
        ]
        description = "A bar at each patient, for the share of sweeps that put them in the slower group."
        return Panel(
            "Each one's chance of the slower group", DAYS, Axis("chance", -0.06, 1.08), layers, description
        )

    def in_words(self) -> Caption:
        ticks = shown_ticks(self.last)
        at = self.updates[ticks]
        return Caption(
            [
                "We start from a poor guess: means of {a} and {b}.",
                "Given the means, draw each patient's label. Now {in_b} are in B.",
                "Given the labels, draw each group's mean: {a} for A, and {b} for B.",
            ],
            {"a": at[:, 0], "b": at[:, 1], "in_b": at[:, 2:].sum(axis=1)},
            case=np.where(ticks == 0, 0, 2 - ticks % 2),
            tick=ticks,
            lines=[(), (0,), (1,)],
        )


def group(settings: Settings, chains: int = 1) -> Grouping:
    days = read_values(settings["days"])
    if not 2 <= len(days) <= MOST_VALUES or days.min() < DAYS.low or days.max() > DAYS.high:
        raise InputError(
            f"Type 2 to {MOST_VALUES} numbers from {DAYS.low:g} to {DAYS.high:g}, as each one doubles the "
            "work of the exact answer. The page Your own model takes a mixture of any size."
        )
    model = TwoGroups(days, settings["spread"], *_PRIOR)
    start = np.tile(np.r_[3.0, 6.0, np.zeros(len(days))], (chains, 1))
    run = run_chains(
        model.kernel(),
        draws=settings["steps"],
        warmup=BURN_IN,
        start=start,
        seed=settings["seed"],
        tune=False,
        records=chains == 1,
    )
    return Grouping(model, run, settings["sort"])
