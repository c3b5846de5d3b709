"""A lesson, and what one run of it gives."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Generic, TypeVar

from mcmc_core.base import Array
from mcmc_lab.lessons.kit.controls import SEED, Control, Private, Settings
from mcmc_lab.lessons.kit.estimates import Estimate, Verdict, judge
from mcmc_lab.lessons.kit.exercises import Exercise
from mcmc_lab.scene import Scene
from mcmc_lab.scene.wire import encode

Detail = TypeVar("Detail")
Result = TypeVar("Result")


@dataclass(frozen=True, eq=False, kw_only=True)
class Outcome(Generic[Detail]):
    """One run, with `draws` as `(chain, draw, dim)`. Visitors share it, so nothing may change it.

    `remarks` are plain sentences under the estimates, and `own_verdict` replaces the usual one.
    `detail` is whatever the lesson's sections and exercises need.
    """

    scene: Scene
    estimates: Sequence[Estimate]
    draws: Array
    names: Sequence[str]
    detail: Detail
    remarks: Sequence[str] = ()
    own_verdict: Verdict | None = None
    _derived: dict[Hashable, Any] = field(default_factory=dict, init=False)

    @property
    def verdict(self) -> Verdict:
        return self.own_verdict or judge(self.estimates)

    @cached_property
    def encoded_scene(self) -> bytes:
        return encode(self.scene)

    def derived(self, compute: Callable[[Detail], Result]) -> Result:
        """`compute(detail)`, worked out once a run. For the costly parts of sections."""
        key = compute.__module__, compute.__qualname__
        if key not in self._derived:
            self._derived[key] = compute(self.detail)
        result: Result = self._derived[key]
        return result


@dataclass(frozen=True)
class Scenario:
    """Named settings, laid over the defaults, and one sentence on what to look for."""

    id: str
    label: str
    values: Settings
    note: str


@dataclass(frozen=True, kw_only=True)
class Lesson(Generic[Detail]):
    """`run` depends on its settings alone, and raises InputError if they cannot be run."""

    route: str
    controls: Sequence[Control]
    run: Callable[[Settings], Outcome[Detail]]
    scenarios: Sequence[Scenario]
    exercises: Sequence[Exercise]

    @cached_property
    def by_key(self) -> dict[str, Control]:
        """Every control, with the seed that all lessons take."""
        return {control.key: control for control in (*self.controls, SEED)}

    def settings(self, changes: Settings | None = None) -> dict[str, Any]:
        """The defaults, with `changes`."""
        return {key: control.default for key, control in self.by_key.items()} | dict(changes or {})

    def holds_private_data(self, settings: Settings) -> bool:
        return any(isinstance(c, Private) and settings[c.key] != c.default for c in self.controls)
